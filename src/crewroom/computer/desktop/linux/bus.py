"""The accessibility bus, on which programs describe their windows."""

from contextlib import ExitStack, suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from crewroom.computer.desktop.parts import Refused

Address = tuple[str, str]
"""A program's name on the bus, and an object's path."""

_PATIENCE_SECONDS = 5
_PROPERTIES = "org.freedesktop.DBus.Properties"
_LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")
_ENABLED = ("org.a11y.Status", "IsEnabled")


class Gone(Exception):
    """The object is no more, or lacks what was asked of it."""


class Bus:
    def __init__(self) -> None:
        self._open = ExitStack()
        try:
            session = self._open.enter_context(open_dbus_connection("SESSION"))
            (address,) = _call(session, _LAUNCHER, "org.a11y.Bus", "GetAddress")
            self._connection = self._open.enter_context(open_dbus_connection(address))
            # Qt and Firefox describe their windows only while this is on.
            if not _call(session, _LAUNCHER, _PROPERTIES, "Get", "ss", *_ENABLED)[0][1]:
                setting = (session, _LAUNCHER, _PROPERTIES, "Set", "ssv", *_ENABLED)
                _call(*setting, ("b", True))
                self._open.callback(_call, *setting, ("b", False))
        except (Gone, KeyError, OSError, RuntimeError, ValueError):
            self.close()
            raise Refused(
                "no_tree",
                "This desktop's accessibility bus cannot be reached. Use a screenshot and coordinates. "
                "A person can install at-spi2-core, and start Crewroom from inside the desktop's session.",
            ) from None

    def close(self) -> None:
        with suppress(Gone, Refused, OSError):
            self._open.close()

    def call(self, address: Address, interface: str, method: str, signature: str = "", *values: Any) -> Any:
        return _call(self._connection, address, f"org.a11y.atspi.{interface}", method, signature, *values)[0]

    def get(self, address: Address, interface: str, name: str) -> Any:
        asked = (f"org.a11y.atspi.{interface}", name)
        return _call(self._connection, address, _PROPERTIES, "Get", "ss", *asked)[0][1]

    def process_of(self, address: Address) -> int:
        bus = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
        return int(_call(self._connection, bus, bus[0], "GetConnectionUnixProcessID", "s", address[0])[0])


def _call(
    connection: Any, address: Address, interface: str, method: str, signature: str = "", *values: Any
) -> Any:
    try:
        where = DBusAddress(address[1], address[0], interface)
        message = new_method_call(where, method, signature or None, values)
        return unwrap_msg(connection.send_and_get_reply(message, timeout=_PATIENCE_SECONDS))
    except (DBusErrorResponse, ValueError):
        raise Gone from None
    except TimeoutError:
        raise Refused("not_answering", "The program is not answering. Try again in a moment.") from None
