"""One conversation's browser, from the daemon: started on demand, in the sandbox, and closed when idle."""

import asyncio
import os
import shutil
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import psutil
from pydantic import ValidationError

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.contained import CREWROOM
from crewroom.computer.environment import allowed_environment
from crewroom.computer.tools import mounts
from crewroom.computer.tools.browser.folder_site import FolderSite
from crewroom.computer.tools.browser.orders import DOWNLOAD_BYTES, LENGTH_BYTES, Order, Report
from crewroom.computer.tools.browser.proxy import Proxy
from crewroom.computer.tools.kit import ToolError, Workbench
from crewroom.system.process_tree import ProcessTree
from crewroom.system.processes import how_to_add

IDLE_SECONDS = 5 * 60
ORDER_SECONDS = 90
MEMORY_BYTES = 4 << 30
_WATCH_SECONDS = 5
_DRIVER = [sys.executable, "-I", "-m", "crewroom.computer.tools.browser.driver"]


class Session:
    def __init__(self, setup: Setup) -> None:
        self.folder_site = FolderSite(setup)
        self.proxy = Proxy(self.folder_site)
        self.snapshot = ""
        """The last one, so that offsets stay true."""
        self._setup = setup
        self._tree: ProcessTree | None = None
        self._running = AsyncExitStack()
        self._turn = asyncio.Lock()
        self._used_at = 0.0
        self._why_closed = ""

    @property
    def is_running(self) -> bool:
        return self._tree is not None

    async def ask(self, order: Order) -> Report:
        async with self._turn:
            if not self._tree and order.do not in ("open", "open_tab"):
                raise ToolError(f"{self._why_closed} No page is open. Use browser_open.".strip())
            try:
                async with asyncio.timeout(ORDER_SECONDS):
                    tree = self._tree or await self._start()
                    assert tree.process.stdin
                    tree.process.stdin.write(order.framed())
                    return await _report(tree)
            except (OSError, EOFError, ValidationError, RuntimeError):
                await self.close()
                raise ToolError("The browser stopped answering, and was closed. Use browser_open.") from None
            except BaseException:
                # Its next report would be taken for the answer to another order.
                await self.close()
                raise
            finally:
                self._used_at = asyncio.get_running_loop().time()

    async def close(self, why: str = "") -> None:
        self._tree, self._why_closed, self.snapshot = None, why, ""
        await self._running.aclose()
        self.proxy.allowed.clear()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if (tree := self._tree) and await asyncio.to_thread(_memory, tree) > MEMORY_BYTES:
                await self.close("The browser was closed for using too much memory.")
            idle = asyncio.get_running_loop().time() - self._used_at > IDLE_SECONDS
            if self._tree and idle and not self._turn.locked():
                async with self._turn:
                    await self.close("The browser was closed while idle.")

    async def _start(self) -> ProcessTree:
        if find_spec("playwright") is None:
            raise ToolError(
                f"The browser is not installed. A person can add it with `{how_to_add('browser')}`. "
                "Use web_fetch meanwhile."
            )
        # Short, since Chromium keeps a socket there.
        scratch = Path(tempfile.mkdtemp(prefix="crewroom-")).resolve()  # noqa: ASYNC240
        self._running.push_async_callback(asyncio.to_thread, shutil.rmtree, scratch, ignore_errors=True)
        port = await self.proxy.start()
        self._running.push_async_callback(self.proxy.close)
        tree = await ProcessTree.start(
            await asyncio.to_thread(self._contained, [*_DRIVER, str(port)], scratch),
            folder=scratch,
            environment=allowed_environment(names=["PLAYWRIGHT_BROWSERS_PATH"]) | {"TMPDIR": str(scratch)},
            stdin=PIPE,
            stderr=DEVNULL,
        )
        self._running.push_async_callback(_end, tree)
        if problem := (await _report(tree)).problem:
            raise ToolError(problem)
        self._tree = tree
        return tree

    def _contained(self, command: list[str], scratch: Path) -> list[str]:
        """It can write only to its scratch folder: the daemon hands it files, and takes its downloads."""
        if not self._setup.bubblewrap:
            return command
        needed = [Path.home(), *CREWROOM, *map(Path, os.get_exec_path())]
        sandbox = self._setup.sandbox(extra=tuple(mounts.uncovering(needed, [self._setup.folder])))
        own = replace(sandbox, folder=scratch, cache=scratch, readable=(), git=None, read_only=False)
        return own.wrap(command)


@asynccontextmanager
async def opened(bench: Workbench) -> AsyncIterator[Session]:
    session = Session(bench.setup)
    watching = asyncio.create_task(session.watch())
    try:
        yield session
    finally:
        watching.cancel()
        await session.close()


async def _report(tree: ProcessTree) -> Report:
    assert tree.process.stdout
    size = int.from_bytes(await tree.process.stdout.readexactly(LENGTH_BYTES))
    if size > 2 * DOWNLOAD_BYTES:
        raise EOFError
    return Report.model_validate_json(await tree.process.stdout.readexactly(size))


async def _end(tree: ProcessTree) -> None:
    assert tree.process.stdin
    tree.process.stdin.close()
    await tree.end()


def _memory(tree: ProcessTree) -> int:
    with suppress(psutil.Error):
        return sum(
            each.memory_info().rss for each in psutil.Process(tree.process.pid).children(recursive=True)
        )
    return 0
