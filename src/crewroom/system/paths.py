"""What a path means: letter case, other machines' shares, and the names that Windows keeps for itself."""

import re
import sys
import unicodedata
from pathlib import Path, PureWindowsPath

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')
_SHORT_NAME = re.compile(r"[^.]{1,6}~\d+(\.[^.]{1,3})?")


def objection(typed: str) -> str:
    """Why this system would not take `typed` as a plain file's path, if it would not."""
    return windows_objection(typed) if sys.platform == "win32" else ""


def windows_objection(typed: str) -> str:
    path = PureWindowsPath(typed)
    if path.drive and not path.root:
        return f"On Windows a path on {path.drive} starts with {path.drive}\\."
    for name in path.parts[bool(path.anchor) :]:
        if found := _FORBIDDEN.search(name):
            return f"On Windows a name cannot hold {found[0]!r}."
        if _DEVICE.fullmatch(name):
            return f"On Windows {name} names a device."
        if name != ".." and name.endswith((".", " ")):
            return "On Windows a name cannot end in a dot or a space."
    if _SHORT_NAME.fullmatch(path.name):
        return f"On Windows {path.name} may be short for another name."
    return ""


def usable_name(name: str) -> str:
    """For a name of letters, digits, dots and dashes."""
    return f"_{name.rstrip('.')}" if objection(name) else name


def for_url(path: Path) -> str:
    return "/" + path.as_posix().removeprefix("/")


def from_url(path: str) -> str:
    """In a URL, a slash comes before the drive."""
    return re.sub(r"^/(?=[A-Za-z]:)", "", path) if sys.platform == "win32" else path


def resolved(path: Path, near: Path) -> Path:
    """Another share than `near`'s is left alone: even to look there, Windows would sign in to its host."""
    is_elsewhere = path.drive.startswith("\\\\") and path.drive.casefold() != near.drive.casefold()
    return path if is_elsewhere else path.resolve()


def may_be_within(path: Path, folder: Path) -> bool:
    """For guards. A Mac's disk usually ignores case, and always how an accent is encoded."""
    if sys.platform == "darwin":
        path, folder = (Path(unicodedata.normalize("NFD", str(each).casefold())) for each in (path, folder))
    return path.is_relative_to(folder)
