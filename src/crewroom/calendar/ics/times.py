"""A file's dates, times and durations, as wall times in one event's zone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from icalendar import vDuration

from crewroom.calendar.ics.components import Component, Property
from crewroom.calendar.ics.zones import Zones
from crewroom.kernel.refusals import BadInput

_MOMENT = re.compile(r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}(T[0-9:]{4,8}Z?)?")


@dataclass(frozen=True, slots=True)
class Moment:
    wall: datetime
    zone: str | None
    is_date: bool

    def in_zone(self, zone: str) -> datetime:
        if self.zone in (None, zone):
            return self.wall
        return self.wall.replace(tzinfo=ZoneInfo(self.zone or zone)).astimezone(ZoneInfo(zone))


def moments(given: Property, zones: Zones) -> list[Moment]:
    """Of a period, its start."""
    tzid, found = str(given.parameters.get("TZID", "")), []
    for listed in filter(None, given.value.upper().split(",")):
        text = listed.partition("/")[0].strip()
        if not _MOMENT.fullmatch(text):
            raise ValueError(text)
        is_date = "T" not in text
        zone = "UTC" if text.endswith("Z") else zones.find(tzid) if tzid and not is_date else None
        found.append(Moment(datetime.fromisoformat(text.removesuffix("Z")), zone, is_date))
    return found


def duration(text: str) -> timedelta:
    length: timedelta = vDuration.from_ical(text.upper())
    return length


class Clock:
    """Reads times in the terms of one event's start."""

    def __init__(self, event: Component, zones: Zones) -> None:
        self._zones = zones
        if not (start := self._moment(event, "DTSTART")):
            raise BadInput("bad_event", "It has no start.")
        self.all_day = start.is_date or event.word("X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"
        self.zone = start.zone or zones.default
        # Google writes a single event in UTC. A rule in UTC keeps to UTC, as does a time that occurs twice.
        if start.zone == "UTC" and (self.all_day or not {"RRULE", "RDATE"} & event.lines.keys()):
            ends = filter(None, [start, self._moment(event, "DTEND")])
            self.zone = "UTC" if any(each.in_zone(zones.default).fold for each in ends) else zones.default
        self._time_of_day = time() if self.all_day else start.in_zone(self.zone).time()

    def span(self, event: Component) -> tuple[datetime, datetime]:
        first = self._moment(event, "DTSTART") or self._moment(event, "RECURRENCE-ID")
        assert first
        start = self._wall(first)
        if last := self._moment(event, "DTEND"):
            end = self._wall(last)
        else:
            end = self._after(start, event.word("DURATION") or "P0D")
        return start, max(end, start + timedelta(days=1)) if self.all_day else end

    def each(self, event: Component, name: str) -> list[datetime]:
        return [self._wall(each) for given in event.all(name) for each in moments(given, self._zones)]

    def _after(self, start: datetime, text: str) -> datetime:
        """A duration's days are days of the calendar, and its hours are hours that pass."""
        days, length = duration(text.partition("T")[0].removesuffix("P") or "P0D"), duration(text)
        if self.all_day:
            return start + timedelta(days=length.days)
        zone = ZoneInfo(self.zone)
        end = (start + days).replace(tzinfo=zone).astimezone(UTC) + (length - days)
        return end.astimezone(zone).replace(tzinfo=None, fold=0)

    def _moment(self, event: Component, name: str) -> Moment | None:
        given = event.first(name)
        return next(iter(moments(given, self._zones)), None) if given else None

    def _wall(self, moment: Moment) -> datetime:
        wall = moment.in_zone(self.zone) if moment.zone == "UTC" or not self.all_day else moment.wall
        if moment.is_date or self.all_day:
            return datetime.combine(wall.date(), self._time_of_day)
        return wall.replace(tzinfo=None, fold=0)
