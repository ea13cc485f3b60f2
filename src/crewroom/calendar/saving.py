"""The one way in which a new or changed event is stored."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from crewroom.calendar import checking, progress, reminders, store
from crewroom.calendar.shapes import Attendee, Entry
from crewroom.calendar.store import Stored
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.ids import new_id
from crewroom.people import members
from crewroom.people.handles import folded

DUTY = "calendar"

Result = TypeVar("Result")


async def worked_out(work: Callable[[], Result]) -> Result:
    """A hard rule takes some tenths of a second, for which the event loop must not stop."""
    with checking.bounded():
        return await asyncio.to_thread(work)


def draft(entry: Entry, organizer: str, creator: str, now: datetime) -> Stored:
    return Stored(
        **dict(entry),
        id=new_id("event"),
        organizer=organizer,
        creator=creator,
        version=0,
        created_at=now,
        updated_at=now,
        reminded_through=now,
    )


async def invited(call: Call, event: Stored, handles: list[str]) -> list[Attendee]:
    """Those who attend already keep their answers, and may stay though they have left the workspace."""
    known = {folded(each.member): each for each in event.attendees}
    for member in await members.all_named(call, [each for each in handles if folded(each) not in known]):
        is_willing = member.kind == "agent" or member.handle in (event.organizer, call.caller.handle)
        known[folded(member.handle)] = Attendee(
            member=member.handle, response="accepted" if is_willing else "invited"
        )
    return [known[key] for key in dict.fromkeys(map(folded, handles))]


async def save(change: Change, before: Stored | None, event: Stored, now: datetime) -> Stored:
    event.version, event.updated_at = event.version + 1, now
    event.reminded_through = now if not before or not before.reminders else before.reminded_through
    if event.runs and not (before and before.runs):
        event.progress = progress.from_now(event.series(), event.progress, now)
    due = await plan(event)
    await store.write(change, event)
    if before and before.reminders:
        await reminders.drop_if_moved(change, before, event)
    if due:
        await duties.schedule(change, DUTY, event.id, at=due)
    in_inboxes = bool(before or event.attendees)
    await store.announce(change, event, *filter(None, [before]), in_inboxes=in_inboxes)
    return event


async def plan(event: Stored) -> datetime | None:
    """Sets its next run, and returns when it next needs its duty."""
    return await asyncio.to_thread(_plan, event) if event.rrule or event.rdates else _plan(event)


def _plan(event: Stored) -> datetime | None:
    slot = progress.upcoming(event.series(), event.progress) if event.runs else None
    event.next_run = slot.start if slot else None
    return min(filter(None, [event.next_run, reminders.next_due(event)]), default=None)


async def delete(change: Change, event: Stored) -> None:
    await change.db.execute("DELETE FROM calendar_events WHERE id = $1", event.id)
    if event.instruction or event.reminders:
        # It then ends itself. Calling it off would deadlock with a holder that waits for this event's lock.
        await duties.schedule(change, DUTY, event.id)
    await store.announce(change, event)
