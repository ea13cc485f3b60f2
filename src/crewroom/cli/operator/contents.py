"""What a backup holds, and in which order. `docs/backup.md` promises this format."""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from crewroom.cli.operator import archive
from crewroom.cli.operator.archive import Damaged, Member, Read
from crewroom.cli.terminal import Problem
from crewroom.kernel.migrate import MIGRATIONS, Migration

FORMAT = 1
MANIFEST, KEY, SUMMARY = "manifest.json", "secret-key", "summary.json"
PART_BYTES = 4 * 2**20

_PART = re.compile(r"tables/(\w+)/\d+\.gz", re.ASCII)
_FILE = re.compile(r"files/(\w+/\w+)", re.ASCII)

Shape = TypeVar("Shape", bound=BaseModel)


class Manifest(BaseModel):
    format: int = FORMAT
    crewroom: str
    postgres: int
    created_at: datetime
    migrations: dict[str, str]
    key_print: str
    tables: dict[str, list[str]]
    sequences: dict[str, int]
    database_bytes: int

    @property
    def ran(self) -> list[Migration]:
        return [each for each in MIGRATIONS if each.name in self.migrations]


class Summary(BaseModel):
    rows: dict[str, int]
    files: int
    file_bytes: int
    missing_files: int

    def __str__(self) -> str:
        lost = f" Missing already: {self.missing_files:,}." if self.missing_files else ""
        return (
            f"Workspaces: {self.rows.get('workspaces', 0):,}. Messages: {self.rows.get('messages', 0):,}. "
            f"Files: {self.files:,} ({megabytes(self.file_bytes)}).{lost}"
        )


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


@dataclass(frozen=True)
class Rows:
    table: str
    text: bytes
    """In the text format of COPY. A row may go on in the table's next part."""


@dataclass(frozen=True)
class Upload:
    key: str
    chunks: Iterator[bytes]


class Reading:
    """One pass over a backup. `key` and `summary` are known once `parts` has ended."""

    summary: Summary

    def __init__(self, read: Read) -> None:
        self._members = archive.members(read)
        first = next(self._members, None)
        if first is None or first.name != MANIFEST:
            raise Damaged("it does not begin with a manifest")
        self.manifest = _manifest(first.whole(PART_BYTES))
        self.key: str | None = None

    def parts(self) -> Iterator[Rows | Upload]:
        rows, files, file_bytes, summary = Counter[str](), 0, 0, None
        for member in self._members:
            if (part := _PART.fullmatch(member.name)) and part[1] in self.manifest.tables:
                text = _unpacked(member)
                rows[part[1]] += text.count(b"\n")
                yield Rows(part[1], text)
            elif file := _FILE.fullmatch(member.name):
                files, file_bytes = files + 1, file_bytes + member.size
                yield Upload(file[1], member.chunks)
            elif member.name == KEY:
                self.key = member.whole(PART_BYTES).decode(errors="replace").removesuffix("\n")
            elif member.name == SUMMARY:
                summary = _parsed(Summary, member.whole(PART_BYTES))
            else:
                raise Damaged(f"{member.name!r} has no place in it")
        if not summary or (Counter(summary.rows), summary.files, summary.file_bytes) != (
            rows,
            files,
            file_bytes,
        ):
            raise Damaged("its content does not match its summary")
        self.summary = summary


def _manifest(text: bytes) -> Manifest:
    try:
        is_newer = json.loads(text)["format"] > FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Damaged("its manifest cannot be read") from None
    if is_newer:
        raise Problem("A newer Crewroom made this backup, in a newer format. Upgrade this one to open it.")
    return _parsed(Manifest, text)


def _parsed(shape: type[Shape], text: bytes) -> Shape:
    try:
        return shape.model_validate_json(text)
    except ValidationError:
        raise Damaged(f"its {shape.__name__.lower()} cannot be read") from None


def _unpacked(member: Member) -> bytes:
    try:
        with gzip.open(io.BytesIO(member.whole(2 * PART_BYTES))) as packed:
            text = packed.read(PART_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Damaged(f"{member.name!r} cannot be unpacked") from None
    if len(text) > PART_BYTES:
        raise Damaged(f"{member.name!r} is too large")
    return text
