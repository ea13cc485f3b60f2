"""An event's occurrences. The views, the reminders and the agenda all read them here."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from crewroom.calendar import recurrence, rules
from crewroom.calendar.fields import FIRST_YEAR
from crewroom.calendar.recurrence import END_OF_TIME, Effort, TooMuchWork
from crewroom.calendar.shapes import Entry, Override

START_OF_TIME = datetime(FIRST_YEAR, 1, 1)
SECOND = timedelta(seconds=1)
DAY = timedelta(days=1)
# A 29 February that is a Monday can be 40 years off.
HORIZON = 50 * 366 * DAY
STEPS = 400_000


@dataclass(frozen=True, slots=True)
class Slot:
    key: datetime
    """The wall time at which the series has it, wherever it was moved to."""
    start: datetime
    """In UTC, as is `end`, since times in one zone would compare as wall times."""
    end: datetime
    override: Override | None = None


class Series:
    def __init__(self, entry: Entry, rule_ends: datetime | None, effort: Effort | None = None) -> None:
        self.entry = entry
        self.zone = ZoneInfo(entry.timezone)
        self.rule = rules.parse(entry.rrule) if entry.rrule else None
        self.overrides = {each.occurrence: each for each in entry.overrides}
        self._rule_ends = rule_ends or END_OF_TIME
        self._effort = effort or Effort(STEPS)
        self._exdates = frozenset(entry.exdates)
        self._rdates = sorted(entry.rdates)
        exact = self.instant(entry.end) - self.instant(entry.start)
        is_skipped = self.wall(self.instant(entry.start)) != entry.start
        self._length = entry.end - entry.start if is_skipped else exact

    @property
    def repeats(self) -> bool:
        return bool(self.rule or self._rdates)

    def instant(self, wall: datetime) -> datetime:
        """As RFC 5545 says: a skipped time has the offset before the gap, and a repeated one is the first."""
        return wall.replace(tzinfo=self.zone, fold=0).astimezone(UTC)

    def wall(self, instant: datetime) -> datetime:
        return instant.astimezone(self.zone).replace(tzinfo=None, fold=0)

    def rule_keys(
        self, since: datetime = START_OF_TIME, through: datetime = END_OF_TIME
    ) -> Iterator[datetime]:
        first = self.entry.start
        if self.rule is None:
            yield from [first] if since <= first <= through else []
            return
        until = self.rule.until
        for key in recurrence.starts(self.rule, first, since, min(through, self._rule_ends), self._effort):
            if not (until and until.tzinfo and self.instant(key) > until):
                yield key

    def keys(self, since: datetime = START_OF_TIME, through: datetime = END_OF_TIME) -> Iterator[datetime]:
        """In order, with both bounds included, and without those that were deleted."""
        added = self._rdates[bisect_left(self._rdates, since) : bisect_left(self._rdates, through + SECOND)]
        for key, _ in groupby(heapq.merge(self.rule_keys(since, through), added)):
            if key not in self._exdates and not self._is_a_double(key):
                yield key

    def _is_a_double(self, key: datetime) -> bool:
        """A skipped 02:30 is 03:30, which an hourly rule has already."""
        shown = self.wall(self.instant(key))
        return shown != key and any(self.rule_keys(shown, shown))

    def has(self, key: datetime) -> bool:
        return any(self.keys(key, key))

    def slot(self, key: datetime) -> Slot:
        if override := self.overrides.get(key):
            start = self.instant(override.start)
            return Slot(key, start, max(start, self.instant(override.end)), override)
        start = self.instant(key)
        if self.entry.all_day:
            return Slot(key, start, self.instant(key + (self.entry.end - self.entry.start)))
        return Slot(key, start, start + self._length)

    def unmoved(self, since: datetime, through: datetime = END_OF_TIME) -> Iterator[Slot]:
        return (self.slot(key) for key in self.keys(since, through) if key not in self.overrides)

    def starting(self, since: datetime, before: datetime | None = None) -> Iterator[Slot]:
        """Those that start from one instant up to another, in order."""
        last = max(self._readings(before)) if before else END_OF_TIME
        moved = sorted(map(self.slot, self.overrides), key=start_of)
        for slot in heapq.merge(self.unmoved(min(self._readings(since)), last), moved, key=start_of):
            if since <= slot.start and (before is None or slot.start < before):
                yield slot

    def first_from(self, since: datetime) -> Slot | None:
        with suppress(TooMuchWork):
            return next(self.starting(since, max(since, self.instant(self.entry.start)) + HORIZON), None)
        return None

    def _readings(self, instant: datetime) -> list[datetime]:
        """What the clock would show under each offset that is in force around then."""
        offsets = [(instant + days * DAY).astimezone(self.zone).utcoffset() for days in (-1, 0, 1)]
        return [instant.astimezone(UTC).replace(tzinfo=None) + (offset or timedelta()) for offset in offsets]

    def overlapping(self, since: datetime, before: datetime) -> Iterator[Slot]:
        """An all-day event is on the same dates everywhere, so for it the range is read as wall times."""
        if self.entry.all_day:
            since, before = (self.instant(each.replace(tzinfo=None)) for each in (since, before))
        since = since.astimezone(UTC)
        earliest = since - self._length - DAY * self.entry.all_day
        begun = [slot for slot in map(self.slot, self.overrides) if slot.start < earliest]
        for slot in heapq.merge(sorted(begun, key=start_of), self.starting(earliest, before), key=start_of):
            if slot.end > since or slot.start >= since:
                yield slot


def start_of(slot: Slot) -> datetime:
    return slot.start
