"""Bounds what one workspace has under way on this node."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from crewroom.kernel import outages
from crewroom.kernel.calls import Caller, Node

MOST_WAITING = 2_000
UPLOADS_AT_ONCE = 16


class Crowds:
    def __init__(self, node: Node) -> None:
        self._shares = node.pool.shares
        self.under_way: Counter[str] = Counter()
        """Calls and uploads by workspace, but for the verbs that are meant to wait."""
        self._uploads: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def admit(self, caller: Caller) -> None:
        """A turn is let in regardless: its computer's pace bounds it, and a refusal would waste its work."""
        waiting = max(self.under_way.get(caller.workspace, 0), self._shares.waiting(caller.workspace))
        if waiting >= MOST_WAITING and not caller.turn:
            raise outages.crowded()

    @contextmanager
    def counting(self, workspace: str) -> Iterator[None]:
        self.under_way[workspace] += 1
        try:
            yield
        finally:
            self.under_way[workspace] -= 1

    @asynccontextmanager
    async def uploading(self, workspace: str) -> AsyncIterator[None]:
        with self.counting(workspace):
            async with self._uploads.setdefault(workspace, asyncio.Semaphore(UPLOADS_AT_ONCE)):
                yield
