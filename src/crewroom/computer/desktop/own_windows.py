"""Crewroom's own windows, where an agent could approve its own calls and read its person's rooms."""

import re

from crewroom.computer.desktop.parts import Refused, Window

# The web app's title, with whatever a browser adds after it.
_TITLE = re.compile(r"(^(\(\d+\) |• )?|· )Crewroom\b")


def is_crewroom(window: Window | None) -> bool:
    return window is not None and bool(window.program.lower() == "crewroom" or _TITLE.search(window.title))


def keep_out(window: Window | None) -> None:
    if is_crewroom(window):
        raise Refused(
            "crewroom_window",
            "That is a window of Crewroom, which only people may use. Use your other tools for Crewroom, "
            "and `focus` to bring another window to the front.",
        )
