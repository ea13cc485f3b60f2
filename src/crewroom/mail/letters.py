"""An incoming mail, once it has been read and before it is stored."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Enclosure:
    name: str
    content: bytes
    content_id: str | None = None
    """Without its angle brackets, if the HTML shows it as `cid:…`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Letter:
    """Addresses are bare. Message-IDs have their angle brackets. What is malformed is tidied on intake."""

    sender: str
    digest: str
    """Of what stays the same on every way in. It tells apart mails that have no Message-ID."""
    sender_name: str = ""
    to: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()
    reply_to: str | None = None
    subject: str = ""
    text: str = ""
    """For a mail that has only HTML, what that says."""
    html: str | None = None
    """Sanitised."""
    attachments: tuple[Enclosure, ...] = ()
    message_id: str | None = None
    in_reply_to: str | None = None
    references: tuple[str, ...] = ()
    date: datetime | None = None
    authenticated: bool = False
    """The sender's domain vouches for the From address."""
    robot: str | None = None
    """The mark that shows that a program sent it, such as `Auto-Submitted: auto-replied`."""
    undelivered: dict[str, str] = field(default_factory=dict)
    """Of a bounce: whom the mail that it replies to did not reach, and why."""
