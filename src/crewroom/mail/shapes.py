"""What the mail verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.files import File
from crewroom.kernel.shapes import Output

MailState = Literal["received", "draft", "queued", "sending", "sent", "failed", "replaced", "discarded"]
SetAside = Literal["robot", "sender_budget", "day_budget"]
WaitsBecause = Literal["autonomy", "owner_spoke", "robot", "too_many", "no_recipient", "too_large", "saved"]
WayOut = Literal["account", "smtp", "resend"]


class Mailbox(Output):
    agent: str
    address: str
    """Where the SMTP listener and the webhook take its mail."""
    account_address: str | None
    """Of the existing mail account that it works from, if it has one."""
    enabled: bool
    listed_senders: list[str]
    """Addresses, and domains as `@example.com`, whose authenticated mail is trusted."""
    per_sender: int
    """How many mails of one sender wake the agent in 24 hours."""
    per_day: int
    """How many mails wake the agent in 24 hours, and how many it sends unapproved."""
    way_out: WayOut | None
    """Null means that nothing can be sent yet."""


class MailboxView(Mailbox):
    unread: int
    """Threads with mail that you have not read."""
    drafts: int
    failed: int
    woken_today: int
    """Mails that woke the agent in the last 24 hours."""


class MailProblem(Output):
    code: Literal[
        "no_way_out",
        "mailbox_off",
        "unreachable",
        "sign_in",
        "refused",
        "deferred",
        "file_missing",
        "restored",
    ]
    message: str


class Mail(Output):
    id: str
    thread: str
    agent: str
    state: MailState
    """All but `received` are outgoing. A `replaced` draft has been revised by the agent."""
    sender: str
    sender_name: str
    to: list[str]
    cc: list[str]
    reply_to: str | None
    subject: str
    text: str
    html: str | None
    """Sanitised. Only incoming mail has any."""
    attachments: list[File]
    inline: dict[str, str]
    """The ids of the files that the HTML shows as `cid:…`, by Content-ID."""
    message_id: str | None
    ancestors: list[str]
    """The Message-IDs of the mails that it follows, oldest first."""
    messages: list[str]
    """The messages that stand for it in the thread's room. Those of incoming mail have the receipts."""
    version: int
    """Rises when what would be sent changes."""
    written_at: datetime | None
    """As its sender says."""
    created_at: datetime
    authenticated: bool
    trusted: bool
    """It was authenticated, and its sender was listed."""
    robot: str | None
    """The mark that shows that a program sent it."""
    set_aside: SetAside | None
    """Why the agent has not been given it. `mail_wake` gives it."""
    unread: bool
    author: str | None
    """The member who wrote an outgoing mail."""
    answers: str | None
    """The id of the mail that it replies to."""
    edited: bool
    waits_because: WaitsBecause | None
    approved_by: str | None
    attempts: int
    next_try_at: datetime | None
    delivered: list[str]
    """The recipients for whom the mail server has taken it."""
    refused: dict[str, str]
    """Those whom it refused for good, with its words."""
    problem: MailProblem | None
    sent_at: datetime | None


class MailThread(Output):
    id: str
    """Its room's too."""
    agent: str
    subject: str
    correspondents: list[str]
    """The addresses whose replies join it. The first is who began it, or to whom it was first sent."""
    name: str
    """What the first sender calls themselves. It may be empty."""
    preview: str
    mails: int
    unread: bool
    has_attachments: bool
    has_draft: bool
    has_failed: bool
    set_aside: SetAside | None
    guarded: bool
    archived: bool
    last_at: datetime


class MailChanged(Output):
    agent: str
    thread: str | None
    """Null if the mailbox itself has changed."""


MAIL_CHANGED = EventType("mail.changed", MailChanged)
"""For the mailbox's owner alone."""
