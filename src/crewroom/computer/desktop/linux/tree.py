"""The accessibility tree, through AT-SPI."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, cast

from crewroom.computer.desktop.linux.bus import Address, Bus, Gone
from crewroom.computer.desktop.linux.screen import XScreen
from crewroom.computer.desktop.parts import (
    MOST_CHILDREN,
    MOST_VALUE,
    Box,
    Element,
    Handle,
    Point,
    Refused,
    Window,
)

_REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_NULL = "/org/a11y/atspi/null"
# These numbers are those of AT-SPI's enumerations of states, roles, relations and coordinates.
_CHECKED, _DEFUNCT, _EDITABLE, _EXPANDABLE, _EXPANDED, _FOCUSED = 4, 6, 7, 9, 10, 12
_PRESSED, _SELECTED, _SENSITIVE, _SHOWING, _CHECKABLE = 20, 23, 24, 25, 41
_PASSWORD_TEXT, _VIEWPORT = 40, 68
_TOGGLES = {7, 8, 44, 45, 62, 130}  # Check and radio boxes, their menu items, toggle button, switch.
_CLIPPING = {49, 95}  # Scroll pane, web document.
_POPPING_UP = {11, 33, 41}  # Combo box, menu, popup menu.
_LABELLED_BY = 2
_OF_THE_SCREEN, _OF_THE_WINDOW = 0, 1
_MOST_LEVELS = 100
_SLACK_PIXELS = 8
_SCALES = [eighths / 8 for eighths in range(8, 33)]
_JOINING_SECONDS = 3
# In what each toolkit measures a text, and the bytes to a unit.
_TEXT_UNITS = {"gtk": ("utf-8", 1), "qt": ("utf-16-le", 2)}


class AtSpiTree:
    def __init__(self, screen: XScreen) -> None:
        self._screen = screen
        self._toolkits: dict[str, tuple[str, str]] = {}

    @cached_property
    def _bus(self) -> Bus:
        return Bus()

    def close(self) -> None:
        if "_bus" in vars(self):
            self._bus.close()

    def root(self, window: Window) -> Handle | None:
        # Qt joins the bus only once it has heard that accessibility is on.
        deadline = time.monotonic() + _JOINING_SECONDS
        while not (found := self._root(window)) and time.monotonic() < deadline:
            time.sleep(_JOINING_SECONDS / 20)
        return found

    def _root(self, window: Window) -> Handle | None:
        programs = list(self._children(_REGISTRY))
        own = [each for each in programs if self._process_of(each) == window.process]
        found = []
        # A program in a sandbox has another process id there, so only the title tells its window.
        for program in own or programs:
            with suppress(Gone, *([] if own else [Refused])):
                for frame in self._children(program):
                    is_named = self._bus.get(frame, "Accessible", "Name") == window.title
                    fits = self._placing(window, frame) is not None
                    if (is_named and fits) or (own and (is_named or fits)):
                        found.append((is_named + fits, frame))
        best = [frame for score, frame in found if score == max(found)[0]]
        return best[0] if len(best) == 1 else None

    def read(self, handle: Handle) -> Element | None:
        address = cast(Address, handle)
        with suppress(Gone):
            low, high = self._bus.call(address, "Accessible", "GetState")
            states = {bit for bit in range(64) if (high << 32 | low) >> bit & 1}
            role = self._bus.call(address, "Accessible", "GetRole")
            # GTK 3 says that a viewport is not on show once it has been scrolled by its own height.
            if (_SHOWING in states or role == _VIEWPORT) and _DEFUNCT not in states:
                return Element(
                    role=" ".join(self._bus.call(address, "Accessible", "GetRoleName").split())[:40],
                    name=self._bus.get(address, "Accessible", "Name") or self._label(address),
                    value="" if role == _PASSWORD_TEXT else self._value(address),
                    states=_in_words(states, is_a_toggle=role in _TOGGLES or _CHECKABLE in states),
                    secret=role == _PASSWORD_TEXT,
                    clips=role in _CLIPPING,
                    pops_up=role in _POPPING_UP,
                )
        return None

    def children(self, handle: Handle) -> Iterator[Handle]:
        address = cast(Address, handle)
        children = list(islice(self._children(address), MOST_CHILDREN + 1))
        # GTK 3 lists a grid backwards, and often only its place tells which label goes with a field.
        with suppress(Gone):
            if len(children) > 1 and self._toolkit(address) == ("gtk", "3"):
                children = sorted(children, key=lambda child: self._extents(child, _OF_THE_WINDOW)[1::-1])
        return iter(children)

    def box(self, window: Window, path: tuple[Handle, ...]) -> Box:
        with suppress(Gone):
            if placing := self._placing(window, cast(Address, path[0])):
                system, (left, top), scale = placing
                x, y, width, height = self._extents(cast(Address, path[-1]), system)
                return Box(*map(round, (left + x * scale, top + y * scale, width * scale, height * scale)))
        raise Refused("no_place", "The program does not say where that is. Use a screenshot and coordinates.")

    def is_covered(self, window: Window, path: tuple[Handle, ...], point: Point) -> bool:
        hit = cast(Address, path[0])
        with suppress(Gone):
            if not (placing := self._placing(window, hit)):
                return True
            system, (left, top), scale = placing
            asked = (int((point[0] - left) / scale), int((point[1] - top) / scale), system)
            for _ in range(_MOST_LEVELS):
                deeper = self._bus.call(hit, "Component", "GetAccessibleAtPoint", "iiu", *asked)
                if deeper[1] == _NULL or deeper == hit or hit == path[-1]:
                    break
                hit = deeper
        # Many programs cannot name what is at a point more closely than by something around it.
        return hit not in path and cast(Address, path[-1]) not in self._ancestors(hit)

    def focus(self, handle: Handle) -> None:
        with suppress(Gone):
            self._bus.call(cast(Address, handle), "Component", "GrabFocus")

    def insert(self, handle: Handle, text: str) -> bool:
        address, added = cast(Address, handle), 0
        with suppress(Gone):
            if units := _TEXT_UNITS.get(self._toolkit(address)[0]):
                caret, before = (
                    self._bus.get(address, "Text", each) for each in ("CaretOffset", "CharacterCount")
                )
                length = len(text.encode(units[0])) // units[1]
                self._bus.call(address, "EditableText", "InsertText", "isi", caret, text, length)
                added = self._bus.get(address, "Text", "CharacterCount") - before
                self._bus.call(address, "Text", "SetCaretOffset", "i", caret + added)
        return added != 0

    def _children(self, address: Address) -> Iterator[Address]:
        with suppress(Gone):
            count = self._bus.get(address, "Accessible", "ChildCount")
            # A spreadsheet has millions, and would hang if it were asked for them all.
            if count > MOST_CHILDREN:
                for index in range(count):
                    yield self._bus.call(address, "Accessible", "GetChildAtIndex", "i", index)
            elif count:
                yield from self._bus.call(address, "Accessible", "GetChildren")

    def _ancestors(self, address: Address) -> Iterator[Address]:
        with suppress(Gone):
            for _ in range(_MOST_LEVELS):
                if (address := self._bus.get(address, "Accessible", "Parent"))[1] in (_NULL, _REGISTRY[1]):
                    return
                yield address

    def _process_of(self, program: Address) -> int | None:
        with suppress(Gone):
            return self._bus.process_of(program)
        return None

    def _label(self, address: Address) -> str:
        with suppress(Gone):
            for relation, labels in self._bus.call(address, "Accessible", "GetRelationSet"):
                if relation == _LABELLED_BY and labels:
                    return str(self._bus.get(labels[0], "Accessible", "Name"))
        return ""

    def _value(self, address: Address) -> str:
        with suppress(Gone):
            interfaces = self._bus.call(address, "Accessible", "GetInterfaces")
            if "org.a11y.atspi.Text" in interfaces:
                length = min(self._bus.get(address, "Text", "CharacterCount"), MOST_VALUE + 1)
                # That character stands for a child.
                return str(self._bus.call(address, "Text", "GetText", "ii", 0, length)).replace("\ufffc", "")
            if "org.a11y.atspi.Value" in interfaces:
                return f"{self._bus.get(address, 'Value', 'CurrentValue'):g}"
        return ""

    def _extents(self, address: Address, system: int) -> Any:
        return self._bus.call(address, "Component", "GetExtents", "u", system)

    def _toolkit(self, address: Address) -> tuple[str, str]:
        if address[0] not in self._toolkits:
            program = (address[0], _REGISTRY[1])
            name, version = (
                self._bus.get(program, "Application", each) for each in ("ToolkitName", "Version")
            )
            self._toolkits[address[0]] = name.lower(), version.partition(".")[0]
        return self._toolkits[address[0]]

    def _placing(self, window: Window, frame: Address) -> tuple[int, Point, float] | None:
        """The coordinates to ask in, their origin and their scale. None if X does not bear them out."""
        client, contents = self._screen.contents(window)
        # GTK 4 does not know where its windows are.
        is_relative = self._toolkit(frame) == ("gtk", "4")
        system, origin = (_OF_THE_WINDOW, contents[:2]) if is_relative else (_OF_THE_SCREEN, (0, 0))
        x, y, width, height = self._extents(frame, system)
        errors = []
        for scale in _SCALES:
            said = (origin[0] + x * scale, origin[1] + y * scale, width * scale, height * scale)
            for real in (window.box, client, contents):
                errors.append((max(abs(a - b) for a, b in zip(said, real, strict=True)), scale))
        error, scale = min(errors)
        return (system, origin, scale) if error <= _SLACK_PIXELS else None


def _in_words(states: set[int], *, is_a_toggle: bool) -> tuple[str, ...]:
    is_on = not states.isdisjoint((_CHECKED, _PRESSED))
    words = {
        "disabled": _SENSITIVE not in states,
        "focused": _FOCUSED in states,
        "editable": _EDITABLE in states,
        "checked": is_a_toggle and is_on,
        "unchecked": is_a_toggle and not is_on,
        "selected": _SELECTED in states,
        "expanded": _EXPANDED in states,
        "collapsed": _EXPANDABLE in states and _EXPANDED not in states,
    }
    return tuple(word for word, holds in words.items() if holds)
