"""pywebview's window, with the app's own page in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLabel, QMainWindow, QToolBar

from crewroom.desktop import windows
from crewroom.desktop.connection import Connection
from crewroom.desktop.page import Page
from crewroom.desktop.preferences import Preferences
from crewroom.desktop.words import Words

_ZOOMS = (0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3)
_MOST_OPENED = 12


class MainWindow:
    def __init__(
        self,
        native: Any,
        connection: Connection,
        preferences: Preferences,
        words: Words,
        quit_app: Callable[[], None],
    ) -> None:
        self._frame: QMainWindow = native
        self._connection, self._preferences, self._words = connection, preferences, words
        self._opened: set[windows.OpenedWindow] = set()
        self._view: QWebEngineView = native.webview
        # pywebview's own page cannot open a window that stays its child, which a popped-out panel must be,
        # and it gives its bridge to every site.
        windows.show_in(self._view, connection.page, words)
        windows.restore_place(self._frame, "main", preferences)
        self._add_keys(quit_app)
        self._add_way_back()
        self._serve(connection.page)
        connection.page.loadFinished.connect(lambda: self._view.setZoomFactor(preferences.zoom))
        connection.changed.connect(self._follow_connection)

    @property
    def is_in_front(self) -> bool:
        return self._frame.isVisible() and self._frame.isActiveWindow()

    def bring_forward(self) -> None:
        self._frame.setWindowState(self._frame.windowState() & ~Qt.WindowState.WindowMinimized)
        self._frame.show()
        self._frame.raise_()
        self._frame.activateWindow()
        self._view.setFocus()

    def open(self, page: str) -> None:
        self.bring_forward()
        self._connection.open(page)

    def show_minimized(self) -> None:
        if not self._frame.isVisible():
            self._frame.showMinimized()

    def hide(self) -> None:
        if self._frame.isVisible():
            windows.remember_place(self._frame, "main", self._preferences)
        self._frame.hide()

    def close(self) -> None:
        self._close_opened()
        self.hide()
        self._frame.close()

    def _serve(self, page: Page) -> None:
        page.wants_window.connect(self._open_window)
        page.wants_page.connect(self.open)

    def _open_window(self, request: QWebEngineNewWindowRequest) -> None:
        if len(self._opened) >= _MOST_OPENED:
            return
        page = Page(self._connection.page.profile(), lambda: self._connection.origin, self._frame)
        self._serve(page)
        window = windows.OpenedWindow(request, page, self._preferences, self._words)
        self._opened.add(window)
        window.destroyed.connect(lambda: self._opened.discard(window))

    def _follow_connection(self) -> None:
        if not self._connection.is_listening:
            self._close_opened()

    def _close_opened(self) -> None:
        for window in list(self._opened):
            window.close_now()

    def _add_keys(self, quit_app: Callable[[], None]) -> None:
        on_keys = partial(windows.on_keys, self._frame)
        on_keys(["Ctrl+Q"], quit_app).setContext(Qt.ShortcutContext.ApplicationShortcut)
        on_keys(["Ctrl+W"], self._frame.close)
        on_keys(["Ctrl+R", "F5"], self._connection.reconnect)
        on_keys(["Ctrl+Shift+O"], self._connection.choose)
        on_keys(["Ctrl++", "Ctrl+="], partial(self._zoom, 1))
        on_keys(["Ctrl+-"], partial(self._zoom, -1))
        on_keys(["Ctrl+0"], partial(self._zoom, 0))

    def _zoom(self, step: int) -> None:
        further = [zoom for zoom in _ZOOMS[:: step or 1] if (zoom - self._preferences.zoom) * step > 0]
        self._preferences.zoom = next(iter(further), self._preferences.zoom) if step else 1
        self._preferences.save()
        self._view.setZoomFactor(self._preferences.zoom)

    def _add_way_back(self) -> None:
        """There is no address bar, so this says whose page is asking for a password."""
        bar, where = (
            QToolBar(self._frame, movable=False),
            QLabel(textFormat=Qt.TextFormat.PlainText, indent=12),
        )
        back = bar.addAction("", self._connection.reconnect)
        bar.addWidget(where)
        bar.toggleViewAction().setVisible(False)
        self._frame.addToolBar(bar)
        bar.hide()

        def follow() -> None:
            origin = self._connection.page.away_at
            back.setText(self._words("back"))
            where.setText(self._words("signing_in_at", origin=origin))
            bar.setVisible(origin is not None)

        self._connection.page.urlChanged.connect(follow)
