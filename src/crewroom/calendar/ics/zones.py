"""Finds the IANA zone that a file means by a TZID."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from icalendar import vUTCOffset
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from crewroom.calendar import recurrence, rules
from crewroom.calendar.fields import zone_names
from crewroom.calendar.ics.components import Component
from crewroom.kernel.refusals import BadInput, Refusal

_MOST_DEFINITIONS = 200
_MOST_OBSERVANCES = 500
_EFFORT = 20_000


@cache
def _by_name() -> dict[str, str]:
    names = {**WINDOWS_TO_OLSON, **{name: name for name in zone_names()}}
    return {name.casefold(): zone for name, zone in names.items() if zone in zone_names()}


def named(name: str) -> str | None:
    """Some programs put a path of their own before an IANA name."""
    parts = name.strip().casefold().split("/")[-3:]
    return next(filter(None, (_by_name().get("/".join(parts[at:])) for at in range(len(parts)))), None)


class Zones:
    def __init__(self, calendar: Component, fallback: str) -> None:
        self.default = named(calendar.text("X-WR-TIMEZONE")) or fallback
        """For times that name no zone."""
        self._defined = {each.text("TZID"): each for each in calendar.each("VTIMEZONE")[:_MOST_DEFINITIONS]}
        self._matched: dict[str, str | None] = {}

    def find(self, tzid: str) -> str:
        if zone := named(tzid):
            return zone
        if tzid in self._defined and tzid not in self._matched:
            self._matched[tzid] = self._with_the_same_clock(self._defined[tzid])
        if zone := self._matched.get(tzid):
            return zone
        raise BadInput("unknown_zone", f"Its time zone, “{tzid[:80]}”, is not known. Export it in another.")

    def _with_the_same_clock(self, definition: Component) -> str | None:
        """Outlook also writes names such as "Customized Time Zone", and translates others."""
        with suppress(ValueError, OverflowError, Refusal, recurrence.TooMuchWork):
            offsets = _offsets_this_year(definition)
            for name in (self.default, *_by_name().values()):
                zone = ZoneInfo(name)
                if offsets and all(at.astimezone(zone).utcoffset() == offset for at, offset in offsets):
                    return name
        return None


def _offsets_this_year(definition: Component) -> list[tuple[datetime, timedelta]]:
    """On both sides of each change of the clocks or, with none, in each season."""
    year, effort = datetime.now(UTC).year, recurrence.Effort(_EFFORT)
    since, through = datetime(year, 1, 1), datetime(year, 12, 31, 23)
    observances = definition.each("STANDARD", "DAYLIGHT")[:_MOST_OBSERVANCES]
    observances.sort(key=lambda each: each.text("DTSTART"))
    offsets = []
    for each in observances:
        before, after = (vUTCOffset.from_ical(each.text(f"TZOFFSET{side}")) for side in ("FROM", "TO"))
        if before == after or not (text := each.text("RRULE")):
            continue
        rule, first = rules.parse(text), datetime.fromisoformat(each.text("DTSTART")).replace(tzinfo=None)
        last = min(through, rule.until.replace(tzinfo=None)) if rule.until else through
        for wall in recurrence.starts(rule, first, since, last, effort):
            at = (wall - before).replace(tzinfo=UTC)
            offsets += [(at - timedelta(hours=2), before), (at + timedelta(hours=2), after)]
    if offsets or not observances:
        return offsets
    fixed = vUTCOffset.from_ical(observances[-1].text("TZOFFSETTO"))
    return [(datetime(year, month, 15, tzinfo=UTC), fixed) for month in (1, 4, 7, 10)]
