"""The messages table: the one place that stores, changes and finds a message."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from crewroom.chat import rooms, terms, unread
from crewroom.chat.shapes import MESSAGE_POSTED, MESSAGE_UPDATED, Mention, Message, Notice, Room
from crewroom.kernel.calls import Call, Change, ConnectionScope
from crewroom.kernel.files import File
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Id, Input

LONGEST = 64_000

COLUMNS = """
    id, room, seq, author, text, CASE WHEN notice IS NULL THEN 'message' ELSE 'notice' END AS kind, notice,
    thread, mentions, attachments, reactions, replies, repliers, last_reply_at, pinned_by, turn, nonce,
    via, parallel, version, created_at, edited_at, deleted
"""


def _within_limit(text: str) -> str:
    if len(text) > LONGEST:
        raise PydanticCustomError(
            "too_large", f"a message holds at most {LONGEST:,} characters. Attach it as a file instead"
        )
    return text


Text = Annotated[str, AfterValidator(_within_limit), Field(json_schema_extra={"maxLength": LONGEST})]


class WhichMessage(Input):
    message: Id


def no_such_message() -> NotFound:
    return NotFound("no_such_message", "There is no such message, or it is in a room that you are not in.")


async def select(change: Change, condition: str, *values: Any) -> list[Message]:
    rows = await change.db.fetch(f"SELECT {COLUMNS} FROM messages WHERE {condition}", *values)
    return [Message(**row) for row in rows]


async def by_id(change: Change, message_id: str) -> Message:
    if found := await select(change, "id = $1", message_id):
        return found[0]
    raise no_such_message()


async def for_member(call: Call, message_id: str, *, lock: bool = False) -> tuple[Room, Message]:
    room_id = await call.db.fetchval("SELECT room FROM messages WHERE id = $1", message_id)
    room = await rooms.find(call, room_id, lock=lock) if room_id else None
    if room is None:
        raise no_such_message()
    return room, await by_id(call, message_id)


async def thread_root(change: Change, room: str, message_id: str) -> Message:
    """Naming a reply means the thread that it is in."""
    message = await by_id(change, message_id)
    if message.room != room:
        raise no_such_message()
    return await by_id(change, message.thread) if message.thread else message


async def store(
    change: Change,
    room: str,
    author: str,
    text: str,
    *,
    thread: str | None = None,
    mentions: tuple[Mention, ...] = (),
    attachments: tuple[File, ...] = (),
    notice: Notice | None = None,
    turn: str | None = None,
    nonce: str | None = None,
    parallel: bool = False,
    via: ConnectionScope | str | None = None,
    in_absence: bool = False,
) -> Message:
    """The room's lock, held until the commit, makes messages commit in the order of their numbers."""
    (row,) = await change.db.fetch(
        f"""
        WITH next AS (UPDATE rooms SET last_seq = last_seq + 1 WHERE id = $2 RETURNING last_seq)
        INSERT INTO messages (
            id, room, seq, author, text, thread, mentions, attachments, notice, turn, nonce, terms,
            connection, via, parallel
        ) SELECT $1, $2, last_seq, $3, $4, $5, $6, $7, $8, $9, $10, array_to_tsvector($11), $12, $13, $14
        FROM next
        RETURNING {COLUMNS}
        """,
        *(new_id("msg"), room, author, text, thread),
        [mention.model_dump() for mention in mentions],
        [file.model_dump() for file in attachments],
        *(notice and notice.model_dump(), turn, nonce),
        [] if notice else terms.of_message(text, attachments),
        *((via.id, via.name) if isinstance(via, ConnectionScope) else (None, via)),
        parallel,
    )
    message = Message(**row)
    if attachments:
        await change.db.execute(
            "INSERT INTO attachments (file, message, room) SELECT unnest($1::text[]), $2, $3",
            *([file.id for file in attachments], message.id, room),
        )
    # A person whose assistant or calendar posts has read nothing.
    if not (isinstance(via, ConnectionScope) or in_absence):
        await unread.advance(change, author, room, message.seq)
    await change.emit(MESSAGE_POSTED, message, room=room, subject=message.id)
    if thread:
        await update(
            change,
            thread,
            "replies = replies + 1, last_reply_at = $3, repliers = array_remove(repliers, $2) || $2::text",
            author,
            message.created_at,
        )
    return message


async def update(change: Change, message_id: str, assignments: str, *values: Any) -> Message:
    """`assignments` is SQL whose values start at $2."""
    (row,) = await change.db.fetch(
        f"UPDATE messages SET {assignments}, version = version + 1 WHERE id = $1 RETURNING {COLUMNS}",
        message_id,
        *values,
    )
    message = Message(**row)
    await change.emit(MESSAGE_UPDATED, message, room=message.room, subject=message.id)
    return message
