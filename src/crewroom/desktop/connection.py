"""Gets a server's pages into the main window, and says what is wrong while it cannot."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEnginePage, QWebEngineProfile

from crewroom.desktop import bridge, own_pages
from crewroom.desktop.addresses import as_address, origin_of, page_of
from crewroom.desktop.background import Background
from crewroom.desktop.messages import Pressed
from crewroom.desktop.page import Page, written
from crewroom.desktop.preferences import Local, Preferences, Remote, Target
from crewroom.desktop.servers import NoAnswerError, Server, Servers
from crewroom.desktop.words import Words

_RETRY_MS = (1000, 2000, 4000, 8000, 15_000)
_LOOK_MS = 2000
_ABORTED = -3
"""Chromium's error for a load that was called off."""


class Connection(QObject):
    changed = Signal()
    """The server's page has gone, or another server was chosen."""

    def __init__(
        self, profile: QWebEngineProfile, servers: Servers, preferences: Preferences, words: Words
    ) -> None:
        super().__init__()
        self._profile, self._servers, self._preferences, self._words = profile, servers, preferences, words
        self._background = Background()
        self._attempt = 0
        self._server: Server | None = None
        self._leaving: threading.Thread | None = None
        self._known: dict[Target, Server] = {}
        self._failures = 0
        self._retried: Target | None = None
        """What the window last failed to reach. A new address is remembered only once it has answered."""
        self._wanted = "/"
        self._may_sign_in = False
        self.origin: str | None = None
        self.is_listening = False
        """Whether the page is the signed-in web app."""
        self.page = Page(profile, lambda: self.origin, self)
        self.page.pressed.connect(self._press)
        self.page.urlChanged.connect(self._moved)
        self.page.loadingChanged.connect(self._loading)
        self.page.renderProcessTerminated.connect(self._crashed)
        self._looking = QTimer(self, interval=_LOOK_MS)
        self._looking.timeout.connect(self._look)
        self._looking.start()
        bridge.offer_to(None, profile)

    @property
    def runs_the_server(self) -> bool:
        return self._server is not None and self._server.was_started_here

    def connect_to(self, target: Target | None, page: str = "/") -> None:
        if target is None:
            return self.choose()
        target = self._meant_by(target)
        known = target == self._preferences.target
        self._wanted, self._failures, self._retried = page, 0, None
        if isinstance(target, Local):
            self._show(own_pages.waiting(self._words, self._words("starting"), self._words("starting_hint")))
            self._adopt(target)
        elif known:
            # With no question asked first, so that the web app can open from its offline copy.
            self._adopt(target)
            return self._enter(target.url)
        else:
            self._show(own_pages.waiting(self._words, self._words("connecting"), target.url))
        return self._reach(target, start=True)

    def shows(self, target: Target) -> bool:
        return self.is_listening and self._meant_by(target) == self._preferences.target

    def reconnect(self) -> None:
        here = page_of(written(self.page.url())) if self.page.is_home else self._wanted
        self.connect_to(self._preferences.target, "/" if here.startswith("/sign-in") else here)

    def open(self, page: str) -> None:
        if self.is_listening:
            # A message spares it a reload, which would lose what is being uploaded.
            self.page.tell({"type": "open", "url": page})
        else:
            self.connect_to(self._preferences.target, page)

    def signed_in(self) -> None:
        self.is_listening, self._may_sign_in, self._wanted = True, False, "/"

    def choose(self, typed: str | None = None, problem: str = "") -> None:
        target = self._preferences.target
        if typed is None:
            typed = target.url if isinstance(target, Remote) else ""
        stops, home = self.runs_the_server, self._home().home
        self._show(own_pages.chooser(self._words, home, typed, problem, stops=stops, may_cancel=bool(target)))

    def leave(self) -> None:
        """Blocks until every server that was started here has stopped."""
        for server in self._known.values():
            server.leave()

    def _home(self) -> Local:
        return self._preferences.last_home or self._servers.usual_home()

    def _meant_by(self, target: Target) -> Target:
        """Another name for the home that is running must not count as leaving it, which would stop it."""
        if isinstance(target, Remote):
            return (self._preferences.target or target) if target.url == self.origin else target
        last = self._preferences.last_home
        return last if last and target == Local(home=last.home) else target

    def _server_at(self, target: Target) -> Server:
        if target not in self._known:
            self._known[target] = self._servers.at(target)
        return self._known[target]

    def _adopt(self, target: Target) -> None:
        before, self._server = self._server, self._server_at(target)
        self._preferences.target = target
        if isinstance(target, Local):
            self._preferences.last_home = target
        self._preferences.save()
        if before and before is not self._server:
            self.origin = None
            self._leaving = threading.Thread(target=before.leave)
            self._leaving.start()
        self.changed.emit()

    def _reach(self, target: Target, *, start: bool) -> None:
        server, leaving = self._server_at(target), self._leaving

        def answer() -> str | NoAnswerError:
            # The home before this one may still hold the port.
            if leaving and isinstance(target, Local):
                leaving.join()
            try:
                return server.reach(start=start)
            except NoAnswerError as error:
                return error

        def answered(result: str | NoAnswerError) -> None:
            if isinstance(result, str):
                self._adopt(target)
                self._enter(result)
            elif start:
                self._fail(target, str(result))
            else:
                self._retry_later(target)

        self._background.run(answer, self._unless_overtaken(answered))

    def _enter(self, origin: str) -> None:
        self._attempt += 1
        self.origin, self._may_sign_in, self.is_listening = origin, True, False
        bridge.offer_to(origin, self._profile)
        self.page.setUrl(QUrl(origin + self._wanted))

    def _show(self, html: str) -> None:
        self._attempt += 1
        self.is_listening = False
        self.page.setHtml(html)

    def _unless_overtaken(self, action: Callable[..., object]) -> Callable[..., object]:
        attempt = self._attempt
        return lambda *results: attempt == self._attempt and action(*results)

    def _fail(self, target: Target, cause: str) -> None:
        say = self._words
        if isinstance(target, Local):
            texts = say("not_running"), say("not_running_hint", home=target.home), cause, say("start")
        else:
            title = say("unreachable", server=target.url.partition("://")[2])
            texts = title, say("unreachable_hint"), cause, say("retry")
        self._retried = target
        self._show(own_pages.trouble(say, *texts))
        self._retry_later(target)

    def _retry_later(self, target: Target) -> None:
        pause = _RETRY_MS[min(self._failures, len(_RETRY_MS) - 1)]
        self._failures += 1
        QTimer.singleShot(pause, self, self._unless_overtaken(partial(self._reach, target, start=False)))

    def _press(self, button: Pressed) -> None:
        if button.type == "retry":
            self.connect_to(self._retried or self._preferences.target, self._wanted)
        elif button.type == "cancel":
            self.connect_to(self._preferences.target)
        elif button.type == "choose_server":
            self.choose(self._retried.url if isinstance(self._retried, Remote) else None)
        elif button.type == "use_here":
            self.connect_to(self._home())
        elif (address := as_address(button.address)) and (origin := origin_of(address)):
            self.connect_to(Remote(url=origin), page_of(address))
        else:
            self.choose(button.address, self._words("not_an_address"))

    def _moved(self, url: QUrl) -> None:
        signed_out = self.page.is_home and url.path() == "/sign-in"
        if signed_out or not self.page.is_home:
            self.is_listening = False
            self.changed.emit()
        # Once for each connection, so that a person who signs out stays out.
        if signed_out and self._server and self._may_sign_in:
            self._may_sign_in = False
            self._background.run(self._server.sign_in_page, self._unless_overtaken(self._sign_in))

    def _sign_in(self, page: str | None) -> None:
        if page:
            self.page.setUrl(QUrl(f"{self.origin}{page}"))

    def _loading(self, load: QWebEngineLoadingInfo) -> None:
        target = self._preferences.target
        failed = load.status() == QWebEngineLoadingInfo.LoadStatus.LoadFailedStatus
        if (
            failed
            and target
            and load.errorCode() != _ABORTED
            and origin_of(written(load.url())) == self.origin
        ):
            self._fail(target, load.errorString())

    def _crashed(self, how: QWebEnginePage.RenderProcessTerminationStatus) -> None:
        if how != QWebEnginePage.RenderProcessTerminationStatus.NormalTerminationStatus and self.page.is_home:
            say, self._retried = self._words, None
            page = own_pages.trouble(say, say("crashed"), say("crashed_hint"), "", say("reload"))
            self._background.soon(partial(self._show, page))

    def _look(self) -> None:
        target = self._preferences.target
        if target and self._server and self.page.is_home and self._server.has_stopped():
            self._wanted, self._failures = page_of(written(self.page.url())), 0
            self._fail(target, "")
