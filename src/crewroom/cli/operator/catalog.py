"""What PostgreSQL says of the tables. Nothing here names one, so a new table needs no change."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from crewroom.kernel.migrate import Connection

OURS = "relnamespace = to_regnamespace(quote_ident(current_schema()))"


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    """Without those that PostgreSQL computes."""
    isolated: bool
    private: bool
    """Whether it has rows that show only to a member's key."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


async def tables(db: Connection) -> list[Table]:
    """An unlogged table holds only what is true of running nodes, and is left out."""
    rows = await db.fetch(
        f"""
        SELECT relname::text AS name, relforcerowsecurity AS isolated,
            EXISTS (SELECT FROM pg_policy WHERE polrelid = pg_class.oid AND polname = 'own_lock') AS private,
            ARRAY(
                SELECT attname::text FROM pg_attribute
                WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                ORDER BY attnum
            ) AS columns
        FROM pg_class WHERE {OURS} AND relkind = 'r' AND relpersistence = 'p' AND relname <> 'migrations'
            AND NOT EXISTS (
                SELECT FROM pg_depend WHERE (classid, objid, deptype) = (pg_class.tableoid, pg_class.oid, 'e')
            )
        ORDER BY relname
        """
    )
    return [Table(**row) for row in rows]


@asynccontextmanager
async def all_rows_open(db: Connection) -> AsyncIterator[None]:
    """To the tables' owner, in a transaction. Its locks keep out everyone else, so nobody sees them open."""
    names = [quoted(table.name) for table in await tables(db) if table.isolated]
    await db.execute(";".join(f"ALTER TABLE {name} NO FORCE ROW LEVEL SECURITY" for name in names))
    yield
    await db.execute(";".join(f"ALTER TABLE {name} FORCE ROW LEVEL SECURITY" for name in names))
