"""How far each member has read."""

from crewroom.chat import rooms
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import ROOM_READ, ReadMark
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.shapes import Position
from crewroom.kernel.verbs import verb

MOST_MENTIONS = 100
_NAMING = f"""(
    SELECT seq FROM mentions WHERE member = {{}} AND room = rooms.id AND seq > read_seq
    ORDER BY seq LIMIT {MOST_MENTIONS}
)"""

# Joined to `rooms`, with the member's handle as $1. A member's own post moves their mark, so the count is
# a subtraction, and costs the same however much is unread.
STANDING = f"""
    LATERAL (SELECT $1 = ANY (members) AS joined) membership,
    LATERAL (
        SELECT coalesce(max(seq), last_seq) FROM read_marks WHERE joined AND member = $1 AND room = rooms.id
    ) mark (read_seq),
    LATERAL (
        SELECT last_seq - read_seq - count(*) FROM messages
        WHERE room = rooms.id AND seq > read_seq AND deleted
    ) new (unread),
    LATERAL (
        SELECT least(count(*), {MOST_MENTIONS})
        FROM ({_NAMING.format("$1")} UNION {_NAMING.format("'all'")}) each WHERE read_seq < last_seq
    ) named (mentions)
"""


class MarkRead(WhichRoom):
    seq: Position
    """The newest message that you have seen. The mark only moves forward."""


async def start_at_the_end(change: Change, room: str, handles: list[str]) -> None:
    await change.db.execute(
        """
        INSERT INTO read_marks (member, room, seq)
        SELECT unnest($2::text[]), id, last_seq FROM rooms WHERE id = $1
        ON CONFLICT (workspace_id, member, room) DO UPDATE SET seq = excluded.seq
        """,
        room,
        handles,
    )


async def advance(change: Change, member: str, room: str, seq: int) -> bool:
    return bool(
        await change.db.fetchval(
            """
            UPDATE read_marks SET seq = least($3, last_seq) FROM rooms
            WHERE rooms.id = $2 AND member = $1 AND room = $2 AND seq < least($3, last_seq) RETURNING true
            """,
            member,
            room,
            seq,
        )
    )


async def standing(change: Change, member: str, room: str) -> ReadMark:
    (row,) = await change.db.fetch(
        f"SELECT id AS room, last_seq, read_seq, unread, mentions FROM rooms, {STANDING} WHERE id = $2",
        member,
        room,
    )
    return ReadMark(**row)


@verb("room_mark", risk="safe", audience="members")
async def mark_read(call: Call, args: MarkRead) -> ReadMark:
    """Mark a room as read up to a message."""
    # Locked, so that the counts in the event are those at its place in the log.
    room = await rooms.for_member(call, args.room, lock=True)
    moved = await advance(call, call.caller.handle, room.id, args.seq)
    mark = await standing(call, call.caller.handle, room.id)
    if moved:
        await call.emit(ROOM_READ, mark, room=room.id, only_for=call.caller.handle)
    return mark
