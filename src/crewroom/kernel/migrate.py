"""Numbered SQL files, applied at start under an advisory lock."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import asyncpg

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

OLDEST_POSTGRES = 15
_LOCK = int.from_bytes(b"crewroom", "big")


class UnusableDatabase(Exception):
    """Its text is a sentence for the operator, with the cause and the fix."""


@dataclass(frozen=True)
class Migration:
    name: str
    sql: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.sql.encode()).hexdigest()


MIGRATIONS = [
    Migration(path.stem, path.read_text("utf-8"))
    for path in sorted((Path(__file__).parent / "migrations").glob("*.sql"))
]


async def migrate(url: str, key_print: str) -> str:
    """Bring the database up to date, and return the name of the role to run as."""
    db = await connect(url)
    try:
        async with db.transaction():
            return await bring_up_to_date(db, key_print)
    finally:
        await db.close()


async def connect(url: str) -> Connection:
    """As the tables' owner."""
    try:
        db: Connection = await asyncpg.connect(url, timeout=15)
    except (OSError, asyncpg.PostgresError) as error:
        raise UnusableDatabase(
            f"Cannot connect to the database ({str(error) or 'no answer'}). Check CREWROOM_DATABASE_URL."
        ) from error
    except (ValueError, OverflowError, asyncpg.InterfaceError):
        # Its text quotes what it took for the port, which may be part of the password.
        raise UnusableDatabase(
            "Cannot connect to the database. Write CREWROOM_DATABASE_URL as "
            "postgresql://USER:PASSWORD@HOST:PORT/NAME, with any special character of the password in % form."
        ) from None
    return db


async def bring_up_to_date(db: Connection, key_print: str) -> str:
    """The same, in the caller's transaction."""
    await apply(db, MIGRATIONS)
    with _as_owner():
        await db.execute("INSERT INTO installation (key_print) VALUES ($1) ON CONFLICT DO NOTHING", key_print)
        await require_key(db, key_print)
        return await _runtime_role(db)


@contextmanager
def _as_owner() -> Iterator[None]:
    try:
        yield
    except asyncpg.InsufficientPrivilegeError as error:
        raise UnusableDatabase(
            f"The database refused a set-up step ({error}). "
            "Connect as a role that owns the database and may create roles."
        ) from error


async def lock(db: Connection) -> None:
    await db.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)


async def check_server(db: Connection) -> None:
    if db.get_server_version().major < OLDEST_POSTGRES:
        raise UnusableDatabase(f"Crewroom needs PostgreSQL {OLDEST_POSTGRES} or newer. Upgrade the server.")
    if await db.fetchval("SHOW server_encoding") != "UTF8":
        raise UnusableDatabase("The database is not in UTF-8. Create one with ENCODING 'UTF8'.")


async def apply(db: Connection, wanted: list[Migration]) -> None:
    await check_server(db)
    await lock(db)
    with _as_owner():
        await db.execute(
            "CREATE TABLE IF NOT EXISTS migrations"
            " (name text PRIMARY KEY, digest text NOT NULL, applied_at timestamptz NOT NULL DEFAULT now())"
        )
        require_known(done := await applied(db), "wrote this database")
        for migration in wanted:
            if migration.name not in done:
                await db.execute(migration.sql)
                await db.execute("INSERT INTO migrations VALUES ($1, $2)", migration.name, migration.digest)


async def applied(db: Connection) -> dict[str, str]:
    """The digest of each migration that has run."""
    return {row[0]: row[1] for row in await db.fetch("SELECT name, digest FROM migrations ORDER BY 1")}


def require_known(digests: dict[str, str], did: str) -> None:
    ours = {migration.name: migration.digest for migration in MIGRATIONS}
    if unknown := digests.keys() - ours.keys():
        raise UnusableDatabase(
            f"A newer Crewroom {did} (migration {max(unknown)}). Upgrade this one to open it."
        )
    for name, digest in digests.items():
        if digest != ours[name]:
            raise UnusableDatabase(
                f"Migration {name} differs from the one that this database ran. "
                "Restore the file, and make the change in a new migration."
            )


async def require_key(db: Connection, key_print: str) -> None:
    if await db.fetchval("SELECT key_print FROM installation") != key_print:
        raise UnusableDatabase(
            "This database was set up with another secret key, which its provider keys are encrypted with. "
            "Set CREWROOM_SECRET_KEY to that key, or put the home's own `secret-key` file back."
        )


async def runtime_role_name(db: Connection) -> str:
    # Roles belong to the whole cluster, which may hold several Crewroom databases.
    return str(await db.fetchval("SELECT 'crewroom_' || left(md5(current_database() || current_user), 12)"))


async def _runtime_role(db: Connection) -> str:
    role = await runtime_role_name(db)
    if not await db.fetchval("SELECT 1 FROM pg_roles WHERE rolname = $1", role):
        await db.execute(f"CREATE ROLE {role} NOLOGIN; GRANT {role} TO CURRENT_USER")
    schema = await db.fetchval("SELECT quote_ident(current_schema())")
    await db.execute(
        f"""
        GRANT USAGE ON SCHEMA {schema} TO {role};
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
        REVOKE ALL ON migrations, installation FROM {role};
        REVOKE UPDATE, DELETE ON audit_log FROM {role};
        REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA {schema} FROM PUBLIC;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA {schema} TO {role};
        """
    )
    return role
