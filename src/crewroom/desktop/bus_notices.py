"""Notifications on Linux, by the Desktop Notifications specification. They need no tray."""

import logging
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from PySide6.QtCore import QSocketNotifier

from crewroom.desktop import icons
from crewroom.desktop.notices import Notice, Notices
from crewroom.desktop.preferences import folder
from crewroom.desktop.words import Words

_log = logging.getLogger(__name__)

_NAME = "org.freedesktop.Notifications"
_SERVICE = DBusAddress("/org/freedesktop/Notifications", bus_name=_NAME, interface=_NAME)
_HINTS = {"desktop-entry": ("s", "crewroom"), "category": ("s", "im.received")}
_USUAL_TIME = -1


class BusNotices:
    """No call waits for its answer, so a service that hangs cannot freeze the window."""

    def __init__(self, words: Words, otherwise: Notices) -> None:
        self._words, self._otherwise = words, otherwise
        self._shown: dict[int, Notice] = {}
        self._awaited: dict[int, Callable[[Any], None]] = {}
        self._icon = folder() / "icon.png"
        icons.picture(128).save(str(self._icon))
        try:
            self._bus = open_dbus_connection()
        except (KeyError, OSError, RuntimeError, ValueError):
            self._bus = None
            _log.warning("There is no session bus, so notifications show only beside the tray icon.")
            return
        self._readable = QSocketNotifier(self._bus.sock.fileno(), QSocketNotifier.Type.Read)
        self._readable.activated.connect(self._read)
        self._bus.send(message_bus.AddMatch(MatchRule(type="signal", sender=_NAME, interface=_NAME)))

    def show(self, notice: Notice) -> None:
        self._call("GetCapabilities", None, (), partial(self._notify, notice))

    def withdraw(self, tag: str) -> None:
        if number := self._number_of(tag):
            self._call("CloseNotification", "u", (number,), lambda _: None)

    def _notify(self, notice: Notice, capabilities: list[str] | None) -> None:
        if capabilities is None:
            return self._otherwise.show(notice)
        body = escape(notice.body, quote=False) if "body-markup" in capabilities else notice.body
        fields = ("Crewroom", self._number_of(notice.tag), str(self._icon), notice.title, body)
        rest = (["default", self._words("show")], _HINTS, _USUAL_TIME)
        return self._call("Notify", "susssasa{sv}i", fields + rest, partial(self._note, notice))

    def _note(self, notice: Notice, number: int | None) -> None:
        if number:
            self._shown[number] = notice

    def _number_of(self, tag: str) -> int:
        return next((number for number, notice in self._shown.items() if notice.tag == tag), 0)

    def _call(
        self, method: str, signature: str | None, body: tuple[object, ...], then: Callable[[Any], None]
    ) -> None:
        """`then` gets the answer, or None if there is no service."""
        if self._bus is None:
            return then(None)
        serial = next(self._bus.outgoing_serial)
        self._awaited[serial] = then
        self._bus.send(new_method_call(_SERVICE, method, signature, body), serial=serial)
        return None

    def _read(self) -> None:
        while self._bus:
            try:
                self._take(self._bus.receive(timeout=0))
            except TimeoutError:
                return
            except OSError:
                self._readable.setEnabled(False)
                self._bus = None

    def _take(self, message: Any) -> None:
        fields, kind = message.header.fields, message.header.message_type
        if then := self._awaited.pop(fields.get(HeaderFields.reply_serial), None):
            then(message.body[0] if kind == MessageType.method_return and message.body else None)
        elif fields.get(HeaderFields.member) == "NotificationClosed":
            self._shown.pop(message.body[0], None)
        elif fields.get(HeaderFields.member) == "ActionInvoked" and message.body[0] in self._shown:
            self._shown[message.body[0]].clicked()
