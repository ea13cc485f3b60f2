"""An engine's process, which speaks JSON lines on stdio and is not trusted to speak them well."""

import asyncio
import contextlib
import json
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, Self

from crewroom.computer.engines.base import EngineFailure, Setup
from crewroom.computer.engines.contained import Login, start_contained
from crewroom.computer.engines.vendor import Vendor
from crewroom.system.process_tree import ProcessTree

Message = dict[str, Any]
WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RuntimeError, OSError)
"""What reading a message of the wrong shape raises; the last two come from paths in it."""

LINE_LIMIT = 16 * 1024 * 1024
CHUNK = 64 * 1024
LAST_WORDS = 2_000
EXIT_SECONDS = 2
AFTER_A_LONG_LINE_SECONDS = 30.0


class JsonLines:
    def __init__(self, vendor: Vendor, tree: ProcessTree) -> None:
        assert tree.process.stdin and tree.process.stdout and tree.process.stderr
        self._vendor = vendor
        self._tree = tree
        self._stdin, self._stdout = tree.process.stdin, tree.process.stdout
        self._lines: deque[bytes | None] = deque()
        """None stands for a line over the limit."""
        self._partial: bytearray | None = bytearray()
        self._stderr = b""
        self._emptying: asyncio.Task[None] | None = None
        self._listening = asyncio.create_task(self._keep_last_words(tree.process.stderr))

    @classmethod
    async def start(
        cls,
        vendor: Vendor,
        command: Sequence[str],
        setup: Setup,
        environment: Mapping[str, str],
        login: Login,
    ) -> Self:
        return cls(vendor, await start_contained(command, setup, environment, login))

    @property
    def exited(self) -> bool:
        return self._tree.process.returncode is not None

    def write(self, message: Message) -> None:
        """Never waits, since an engine that has stopped reading must still be stoppable."""
        if not self._stdin.is_closing() and self._stdin.transport.get_write_buffer_size() < LINE_LIMIT:
            self._stdin.write(json.dumps(message).encode() + b"\n")

    async def read(self) -> Message:
        """The next JSON object. Raises `EngineFailure` when there will be none."""
        try:
            async with asyncio.timeout(None) as patience:
                while True:
                    line = await self._next_line()
                    if line is None:
                        # If the skipped line was its answer or its question, nothing will follow.
                        patience.reschedule(asyncio.get_running_loop().time() + AFTER_A_LONG_LINE_SECONDS)
                        continue
                    with contextlib.suppress(ValueError, RecursionError):
                        if isinstance(
                            message := json.loads(line.decode(errors="replace"), strict=False), dict
                        ):
                            return message
        except TimeoutError:
            raise EngineFailure(self._vendor.crashed("printed a line too long to read")) from None

    async def close(self) -> None:
        """A closed stdin lets it save the conversation and leave. Whatever stays is ended."""
        self._stdin.close()
        # A close that was cancelled is called again, and the pipe takes one reader.
        self._emptying = emptying = self._emptying or asyncio.create_task(self._discard_output())
        try:
            await asyncio.wait([emptying], timeout=EXIT_SECONDS)
        finally:
            await self._tree.end()
        await asyncio.wait([emptying, self._listening], timeout=EXIT_SECONDS)

    async def _next_line(self) -> bytes | None:
        while not self._lines:
            chunk = await self._stdout.read(CHUNK)
            if not chunk and not self._partial:
                raise EngineFailure(self._vendor.crashed(await self._how_it_ended(), self._last_words()))
            self._split(chunk or b"\n")
        return self._lines.popleft()

    def _split(self, chunk: bytes) -> None:
        for index, piece in enumerate(chunk.split(b"\n")):
            if index:
                self._lines.append(None if self._partial is None else bytes(self._partial))
                self._partial = bytearray()
            if self._partial is not None and len(self._partial) + len(piece) <= LINE_LIMIT:
                self._partial += piece
            else:
                self._partial = None

    async def _how_it_ended(self) -> str:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(EXIT_SECONDS):
                await asyncio.wait([self._listening])
                return f"exited with code {await self._tree.process.wait()} before it answered"
        return "stopped before it answered"

    def _last_words(self) -> str:
        return "".join(self._stderr.decode(errors="replace").strip().splitlines()[-1:])

    async def _keep_last_words(self, stderr: asyncio.StreamReader) -> None:
        while chunk := await stderr.read(CHUNK):
            self._stderr = (self._stderr + chunk)[-LAST_WORDS:]

    async def _discard_output(self) -> None:
        while await self._stdout.read(CHUNK):
            pass
