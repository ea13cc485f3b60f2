"""What the calendar's verbs return. A wall time has no offset, and is in the event's zone."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from crewroom.attention.shapes import Receipt
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output
from crewroom.work.shapes import TaskState

Response = Literal["invited", "accepted", "tentative", "declined"]
Scope = Literal["this", "following", "all"]


class Attendee(Output):
    member: str
    response: Response = "invited"


class Override(Output):
    """One occurrence that differs from its series. A null field is as in the series."""

    occurrence: datetime
    """The wall time at which the series would have it."""
    start: datetime
    end: datetime
    title: str | None = None
    description: str | None = None
    location: str | None = None


class Entry(Output):
    """All of an event that an iCalendar file can hold."""

    uid: str
    title: str
    description: str = ""
    location: str = ""
    start: datetime
    """Of the first occurrence, as a wall time."""
    end: datetime
    """A wall time. For an all-day event, the midnight after its last day."""
    all_day: bool = False
    timezone: str
    rrule: str | None = None
    rdates: list[datetime] = Field(default=[])
    """The wall times of further occurrences."""
    exdates: list[datetime] = Field(default=[])
    """The wall times of those that were deleted."""
    overrides: list[Override] = Field(default=[])
    attendees: list[Attendee] = Field(default=[])
    private: bool = False
    reminders: list[int] = Field(default=[])
    """Minutes before each start."""


class EventDetails(Entry):
    id: str
    organizer: str
    """Whose event it is: its creator, or whoever asked the agent that created it."""
    creator: str
    instruction: str = ""
    """What its agents are asked at each start."""
    room: str | None = None
    """Where they are asked."""
    agents: list[str] = Field(default=[])
    """The attendees that the instruction wakes."""
    asker: str | None = None
    """In whose name it runs: whoever last changed the event, or asked an agent to."""
    author: str | None = None
    """Who made that change."""
    follows: str | None = None
    """For an agent's follow-up, the request whose budget it runs on."""
    unconfirmed: bool = False
    """An agent wrote the instruction, which does not run until `asker` calls calendar_confirm."""
    next_run: datetime | None = None
    version: int
    created_at: datetime
    updated_at: datetime


class CalendarEvent(EventDetails):
    may_edit: bool


class Occurrence(Output):
    event: str
    occurrence: datetime
    """Names it within its series: the wall time at which the rule has it."""
    title: str
    start: datetime
    """With the event's offset. Of an all-day event, only the date counts."""
    end: datetime
    all_day: bool
    timezone: str
    location: str
    recurring: bool
    private: bool
    organizer: str
    attendees: list[Attendee]
    agents: list[str]
    """Those that it wakes."""
    version: int
    may_edit: bool


class DueTask(Output):
    id: str
    name: str
    title: str
    due: date
    state: TaskState
    assignee: str | None


class CalendarRange(Output):
    occurrences: list[Occurrence]
    """Earliest first."""
    tasks: list[DueTask]
    more: bool
    """Some were left out. Ask for a shorter range."""


class Run(Output):
    id: str
    event: str
    due_at: datetime | None
    """Null if someone ran it by hand."""
    created_at: datetime
    late: bool
    missed: int
    """How many earlier occurrences got no run of their own."""
    asker: str
    room: str
    message: str | None
    """The notice that woke the agents."""
    seq: int | None
    request: str | None
    code: str | None
    """Why it did not start: `still_running`, `room_archived`, `agent_removed`, `agent_not_in_room`,
    `asker_removed`, `asker_not_in_room`, `not_allowed` or `stopped`."""
    reason: str | None
    """The same as a sentence, with the fix."""
    receipts: list[Receipt]
    cost: float
    """In USD."""


class Runs(Output):
    runs: list[Run]
    """Newest first."""
    more: bool


class CalendarChanged(Output):
    event: str


CALENDAR_CHANGED = EventType("calendar.changed", CalendarChanged)
"""An event was made, changed, deleted or run."""
