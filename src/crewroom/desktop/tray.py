"""The tray icon with its menu, and the unread badge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from crewroom.desktop import icons
from crewroom.desktop.messages import Badge
from crewroom.desktop.words import Words
from crewroom.system import identity


@dataclass(frozen=True)
class Item:
    label: str
    chosen: Callable[[], object]
    checked: bool | None = None


class Tray(QSystemTrayIcon):
    def __init__(self, application: QApplication, words: Words, clicked: Callable[[], None]) -> None:
        super().__init__()
        self._application, self._words, self._clicked = application, words, clicked
        self._menu = QMenu()
        self.setContextMenu(self._menu)
        self.activated.connect(self._activate)
        self.mark(Badge())
        self.show()

    def offer(self, groups: Sequence[Sequence[Item]]) -> None:
        self._menu.clear()
        for group in groups:
            self._menu.addSeparator()
            for item in group:
                action = self._menu.addAction(item.label, item.chosen)
                action.setCheckable(item.checked is not None)
                action.setChecked(bool(item.checked))

    def mark(self, badge: Badge) -> None:
        icon = icons.icon(badge.urgent, unread=badge.unread)
        self.setIcon(icon)
        if badge.urgent:
            self.setToolTip(self._words("urgent", count=badge.urgent))
        else:
            self.setToolTip(self._words("unread") if badge.unread else "Crewroom")
        self._application.setBadgeNumber(badge.urgent)

    def _activate(self, how: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS every click opens the menu.
        if how == QSystemTrayIcon.ActivationReason.Trigger and identity.NAME != "macos":
            self._clicked()
