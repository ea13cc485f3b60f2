"""Puts an event's times in their plain form, and refuses those that cannot be."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import TypeVar

from crewroom.calendar import rules
from crewroom.calendar.fields import FIRST_YEAR, LAST_YEAR
from crewroom.calendar.recurrence import END_OF_TIME, TooMuchWork
from crewroom.calendar.series import DAY, HORIZON, SECOND, START_OF_TIME, Series
from crewroom.calendar.shapes import Entry
from crewroom.kernel.refusals import BadInput

MOST_EXCEPTIONS = 2_000
LONGEST_YEARS = 10

AnyEntry = TypeVar("AnyEntry", bound=Entry)


def midnight(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0, second=0)


def spanned(start: datetime, end: datetime | None, *, all_day: bool) -> tuple[datetime, datetime]:
    end = end or start + (SECOND if all_day else timedelta(hours=1))
    if end < start:
        raise BadInput("ends_before_start", "An event cannot end before it starts. Move its end.")
    if end - start > LONGEST_YEARS * 366 * DAY or not FIRST_YEAR <= start.year <= LAST_YEAR:
        raise BadInput(
            "bad_time",
            f"An event starts between {FIRST_YEAR} and {LAST_YEAR}, and lasts at most {LONGEST_YEARS} years.",
        )
    if all_day:
        return midnight(start), midnight(max(end - SECOND, start)) + DAY
    return start, end


@contextmanager
def bounded() -> Iterator[None]:
    try:
        yield
    except TooMuchWork:
        raise rules.bad_rule("takes too long to work out. Simplify it, or end it sooner.") from None


def checked(entry: AnyEntry) -> tuple[AnyEntry, datetime | None]:
    """Also returns a wall time after which its rule has no start. It can be slow, so use a thread."""
    if len(entry.rdates) + len(entry.exdates) + len(entry.overrides) > MOST_EXCEPTIONS:
        raise BadInput(
            "too_many_exceptions",
            f"A series has at most {MOST_EXCEPTIONS:,} changed occurrences. Start a new one from here.",
        )
    entry = entry.model_copy(deep=True)
    entry.exdates = [key for key in entry.exdates if START_OF_TIME <= key <= END_OF_TIME]
    entry.overrides = [each for each in entry.overrides if START_OF_TIME <= each.occurrence <= END_OF_TIME]
    entry.start, entry.end = spanned(entry.start, entry.end, all_day=entry.all_day)
    for each in entry.overrides:
        each.start, each.end = spanned(each.start, each.end, all_day=entry.all_day)
    entry.rdates = sorted({spanned(each, None, all_day=entry.all_day)[0] for each in entry.rdates})
    entry.exdates = sorted({midnight(each) if entry.all_day else each for each in entry.exdates})
    entry.reminders = sorted(set(entry.reminders))
    entry.rrule = _plain_rule(entry) if entry.rrule and entry.rrule.strip() else None
    with bounded():
        rule_ends = _begin_and_end(entry)
        series = Series(entry, rule_ends)
        entry.overrides = [each for key, each in sorted(series.overrides.items()) if series.has(key)]
    return entry, rule_ends


def until_text(series: Series, wall: datetime) -> str | None:
    if wall >= END_OF_TIME:
        return None
    return f"{wall:%Y%m%d}" if series.entry.all_day else f"{series.instant(wall):%Y%m%dT%H%M%SZ}"


def until_of(series: Series) -> datetime | None:
    """As a wall time."""
    if not (until := series.rule and series.rule.until):
        return None
    within = min(max(until.replace(tzinfo=None), START_OF_TIME), END_OF_TIME + DAY)
    return series.wall(within.replace(tzinfo=UTC)) if until.tzinfo else within


def _plain_rule(entry: Entry) -> str:
    series = Series(entry, None)
    assert series.rule and entry.rrule
    changes: dict[str, str | None] = {}
    if entry.all_day:
        if series.rule.frequency in ("HOURLY", "MINUTELY"):
            raise BadInput("too_frequent", "An all-day event repeats at most once a day. Use a slower rule.")
        changes |= dict.fromkeys(("BYHOUR", "BYMINUTE", "BYSECOND"))
    until = until_of(series)
    if until and (entry.all_day or until >= END_OF_TIME or not (series.rule.until or until).tzinfo):
        changes["UNTIL"] = until_text(series, until)
    return rules.rewritten(entry.rrule, **changes)


def _begin_and_end(entry: Entry) -> datetime | None:
    """The event's start moves to the first time that its rule gives."""
    series = Series(entry, None)
    if series.rule is None:
        return entry.start
    until = until_of(series)
    last = until and until + (timedelta() if entry.all_day else DAY)
    first = next(series.rule_keys(through=min(entry.start + HORIZON, last or END_OF_TIME)), None)
    if first is None:
        raise BadInput(
            "never_occurs",
            "That rule gives no date within 50 years of the start. Check its days and its end.",
        )
    entry.start, entry.end = first, first + (entry.end - entry.start)
    if series.rule.count:
        return deque(islice(series.rule_keys(), series.rule.count), maxlen=1).pop()
    return last
