"""Keeps slow work off the thread that draws."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

Result = TypeVar("Result")


class Background(QObject):
    _due = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._due.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        def in_thread() -> None:
            result = work()
            self.soon(lambda: then(result))

        # A daemon, so that a server which never answers cannot keep the app from quitting.
        threading.Thread(target=in_thread, daemon=True).start()

    def soon(self, action: Callable[[], object]) -> None:
        """From any thread."""
        self._due.emit(action)

    @Slot(object)
    def _call(self, action: Callable[[], object]) -> None:
        action()
