"""Puts the window, the tray and the notifications together, and runs them until the person quits."""

import os
from collections.abc import Callable
from functools import partial

import shiboken6
import webview
from PySide6.QtCore import QEvent, QFileSystemWatcher, QLocale, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from crewroom import __version__
from crewroom.desktop import autostart, instance, messages, notices, releases, toolkit
from crewroom.desktop.addresses import page_of
from crewroom.desktop.background import Background
from crewroom.desktop.connection import Connection
from crewroom.desktop.instance import Wish
from crewroom.desktop.main_window import MainWindow
from crewroom.desktop.notices import Notice
from crewroom.desktop.preferences import Preferences, Remote
from crewroom.desktop.profile import open_profile
from crewroom.desktop.releases import Release
from crewroom.desktop.servers import Servers
from crewroom.desktop.tray import Item, Tray
from crewroom.desktop.words import Words
from crewroom.system import identity, stopping

_SETTINGS = "/settings?tab=desktop"
_DAY_MS = 24 * 60 * 60 * 1000
# At login, the tray may come up after the app.
_TRAY_PATIENCE_MS = 10_000


def run(wish: Wish, preferences: Preferences, servers: Servers, refuse: Callable[[str], None]) -> None:
    desktop = _Desktop(toolkit.start(refuse), preferences, servers)
    try:
        desktop.run(wish)
    finally:
        desktop.end()


