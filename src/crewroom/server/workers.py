"""A node's background work. Each job can be cut off at any moment, and any node can take it up."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import NoReturn, Protocol

from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import upkeep
from crewroom.kernel import idempotency, shares
from crewroom.kernel.calls import Node
from crewroom.kernel.events import EVERY_WORKSPACE, Event
from crewroom.kernel.outages import PASSING
from crewroom.people import workspaces
from crewroom.people.shapes import PRESENCE_MOVED

_SWEEP_SECONDS = 2
# For a workspace that waits on a lock, after which the others go ahead on the computer that they share.
_PATIENCE_SECONDS = 2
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
    except PASSING as error:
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


@dataclass
class _Ordering:
    """Of one computer."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    under_way: set[asyncio.Task[None]] = field(default_factory=set)


class Dispatcher:
    """Tends open requests and gives the linked computers their orders, when rung and every few seconds."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._due: set[str] = set()
        self._rung = asyncio.Event()
        self._tending: dict[str, asyncio.Task[None]] = {}
        self._ordering: defaultdict[str, _Ordering] = defaultdict(_Ordering)
        self._links: dict[str, ComputerLink] = {}

    @property
    def computers(self) -> int:
        return len(self._links)

    def hear(self, workspace: str, signal: Event | None) -> None:
        if signal and signal.type in (WORK_MOVED.name, PRESENCE_MOVED.name):
            self.look_at(workspace)

    def look_at(self, workspace: str) -> None:
        self._due.add(workspace)
        self._rung.set()

    def look_everywhere(self) -> None:
        self.look_at(EVERY_WORKSPACE)

    @asynccontextmanager
    async def handing_over_to(self, link: ComputerLink) -> AsyncIterator[None]:
        """No turn starts while a new link takes stock, or it would find that turn lost."""
        ordering = self._ordering[link.computer]
        async with ordering.lock:
            if ordering.under_way:
                await asyncio.wait(ordering.under_way)
            if older := self._links.get(link.computer):
                older.replace()
            self._links[link.computer] = link
            yield
        self.look_everywhere()

    def forget(self, link: ComputerLink) -> None:
        if self._links.get(link.computer) is link:
            del self._links[link.computer]

    async def _give_orders(self, computer: str, workspace: str) -> None:
        """One workspace at a time, since the computer's pace covers them all."""
        ordering = self._ordering[computer]
        async with ordering.lock:
            if (link := self._links.get(computer)) is None:
                return
            ordering.under_way.add(giving := asyncio.create_task(link.give_orders(workspace)))
            giving.add_done_callback(ordering.under_way.discard)
            try:
                await asyncio.wait([giving], timeout=_PATIENCE_SECONDS)
            except asyncio.CancelledError:
                giving.cancel()
                await asyncio.gather(giving, return_exceptions=True)
                raise
        await giving

    async def _tend(self, workspace: str) -> None:
        try:
            for link in list(self._links.values()):
                if link.workspace in (workspace, EVERY_WORKSPACE):
                    with tried_again_later("Starting turns"):
                        await self._give_orders(link.computer, workspace)
            with tried_again_later("Tending requests"):
                await upkeep.tend(self._node, workspace)
        finally:
            del self._tending[workspace]
            self._rung.set()

    async def sweep(self) -> NoReturn:
        while True:
            self.look_everywhere()
            await asyncio.sleep(_SWEEP_SECONDS)

    async def run(self) -> NoReturn:
        """Each workspace has a task of its own, so one that is slow holds up no other."""
        shares.go_first()
        try:
            while True:
                await self._rung.wait()
                self._rung.clear()
                if EVERY_WORKSPACE in self._due:
                    self._due.remove(EVERY_WORKSPACE)
                    self._due.update(*(link.workspaces() for link in self._links.values()))
                    with tried_again_later("Looking for open requests"):
                        self._due.update(await upkeep.busy_workspaces(self._node))
                for workspace in self._due - {EVERY_WORKSPACE, *self._tending}:
                    self._due.remove(workspace)
                    self._tending[workspace] = asyncio.create_task(self._tend(workspace))
        finally:
            for task in self._tending.values():
                task.cancel()
            await asyncio.gather(*self._tending.values(), return_exceptions=True)
