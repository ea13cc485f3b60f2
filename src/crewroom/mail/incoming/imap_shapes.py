"""What the verbs of an agent's existing mailbox take and give."""

import re
from datetime import datetime
from ipaddress import ip_address
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from crewroom.agents.roster import WhichAgent
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output
from crewroom.mail.addresses import Address
from crewroom.mail.incoming.hosts import Security


def _host(typed: str) -> str:
    try:
        return str(ip_address(typed.strip("[]")))
    except ValueError:
        if re.fullmatch(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?", typed.lower()):
            return typed.lower().rstrip(".")
    raise ValueError("must be a host name alone, such as imap.example.com; the port has a field of its own")


def _no_controls(typed: str) -> str:
    if re.search(r"[\x00-\x1f\x7f]", typed):
        raise ValueError("must hold no line break or other control character")
    return typed


_Short = StringConstraints(strip_whitespace=True, min_length=1, max_length=253)
Host = Annotated[str, _Short, AfterValidator(_host)]
Port = Annotated[int, Field(ge=1, le=65535)]
Word = Annotated[str, _Short, AfterValidator(_no_controls)]
Password = Annotated[str, StringConstraints(min_length=1, max_length=1_000), AfterValidator(_no_controls)]


class SetImapAccount(WhichAgent):
    address: Address
    """The mailbox's mail address."""
    host: Host
    port: Port | None = None
    """By default 993 for `tls`, and else 143."""
    security: Security | None = None
    """By default `starttls` on port 143, and else `tls`. `none` is only for a host the operator lists."""
    username: Word | None = None
    """By default the address."""
    password: Password | None = None
    """Leave it out to keep the stored one, which is never sent to another server."""
    folder: Word = "INBOX"
    authserv_id: Host | None = None
    """The name with which your provider starts its Authentication-Results headers, if you trust them."""
    smtp_host: Host | None = None
    """Replies leave through this server, with the same login."""
    smtp_port: Port | None = None
    """By default 465 for `tls`, and else 587."""
    smtp_security: Security | None = None
    """By default `starttls` on ports 587 and 25, and else `tls`."""


class SkippedMail(Output):
    """It was not taken in, and stays where it is."""

    code: Literal["too_large", "mailbox_full"]
    sender: str
    subject: str
    size: int
    at: datetime


class ImapAccount(Output):
    agent: str
    address: str
    host: str
    port: int
    security: Security
    username: str
    folder: str
    authserv_id: str | None
    smtp_host: str | None
    smtp_port: int | None
    smtp_security: Security | None
    state: Literal["ok", "failing"]
    code: str | None
    problem: str | None
    """The cause and the fix, with `code` as its stable word."""
    checked_at: datetime
    next_check_at: datetime
    suggested_authserv_id: str | None
    """As the newest mail gave it at set-up. A sender can forge that, so compare it with your provider's."""
    skipped: list[SkippedMail]
    """The newest first."""


class ImapStatus(Output):
    account: ImapAccount | None


class ImapChanged(Output):
    agent: str


IMAP_CHANGED = EventType("imap.changed", ImapChanged, passing=True)
