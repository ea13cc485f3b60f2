"""Events read and written whole, as a file holds them."""

import asyncio
from datetime import datetime
from typing import Literal

from pydantic import ValidationError

from crewroom.attention import commanding
from crewroom.calendar import checking, editing, instructions, progress, rules, saving, store
from crewroom.calendar.inputs import CreateEvent
from crewroom.calendar.listing import OF_A_MEMBER
from crewroom.calendar.saving import worked_out
from crewroom.calendar.shapes import Entry, EventDetails
from crewroom.calendar.store import Stored
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput, Refusal, invalid

LONGEST_UID = 500

Outcome = Literal["created", "updated", "unchanged"]


async def visible(call: Call, member: str | None = None) -> list[EventDetails]:
    """All that the caller may see or, of those, the ones that a member organizes or attends."""
    return [*await store.visible(call, f"{OF_A_MEMBER} ORDER BY created_at", member)]


async def put(call: Call, entries: list[Entry]) -> list[Outcome | Refusal]:
    """Create each, or replace the caller's event with its UID. No two may have the same."""
    now, organizer = await store.now(call), await commanding.asker_behind(call)
    await call.db.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended($1, 1))", f"{call.workspace} {organizer}"
    )
    uids = [entry.uid for entry in entries]
    found = await store.select(call, "organizer = $1 AND uid = ANY ($2) FOR UPDATE", organizer, uids)
    known = {event.uid: event for event in found}

    def as_stored(entry: Entry) -> Stored | Refusal:
        before = known.get(entry.uid) or saving.draft(entry, organizer, call.caller.handle, now)
        try:
            _require_valid(entry)
            with checking.bounded():
                return _as_in_the_file(before.model_copy(update=dict(entry, attendees=before.attendees)))
        except Refusal as refusal:
            return refusal

    return [
        each if isinstance(each, Refusal) else await _save(call, known.get(each.uid), each, now)
        for each in await asyncio.to_thread(lambda: [*map(as_stored, entries)])
    ]


async def _save(call: Call, before: Stored | None, event: Stored, now: datetime) -> Outcome | Refusal:
    if event == before:
        return "unchanged"
    if before and before.instruction:
        by = event.start - before.start
        try:
            event.progress = await worked_out(
                lambda: progress.replaced(before.series(), event.series(), before.progress, by, now)
            )
            await instructions.sign(call, event, before.room)
        except Refusal as refusal:
            return refusal
    await saving.save(call, before, event, now)
    return "updated" if before else "created"


def _require_valid(entry: Entry) -> None:
    if not 0 < len(entry.uid) <= LONGEST_UID or not entry.uid.isprintable():
        raise BadInput("bad_uid", f"An event's UID is 1 to {LONGEST_UID} printable characters.")
    fields = entry.model_dump(include=set(CreateEvent.model_fields) - {"attendees"})
    try:
        CreateEvent(**fields)
        for each in entry.overrides:
            CreateEvent(**fields | each.model_dump(exclude={"occurrence"}, exclude_none=True))
    except ValidationError as error:
        raise invalid(error) from None


def _as_in_the_file(event: Stored) -> Stored:
    """RFC 5545 counts the first start as an occurrence, even if the rule would not give it."""
    plain = editing.settled(event)
    if plain.start.date() == event.start.date() and (plain.all_day or plain.start == event.start):
        return plain
    count = rules.parse(plain.rrule or "").count
    if count == 1:
        return editing.settled(event.model_copy(update={"rrule": None}))
    rrule = rules.rewritten(plain.rrule or "", COUNT=str(count - 1) if count else None)
    return editing.settled(event.model_copy(update={"rrule": rrule, "rdates": [event.start, *event.rdates]}))
