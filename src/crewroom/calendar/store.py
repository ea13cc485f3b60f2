"""The table of events, and getting at one. Fetching an event is the permission check."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from asyncpg import Range
from pydantic_core import to_jsonable_python

from crewroom.attention import commanding, inbox
from crewroom.calendar.progress import Progress
from crewroom.calendar.recurrence import Effort
from crewroom.calendar.series import DAY, Series
from crewroom.calendar.shapes import CALENDAR_CHANGED, CalendarChanged, CalendarEvent, EventDetails
from crewroom.chat import rooms
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import Conflict, Forbidden, NotFound


class Stored(EventDetails):
    rule_ends: datetime | None = None
    progress: Progress = Progress()
    reminded_through: datetime

    def series(self, effort: Effort | None = None) -> Series:
        return Series(self, self.rule_ends, effort)

    @property
    def runs(self) -> bool:
        return bool(self.instruction) and not self.unconfirmed

    @property
    def circle(self) -> list[str]:
        """Those who see it even if it is private."""
        named = {self.organizer, self.creator, self.asker, *(each.member for each in self.attendees)}
        return sorted(filter(None, named))


# With the two values of `rooms.reader_of` as $1 and $2. A turn sees only what all of its room's readers may.
VISIBLE = """(
    NOT private AND (
        room IS NULL OR (SELECT may_read(rooms, $1, $2) FROM rooms WHERE rooms.id = calendar_events.room)
    ) OR $1 <@ circle AND ($2::text IS NULL OR EXISTS (
        SELECT FROM rooms here WHERE here.id = $2 AND here.private AND here.members <@ circle
    ))
)"""
_COLUMNS = ", ".join(f'"{name}"' for name in Stored.model_fields)
_AS_JSON = ("overrides", "attendees", "progress")
_MANY = 500


@dataclass(frozen=True, slots=True)
class Rights:
    """What one caller may change. An agent in a turn has the rights of whoever asked it, an admin's aside."""

    call: Call
    organizers: frozenset[str]

    @classmethod
    async def of(cls, call: Call) -> "Rights":
        acting_for = await commanding.asker_behind(call)
        rows = await call.db.fetch("SELECT handle FROM members WHERE $1 IN (handle, owner)", acting_for)
        return cls(call, frozenset(row["handle"] for row in rows))

    def may_edit(self, event: EventDetails) -> bool:
        return self.call.caller.is_admin or event.organizer in self.organizers


async def now(change: Change) -> datetime:
    """The database's, on which all nodes agree."""
    time: datetime = await change.db.fetchval("SELECT clock_timestamp()")
    return time


async def select(change: Change, condition: str, *values: Any) -> list[Stored]:
    rows = await change.db.fetch(f"SELECT {_COLUMNS} FROM calendar_events WHERE {condition}", *values)
    events = (Stored(**row) for row in rows)
    return await asyncio.to_thread(list, events) if len(rows) > _MANY else [*events]


async def visible(call: Call, condition: str, *values: Any) -> list[Stored]:
    """The condition's values start at $3."""
    return await select(call, f"{VISIBLE} AND {condition}", *rooms.reader_of(call), *values)


async def for_member(call: Call, event_id: str, *, lock: bool = False) -> Stored:
    """Whoever changes an event or runs it takes its lock first, and any room's after that."""
    for event in await visible(call, "id = $3" + " FOR UPDATE" * lock, event_id):
        return event
    raise NotFound("no_such_event", "There is no such event, or it is private. Check the calendar.")


async def for_editor(call: Call, event_id: str, version: int | None = None) -> Stored:
    event = await for_member(call, event_id, lock=True)
    if not (await Rights.of(call)).may_edit(event):
        raise Forbidden("not_yours", f"Only @{event.organizer} or an admin can change this event. Ask them.")
    require_version(event, version)
    return event


def require_version(event: Stored, version: int | None) -> None:
    if version not in (None, event.version):
        raise Conflict(
            "stale_version", "The event has changed since you read it. Look again.", version=event.version
        )


async def view(call: Call, event: Stored) -> CalendarEvent:
    shown = {name: getattr(event, name) for name in EventDetails.model_fields}
    return CalendarEvent(**shown, may_edit=(await Rights.of(call)).may_edit(event))


async def write(change: Change, event: Stored) -> None:
    columns = dict(event) | {"circle": event.circle, "span": _span(event)}
    columns |= {name: to_jsonable_python(columns[name]) for name in _AS_JSON}
    names = [f'"{name}"' for name in columns]
    await change.db.execute(
        f"""
        INSERT INTO calendar_events ({", ".join(names)})
        VALUES ({", ".join(f"${place + 1}" for place in range(len(names)))})
        ON CONFLICT (workspace_id, id) DO UPDATE
        SET {", ".join(f"{name} = excluded.{name}" for name in names)}
        """,
        *columns.values(),
    )


def _span(event: Stored) -> "Range[datetime]":
    starts = [event.start, *event.rdates, *filter(None, [event.rule_ends])]
    first = min([*starts, *(each.start for each in event.overrides)])
    last = max([max(starts) + (event.end - event.start), *(each.end for each in event.overrides)])
    return Range((first - DAY).replace(tzinfo=UTC), event.rule_ends and (last + DAY).replace(tzinfo=UTC))


async def announce(change: Change, *versions: Stored, in_inboxes: bool = True) -> None:
    """Tell whoever could see the event as it was, or can as it is."""
    changed = CalendarChanged(event=versions[0].id)
    open_in = {each.room for each in versions if not each.private}
    circle = sorted({member for each in versions for member in each.circle})
    for room in [None] if None in open_in else open_in:
        await change.emit(CALENDAR_CHANGED, changed, room=room)
    for member in circle:
        if None not in open_in:
            await change.emit(CALENDAR_CHANGED, changed, only_for=member)
        if in_inboxes:
            await inbox.announce(change, member)
