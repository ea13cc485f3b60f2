"""Getting at a file in the working folder, and nowhere else.

These run in the daemon, outside the sandbox, while the agent's own processes may be swapping a folder for a
link. So a path is resolved once, and then opened a part at a time with no link followed.
"""

import asyncio
import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from crewroom.computer import lodging, risk
from crewroom.computer.engines.base import Setup
from crewroom.computer.tools import mounts
from crewroom.computer.tools.kit import ToolError, Use
from crewroom.system.folders import Folder, NotAPlainFile
from crewroom.system.paths import objection, resolved

_LONGEST_PATH = 4_096


@dataclass(frozen=True)
class Place:
    root: Path
    """The working folder, or one that is there to be read."""
    path: Path
    shown: str
    """How to name it to the model."""

    @contextmanager
    def parent(self, *, create: bool = False) -> Iterator[Folder]:
        """The folder that holds it."""
        try:
            with ExitStack() as opened:
                folder = opened.enter_context(Folder(str(self.root)))
                for name in self.path.relative_to(self.root).parts[:-1]:
                    if create:
                        folder.make_folder(name)
                    folder = opened.enter_context(Folder(name, folder))
                yield folder
        except OSError as error:
            if error.errno in (errno.ENOTDIR, errno.ELOOP):
                raise ToolError(f"{self.shown}: a file or a link is where a folder should be.") from None
            error.filename, error.filename2 = self.shown[:200], None
            raise

    @contextmanager
    def folder(self) -> Iterator[Folder]:
        """The folder that it is."""
        with self.parent() as above, Folder(self.name, above) as folder:
            yield folder

    def stat(self) -> os.stat_result:
        with self.parent() as folder:
            return folder.stat(self.name)

    @property
    def name(self) -> str:
        """Within `parent`."""
        return "." if self.path == self.root else self.path.name

    def open(self) -> BinaryIO:
        with self.parent() as folder:
            try:
                return os.fdopen(folder.open_file(self.name), "rb")
            except NotAPlainFile:
                raise ToolError(f"{self.shown} is a folder or a special file. Name a plain file.") from None

    def read(self, limit: int) -> bytes:
        with self.open() as file:
            if len(content := file.read(limit + 1)) > limit:
                raise ToolError(f"{self.shown} is too large for this tool, which takes {limit:,} bytes.")
        return content

    def write(self, content: bytes) -> None:
        """All of it or none."""
        with self.parent(create=True) as folder:
            folder.write(self.name, content)


def locate(setup: Setup, typed: str, *, to_change: bool = False, follow: bool = True) -> Place:
    """Without `follow`, a path that ends in a link names the link. Reads the disk, so use a thread."""
    return locate_in(setup.folder, setup.hidden, typed, () if to_change else setup.readable, follow=follow)


def locate_in(
    folder: Path, hidden: Path | None, typed: str, readable: tuple[Path, ...] = (), *, follow: bool = True
) -> Place:
    if len(typed) > _LONGEST_PATH:
        raise ToolError(f"A path has at most {_LONGEST_PATH:,} characters.")
    if why := objection(typed):
        raise ToolError(f"{why} Use another path.")
    try:
        # Only this much is a home: Word names its lock files `~$name`.
        path = folder / (
            Path(typed).expanduser() if typed.replace(os.sep, "/").partition("/")[0] == "~" else typed
        )
        path = (
            resolved(path, folder)
            if follow or path.name == ".."
            else resolved(path.parent, folder) / path.name
        )
    except (ValueError, RuntimeError):
        raise ToolError(
            "That is not a usable path. It may hold a NUL, or go round a loop of links."
        ) from None
    # The disk may ignore case.
    folded = Path(str(path).casefold())
    if path.is_relative_to(folder) and not any(
        folded.is_relative_to(str(each).casefold()) for each in covered(folder, hidden)
    ):
        return Place(folder, path, path.relative_to(folder).as_posix())
    for root in readable:
        if path.is_relative_to(root):
            return Place(root, path, str(path))
    raise ToolError(f"{typed[:200]} leads out of your working folder, {folder}. Use a path inside it.")


def covered(folder: Path, hidden: Path | None) -> list[Path]:
    """What a sandbox hides is no part of a working folder that lies around it."""
    system = [each.path for each in (*mounts.browsers(), *mounts.KERNEL)]
    private = [path for path in mounts.PRIVATE if path != folder]
    return [path for path in (hidden, *system, *private) if path and path.is_relative_to(folder)]


async def permit_change(use: Use, places: list[Place], detail: str, *, always_confirm: bool = False) -> None:
    """Every tool that changes a file comes through here first."""
    _require_no_objection(use.setup, places)
    level, kind = await asyncio.to_thread(risk.change_risk, {each.path for each in places}, use.setup)
    if kind == risk.OUT_OF_REACH:
        raise ToolError("That path is guarded, because changing it would run code outside the sandbox.")
    await use.permit("always_confirm" if always_confirm else level, kind, detail)
    # A subagent may have been given the file while a person was deciding.
    _require_no_objection(use.setup, places)
    use.changing()


def _require_no_objection(setup: Setup, places: list[Place]) -> None:
    if why := lodging.objection(setup, [each.shown for each in places]):
        raise ToolError(why)
