"""Fills an empty database from a backup, in the caller's one transaction."""

from collections.abc import AsyncIterator, Iterable
from itertools import groupby

from crewroom.cli.operator import catalog
from crewroom.cli.operator.archive import Damaged
from crewroom.cli.operator.catalog import OURS, quoted
from crewroom.cli.operator.contents import Manifest, Reading, Rows, Upload
from crewroom.cli.terminal import Problem
from crewroom.kernel import migrate
from crewroom.kernel.file_stores import FileStore
from crewroom.kernel.migrate import Connection

# Each as what takes it off, and what puts it back. Rows then load in any order, and triggers make none.
_IN_THE_WAY = f"""
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid), 1 AS turn
    FROM pg_index JOIN pg_class ON pg_class.oid = indrelid WHERE {OURS} AND NOT indisunique
    UNION ALL
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, definition), 2
    FROM pg_constraint own JOIN pg_class ON pg_class.oid = conrelid, pg_get_constraintdef(own.oid) definition
    WHERE {OURS} AND contype = 'f'
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
        format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname), 3
    FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid WHERE {OURS} AND NOT tgisinternal
    ORDER BY turn
"""


async def is_empty(db: Connection) -> bool:
    await migrate.lock(db)
    return not (await catalog.tables(db) or await db.fetchval("SELECT to_regclass('migrations')::text"))


async def require_filled(db: Connection) -> None:
    if await is_empty(db):
        raise Problem("This database holds no Crewroom. Check CREWROOM_DATABASE_URL and --home.")


async def require_empty(db: Connection) -> None:
    if not await is_empty(db):
        raise Problem(
            "The database at CREWROOM_DATABASE_URL is not empty, and was left as it is. "
            "Create a new one, and start no node on it before this has run."
        )


async def load(db: Connection, backup: Reading, store: FileStore) -> None:
    """Makes the tables as they were at the backup, fills them, and then migrates them."""
    manifest = backup.manifest
    await migrate.apply(db, manifest.ran)
    tables = {table.name: table.columns for table in await catalog.tables(db)}
    if {name: set(columns) for name, columns in tables.items()} != {
        name: set(manifest.tables.get(name, ())) for name in tables
    }:
        raise Damaged("its tables are not those that its migrations make")
    if strangers := manifest.tables.keys() - tables.keys():
        raise Problem(f"The backup has a table {min(strangers)} that is not Crewroom's. Back up without it.")
    async with catalog.all_rows_open(db):
        obstacles = await db.fetch(_IN_THE_WAY)
        await db.execute(";".join(row[0] for row in obstacles))
        await db.execute(f"DELETE FROM {'; DELETE FROM '.join(map(quoted, tables))}")
        await _fill(db, manifest, backup, store)
        await db.execute(";".join(row[1] for row in obstacles))
        await db.execute(
            "SELECT setval(quote_ident(name), last)"
            " FROM unnest($1::text[], $2::bigint[]) AS own (name, last)",
            *(list(manifest.sequences), list(manifest.sequences.values())),
        )
        await db.execute(f"ANALYZE {', '.join(map(quoted, tables))}")
    await migrate.bring_up_to_date(db, manifest.key_print)


async def _fill(db: Connection, manifest: Manifest, backup: Reading, store: FileStore) -> None:
    for table, parts in groupby(backup.parts(), lambda part: part.table if isinstance(part, Rows) else None):
        if table:
            texts = _streamed(part.text for part in parts if isinstance(part, Rows))
            await db.copy_to_table(table, source=texts, columns=manifest.tables[table])
            continue
        for upload in parts:
            assert isinstance(upload, Upload)
            name = await db.fetchval(
                "SELECT name FROM files WHERE (workspace_id, id) = ($1, $2)", *upload.key.split("/")
            )
            if name is None:
                raise Damaged(f"no row names its file {upload.key}")
            await store.put(upload.key, _streamed(upload.chunks), name)


async def _streamed(chunks: Iterable[bytes]) -> AsyncIterator[bytes]:
    for chunk in chunks:
        yield chunk
