"""The built-in SMTP server. It takes in mail for agents, and passes none on."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiosmtpd.smtp import SMTP, Envelope, Session, TLSSetupException

from crewroom.kernel.calls import Node
from crewroom.kernel.outages import PASSING
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import Refusal, TooFast, Unavailable
from crewroom.mail import mailboxes
from crewroom.mail.addresses import ascii_domain
from crewroom.mail.incoming import delivery
from crewroom.mail.incoming.smtp_port import SmtpPort

MOST_CONNECTIONS = 200
MOST_CONNECTIONS_OF_A_HOST = 50
MOST_RECIPIENTS = 100
RECIPIENTS = Rate("recipients", burst=1_000, per_second=2)
# Of the largest size, being received at once.
_MOST_MAILS_IN_MEMORY = 8
_IDLE_SECONDS = 300
_DATA_SECONDS = 600
# For a mail that is arriving when the node stops.
_FINISH_SECONDS = 2
_TRY_LATER = "451 4.3.0 The mail cannot be stored just now. Try again later."

_log = logging.getLogger(__name__)


class _Listener:
    """What the connections share, and aiosmtpd's hooks."""

    def __init__(self, node: Node, port: SmtpPort) -> None:
        self.node, self.port = node, port
        self.limit = delivery.size_limit(node)
        self.connections: set[_Connection] = set()
        self.bytes_held = 0

    def is_full_for(self, host: str) -> bool:
        hosts = Counter(each.host for each in self.connections)
        return hosts.total() >= MOST_CONNECTIONS or hosts[host] >= MOST_CONNECTIONS_OF_A_HOST

    async def handle_EHLO(
        self, _server: SMTP, session: Session, _envelope: Envelope, name: str, offers: list[str]
    ) -> list[str]:
        session.host_name = name
        return [offer for offer in offers if not offer.startswith("250-AUTH")]

    async def handle_RCPT(
        self, server: "_Connection", _session: Session, envelope: Envelope, address: str, _options: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MOST_RECIPIENTS:
            return f"452 4.5.3 A mail may have {MOST_RECIPIENTS} recipients here. Send it again for the rest."
        self.node.rate_limits.spend(RECIPIENTS, server.host)
        if await mailboxes.resolve(self.node, address) is None:
            return "550 5.1.1 No agent here has that address, and no mail is relayed."
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        if isinstance(error, TooFast):
            return f"450 4.7.1 {error.message}"
        if isinstance(error, Refusal) and not isinstance(error, Unavailable):
            return f"554 5.6.0 {' '.join(error.message.split())}"
        if not isinstance(error, (*PASSING, Unavailable, TLSSetupException)):
            _log.error("A mail could not be taken in.", exc_info=error)
        return _TRY_LATER

    async def take(self, envelope: Envelope, raw: bytes) -> str:
        found = {address: await mailboxes.resolve(self.node, address) for address in envelope.rcpt_tos}
        if not (recipients := {address: each for address, each in found.items() if each}):
            return "550 5.1.1 No agent here has that address any more."
        await delivery.deliver(
            self.node, raw, recipients, envelope_sender=(envelope.mail_from or "").strip("<>")
        )
        return "250 2.0.0 Taken in."


class _Connection(SMTP):
    line_length_limit = 64 * 1024

    def __init__(self, listener: _Listener) -> None:
        super().__init__(
            listener,
            data_size_limit=listener.limit,
            enable_SMTPUTF8=True,
            hostname=ascii_domain(listener.node.settings.mail_domain),
            ident="ESMTP Crewroom",
            tls_context=listener.port.tls,
            timeout=_IDLE_SECONDS,
            command_call_limit={"*": 1_000, "RCPT": 10_000, "NOOP": 100, "EHLO": 20, "HELO": 20},
            loop=asyncio.get_running_loop(),
        )
        self._listener, self._held, self.host = listener, 0, ""

    async def _handle_client(self) -> None:
        assert self.session and self.transport
        self.host = self.session.peer[0] if self.session.peer else ""
        if self._listener.is_full_for(self.host):
            self._writer.write(b"421 4.3.2 Too many connections. Try again later.\r\n")
            self.transport.close()
            return
        self._listener.connections.add(self)
        try:
            await super()._handle_client()
        except OSError:
            self._writer.close()
        finally:
            self._listener.connections.discard(self)

    async def push(self, status: str | bytes) -> None:
        await super().push(status.encode(errors="replace") if isinstance(status, str) else status)
        # A client that sends commands without waiting would else never give the loop back.
        await asyncio.sleep(0)

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        try:
            return super()._getaddr(arg)
        except (AttributeError, IndexError, TypeError, ValueError, RecursionError):
            return None, None

    async def smtp_AUTH(self, arg: str) -> None:
        await self.push("502 5.5.1 Nobody signs in here: mail is only taken in.")

    async def smtp_DATA(self, arg: str) -> None:
        """aiosmtpd's own refuses long lines, which real mail has, and keeps an endless one in memory."""
        assert self.envelope
        if not self.envelope.rcpt_tos:
            await self.push("503 5.5.1 Name a recipient first.")
            return
        await self.push("354 End with <CR><LF>.<CR><LF>")
        self._reset_timeout(_DATA_SECONDS)
        try:
            raw = await self._read_mail()
            status = raw if isinstance(raw, str) else await self._listener.take(self.envelope, raw)
        finally:
            self._hold(-self._held)
            self.envelope = Envelope()
        await self.push(status)

    def _hold(self, size: int) -> None:
        self._held += size
        self._listener.bytes_held += size

    async def _read_mail(self) -> bytes | str:
        """The mail, or the answer that refuses it. Only CRLF.CRLF ends it, so no second mail hides inside."""
        limit, refusal = self._listener.limit, ""
        content, tail = bytearray(b"\n"), b"\r\n"
        while not tail.endswith(b"\r\n.\r\n"):
            try:
                chunk = await self._reader.readuntil(b".\r\n")
            except asyncio.LimitOverrunError as overrun:
                chunk = await self._reader.read(overrun.consumed)
            except asyncio.IncompleteReadError:
                raise ConnectionResetError from None
            tail = (tail + chunk[-5:])[-5:]
            if refusal:
                continue
            content += chunk
            self._hold(len(chunk))
            if self._held > limit + len(b".\r\n"):
                refusal = f"552 5.3.4 A mail may be at most {limit // 2**20} MB here."
            elif self._listener.bytes_held > _MOST_MAILS_IN_MEMORY * limit:
                refusal = "452 4.3.1 Too much mail is arriving at once. Try again later."
            if refusal:
                content.clear()
                self._hold(-self._held)
        return refusal or bytes(content[:-3].replace(b"\n.", b"\n")[1:])

    def hang_up(self) -> None:
        if self.transport:
            self.transport.close()


@asynccontextmanager
async def listening(node: Node, port: SmtpPort) -> AsyncIterator[None]:
    # The library would warn of every wrong command that a stranger sends.
    logging.getLogger("mail.log").setLevel(logging.ERROR)
    listener = _Listener(node, port)
    server = await asyncio.get_running_loop().create_server(lambda: _Connection(listener), sock=port.listener)
    try:
        yield
    finally:
        server.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_SECONDS):
                while listener.bytes_held:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
        for connection in list(listener.connections):
            connection.hang_up()
