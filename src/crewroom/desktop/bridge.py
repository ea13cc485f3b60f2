"""The line between a page and the app.

Qt's channel lives in a script world that no page can reach. A page of the server, or one of the app's own,
gets one function, whose messages cross to that world as DOM events.
"""

import json

from PySide6.QtCore import QFile, QIODevice, QObject, Signal, Slot
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile, QWebEngineScript

_PAGES_WORLD = QWebEngineScript.ScriptWorldId.MainWorld.value
_OUR_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld.value

_SEND = """
globalThis.crewroomDesktop = {
  send: (message) =>
    dispatchEvent(new CustomEvent("crewroom:to-desktop", { detail: JSON.stringify(message) })),
};
"""
_RELAY = """
const ready = new Promise((resolve) => new QWebChannel(qt.webChannelTransport, resolve));
addEventListener("crewroom:to-desktop", async ({ detail }) => {
  (await ready).objects.line.receive(location.origin, String(detail));
});
"""


class Line(QObject):
    heard = Signal(str, str)
    """The sender's origin, and its message."""

    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self._page = page
        # The channel offers a page every slot and signal of what it is given.
        self._door = _Door(self)
        channel = QWebChannel(page)
        channel.registerObject("line", self._door)
        page.setWebChannel(channel, _OUR_WORLD)

    def tell(self, message: dict[str, object]) -> None:
        event = f'new CustomEvent("crewroom:from-desktop", {{ detail: {json.dumps(message)} }})'
        self._page.runJavaScript(f"dispatchEvent({event})", _PAGES_WORLD)


class _Door(QObject):
    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._line = line

    @Slot(str, str)
    def receive(self, origin: str, text: str) -> None:
        self._line.heard.emit(origin, text)


def offer_to(origin: str | None, profile: QWebEngineProfile) -> None:
    """From now on, pages of this origin alone get the bridge, beside the app's own."""
    library = QFile(":/qtwebchannel/qwebchannel.js")
    library.open(QIODevice.OpenModeFlag.ReadOnly)
    relay = bytes(library.readAll().data()).decode() + _RELAY
    trusted = f'location.origin === {json.dumps(origin)} || location.protocol === "data:"'
    profile.scripts().clear()
    for world, source in (_PAGES_WORLD, _SEND), (_OUR_WORLD, relay):
        script = QWebEngineScript()
        script.setSourceCode(f"if ({trusted}) (() => {{{source}}})();")
        script.setWorldId(world)
        script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
        profile.scripts().insert(script)
