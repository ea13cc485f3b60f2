"""Finds where a request is from. A forwarded address is believed only from the proxies that are named."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from crewroom.kernel.settings import Settings

Address = IPv4Address | IPv6Address

_PEER = "crewroom.peer"
_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}
_LOOPBACK = ip_address("127.0.0.1")


class Proxies:
    """Puts the client's address in the scope, in place of a named proxy's."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope[_PEER] = scope["client"][0] if scope.get("client") else ""
        if self._settings.trusted_proxies and (client := _forwarded(scope, self._settings)):
            scope["client"] = (str(client), 0)
        await self._app(scope, receive, send)


def is_operators(scope: Scope, settings: Settings) -> bool:
    """Whether the request is from one of the operator's networks. One of unknown origin is not."""
    headers, peer = Headers(scope=scope), _parsed(scope[_PEER])
    if _PROXY_HEADERS & {*headers}:
        client = _forwarded(scope, settings)
        return bool(client and not client.is_loopback and _within(client, settings.operator_networks))
    own = _parsed(scope["server"][0])
    if peer and (peer.is_loopback or peer == own):
        # A local proxy that adds no header still passes on the name by which it was reached.
        name = urlsplit(f"//{headers.get('host', '')}").hostname or ""
        named = _parsed(name)
        if not (
            name in ("localhost", settings.host.lower()) or (named and (named.is_loopback or named == own))
        ):
            return False
        # A server that listens on one outside address has no other way to be called from its own machine.
        if not peer.is_loopback and _within(_LOOPBACK, settings.operator_networks):
            return True
    return bool(peer and _within(peer, settings.operator_networks))


def _forwarded(scope: Scope, settings: Settings) -> Address | None:
    """Each proxy appends its own peer, so the header is read from its end, while named proxies wrote it."""
    hops = ",".join(Headers(scope=scope).getlist("x-forwarded-for")).split(",")
    speaker, client = _parsed(scope[_PEER]), None
    while hops and speaker and _within(speaker, settings.trusted_proxies):
        speaker = client = _parsed(_without_port(hops.pop().strip()))
    return client


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


def _parsed(text: str) -> Address | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _within(address: Address, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    return any(address in network for network in networks)
