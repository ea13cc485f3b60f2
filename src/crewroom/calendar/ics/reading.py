"""Reads the events of a file. One that cannot be read is named, and the others are kept."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from crewroom.calendar.fields import LONGEST_REMINDER
from crewroom.calendar.ics.components import Component, calendars_in
from crewroom.calendar.ics.shapes import Skipped
from crewroom.calendar.ics.times import Clock, duration
from crewroom.calendar.ics.zones import Zones
from crewroom.calendar.shapes import Entry, Override
from crewroom.kernel.refusals import BadInput, Refusal
from crewroom.wire.text import shortened

_LONGEST_LINE = 300
_LONGEST_DESCRIPTION = 32_000
_MOST_REMINDERS = 5
_UNTITLED = "(No title)"
_UNREADABLE = "One of its dates, times or durations cannot be read."


def entries_in(content: bytes, timezone: str) -> list[Entry | Skipped]:
    found: list[Entry | Skipped] = []
    for calendar in calendars_in(content):
        zones = Zones(calendar, timezone)
        for uid, event, changes in _series_in(calendar):
            try:
                found.append(_entry(uid, event, changes, zones))
            except Refusal as refusal:
                found.append(Skipped(title=_title(event), code=refusal.reason, reason=refusal.message))
            except (ValueError, OverflowError):
                found.append(Skipped(title=_title(event), code="bad_event", reason=_UNREADABLE))
        for other in calendar.each("VTODO", "VJOURNAL"):
            reason = "It is a to-do or a note, and not an event."
            found.append(Skipped(title=_title(other), code="not_an_event", reason=reason))
    return found


def _series_in(calendar: Component) -> Iterator[tuple[str, Component, list[Component]]]:
    """Each event's newest revision, with the occurrences that were changed."""
    by_uid: defaultdict[str, list[Component]] = defaultdict(list)
    for event in calendar.each("VEVENT"):
        by_uid[_lenient(event, "UID") or _digest(event, "SUMMARY", "DTSTART")].append(event)
    for uid, revisions in by_uid.items():
        revisions.sort(key=lambda each: _lenient(each, "SEQUENCE").zfill(10))
        changes = [each for each in revisions if "RECURRENCE-ID" in each.lines]
        if wholes := [each for each in revisions if "RECURRENCE-ID" not in each.lines]:
            yield uid, wholes[-1], changes
        else:
            # Someone who was invited to single occurrences has no series.
            singles = {f"{uid}/{_digest(each, 'RECURRENCE-ID')}": each for each in changes}
            yield from ((own_uid, each, []) for own_uid, each in singles.items())


def _entry(uid: str, event: Component, changes: list[Component], zones: Zones) -> Entry:
    _require_supported(event, changes)
    clock = Clock(event, zones)
    start, end = clock.span(event)
    texts = _texts(event)
    changed = {key: each for each in changes for key in clock.each(each, "RECURRENCE-ID")}
    cancelled = [key for key, each in changed.items() if each.word("STATUS") == "CANCELLED"]
    return Entry(
        uid=uid,
        **texts,
        start=start,
        end=end,
        all_day=clock.all_day,
        timezone=clock.zone,
        rrule=event.text("RRULE") or None,
        rdates=clock.each(event, "RDATE"),
        exdates=[*clock.each(event, "EXDATE"), *cancelled],
        overrides=[
            _override(key, each, clock, texts)
            for key, each in changed.items()
            if each.word("STATUS") != "CANCELLED"
        ],
        private=event.word("CLASS") in ("PRIVATE", "CONFIDENTIAL"),
        reminders=sorted(set(_reminders(event, end - start)))[:_MOST_REMINDERS],
    )


def _require_supported(event: Component, changes: list[Component]) -> None:
    if event.word("STATUS") == "CANCELLED":
        raise BadInput("cancelled", "It was cancelled.")
    ranges = [key.parameters.get("RANGE") for each in changes for key in each.all("RECURRENCE-ID")]
    if len(event.all("RRULE")) > 1 or "EXRULE" in event.lines or any(ranges):
        raise BadInput("bad_rule", "It has two rules, an EXRULE or a RANGE. Create it by hand.")


def _override(key: datetime, change: Component, clock: Clock, series: dict[str, str]) -> Override:
    start, end = clock.span(change)
    # Outlook leaves out what is as in the series.
    given = {"title": "SUMMARY", "description": "DESCRIPTION", "location": "LOCATION"}
    own = {name: text for name, text in _texts(change).items() if given[name] in change.lines}
    differing = {name: text for name, text in own.items() if text != series[name]}
    return Override(occurrence=key, start=start, end=end, **differing)


def _texts(event: Component) -> dict[str, str]:
    """What is too long for a line is kept whole in the description."""
    lines = [event.text("SUMMARY"), event.text("LOCATION")]
    whole = [*(line for line in lines if len(line) > _LONGEST_LINE), event.text("DESCRIPTION")]
    return {
        "title": _title(event),
        "location": _line(lines[1].replace("\n", ", ")),
        "description": shortened("\n\n".join(filter(None, whole)), _LONGEST_DESCRIPTION),
    }


def _reminders(event: Component, length: timedelta) -> Iterator[int]:
    for alarm in event.each("VALARM"):
        trigger = alarm.first("TRIGGER")
        if trigger and alarm.word("ACTION") != "NONE":
            # One that is set to a fixed time has no duration.
            with suppress(ValueError):
                from_the_end = str(trigger.parameters.get("RELATED", "")).upper() == "END"
                before = -(duration(trigger.value) + length * from_the_end) // timedelta(minutes=1)
                if 0 <= before <= LONGEST_REMINDER:
                    yield before


def _title(event: Component) -> str:
    return _line(_lenient(event, "SUMMARY")) or _UNTITLED


def _line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 1]}…"


def _lenient(event: Component, name: str) -> str:
    with suppress(Refusal):
        return event.text(name)
    return ""


def _digest(event: Component, *names: str) -> str:
    return hashlib.sha256("\n".join(_lenient(event, name) for name in names).encode()).hexdigest()[:32]
