"""A workspace's event log: appended in a verb's own transaction, numbered in commit order."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from crewroom.kernel.database import Db
from crewroom.kernel.shapes import Done, Output

Data = TypeVar("Data", bound=BaseModel)

EVERY_WORKSPACE = "*"
EVENT_TYPES: dict[str, "EventType[Any]"] = {}


@dataclass(frozen=True)
class EventType(Generic[Data]):
    name: str
    data: type[Data]
    passing: bool = False
    """A passing signal is not stored and has no cursor."""
    internal: bool = False
    """A passing signal between nodes, which no client gets."""
    local: bool = False
    """Only for reactions in the same transaction."""

    def __post_init__(self) -> None:
        EVENT_TYPES[self.name] = self


class Pruned(Output):
    oldest: int
    """The cursor of the oldest event that is kept."""


LOG_PRUNED = EventType("log.pruned", Pruned, passing=True)
WORKSPACE_RESTORED = EventType("workspace.restored", Done)


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    data: str
    """JSON."""
    room: str | None = None
    """Seen only by those who may read this room."""
    only_for: str | None = None
    """Seen only by the member with this handle."""
    subject: str | None = None
    """The id of what it carries, by which `rewrite` finds it."""
    cursor: int | None = None

    def frame(self) -> str:
        cursor = "" if self.cursor is None else f'"cursor":{self.cursor},'
        return f'{{{cursor}"type":"{self.type}","data":{self.data}}}'


async def append(db: Db, events: Sequence[Event]) -> None:
    """Run this last: the counter's lock, held until the commit, is what keeps cursors in commit order."""
    await db.execute(
        """
        WITH counter AS (
            INSERT INTO event_counters AS old (last) VALUES ($1)
            ON CONFLICT (workspace_id) DO UPDATE SET last = old.last + $1 RETURNING last
        )
        INSERT INTO events (cursor, type, data, room_id, only_for, subject)
        SELECT counter.last - $1 + place, type, data::json, room_id, only_for, subject
        FROM counter, unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[])
            WITH ORDINALITY AS new (type, data, room_id, only_for, subject, place)
        """,
        len(events),
        *zip(*((e.type, e.data, e.room, e.only_for, e.subject) for e in events), strict=True),
    )


async def read(db: Db, after: int, limit: int) -> list[Event]:
    rows = await db.fetch(
        "SELECT type, data, room_id, only_for, subject, cursor FROM events"
        " WHERE cursor > $1 ORDER BY cursor LIMIT $2",
        after,
        limit,
    )
    return [Event(*row) for row in rows]


async def last_cursor(db: Db) -> int:
    return await db.fetchval("SELECT last FROM event_counters") or 0


async def prune(db: Db, age: timedelta, keep_from: int, most: int) -> int:
    """Only ever from the log's start, so that a cursor whose event is kept has no gap after it."""
    count: int = await db.fetchval(
        """
        WITH oldest AS (
            SELECT cursor, bool_and(created_at < now() - $1::interval) OVER (ORDER BY cursor) AS old
            FROM (SELECT cursor, created_at FROM events WHERE cursor < $2 ORDER BY cursor LIMIT $3) first
        ), gone AS (
            DELETE FROM events WHERE cursor = ANY (ARRAY(SELECT cursor FROM oldest WHERE old)) RETURNING 1
        ) SELECT count(*) FROM gone
        """,
        *(age, keep_from, most),
    )
    return count


async def rewrite(db: Db, subject: str, fields: dict[str, Any]) -> None:
    """Overwrite fields of past events, so that what was deleted cannot be replayed."""
    await db.execute(
        "UPDATE events SET data = (data::jsonb || $2::text::jsonb)::json WHERE subject = $1",
        subject,
        json.dumps(fields),
    )


async def blank(db: Db, rooms: list[str], fields: list[str]) -> None:
    """Empty these texts in all past events of the rooms. The events stay, so that no cursor is missing."""
    await db.execute(
        """
        UPDATE events SET data = (data::jsonb || coalesce((
            SELECT jsonb_object_agg(field, ''::text) FROM unnest($2::text[]) AS field
            WHERE json_typeof(data -> field) = 'string'
        ), '{}'))::json WHERE room_id = ANY ($1)
        """,
        rooms,
        fields,
    )
