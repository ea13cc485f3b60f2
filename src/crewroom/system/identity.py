"""Which system this is, and what it has."""

import os
import sys
from typing import Literal

NAME: Literal["linux", "macos", "windows"]
if sys.platform == "win32":
    NAME = "windows"
elif sys.platform == "darwin":
    NAME = "macos"
else:
    NAME = "linux"

CAN_SANDBOX = sys.platform == "linux"
"""Bubblewrap exists nowhere else."""


def is_root() -> bool:
    """Never on Windows, whose administrators keep their own folders."""
    if sys.platform == "win32":
        return False
    return os.geteuid() == 0


def has_desktop() -> bool:
    return NAME != "linux" or any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY"]))
