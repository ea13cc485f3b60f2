"""A file's lines, as a tree of components.

icalendar's own tree keeps every file's zone definitions in one cache for the whole process, where one
workspace's "Customized Time Zone" would be taken for another's.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from icalendar.parser import Contentline

from crewroom.kernel.refusals import BadInput, TooLarge
from crewroom.wire.text import storable

MOST_EVENTS = 20_000
_DEEPEST = 8
_LONGEST_PARSED = 200_000
_FOLD = re.compile(rb"\n[ \t]")
_NAME = re.compile(r"[A-Za-z0-9-]+(?=[:;])")
_ESCAPED = re.compile(r"\\([\\;,nN])")


class Property(NamedTuple):
    parameters: dict[str, Any]
    value: str


@dataclass
class Component:
    name: str
    lines: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By property. One is parsed only if it is asked for, so an attachment costs nothing."""
    children: list["Component"] = field(default_factory=list)

    def all(self, name: str) -> list[Property]:
        return [_parsed(name, line) for line in self.lines.get(name, [])]

    def first(self, name: str) -> Property | None:
        return next((_parsed(name, line) for line in self.lines.get(name, [])), None)

    def word(self, name: str) -> str:
        return self.text(name).upper()

    def text(self, name: str) -> str:
        found = self.first(name)
        plain = _ESCAPED.sub(lambda sign: "\n" if sign[1] in "nN" else sign[1], found.value) if found else ""
        return storable(plain).strip()

    def each(self, *names: str) -> list["Component"]:
        return [child for child in self.children if child.name in names]


def _parsed(name: str, line: str) -> Property:
    if line[len(name)] == ":":
        return Property({}, line[len(name) + 1 :].strip())
    try:
        _, parameters, value = Contentline(line[:_LONGEST_PARSED]).raw_parts()
    except ValueError:
        raise BadInput("bad_event", f"Its {name} line cannot be read.") from None
    return Property(dict(parameters), value.strip())


def calendars_in(content: bytes) -> list[Component]:
    open_ones, events = [Component("")], 0
    for line in _lines(content):
        if not (named := _NAME.match(line)):
            continue
        name, rest = named[0].upper(), line[named.end() + 1 :].strip().upper()
        if name == "BEGIN":
            open_ones[-1].children.append(begun := Component(rest))
            open_ones.append(begun)
            events += rest == "VEVENT"
            _check_limits(events, len(open_ones))
        elif name != "END":
            open_ones[-1].lines[name].append(line)
        elif len(open_ones) == 1 or open_ones.pop().name != rest:
            raise BadInput("not_a_calendar", f"END:{rest[:40]} ends nothing. Export the calendar again.")
    if not (calendars := open_ones[0].each("VCALENDAR")):
        raise _not_a_calendar()
    if len(open_ones) > 1:
        raise BadInput("cut_off", "The file ends in the middle of the calendar. Export it again.")
    return calendars


def _lines(content: bytes) -> list[str]:
    if content.startswith(b"PK"):
        raise BadInput("not_a_calendar", "This is a zip file. Unpack it, and import each .ics file in it.")
    try:
        # A fold may fall inside a character, so it is undone first.
        return _FOLD.sub(b"", b"\n".join(filter(None, content.splitlines()))).decode("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise BadInput(
            "not_utf8", "The file is not UTF-8, as a calendar must be. Save it as UTF-8."
        ) from None


def _check_limits(events: int, depth: int) -> None:
    if events > MOST_EVENTS:
        raise TooLarge("too_many_events", f"A file may hold {MOST_EVENTS:,} events. Export fewer years.")
    if depth > _DEEPEST:
        raise _not_a_calendar()


def _not_a_calendar() -> BadInput:
    return BadInput("not_a_calendar", "This is not an iCalendar file. Export your calendar as .ics.")
