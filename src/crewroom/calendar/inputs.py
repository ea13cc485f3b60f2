"""What the calendar's verbs take."""

from typing import Literal

from pydantic import Field

from crewroom.calendar.fields import Attendees, Prose, RangeBound, Reminders, RuleText, Title, WallTime, Zone
from crewroom.calendar.shapes import Scope
from crewroom.kernel.shapes import Id, Input, Line, Position
from crewroom.people.handles import Handle


class CreateEvent(Input):
    title: Title
    start: WallTime
    """Wall time, no offset: 2030-01-31T09:00."""
    timezone: Zone
    """IANA. Ask, rather than guess someone's."""
    end: WallTime | None = None
    """Exclusive. By default an hour later, or a day."""
    all_day: bool = False
    rrule: RuleText | None = None
    """RFC 5545."""
    attendees: Attendees = Field(default=[])
    description: Prose = ""
    location: Line = ""
    private: bool = False
    reminders: Reminders = Field(default=[])
    """Minutes before."""
    instruction: Prose = ""
    """Wakes the attending agents at each start. In a turn, the default is you, here."""
    room: Id | None = None
    """Where they wake."""


class ListOccurrences(Input):
    start: RangeBound = Field(alias="from")
    to: RangeBound
    member: Handle | None = None
    """Only this member's."""


class WhichEvent(Input):
    event: Id


class WhichOccurrences(WhichEvent):
    scope: Scope = "all"
    occurrence: WallTime | None = None
    """From calendar_list. Needed unless scope is all."""
    version: Position | None = None
    """Refuse if it has changed since."""


class UpdateEvent(WhichOccurrences):
    title: Title | None = None
    start: WallTime | None = None
    """Of that occurrence. Others in scope move as far."""
    end: WallTime | None = None
    timezone: Zone | None = None
    all_day: bool | None = None
    rrule: RuleText | None = None
    """Null ends the repeating."""
    attendees: Attendees | None = None
    description: Prose | None = None
    location: Line | None = None
    private: bool | None = None
    reminders: Reminders | None = None
    instruction: Prose | None = None
    room: Id | None = None


class Respond(WhichEvent):
    response: Literal["accepted", "tentative", "declined"]


class Confirm(WhichEvent):
    version: Position
    """The one that you read."""


class ListRuns(WhichEvent):
    before: Id | None = None
    """A run's id."""
    limit: int = Field(default=20, ge=1, le=200)
