"""The sign: a button that stays over every window. A click on it, or Escape, stops the agent."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref
from ctypes.wintypes import MSG

from crewroom.computer.desktop.parts import Box, Refused
from crewroom.computer.desktop.sign_words import sign_words

assert sys.platform == "win32"

from crewroom.computer.desktop.windows.api import gdi32, kernel32, user32

_WS_POPUP, _WS_VISIBLE = 0x80000000, 0x10000000
_WS_EX_TOPMOST, _WS_EX_TOOLWINDOW, _WS_EX_NOACTIVATE = 0x8, 0x80, 0x08000000
_WM_SETFONT, _WM_LBUTTONDOWN, _WM_HOTKEY = 0x30, 0x201, 0x312
_RELEASE_ESCAPE, _TAKE_ESCAPE = 0x8001, 0x8002
_HWND_TOPMOST, _SWP_NOACTIVATE = -1, 0x10
_VK_ESCAPE = 0x1B
_LANG_CHINESE, _FW_BOLD, _DEFAULT_CHARSET = 0x04, 700, 1
_RAISE_MS = 250
_PATIENCE_SECONDS = 2


class WindowsSign:
    """Its window and its hot key belong to a thread of its own, and go with the process."""

    def __init__(self, agent: str, stop: Callable[[], None]) -> None:
        is_chinese = kernel32.GetUserDefaultUILanguage() & 0x3FF == _LANG_CHINESE
        self._words = "  ·  ".join(sign_words(agent, chinese=is_chinese))
        self._size = 15 * user32.GetDpiForSystem() // 96
        width = self._size * (24 + len(agent))
        self._box = Box((user32.GetSystemMetrics(0) - width) // 2, 0, width, 2 * self._size + 4)
        self._stop, self._done, self._window = stop, threading.Event(), None
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        if not (self._done.wait(_PATIENCE_SECONDS) and self._window):
            raise Refused("no_display", "The sign could not be put on the screen, so the desktop stays shut.")

    def box(self) -> Box:
        return self._box

    def step_aside(self) -> None:
        bottom = user32.GetSystemMetrics(1) - 3 * self._box.height
        self._box = self._box._replace(top=0 if self._box.top else bottom)
        self._place()

    @contextmanager
    def passing_escape(self) -> Iterator[None]:
        self._tell(_RELEASE_ESCAPE)
        try:
            yield
        finally:
            self._tell(_TAKE_ESCAPE)

    def _tell(self, message: int) -> None:
        self._done.clear()
        user32.PostThreadMessageW(self._thread.native_id, message, 0, 0)
        self._done.wait(_PATIENCE_SECONDS)

    def _place(self) -> None:
        user32.SetWindowPos(self._window, _HWND_TOPMOST, *self._box, _SWP_NOACTIVATE)

    def _watch(self) -> None:
        kind = _WS_EX_TOPMOST | _WS_EX_TOOLWINDOW | _WS_EX_NOACTIVATE
        self._window = window = user32.CreateWindowExW(
            kind, "BUTTON", self._words, _WS_POPUP | _WS_VISIBLE, *self._box, None, None, None, None
        )
        font = gdi32.CreateFontW(
            -self._size, 0, 0, 0, _FW_BOLD, 0, 0, 0, _DEFAULT_CHARSET, 0, 0, 0, 0, "Segoe UI"
        )
        user32.SendMessageW(window, _WM_SETFONT, font or 0, 1)
        user32.SetTimer(None, 0, _RAISE_MS, None)
        user32.RegisterHotKey(None, 1, 0, _VK_ESCAPE)
        self._done.set()
        message = MSG()
        # However the sign goes, the agent must not go on without it.
        while user32.GetMessageW(byref(message), None, 0, 0) > 0 and user32.IsWindowVisible(window):
            if message.message in (_WM_LBUTTONDOWN, _WM_HOTKEY):
                break
            if message.message == _RELEASE_ESCAPE:
                user32.UnregisterHotKey(None, 1)
                self._done.set()
            elif message.message == _TAKE_ESCAPE:
                user32.RegisterHotKey(None, 1, 0, _VK_ESCAPE)
                self._done.set()
            elif message.hWnd:
                user32.DispatchMessageW(byref(message))
            else:
                self._place()
        if window:
            self._stop()
