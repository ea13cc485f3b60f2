"""A node's background work. Each job can be cut off at any moment, and any node can take it up."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NoReturn, Protocol

import asyncpg

from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import upkeep
from crewroom.kernel import idempotency
from crewroom.kernel.calls import Node
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.events import EVERY_WORKSPACE, Event
from crewroom.people import workspaces
from crewroom.people.shapes import PRESENCE_MOVED

_SWEEP_SECONDS = 2
_log = logging.getLogger(__name__)


class ComputerLink(Protocol):
    computer: str
    workspace: str
    """Every workspace, for the built-in computer."""

    async def give_orders(self, workspace: str) -> None: ...

    def workspaces(self) -> set[str]: ...

    def replace(self) -> None: ...


@contextmanager
def tried_again_later(job: str) -> Iterator[None]:
    try:
        yield
    except (*CONNECTION_LOST, asyncpg.DeadlockDetectedError) as error:
        _log.warning("%s failed (%s), and will be tried again.", job, error)
    except Exception:
        _log.exception("%s failed, and will be tried again.", job)


async def every(seconds: float, job: str, work: Callable[[], Awaitable[None]]) -> NoReturn:
    while True:
        with tried_again_later(job):
            await work()
        await asyncio.sleep(seconds)


async def forget_old_keys(node: Node) -> None:
    for workspace in (await workspaces.ids_by_slug(node)).values():
        async with node.change(workspace) as change:
            await idempotency.forget_old(change)


class Dispatcher:
    """Tends open requests and gives the linked computers their orders, when rung and every few seconds."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._due: set[str] = set()
        self._rung = asyncio.Event()
        self._ordering = asyncio.Lock()
        self._links: dict[str, ComputerLink] = {}

    def hear(self, workspace: str, signal: Event | None) -> None:
        if signal and signal.type in (WORK_MOVED.name, PRESENCE_MOVED.name):
            self._due.add(workspace)
            self._rung.set()

    def look_everywhere(self) -> None:
        self._due.add(EVERY_WORKSPACE)
        self._rung.set()

    @asynccontextmanager
    async def handing_over_to(self, link: ComputerLink) -> AsyncIterator[None]:
        """No turn starts while a new link takes stock, or it would find that turn lost."""
        async with self._ordering:
            if older := self._links.get(link.computer):
                older.replace()
            self._links[link.computer] = link
            yield
        self.look_everywhere()

    def forget(self, link: ComputerLink) -> None:
        if self._links.get(link.computer) is link:
            del self._links[link.computer]

    async def _give_orders(self, workspace: str) -> None:
        for computer in [*self._links]:
            with tried_again_later("Starting turns"):
                async with self._ordering:
                    link = self._links.get(computer)
                    if link and link.workspace in (workspace, EVERY_WORKSPACE):
                        await link.give_orders(workspace)

    async def sweep(self) -> NoReturn:
        while True:
            self.look_everywhere()
            await asyncio.sleep(_SWEEP_SECONDS)

    async def run(self) -> NoReturn:
        while True:
            await self._rung.wait()
            self._rung.clear()
            due, self._due = self._due, set()
            if EVERY_WORKSPACE in due:
                due.update(*(link.workspaces() for link in self._links.values()))
                with tried_again_later("Looking for open requests"):
                    due.update(await upkeep.busy_workspaces(self._node))
            for workspace in due - {EVERY_WORKSPACE}:
                await self._give_orders(workspace)
                with tried_again_later("Tending requests"):
                    await upkeep.tend(self._node, workspace)
