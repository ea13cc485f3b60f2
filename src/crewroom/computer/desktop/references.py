"""The short names by which an agent points at windows and elements."""

import random
import time
from dataclasses import dataclass, field
from itertools import count

from crewroom.computer.desktop.parts import Element, Handle, Refused, Window

LIFE_SECONDS = 300


@dataclass(frozen=True)
class Target:
    """A window or, with a trail, one of its elements as it was when it was read."""

    window: Window
    trail: tuple[tuple[Handle, Element], ...] = ()
    """From the window's root down."""
    read_at: float = field(default_factory=time.monotonic)

    @property
    def path(self) -> tuple[Handle, ...]:
        return tuple(handle for handle, _ in self.trail)

    @property
    def element(self) -> Element:
        return self.trail[-1][1]


def stale(ref: str, why: str) -> Refused:
    return Refused("stale_reference", f"{ref} {why}, so nothing was done. Look again for a new reference.")


class References:
    def __init__(self) -> None:
        self._targets: dict[str, Target] = {}
        self._names: dict[Handle, str] = {}
        self._numbers = count(1)
        # A model remembers the references of earlier turns, which must not name something else now.
        self._mark = "".join(random.choices("abcdefghjkmnpqrstuvwxyz", k=3))

    def name(self, target: Target) -> str:
        """What has not changed keeps its name, which then lasts anew."""
        identity = (target.path[-1], *likeness(target.element)) if target.trail else ()
        key = (target.window.id, target.window.process, identity)
        if key not in self._names:
            self._names[key] = f"{self._mark}{next(self._numbers)}"
        self._targets[self._names[key]] = target
        return self._names[key]

    def target(self, ref: str) -> Target:
        if (found := self._targets.get(ref.strip("[] "))) is None:
            raise stale(ref, "is not a reference of this turn")
        if time.monotonic() - found.read_at > LIFE_SECONDS:
            raise stale(ref, f"was read over {LIFE_SECONDS // 60} minutes ago")
        return found


def likeness(element: Element) -> tuple[str, str]:
    """With another role or name, it is no longer what the agent meant."""
    return element.role, element.name
