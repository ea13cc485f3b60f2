"""Asking git about a folder of this machine."""

import subprocess
from pathlib import Path

from crewroom.cli.terminal import Problem


def ask_git(folder: Path, *words: str) -> str:
    """Nothing if git has no answer, as outside a repository."""
    command = ["git", "--literal-pathspecs", "--no-optional-locks", "-C", str(folder), *words]
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise Problem(f"Cannot run git ({error.strerror}). Install it, and try again.") from error
    return "" if done.returncode else done.stdout.removesuffix("\n")


def root_of(folder: Path) -> Path | None:
    found = ask_git(folder, "rev-parse", "--show-toplevel")
    return Path(found) if found else None
