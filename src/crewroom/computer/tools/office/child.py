"""Runs one job in a worker, since a parser can be made to hang, swell or run a document's code.

Each message is a line of JSON, then `size` bytes. The worker asks for the files that it needs by name, so
they are reached as any tool reaches them.
"""

import asyncio
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from pathlib import Path
from typing import Any

import crewroom
from crewroom.computer.engines.base import Setup
from crewroom.computer.environment import allowed_environment
from crewroom.computer.tools import paths
from crewroom.computer.tools.kit import ToolError
from crewroom.system.process_tree import ProcessTree
from crewroom.system.processes import python

SECONDS = 90
FILE_BYTES = 50_000_000
_SMALLER = "Nothing was changed. Work on a smaller document, or split this one."


async def run(setup: Setup, job: str, arguments: dict[str, Any]) -> tuple[str, bytes]:
    """What to tell the model, and the file that the job made."""
    command = await asyncio.to_thread(_command, setup)
    tree = await ProcessTree.start(
        command, folder=Path("/"), environment=allowed_environment(), stdin=PIPE, stderr=DEVNULL
    )
    try:
        async with asyncio.timeout(SECONDS):
            await _send(tree.process, {"job": job, "arguments": arguments})
            return await _serve(tree.process, setup)
    except TimeoutError:
        raise ToolError(f"The document took more than {SECONDS} seconds. {_SMALLER}") from None
    except (ValueError, EOFError, ConnectionError):
        raise ToolError(f"The document's worker stopped, perhaps out of memory. {_SMALLER}") from None
    finally:
        await tree.end()


def _command(setup: Setup) -> list[str]:
    command = python("-P", "-m", f"{__package__}.worker")
    if not setup.bubblewrap:
        return command
    # Crewroom may be installed in a folder that the sandbox covers.
    ours = {Path(sys.prefix), Path(sys.base_prefix), Path(crewroom.__path__[0])}
    return setup.sandbox(*ours, read_only=True).wrap(command)


async def _serve(process: Process, setup: Setup) -> tuple[str, bytes]:
    assert process.stdout is not None
    while "need" in (said := json.loads(await process.stdout.readline())):
        try:
            place = await asyncio.to_thread(paths.locate, setup, said["need"])
            content = await asyncio.to_thread(place.read, FILE_BYTES)
        except OSError as error:
            raise ToolError(f"{error.strerror}: {said['need'][:200]}") from None
        await _send(process, {}, content)
    if "error" in said:
        raise ToolError(said["error"])
    if said["size"] > FILE_BYTES:
        raise ToolError(f"The file would be over {FILE_BYTES:,} bytes. {_SMALLER}")
    return said["text"], await process.stdout.readexactly(said["size"])


async def _send(process: Process, message: dict[str, Any], content: bytes = b"") -> None:
    assert process.stdin is not None
    process.stdin.write(json.dumps(message | {"size": len(content)}).encode() + b"\n" + content)
    await process.stdin.drain()
