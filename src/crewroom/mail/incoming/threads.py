"""Mail's own threads, so that a flood of mail or a slow mailbox takes none from the rest of the server."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from crewroom.kernel.calls import Node

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Threads:
    def __init__(self, _node: Node) -> None:
        self._reading = ThreadPoolExecutor(2, "mail-reading")
        self._waiting = ThreadPoolExecutor(32, "mail-waiting")

    async def read(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """For work that takes the processor."""
        return await asyncio.get_running_loop().run_in_executor(self._reading, work, *arguments)

    async def wait(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """For work that waits on a socket."""
        return await asyncio.get_running_loop().run_in_executor(self._waiting, work, *arguments)
