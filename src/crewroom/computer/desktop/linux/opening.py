"""Opens the X display, and puts up the sign."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from Xlib import display, error

from crewroom.computer.desktop.linux.hands import XHands
from crewroom.computer.desktop.linux.screen import XScreen
from crewroom.computer.desktop.linux.sign import XSign
from crewroom.computer.desktop.linux.tree import AtSpiTree
from crewroom.computer.desktop.obstacles import EXPLANATIONS
from crewroom.computer.desktop.parts import Desktop, Refused


@contextmanager
def opened(agent: str, stop: Callable[[], None]) -> Iterator[Desktop]:
    name = os.environ["DISPLAY"]
    try:
        x = display.Display(name)
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError):
        raise Refused("no_display", EXPLANATIONS["no_display"]) from None
    # It shows only the programs that have not moved to Wayland, and nothing of what lies over them.
    if x.query_extension("XWAYLAND"):
        raise Refused("wayland", EXPLANATIONS["wayland"])
    screen = XScreen(x)
    if not (x.has_extension("XTEST") and screen.is_managed()):
        raise Refused(
            "no_display", f"The display {name} lacks a window manager or XTEST. A person can start one."
        )
    with closing(XSign(name, agent, stop)) as sign, closing(AtSpiTree(screen)) as tree:
        yield Desktop(screen, XHands(x, screen), tree, sign)
