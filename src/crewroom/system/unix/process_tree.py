"""Process trees under a keeper, and process groups."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

assert sys.platform != "win32"

KEEPER = Path(__file__).with_name("keeper.py")
END_SECONDS = 10


class ProcessTree:
    def __init__(self, process: Process, lifeline: socket.socket) -> None:
        self.process = process
        """Has the command's pipes and exit code: 127 if it cannot run, 128 + N after signal N."""
        self._lifeline = lifeline

    @classmethod
    async def start(
        cls,
        command: Sequence[str | Path],
        *,
        folder: Path,
        environment: Mapping[str, str],
        stdin: int = DEVNULL,
        stderr: int = STDOUT,
    ) -> Self:
        """Start `command` with its output on a pipe. Always call `end` afterwards."""
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.enter_context(ours)
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", KEEPER, str(theirs.fileno()), *command),
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=PIPE,
                stderr=stderr,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
            on_failure.pop_all()
        return cls(process, ours)

    async def end(self) -> None:
        """Return once the whole tree is gone: SIGTERM first, SIGKILL a second later."""
        with self._lifeline, contextlib.suppress(OSError, TimeoutError):
            self._lifeline.shutdown(socket.SHUT_WR)
            async with asyncio.timeout(END_SECONDS):
                await asyncio.get_running_loop().sock_recv(self._lifeline, 1)


class ProcessGroup:
    """Far quicker to start than a tree's keeper. It misses what detaches itself, and may outlive us."""

    def __init__(self, process: Process) -> None:
        self.process = process

    @classmethod
    async def start(
        cls, command: Sequence[str | Path], *, folder: Path, environment: Mapping[str, str]
    ) -> Self:
        """With three pipes."""
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=environment,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=True,
        )
        return cls(process)

    def stop(self, *, by_force: bool) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL if by_force else signal.SIGTERM)
