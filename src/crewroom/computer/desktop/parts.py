"""What each platform gives. Every place is in the screen's real pixels."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from PIL.Image import Image

Point = tuple[int, int]
Button = Literal["left", "right"]
Handle = Hashable
"""The platform's own name for an element."""

MOST_CHILDREN = 300
MOST_VALUE = 2_000


class Refused(Exception):
    """Its message is for the model: the cause, and what to do next."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.width, self.top + self.height

    @property
    def middle(self) -> Point:
        return self.left + self.width // 2, self.top + self.height // 2

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.left < self.width and 0 <= point[1] - self.top < self.height

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.corners[2], other.corners[2]), min(self.corners[3], other.corners[3])
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))


@dataclass(frozen=True)
class Window:
    id: int
    title: str
    program: str
    process: int
    box: Box
    """With its title bar."""
    shown: bool = True
    popup: bool = False
    """A menu or the like, which is not listed."""


@dataclass(frozen=True)
class Element:
    role: str
    name: str
    value: str = ""
    states: tuple[str, ...] = ()
    """Of `disabled`, `focused`, `editable`, `checked`, `unchecked`, `selected`, `expanded`, `collapsed`."""
    secret: bool = False
    """A password field, whose value and children are never asked for."""
    clips: bool = False
    """It shows only a part of its children, which scroll."""
    pops_up: bool = False
    """Its children may show in a window of their own."""


class Screen(Protocol):
    def box(self) -> Box: ...

    def capture(self) -> Image: ...

    def windows(self) -> list[Window]:
        """The front one first, popups included."""

    def window_at(self, point: Point) -> Window | None:
        """The one that a click there would reach."""

    def active(self) -> Window | None: ...

    def activate(self, window: Window) -> None:
        """Ask for it to come to the front, which may take a moment."""

    def catch_up(self) -> None:
        """Wait briefly until the active window has taken in what was sent to it."""


class Hands(Protocol):
    def move(self, point: Point) -> Point:
        """Where the pointer then is."""

    def holding(self, button: Button) -> AbstractContextManager[None]: ...

    def scroll(self, down: int, right: int) -> None: ...

    def press(self, chord: list[str]) -> None: ...

    def typing(self) -> AbstractContextManager[Callable[[str], None]]:
        """Gives a function that types one character."""


class Tree(Protocol):
    def root(self, window: Window) -> Handle | None: ...

    def read(self, handle: Handle) -> Element | None:
        """None if it is gone, or not on show."""

    def children(self, handle: Handle) -> Iterator[Handle]: ...

    def box(self, window: Window, path: tuple[Handle, ...]) -> Box:
        """Of the last in `path`, which starts at the window's root."""

    def is_covered(self, window: Window, path: tuple[Handle, ...], point: Point) -> bool:
        """Whether something else of the same window lies over it there."""

    def focus(self, handle: Handle) -> None: ...

    def insert(self, handle: Handle, text: str) -> bool:
        """At a field's caret, where that is quicker than keys. False if it was not done."""


class Sign(Protocol):
    def box(self) -> Box: ...

    def step_aside(self) -> None:
        """Move to the other edge of the screen."""

    def passing_escape(self) -> AbstractContextManager[None]:
        """Meanwhile the Escape key is the agent's own, and stops nothing."""


@dataclass(frozen=True)
class Desktop:
    screen: Screen
    hands: Hands
    tree: Tree
    sign: Sign


def busy() -> Refused:
    return Refused("desktop_busy", "Another agent has this desktop until its turn ends. Try again later.")
