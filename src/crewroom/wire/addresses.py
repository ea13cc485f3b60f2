"""Which addresses are public, and which are this machine's. Server and daemon hold to the same rules."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Network, ip_address
from urllib.parse import urlsplit

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
# An HTTP client's `mounts`, since a proxy cannot reach this machine's loopback.
DIRECT_TO_LOOPBACK = dict.fromkeys(("all://127.0.0.1", "all://localhost", "all://[::1]"))
# All else in IPv6 is local, or wraps an IPv4 address that could be private.
_GLOBAL_UNICAST = IPv6Network("2000::/3")


async def ask_dns(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(each[4][0]) for each in found]


def is_loopback(url: str) -> bool:
    """A proxy cannot reach such an address, and must not be shown a token that is meant for it."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip.is_global and not ip.is_multicast
    return ip.is_global and ip in _GLOBAL_UNICAST and ip.sixtofour is None
