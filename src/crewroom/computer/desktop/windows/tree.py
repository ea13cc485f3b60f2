"""The accessibility tree, through UI Automation."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from ctypes.wintypes import POINT
from dataclasses import dataclass, field
from typing import Any, cast

from crewroom.computer.desktop.parts import MOST_VALUE, Box, Element, Handle, Point, Window

assert sys.platform == "win32"

from comtypes import COMError, client

from crewroom.computer.desktop.windows.screen import box_of

_CUI_AUTOMATION = "{ff48dba4-60ef-4201-aa87-54103eef594e}"
_POPPING_UP = ("ComboBox", "Menu", "MenuItem")
_MOST_LEVELS = 100


@dataclass(frozen=True)
class _Node:
    """Each look at an element gives a new pointer, and the same runtime id."""

    runtime_id: tuple[int, ...]
    element: Any = field(compare=False)


def _node(element: Any) -> _Node:
    return _Node(tuple(element.GetRuntimeId()) or (id(element),), element)


class AutomationTree:
    def __init__(self) -> None:
        self._library = client.GetModule("UIAutomationCore.dll")
        self._automation = client.CreateObject(_CUI_AUTOMATION, interface=self._library.IUIAutomation)
        self._walker = self._automation.ControlViewWalker
        self._popping_up = {getattr(self._library, f"UIA_{name}ControlTypeId") for name in _POPPING_UP}

    def root(self, window: Window) -> Handle | None:
        with suppress(COMError):
            if element := self._automation.ElementFromHandle(window.id):
                return _node(element)
        return None

    def read(self, handle: Handle) -> Element | None:
        element = cast(_Node, handle).element
        with suppress(COMError):
            if not element.CurrentIsOffscreen:
                secret = bool(element.CurrentIsPassword)
                return Element(
                    role=" ".join((element.CurrentLocalizedControlType or "element").split())[:40],
                    name=element.CurrentName or "",
                    value="" if secret else self._value(element),
                    states=self._states(element),
                    secret=secret,
                    clips=self._has(element, "Scroll"),
                    pops_up=element.CurrentControlType in self._popping_up,
                )
        return None

    def children(self, handle: Handle) -> Iterator[Handle]:
        with suppress(COMError):
            child = self._walker.GetFirstChildElement(cast(_Node, handle).element)
            while child:
                yield _node(child)
                child = self._walker.GetNextSiblingElement(child)

    def box(self, window: Window, path: tuple[Handle, ...]) -> Box:
        with suppress(COMError):
            return box_of(cast(_Node, path[-1]).element.CurrentBoundingRectangle)
        return Box(0, 0, 0, 0)

    def is_covered(self, window: Window, path: tuple[Handle, ...], point: Point) -> bool:
        with suppress(COMError):
            hit = self._automation.ElementFromPoint(POINT(*point))
            # Some programs cannot name what is at a point more closely than by something around it.
            if hit and _node(self._walker.NormalizeElement(hit)) in path:
                return False
            for _ in range(_MOST_LEVELS):
                if not hit or _node(hit) == path[-1]:
                    return not hit
                hit = self._walker.GetParentElement(hit)
        return True

    def focus(self, handle: Handle) -> None:
        with suppress(COMError):
            cast(_Node, handle).element.SetFocus()

    def insert(self, handle: Handle, text: str) -> bool:
        return False

    def _property(self, element: Any, name: str) -> Any:
        return element.GetCurrentPropertyValue(getattr(self._library, f"UIA_{name}PropertyId"))

    def _has(self, element: Any, pattern: str) -> bool:
        return bool(self._property(element, f"Is{pattern}PatternAvailable"))

    def _value(self, element: Any) -> str:
        if self._has(element, "Text") and (
            text := element.GetCurrentPattern(self._library.UIA_TextPatternId)
        ):
            whole = text.QueryInterface(self._library.IUIAutomationTextPattern).DocumentRange
            return str(whole.GetText(MOST_VALUE + 1) or "")
        if self._has(element, "Value"):
            return str(self._property(element, "ValueValue") or "")[: MOST_VALUE + 1]
        return f"{self._property(element, 'RangeValueValue'):g}" if self._has(element, "RangeValue") else ""

    def _states(self, element: Any) -> tuple[str, ...]:
        def of(pattern: str, name: str) -> Any:
            return self._property(element, pattern + name) if self._has(element, pattern) else None

        toggle, expansion = of("Toggle", "ToggleState"), of("ExpandCollapse", "ExpandCollapseState")
        words = {
            "disabled": not element.CurrentIsEnabled,
            "focused": element.CurrentHasKeyboardFocus,
            "editable": of("Value", "IsReadOnly") is False,
            "checked": toggle == self._library.ToggleState_On,
            "unchecked": toggle not in (None, self._library.ToggleState_On),
            "selected": of("SelectionItem", "IsSelected"),
            "expanded": expansion == self._library.ExpandCollapseState_Expanded,
            "collapsed": expansion == self._library.ExpandCollapseState_Collapsed,
        }
        return tuple(word for word, holds in words.items() if holds)
