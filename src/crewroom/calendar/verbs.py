"""Making, changing, deleting and answering events."""

from datetime import datetime
from uuid import uuid4

from crewroom.attention import commanding
from crewroom.calendar import checking, editing, instructions, moving, saving, store
from crewroom.calendar.inputs import CreateEvent, Respond, UpdateEvent, WhichEvent, WhichOccurrences
from crewroom.calendar.saving import worked_out
from crewroom.calendar.shapes import CalendarEvent, Entry
from crewroom.calendar.store import Stored
from crewroom.chat import rooms
from crewroom.kernel.calls import Call
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import BadInput, Forbidden
from crewroom.kernel.shapes import Done
from crewroom.kernel.verbs import verb


@verb("calendar_create", risk="normal", audience="everyone", listed_in="chat")
async def create_event(call: Call, args: CreateEvent) -> CalendarEvent:
    """Add an event. With an instruction it is a follow-up; a repeating one waits for its asker's yes."""
    now = await store.now(call)
    start, end = checking.spanned(args.start, args.end, all_day=args.all_day)
    sent = args.model_dump(exclude={"start", "end", "attendees", "instruction", "room"})
    entry = Entry(**sent, uid=str(uuid4()), start=start, end=end)
    draft = saving.draft(entry, await commanding.asker_behind(call), call.caller.handle, now)
    event = await worked_out(lambda: editing.settled(draft))
    event.attendees, event.instruction = await saving.invited(call, event, args.attendees), args.instruction
    await instructions.sign(call, event, args.room and (await rooms.for_member(call, args.room)).id)
    await saving.save(call, None, event, now)
    if event.runs and event.next_run is None:
        raise BadInput(
            "in_the_past",
            f"That instruction would never run: it is {event.series().wall(now):%Y-%m-%d %H:%M} "
            f"in {event.timezone} now. Pick a later time.",
        )
    return await store.view(call, event)


@verb("calendar_get", risk="safe", audience="everyone", listed_in="chat")
async def get_event(call: Call, args: WhichEvent) -> CalendarEvent:
    """Get an event's details."""
    return await store.view(call, await store.for_member(call, args.event))


@verb("calendar_update", risk="normal", audience="everyone", listed_in="chat")
async def update_event(call: Call, args: UpdateEvent) -> CalendarEvent:
    """Change an event, or some of its occurrences. What is left out stays."""
    before, now = await store.for_editor(call, args.event, args.version), await store.now(call)
    scope = await worked_out(lambda: editing.scope_of(before, args))
    attendees = (
        before.attendees if args.attendees is None else await saving.invited(call, before, args.attendees)
    )
    room = args.room if args.given("room") else before.room
    if scope == "this":
        is_elsewhere = bool(room and before.room and (await rooms.for_member(call, room)).id != before.room)
        are_others = {each.member for each in attendees} != {each.member for each in before.attendees}
        editing.require_one_only(before, args, others_differ=is_elsewhere or are_others)
        event, room = await worked_out(lambda: editing.one_changed(before, args, now)), before.room
    else:
        if scope == "following" and args.occurrence:
            before = await _split(call, before, args.occurrence, now)
        event = await worked_out(lambda: editing.all_changed(before, args, now))
    event.attendees = [*attendees]
    event.unconfirmed &= event.instruction == before.instruction
    await instructions.sign(call, event, room)
    return await store.view(call, await saving.save(call, before, event, now))


async def _split(call: Call, event: Stored, key: datetime, now: datetime) -> Stored:
    """Ends the series before an occurrence, and returns the rest as a new event that is yet to be saved."""
    await _end_before(call, event, key, now)
    rest = await worked_out(lambda: moving.tail(event, key))
    return rest.model_copy(update={"id": new_id("event"), "uid": str(uuid4()), "created_at": now})


async def _end_before(call: Call, event: Stored, key: datetime, now: datetime) -> None:
    await saving.save(call, event, await worked_out(lambda: editing.settled(moving.head(event, key))), now)


@verb("calendar_delete", risk="dangerous", audience="everyone", listed_in="chat")
async def delete_event(call: Call, args: WhichOccurrences) -> Done:
    """Delete an event, or some of its occurrences."""
    event, now = await store.for_editor(call, args.event, args.version), await store.now(call)
    scope, key = await worked_out(lambda: editing.scope_of(event, args)), args.occurrence
    if key and scope == "following":
        await _end_before(call, event, key, now)
    elif key and scope == "this" and (rest := await worked_out(lambda: editing.without(event, key))):
        await saving.save(call, event, rest, now)
    else:
        await saving.delete(call, event)
    return Done()


@verb("calendar_respond", risk="normal", audience="members")
async def respond(call: Call, args: Respond) -> CalendarEvent:
    """Answer an invitation, for the whole series. Whoever declines gets no reminders."""
    event = await store.for_member(call, args.event, lock=True)
    me = next((each for each in event.attendees if each.member == call.caller.handle), None)
    if me is None:
        raise Forbidden(
            "not_invited", f"You are not invited to this event. Ask @{event.organizer} to add you."
        )
    me.response = args.response
    await store.write(call, event)
    await store.announce(call, event)
    return await store.view(call, event)
