"""A program of ours that is given its input, and is soon done."""

import asyncio
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crewroom.computer.environment import allowed_environment
from crewroom.system.process_tree import ProcessTree


@dataclass(frozen=True)
class Ran:
    succeeded: bool
    output: bytes


async def run(
    command: Sequence[str | Path],
    seconds: float,
    *,
    given: bytes = b"",
    folder: Path = Path("/"),
    with_errors: bool = False,
) -> Ran | None:
    """None if it took too long. Either way, all that it started has ended."""
    tree = await ProcessTree.start(
        command,
        folder=folder,
        environment=allowed_environment(),
        stdin=PIPE if given else DEVNULL,
        stderr=STDOUT if with_errors else DEVNULL,
    )
    try:
        async with asyncio.timeout(seconds):
            output, _ = await tree.process.communicate(given or None)
    except TimeoutError:
        return None
    finally:
        await tree.end()
    return Ran(tree.process.returncode == 0, output)
