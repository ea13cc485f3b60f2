"""Reaching an installation's database, key and files from a command, whether or not it is running."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

import asyncpg

from crewroom.cli import postgres
from crewroom.cli.home import Home
from crewroom.cli.launch import Launch, checked
from crewroom.cli.shared_parts import usable_store
from crewroom.cli.stopping import interrupt_on_stop
from crewroom.cli.terminal import Problem
from crewroom.kernel import migrate
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.file_stores import FileStore, store_of
from crewroom.kernel.migrate import Connection, UnusableDatabase
from crewroom.kernel.refusals import Refusal
from crewroom.kernel.settings import Settings

Result = TypeVar("Result")

# Whatever the server's own defaults are, values must print exactly, and long work must not be cut off.
_SESSION = """
    SET application_name = 'crewroom admin'; SET timezone = 'UTC'; SET datestyle = 'ISO';
    SET intervalstyle = 'postgres'; SET extra_float_digits = 3; SET bytea_output = 'hex'; SET jit = off;
    SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
    SET idle_session_timeout = 0
"""


def run(work: Coroutine[None, None, Result]) -> Result:
    try:
        return asyncio.run(work)
    except (UnusableDatabase, Refusal) as error:
        raise Problem(str(error)) from None
    except (asyncpg.PostgresError, *CONNECTION_LOST) as error:
        if isinstance(error, OSError) and not isinstance(error, ConnectionError):
            raise
        # The rest of an error may quote a row.
        cause = str(error).partition("\n")[0]
        raise Problem(f"The database failed ({cause}). Check it, and run this again.") from None


@contextmanager
def command() -> Iterator[None]:
    """A signal to stop tidies up as Ctrl-C does, and trouble with a disk is told in words."""
    interrupt_on_stop()
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f" with {error.filename}" if error.filename else ""
        raise Problem(f"Cannot go on{where} ({error.strerror or error}). Mend that, and try again.") from None


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Connection]:
    db = await migrate.connect(url)
    try:
        await db.execute(_SESSION)
        yield db
        await db.close()
    finally:
        db.terminate()


def external_url() -> str:
    return checked(Launch).database_url.strip()


def given_key() -> str:
    return checked(Launch).secret_key


def key_of(home: Home) -> str:
    if not (given_key() or home.key_file.exists()):
        raise Problem(f"{home.path} holds no secret key. Name the right --home, or set CREWROOM_SECRET_KEY.")
    return given_key() or home.secret_key()


def file_store(home: Home) -> FileStore:
    # Only the settings of files are used.
    settings = checked(Settings, home=home.path, database_url="", secret_key="-" * 32)
    return usable_store(settings) if settings.s3_bucket else store_of(settings)


@contextmanager
def database_of(home: Home) -> Iterator[str]:
    """Its URL. If nothing is running the home's own database, this does for the while."""
    home.require_whole()
    if url := external_url():
        yield url
    elif home.running():
        if not (own := postgres.url_of_running(home.path / "postgres")):
            raise Problem(
                "This Crewroom runs on a database elsewhere. Set CREWROOM_DATABASE_URL as it has it."
            )
        yield own
    else:
        own_major(home)
        with home.claimed(), own_database(home) as url:
            yield url


def own_major(home: Home) -> int:
    if (major := postgres.major_of(home.path / "postgres")) is None:
        raise Problem(f"{home.path} holds no database. Name the right --home, or set CREWROOM_DATABASE_URL.")
    return major


@contextmanager
def own_database(home: Home) -> Iterator[str]:
    """On the PostgreSQL that made it, which may be older than the one that `up` runs."""
    with postgres.running_cluster(home.path / "postgres", own_major(home)) as cluster:
        yield cluster.url


async def require_no_nodes(db: Connection) -> None:
    """None can start until the transaction ends."""
    await migrate.lock(db)
    for _ in range(20):
        if not await db.fetchval(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name ^@ 'crewroom' AND pid <> pg_backend_pid()"
        ):
            return
        # The sessions of a node that has just stopped take a moment to end.
        await db.execute("SELECT pg_sleep(0.05), pg_stat_clear_snapshot()")
    raise Problem("A node or a backup is using this database. Stop every node, and run this again.")
