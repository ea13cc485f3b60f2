"""The pointer and the keyboard, through SendInput."""

import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref
from ctypes.wintypes import POINT

from crewroom.computer.desktop.parts import Button, Point, Refused
from crewroom.wire.desktop import FUNCTION_KEYS

assert sys.platform == "win32"

from crewroom.computer.desktop.windows.api import KeyInput, MouseInput, send, user32

_DOWN_AND_UP = {"left": (0x2, 0x4), "right": (0x8, 0x10)}
_SM_SWAPBUTTON = 23
_WHEEL, _SIDEWAYS_WHEEL, _NOTCH = 0x800, 0x1000, 120
_EXTENDED, _KEY_UP, _UNICODE = 0x1, 0x2, 0x4
_PLAIN_KEYS = {
    **{"backspace": 0x08, "tab": 0x09, "enter": 0x0D, "shift": 0x10, "ctrl": 0x11, "alt": 0x12},
    **{"escape": 0x1B, "space": 0x20, "plus": 0x6B},
    **{name: code for code, name in enumerate(FUNCTION_KEYS, 0x70)},
}
# Without the flag, most of these would be the number pad's.
_EXTENDED_KEYS = {
    **{"pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "insert": 0x2D, "delete": 0x2E},
    **{"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "super": 0x5B, "menu": 0x5D},
}
_SHIFT_STATES = {0x100: "shift", 0x200: "ctrl", 0x400: "alt"}


class WindowsHands:
    def move(self, point: Point) -> Point:
        if not (user32.SetCursorPos(*point) and user32.GetCursorPos(byref(now := POINT()))):
            raise _blocked()
        return now.x, now.y

    @contextmanager
    def holding(self, button: Button) -> Iterator[None]:
        # These flags name the physical buttons, which a left-handed person has swapped.
        is_left = (button == "left") != bool(user32.GetSystemMetrics(_SM_SWAPBUTTON))
        down, up = _DOWN_AND_UP["left" if is_left else "right"]
        with _held(MouseInput(flags=down), MouseInput(flags=up)):
            yield

    def scroll(self, down: int, right: int) -> None:
        for wheel, notches in ((_WHEEL, -down), (_SIDEWAYS_WHEEL, right)):
            if notches and not send(MouseInput(data=notches * _NOTCH & 0xFFFFFFFF, flags=wheel)):
                raise _blocked()

    def press(self, chord: list[str]) -> None:
        with ExitStack() as held:
            for code in dict.fromkeys([code for key in chord for code in _codes(key)]):
                flags = _EXTENDED * (code in _EXTENDED_KEYS.values())
                scan = user32.MapVirtualKeyW(code, 0)
                held.enter_context(_held(KeyInput(code, scan, flags), KeyInput(code, scan, flags | _KEY_UP)))

    @contextmanager
    def typing(self) -> Iterator[Callable[[str], None]]:
        yield self._type

    def _type(self, character: str) -> None:
        if character in "\n\t":
            return self.press(["enter" if character == "\n" else "tab"])
        for (unit,) in struct.iter_unpack("<H", character.encode("utf-16-le")):
            with _held(KeyInput(0, unit, _UNICODE), KeyInput(0, unit, _UNICODE | _KEY_UP)):
                pass
        return None


def _codes(key: str) -> list[int]:
    if code := _PLAIN_KEYS.get(key) or _EXTENDED_KEYS.get(key):
        return [code]
    # A letter's or a digit's code is the same in every layout.
    if key.isalnum():
        return [ord(key.upper())]
    if (found := user32.VkKeyScanW(key)) == -1:
        raise Refused("cannot_type", f"The keyboard's layout has no key for {key}.")
    return [*(_PLAIN_KEYS[name] for bit, name in _SHIFT_STATES.items() if found & bit), found & 0xFF]


@contextmanager
def _held(down: MouseInput | KeyInput, up: MouseInput | KeyInput) -> Iterator[None]:
    if not send(down):
        raise _blocked()
    try:
        yield
    finally:
        send(up)


def _blocked() -> Refused:
    return Refused("input_blocked", "Windows took no input. The screen may be locked, or asking a person.")
