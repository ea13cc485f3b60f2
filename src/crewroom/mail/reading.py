"""Verbs that list, search and read a mailbox."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StringConstraints

from crewroom.agents import approvals
from crewroom.attention import prompts
from crewroom.chat import gate, messages, terms
from crewroom.chat.gate import Lane
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.kernel.shapes import Id, Input, Output
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes, mails, threads, waking
from crewroom.mail.shapes import Mail, MailThread
from crewroom.mail.threads import WhichThread
from crewroom.people.handles import Handle
from crewroom.wire.steps import ApprovalAsked
from crewroom.wire.text import shortened

Folder = Literal["inbox", "unread", "drafts", "sent", "failed", "set_aside", "archived", "all"]
Query = Annotated[str, StringConstraints(max_length=500)]

_MOST_NOTES = 200
_THREADS_FOR_AN_AGENT = 20
_CHARACTERS_FOR_AN_AGENT = 24_000
_NO_GUARD_HERE = (
    "This holds a stranger's words, and this room has no guard. "
    "If you allow it, they can steer the agent here, with all its tools."
)


def _has(condition: str) -> str:
    return f"id IN (SELECT thread FROM mails WHERE mails.agent = ANY ($1) AND {condition})"


_FOLDERS: dict[Folder, str] = {
    "inbox": "NOT archived",
    "unread": _has("unread"),
    "drafts": _has("state = 'draft'"),
    "sent": _has("state IN ('queued', 'sending', 'sent')"),
    "failed": _has("state = 'failed'"),
    "set_aside": _has("set_aside IS NOT NULL"),
    "archived": "archived",
    "all": "true",
}


class ListMail(Input):
    agent: Handle | None = None
    """By default, all your agents."""
    folder: Folder = "inbox"
    query: Query = ""
    """Words that one mail of the thread has, in its addresses, subject, text or file names."""
    before: AwareDatetime | None = None
    """The `last_at` of the last thread that you have."""
    limit: int = Field(default=50, ge=1, le=200)


class MailThreads(Output):
    threads: list[MailThread]
    more: bool


class MailThreadView(Output):
    thread: MailThread
    mails: list[Mail]
    """Oldest first, with replaced and discarded drafts."""
    notes: list[Message]
    """What the owner and the agent said to each other in the thread's room, and its notices."""


class ReadOwnMail(Input):
    thread: Id | None = None
    """Leave out to list threads."""
    query: Query = ""


class OwnMail(Output):
    text: str


async def _page(
    call: Call, agents: list[str], folder: Folder, query: str, before: datetime | None, limit: int
) -> list[MailThread]:
    found = _has(f"{mails.CURRENT} AND terms @@ $2::text::tsquery")
    return await threads.select(
        call,
        f"agent = ANY ($1) AND {_FOLDERS[folder]} AND ($2::text IS NULL OR {found})"
        " AND last_at < coalesce($3::timestamptz, 'infinity') ORDER BY last_at DESC LIMIT $4",
        *(agents, terms.query_for(query) if query.strip() else None, before, limit),
    )


@verb("mail_list", risk="safe", audience="members")
async def list_threads(call: Call, args: ListMail) -> MailThreads:
    """List or search the threads of your agents' mailboxes, the latest first."""
    if args.agent:
        agents = [(await mailboxes.for_member(call, args.agent)).handle]
    else:
        agents = await mailboxes.open_to(call)
    page = await _page(call, agents, args.folder, args.query, args.before, args.limit + 1)
    return MailThreads(threads=page[: args.limit], more=len(page) > args.limit)


@verb("mail_get", risk="safe", audience="members")
async def get_thread(call: Call, args: WhichThread) -> MailThreadView:
    """Get a thread with its mails and drafts. It stays unread until `mail_mark`."""
    thread = await threads.for_member(call, args.thread)
    notes = await messages.select(
        call,
        "room = $1 AND NOT deleted AND id NOT IN (SELECT unnest(messages) FROM mails WHERE thread = $1)"
        " ORDER BY seq DESC LIMIT $2",
        *(thread.id, _MOST_NOTES),
    )
    found = await mails.select(call, "thread = $1 ORDER BY created_at", thread.id)
    return MailThreadView(thread=thread, mails=found, notes=notes[::-1])


async def require_privacy(call: Call) -> None:
    if call.caller.turn and not await call.db.fetchval(
        "SELECT private AND members <@ ARRAY[$2::text, $3] FROM rooms WHERE id = $1",
        *(call.caller.turn.room, call.caller.handle, await mailboxes.owner_of(call, call.caller.handle)),
    ):
        raise Forbidden(
            "not_private", "Others can read this room, and your mail is for your owner alone. Use your DM."
        )


@verb("mail_read", risk="safe", audience="everyone", listed_in="chat")
async def read_own(visit: Visit, args: ReadOwnMail) -> OwnMail:
    """As an agent alone with your owner, search or read your own mailbox."""
    if visit.caller.kind != "agent":
        raise Conflict("no_mailbox", "Only an agent has a mailbox. To read your agent's, use mail_list.")
    async with visit.call() as call:
        await require_privacy(call)
        if args.thread:
            shown = [await threads.for_member(call, args.thread, lock=True)]
            last_seq = await call.db.fetchval("SELECT last_seq FROM rooms WHERE id = $1", args.thread)
            text = _transcript(await get_thread(call, WhichThread(thread=args.thread)))
        else:
            shown = await _page(call, [call.caller.handle], "all", args.query, None, _THREADS_FOR_AN_AGENT)
            text = "\n".join(map(_listed, shown)) or "No mail was found."
        has_strangers = any(each.guarded for each in shown) or await call.db.fetchval(
            "SELECT true FROM mails WHERE thread = ANY ($1) AND state = 'received' AND NOT trusted LIMIT 1",
            [each.id for each in shown],
        )
    # A guarded turn has been asked about already.
    if has_strangers and visit.caller.turn and not visit.caller.turn.guarded:
        asked = ApprovalAsked(
            key="", tool="mail_read", risk="always_confirm", kind="", title=_NO_GUARD_HERE, detail=text
        )
        await approvals.until_allowed(visit, visit.caller.turn.id, asked)
    if args.thread:
        async with visit.call() as call:
            await gate.advance(call, Lane.of(call.caller, args.thread), last_seq)
    return OwnMail(text=text)


def _listed(thread: MailThread) -> str:
    about = {
        "thread": thread.id,
        "with": " ".join(thread.correspondents[:5]),
        "subject": thread.subject,
        "at": f"{thread.last_at:%Y-%m-%dT%H:%MZ}",
    }
    return f"<message{prompts.as_attributes(about)} outside>{prompts.defused(thread.preview)}</message>"


def _transcript(view: MailThreadView) -> str:
    said = [
        (mail.created_at, f'state="{mail.state}"{" outside" * (mail.state == "received")}', _with_files(mail))
        for mail in view.mails
        if mail.state not in ("replaced", "discarded")
    ] + [(note.created_at, f'from="{note.author}"', note.text) for note in view.notes if not note.notice]
    share = max(_CHARACTERS_FOR_AN_AGENT // max(len(said), 1), 200)
    return "\n".join(
        f'<message at="{at:%Y-%m-%dT%H:%MZ}" {about}>\n{prompts.defused(shortened(text, share))}\n</message>'
        for at, about, text in sorted(said)
    )


def _with_files(mail: Mail) -> str:
    return waking.as_shown(mail) + "".join(
        f"\nAttached: {file.name} ({file.id})" for file in mail.attachments
    )
