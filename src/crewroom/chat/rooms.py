"""Getting at a room. Fetching one is the permission check."""

from collections.abc import Iterable
from typing import Annotated, Any

import asyncpg
from pydantic import Field, StringConstraints

from crewroom.chat.shapes import GUARD_CHANGED, ROOM_UPDATED, Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import MAIL, SUBAGENT, TASK, new_id
from crewroom.kernel.refusals import Conflict, Forbidden, NotFound
from crewroom.kernel.shapes import Input
from crewroom.people.handles import folded

RoomRef = Annotated[
    str, StringConstraints(min_length=1, max_length=200), Field(description="An id or a name.")
]

COLUMNS = ", ".join(Room.model_fields)


class WhichRoom(Input):
    room: RoomRef


def no_such_room() -> NotFound:
    return NotFound("no_such_room", "There is no such room, or you are not in it. Check your list of rooms.")


def name_key(name: str) -> str:
    return " ".join(folded(name).strip().removeprefix("#").split())


def reader_of(call: Call) -> tuple[list[str], str | None]:
    """The last two arguments of the SQL function `may_read`."""
    return call.caller.readers, call.caller.turn.room if call.caller.turn else None


async def find(call: Call, ref: str, *, lock: bool = False) -> Room | None:
    """Whoever changes a room's messages, requests or turns takes its lock first."""
    row = await call.db.fetchrow(
        f"SELECT {COLUMNS} FROM rooms WHERE id = $1 AND may_read(rooms, $2, $3)"
        + (" FOR NO KEY UPDATE" if lock else ""),
        ref,
        *reader_of(call),
    )
    return Room(**row) if row else None


async def for_member(call: Call, ref: str, *, lock: bool = False) -> Room:
    if room := await find(call, ref, lock=lock):
        return room
    namesakes = await call.db.fetch(
        "SELECT id, private FROM rooms WHERE name_key = $1 AND kind = 'group' AND may_read(rooms, $2, $3)"
        " ORDER BY private",
        name_key(ref),
        *reader_of(call),
    )
    # A public name always means the public room, so nobody can take it over with a private one.
    if len(namesakes) > 1 and namesakes[0]["private"]:
        raise Conflict("ambiguous_room", "Several of your rooms have that name. Give the room's id instead.")
    if namesakes and (room := await find(call, namesakes[0]["id"], lock=lock)):
        return room
    raise no_such_room()


def require_joined(call: Call, room: Room) -> None:
    if call.caller.handle not in room.members:
        raise Forbidden("not_in_room", f"Only members of #{room.name} can do that. Join it first.")


def require_open(room: Room) -> None:
    if room.archived:
        raise Conflict("archived", f"#{room.name} is archived. Bring it back in its settings first.")


async def locked(change: Change, room_id: str) -> Room:
    """For the server's own work, which is done for no member."""
    (row,) = await change.db.fetch(f"SELECT {COLUMNS} FROM rooms WHERE id = $1 FOR NO KEY UPDATE", room_id)
    return Room(**row)


def readable(column: str, readers: str = "$1", turn_room: str = "$2") -> str:
    """SQL for whether the room with this id may be read, given the two values of `reader_of`.

    It is looked up row by row: every task has a room, so a list of them all grows without end.
    """
    return f"(SELECT may_read(its, {readers}, {turn_room}) FROM rooms its WHERE its.id = {column})"


async def one_or_all(call: Call, ref: str | None, column: str, **wanted: Any) -> tuple[str, list[Any]]:
    """A condition, and its values, for rows of this room or else of any that the caller may read.

    Each of `wanted` that is not None must equal its column too. The others are left out, so that each query
    can use its own index.
    """
    if ref:
        conditions, values = [f"{column} = $1"], list[Any]([(await for_member(call, ref)).id])
    else:
        conditions, values = [readable(column)], [*reader_of(call)]
    for name, value in wanted.items():
        if value is not None:
            values.append(value)
            conditions.append(f"{name} = ${len(values)}")
    return " AND ".join(conditions), values


async def private_readers(change: Change, room_ids: Iterable[str]) -> dict[str, frozenset[str]]:
    """Who may read each of these rooms. One that is left out is public."""
    rows = await change.db.fetch("SELECT id, members FROM rooms WHERE id = ANY ($1) AND private", [*room_ids])
    return {row["id"]: frozenset(row["members"]) for row in rows}


async def insert(
    change: Change, kind: str, name: str, creator: str, *, private: bool, key: str | None = None
) -> Room | None:
    """A room with no members yet, or None if the name is taken."""
    row = await change.db.fetchrow(
        f"""
        INSERT INTO rooms (id, kind, name, name_key, private, creator, members)
        VALUES ($1, $2, $3, $4, $5, $6, '{{}}') ON CONFLICT DO NOTHING RETURNING {COLUMNS}
        """,
        *(new_id("room"), kind, name, key or name_key(name), private, creator),
    )
    return Room(**row) if row else None


async def insert_for_task(
    change: Change, name: str, creator: str, project: str | None, *, private: bool, subagent: bool
) -> Room:
    """Nobody answers here unasked: who works on a task is for its claim to say."""
    (row,) = await change.db.fetch(
        f"""
        INSERT INTO rooms (id, kind, name, name_key, private, creator, project, members, lead_answers)
        VALUES ($1, 'task', $2, $1, $3, $4, $5, '{{}}', false) RETURNING {COLUMNS}
        """,
        *(new_id(SUBAGENT if subagent else TASK), name, private, creator, project),
    )
    return Room(**row)


async def insert_for_mail(change: Change, name: str, creator: str) -> Room:
    (row,) = await change.db.fetch(
        f"""
        INSERT INTO rooms (id, kind, name, name_key, private, creator, members, lead_answers)
        VALUES ($1, 'mail', $2, $1, true, $3, '{{}}', false) RETURNING {COLUMNS}
        """,
        *(new_id(MAIL), name, creator),
    )
    return Room(**row)


async def update(change: Change, room: Room, **columns: Any) -> Room:
    if not columns:
        return room
    try:
        (row,) = await change.db.fetch(
            f"UPDATE rooms SET {assignments(columns)} WHERE id = $1 RETURNING {COLUMNS}",
            room.id,
            *columns.values(),
        )
    except asyncpg.UniqueViolationError:
        raise name_taken(columns["name"]) from None
    room = Room(**row)
    await change.emit(ROOM_UPDATED, room, room=room.id)
    return room


async def guard(change: Change, room: Room, *, on: bool = True) -> Room:
    """Do this under the room's lock, before a stranger's words are stored."""
    if room.guarded != on:
        room = await update(change, room, guarded=on)
        await change.emit(GUARD_CHANGED, room)
    return room


def name_taken(name: str) -> Conflict:
    return Conflict("name_taken", f"#{name} is in use. Pick another name.")
