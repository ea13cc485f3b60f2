"""The wall times that a rule gives. It goes straight to any range, and its work is bounded.

dateutil can do neither: it walks from the first start, and does not return on a rule that never matches.
"""

from calendar import isleap, monthrange
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from crewroom.calendar.fields import LAST_YEAR
from crewroom.calendar.rules import Rule

END_OF_TIME = datetime(LAST_YEAR, 12, 31, 23, 59, 59)
_DAY = 86_400
_WITHIN_A_DAY = {"HOURLY": 3_600, "MINUTELY": 60}


class TooMuchWork(Exception):
    pass


class Effort:
    """How many more days and times may be looked at."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooMuchWork


def starts(
    rule: Rule, first: datetime, since: datetime, through: datetime, effort: Effort
) -> Iterator[datetime]:
    """In order, with both bounds included. COUNT and UNTIL are for the caller to turn into `through`."""
    since, through = max(since, first), min(through, END_OF_TIME)
    if since > through:
        return
    rule = _completed(rule, first)
    walk = _by_the_clock if rule.frequency in _WITHIN_A_DAY else _by_the_calendar
    for day, times in walk(rule, first, since.date(), through.date(), effort):
        if day < since.date():
            continue
        effort.spend(len(times))
        midnight = datetime(day.year, day.month, day.day)
        for seconds in times:
            start = midnight + timedelta(seconds=seconds)
            if start > through:
                return
            if start >= since:
                yield start


def _completed(rule: Rule, first: datetime) -> Rule:
    """What a rule does not say comes from its first start."""
    frequency = rule.frequency
    if not (rule.year_days or rule.month_days or rule.weekdays):
        if frequency == "WEEKLY" or rule.weeks:
            rule = replace(rule, weekdays=frozenset({(0, first.weekday())}))
        elif frequency in ("MONTHLY", "YEARLY"):
            months = rule.months or frozenset({first.month} if frequency == "YEARLY" else ())
            rule = replace(rule, months=months, month_days=frozenset({first.day}))
    return replace(
        rule,
        hours=rule.hours or frozenset(range(24) if frequency in _WITHIN_A_DAY else {first.hour}),
        minutes=rule.minutes or frozenset(range(60) if frequency == "MINUTELY" else {first.minute}),
        seconds=rule.seconds or frozenset({first.second}),
    )


def _by_the_calendar(
    rule: Rule, first: datetime, since: date, through: date, effort: Effort
) -> Iterator[tuple[date, Sequence[int]]]:
    times = sorted(h * 3_600 + m * 60 + s for h in rule.hours for m in rule.minutes for s in rule.seconds)
    origin, earliest = _period_of(rule, first.date()), _period_of(rule, since)
    for period in range(
        earliest + (origin - earliest) % rule.interval, _period_of(rule, through) + 1, rule.interval
    ):
        candidates = _days_of(rule, period)
        effort.spend(1 + len(candidates) + len(rule.positions))
        days = [day for day in candidates if _matches(rule, day)]
        if not rule.positions:
            yield from ((day, times) for day in days)
            continue
        for place in _places(rule, len(days) * len(times)):
            yield days[place // len(times)], [times[place % len(times)]]


def _by_the_clock(
    rule: Rule, first: datetime, since: date, through: date, effort: Effort
) -> Iterator[tuple[date, Sequence[int]]]:
    unit = _WITHIN_A_DAY[rule.frequency]
    step, hourly = unit * rule.interval, rule.frequency == "HOURLY"
    origin = (first.toordinal() * _DAY + first.hour * 3_600 + first.minute * 60) // unit * unit
    offsets = sorted(m * 60 + s for m in (rule.minutes if hourly else [0]) for s in rule.seconds)
    if rule.positions:
        offsets = [offsets[place] for place in _places(rule, len(offsets))]
    for ordinal in range(since.toordinal(), through.toordinal() + 1):
        effort.spend(1)
        if _matches(rule, day := date.fromordinal(ordinal)):
            beats = range((origin - ordinal * _DAY) % step, _DAY, step)
            effort.spend(len(beats) // 8)
            kept = (
                beat
                for beat in beats
                if beat // 3_600 in rule.hours and (hourly or beat // 60 % 60 in rule.minutes)
            )
            yield day, [beat + offset for beat in kept for offset in offsets]


def _places(rule: Rule, size: int) -> list[int]:
    return sorted({each - 1 if each > 0 else size + each for each in rule.positions if abs(each) <= size})


def _period_of(rule: Rule, day: date) -> int:
    match rule.frequency:
        case "DAILY":
            return day.toordinal()
        case "WEEKLY":
            return (day.toordinal() - 1 - rule.week_start) // 7
        case "MONTHLY":
            return day.year * 12 + day.month - 1
        case _:
            return _week_of(rule, day)[0] if rule.weeks else day.year


def _days_of(rule: Rule, period: int) -> list[date]:
    match rule.frequency:
        case "DAILY":
            return [date.fromordinal(period)]
        case "WEEKLY":
            return [date.fromordinal(period * 7 + 1 + rule.week_start + day) for day in range(7)]
        case "MONTHLY":
            return _days_of_month(rule, period // 12, period % 12 + 1)
        case _ if rule.weeks:
            return [*map(date.fromordinal, range(_week_one(rule, period), _week_one(rule, period + 1)))]
        case _:
            return [day for month in range(1, 13) for day in _days_of_month(rule, period, month)]


def _days_of_month(rule: Rule, year: int, month: int) -> list[date]:
    if rule.months and month not in rule.months:
        return []
    length = monthrange(year, month)[1]
    named = {day if day > 0 else length + 1 + day for day in rule.month_days} or range(1, length + 1)
    return [date(year, month, day) for day in sorted(named) if 1 <= day <= length]


def _week_one(rule: Rule, year: int) -> int:
    """The ordinal of its first day. Week 1 is the first with four days in the year, so it holds 4 January."""
    fourth = date(year, 1, 4)
    return fourth.toordinal() - (fourth.weekday() - rule.week_start) % 7


def _week_of(rule: Rule, day: date) -> tuple[int, int, int]:
    """The year that the day's week belongs to, the week's number, and how many weeks that year has."""
    year = (day + timedelta(days=3 - (day.weekday() - rule.week_start) % 7)).year
    opening = _week_one(rule, year)
    return year, (day.toordinal() - opening) // 7 + 1, (_week_one(rule, year + 1) - opening) // 7


def _matches(rule: Rule, day: date) -> bool:
    if rule.months and day.month not in rule.months:
        return False
    if rule.weekdays and not _is_a_named_weekday(rule, day):
        return False
    if rule.month_days and not _is_among(rule.month_days, *_in_month(day)):
        return False
    if rule.year_days and not _is_among(rule.year_days, *_in_year(day)):
        return False
    return not rule.weeks or _is_among(rule.weeks, *_week_of(rule, day)[1:])


def _is_a_named_weekday(rule: Rule, day: date) -> bool:
    weekday = day.weekday()
    if (0, weekday) in rule.weekdays:
        return True
    if rule.frequency not in ("MONTHLY", "YEARLY"):
        return False
    place, length = _in_month(day) if rule.frequency == "MONTHLY" or rule.months else _in_year(day)
    return not rule.weekdays.isdisjoint({((place + 6) // 7, weekday), ((place - length - 1) // 7, weekday)})


def _is_among(numbers: frozenset[int], place: int, length: int) -> bool:
    return place in numbers or place - length - 1 in numbers


def _in_month(day: date) -> tuple[int, int]:
    return day.day, monthrange(day.year, day.month)[1]


def _in_year(day: date) -> tuple[int, int]:
    return (day - date(day.year, 1, 1)).days + 1, 365 + isleap(day.year)
