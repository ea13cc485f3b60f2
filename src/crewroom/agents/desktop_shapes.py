"""What the verbs of desktop control take and return, and their events."""

import re
from typing import Self

from pydantic import model_validator

from crewroom.agents.computer_shapes import ComputerChanged
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Input, Output
from crewroom.wire.desktop import Act, Look, chords

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


class LookAtDesktop(Input, Look):
    pass


class ActOnDesktop(Input, Act):
    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        action = self.action
        if action in ("type", "key", "focus", "toggle"):
            if (self.x, self.y) != (None, None):
                raise ValueError(f"{action} takes no x and y. Give a ref, or click there first")
            if action in ("focus", "toggle") and not self.ref:
                raise ValueError(f"{action} needs a ref")
        elif not _is_one_place(self.ref, self.x, self.y):
            raise ValueError(f"{action} needs either a ref, or x and y")
        if action == "drag" and not _is_one_place(self.to_ref, self.to_x, self.to_y):
            raise ValueError("drag needs either a to_ref, or to_x and to_y")
        if action == "scroll" and not (self.down or self.right):
            raise ValueError("scroll needs down or right")
        if action == "type" and not (self.text or self.replace):
            raise ValueError("type needs a text")
        if _CONTROL_CHARACTER.search(self.text):
            raise ValueError("text: of control characters, only a new line and a tab can be typed")
        if action == "key" and not chords(self.keys):
            raise ValueError("key needs keys")
        if (self.keys and action != "key") or (self.text and action != "type"):
            raise ValueError("text goes with type, and keys with key. Make a call for each")
        return self


def _is_one_place(ref: str, x: int | None, y: int | None) -> bool:
    return (x, y) == (None, None) if ref else None not in (x, y)


class DesktopInUse(Output):
    computer: str
    agent: str
    turn: str | None
    room: str | None
    """Both are null if you may not read that room."""


DESKTOP_CHANGED = EventType("desktop.changed", ComputerChanged, passing=True)
"""An agent has taken the computer's desktop, or has left it."""
DESKTOP_TURNED_OFF = EventType("desktop.turned_off", ComputerChanged, local=True)
