"""The sign: a strip that stays over every window. A click on it, or Escape, stops the agent."""

import os
import select
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from PIL import Image, ImageDraw, ImageFont
from Xlib import XK, X, display, error

from crewroom.computer.desktop.parts import Box, busy
from crewroom.computer.desktop.sign_words import sign_words

_CHINESE_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc")
_RED = "#b42318"
_RAISE_SECONDS = 0.25
# The agent may be holding Shift at that moment, and Caps Lock or Num Lock may be on.
_STATES = [a | b | c for a in (0, X.ShiftMask) for b in (0, X.LockMask) for c in (0, X.Mod2Mask)]


class XSign:
    """It has a connection and a thread of its own, so that it answers while the hands are busy."""

    def __init__(self, name: str, agent: str, stop: Callable[[], None]) -> None:
        self._x = x = display.Display(name)
        self._root, self._stop = x.screen().root, stop
        self._lock, self._closed = threading.Lock(), False
        self._monitor = self._first_monitor()
        self._picture = _drawn(agent, max(15, self._monitor.height // 64))
        width, height = self._picture.size
        self._box = Box(self._monitor.middle[0] - width // 2, self._monitor.top, width, height)
        self._window = self._root.create_window(
            *self._box,
            *(0, X.CopyFromParent),
            override_redirect=True,
            event_mask=X.ExposureMask | X.ButtonPressMask,
        )
        self._claim()
        self._window.set_wm_name("Desktop in use")
        self._pen = self._window.create_gc()
        self._escape = x.keysym_to_keycode(XK.string_to_keysym("Escape"))
        self._window.map()
        self._paint()
        self._grab()
        threading.Thread(target=self._watch, daemon=True).start()

    def box(self) -> Box:
        return self._box

    def step_aside(self) -> None:
        top, bottom = self._monitor.top, self._monitor.corners[3] - self._box.height
        with self._lock:
            self._box = self._box._replace(top=bottom if self._box.top == top else top)
            self._window.configure(y=self._box.top)
            self._x.sync()

    @contextmanager
    def passing_escape(self) -> Iterator[None]:
        with self._lock:
            self._root.ungrab_key(self._escape, X.AnyModifier)
            self._x.sync()
        try:
            yield
        finally:
            with self._lock:
                self._grab()

    def close(self) -> None:
        with self._lock, suppress(error.ConnectionClosedError):
            self._closed = True
            self._window.destroy()
            self._x.sync()

    def _first_monitor(self) -> Box:
        if self._x.has_extension("XINERAMA"):
            for monitor in self._x.xinerama_query_screens().screens:
                return Box(monitor.x, monitor.y, monitor.width, monitor.height)
        return Box(0, 0, self._x.screen().width_in_pixels, self._x.screen().height_in_pixels)

    def _claim(self) -> None:
        """Two Crewrooms may share a display."""
        selection = self._x.get_atom("_CREWROOM_DESKTOP")
        self._x.grab_server()
        if is_free := not self._x.get_selection_owner(selection):
            self._window.set_selection_owner(selection, X.CurrentTime)
        self._x.ungrab_server()
        self._x.sync()
        if not is_free:
            raise busy()

    def _grab(self) -> None:
        for state in _STATES:
            self._root.grab_key(
                self._escape, state, False, X.GrabModeAsync, X.GrabModeAsync, error.CatchError()
            )
        self._x.sync()

    def _paint(self) -> None:
        width, height = self._picture.size
        for top in range(height):
            row = self._picture.crop((0, top, width, top + 1)).tobytes("raw", "BGRX")
            self._window.put_image(
                self._pen, 0, top, width, 1, X.ZPixmap, self._x.screen().root_depth, 0, row
            )

    def _watch(self) -> None:
        # However the sign goes, the agent must not go on without it.
        with suppress(error.ConnectionClosedError):
            while not self._is_pressed():
                select.select([self._x], [], [], _RAISE_SECONDS)
        if not self._closed:
            self._stop()

    def _is_pressed(self) -> bool:
        with self._lock:
            if self._closed:
                return True
            self._window.configure(stack_mode=X.Above)
            self._x.sync()
            while self._x.pending_events():
                event = self._x.next_event()
                if event.type == X.KeyPress or (event.type == X.ButtonPress and event.detail == X.Button1):
                    return True
                if event.type == X.Expose:
                    self._paint()
            self._x.flush()
            return False


def _drawn(agent: str, size: int) -> Image.Image:
    font, has_chinese = _font(size)
    language = next(filter(None, map(os.getenv, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    news, stop = sign_words(agent, chinese=has_chinese and language.startswith("zh"))
    button, height, gap = int(font.getlength(news)) + 2 * size, 2 * size + 4, size // 3
    picture = Image.new("RGB", (button + int(font.getlength(stop)) + 2 * size, height), _RED)
    draw = ImageDraw.Draw(picture)
    draw.text((size, height / 2), news, "white", font, anchor="lm")
    draw.rounded_rectangle((button, gap, picture.width - gap, height - gap - 1), gap, "white")
    draw.text(((button + picture.width - gap) / 2, height / 2), stop, _RED, font, anchor="mm")
    return picture


def _font(size: int) -> tuple[ImageFont.FreeTypeFont | ImageFont.ImageFont, bool]:
    for name in _CHINESE_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size), True
    return ImageFont.load_default(size), False
