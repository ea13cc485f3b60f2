"""Getting at what a folder holds without following a link.

On Linux and macOS a folder is held open, so even a link that is swapped in leads nowhere. On Windows
each name is looked at before it is used. A process that could win that race has no sandbox to get out of.
"""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import Self

from crewroom.system import files

if sys.platform == "win32":
    _TO_READ = os.O_RDONLY | os.O_BINARY
    _TO_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_BINARY
    # Set for links and junctions, and not for a file that OneDrive keeps.
    _STANDS_FOR_ANOTHER = 0x20000000
else:
    # A named pipe would otherwise never open.
    _TO_READ = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    _TO_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL


class NotAPlainFile(OSError):
    pass


def kind_of(facts: os.stat_result) -> int:
    """Such as `stat.S_IFDIR`. A junction is a link."""
    if sys.platform == "win32" and facts.st_reparse_tag & _STANDS_FOR_ANOTHER:
        return stat.S_IFLNK
    return stat.S_IFMT(facts.st_mode)


class Folder:
    """Each `name` is one part of a path."""

    def __init__(self, name: str, within: "Folder | None" = None) -> None:
        self._prefix = ""
        self._held: int | None = None
        if sys.platform == "win32":
            path = within._prefix + name if within else name
            if kind_of(os.lstat(path)) != stat.S_IFDIR:
                raise NotADirectoryError(errno.ENOTDIR, "Not a directory", name)
            self._prefix = path.rstrip(os.sep) + os.sep
        else:
            flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
            self._held = os.open(name, flags, dir_fd=within._held if within else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._held is not None:
            os.close(self._held)

    def entries(self) -> AbstractContextManager[Iterator[os.DirEntry[str]]]:
        return os.scandir(self._prefix) if self._held is None else os.scandir(self._held)

    def stat(self, name: str) -> os.stat_result:
        return os.stat(self._prefix + name, dir_fd=self._held, follow_symlinks=False)

    def make_folder(self, name: str) -> None:
        with suppress(FileExistsError):
            os.mkdir(self._prefix + name, dir_fd=self._held)

    def open_file(self, name: str) -> int:
        """A descriptor to read from."""
        if sys.platform == "win32" and kind_of(self.stat(name)) != stat.S_IFREG:
            raise NotAPlainFile
        descriptor = os.open(self._prefix + name, _TO_READ, dir_fd=self._held)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise NotAPlainFile
        return descriptor

    def write(self, name: str, content: bytes) -> None:
        """All of it or none, keeping the file's mode. Another hard link to it keeps the old content."""
        draft = f"{self._prefix}.{os.urandom(16).hex()}.draft"
        try:
            with os.fdopen(os.open(draft, _TO_CREATE, 0o666, dir_fd=self._held), "wb") as file:
                file.write(content)
                if sys.platform != "win32":
                    with suppress(FileNotFoundError):
                        if stat.S_ISREG(mode := self.stat(name).st_mode):
                            os.fchmod(file.fileno(), mode & 0o777)
            os.replace(draft, self._prefix + name, src_dir_fd=self._held, dst_dir_fd=self._held)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=self._held)

    def move(self, name: str, to: "Folder", new_name: str) -> None:
        os.rename(self._prefix + name, to._prefix + new_name, src_dir_fd=self._held, dst_dir_fd=to._held)

    def remove_file(self, name: str) -> None:
        """Or a link."""
        if sys.platform == "win32":
            files.remove_file(self._prefix + name)
        else:
            os.unlink(name, dir_fd=self._held)

    def remove_empty(self, name: str) -> None:
        os.rmdir(self._prefix + name, dir_fd=self._held)

    def remove_tree(self, name: str) -> None:
        if sys.platform == "win32":
            files.remove_tree(self._prefix + name)
        else:
            shutil.rmtree(name, dir_fd=self._held)
