"""Finding a program by name, and the words that start it. These read the disk."""

import errno
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from crewroom.system import batch_files

USUAL_FOLDERS = ["~/.local/bin", "~/.claude/local", "~/.npm-global/bin", "~/.bun/bin", "~/.volta/bin"]
"""Where engines are installed. A launcher or a service starts us without the PATH of the owner's shell."""
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]

if sys.platform == "win32":
    USUAL_FOLDERS += ["~/AppData/Roaming/npm", "~/AppData/Local/pnpm", "~/scoop/shims"]
    CHROMIUMS += [
        os.path.expandvars(r"%ProgramFiles%\Google\Chrome\Application\chrome.exe"),
        os.path.expandvars(r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe"),
    ]
elif sys.platform == "darwin":
    USUAL_FOLDERS += ["~/Library/pnpm", "/opt/homebrew/bin", "/usr/local/bin"]
    CHROMIUMS += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Chromium", "Google Chrome")]
else:
    USUAL_FOLDERS += ["~/.local/share/pnpm"]


def find(name: str | Path, path: str | None = None) -> Path | None:
    """`path` stands in for PATH."""
    if sys.platform == "win32":
        # `shutil.which` would look in the current folder first, which may be a stranger's repository.
        listed = (os.environ.get("PATH", "") if path is None else path).split(os.pathsep)
        folders = [folder for each in listed if (folder := Path(each.strip('"'))).is_absolute()]
        suffixes = (".exe", ".com", *batch_files.SUFFIXES)
        names = (
            [str(name)] if Path(name).suffix.lower() in suffixes else [f"{name}{each}" for each in suffixes]
        )
        places = [Path()] if Path(name).name != str(name) else folders
        candidates = (place / each for place in places for each in names)
        found = next(filter(os.path.isfile, candidates), None)
    else:
        found = shutil.which(name, path=path)
    return Path(found).absolute() if found else None


def command(name: str | Path, path: str | None = None) -> list[str] | None:
    """What to put before its arguments, or None if it is not installed."""
    if not (program := find(name, path)):
        return None
    if _is_batch_file(program) and (target := batch_files.target_of(program)):
        if not target.needs_node:
            return target.words
        if node := find(program.with_name("node.exe")) or find("node.exe", path):
            return [str(node), *target.words]
    return [str(program)]


def runnable(words: Sequence[str | Path], path: str | None = None, folder: Path = Path()) -> list[str]:
    """`words` as `subprocess` needs them for a process that starts in `folder`. May raise `OSError`."""
    name, *arguments = map(str, words)
    if sys.platform == "win32":
        if not (start := command(name if Path(name).name == name else folder / name, path)):
            raise FileNotFoundError(errno.ENOENT, "It is not installed", name)
        if _is_batch_file(Path(start[0])) and not all(map(batch_files.stays_text, [*start, *arguments])):
            why = "A batch file would run part of these arguments as code. Name the program that it starts"
            raise OSError(errno.EINVAL, why, name)
        return [*start, *arguments]
    return [name, *arguments]


def _is_batch_file(program: Path) -> bool:
    return sys.platform == "win32" and program.suffix.lower() in batch_files.SUFFIXES
