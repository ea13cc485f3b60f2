"""Events read and written whole, as a file holds them."""

from typing import Literal

from pydantic import ValidationError

from crewroom.calendar import editing, instructions, progress, rules, saving, store
from crewroom.calendar.inputs import CreateEvent
from crewroom.calendar.listing import OF_A_MEMBER
from crewroom.calendar.saving import worked_out
from crewroom.calendar.shapes import Entry, EventDetails
from crewroom.calendar.store import Stored
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput, invalid

LONGEST_UID = 500

Outcome = Literal["created", "updated", "unchanged"]


async def visible(call: Call, member: str | None = None) -> list[EventDetails]:
    """All that the caller may see or, of those, the ones that a member organizes or attends."""
    return [*await store.visible(call, f"{OF_A_MEMBER} ORDER BY created_at", member)]


async def put(call: Call, entry: Entry) -> tuple[EventDetails, Outcome]:
    """Create it, or replace the caller's event with the same UID. A refused one leaves nothing behind."""
    _require_valid(entry)
    now = await store.now(call)
    fresh = await saving.draft(call, entry, now)
    await call.db.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended($1, 1))", f"{call.workspace} {fresh.organizer}"
    )
    found = await store.select(call, "organizer = $1 AND uid = $2 FOR UPDATE", fresh.organizer, entry.uid)
    before = found[0] if found else None
    event = await worked_out(lambda: _as_in_the_file((before or fresh).model_copy(update=dict(entry))))
    event.attendees = [*before.attendees] if before else []
    # Agents are in no file, and whoever was invited here stays.
    named = [each.member for each in [*event.attendees, *entry.attendees]]
    event.attendees = await saving.invited(call, event, named)
    if before and event == before:
        return before, "unchanged"
    if before and before.instruction:
        await instructions.sign(call, event, before.room)
        by = event.start - before.start
        event.progress = await worked_out(
            lambda: progress.replaced(before.series(), event.series(), before.progress, by, now)
        )
    return await saving.save(call, before, event, now), "updated" if before else "created"


def _require_valid(entry: Entry) -> None:
    if not 0 < len(entry.uid) <= LONGEST_UID or not entry.uid.isprintable():
        raise BadInput("bad_uid", f"An event's UID is 1 to {LONGEST_UID} printable characters.")
    fields = entry.model_dump(include=set(CreateEvent.model_fields) - {"attendees"})
    try:
        CreateEvent(**fields, attendees=[each.member for each in entry.attendees])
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
