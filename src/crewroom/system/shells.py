"""The shell that runs agents' commands and projects' checks. It is bash on Windows too: Git's."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from crewroom.system import programs
from crewroom.system.processes import excuse

ENGINES_SPEAK_POSIX = sys.platform != "win32"
"""On Windows a vendor's engine may hand a command to PowerShell or cmd.exe, which read it differently."""

PYTHON = "python" if sys.platform == "win32" else "python3"
"""What a person's own Python is called."""

if sys.platform == "win32":
    FOR_THE_MODEL = " This is Windows, and your shell is Git Bash."
elif sys.platform == "darwin":
    FOR_THE_MODEL = " This is macOS, with its BSD tools."
else:
    FOR_THE_MODEL = ""


class Invocation(NamedTuple):
    words: list[str]
    variables: dict[str, str]


def find() -> Path | None:
    """Reads the disk, so use a thread."""
    if sys.platform == "win32":
        # The `bash` on PATH is usually the door to WSL, which is another machine.
        git = programs.find("git")
        roots = [*(git.parents[1:3] if git else ()), Path(os.path.expandvars(r"%ProgramFiles%\Git"))]
        roots.append(Path.home() / "scoop/apps/git/current")
        return next(filter(Path.is_file, (root / "bin/bash.exe" for root in roots)), None)
    return Path(shutil.which("bash") or "/bin/sh")


def invocation(command: str) -> Invocation:
    """Reads the disk, so use a thread."""
    if not (shell := find()):
        return Invocation(excuse("This computer has no shell. A person can install Git for Windows."), {})
    if sys.platform == "win32":
        # A command line is short there, and bash would take backslashes out of it.
        script = 'eval "unset CREWROOM_COMMAND; $CREWROOM_COMMAND"'
        return Invocation([str(shell), "-c", script], {"CREWROOM_COMMAND": command, "PYTHONUTF8": "1"})
    return Invocation([str(shell), "-c", "--", command], {})


def split(command: str) -> list[str]:
    """The words of a command that a person typed. On Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)
