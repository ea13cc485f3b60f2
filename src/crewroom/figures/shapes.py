"""What the figure verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Done, Output

FigureKind = Literal["model", "motion"]


class FigureTerms(Output):
    """What a model's own file says. A permission is null where it says nothing."""

    title: str
    authors: list[str]
    copyright: str
    contact: str
    licence: str
    """An address in VRM 1, and in VRM 0 a name such as `CC_BY`."""
    other_terms: list[str]
    performers: Literal["author", "licensed", "everyone"] | None
    """Who may use it as an avatar."""
    commercial: Literal["no", "individuals", "yes"] | None
    credit_required: bool | None = None
    redistribution: bool | None = None
    modification: Literal["no", "unshared", "yes"] | None = None
    violent: bool | None
    sexual: bool | None
    political: bool | None = None
    antisocial: bool | None = None


class Figure(Output):
    id: str
    kind: FigureKind
    """A `model` is from a .vrm file. A `motion` is from a .vrma file, and is for any model to play."""
    name: str
    size: int
    version: str
    """Of VRM: `0` or `1`."""
    terms: FigureTerms | None
    """Null for a motion, whose file has none."""
    motions: list[str]
    """What a model can play: built-in gestures, and then imported motions."""
    expressions: list[str]
    """What a model can show."""
    importer: str
    created_at: datetime


class FigurePlayed(Output):
    room: str
    member: str
    motion: str | None
    expression: str | None


FIGURES_CHANGED = EventType("figures.changed", Done)
FIGURE_PLAYED = EventType("figure.played", FigurePlayed, passing=True)
