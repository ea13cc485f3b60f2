"""What the verbs for files and feeds return."""

from datetime import datetime

from pydantic import Field

from crewroom.kernel.shapes import Output


class Skipped(Output):
    title: str
    code: str
    """Such as `cancelled`, `not_an_event`, `unknown_zone`, `bad_event`, `bad_rule` or `too_frequent`."""
    reason: str


class Imported(Output):
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = Field(default=[])
    """The first 100."""
    skipped_count: int = 0


class Exported(Output):
    text: str


class Feed(Output):
    id: str
    url: str
    """Whoever has it can read these events."""
    mine: bool
    created_at: datetime
    fetched_at: datetime | None


class Feeds(Output):
    feeds: list[Feed]
