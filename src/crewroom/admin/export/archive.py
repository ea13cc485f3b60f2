"""Streams the zip from one snapshot, on a connection of its own, as the runtime role."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import asyncpg

from crewroom import __version__
from crewroom.admin.export.tables import EXPORTED
from crewroom.kernel import files
from crewroom.kernel.database import Db
from crewroom.kernel.file_stores import FileStore, Missing
from crewroom.kernel.migrate import Connection
from crewroom.kernel.refusals import Conflict

FORMAT = 1
EVERY_ROOM: list[str] = []
"""All of no readers are in any room."""
PUBLIC_ROOMS = [""]

_BATCH = 100
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|]')
_LONGEST_NAME_BYTES = 200
_LONGEST_STALL = "5min"
_COMPUTED = {("skill_files", "content"): "translate(encode(content, 'base64'), E'\\n', '') AS content"}


@dataclass(frozen=True)
class View:
    workspace: str
    readers: list[str]
    """All of these must be in a private room."""
    private_key: str = ""
    """Opens one member's private memory."""


async def take_turn(db: "Db | Connection") -> None:
    """Until the transaction ends, no other export of the workspace starts on any node."""
    if not await db.fetchval(
        "SELECT pg_try_advisory_xact_lock(hashtextextended('export ' || current_workspace(), 0))"
    ):
        raise Conflict("export_running", "This workspace is being exported. Try again when that has ended.")


async def stream(url: str, role: str, store: FileStore, view: View) -> AsyncGenerator[bytes, None]:
    db = await asyncpg.connect(
        url,
        server_settings={
            "role": role,
            "jit": "off",
            "timezone": "UTC",
            "application_name": "crewroom export",
            "idle_in_transaction_session_timeout": _LONGEST_STALL,
            "crewroom.workspace": view.workspace,
            "crewroom.private_key": view.private_key,
        },
    )
    try:
        async with db.transaction(isolation="repeatable_read", readonly=True):
            await take_turn(db)
            async for chunk in _Export(db, store, view).chunks():
                if chunk:
                    yield chunk
        await db.close()
    finally:
        db.terminate()


class _Pipe:
    """It cannot seek, so `zipfile` puts each size after its content."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, content: bytes) -> int:
        self._written.append(content)
        return len(content)

    def flush(self) -> None:
        pass

    def drained(self) -> bytes:
        content, self._written = b"".join(self._written), []
        return content


class _Export:
    def __init__(self, db: Connection, store: FileStore, view: View) -> None:
        self._db, self._store, self._view = db, store, view
        self._pipe, self._began = _Pipe(), datetime.now(UTC)
        self._zip = ZipFile(cast(IO[bytes], self._pipe), "w")
        self._rows = dict.fromkeys(EXPORTED, 0)
        self._missing: list[str] = []

    async def chunks(self) -> AsyncIterator[bytes]:
        for table in EXPORTED:
            async for chunk in self._entry(f"{table}.jsonl", self._lines(table), ZIP_DEFLATED):
                yield chunk
        async for batch in self._batches("files"):
            for file in map(json.loads, batch):
                try:
                    content = await self._store.get(files.key_of(self._view.workspace, file["id"]))
                except Missing:
                    self._missing.append(file["id"])
                    continue
                path = f"files/{file['id']}/{_safe(file['name'])}"
                async for chunk in self._entry(path, content, ZIP_STORED):
                    yield chunk
                # So that only a download that has stalled counts as idle.
                await self._db.execute("SELECT")
        about = {
            **{"format": FORMAT, "crewroom": __version__, "created_at": self._began.isoformat()},
            **{"rows": self._rows, "missing_files": self._missing},
        }
        self._zip.writestr(self._info("export.json", ZIP_STORED), json.dumps(about, indent=2))
        await asyncio.to_thread(self._zip.close)
        yield self._pipe.drained()

    def _info(self, name: str, compression: int) -> ZipInfo:
        info = ZipInfo(name, self._began.timetuple()[:6])
        info.compress_type = compression
        return info

    async def _entry(
        self, name: str, content: AsyncIterator[bytes], compression: int
    ) -> AsyncIterator[bytes]:
        with self._zip.open(self._info(name, compression), "w", force_zip64=True) as entry:
            async for chunk in content:
                await asyncio.to_thread(entry.write, chunk)
                yield self._pipe.drained()

    async def _lines(self, table: str) -> AsyncIterator[bytes]:
        async for batch in self._batches(table):
            self._rows[table] += len(batch)
            yield "".join(f"{line}\n" for line in batch).encode()

    async def _batches(self, table: str) -> AsyncIterator[list[str]]:
        exported = EXPORTED[table]
        columns = [_COMPUTED.get((table, name), f'"{name}"') for name in exported.columns.split()]
        cursor = await self._db.cursor(
            f"""
            SELECT to_json(line)::text FROM (
                SELECT {", ".join(columns)} FROM {table}
                WHERE $1::text[] IS NOT NULL AND $2::text IS NULL AND {exported.visible}
                ORDER BY {", ".join(columns[: exported.key])}
            ) line
            """,
            *(self._view.readers, None),
        )
        while rows := await cursor.fetch(_BATCH):
            yield [row[0] for row in rows]


def _safe(name: str) -> str:
    """On any system. The end is kept, since it says the type."""
    short = _UNSAFE_IN_A_NAME.sub("_", name).encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return short.rstrip(". ") or "file"
