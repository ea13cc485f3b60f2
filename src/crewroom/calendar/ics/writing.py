"""Writes events as a file. An instruction stays in Crewroom."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Event, Timezone, vRecur

from crewroom.calendar.shapes import EventDetails, Override

# A client that knows the zone's name uses its own rules, so this bounds only those that do not.
_ZONES_THROUGH = date(2060, 1, 1)


def as_text(name: str, events: list[EventDetails]) -> str:
    calendar = Calendar()
    about = {"version": "2.0", "prodid": "-//Crewroom//Calendar//EN", "x-wr-calname": name}
    for key, value in (about | {"x-published-ttl": "PT1H"}).items():
        calendar.add(key, value)
    for zone in sorted({event.timezone for event in events if not event.all_day} - {"UTC"}):
        calendar.add_component(_definition(zone))
    taken: set[str] = set()
    for event in events:
        # Two members may have imported the same invitation.
        uid = event.id if event.uid in taken else event.uid
        taken.add(uid)
        for component in _components(event, uid):
            calendar.add_component(component)
    return str(calendar.to_ical(), "utf-8")


@cache
def _definition(zone: str) -> Timezone:
    return Timezone.from_tzinfo(ZoneInfo(zone), zone, last_date=_ZONES_THROUGH)


def _components(event: EventDetails, uid: str) -> Iterator[Event]:
    series = _component(event, uid, Override(occurrence=event.start, start=event.start, end=event.end))
    if event.rrule:
        series.add("rrule", vRecur.from_ical(event.rrule))
    for name, times in (("rdate", event.rdates), ("exdate", event.exdates)):
        for wall in times:
            series.add(name, _moment(event, wall), {"VALUE": "DATE"} if event.all_day else {})
    yield series
    for override in event.overrides:
        changed = _component(event, uid, override)
        changed.add("recurrence-id", _moment(event, override.occurrence))
        yield changed


def _component(event: EventDetails, uid: str, own: Override) -> Event:
    component = Event()
    fields = {
        "uid": uid,
        "dtstamp": event.updated_at,
        "sequence": event.version,
        "dtstart": _moment(event, own.start),
        # RFC 5545 lets no end equal its start.
        "dtend": _moment(event, own.end) if own.end > own.start else None,
        "summary": own.title or event.title,
        "description": event.description or None if own.description is None else own.description,
        "location": event.location or None if own.location is None else own.location,
        "class": "PRIVATE" if event.private else None,
    }
    for name, value in fields.items():
        if value is not None:
            component.add(name, value)
    for minutes in event.reminders:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", fields["summary"])
        alarm.add("trigger", timedelta(minutes=-minutes))
        component.add_component(alarm)
    return component


def _moment(event: EventDetails, wall: datetime) -> date:
    return wall.date() if event.all_day else wall.replace(tzinfo=ZoneInfo(event.timezone))
