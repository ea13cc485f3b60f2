"""Connections to a mail server that a member named, which must not be a way into this server's network."""

import asyncio
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from crewroom.kernel.calls import Node
from crewroom.wire.addresses import ask_dns, is_public

Security = Literal["tls", "starttls", "none"]
PATIENCE = 20
_CONNECT_SECONDS = 5
_MOST_ADDRESSES = 4


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Security
    username: str
    password: str = field(repr=False)


class Trouble(Exception):
    """With a stable `code`, and a `message` that names the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


def unreachable(server: Server) -> Trouble:
    return Trouble(
        "unreachable",
        f"{server.host} did not answer as it should on port {server.port}. "
        "Check the host, the port and the kind of security.",
    )


def login_refused(server: Server) -> Trouble:
    return Trouble(
        "login_refused",
        f"{server.host} refused the login of {server.username}. Check the password. Many providers want "
        "an app password here, and IMAP switched on in their settings.",
    )


def bad_certificate(server: Server, error: ssl.SSLCertVerificationError) -> Trouble:
    return Trouble(
        "bad_certificate",
        f"The certificate of {server.host} is not to be trusted ({error.verify_message.rstrip('.')}), "
        "so no password was sent. Use the host name that your provider gives.",
    )


def no_tls(server: Server) -> Trouble:
    return Trouble(
        "no_tls",
        f"The connection to {server.host} would not be encrypted, so no password was sent. "
        "Use a port with TLS or STARTTLS.",
    )


async def connect(node: Node, server: Server) -> socket.socket:
    """To the very address that was checked: a second look-up could answer differently."""
    allowed = server.host in node.settings.mail_private_hosts.lower().replace(",", " ").split()
    if server.security == "none" and not allowed:
        raise no_tls(server)
    addresses: list[str] = []
    with suppress(OSError, UnicodeError):
        async with asyncio.timeout(PATIENCE):
            addresses = await ask_dns(server.host)
    # One answer for both, so that nobody learns which names exist on the server's network.
    if not allowed and not (addresses and all(map(is_public, addresses))):
        raise Trouble(
            "private_host",
            f"No public address was found for {server.host}. Check its spelling. For a host on a private "
            "network, ask whoever runs Crewroom to add it to CREWROOM_MAIL_PRIVATE_HOSTS.",
        )
    for address in addresses[:_MOST_ADDRESSES]:
        with suppress(OSError):
            return await _connected(address, server.port)
    raise unreachable(server)


async def _connected(address: str, port: int) -> socket.socket:
    connection = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        connection.setblocking(False)
        async with asyncio.timeout(_CONNECT_SECONDS):
            await asyncio.get_running_loop().sock_connect(connection, (address, port))
    except BaseException:
        connection.close()
        raise
    return connection
