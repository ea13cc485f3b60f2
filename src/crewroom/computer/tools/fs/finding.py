"""Finding files by name or by content. `finder.py` does it, in a process that can be stopped."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from crewroom.computer.tools import shell
from crewroom.computer.tools.kit import Arguments, Result, ToolError, Use, tool
from crewroom.computer.tools.paths import covered, locate

SECONDS = 20
LONGEST_PATTERN = 2_000


class FindNames(Arguments):
    pattern: str
    """Such as *.py or src/**/*.{ts,tsx}"""
    path: str = "."


class FindLines(Arguments):
    pattern: str
    """A Python regex. (?i) ignores case."""
    path: str = "."
    glob: str = ""
    context: int = 0
    """Lines around each match."""


@tool("fs_glob")
async def find_names(use: Use, args: FindNames) -> Result:
    """Find files by name, at any depth. Skips what .gitignore names."""
    return await _find(use, args, glob=args.pattern)


@tool("fs_search")
async def find_lines(use: Use, args: FindLines) -> Result:
    """Find lines in text files. Skips what .gitignore names."""
    return await _find(use, args, glob=args.glob, regex=args.pattern, context=min(max(args.context, 0), 10))


async def _find(use: Use, args: FindNames | FindLines, *, glob: str, **wanted: Any) -> Result:
    setup = use.setup
    use.begin(args.pattern if args.path == "." else f"{args.pattern} in {args.path}")
    if not args.pattern or max(len(args.pattern), len(glob)) > LONGEST_PATTERN:
        raise ToolError(f"A pattern has 1 to {LONGEST_PATTERN:,} characters.")
    place = await asyncio.to_thread(locate, setup, args.path)
    await asyncio.to_thread(place.stat)
    order = {
        "root": str(place.root),
        "start": place.path.relative_to(place.root).parts,
        "prefix": "" if place.root == setup.folder else f"{place.root}/",
        "covered": [*map(str, await asyncio.to_thread(covered, setup.folder, setup.hidden))],
        "glob": glob,
    }
    program = [sys.executable, "-I", str(Path(__file__).with_name("finder.py")), json.dumps(order | wanted)]
    outcome = await shell.run(program, folder=setup.folder, sandbox=None, seconds=SECONDS)
    found = outcome.output.rstrip()
    if outcome.exit_code is None:
        late = f"[Stopped after {SECONDS} s. Use a simpler pattern or a narrower path.]"
        return Result(f"{found}\n{late}".lstrip(), ok=False)
    return Result(found or "Nothing matches.", ok=outcome.exit_code == 0)
