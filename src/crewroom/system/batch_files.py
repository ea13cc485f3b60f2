"""On Windows npm installs a command as a batch file, and cmd.exe would run parts of its arguments as code.

So the file is read for the program that it starts, and that program is run in its place.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

SUFFIXES = (".cmd", ".bat")

_LONGEST = 16_000
# The line with which npm, pnpm and Yarn pass all arguments to a file that lies near the batch file.
_HAND_OVER = re.compile(r'(?P<flags>(?: +-[\w=.-]+)*) *"%(?:dp0%|~dp0)\\(?P<target>[^"%]+)" +%\*')
_SYNTAX = re.compile(r'["%!^&|<>()\r\n]')


class Target(NamedTuple):
    needs_node: bool
    words: list[str]


def target_of(batch_file: Path) -> Target | None:
    # The two that come with Node.js work out their script in several steps.
    own = batch_file.parent / f"node_modules/npm/bin/{batch_file.stem.lower()}-cli.js"
    if own.is_file():
        return Target(True, [str(own)])
    with batch_file.open(encoding="utf-8", errors="replace") as file:
        text = file.read(_LONGEST)
    if not (found := _HAND_OVER.search(text)):
        return None
    target = os.path.normpath(batch_file.parent / found["target"].replace("\\", "/"))
    if target.lower().endswith(".exe"):
        return Target(False, [target])
    return Target(True, [*found["flags"].split(), target]) if "\\node.exe" in text else None


def stays_text(word: str) -> bool:
    """Whether cmd.exe would pass it on as it is."""
    return not _SYNTAX.search(word)
