"""What lies in a range of time: events' occurrences, and tasks that are due."""

import asyncio
import heapq
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from crewroom.calendar import store
from crewroom.calendar.inputs import ListOccurrences
from crewroom.calendar.recurrence import Effort, TooMuchWork
from crewroom.calendar.series import DAY, Series, Slot
from crewroom.calendar.shapes import CalendarRange, DueTask, Occurrence
from crewroom.calendar.store import Rights, Stored
from crewroom.chat import rooms
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.work import tasks

MOST = 10_000
MOST_OF_ONE_EVENT = 2_000
MOST_IN_A_TURN = 100
_NAMES_FOR_EACH = 20
_STEPS = 1_000_000
# Of an event, with a handle or null as $3.
OF_A_MEMBER = """(
    $3::text IS NULL OR organizer = $3
        OR attendees @> jsonb_build_array(jsonb_build_object('member', $3::text))
)"""


@verb("calendar_list", risk="safe", audience="everyone", listed_in="chat")
async def list_occurrences(call: Call, args: ListOccurrences) -> CalendarRange:
    """List the occurrences and the due tasks in a range."""
    if args.to < args.start:
        raise BadInput("bad_range", "The range ends before it starts. Swap `from` and `to`.")
    member = args.member and (await members.named(call, args.member, removed_too=True)).handle
    events = await store.visible(
        call,
        f"{OF_A_MEMBER} AND span && tstzrange($4, $5) ORDER BY created_at",
        *(member, args.start - DAY, args.to + DAY),
    )
    most = MOST_IN_A_TURN if call.caller.turn else MOST
    try:
        found, more = await asyncio.to_thread(_expand, events, args, await Rights.of(call), most)
    except TooMuchWork:
        raise BadInput(
            "range_too_long", "That range takes too long to work out. Ask for a shorter one."
        ) from None
    due = await _due_tasks(call, args, member, most + 1)
    return CalendarRange(occurrences=found, tasks=due[:most], more=more or len(due) > most)


def _expand(
    events: list[Stored], args: ListOccurrences, rights: Rights, most: int
) -> tuple[list[Occurrence], bool]:
    effort = Effort(_STEPS)
    cut_short: list[Slot] = []

    def of(event: Stored) -> Iterator[tuple[datetime, Stored, Series, Slot]]:
        """One that repeats each minute must not crowd out the rest."""
        series = event.series(effort)
        slots = series.overlapping(args.start, args.to)
        yield from ((slot.start, event, series, slot) for slot in islice(slots, MOST_OF_ONE_EVENT))
        cut_short.extend(islice(slots, 1))

    found: list[Occurrence] = []
    names = 0
    for _, event, series, slot in heapq.merge(*map(of, events), key=lambda each: each[0]):
        if len(found) == most or names > most * _NAMES_FOR_EACH:
            return found, True
        found.append(_shown(event, series, slot, rights))
        names += len(event.attendees)
    return found, bool(cut_short)


def _shown(event: Stored, series: Series, slot: Slot, rights: Rights) -> Occurrence:
    override = slot.override
    return Occurrence(
        event=event.id,
        occurrence=slot.key,
        title=(override and override.title) or event.title,
        start=slot.start.astimezone(series.zone),
        end=slot.end.astimezone(series.zone),
        all_day=event.all_day,
        timezone=event.timezone,
        location=event.location if override is None or override.location is None else override.location,
        recurring=series.repeats,
        private=event.private,
        organizer=event.organizer,
        attendees=event.attendees,
        agents=event.agents,
        version=event.version,
        may_edit=rights.may_edit(event),
    )


async def _due_tasks(call: Call, args: ListOccurrences, member: str | None, limit: int) -> list[DueTask]:
    found = await tasks.select(
        call,
        f"due BETWEEN $4 AND $5 AND {tasks.READABLE} AND {tasks.ON_THE_BOARD}"
        " AND outcome IS DISTINCT FROM 'cancelled' AND ($3::text IS NULL OR assignee = $3)"
        " ORDER BY due, number LIMIT $6",
        *(*rooms.reader_of(call), member),
        *(args.start.date(), (args.to - timedelta(microseconds=1)).date(), limit),
    )
    return [DueTask.model_validate(task, from_attributes=True) for task in found]
