"""The system's notifications."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtWidgets import QSystemTrayIcon

from crewroom.desktop import icons
from crewroom.desktop.words import Words


@dataclass(frozen=True)
class Notice:
    title: str
    body: str
    tag: str
    """It takes the place of an earlier one with the same tag."""
    clicked: Callable[[], object]


class Notices(Protocol):
    def show(self, notice: Notice) -> None: ...

    def withdraw(self, tag: str) -> None: ...


class TrayNotices:
    """On Windows and macOS, Qt makes these native. It does not say which was clicked, so the last counts."""

    def __init__(self, tray: QSystemTrayIcon) -> None:
        self._tray = tray
        self._last: Notice | None = None
        tray.messageClicked.connect(lambda: self._last and self._last.clicked())

    def show(self, notice: Notice) -> None:
        self._last = notice
        self._tray.showMessage(notice.title, notice.body, icons.icon())

    def withdraw(self, tag: str) -> None:
        """Qt cannot take one back."""


def for_this_system(tray: QSystemTrayIcon, words: Words) -> Notices:
    if sys.platform == "linux":
        from crewroom.desktop.bus_notices import BusNotices

        return BusNotices(words, otherwise=TrayNotices(tray))
    return TrayNotices(tray)
