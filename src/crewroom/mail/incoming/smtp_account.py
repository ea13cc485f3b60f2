"""The SMTP server of an agent's own mailbox, through which its replies leave."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import TYPE_CHECKING

from crewroom.kernel.calls import Node
from crewroom.mail.addresses import ascii_domain
from crewroom.mail.incoming import hosts
from crewroom.mail.incoming.hosts import Server, Trouble

if TYPE_CHECKING:
    from aiosmtplib import SMTP


@asynccontextmanager
async def connected(node: Node, server: Server) -> AsyncIterator["SMTP"]:
    """Logged in. Raises `Trouble` if it cannot be."""
    import aiosmtplib

    trusted = await asyncio.to_thread(ssl.create_default_context)
    client = aiosmtplib.SMTP(
        hostname=server.host,
        # From here on the event loop owns the socket, and closes it.
        sock=await hosts.connect(node, server),
        local_hostname=ascii_domain(node.settings.mail_domain),
        use_tls=server.security == "tls",
        start_tls=False,
        tls_context=trusted,
    )
    with closing(client):
        try:
            async with asyncio.timeout(hosts.PATIENCE):
                await _log_in(client, server)
        except (aiosmtplib.SMTPException, OSError, ValueError) as error:
            raise _trouble(server, error) from None
        yield client


async def _log_in(client: "SMTP", server: Server) -> None:
    await client.connect()
    await client.ehlo()
    if server.security == "starttls":
        if not client.supports_extension("starttls"):
            raise hosts.no_tls(server)
        await client.starttls(server_hostname=server.host)
        await client.ehlo()
    if client.supports_extension("auth"):
        await client.login(server.username, server.password)


def _trouble(server: Server, error: Exception) -> Trouble:
    from aiosmtplib import SMTPAuthenticationError

    for cause in (error, error.__cause__):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return hosts.bad_certificate(server, cause)
    if isinstance(error, SMTPAuthenticationError) and error.code >= 500:
        return hosts.login_refused(server)
    return hosts.unreachable(server)
