"""A tar stream that ends with the checksum of each member.

`tarfile` only makes and parses the headers: its own reader and writer remember every member.
"""

import hashlib
import tarfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO

from crewroom.cli.terminal import Problem

Read = Callable[[int], bytes]
Write = Callable[[bytes], object]

_SUMS = "SHA256SUMS"
_BLOCK = tarfile.BLOCKSIZE
_END = bytes(2 * _BLOCK)
_CHUNK = 2**20


class Damaged(Problem):
    def __init__(self, how: str) -> None:
        super().__init__(
            f"This backup is damaged: {how}. Nothing was changed. Use another copy, or an older backup."
        )


def scratch_file() -> "SpooledTemporaryFile[bytes]":
    return SpooledTemporaryFile(max_size=16 * 2**20)


def _line(digest: str, name: str) -> bytes:
    return f"{digest}  {name}\n".encode(errors="replace")


class Writer:
    def __init__(self, write: Write, sums: IO[bytes]) -> None:
        self._write, self._sums = write, sums

    def add(self, name: str, content: bytes) -> None:
        with self.member(name, len(content)) as write:
            write(content)

    @contextmanager
    def member(self, name: str, size: int) -> Iterator[Write]:
        """The caller writes exactly `size` bytes."""
        header, digest = tarfile.TarInfo(name), hashlib.sha256()
        header.size, header.mode, header.mtime = size, 0o600, int(time.time())

        def write(content: bytes) -> None:
            digest.update(content)
            self._write(content)

        self._write(header.tobuf(tarfile.GNU_FORMAT))
        yield write
        self._write(bytes(-size % _BLOCK))
        self._sums.write(_line(digest.hexdigest(), name))


@contextmanager
def writing(write: Write) -> Iterator[Writer]:
    with scratch_file() as sums:
        writer = Writer(write, sums)
        yield writer
        with writer.member(_SUMS, sums.tell()) as write_sums:
            sums.seek(0)
            while chunk := sums.read(_CHUNK):
                write_sums(chunk)
        write(_END)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    chunks: Iterator[bytes]

    def whole(self, most: int) -> bytes:
        if self.size > most:
            raise Damaged(f"{self.name!r} is too large")
        return b"".join(self.chunks)


def members(read: Read) -> Iterator[Member]:
    """The content is known to be right only once this has ended."""
    expected = hashlib.sha256()
    first = True
    while True:
        header, digest = _header(read, first), hashlib.sha256()
        chunks, first = _content(read, header.size, digest.update), False
        if header.name != _SUMS:
            yield Member(header.name, header.size, chunks)
        for _ in chunks:
            pass
        if header.name == _SUMS:
            break
        expected.update(_line(digest.hexdigest(), header.name))
    if digest.digest() != expected.digest():
        raise Damaged("its content does not match its checksums")
    if read(len(_END) + 1) != _END:
        raise Damaged("it does not end where it should")


def _header(read: Read, first: bool) -> tarfile.TarInfo:
    try:
        header = tarfile.TarInfo.frombuf(block := read(_BLOCK), "utf-8", "replace")
    except tarfile.HeaderError:
        if first:
            raise Problem(
                "This is not a backup that `crewroom admin backup` made. Name one that is."
            ) from None
        raise Damaged("it is cut short" if len(block) < _BLOCK else "a header cannot be read") from None
    if header.type != tarfile.REGTYPE or header.size < 0:
        raise Damaged(f"{header.name!r} is not a plain file")
    return header


def _content(read: Read, size: int, note: Write) -> Iterator[bytes]:
    left = size
    while left:
        if not (chunk := read(min(left, _CHUNK))):
            raise Damaged("it is cut short")
        left -= len(chunk)
        note(chunk)
        yield chunk
    if any(read(-size % _BLOCK)):
        raise Damaged("there are stray bytes between its members")
