"""Which occurrences have had their run. It counts by key and not by the clock, so that edits can carry it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice

from pydantic import BaseModel

from crewroom.calendar.recurrence import TooMuchWork
from crewroom.calendar.series import DAY, HORIZON, SECOND, START_OF_TIME, Series, Slot, start_of


class Progress(BaseModel):
    through: datetime = START_OF_TIME
    """No occurrence up to this key is owed a run, but for those in `owed`."""
    last_run: datetime | None = None
    """The key of the last one that had its run in its usual place."""
    owed: list[datetime] = []
    """The keys of overridden occurrences that are still to run."""


def upcoming(series: Series, progress: Progress) -> Slot | None:
    usual = _next_usual(series, progress)
    return min([*_owed(series, progress), *filter(None, [usual])], key=start_of, default=None)


def _next_usual(series: Series, progress: Progress) -> Slot | None:
    since = progress.through + SECOND
    with suppress(TooMuchWork):
        return next(series.unmoved(since, max(since, series.entry.start) + HORIZON), None)
    return None


def _owed(series: Series, progress: Progress) -> Iterator[Slot]:
    return (series.slot(key) for key in progress.owed if key in series.overrides)


def take_due(series: Series, progress: Progress, now: datetime) -> tuple[Slot | None, int, Progress]:
    """The newest that is due, how many are, and the progress once they have all been dealt with."""
    moved = [slot for slot in _owed(series, progress) if slot.start <= now]
    after = progress.model_copy(update={"owed": sorted({*progress.owed} - {slot.key for slot in moved})})
    count, usual = len(moved), None
    try:
        for slot in series.unmoved(progress.through + SECOND, series.wall(now) + DAY):
            if slot.start > now:
                break
            count, usual = count + 1, slot
            after.through = after.last_run = slot.key
    except TooMuchWork:
        after.through = max(after.through, series.wall(now))
    return max([*moved, *filter(None, [usual])], key=start_of, default=None), count, after


def from_now(series: Series, progress: Progress, now: datetime) -> Progress:
    """For an instruction that was not running: what has passed is owed nothing."""
    ahead = [key for key in series.overrides if series.slot(key).start > now]
    through = max(series.wall(now), progress.last_run or START_OF_TIME)
    return Progress(through=through, last_run=progress.last_run, owed=ahead)


def once_overridden(series: Series, progress: Progress, moved: Slot, now: datetime) -> Progress:
    """`series` is as it was before."""
    never_ran = moved.key > (progress.last_run or START_OF_TIME)
    is_owed = moved.key > progress.through or (never_ran and moved.start > now)
    if moved.key in series.overrides or not is_owed:
        return progress
    return progress.model_copy(update={"owed": [*progress.owed, moved.key]})


def of_one(old: Series, progress: Progress, key: datetime, new: Series, now: datetime) -> Progress:
    """For a series that stops repeating, and keeps only the occurrence with this key."""
    start = new.entry.start
    if key in progress.owed if key in old.overrides else key > progress.through:
        return Progress(through=start - SECOND)
    has_run = key in old.overrides or key <= (progress.last_run or START_OF_TIME)
    return from_now(new, Progress(last_run=start if has_run else None), now)


def carried(
    old: Series,
    new: Series,
    progress: Progress,
    new_key: Callable[[datetime], datetime],
    by: timedelta,
    now: datetime,
) -> Progress:
    """What has run stays run wherever it moves to, and what has not is owed even if it moves to the past.

    A move by a whole period or more lands on other occurrences, so then only the time of day counts.
    """
    period = min(_period(old), _period(new))
    in_the_day = datetime.combine(old.entry.start, (old.entry.start + by).time()) - old.entry.start
    step = next((each for each in (by, in_the_day) if abs(each) < period), timedelta())

    def moved(key: datetime) -> datetime:
        return new_key(key) if step == by and not new.has(key + step) else key + step

    last_run = progress.last_run and moved(progress.last_run)
    through = new.wall(now)
    if (pending := _next_usual(old, progress)) and new.has(still_due := moved(pending.key)):
        through = min(through, still_due - SECOND)
    return Progress(
        through=max(through, last_run or START_OF_TIME),
        last_run=last_run,
        owed=[new_key(key) for key in progress.owed],
    )


def replaced(old: Series, new: Series, progress: Progress, by: timedelta, now: datetime) -> Progress:
    """For a series that a file replaces, which can bring overrides of its own."""
    after = carried(old, new, progress, lambda key: key if new.has(key) else key + by, by, now)
    after.owed += [key for key in new.overrides if key not in old.overrides and key > after.through]
    return after


def _period(series: Series) -> timedelta:
    keys = [*islice(series.rule_keys(through=series.entry.start + HORIZON), 2)]
    return keys[1] - keys[0] if len(keys) > 1 else timedelta.max
