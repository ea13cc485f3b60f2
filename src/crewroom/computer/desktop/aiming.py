"""Finds where an action lands, and refuses if that is no longer what the agent was shown."""

import time
from collections.abc import Callable

from crewroom.computer.desktop.own_windows import is_crewroom, keep_out
from crewroom.computer.desktop.parts import Box, Desktop, Element, Point, Refused, Window
from crewroom.computer.desktop.pictures import Screenshot
from crewroom.computer.desktop.references import References, Target, likeness, stale
from crewroom.computer.desktop.wording import of_element, of_window

_PATIENCE_SECONDS = 2


def soon(is_so: Callable[[], object]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def id_of(window: Window | None) -> int | None:
    return window.id if window else None


class Aim:
    def __init__(self, desktop: Desktop, references: References) -> None:
        self._screen, self._tree, self._sign = desktop.screen, desktop.tree, desktop.sign
        self._references = references
        self._restless: tuple[Screenshot, Box] | None = None
        """The place that was last refused for having changed, and in which screenshot."""

    def current(self, ref: str) -> Target:
        """As it is now."""
        then = self._references.target(ref)
        same = (then.window.id, then.window.process)
        window = next((each for each in self._screen.windows() if (each.id, each.process) == same), None)
        if window is None:
            raise stale(ref, "is gone, since its window has closed")
        keep_out(window)
        if not then.trail:
            return Target(window)
        if (element := self._tree.read(then.path[-1])) is None:
            raise stale(ref, "is gone, or no longer on show")
        if likeness(element) != likeness(then.element):
            raise stale(ref, f"has changed into {of_element(element)}")
        return Target(window, (*then.trail[:-1], (then.path[-1], element)))

    def element(self, ref: str) -> Element:
        target = self.current(ref)
        if not target.trail:
            raise Refused("not_an_element", f"{ref} is a window. Read its tree, and pick an element.")
        if "disabled" in target.element.states:
            raise Refused("disabled", f"{of_element(target.element)} is disabled, so nothing was done.")
        return target.element

    def at_element(self, ref: str) -> Point:
        self.element(ref)
        target = self.current(ref)
        window = target.window
        if not window.shown:
            raise Refused("covered", f"{of_window(window)} is minimised or elsewhere. Use `focus` first.")
        point = self._middle(ref, target)
        if self._sign.box().holds(point):
            self._sign.step_aside()
        there = self._past_crewroom(point, window)
        is_in_a_menu = any(element.pops_up for _, element in target.trail[:-1])
        if there and there.popup and there.process == window.process and is_in_a_menu:
            return point
        if id_of(there) != window.id:
            cover = of_window(there) if there else "something else"
            raise Refused(
                "covered", f"{ref} is under {cover}, so nothing was done. Close that, or use `focus` first."
            )
        if self._tree.is_covered(window, target.path, point):
            raise Refused("covered", f"{ref} is under another part of its window, so nothing was done.")
        return point

    def at_pixel(self, shot: Screenshot | None, x: int, y: int) -> Point:
        if shot is None:
            raise Refused("no_screenshot", "Coordinates are those of a screenshot. Take one first.")
        point = shot.on_screen(x, y)
        if self._sign.box().holds(point):
            raise Refused("sign", "That is the sign with which a person stops you. It is not yours to use.")
        then = shot.windows_at(point)
        keep_out(then[0] if then else None)
        there = self._past_crewroom(point, then[0] if then else None)
        now = [each for each in self._screen.windows() if each.shown and each.box.holds(point)]
        keep_out(there)
        if _down_to(there, then) != _down_to(there, now):
            raise Refused(
                "screen_changed",
                "A window there has moved, opened or closed since the last screenshot, so nothing was done. "
                "Take another.",
            )
        self._require_same_look(shot, point, there)
        return point

    def require_uncovered(self, window: Window, shot: Screenshot | None) -> None:
        """A lock screen or a launcher takes the keys, while the window under it still counts as active."""
        over = self._screen.window_at(window.box.within(self._screen.box()).middle)
        known = [id_of(each) for each in shot.windows] if shot else []
        if over and over.popup and over.process != window.process and over.id not in known:
            raise Refused(
                "focus_moved",
                "Something has opened over the window, so nothing was typed. Take a screenshot.",
            )

    def _require_same_look(self, shot: Screenshot, point: Point, there: Window | None) -> None:
        spot = shot.spot(point).within(there.box if there else shot.part)
        if not shot.differs(spot, self._screen.capture(), self._screen.box()):
            self._restless = None
            return
        # A video never holds still, so whoever has looked again and still means that place is believed.
        if self._restless and self._restless[0] is not shot and self._restless[1].holds(point):
            return
        self._restless = shot, spot
        raise Refused(
            "screen_changed",
            "What is at that place has changed since the last screenshot, so nothing was done. Take another.",
        )

    def bring_forward(self, window: Window) -> None:
        self._screen.activate(window)
        if not soon(lambda: id_of(self._screen.active()) == window.id):
            raise Refused(
                "not_focused", f"{of_window(window)} did not come to the front. It may have a dialog open."
            )

    def _middle(self, ref: str, target: Target) -> Point:
        """Of the part that is on show."""
        box = self._tree.box(target.window, target.path).within(self._screen.box())
        for depth in range(len(target.trail) - 1, 0, -1):
            above = target.trail[depth - 1][1]
            if above.pops_up:
                break
            if above.clips:
                box = box.within(self._tree.box(target.window, target.path[:depth]))
        if not box.area:
            raise Refused("out_of_view", f"{ref} is out of view, so nothing was done. Scroll to it first.")
        return box.middle

    def _past_crewroom(self, point: Point, meant: Window | None) -> Window | None:
        """A person who approves a call on this screen brings Crewroom to the front by doing so."""
        if meant and not meant.popup and is_crewroom(self._screen.window_at(point)):
            self.bring_forward(meant)
            soon(lambda: not is_crewroom(self._screen.window_at(point)))
            self._screen.catch_up()
        there = self._screen.window_at(point)
        keep_out(there)
        return there


def _down_to(there: Window | None, windows: list[Window]) -> list[object]:
    """Those in front of it let clicks through, as a shadow does."""
    ids = [each.id for each in windows]
    last = ids.index(there.id) + 1 if there and there.id in ids else len(ids)
    return [(each.id, each.box) for each in windows[:last]]
