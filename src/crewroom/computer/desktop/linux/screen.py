"""Windows and pixels, through X11 and the window manager's EWMH properties."""

import select
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from PIL import Image, ImageGrab
from Xlib import X, error
from Xlib.protocol.event import ClientMessage

from crewroom.computer.desktop.parts import Box, Point, Window

# A window manager lets a pager raise a window, where it may only flash a program's.
_AS_A_PAGER = 2
_PING_SECONDS = 3
_WITHOUT_PING_SECONDS = 0.05


class XScreen:
    def __init__(self, x: Any) -> None:
        self._x, self._root = x, x.screen().root
        self._pings = count(1)

    def is_managed(self) -> bool:
        return bool(self._property(self._root, "_NET_SUPPORTING_WM_CHECK"))

    def box(self) -> Box:
        return self._box(self._root)

    def capture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self._x.get_display_name())

    def windows(self) -> list[Window]:
        return list(self._by_frame().values())

    def window_at(self, point: Point) -> Window | None:
        frame = self._root.translate_coords(self._root, *point).child
        return self._by_frame().get(frame.id) if frame else None

    def active(self) -> Window | None:
        with suppress(error.XError):
            for client in self._property(self._root, "_NET_ACTIVE_WINDOW")[:1]:
                if client:
                    return self._describe(self._window(client), self._frame(self._window(client)))
        return None

    def activate(self, window: Window) -> None:
        self._tell_the_manager(self._message(window.id, "_NET_ACTIVE_WINDOW", _AS_A_PAGER, X.CurrentTime))

    def catch_up(self) -> None:
        """A program answers a ping only after the events that came before it."""
        self._hear_from_the_manager()
        ping, active = self._x.get_atom("_NET_WM_PING"), self.active()
        with suppress(error.XError):
            if active and ping in self._property(self._window(active.id), "WM_PROTOCOLS"):
                return self._ping(active.id, ping)
        return time.sleep(_WITHOUT_PING_SECONDS)

    def contents(self, window: Window) -> tuple[Box, Box]:
        """Without the window manager's decorations, and also without the shadow that GTK draws itself."""
        try:
            box = self._box(client := self._window(window.id))
            left, right, top, bottom = self._property(client, "_GTK_FRAME_EXTENTS") or (0, 0, 0, 0)
        except error.XError:
            return window.box, window.box
        return box, Box(box.left + left, box.top + top, box.width - left - right, box.height - top - bottom)

    def _hear_from_the_manager(self) -> None:
        """It holds clicks back while it is busy, as after a change of the keyboard's map."""
        question = "_NET_REQUEST_FRAME_EXTENTS"
        if self._x.get_atom(question) in self._property(self._root, "_NET_SUPPORTED"):
            probe = self._root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask)
            self._tell_the_manager(self._message(probe.id, question))
            self._await(lambda event: event.type == X.PropertyNotify and event.window.id == probe.id)
            probe.destroy()

    def _ping(self, client: int, ping: int) -> None:
        def settles_it(event: Any) -> bool:
            if event.type in (X.UnmapNotify, X.PropertyNotify):
                return not (now := self.active()) or now.id != client
            return bool(event.type == X.ClientMessage and list(event.data[1][:3]) == asked)

        asked = [ping, next(self._pings), client]
        # GTK sends its answer with the first mask, and Qt with the second.
        answers = X.SubstructureNotifyMask | X.StructureNotifyMask
        self._root.change_attributes(event_mask=answers | X.PropertyChangeMask)
        self._window(client).send_event(
            self._message(client, "WM_PROTOCOLS", *asked), 0, 0, error.CatchError()
        )
        self._await(settles_it)
        self._root.change_attributes(event_mask=X.NoEventMask)

    def _await(self, is_the_answer: Callable[[Any], bool]) -> None:
        deadline = time.monotonic() + _PING_SECONDS
        while (left := deadline - time.monotonic()) > 0:
            self._x.flush()
            if not self._x.pending_events():
                select.select([self._x], [], [], left)
            elif is_the_answer(self._x.next_event()):
                return

    def _tell_the_manager(self, message: Any) -> None:
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._x.sync()

    def _by_frame(self) -> dict[int, Window]:
        """By the id of the root's child that holds it, the front one first."""
        clients, found = {}, {}
        for client in map(self._window, self._property(self._root, "_NET_CLIENT_LIST")):
            # A window can close at any moment.
            with suppress(error.XError):
                clients[self._frame(client).id] = client
        for frame in reversed(self._root.query_tree().children):
            with suppress(error.XError):
                if frame.id in clients:
                    found[frame.id] = self._describe(clients[frame.id], frame)
                elif self._is_a_popup(frame):
                    process = next(iter(self._property(frame, "_NET_WM_PID")), 0)
                    found[frame.id] = Window(frame.id, "", "", process, self._box(frame), popup=True)
        return found

    def _is_a_popup(self, window: Any) -> bool:
        attributes = window.get_attributes()
        return bool(attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput)

    def _describe(self, client: Any, frame: Any) -> Window:
        title = self._text(client, "_NET_WM_NAME") or self._text(client, "WM_NAME")
        program = self._text(client, "WM_CLASS").rstrip("\0").rpartition("\0")[2]
        process = next(iter(self._property(client, "_NET_WM_PID")), 0)
        hidden = self._x.get_atom("_NET_WM_STATE_HIDDEN") in self._property(client, "_NET_WM_STATE")
        shown = not hidden and client.get_attributes().map_state == X.IsViewable
        return Window(client.id, title, program, process, self._box(frame), shown)

    def _frame(self, window: Any) -> Any:
        while (parent := window.query_tree().parent) and parent.id != self._root.id:
            window = parent
        return window

    def _box(self, window: Any) -> Box:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, size.width, size.height)

    def _window(self, number: int) -> Any:
        return self._x.create_resource_object("window", number)

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self._x.get_atom(name), X.AnyPropertyType, 0, 1_024)
        return found.value if found else ()

    def _text(self, window: Any, name: str) -> str:
        value = self._property(window, name)
        return value.decode(errors="replace") if isinstance(value, bytes) else ""

    def _message(self, window: int, kind: str, *values: int) -> Any:
        data = (32, [*values, *[0] * (5 - len(values))])
        return ClientMessage(window=window, client_type=self._x.get_atom(kind), data=data)
