"""Reminders. An event's newest one stays in its people's Needs me until the occurrence is over."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta

from crewroom.attention import inbox
from crewroom.calendar.recurrence import TooMuchWork
from crewroom.calendar.series import DAY, Slot
from crewroom.calendar.store import Stored
from crewroom.kernel.calls import Change

_SHOWN_AT_LEAST = timedelta(minutes=30)
_JUST_AFTER = timedelta(microseconds=1)


def next_due(event: Stored) -> datetime | None:
    times = [
        slot.start - ahead
        for ahead in (timedelta(minutes=each) for each in event.reminders)
        if (slot := event.series().first_from(event.reminded_through + ahead + _JUST_AFTER))
    ]
    return min(times, default=None)


def _newest_due(event: Stored, now: datetime) -> tuple[datetime, Slot] | None:
    """After downtime, one whose occurrence is over is of no use."""
    due = []
    for ahead in (timedelta(minutes=each) for each in event.reminders):
        since = max(event.reminded_through + ahead + _JUST_AFTER, now - (event.end - event.start) - DAY)
        with suppress(TooMuchWork):
            for slot in event.series().starting(since, now + ahead + _JUST_AFTER):
                if _over_at(slot) > now:
                    due.append((slot.start - ahead, slot))
    return max(due, key=lambda each: each[0], default=None)


def _over_at(slot: Slot) -> datetime:
    return max(slot.end, slot.start + _SHOWN_AT_LEAST)


async def remind(change: Change, event: Stored, now: datetime) -> None:
    found = await asyncio.to_thread(_newest_due, event, now)
    event.reminded_through = max(now, event.reminded_through)
    if not found:
        return
    due_at, slot = found
    await change.db.execute(
        "INSERT INTO calendar_reminders (event, occurrence, due_at, over_at) VALUES ($1, $2, $3, $4)"
        " ON CONFLICT (workspace_id, event) DO UPDATE SET (occurrence, due_at, over_at) = ($2, $3, $4)",
        *(event.id, slot.key, due_at, _over_at(slot)),
    )
    for member in event.circle:
        await inbox.announce(change, member)


async def drop_if_moved(change: Change, before: Stored, event: Stored) -> None:
    key = await change.db.fetchval("SELECT occurrence FROM calendar_reminders WHERE event = $1", event.id)
    series = event.series()
    if key and not (series.has(key) and series.slot(key).start == before.series().slot(key).start):
        await change.db.execute("DELETE FROM calendar_reminders WHERE event = $1", event.id)
