"""Opens a database as a node would, but migrates nothing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from crewroom.admin.checkup import running
from crewroom.admin.checkup.findings import Diagnosis, State, found
from crewroom.cli import postgres, programs
from crewroom.cli.home import Home
from crewroom.cli.terminal import Problem
from crewroom.kernel import migrate
from crewroom.kernel.calls import Node
from crewroom.kernel.database import open_pool
from crewroom.kernel.migrate import Connection, UnusableDatabase
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings

_MAY_SET_UP = """
    SELECT (rolcreaterole OR rolsuper) AND has_schema_privilege(current_schema(), 'CREATE')
    FROM pg_roles WHERE rolname = current_user
"""


@contextmanager
def reached(home: Home, settings: Settings) -> Iterator[running.Checks]:
    """The home's own database runs for the while, as it does for a backup."""
    with ExitStack() as stack:
        folder = home.path / "postgres"
        if settings.database_url:
            check = _findings(settings)
        elif not any(folder.glob("data*")):
            check = _only(*_without_one(home))
        elif not programs.is_fetched(programs.POSTGRES):
            check = _only("skipped", "PostgreSQL will be fetched at the next start.")
        else:
            try:
                stack.enter_context(home.claimed())
                url = stack.enter_context(postgres.running_cluster(folder)).url
                check = _findings(settings.model_copy(update={"database_url": url}))
            except Problem as problem:
                check = _only("failed", str(problem))
        yield {"database": check}


def _without_one(home: Home) -> tuple[State, str]:
    if not any((home.path / name).exists() for name in ("computer", "files")):
        return "ok", "It will be made in the home at the first start."
    return "warning", (
        "This home has been used, but holds no database, so a start would make an empty one. "
        "If yours is elsewhere, set CREWROOM_DATABASE_URL. If it is lost, restore a backup into a new --home."
    )


async def _only(state: State, message: str) -> list[Diagnosis]:
    return [found("database", state, message)]


async def _findings(settings: Settings) -> list[Diagnosis]:
    try:
        db = await migrate.connect(settings.database_url)
        try:
            if waiting := await _what_a_start_will_do(db, Keys(settings.secret_key)):
                return await _only("ok", waiting)
            role = await migrate.runtime_role_name(db)
        finally:
            db.terminate()
    except UnusableDatabase as trouble:
        return await _only("failed", str(trouble))
    node = Node(settings, await open_pool(settings.database_url, role))
    try:
        # Less than the whole has, so that one slow provider does not hide the rest.
        return await running.together(running.of_the_database(node), running.SECONDS - 5)
    finally:
        node.pool.terminate()


async def _what_a_start_will_do(db: Connection, keys: Keys) -> str:
    await migrate.check_server(db)
    if not await db.fetchval("SELECT to_regclass('migrations')::text"):
        if not await db.fetchval(_MAY_SET_UP):
            raise UnusableDatabase(
                "Crewroom could not set it up. Connect as a role that owns it and may create roles."
            )
        return "It answers, and will be set up at the first start."
    if not await db.fetchval("SELECT has_table_privilege('migrations', 'SELECT')"):
        raise UnusableDatabase("This role may not read it. Connect as the one that Crewroom set it up with.")
    migrate.require_known(applied := await migrate.applied(db), "wrote this database")
    await migrate.require_key(db, keys.print)
    is_older = len(applied) < len(migrate.MIGRATIONS)
    return "An older Crewroom wrote it. Back it up: the next start migrates it." if is_older else ""
