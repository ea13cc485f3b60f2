"""Each event with an instruction or a reminder has one duty, which wakes when the next is due."""

import asyncio
from datetime import datetime

from crewroom.calendar import progress, reminders, running, saving, store
from crewroom.calendar.running import LATE_AFTER, Occasion
from crewroom.calendar.store import Stored
from crewroom.kernel import duties
from crewroom.kernel.calls import Change
from crewroom.kernel.duties import Duty


@duties.handler(saving.DUTY)
async def keep_an_event(duty: Duty) -> datetime | None:
    """A run and the progress past it commit together, under the event's lock: that is what makes it once."""
    async with duty.change() as change:
        for event in await store.select(change, "id = $1 FOR UPDATE", duty.subject):
            now = await store.now(change)
            has_run = event.runs and await _run_if_due(change, event, now)
            await reminders.remind(change, event, now)
            due = await saving.plan(event)
            await store.write(change, event)
            if has_run:
                await store.announce(change, event)
            return due
    return None


async def _run_if_due(change: Change, event: Stored, now: datetime) -> bool:
    slot, count, event.progress = await asyncio.to_thread(
        progress.take_due, event.series(), event.progress, now
    )
    if slot is None:
        return False
    assert event.asker and event.author
    occasion = Occasion(
        title=(slot.override and slot.override.title) or event.title,
        asker=event.asker,
        author=event.author,
        follows=event.follows,
        due_at=slot.start,
        late=count > 1 or now - slot.start > LATE_AFTER,
        missed=count - 1,
    )
    await running.start(change, event, occasion)
    return True
