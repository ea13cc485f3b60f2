"""A server at an address, as a transport."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from crewroom.computer.tools.mcp.stdio import MESSAGE_LIMIT, TOO_MUCH
from crewroom.wire.addresses import is_loopback
from crewroom.wire.mcp import McpConfig

_KEY = "Check its Authorization header. Signing in with OAuth is not supported."
_ADDRESS = "Check that the address is its streamable HTTP one, which often ends in /mcp."
_ADVICE = {401: _KEY, 403: _KEY, 404: _ADDRESS, 405: _ADDRESS}


class Remote:
    printed = b""

    def __init__(self, server: McpConfig) -> None:
        self.problem = ""
        """What was wrong with its last response. The library's errors leave the status out."""
        self._server = server

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        http = await asyncio.to_thread(self._client)
        async with (
            http,
            streamable_http_client(self._server.url, http_client=http, max_sse_event_size=None) as streams,
        ):
            yield streams

    def _client(self) -> httpx2.AsyncClient:
        headers = httpx2.Headers(self._server.headers)
        # What is compressed cannot be measured before it is in memory.
        headers["accept-encoding"] = "identity"
        return httpx2.AsyncClient(
            headers=headers,
            timeout=httpx2.Timeout(None),
            trust_env=not is_loopback(self._server.url),
            event_hooks={"response": [self._watch]},
        )

    async def _watch(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Bounded(response.stream, self)
        response.headers.pop("content-encoding", None)
        if response.request.method == "POST":
            status = response.status_code
            self.problem = (
                f"It answered HTTP {status}. {_ADVICE.get(status, '')}".strip() if status > 400 else ""
            )


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, remote: Remote) -> None:
        self._stream = stream
        self._remote = remote

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MESSAGE_LIMIT:
                self._remote.problem = TOO_MUCH
                raise httpx2.ReadError(TOO_MUCH)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
