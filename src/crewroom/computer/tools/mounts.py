"""The mounts that make up a sandbox. Each of these functions reads the disk.

An earlier command may have left a link anywhere that it could write. A mount would follow it to what is
hidden, so nothing in a writable folder is mounted if it is a link.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crewroom.system import places

# A read-only mount does not stop a connection, and these hold the sockets of Docker, D-Bus and ssh-agent.
PRIVATE = [Path("/tmp"), Path("/var/tmp"), Path("/run")]
# What may live under /run and is needed all the same: DNS, and the programs of NixOS.
_NEEDED = [Path("/etc/resolv.conf"), Path("/run/current-system")]
# A profile holds its person's session cookie, with which an agent could approve its own calls.
_BROWSERS = [".mozilla", ".librewolf", ".zen", "snap/firefox", "snap/chromium", "snap/brave", ".var/app"]
_BROWSERS_IN_CONFIG = ["mozilla", "google-chrome*", "chromium", "BraveSoftware", "microsoft-edge*"]
_BROWSERS_IN_CONFIG += ["vivaldi", "opera", "crewroom-desktop"]
# Each worktree's records say where its configuration is.
GUARDED_IN_GIT = {"hooks": None, "config": "", "worktrees": None}


class Mount(NamedTuple):
    how: str
    """An option of bubblewrap."""
    path: Path
    source: Path | None = None

    @property
    def arguments(self) -> list[str]:
        made_anew = self.how in ("--tmpfs", "--dev", "--proc")
        return [self.how, *([] if made_anew else [str(self.source or self.path)]), str(self.path)]


class PrivateGit(NamedTuple):
    """What stands in for a project's repository in one of its worktrees."""

    repository: Path
    directory: Path
    pointer: Path
    """A `.git` file that names `directory`."""

    def mounts(self, folder: Path) -> list[Mount]:
        shown = Mount("--ro-bind", folder / ".git", self.pointer)
        return [Mount("--ro-bind", self.repository), Mount("--bind", self.directory), shown]


KERNEL = [Mount("--dev", Path("/dev")), Mount("--proc", Path("/proc"))]


def system() -> list[Mount]:
    private = [Mount("--tmpfs", path.resolve()) for path in PRIVATE if path.is_dir()]
    needed = {place for path in _NEEDED if path.exists() for place in (path, path.resolve())}
    return private + [Mount("--ro-bind", path) for path in needed if path.is_relative_to("/run")]


def is_private(path: Path) -> bool:
    return any(private in path.parents for private in PRIVATE)


def uncovering(folders: Iterable[Path], writable: Iterable[Path]) -> list[Mount]:
    """Keeps folders readable that lie in the private places."""
    ours = list(writable)
    found = {path: path.resolve() for path in folders if path.is_absolute() and os.path.isdir(path)}  # noqa: PTH112
    trusted = {path: real for path, real in found.items() if not _within(path, ours)}
    shown = {real for real in trusted.values() if is_private(real) and not _within(real, ours)}
    # Version managers such as fnm put a link under /run on PATH.
    links = [path for path, real in trusted.items() if path != real and is_private(path)]
    return [
        *(Mount("--ro-bind", real) for real in shown),
        *(Mount("--symlink", path, trusted[path]) for path in links if not _within(path, [*shown, *links])),
    ]


def guarding(guarded: Mapping[Path, str | None]) -> list[Mount]:
    return [Mount("--ro-bind", _real(path)) for path, text in guarded.items() if _exists(path, text)]


def emptying(folders: Iterable[Path]) -> list[Mount]:
    return [Mount("--tmpfs", _real(path)) for path in folders if _exists(path, None) and path.is_dir()]


def browsers() -> list[Mount]:
    home = Path.home()
    config = Path(os.getenv("XDG_CONFIG_HOME") or home / ".config")
    profiles = [home / name for name in (*_BROWSERS, *places.BROWSER_PROFILES)]
    profiles += [path for pattern in _BROWSERS_IN_CONFIG for path in config.glob(pattern)]
    return [Mount("--tmpfs", path.resolve()) for path in profiles if os.path.isdir(path)]  # noqa: PTH112


def git(folder: Path) -> list[Mount]:
    """Hooks and config name programs that the person's own git would later run, outside any sandbox."""
    dot_git = folder / ".git"
    if dot_git.is_symlink() or not dot_git.exists():
        return []
    if dot_git.is_dir():
        return _repository(dot_git)
    if (own := _worktree_records(dot_git)) is None:
        return [Mount("--ro-bind", dot_git)]
    pointers = guarding({own / "commondir": "../..\n", own / "gitdir": "", own / "config.worktree": ""})
    return [Mount("--ro-bind", dot_git), *_repository(own.parent.parent), Mount("--bind", own), *pointers]


def pinning(covered: Iterable[Path], folder: Path) -> list[Mount]:
    """A mount point cannot be renamed. Renaming a folder above a covered one would uncover it."""
    above = {parent for path in covered for parent in path.parents if folder in parent.parents}
    return [Mount("--bind", parent) for parent in above]


def _repository(records: Path) -> list[Mount]:
    guarded = {records / name: text for name, text in GUARDED_IN_GIT.items()}
    return [Mount("--bind", records), *guarding(guarded)]


def _worktree_records(dot_git: Path) -> Path | None:
    """A command can write a `.git` file that names any repository, so the repository must name it back."""
    with suppress(OSError, ValueError, RuntimeError):
        own = _pointer(dot_git)
        is_worktree = own.parent.name == "worktrees" and not own.is_relative_to(dot_git.parent)
        if is_worktree and _pointer(own / "gitdir") == dot_git:
            return own
    return None


def _pointer(file: Path) -> Path:
    if not file.is_file():
        raise FileNotFoundError(file)
    with file.open() as text:
        return (file.parent / text.readline(5_000).removeprefix("gitdir: ").rstrip("\n")).resolve()


def _exists(path: Path, text: str | None) -> bool:
    """Only what exists can be mounted on, so a missing one is made: a file of this text, or a folder."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            path.mkdir()
        else:
            with path.open("x") as file:
                file.write(text)
    return path.exists() and not path.is_symlink()


def _real(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(folder in path.parents for folder in folders)
