"""The types of an event's fields, as verbs take them."""

from datetime import datetime
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, AwareDatetime, Field, StringConstraints, WithJsonSchema

from crewroom.kernel.shapes import Line
from crewroom.people.handles import Handle

FIRST_YEAR, LAST_YEAR = 1600, 2999
LONGEST_REMINDER = 4 * 7 * 24 * 60


def _wall(time: datetime) -> datetime:
    if time.tzinfo:
        raise ValueError("is a wall time with no offset, such as 2030-01-31T09:00. The zone goes in timezone")
    if not FIRST_YEAR <= time.year <= LAST_YEAR:
        raise ValueError(f"must be between the years {FIRST_YEAR} and {LAST_YEAR}")
    return time.replace(microsecond=0)


def _bound(time: datetime) -> datetime:
    """There is nothing beyond these years, and arithmetic would overflow at the far ends."""
    if FIRST_YEAR <= time.year <= LAST_YEAR:
        return time
    return datetime(FIRST_YEAR if time.year < FIRST_YEAR else LAST_YEAR + 1, 1, 1, tzinfo=time.tzinfo)


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime"})


def _zone(name: str) -> str:
    if name not in zone_names():
        raise ValueError("is not an IANA time zone, such as Europe/Berlin or Asia/Shanghai")
    return name


def _not_blank(title: str) -> str:
    if not title:
        raise ValueError("cannot be empty")
    return title


WallTime = Annotated[datetime, AfterValidator(_wall), WithJsonSchema({"type": "string"})]
RangeBound = Annotated[AwareDatetime, AfterValidator(_bound)]
Zone = Annotated[str, StringConstraints(max_length=80), AfterValidator(_zone)]
Title = Annotated[Line, AfterValidator(_not_blank)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=32_000)]
RuleText = Annotated[str, StringConstraints(max_length=2_000)]
Attendees = Annotated[list[Handle], Field(max_length=500)]
Reminders = Annotated[list[Annotated[int, Field(ge=0, le=LONGEST_REMINDER)]], Field(max_length=5)]
