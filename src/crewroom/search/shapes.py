"""What a search is asked, and what it finds."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from crewroom.chat.rooms import RoomRef
from crewroom.kernel.shapes import Input, Output
from crewroom.people.handles import Handle

HitKind = Literal["task", "document", "memory", "mail", "message"]


class SearchWorkspace(Input):
    query: Annotated[str, StringConstraints(max_length=1_000)]
    kinds: list[HitKind] = Field(default=[], max_length=5)
    """By default, all."""
    room: RoomRef | None = None
    """Only messages, in this room."""
    author: Handle | None = None
    """Only messages, by this member."""
    limit: int = Field(default=5, ge=1, le=200)
    """Of each kind."""


class Hit(Output):
    kind: HitKind
    id: str
    title: str
    """A task's number and title, a document's name, a mail's subject, a memory's type, or a room's name."""
    excerpt: str
    """The text around the first word that was found."""
    author: str
    """A handle, or a mail's sender."""
    room: str | None = None
    """A message's room, or a mail's thread."""
    thread: str | None = None
    """The message that a reply hangs off."""
    at: datetime
    url: str
    """Its path in the web app."""


class Hits(Output):
    hits: list[Hit]
    """Kind by kind. Matches in a title or a name come first, and then the newest."""
    more: list[HitKind]
    """The kinds that have more than were given."""
