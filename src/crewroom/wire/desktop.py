"""What an agent asks of its computer's desktop, and what it is shown."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from crewroom.wire.text import Label, StepText

Obstacle = Literal["unsupported_desktop", "missing_extra", "wayland", "no_display"]
"""Why a computer's desktop cannot be used at all."""
Action = Literal["click", "double_click", "right_click", "type", "key", "scroll", "drag", "focus", "toggle"]
Reference = Annotated[str, Field(max_length=20)]
Pixel = Annotated[int, Field(ge=0, le=9_999)]
Notches = Annotated[int, Field(ge=-50, le=50)]

MOST_TYPED = 4_000
MODIFIERS = ("ctrl", "alt", "shift", "super")
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))
NAMED_KEYS = (
    *("enter", "tab", "escape", "space", "backspace", "delete", "insert", "menu", "plus"),
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown"),
)
_OTHER_NAMES = {
    **{"control": "ctrl", "win": "super", "meta": "super", "return": "enter", "esc": "escape"},
    **{"del": "delete", "minus": "-"},
}


class _Order(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=True)


class Look(_Order):
    what: Literal["windows", "screenshot", "tree"]
    ref: Reference = ""
    """A window or, for a tree, an element. By default the whole screen, or the active window's tree."""
    find: Annotated[str, Field(max_length=200)] = ""
    """Only the tree's lines that have this text."""


class Act(_Order):
    action: Action
    ref: Reference = ""
    """An element. `focus` also takes a window. With none, `type` and `key` go to what has the focus."""
    x: Pixel | None = None
    """In place of `ref`: pixels of the last screenshot."""
    y: Pixel | None = None
    text: Annotated[str, Field(max_length=MOST_TYPED)] = ""
    replace: bool = False
    """Type over all of the field's text, and not after it."""
    keys: Annotated[str, Field(max_length=200)] = ""
    """Such as `ctrl+s`, or `down down enter`."""
    down: Notches = 0
    """Notches to scroll. Negative is up."""
    right: Notches = 0
    to_ref: Reference = ""
    """Where a drag ends, or `to_x` and `to_y`."""
    to_x: Pixel | None = None
    to_y: Pixel | None = None


class UseDesktop(BaseModel):
    type: Literal["use_desktop"] = "use_desktop"
    question: str
    turn: str
    agent: str
    """Its handle, for the sign."""
    stage: Literal["describe", "take", "do"]
    """`describe` says in words what the order would do, and `take` only puts up the sign."""
    order: Look | Act
    approved: str = ""
    """What `describe` said, which must still hold."""


class Seen(BaseModel):
    text: StepText = ""
    picture: str = Field(default="", max_length=4_000_000, pattern=r"^[A-Za-z0-9+/=]*$")
    """A JPEG in base64."""
    refusal: Label = ""
    """A reason, which `text` explains."""


class DesktopStopped(BaseModel):
    """A person at the screen has stopped the turn that had the desktop."""

    type: Literal["desktop_stopped"] = "desktop_stopped"
    turn: Label


def in_words(screenshot: str | None, text: str) -> str:
    """A result as a model reads it. The web app finds a step's screenshot by the first line."""
    return f"Screenshot {screenshot}\n{text}" if screenshot else text


def chords(keys: str) -> list[list[str]]:
    """Each is the keys to hold down together, by their names above or as a character."""
    found = [
        [_OTHER_NAMES.get(name, name) for name in chord.split("+")]
        for chord in keys.lower().replace("page_", "page").replace("arrow", "").split()
    ]
    for *held, last in found:
        is_character = len(last) == 1 and "!" <= last <= "~"
        is_known = is_character or last in (*MODIFIERS, *NAMED_KEYS, *FUNCTION_KEYS)
        if not (is_known and set(held) <= set(MODIFIERS)):
            raise ValueError(
                f"keys: join any of {', '.join(MODIFIERS)} with + to one key: an ASCII character, "
                f"f1 to f12, {', '.join(NAMED_KEYS)}"
            )
        if {"ctrl", "alt"} <= set(held) and last in ("backspace", "delete", *FUNCTION_KEYS):
            raise ValueError("keys: that would leave or end the desktop's session, so only a person may")
    return found
