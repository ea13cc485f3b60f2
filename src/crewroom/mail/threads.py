"""A mail thread, which is also a private room of an agent and its owner. The room's lock guards both."""

from collections.abc import Iterable
from typing import Any

from crewroom.chat import membership, rooms
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Id, Input
from crewroom.mail import addresses, mailboxes, mails
from crewroom.mail.shapes import Mail, MailThread

MOST_MAILS = 200
_MOST_CORRESPONDENTS = 200

_SELECT = f"""
    SELECT thread.*, summary.*, (SELECT guarded FROM rooms WHERE rooms.id = thread.id)
    FROM (SELECT * FROM mail_threads WHERE {{condition}}) thread, LATERAL (
        SELECT count(*) AS mails, coalesce(bool_or(unread), false) AS unread,
            coalesce(bool_or(attachments <> '[]'), false) AS has_attachments,
            coalesce(bool_or(state = 'draft'), false) AS has_draft,
            coalesce(bool_or(state = 'failed'), false) AS has_failed, max(set_aside) AS set_aside,
            coalesce((array_agg(sender_name ORDER BY created_at) FILTER (
                WHERE state = 'received' AND lower(sender) = correspondents[1]
            ))[1], '') AS name,
            coalesce((array_agg(left(text, 300) ORDER BY created_at DESC))[1], '') AS preview
        FROM mails WHERE mails.thread = thread.id AND {mails.CURRENT}
    ) summary ORDER BY last_at DESC
"""


class WhichThread(Input):
    thread: Id


class WhichMail(Input):
    mail: Id


async def select(change: Change, condition: str, *values: Any) -> list[MailThread]:
    rows = await change.db.fetch(_SELECT.format(condition=condition), *values)
    return [MailThread(**dict(row) | {"preview": addresses.one_line(row["preview"], 160)}) for row in rows]


async def _is_in(call: Call, thread: str | None, *, lock: bool) -> bool:
    # A turn's own limits are for its verb to apply, since a person can let it past the guard.
    return bool(
        await call.db.fetchval(
            "SELECT true FROM rooms WHERE id = $1 AND kind = 'mail' AND $2 <@ members"
            + " FOR NO KEY UPDATE" * lock,
            *(thread, call.caller.readers),
        )
    )


async def for_member(call: Call, thread: str, *, lock: bool = False) -> MailThread:
    if await _is_in(call, thread, lock=lock) and (found := await select(call, "id = $1", thread)):
        return found[0]
    raise NotFound("no_such_thread", "There is no such mail thread, or it is not in a mailbox of yours.")


async def mail_for_member(call: Call, mail: str) -> Mail:
    """With its thread locked."""
    thread = await call.db.fetchval("SELECT thread FROM mails WHERE id = $1", mail)
    if await _is_in(call, thread, lock=True) and (found := await mails.first(call, "id = $1", mail)):
        return found
    raise NotFound("no_such_mail", "There is no such mail, or it is not in a mailbox of yours.")


async def begin(change: Change, agent: str, subject: str) -> Room:
    owner = await mailboxes.owner_of(change, agent)
    room = await rooms.insert_for_mail(change, subject[:80] or "(no subject)", owner)
    await change.db.execute(
        "INSERT INTO mail_threads (id, agent, subject, correspondents) VALUES ($1, $2, $3, '{}')",
        *(room.id, agent, subject),
    )
    return await membership.add(change, room, [owner, agent])


async def continued_by(change: Change, agent: str, ancestors: list[str], writers: list[str]) -> Room | None:
    """Knowing a Message-ID is not enough: the sender, and whoever the reply would go to, must be in it."""
    thread = await change.db.fetchval(
        """
        SELECT thread FROM mails JOIN mail_threads ON mail_threads.id = thread
        WHERE mails.agent = $1 AND message_id = ANY ($2) AND $3 <@ correspondents
            AND (SELECT count(*) FROM mails others WHERE others.thread = mails.thread) < $4
        ORDER BY array_position($2, message_id) DESC LIMIT 1
        """,
        *(agent, ancestors, [addresses.key(each) for each in writers], MOST_MAILS),
    )
    return await rooms.locked(change, thread) if thread else None


async def admit(change: Change, thread: str, newcomers: Iterable[str]) -> None:
    known = await change.db.fetchval("SELECT correspondents FROM mail_threads WHERE id = $1", thread)
    everyone = [*dict.fromkeys([*known, *map(addresses.key, newcomers)])][:_MOST_CORRESPONDENTS]
    await change.db.execute("UPDATE mail_threads SET correspondents = $2 WHERE id = $1", thread, everyone)


async def to_answer(change: Change, thread: str) -> Mail:
    """The latest mail that came from a person or, failing that, that was sent."""
    (mail,) = await mails.select(
        change,
        "thread = $1 ORDER BY robot IS NULL DESC, state = 'received' DESC, state = 'sent' DESC,"
        " created_at DESC LIMIT 1",
        thread,
    )
    return mail
