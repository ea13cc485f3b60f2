"""Windows and pixels, through Win32."""

import sys
import time
from contextlib import suppress
from ctypes import byref, create_unicode_buffer, sizeof
from ctypes.wintypes import DWORD, POINT, RECT

import psutil
from PIL import Image, ImageGrab

from crewroom.computer.desktop.parts import Box, Point, Window

assert sys.platform == "win32"

from crewroom.computer.desktop.windows.api import EachWindow, MouseInput, dwmapi, send, user32

# Left, top, width and height of all monitors together.
_SM_VIRTUAL_SCREEN = (76, 77, 78, 79)
_GA_ROOT = 2
_GWL_EXSTYLE = -20
_WS_EX_TOOLWINDOW, _WS_EX_TRANSPARENT = 0x80, 0x20
_DWMWA_CLOAKED = 14
_SW_RESTORE = 9
_WM_NULL, _SMTO_ABORTIFHUNG = 0, 2
_PATIENCE_MS = 2_000
# A sent message overtakes input that is waiting, so its answer shows only that the program is awake.
_INPUT_SECONDS = 0.03


def box_of(rect: RECT) -> Box:
    return Box(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)


class WindowsScreen:
    def box(self) -> Box:
        return Box(*map(user32.GetSystemMetrics, _SM_VIRTUAL_SCREEN))

    def capture(self) -> Image.Image:
        return ImageGrab.grab(include_layered_windows=True, all_screens=True)

    def windows(self) -> list[Window]:
        handles: list[int] = []

        def note(handle: int, _: int) -> bool:
            handles.append(handle)
            return True

        user32.EnumWindows(EachWindow(note), 0)
        found = [_describe(each) for each in handles if user32.IsWindowVisible(each) and not _is_unseen(each)]
        return [each for each in found if each.box.area]

    def window_at(self, point: Point) -> Window | None:
        handle = user32.WindowFromPoint(POINT(*point))
        return _describe(user32.GetAncestor(handle, _GA_ROOT)) if handle else None

    def active(self) -> Window | None:
        return _describe(handle) if (handle := user32.GetForegroundWindow()) else None

    def activate(self, window: Window) -> None:
        if user32.IsIconic(window.id):
            user32.ShowWindowAsync(window.id, _SW_RESTORE)
        # Only the process that sent the last input may choose the window in front.
        send(MouseInput())
        user32.SetForegroundWindow(window.id)

    def catch_up(self) -> None:
        time.sleep(_INPUT_SECONDS)
        if handle := user32.GetForegroundWindow():
            user32.SendMessageTimeoutW(handle, _WM_NULL, 0, 0, _SMTO_ABORTIFHUNG, _PATIENCE_MS, None)


def _is_unseen(handle: int) -> bool:
    """On another virtual desktop, suspended, or an overlay that clicks pass through."""
    cloaked = DWORD()
    dwmapi.DwmGetWindowAttribute(handle, _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return bool(cloaked.value or user32.GetWindowLongW(handle, _GWL_EXSTYLE) & _WS_EX_TRANSPARENT)


def _describe(handle: int) -> Window:
    title, rect, process, program = create_unicode_buffer(1_024), RECT(), DWORD(), ""
    user32.GetWindowTextW(handle, title, len(title))
    user32.GetWindowRect(handle, byref(rect))
    user32.GetWindowThreadProcessId(handle, byref(process))
    with suppress(psutil.Error, OSError):
        program = psutil.Process(process.value).name().removesuffix(".exe")
    is_a_tool = bool(user32.GetWindowLongW(handle, _GWL_EXSTYLE) & _WS_EX_TOOLWINDOW)
    shown, popup = not user32.IsIconic(handle), is_a_tool or not title.value
    return Window(handle, title.value, program, process.value, box_of(rect), shown, popup)
