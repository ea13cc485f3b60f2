"""One read-only visit to a folder on an IMAP server. The library blocks, so each step runs in a thread."""

import asyncio
import imaplib
import re
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from imap_tools import AND, BaseMailBox
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError, MailboxLoginError

from crewroom.kernel.calls import Node
from crewroom.mail.incoming import hosts
from crewroom.mail.incoming.headers import BLOCK_LIMIT
from crewroom.mail.incoming.hosts import Server, Trouble
from crewroom.mail.incoming.threads import Threads

_DOWNLOAD_SECONDS = 300
_CHATTER_LIMIT = 4 * 2**20
_FAILURES = (OSError, imaplib.IMAP4.error, ImapToolsError, ValueError, LookupError, TypeError)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Listed:
    uid: int
    size: int
    arrived_at: datetime


class _Client(imaplib.IMAP4):
    """Over a socket that is connected already, and from a server that may not send without end."""

    def __init__(self, connection: socket.socket, host: str) -> None:
        self._connection = connection
        self.bytes_left = _CHATTER_LIMIT
        super().__init__(host)

    def _create_socket(self, _timeout: float | None) -> socket.socket:
        return self._connection

    def read(self, size: int) -> bytes:
        self._spend(size)
        return super().read(size)

    def readline(self) -> bytes:
        self._spend(len(line := super().readline()))
        return line

    def _spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise self.abort("The server sent more than was asked for.")


class _Mailbox(BaseMailBox):
    def __init__(self, client: _Client) -> None:
        self._client = client
        super().__init__()

    def _get_mailbox_client(self) -> imaplib.IMAP4:
        return self._client


class Session:
    validity: int
    """The UIDs mean the same mails for as long as this stays the same."""
    highest_uid: int

    def __init__(self, node: Node, server: Server) -> None:
        self._threads, self._server = node.part(Threads), server

    async def step(self, work: Callable[[], Result], seconds: float = hosts.PATIENCE) -> Result:
        try:
            async with asyncio.timeout(seconds):
                return await self._threads.wait(work)
        except ssl.SSLCertVerificationError as error:
            raise hosts.bad_certificate(self._server, error) from None
        except MailboxLoginError:
            raise hosts.login_refused(self._server) from None
        except _FAILURES:
            raise hosts.unreachable(self._server) from None

    def enter(self, connection: socket.socket, folder: str) -> None:
        server, trusted = self._server, ssl.create_default_context()
        connection.settimeout(hosts.PATIENCE)
        if server.security == "tls":
            connection = trusted.wrap_socket(connection, server_hostname=server.host)
        self._client = client = _Client(connection, server.host)
        if server.security == "starttls":
            if "STARTTLS" not in client.capabilities:
                raise hosts.no_tls(server)
            client.starttls(trusted)
        self._mailbox = _Mailbox(client)
        self._log_in()
        try:
            _, (count, *_) = self._mailbox.folder.set(folder, readonly=True)
        except MailboxFolderSelectError:
            known = ", ".join(each.name[:80] for each in self._mailbox.folder.list()[:20])
            raise Trouble(
                "no_such_folder", f"The mailbox has no folder “{folder}”. It has: {known}."
            ) from None
        self.validity = _number(client.response("UIDVALIDITY")[1][-1])
        # Not every server gives UIDNEXT.
        self.highest_uid = max(map(_number, self._mailbox.uids("*", None))) if int(count) else 0

    def _log_in(self) -> None:
        username, password = self._server.username, self._server.password
        if (username + password).isascii():
            self._mailbox.login(username, password, None)
        else:
            try:
                self._mailbox.login_utf8(username, password, None)
            except imaplib.IMAP4.error:
                raise hosts.login_refused(self._server) from None
        # NetEase's servers open no folder for a client that has not said who it is (RFC 2971).
        if b"ID" in b" ".join(self._client.capability()[1]).upper().split():
            self._client.xatom("ID", '("name" "Crewroom")')

    def leave(self) -> None:
        self._client.logout()

    def close(self) -> None:
        if client := getattr(self, "_client", None):
            with suppress(OSError):
                client.shutdown()

    async def after(self, uid: int, since: datetime, most: int) -> list[Listed]:
        """The oldest mails with a higher UID. It may list some from the days before `since`."""

        def look() -> list[Listed]:
            day = (since - timedelta(days=2)).date()
            wanted = AND(uid=f"{uid + 1}:*", date_gte=day, draft=False, deleted=False)
            # A range that starts past the last mail still holds the last mail.
            found = sorted(each for each in map(_number, self._mailbox.uids(wanted, None)) if each > uid)
            if not found:
                return []
            lines = self._fetch(",".join(map(str, found[:most])), "(UID RFC822.SIZE INTERNALDATE)")
            listed = [_listed(line) for line in lines if isinstance(line, bytes) and b"RFC822.SIZE" in line]
            return sorted(listed, key=lambda each: each.uid)

        return await self.step(look) if self.highest_uid > uid else []

    async def whole(self, uid: int, limit: int) -> bytes | None:
        """None if it has gone meanwhile."""
        return await self.step(lambda: self._peek(uid, "", limit), _DOWNLOAD_SECONDS)

    async def head(self, uid: int) -> bytes:
        return await self.step(lambda: self._peek(uid, "HEADER", BLOCK_LIMIT)) or b""

    def _peek(self, uid: int, section: str, limit: int) -> bytes | None:
        # Some servers state a smaller size than they send.
        self._client.bytes_left = _CHATTER_LIMIT + 2 * limit
        answers = self._fetch(str(uid), f"(BODY.PEEK[{section}])")
        return next((each[1] for each in answers if isinstance(each, tuple)), None)

    def _fetch(self, uids: str, items: str) -> list[Any]:
        status, answers = self._client.uid("FETCH", uids, items)
        if status != "OK":
            raise imaplib.IMAP4.error(status)
        return answers


def _number(text: str | bytes) -> int:
    if not 0 <= (number := int(text)) < 2**63:
        raise ValueError(number)
    return number


def _listed(line: bytes) -> Listed:
    items = dict(re.findall(r'(UID|RFC822\.SIZE|INTERNALDATE) (\d+|"[^"]*")', line.decode()))
    arrived_at = parsedate_to_datetime(items["INTERNALDATE"].strip('"').replace("-", " ", 2))
    return Listed(
        _number(items["UID"]),
        _number(items["RFC822.SIZE"]),
        arrived_at if arrived_at.tzinfo else arrived_at.replace(tzinfo=UTC),
    )


@asynccontextmanager
async def opened(node: Node, server: Server, folder: str) -> AsyncIterator[Session]:
    """It and its steps raise `Trouble`."""
    session = Session(node, server)
    with await hosts.connect(node, server) as connection:
        try:
            # The thread has a socket of its own, so that shutting this one ends whatever it waits for.
            theirs = connection.dup()
            await session.step(lambda: session.enter(theirs, folder))
            yield session
            with suppress(Trouble):
                await session.step(session.leave, 3)
        finally:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            await node.part(Threads).wait(session.close)
