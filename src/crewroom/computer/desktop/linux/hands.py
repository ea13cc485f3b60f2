"""The pointer and the keyboard, through XTEST."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from Xlib import XK, X

from crewroom.computer.desktop.linux.screen import XScreen
from crewroom.computer.desktop.parts import Button, Point, Refused

_BUTTONS = {"left": 1, "right": 3}
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 4, 5, 6, 7
_X_NAMES = {
    **{"ctrl": "Control_L", "alt": "Alt_L", "shift": "Shift_L", "super": "Super_L", "enter": "Return"},
    **{"backspace": "BackSpace", "pageup": "Prior", "pagedown": "Next", "space": "space", "plus": "plus"},
    **{"caps": "Caps_Lock", "\n": "Return", "\t": "Tab"},
}
_UNICODE_KEYSYMS = 0x01000000
# XKB keeps the number of the layout in use in these bits of the state.
_LAYOUT_BITS = 0x6000


def _keysym(key: str) -> int:
    if key in _X_NAMES or len(key) > 1:
        return int(XK.string_to_keysym(_X_NAMES.get(key, key.capitalize())))
    return ord(key) if ord(key) < 0x100 else _UNICODE_KEYSYMS + ord(key)


class XHands:
    def __init__(self, x: Any, screen: XScreen) -> None:
        self._x, self._screen = x, screen

    def move(self, point: Point) -> Point:
        self._x.xtest_fake_input(X.MotionNotify, x=point[0], y=point[1])
        pointer = self._x.screen().root.query_pointer()
        return pointer.root_x, pointer.root_y

    def holding(self, button: Button) -> AbstractContextManager[None]:
        return _held(self._x, X.ButtonPress, _BUTTONS[button])

    def scroll(self, down: int, right: int) -> None:
        wheel = [_WHEEL_DOWN] * down + [_WHEEL_UP] * -down + [_WHEEL_RIGHT] * right + [_WHEEL_LEFT] * -right
        for button in wheel:
            with _held(self._x, X.ButtonPress, button):
                pass

    def press(self, chord: list[str]) -> None:
        with self._keyboard() as keyboard:
            keyboard.press(*chord)

    @contextmanager
    def typing(self) -> Iterator[Callable[[str], None]]:
        with self._keyboard() as keyboard:
            yield keyboard.press

    @contextmanager
    def _keyboard(self) -> Iterator["_Keyboard"]:
        state = self._x.screen().root.query_pointer().mask
        keyboard = _Keyboard(self._x, self._screen, is_first_layout=not state & _LAYOUT_BITS)
        with ExitStack() as undo:
            undo.callback(keyboard.give_back)
            if state & X.LockMask:
                keyboard.press("caps")
                undo.callback(keyboard.press, "caps")
            yield keyboard


class _Keyboard:
    """A character that no key has is put on an unused one for a moment."""

    def __init__(self, x: Any, screen: XScreen, *, is_first_layout: bool) -> None:
        self._x, self._screen, self._is_first_layout = x, screen, is_first_layout
        first, last = x.display.info.min_keycode, x.display.info.max_keycode
        rows = dict(enumerate(x.get_keyboard_mapping(first, last - first + 1), first))
        self._plain = {row[0]: code for code, row in reversed(rows.items())}
        self._shifted = {row[1]: code for code, row in reversed(rows.items())}
        self._unused = [code for code, row in rows.items() if not any(row) and code > first]
        self._borrowed: dict[int, int] = {}
        self._changed: set[int] = set()

    def press(self, *keys: str) -> None:
        codes = [code for key in keys for code in self._codes(key)]
        with ExitStack() as held:
            for code in dict.fromkeys(codes):
                held.enter_context(_held(self._x, X.KeyPress, code))

    def give_back(self) -> None:
        self._let_go()
        for code in self._changed:
            self._x.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
        self._x.sync()

    def _codes(self, key: str) -> list[int]:
        keysym = _keysym(key)
        if self._is_first_layout or len(key) > 1 or key in _X_NAMES:
            if keysym in self._plain:
                return [self._plain[keysym]]
            if keysym in self._shifted:
                return [self._plain[_keysym("shift")], self._shifted[keysym]]
        if keysym not in self._borrowed:
            self._borrow(keysym)
        return [self._borrowed[keysym]]

    def _borrow(self, keysym: int) -> None:
        if not self._unused:
            raise Refused("cannot_type", "The keyboard's layout has no key free for that character.")
        if len(self._borrowed) == len(self._unused):
            self._let_go()
        self._borrowed[keysym] = code = self._unused[len(self._borrowed)]
        self._changed.add(code)
        self._x.change_keyboard_mapping(code, [(keysym, keysym)])

    def _let_go(self) -> None:
        if self._borrowed:
            # A program looks a key's meaning up when it gets round to the key.
            self._screen.catch_up()
        self._borrowed.clear()


@contextmanager
def _held(x: Any, press: int, code: int) -> Iterator[None]:
    # It leaves with the next request, so a busy moment here cannot make a key repeat.
    x.xtest_fake_input(press, code)
    try:
        yield
    finally:
        x.xtest_fake_input(X.KeyRelease if press == X.KeyPress else X.ButtonRelease, code)
        x.sync()
