"""Runs one shell command, within limits of time and output, and leaves no process behind."""

import asyncio
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crewroom.computer.environment import allowed_environment
from crewroom.computer.tools.sandbox import Sandbox
from crewroom.computer.tools.shell_output import Output
from crewroom.system import shells
from crewroom.system.process_tree import ProcessTree

# Nobody is there to page through output or to type a password.
_UNATTENDED = {
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "GIT_TERMINAL_PROMPT": "0",
}


@dataclass(frozen=True)
class Outcome:
    output: str
    """Both stdout and stderr."""
    exit_code: int | None
    """None when it was cut off."""
    flooded: bool = False
    """It was cut off for its output, and not for its time."""


async def run(
    command: str | Sequence[str],
    *,
    folder: Path,
    sandbox: Sandbox | None,
    seconds: float | None,
    variables: Mapping[str, str] | None = None,
    most_bytes: float = math.inf,
    output: Output | None = None,
) -> Outcome:
    """Text is for the shell, and a list names a program. What it prints goes to `output`, if given.

    Cancelling this ends the command and all its descendants.
    """
    arguments, needed = await asyncio.to_thread(_invocation, command, sandbox)
    environment = allowed_environment() | _UNATTENDED | (sandbox.environment if sandbox else {})
    environment |= {**(variables or {}), **needed}
    printed = output or Output()
    flooded = asyncio.Future[None]()
    tree = await ProcessTree.start(arguments, folder=folder, environment=environment)
    # Read to the very end, even after a timeout: a pipe that nobody drains is never closed.
    reading = asyncio.create_task(_drain(tree, printed, most_bytes, flooded))
    try:
        either: list[asyncio.Future[Any]] = [reading, flooded]
        done, _ = await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await tree.end()
        await asyncio.wait([reading], timeout=1)
        reading.cancel()
    text = "" if output else printed.take()
    if reading in done:
        return Outcome(text, reading.result())
    return Outcome(text, None, flooded=bool(done))


async def _drain(tree: ProcessTree, output: Output, most_bytes: float, flooded: asyncio.Future[None]) -> int:
    assert tree.process.stdout is not None
    while chunk := await tree.process.stdout.read(1 << 16):
        await output.add(chunk)
        if output.size > most_bytes and not flooded.done():
            flooded.set_result(None)
    return await tree.process.wait()


def _invocation(command: str | Sequence[str], sandbox: Sandbox | None) -> tuple[list[str], dict[str, str]]:
    words, variables = shells.invocation(command) if isinstance(command, str) else (list(command), {})
    return sandbox.wrap(words) if sandbox else words, variables
