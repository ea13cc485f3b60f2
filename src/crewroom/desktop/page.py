"""A web page that keeps to its server, and hands every other link to the system."""

import logging
from collections.abc import Callable

from pydantic import ValidationError
from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import (
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEnginePermission,
    QWebEngineProfile,
)

from crewroom.desktop.addresses import leads_back_to, origin_of, page_of
from crewroom.desktop.bridge import Line
from crewroom.desktop.messages import FROM_SERVER, Pressed

_log = logging.getLogger(__name__)

# Any other scheme could start a program of a message's choosing.
_LINKS = {"http", "https", "mailto"}
_EDITORS = {"vscode", "cursor", "zed", "idea", "pycharm", "webstorm"}
_OWN_ORIGIN = "null"
# A link in a message asks for a tab, and so cannot open a window that floats above all others.
_BY_SCRIPT = QWebEngineNewWindowRequest.DestinationType.InNewDialog


def written(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()


class Page(QWebEnginePage):
    said = Signal(object)
    """A message of the server's page."""
    pressed = Signal(object)
    """A button of one of the app's own pages."""
    wants_window = Signal(object)
    wants_page = Signal(str)
    """A link to another page of the server, which a browser would open in a new tab."""

    def __init__(self, profile: QWebEngineProfile, origin: Callable[[], str | None], parent: QObject) -> None:
        super().__init__(profile, parent)
        self._origin = origin
        self._line = Line(self)
        self._line.heard.connect(self._hear)
        self.newWindowRequested.connect(self._open_elsewhere)
        self.permissionRequested.connect(QWebEnginePermission.deny)

    @property
    def is_home(self) -> bool:
        return self._is_servers(self.url())

    @property
    def away_at(self) -> str | None:
        """The origin of the sign-in provider that it shows."""
        return None if self.is_home else origin_of(written(self.url()))

    def tell(self, message: dict[str, object]) -> None:
        if self.is_home:
            self._line.tell(message)

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool
    ) -> bool:
        url = QUrl(url)
        if not is_main_frame:
            return url.scheme() in ("http", "https", "about", "blob", "data")
        if url.scheme() == "data":
            return kind == QWebEnginePage.NavigationType.NavigationTypeTyped
        if self._is_servers(url) or (url.scheme() in ("http", "https") and self._is_signing_in(url)):
            return True
        if self.is_home and url.scheme() in _LINKS | _EDITORS:
            QDesktopServices.openUrl(url)
        return False

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        _log.debug("%s", message)

    def _is_servers(self, url: QUrl) -> bool:
        origin = self._origin()
        return origin is not None and origin_of(written(url)) == origin

    def _is_signing_in(self, url: QUrl) -> bool:
        """The web app keeps a sign-in's secret in its storage, so the trip must end in this same window."""
        return bool(self.away_at) or (self.is_home and leads_back_to(self._origin() or "", written(url)))

    def _open_elsewhere(self, request: QWebEngineNewWindowRequest) -> None:
        url = request.requestedUrl()
        if not (self.is_home and self._is_servers(url)):
            if request.isUserInitiated() and url.scheme() in _LINKS:
                QDesktopServices.openUrl(url)
        elif url.path().startswith("/window/") and request.destination() == _BY_SCRIPT:
            self.wants_window.emit(request)
        elif url.path().startswith("/api/"):
            self.download(url)
        else:
            self.wants_page.emit(page_of(written(url)))

    def _hear(self, origin: str, text: str) -> None:
        try:
            if origin == self._origin():
                self.said.emit(FROM_SERVER.validate_json(text))
            elif origin == _OWN_ORIGIN and self.url().scheme() == "data":
                self.pressed.emit(Pressed.model_validate_json(text))
        except ValidationError:
            # A newer server's page may say things that this app has not heard of.
            _log.debug("A page said something that was not understood.")
