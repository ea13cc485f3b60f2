"""Reading a recurrence rule (RFC 5545, 3.3.10), and writing one back."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from crewroom.kernel.refusals import BadInput
from crewroom.wire.text import shortened

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
MOST_COUNTED = 10_000

_FREQUENCIES = ("MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_RANGES = {
    "INTERVAL": (1, 100_000),
    "COUNT": (1, MOST_COUNTED),
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYMONTH": (1, 12),
    "BYSETPOS": (-366, 366),
}
_NOT_WITH = {
    "BYMONTHDAY": ("WEEKLY",),
    "BYYEARDAY": ("DAILY", "WEEKLY", "MONTHLY"),
    "BYWEEKNO": _FREQUENCIES[:-1],
}
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_DAY = re.compile(rf"([+-]?[0-9]{{1,2}})?({'|'.join(WEEKDAYS)})")
_UNTIL = re.compile(r"[0-9]{8}(T[0-9]{6}Z?)?")


@dataclass(frozen=True, slots=True)
class Rule:
    frequency: str
    interval: int
    count: int | None
    until: datetime | None
    """In UTC, or a wall time."""
    week_start: int
    months: frozenset[int]
    weeks: frozenset[int]
    year_days: frozenset[int]
    month_days: frozenset[int]
    weekdays: frozenset[tuple[int, int]]
    """Which one, with 0 for each, and the day, with 0 for Monday."""
    hours: frozenset[int]
    minutes: frozenset[int]
    seconds: frozenset[int]
    positions: frozenset[int]


def bad_rule(problem: str) -> BadInput:
    return BadInput("bad_rule", f"The rule for repeating {problem}")


def parts_of(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, "".join(text.upper().split()).removeprefix("RRULE:").split(";")):
        name, _, value = part.partition("=")
        if name in parts or not value or name not in (*_RANGES, "FREQ", "UNTIL", "BYDAY", "WKST"):
            raise bad_rule(f"cannot have “{shortened(part, 40)}”. Write it like FREQ=WEEKLY;BYDAY=MO,WE.")
        parts[name] = value
    return parts


def rewritten(text: str, **changes: str | None) -> str:
    """In its plain form, with FREQ first. A part that is changed to None is left out."""
    parts = {"FREQ": None, **parts_of(text), **changes}
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def parse(text: str) -> Rule:
    parts = parts_of(text)
    frequency = parts.get("FREQ", "")
    if frequency == "SECONDLY" or len(_numbers(parts, "BYSECOND")) > 1:
        raise BadInput("too_frequent", "An event repeats at most once a minute. Use a slower rule.")
    if frequency not in _FREQUENCIES:
        raise bad_rule(f"needs a FREQ, which is one of {', '.join(_FREQUENCIES)}.")
    for name, frequencies in _NOT_WITH.items():
        if name in parts and frequency in frequencies:
            raise bad_rule(f"cannot have {name} with FREQ={frequency}. Leave one out.")
    if "COUNT" in parts and "UNTIL" in parts:
        raise bad_rule("cannot have both COUNT and UNTIL. Leave one out.")
    if parts.get("WKST", "MO") not in WEEKDAYS:
        raise bad_rule("needs a day such as MO or SU in WKST.")
    return Rule(
        frequency=frequency,
        interval=_number(parts, "INTERVAL") or 1,
        count=_number(parts, "COUNT"),
        until=_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        week_start=WEEKDAYS.index(parts.get("WKST", "MO")),
        months=_numbers(parts, "BYMONTH"),
        weeks=_numbers(parts, "BYWEEKNO"),
        year_days=_numbers(parts, "BYYEARDAY"),
        month_days=_numbers(parts, "BYMONTHDAY"),
        weekdays=frozenset(_weekday(each, parts) for each in _listed(parts, "BYDAY")),
        hours=_numbers(parts, "BYHOUR"),
        minutes=_numbers(parts, "BYMINUTE"),
        seconds=_numbers(parts, "BYSECOND"),
        positions=_numbers(parts, "BYSETPOS"),
    )


def _listed(parts: dict[str, str], name: str) -> list[str]:
    return parts[name].split(",") if name in parts else []


def _numbers(parts: dict[str, str], name: str) -> frozenset[int]:
    least, most = _RANGES[name]
    for each in _listed(parts, name):
        if not (_NUMBER.fullmatch(each) and least <= int(each) <= most and (int(each) or not least)):
            raise bad_rule(f"takes {least} to {most:,}{', but not 0,' * (least < 0)} in {name}.")
    return frozenset(map(int, _listed(parts, name)))


def _number(parts: dict[str, str], name: str) -> int | None:
    if len(numbers := _numbers(parts, name)) > 1:
        raise bad_rule(f"takes one number in {name}.")
    return min(numbers, default=None)


def _weekday(text: str, parts: dict[str, str]) -> tuple[int, int]:
    day = _DAY.fullmatch(text)
    if not day or (day[1] and not 1 <= abs(int(day[1])) <= 53):
        raise bad_rule("takes days such as MO, 2TU or -1FR in BYDAY.")
    if day[1] and (parts["FREQ"] not in ("MONTHLY", "YEARLY") or "BYWEEKNO" in parts):
        raise bad_rule("can number a day in BYDAY only within a month or a year. Leave the number out.")
    return int(day[1] or 0), WEEKDAYS.index(day[2])


def _until(text: str) -> datetime:
    problem = bad_rule("takes a date or a time such as 20301231T235959Z in UNTIL.")
    if not _UNTIL.fullmatch(text):
        raise problem
    try:
        until = datetime.fromisoformat(text if "T" in text else f"{text}T235959")
    except ValueError:
        raise problem from None
    return until.replace(tzinfo=UTC) if until.tzinfo else until
