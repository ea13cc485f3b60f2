"""Windows, elements and orders in words. Other programs wrote the names, so those are always quoted."""

import json
from typing import TYPE_CHECKING

from crewroom.computer.desktop.own_windows import is_crewroom
from crewroom.computer.desktop.parts import Element, Window
from crewroom.computer.desktop.references import References
from crewroom.wire.desktop import Act, Look

if TYPE_CHECKING:
    from crewroom.computer.desktop.pictures import Screenshot

_NAME_CHARACTERS = 120
_VALUE_CHARACTERS = 300


def quoted(text: str, limit: int = _NAME_CHARACTERS) -> str:
    return json.dumps(text[:limit], ensure_ascii=False) + "…" * (len(text) > limit)


def of_window(window: Window) -> str:
    return "a menu or popup" if window.popup else f"window {quoted(window.title)}"


def of_element(element: Element) -> str:
    return f"{element.role} {quoted(element.name)}" if element.name else element.role


def with_state(element: Element, limit: int = _VALUE_CHARACTERS) -> str:
    value = f" = {quoted(element.value, limit)}" if element.value not in ("", element.name) else ""
    states = [*element.states, *["not read"] * element.secret]
    return of_element(element) + value + (f" ({', '.join(states)})" if states else "")


def intent(
    order: Look | Act, references: References, shot: "Screenshot | None" = None, active: Window | None = None
) -> str:
    """For the person who approves it."""

    def place(ref: str, x: int | None = None, y: int | None = None) -> str:
        if x is not None and y is not None:
            there = shot.windows_at(shot.on_screen(x, y))[:1] if shot else []
            return " in ".join([f"({x}, {y})", *(of_window(each) for each in there if not is_crewroom(each))])
        if not ref:
            return ""
        target = references.target(ref)
        return (f"{of_element(target.element)} in " if target.trail else "") + of_window(target.window)

    if isinstance(order, Look):
        return {
            "windows": "List the open windows",
            "screenshot": f"Take a screenshot of {place(order.ref) or 'the whole screen'}",
            "tree": f"Read {place(order.ref) or 'the active window'}",
        }[order.what]
    where = place(order.ref, order.x, order.y) or (of_window(active) if active else "the active window")
    match order.action:
        case "type":
            return f"Type {'over the text of' if order.replace else 'into'} {where}"
        case "key":
            return f"Press {order.keys} in {where}"
        case "drag":
            return f"Drag {where} to {place(order.to_ref, order.to_x, order.to_y)}"
        case _:
            return f"{order.action.replace('_', '-').capitalize()} {where}"
