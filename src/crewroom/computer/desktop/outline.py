"""A window's accessibility tree as indented lines, within bounds of size and time."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

from crewroom.computer.desktop.parts import MOST_CHILDREN, MOST_VALUE, Handle, Tree
from crewroom.computer.desktop.references import References, Target
from crewroom.computer.desktop.wording import with_state

MOST_CHARACTERS = 12_000
MOST_ELEMENTS = 3_000
MOST_DEPTH = 80
MOST_SECONDS = 15
_MORE = "… There is more. Use `find`, give the `ref` of a part, or take a screenshot."


class Outline:
    def __init__(self, tree: Tree, references: References, go_on: Callable[[], None]) -> None:
        self._tree, self._references, self._go_on = tree, references, go_on
        self._deadline = time.monotonic() + MOST_SECONDS
        self._visited: set[Handle] = set()
        self._is_cut = False

    def of(self, top: Target, find: str) -> str:
        lines, size = [], 0
        for depth, target in self._walk(top, 0):
            words = with_state(target.element, MOST_VALUE) if target is top else with_state(target.element)
            if find.casefold() not in words.casefold():
                continue
            lines.append(f"{'' if find else ' ' * depth}[{self._references.name(target)}] {words}")
            if (size := size + len(lines[-1]) + 1) > MOST_CHARACTERS:
                self._is_cut = True
                break
        return "\n".join([*(lines or ["No line has that text."]), *[_MORE] * self._is_cut])

    def _walk(self, target: Target, depth: int) -> Iterator[tuple[int, Target]]:
        element = target.element
        # The rest only lay others out.
        if element.name or element.value or element.states or element.clips or not depth:
            yield depth, target
            depth += 1
        if element.secret:
            return
        children = self._tree.children(target.path[-1])
        for handle in islice(children, MOST_CHILDREN):
            self._go_on()
            is_spent = len(self._visited) >= MOST_ELEMENTS or time.monotonic() > self._deadline
            if is_spent or len(target.trail) >= MOST_DEPTH:
                self._is_cut = True
                return
            if handle not in self._visited:
                self._visited.add(handle)
                if child := self._tree.read(handle):
                    yield from self._walk(Target(target.window, (*target.trail, (handle, child))), depth)
        self._is_cut |= next(children, None) is not None
