"""The HTTP client through which every call to a provider goes."""

import ssl
from collections.abc import AsyncIterator
from functools import cache

import httpx2

from crewroom.models.mending import Mender
from crewroom.models.providers import Endpoint
from crewroom.wire.addresses import is_loopback

BODY_LIMIT = 64 * 1024 * 1024
LINE_LIMIT = 8 * 1024 * 1024
CONNECT_SECONDS = 10
ANTHROPIC_VERSION = "2023-06-01"

# The vendors' libraries add headers from the server's environment variables, keys among them.
_KEPT_HEADERS = {"host", "accept", "content-type", "content-length", "anthropic-beta"}


class Oversized(Exception):
    pass


class _Mended(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, mender: Mender) -> None:
        self._body = body
        self._mender = mender

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size, rest = 0, b""
        async for chunk in self._body:
            size += len(chunk)
            *lines, rest = (rest + chunk).split(b"\n")
            if size > BODY_LIMIT or len(rest) > LINE_LIMIT:
                raise Oversized
            yield b"".join(self._mender.mend(line) + b"\n" for line in lines)
        yield self._mender.mend(rest)

    async def aclose(self) -> None:
        await self._body.aclose()


class Connection(httpx2.AsyncClient):
    """Sends one provider's key and no other, follows no redirect, and bounds what comes back."""

    def __init__(self, endpoint: Endpoint, trust: ssl.SSLContext, silence_seconds: float) -> None:
        super().__init__(
            verify=trust,
            trust_env=not is_loopback(endpoint.base_url),
            timeout=httpx2.Timeout(silence_seconds, connect=CONNECT_SECONDS),
            event_hooks={"request": [self._sign], "response": [self._watch]},
        )
        self.endpoint = endpoint
        self.mender = Mender()
        self.status: int | None = None

    async def _sign(self, request: httpx2.Request) -> None:
        self.mender, self.status = Mender(), None
        for name in set(request.headers) - _KEPT_HEADERS:
            del request.headers[name]
        request.headers.update({"user-agent": "crewroom", "accept-encoding": "identity"})
        key = self.endpoint.key
        if self.endpoint.api == "anthropic":
            request.headers.update(
                {"anthropic-version": ANTHROPIC_VERSION, **({"x-api-key": key} if key else {})}
            )
        elif key:
            request.headers["authorization"] = f"Bearer {key}"

    async def _watch(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Mended(response.stream, self.mender)
        self.status = response.status_code


def connect(endpoint: Endpoint, silence_seconds: float) -> Connection:
    """Use a thread: a client loads modules and certificates, and asks the system for its proxies."""
    return Connection(endpoint, _trust(), silence_seconds)


def anthropic_root(endpoint: Endpoint) -> str:
    """Anthropic's paths begin with /v1, whether or not the base URL was typed with it."""
    return endpoint.base_url.removesuffix("/v1")


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
