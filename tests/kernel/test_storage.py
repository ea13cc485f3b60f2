import asyncio

import asyncpg
import pytest

from crewroom.kernel import migrate
from crewroom.kernel.migrate import Migration, UnusableDatabase

SHARED_BY_ALL_WORKSPACES = {
    "migrations",
    "installation",
    "presence",
    "nodes",
    "computer_facts",
    "pairings",
    "sign_in_tickets",
}


async def test_every_tenant_table_forces_row_security_and_the_runtime_role_owns_nothing(crew):
    tables = await crew.node.pool.fetch(
        "SELECT relname, relforcerowsecurity AND relrowsecurity AS forced,"
        " pg_has_role(relowner, 'USAGE') AS mine"
        " FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
    )
    assert {table["relname"] for table in tables if not table["forced"]} == SHARED_BY_ALL_WORKSPACES
    assert not any(table["mine"] for table in tables)
    assert not await crew.node.pool.fetchval(
        "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
    )


async def test_a_query_with_no_filter_sees_and_writes_only_its_own_workspace(crew):
    ids = {}
    for slug in ("acme", "rival"):
        person = await crew.person("maya", slug)
        await person.post(await person.room("dev"), f"from {slug}")
        ids[slug] = (await person.call("session_get"))["workspace"]["id"]

    async with crew.node.change(ids["acme"]) as change:
        assert [row["text"] for row in await change.db.fetch("SELECT text FROM messages")] == ["from acme"]
    for table in ("messages", "events", "members", "tokens", "workspaces"):
        assert await crew.node.pool.fetchval(f"SELECT count(*) FROM {table}") == 0
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with crew.node.change(ids["acme"]) as change:
            await change.db.execute("UPDATE read_marks SET workspace_id = $1", ids["rival"])


async def test_nodes_that_start_together_migrate_once(database_url):
    assert len(set(await asyncio.gather(*(migrate.migrate(database_url, "key") for _ in range(4))))) == 1


async def test_a_later_migration_is_applied_and_an_older_build_then_says_to_upgrade(
    database_url, monkeypatch
):
    await migrate.migrate(database_url, "key")
    with monkeypatch.context() as newer:
        newer.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, Migration("9999_x", "CREATE TABLE x ()")])
        await migrate.migrate(database_url, "key")

    with pytest.raises(UnusableDatabase, match="newer Crewroom"):
        await migrate.migrate(database_url, "key")


async def test_an_edited_migration_or_another_secret_key_is_refused(database_url, monkeypatch):
    await migrate.migrate(database_url, "key")
    with pytest.raises(UnusableDatabase, match="CREWROOM_SECRET_KEY"):
        await migrate.migrate(database_url, "another key")

    first, *rest = migrate.MIGRATIONS
    monkeypatch.setattr(migrate, "MIGRATIONS", [Migration(first.name, first.sql + " "), *rest])
    with pytest.raises(UnusableDatabase, match="differs"):
        await migrate.migrate(database_url, "key")


async def test_the_server_carries_on_after_losing_every_database_connection(crew, cluster_url):
    maya = await crew.person("maya")
    room = await maya.room("dev")
    async with maya.socket() as socket:
        admin = await asyncpg.connect(cluster_url)
        await admin.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1",
            crew.database_url.rpartition("/")[2],
        )
        await admin.close()

        await maya.post(room, "still here")

        await socket.next("message.posted", text="still here")
