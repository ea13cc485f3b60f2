"""Process trees as job objects. Windows has no gentle way to end a program that has no window."""

import asyncio
import contextlib
import sys
import threading
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

assert sys.platform == "win32"

import win32event

from crewroom.system import programs
from crewroom.system.processes import excuse
from crewroom.system.windows.jobs import HELD, Job

END_SECONDS = 10


class ProcessTree:
    def __init__(self, process: Process, job: Job) -> None:
        self.process = process
        """Has the command's pipes and exit code, which is 127 if it cannot run."""
        self._job = job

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
        job = Job()
        try:
            process = await _held(command, folder, environment, stdin, stderr)
        except OSError as error:
            instead = excuse(f"Cannot run {command[0]}: {error.strerror}")
            process = await _held(instead, folder, environment, stdin, stderr)
        threading.Thread(target=_end_with, args=[job.release(process.pid), job], daemon=True).start()
        return cls(process, job)

    async def end(self) -> None:
        self._job.kill()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(END_SECONDS):
                while not self._job.is_empty:  # noqa: ASYNC110 (an empty job sets no event)
                    await asyncio.sleep(0.01)


class ProcessGroup:
    def __init__(self, process: Process, job: Job) -> None:
        self.process = process
        self._job = job

    @classmethod
    async def start(
        cls, command: Sequence[str | Path], *, folder: Path, environment: Mapping[str, str]
    ) -> Self:
        job = Job(ends_with_us=False)
        process = await _held(command, folder, environment, PIPE, PIPE)
        job.release(process.pid)
        return cls(process, job)

    def stop(self, *, by_force: bool) -> None:
        self._job.kill()


async def _held(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str], stdin: int, stderr: int
) -> Process:
    words = await asyncio.to_thread(programs.runnable, command, environment.get("PATH"), folder)
    return await asyncio.create_subprocess_exec(
        *words, cwd=folder, env=environment, stdin=stdin, stdout=PIPE, stderr=stderr, creationflags=HELD
    )


def _end_with(process: Any, job: Job) -> None:
    """Not `Process.wait`, which also waits for pipes that a descendant may hold."""
    win32event.WaitForSingleObject(process, win32event.INFINITE)
    job.kill()
