"""Numbered SQL files, applied at start under an advisory lock."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import asyncpg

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
    try:
        db = await asyncpg.connect(url, timeout=15)
    except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise UnusableDatabase(
            f"Cannot connect to the database ({error or 'no answer'}). Check CREWROOM_DATABASE_URL."
        ) from error
    try:
        async with db.transaction():
            await _check_server(db)
            await db.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
            await _apply_missing(db)
            await _check_key(db, key_print)
            return await _runtime_role(db)
    except asyncpg.InsufficientPrivilegeError as error:
        raise UnusableDatabase(
            f"The database refused a set-up step ({error}). "
            "Connect as a role that owns the database and may create roles."
        ) from error
    finally:
        await db.close()


async def _check_server(db: "asyncpg.Connection[asyncpg.Record]") -> None:
    if db.get_server_version().major < OLDEST_POSTGRES:
        raise UnusableDatabase(f"Crewroom needs PostgreSQL {OLDEST_POSTGRES} or newer. Upgrade the server.")
    if await db.fetchval("SHOW server_encoding") != "UTF8":
        raise UnusableDatabase("The database is not in UTF-8. Create one with ENCODING 'UTF8'.")


async def _apply_missing(db: "asyncpg.Connection[asyncpg.Record]") -> None:
    await db.execute(
        "CREATE TABLE IF NOT EXISTS migrations"
        " (name text PRIMARY KEY, digest text NOT NULL, applied_at timestamptz NOT NULL DEFAULT now())"
    )
    applied = {row["name"]: row["digest"] for row in await db.fetch("SELECT name, digest FROM migrations")}
    if unknown := applied.keys() - {migration.name for migration in MIGRATIONS}:
        raise UnusableDatabase(
            f"A newer Crewroom wrote this database (migration {max(unknown)}). Upgrade this one to open it."
        )
    for migration in MIGRATIONS:
        if migration.name not in applied:
            await db.execute(migration.sql)
            await db.execute("INSERT INTO migrations VALUES ($1, $2)", migration.name, migration.digest)
        elif applied[migration.name] != migration.digest:
            raise UnusableDatabase(
                f"Migration {migration.name} differs from the one that this database ran. "
                "Restore the file, and make the change in a new migration."
            )


async def _check_key(db: "asyncpg.Connection[asyncpg.Record]", key_print: str) -> None:
    await db.execute("INSERT INTO installation (key_print) VALUES ($1) ON CONFLICT DO NOTHING", key_print)
    if await db.fetchval("SELECT key_print FROM installation") != key_print:
        raise UnusableDatabase(
            "This database was set up with another secret key, which its provider keys are encrypted with. "
            "Set CREWROOM_SECRET_KEY to that key."
        )


async def _runtime_role(db: "asyncpg.Connection[asyncpg.Record]") -> str:
    # Roles belong to the whole cluster, which may hold several Crewroom databases.
    role: str = await db.fetchval("SELECT 'crewroom_' || left(md5(current_database() || current_user), 12)")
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
