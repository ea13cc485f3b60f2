"""Requests to an address that a stranger chose, which must be on the public internet."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager

import httpx2

from crewroom import __version__
from crewroom.kernel.calls import Node
from crewroom.wire.addresses import ask_dns, is_public

_MOST_ADDRESSES = 4
_CONNECT_SECONDS = 2


class NotFetched(Exception):
    """Its text is a clause that says why."""


class Internet:
    """All of a node's contact with such addresses goes through `resolve` and `new_transport`."""

    def __init__(self, _node: Node) -> None:
        self.resolve: Callable[[str], Awaitable[list[str]]] = ask_dns
        self.new_transport: Callable[[], httpx2.AsyncBaseTransport] = httpx2.AsyncHTTPTransport
        self.patience = 5.0

    async def get(self, url: httpx2.URL, limit: int) -> tuple[bytes, httpx2.Headers]:
        headers = {"accept": "application/json", "accept-encoding": "identity"}
        async with self._answer(httpx2.Request("GET", url, headers=headers), self.patience) as response:
            return await _body(response, limit), response.headers

    async def post(
        self, url: httpx2.URL, headers: dict[str, str], content: bytes, *, patience: float, anywhere: bool
    ) -> tuple[int, httpx2.Headers]:
        """`anywhere` is for a host that the operator has allowed."""
        request = httpx2.Request("POST", url, headers=headers, content=content)
        async with self._answer(request, patience, anywhere) as response:
            return response.status_code, response.headers

    @asynccontextmanager
    async def _answer(
        self, request: httpx2.Request, patience: float, anywhere: bool = False
    ) -> AsyncIterator[httpx2.Response]:
        host = request.url.raw_host.decode()
        try:
            async with asyncio.timeout(patience):
                addresses = [host] if anywhere else await self._public_addresses(host)
                async with (
                    await asyncio.to_thread(self.new_transport) as transport,
                    aclosing(await _first_answer(transport, request, addresses)) as response,
                ):
                    yield response
        except TimeoutError:
            raise NotFetched(f"it took more than {patience:g} s") from None
        except (httpx2.HTTPError, OSError):
            raise NotFetched("the secure connection to its host failed") from None

    async def _public_addresses(self, host: str) -> list[str]:
        try:
            addresses = await self.resolve(host)
        except (OSError, UnicodeError):
            addresses = []
        # One answer for both, so that nobody learns which names exist on the server's network.
        if not addresses or not all(map(is_public, addresses)):
            raise NotFetched("this server finds no public address for its host")
        return addresses[:_MOST_ADDRESSES]


async def _first_answer(
    transport: httpx2.AsyncBaseTransport, request: httpx2.Request, addresses: list[str]
) -> httpx2.Response:
    url = request.url

    def request_to(address: str) -> httpx2.Request:
        # The name serves only the certificate and the Host header: a second look-up could answer differently.
        return httpx2.Request(
            request.method,
            url.copy_with(host=address),
            headers={**request.headers, "user-agent": f"Crewroom/{__version__}"},
            content=request.content,
            extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": _CONNECT_SECONDS}},
        )

    for address in addresses[:-1]:
        try:
            return await transport.handle_async_request(request_to(address))
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue
    return await transport.handle_async_request(request_to(addresses[-1]))


async def _body(response: httpx2.Response, limit: int) -> bytes:
    if 300 <= response.status_code < 400:
        raise NotFetched("it redirects, and no redirect is followed")
    if response.status_code != 200:
        raise NotFetched(f"its host answered with status {response.status_code}")
    if response.headers.get("content-encoding", "identity").lower() != "identity":
        raise NotFetched("it is compressed, though it was asked for plain")
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > limit:
            raise NotFetched(f"it is larger than {limit:,} bytes")
    return bytes(body)
