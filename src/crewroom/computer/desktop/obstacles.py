"""Whether this computer has a desktop that agents could use. Finding out opens no display."""

import os
import sys
from importlib.util import find_spec

from crewroom.system.processes import how_to_add
from crewroom.wire.desktop import Obstacle

EXPLANATIONS: dict[Obstacle, str] = {
    "unsupported_desktop": "Desktop control works on Linux and Windows, and not on this computer's system.",
    "missing_extra": "Desktop control is not installed on this computer. "
    f"A person can add it: {how_to_add('control')}",
    "wayland": "This desktop runs on Wayland, which gives Crewroom no permission to see or use other "
    "programs. A person can log in with an X11 session, or start Crewroom on an X display of its own.",
    "no_display": "This computer's Crewroom has no display that it can open. "
    "A person can start it from inside the desktop's session.",
}
_LIBRARIES = {"linux": ("Xlib", "jeepney"), "win32": ("comtypes",)}


def obstacle() -> Obstacle | None:
    system: str = sys.platform
    if system not in _LIBRARIES:
        return "unsupported_desktop"
    if system == "linux" and os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if system == "linux" and not os.environ.get("DISPLAY"):
        return "no_display"
    return None if all(map(find_spec, _LIBRARIES[system])) else "missing_extra"
