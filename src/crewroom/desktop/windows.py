"""What every window has in common, and the windows that a page opens."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWebEngineCore import QWebEngineContextMenuRequest, QWebEngineNewWindowRequest, QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QMenu, QWidget

from crewroom.desktop.messages import Ask, FromServer
from crewroom.desktop.page import Page
from crewroom.desktop.preferences import Preferences
from crewroom.desktop.words import Words

_Action = QWebEnginePage.WebAction
_FLOATING = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
    | Qt.WindowType.NoDropShadowWindowHint
)
_SMALLEST = QSize(100, 100)
_MARGIN = QPoint(24, 24)


def show_in(view: QWebEngineView, page: Page, words: Words) -> None:
    def name_window(title: str) -> None:
        # Desktop control knows Crewroom's windows by this ending, and keeps agents out of them.
        view.window().setWindowTitle(
            title if page.away_at is None and title.endswith("Crewroom") else "Crewroom"
        )

    view.setPage(page)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(partial(_offer_menu, view, words))
    page.titleChanged.connect(name_window)


def on_keys(window: QWidget, keys: list[str], action: Callable[[], object]) -> QShortcut:
    shortcut = QShortcut(window)
    shortcut.setKeys([QKeySequence(each) for each in keys])
    shortcut.activated.connect(action)
    return shortcut


def restore_place(window: QWidget, name: str, preferences: Preferences) -> bool:
    """Qt moves a window back onto the screen if its old one has gone."""
    return window.restoreGeometry(QByteArray.fromBase64(preferences.places.get(name, "").encode()))


def remember_place(window: QWidget, name: str, preferences: Preferences) -> None:
    preferences.places[name] = bytes(window.saveGeometry().toBase64().data()).decode()
    preferences.save()


def _offer_menu(view: QWebEngineView, words: Words, at: QPoint) -> None:
    asked, offered = view.lastContextMenuRequest(), {}
    if asked.linkUrl().isValid():
        offered["copy_link"] = _Action.CopyLinkToClipboard
    if asked.mediaType() == QWebEngineContextMenuRequest.MediaType.MediaTypeImage:
        offered |= {"copy_image": _Action.CopyImageToClipboard, "save_image": _Action.DownloadImageToDisk}
    if asked.isContentEditable():
        offered |= {"undo": _Action.Undo, "cut": _Action.Cut, "copy": _Action.Copy}
        offered |= {"paste": _Action.Paste, "select_all": _Action.SelectAll}
    elif asked.selectedText():
        offered["copy"] = _Action.Copy
    if not offered:
        return
    menu = QMenu(view)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for key, action in offered.items():
        item = menu.addAction(words(key), partial(view.triggerPageAction, action, False))
        item.setEnabled(view.pageAction(action).isEnabled())
    menu.popup(view.mapToGlobal(at))


class OpenedWindow(QWebEngineView):
    """A popped-out panel, or a floating window. Its page stays the child of the page that opened it."""

    def __init__(
        self, request: QWebEngineNewWindowRequest, page: Page, preferences: Preferences, words: Words
    ) -> None:
        super().__init__()
        url, size = request.requestedUrl(), request.requestedGeometry().size()
        self._name, self._preferences = "/".join(url.path().split("/")[1:3]), preferences
        self._may_close = False
        floats = url.fragment() == "floating"
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Crewroom")
        if floats:
            self._float()
        page.setParent(self)
        show_in(self, page, words)
        request.openIn(page)
        page.windowCloseRequested.connect(self.close_now)
        page.geometryChangeRequested.connect(self._take_size)
        page.said.connect(self._hear)
        on_keys(self, ["Ctrl+W"], self.close)
        self._take_size(request.requestedGeometry() if size.width() else QRect(0, 0, 800, 700))
        placed = restore_place(self, self._name, preferences)
        if floats:
            # Set any earlier, it does not reach the page that is being adopted.
            page.loadFinished.connect(lambda: page.setBackgroundColor(Qt.GlobalColor.transparent))
            if not placed:
                corner = QGuiApplication.primaryScreen().availableGeometry().bottomRight()
                self.move(corner - self.rect().bottomRight() - _MARGIN)
        self.show()

    def close_now(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_close:
            remember_place(self, self._name, self._preferences)
        else:
            event.ignore()
            self._close_as_a_page()

    def _close_as_a_page(self) -> None:
        """So it gets its `pagehide`, by which the main window takes the panel back."""
        self.triggerPageAction(_Action.RequestClose)
        QTimer.singleShot(2000, self, self.close_now)

    def _float(self) -> None:
        self.setWindowFlags(_FLOATING)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)

    def _take_size(self, wanted: QRect) -> None:
        self.resize(wanted.size().expandedTo(_SMALLEST).boundedTo(self.screen().availableSize()))

    def _hear(self, message: FromServer) -> None:
        if message == Ask(type="drag"):
            self.windowHandle().startSystemMove()
