"""Moves all that the database holds of one secret key to another, in the caller's transaction."""

from cryptography.fernet import InvalidToken

from crewroom.cli.operator import catalog
from crewroom.cli.operator.catalog import Table, quoted
from crewroom.cli.terminal import Problem
from crewroom.kernel.migrate import Connection
from crewroom.kernel.secrets import Keys, token_hash

_BATCH = 200

# The cookie's name and the key that push services know both change, and codes are stored as signatures.
_USELESS = """
    DELETE FROM tokens WHERE kind = 'session';
    DELETE FROM push_devices WHERE carrier = 'web_push';
    DELETE FROM bot_codes;
    DELETE FROM pairings;
"""


def is_sealed(column: str) -> bool:
    return column.startswith("sealed")


async def move(db: Connection, old: Keys, new: Keys) -> None:
    tables = await catalog.tables(db)
    async with catalog.all_rows_open(db):
        await db.execute(_USELESS)
        for table in tables:
            for column in table.columns:
                if is_sealed(column):
                    await _reseal(db, table.name, column, old, new)
        await _relock(db, [table for table in tables if table.private], old, new)
        await db.execute("UPDATE installation SET key_print = $1", new.print)


async def _reseal(db: Connection, table: str, column: str, old: Keys, new: Keys) -> None:
    def resealed(sealed: bytes | str) -> bytes | str:
        try:
            fresh = new.seal(old.unseal(sealed.encode() if isinstance(sealed, str) else sealed))
        except InvalidToken:
            raise Problem(
                f"A value in {table}.{column} does not open with the old key, so nothing was changed. "
                "Set that secret again or delete it, and run this again."
            ) from None
        return fresh.decode() if isinstance(sealed, str) else fresh

    name, field = quoted(table), quoted(column)
    # A cursor does not see what is written after it was opened.
    cursor = await db.cursor(f"SELECT ctid, {field} FROM {name} WHERE {field} IS NOT NULL")
    while rows := await cursor.fetch(_BATCH):
        await db.executemany(
            f"UPDATE {name} SET {field} = $2 WHERE ctid = $1", [(row[0], resealed(row[1])) for row in rows]
        )
    # A table with an open cursor cannot be altered.
    await db.execute("CLOSE ALL")


async def _relock(db: Connection, tables: list[Table], old: Keys, new: Keys) -> None:
    members = await db.fetch("SELECT workspace_id, handle FROM members")
    locks = [[token_hash(keys.private_memory_key(*member)) for member in members] for keys in (old, new)]
    for table in tables:
        await db.execute(
            f"UPDATE {quoted(table.name)} SET lock = fresh"
            " FROM unnest($1::bytea[], $2::bytea[]) AS locks (stale, fresh) WHERE lock = stale",
            *locks,
        )
