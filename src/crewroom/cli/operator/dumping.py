"""Writes a backup from one snapshot of the database, while nodes go on working."""

import gzip
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from typing import IO

from crewroom import __version__
from crewroom.cli.operator import archive, catalog, loading
from crewroom.cli.operator.archive import Write, Writer
from crewroom.cli.operator.catalog import Table, quoted
from crewroom.cli.operator.contents import KEY, MANIFEST, PART_BYTES, SUMMARY, Manifest, Summary
from crewroom.cli.terminal import Problem, say
from crewroom.kernel import files, migrate
from crewroom.kernel.file_stores import FileStore, Missing
from crewroom.kernel.migrate import Connection
from crewroom.kernel.secrets import Keys

_VIEW = "SELECT set_config('crewroom.workspace', $1, true), set_config('crewroom.private_key', $2, true)"


async def dump(
    db: Connection,
    key: str,
    store: FileStore | None,
    write: Write,
    *,
    with_key: bool = False,
    allow_missing: bool = False,
) -> Summary:
    """With no `store`, files are left out."""
    await loading.require_filled(db)
    await files.keep_for_backup(db)
    with archive.writing(write) as out, archive.scratch_file() as listed:
        names = [quoted(table.name) for table in await catalog.tables(db)]
        async with db.transaction(isolation="repeatable_read", readonly=True):
            # Before the snapshot, so that a migration or a rotation is wholly before it or after it.
            await db.execute(f"LOCK migrations, {', '.join(names)} IN ACCESS SHARE MODE")
            tables = await catalog.tables(db)
            manifest = await _manifest(db, Keys(key), tables)
            out.add(MANIFEST, manifest.model_dump_json(indent=2).encode())
            if with_key:
                out.add(KEY, f"{key}\n".encode())
            reader = await _Reader.of(db, Keys(key))
            rows = {table.name: await _add_table(out, reader, table) for table in tables}
            async for where in reader.views(next(each for each in tables if each.name == "files")):
                async for row in db.cursor(
                    f"SELECT workspace_id, id, size FROM files {where}", prefetch=1_000
                ):
                    listed.write(f"{files.key_of(row[0], row[1])} {row[2]}\n".encode())
        # Files never change, so the snapshot need not hold back PostgreSQL's vacuum while they are read.
        summary = Summary(rows=rows, files=0, file_bytes=0, missing_files=0)
        if store:
            await _add_files(out, store, listed, summary, allow_missing)
        out.add(SUMMARY, summary.model_dump_json(indent=2).encode())
    return summary


async def _manifest(db: Connection, keys: Keys, tables: list[Table]) -> Manifest:
    applied = await migrate.applied(db)
    migrate.require_known(applied, "wrote this database")
    await migrate.require_key(db, keys.print)
    sequences = await db.fetch(
        "SELECT sequencename, last_value FROM pg_sequences"
        " WHERE schemaname = current_schema() AND last_value IS NOT NULL"
    )
    size = f"SELECT sum(pg_table_size(oid))::bigint FROM pg_class WHERE {catalog.OURS}"
    return Manifest(
        crewroom=__version__,
        postgres=db.get_server_version().major,
        created_at=await db.fetchval("SELECT now()"),
        migrations=applied,
        key_print=keys.print,
        tables={table.name: table.columns for table in tables},
        sequences={row[0]: row[1] for row in sequences},
        database_bytes=await db.fetchval(size),
    )


class _Reader:
    """Row-level security binds even the tables' owner, who has to ask for each workspace and each member."""

    def __init__(self, db: Connection, private_keys: dict[str, list[str]] | None) -> None:
        self.db, self._private_keys = db, private_keys

    @classmethod
    async def of(cls, db: Connection, keys: Keys) -> "_Reader":
        if not await db.fetchval("SELECT row_security_active('workspaces')"):
            return cls(db, None)
        if not await db.fetchval(
            "SELECT pg_has_role(polroles[1], 'USAGE') FROM pg_policy"
            " WHERE polrelid = 'workspaces'::regclass AND polname = 'definer_reads'"
        ):
            raise Problem("This role cannot see every row. Use the CREWROOM_DATABASE_URL that the nodes use.")
        private_keys = defaultdict[str, list[str]](list)
        for workspace, handle in await db.fetch(
            "SELECT workspaces.id, handle FROM workspaces LEFT JOIN members ON workspace_id = workspaces.id"
        ):
            private_keys[workspace] += [keys.private_memory_key(workspace, handle)] if handle else []
        return cls(db, private_keys)

    async def views(self, table: Table) -> AsyncIterator[str]:
        """Conditions that together select each row once. Each holds until the next is asked for."""
        if self._private_keys is None or not table.isolated or table.name == "workspaces":
            yield ""
            return
        here = "WHERE workspace_id = current_workspace()"
        for workspace, private_keys in self._private_keys.items():
            await self.db.execute(_VIEW, workspace, "")
            yield here
            for key in private_keys if table.private else ():
                await self.db.execute(_VIEW, workspace, key)
                yield f"{here} AND lock IS NOT NULL"


async def _add_table(out: Writer, reader: _Reader, table: Table) -> int:
    waiting, numbers, rows = bytearray(), count(1), 0

    def put_out() -> None:
        out.add(f"tables/{table.name}/{next(numbers):06}.gz", gzip.compress(waiting[:PART_BYTES], 3))
        del waiting[:PART_BYTES]

    async def take(text: bytes) -> None:
        nonlocal rows
        rows += text.count(b"\n")
        waiting.extend(text)
        while len(waiting) >= PART_BYTES:
            put_out()

    async for where in reader.views(table):
        query = f"SELECT {', '.join(map(quoted, table.columns))} FROM {quoted(table.name)} {where}"
        await reader.db.copy_from_query(query, output=take)
    if waiting:
        put_out()
    return rows


async def _add_files(
    out: Writer, store: FileStore, listed: IO[bytes], summary: Summary, allow_missing: bool
) -> None:
    listed.seek(0)
    for line in listed:
        key, size = line.decode().split()
        with suppress(Missing):
            await _add_file(out, key, int(size), await store.get(key))
            summary.files += 1
            summary.file_bytes += int(size)
            continue
        if not allow_missing:
            raise Problem(
                f"The file {key} is missing, so no backup was made. Give the --home and CREWROOM_S3_* "
                "that the nodes have. If it is lost for good, add --allow-missing-files."
            )
        say(f"The file {key} is missing.")
        summary.missing_files += 1


async def _add_file(out: Writer, key: str, size: int, chunks: AsyncIterator[bytes]) -> None:
    found = 0
    with out.member(f"files/{key}", size) as write:
        with suppress(Missing):
            async for chunk in chunks:
                found += len(chunk)
                write(chunk)
        if found != size:
            raise Problem(
                f"The file {key} has {found:,} bytes, and had {size:,}, so no backup was made. "
                "Put it back, or move it away and add --allow-missing-files."
            )
