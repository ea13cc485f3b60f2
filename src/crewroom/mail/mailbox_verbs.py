"""Verbs with which an owner sets up a mailbox and keeps it tidy."""

from pydantic import Field

from crewroom.agents import turns
from crewroom.attention import ending, erasing, requests
from crewroom.chat import amending, membership, rooms
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.database import assignments
from crewroom.kernel.shapes import Done, Id, Input, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes, mails, threads
from crewroom.mail.addresses import AddressOrDomain
from crewroom.mail.mailboxes import TODAY
from crewroom.mail.shapes import MailboxView, MailThread
from crewroom.people.handles import Handle

_DELETED = "The mail thread was deleted."


class Mailboxes(Output):
    mailboxes: list[MailboxView]
    smtp_port: int | None
    """Where this server takes mail, if it does."""


class UpdateMailbox(Input):
    agent: Handle
    enabled: bool | None = None
    """When off, it takes no mail and sends none. What it holds stays."""
    listed_senders: list[AddressOrDomain] | None = Field(default=None, max_length=1_000)
    """The whole list. Their authenticated mail can use the agent's tools, as you can."""
    per_sender: int | None = Field(default=None, ge=0, le=1_000)
    per_day: int | None = Field(default=None, ge=0, le=2_000)


class WhichThreads(Input):
    threads: list[Id] = Field(min_length=1, max_length=200)


class MarkThreads(WhichThreads):
    unread: bool | None = None
    archived: bool | None = None
    """A new mail brings an archived thread back."""


async def _view(call: Call, agent: str) -> MailboxView:
    (counts,) = await call.db.fetch(
        f"""
        SELECT (SELECT count(DISTINCT thread) FROM mails WHERE agent = $1 AND unread) AS unread,
            (SELECT count(*) FROM mails WHERE agent = $1 AND state = 'draft') AS drafts,
            (SELECT count(*) FROM mails WHERE agent = $1 AND state = 'failed') AS failed,
            (SELECT count(*) FROM mail_arrivals WHERE agent = $1 AND woke AND {TODAY}) AS woken_today
        """,
        agent,
    )
    return MailboxView(**dict(await mailboxes.of(call, agent)), **counts)


@verb("mailbox_list", risk="safe", audience="members")
async def list_mailboxes(call: Call, args: Nothing) -> Mailboxes:
    """List the mailboxes of the agents that you own, with their addresses, settings and counts."""
    views = [await _view(call, agent) for agent in await mailboxes.open_to(call)]
    return Mailboxes(mailboxes=views, smtp_port=call.node.settings.smtp_port)


@verb("mailbox_update", risk="dangerous")
async def update_mailbox(call: Call, args: UpdateMailbox) -> MailboxView:
    """Turn your agent's mailbox on or off, list trusted senders, or set its budgets."""
    agent = (await mailboxes.for_member(call, args.agent)).handle
    await mailboxes.locked(call, agent)
    if args.listed_senders:
        args.listed_senders = [*dict.fromkeys(args.listed_senders)]
    if columns := args.model_dump(exclude={"agent"}, exclude_none=True):
        await call.db.execute(
            f"UPDATE mailboxes SET {assignments(columns)} WHERE agent = $1", agent, *columns.values()
        )
        await mailboxes.announce(call, agent)
    return await _view(call, agent)


@verb("mail_mark", risk="safe")
async def mark(call: Call, args: MarkThreads) -> Done:
    """Mark threads as read or unread, or archive them."""
    for each in sorted({*args.threads}):
        thread = await threads.for_member(call, each, lock=True)
        if args.unread in (None, thread.unread) and args.archived in (None, thread.archived):
            continue
        await call.db.execute(
            "UPDATE mails SET unread = $2 WHERE thread = $1 AND unread <> $2", thread.id, args.unread
        )
        await call.db.execute(
            "UPDATE mail_threads SET archived = $2 WHERE id = $1 AND archived <> $2", thread.id, args.archived
        )
        await mailboxes.announce(call, thread.agent, thread.id)
    return Done()


@verb("mail_delete", risk="dangerous")
async def delete(visit: Visit, args: WhichThreads) -> Done:
    """Delete threads for good, with their drafts and the files that came in them."""
    async with visit.call() as call:
        named = [await threads.for_member(call, each) for each in sorted({*args.threads})]
        for agent in sorted({each.agent for each in named}):
            await mailboxes.locked(call, agent)
        came = [file for each in named for file in await _delete(call, each)]
        came += await erasing.erase(call, [each.id for each in named])
        unused = await call.db.fetch(
            """
            SELECT id FROM unnest($1::text[]) AS id WHERE id NOT IN (
                SELECT file FROM attachments WHERE file = ANY ($1)
                UNION ALL SELECT avatar FROM members WHERE avatar = ANY ($1)
                UNION ALL SELECT jsonb_array_elements(attachments) ->> 'id' FROM mails
                WHERE state IN ('draft', 'queued', 'sending', 'failed')
            )
            """,
            came,
        )
    await files.remove(visit.node, visit.caller.workspace, [row["id"] for row in unused])
    return Done()


async def _delete(call: Call, thread: MailThread) -> list[str]:
    room = await rooms.locked(call, thread.id)
    received = await mails.select(call, "thread = $1 AND state = 'received'", room.id)
    for turn in await turns.select(call, "live AND room = $1", room.id):
        await ending.finish(call, turn, "cancelled", "deleted", _DELETED)
    await requests.conclude(call, "room = $1", room.id, state="cancelled", code="deleted", reason=_DELETED)
    for (message,) in await call.db.fetch("SELECT id FROM messages WHERE room = $1 AND NOT deleted", room.id):
        await amending.blank(call, message)
    await call.db.execute("DELETE FROM mail_threads WHERE id = $1", room.id)
    room = await rooms.update(call, room, name="")
    for member in room.members:
        room = await membership.remove(call, room, member)
    await mailboxes.announce(call, thread.agent, room.id)
    return [file.id for mail in received for file in mail.attachments]
