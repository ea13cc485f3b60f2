"""Checks that a person's desktop is there, and puts up the sign."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crewroom.computer.desktop.parts import Desktop, Refused, busy

assert sys.platform == "win32"

from crewroom.computer.desktop.windows.api import kernel32, user32
from crewroom.computer.desktop.windows.hands import WindowsHands
from crewroom.computer.desktop.windows.screen import WindowsScreen
from crewroom.computer.desktop.windows.sign import WindowsSign
from crewroom.computer.desktop.windows.tree import AutomationTree

_PER_MONITOR_AWARE_V2 = -4
_ERROR_ALREADY_EXISTS = 183


@contextmanager
def opened(agent: str, stop: Callable[[], None]) -> Iterator[Desktop]:
    # Or Windows would scale some coordinates and not others.
    user32.SetProcessDpiAwarenessContext(_PER_MONITOR_AWARE_V2)
    screen = WindowsScreen()
    try:
        screen.capture()
    except OSError:
        raise Refused(
            "no_display", "The screen is locked, or nobody is signed in to it. A person can unlock it."
        ) from None
    # Two Crewrooms may share a desktop. The name is free again when this process ends.
    kernel32.CreateMutexW(None, False, "Local\\CrewroomDesktop")
    if ctypes.get_last_error() == _ERROR_ALREADY_EXISTS:
        raise busy()
    yield Desktop(screen, WindowsHands(), AutomationTree(), WindowsSign(agent, stop))
