"""Calls that arrive while one is being served share the next round trip. No timer is involved."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Result = TypeVar("Result")


class Batches(Generic[Key, Item, Result]):
    """One batch of a key runs at a time. `work` gives a result for each item, or fails them all."""

    def __init__(self, work: Callable[[Key, list[Item]], Awaitable[Sequence[Result]]], *, most: int) -> None:
        self._work = work
        self._most = most
        self._waiting: dict[Key, list[tuple[Item, asyncio.Future[Result]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def join(self, key: Key, item: Item) -> asyncio.Future[Result]:
        if key not in self._waiting:
            self._waiting[key] = []
            self._tasks.add(task := asyncio.create_task(self._drain(key)))
            task.add_done_callback(self._tasks.discard)
        result = asyncio.get_running_loop().create_future()
        self._waiting[key].append((item, result))
        return result

    async def _drain(self, key: Key) -> None:
        waiting = self._waiting[key]
        try:
            while batch := waiting[: self._most]:
                await self._serve(key, batch)
                del waiting[: len(batch)]
        finally:
            for _, result in self._waiting.pop(key):
                result.cancel()

    async def _serve(self, key: Key, batch: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        try:
            outcomes = await self._work(key, [item for item, _ in batch])
            for (_, result), outcome in zip(batch, outcomes, strict=True):
                if not result.done():
                    result.set_result(outcome)
        except Exception as error:
            for _, result in batch:
                if not result.done():
                    result.set_exception(error)
