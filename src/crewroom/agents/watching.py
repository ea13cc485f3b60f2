"""Lets a call wait for work to move on, holding no transaction meanwhile."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from crewroom.agents.shapes import WORK_MOVED
from crewroom.kernel.calls import Call, Node, Visit
from crewroom.kernel.events import Event
from crewroom.kernel.refusals import Unavailable

Found = TypeVar("Found")


class Watches:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._open: set[asyncio.Event] = set()
        self.ending = False

    def end_all(self) -> None:
        """The node is stopping. A caller that is told to call again fares better than one cut off."""
        self.ending = True
        for moved in self._open:
            moved.set()

    @contextmanager
    def listening(self, workspace: str, matters: Callable[[Event | None], bool]) -> Iterator[asyncio.Event]:
        def hear(rung_for: str, signal: Event | None) -> None:
            if rung_for == workspace and matters(signal):
                moved.set()

        self._open.add(moved := asyncio.Event())
        try:
            with self._node.doorbell.listening(hear):
                yield moved
        finally:
            self._open.remove(moved)

    async def until(
        self, visit: Visit, look: Callable[[Call], Awaitable[Found | None]], *, at_least_every: float
    ) -> Found:
        with self.listening(visit.caller.workspace, _work_moved) as moved:
            while True:
                moved.clear()
                async with visit.call() as call:
                    if (found := await look(call)) is not None:
                        return found
                if self.ending:
                    raise Unavailable(
                        "stopping", "The server is restarting. Make this call again.", waiting=True
                    )
                with suppress(TimeoutError):
                    async with asyncio.timeout(at_least_every):
                        await moved.wait()


def _work_moved(signal: Event | None) -> bool:
    return signal is not None and signal.type == WORK_MOVED.name