class _Desktop:
    def __init__(self, application: toolkit.Application, preferences: Preferences, servers: Servers) -> None:
        self._application, self._preferences = application, preferences
        speaks_chinese = QLocale.system().language() == QLocale.Language.Chinese
        self._words = Words(preferences.language or ("zh" if speaks_chinese else "en"))
        self._background = Background()
        self._tray = Tray(application, self._words, self._toggle)
        self._notices = notices.for_this_system(self._tray, self._words)
        # Chromium starts with the first profile. That must be before pywebview sets flags for it, which
        # turn off its sandbox on some systems.
        self._profile = open_profile(self._words, self._notices.show)
        self._connection = Connection(self._profile, servers, preferences, self._words)
        self._of_server: Release | None = None
        self._in_feed: Release | None = None
        self._quitting = False

    def run(self, wish: Wish) -> None:
        frame = webview.create_window(
            "Crewroom", html="<p>", width=1200, height=780, min_size=(380, 480), hidden=True
        )
        assert frame
        frame.events.before_show += lambda: self._background.soon(partial(self._begin, frame.native, wish))
        frame.events.closing += self._may_close
        webview.start(gui="qt")

    def end(self) -> None:
        self._tray.hide()
        # The profile writes its cookies as it goes, which it may do only after its pages.
        self._application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if shiboken6.isValid(self._connection.page):
            shiboken6.delete(self._connection.page)
        shiboken6.delete(self._profile)
        self._connection.leave()

    def _begin(self, native: object, wish: Wish) -> None:
        self._window = MainWindow(native, self._connection, self._preferences, self._words, self._quit)
        self._connection.page.said.connect(self._hear)
        self._connection.changed.connect(self._follow_connection)
        self._application.ending.connect(self._quit)
        self._application.applicationStateChanged.connect(self._follow_dock)
        stopping.on_stop(partial(self._background.soon, self._quit))
        daily = QTimer(self._background, interval=_DAY_MS)
        daily.timeout.connect(self._read_feed)
        daily.start()
        self._watcher = QFileSystemWatcher([os.fspath(instance.wishes_folder())])
        self._watcher.directoryChanged.connect(self._take_wishes)
        self._connection.connect_to(wish.target or self._preferences.target, wish.page)
        self._grant(wish.model_copy(update={"target": None}))
        if wish.release_feed is None:
            self._read_feed()
        if wish.hidden:
            QTimer.singleShot(_TRAY_PATIENCE_MS, self._stay_within_reach)
        self._take_wishes()

    def _stay_within_reach(self) -> None:
        if not self._has_tray():
            self._window.show_minimized()

    def _take_wishes(self) -> None:
        if not self._quitting:
            for wish in instance.take_wishes():
                self._grant(wish)

    def _grant(self, wish: Wish) -> None:
        if wish.release_feed is not None:
            self._preferences.release_feed, self._in_feed = wish.release_feed or None, None
            self._preferences.save()
            self._read_feed()
        if wish.target and not (self._connection.shows(wish.target) and wish.page == "/"):
            self._connection.connect_to(wish.target, wish.page)
        if not wish.hidden:
            self._window.bring_forward()
        self._refresh()

    def _hear(self, message: messages.FromServer) -> None:
        match message:
            case messages.Hello():
                self._connection.signed_in()
                self._words.language = self._preferences.language = message.language
                self._preferences.save()
                self._of_server = releases.of_server(message.server_version)
                self._refresh()
            case messages.Badge():
                self._tray.mark(message)
            case messages.Notify():
                opening = partial(self._window.open, page_of(message.url))
                self._notices.show(Notice(message.title, message.body, message.tag, opening))
            case messages.Withdraw():
                self._notices.withdraw(message.tag)
            case messages.Set():
                self._set(message)
            case messages.Ask(type="choose_server"):
                self._choose_server()

    def _set(self, change: messages.Set) -> None:
        if change.close_to_tray is not None:
            self._preferences.close_to_tray = change.close_to_tray
            self._preferences.save()
        if change.start_at_login is not None:
            try:
                autostart.turn(change.start_at_login)
            except OSError as error:
                self._tell(self._words("not_at_login"), str(error), "login")
        self._background.soon(self._refresh)

    def _choose_server(self) -> None:
        self._window.bring_forward()
        self._connection.choose()

    def _follow_connection(self) -> None:
        if not self._connection.is_listening:
            self._tray.mark(messages.Badge())
            self._of_server = None
        self._background.soon(self._refresh)

    def _refresh(self) -> None:
        """Brings the menu and the page's settings up to date."""
        newer, target = releases.newest(self._in_feed, self._of_server), self._preferences.target
        at_login = autostart.is_on()
        self._tray.offer(self._menu(newer, at_login))
        self._connection.page.tell(
            {
                "type": "state",
                "version": __version__,
                "home": None if target is None or isinstance(target, Remote) else target.home,
                "start_at_login": at_login,
                "close_to_tray": self._preferences.close_to_tray,
                "has_tray": self._has_tray(),
                "newer": newer and newer.model_dump(),
            }
        )
        if newer and newer.version != self._preferences.told_of_version:
            self._preferences.told_of_version = newer.version
            self._preferences.save()
            texts = (
                self._words("newer", version=newer.version),
                self._words("newer_hint", version=__version__),
            )
            self._notices.show(Notice(*texts, "release", partial(self._show_release, newer)))

    def _menu(self, newer: Release | None, at_login: bool) -> list[list[Item]]:
        say, window = self._words, self._window
        pages = [Item(say("open"), window.bring_forward)]
        settings = [
            Item(
                say("start_at_login"), partial(self._set, messages.Set(start_at_login=not at_login)), at_login
            ),
            Item(say("change_server"), self._choose_server),
            Item(say("reload"), self._connection.reconnect),
        ]
        if self._connection.is_listening:
            pages.append(Item(say("needs_me"), partial(window.open, "/needs-me")))
            settings.insert(0, Item(say("settings"), partial(window.open, _SETTINGS)))
        if newer:
            pages.append(Item(say("newer", version=newer.version), partial(self._show_release, newer)))
        leaving = say("quit_and_stop" if self._connection.runs_the_server else "quit")
        return [pages, settings, [Item(leaving, self._quit)]]

    def _read_feed(self) -> None:
        feed = self._preferences.release_feed

        def take(release: Release | None) -> None:
            if release and feed == self._preferences.release_feed:
                self._in_feed = release
                self._refresh()

        if feed:
            self._background.run(partial(releases.in_feed, feed), take)

    def _show_release(self, release: Release) -> None:
        if release.url:
            QDesktopServices.openUrl(QUrl(release.url))
        else:
            self._window.open(_SETTINGS)

    def _tell(self, title: str, body: str, tag: str) -> None:
        self._notices.show(Notice(title, body, tag, self._window.bring_forward))

    def _has_tray(self) -> bool:
        return Tray.isSystemTrayAvailable()

    def _toggle(self) -> None:
        if self._window.is_in_front:
            self._window.hide()
        else:
            self._window.bring_forward()

    def _follow_dock(self, state: Qt.ApplicationState) -> None:
        is_called_up = state == Qt.ApplicationState.ApplicationActive and not self._application.activeWindow()
        if identity.NAME == "macos" and is_called_up:
            self._window.bring_forward()

    def _may_close(self) -> bool:
        if self._quitting:
            return True
        if not (self._preferences.close_to_tray and self._has_tray()):
            self._background.soon(self._quit)
            return False
        self._window.hide()
        if not self._preferences.told_of_tray:
            self._preferences.told_of_tray = True
            self._preferences.save()
            self._tell(self._words("in_tray"), self._words("in_tray_hint"), "tray")
        return False

    def _quit(self) -> None:
        if not self._quitting:
            self._quitting = True
            self._window.close()
