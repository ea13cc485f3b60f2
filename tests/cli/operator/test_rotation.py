"""A new secret key opens all that the old one did, and the old one opens nothing."""

import asyncio
import re
from pathlib import Path

import asyncpg
import pytest

import crewroom
from crewroom.cli.operator import catalog, rekeying
from crewroom.kernel.migrate import UnusableDatabase
from crewroom.kernel.secrets import Keys
from tests.support import crew as crew_module
from tests.support.backups import admin, as_superuser, furnish, operator_of, refusal, rows_of
from tests.support.crew import SECRET_KEY
from tests.support.telegram import crew_with_telegram
from tests.support.up import Up

NEW_KEY = "a new key, of 32 characters or more"

NOT_SEALED = re.compile(
    r"\w+\.(\w*hash|lock)|idempotency_keys\.key|skill_files\.content|mail_arrivals\.fingerprint"
)
# Each seals into a column that `rekeying.is_sealed` knows, or stores nothing.
SEALERS = """
    agents/mcp_servers bridges/verbs chat/group_commit cli/operator/rekeying kernel/doorbell
    kernel/idempotency mail/incoming/imap_verbs mail/incoming/webhook models/provider_verbs
    notifications/verbs people/identities/signing_in pods/verbs
"""
# Of each, `rekeying` moves or deletes what is stored, and `docs/backup.md` says what people must do again.
SIGNERS = """
    admin/export/verbs agents/conversations agents/pairing bridges/links calendar/ics/feeds kernel/secrets
    notifications/sending notifications/vapid people/identities/round_trip people/links
    admin/installation pods/reconciling people/oauth/authorization people/oauth/clients server/callers
"""


def modules_with(pattern):
    root = Path(crewroom.__file__).parent
    found = (path for path in root.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {str(path.relative_to(root).with_suffix("")) for path in found}


async def test_every_use_of_the_key_is_known_to_the_rotation(crew):
    columns = await crew.node.pool.fetch(
        f"SELECT relname, attname FROM pg_attribute JOIN pg_class ON oid = attrelid WHERE {catalog.OURS}"
        " AND relkind = 'r' AND atttypid = 'bytea'::regtype"
    )
    unknown = [f"{table}.{name}" for table, name in columns if not rekeying.is_sealed(name)]
    assert [each for each in unknown if not NOT_SEALED.fullmatch(each)] == [], (
        "Name a sealed column `sealed_…`"
    )
    assert modules_with(r"\.seal\(") == set(SEALERS.split())
    assert modules_with(r"(keys|self|Keys\(.*\))\.sign(ed)?\(") == set(SIGNERS.split())


async def sealed_values(url):
    """Whatever looks sealed, in any column."""
    text = "\n".join(row for rows in (await rows_of(url)).values() for row in rows)
    in_bytes = [bytes.fromhex(each) for each in re.findall(rf"{b'gAAAAA'.hex()}[0-9a-f]+", text)]
    return in_bytes + [each.encode() for each in re.findall(r"gAAAAA[\w=-]{80,}", text)]


async def test_all_that_was_sealed_or_locked_moves_to_the_new_key(crew, cluster_url, monkeypatch):
    made, source = await furnish(crew), as_superuser(cluster_url, crew.database_url)
    maya, once = made.maya, {"Idempotency-Key": "once"}
    await crew.agent(maya, "ada", start=False)
    await maya.call("mcpserver_create", agent="ada", name="wiki", command="true", env={"TOKEN": "dummy"})
    await maya.call("mailhook_rotate")
    await maya.call("push_subscribe")
    first = (await maya.send("chat_post", headers=once, room=made.dev, text="Once")).json()
    async with crew_with_telegram(crew) as telegram:
        await maya.call("bot_create", platform="telegram", credentials={"token": telegram.token})
        await crew.stop_server()
    before = sorted(map(Keys(SECRET_KEY).unseal, await sealed_values(source)))
    assert len(before) == 6

    assert "signs in again" in await admin(operator_of(crew), "rotate-key", CREWROOM_NEW_SECRET_KEY=NEW_KEY)

    assert sorted(map(Keys(NEW_KEY).unseal, await sealed_values(source))) == before
    monkeypatch.setattr(crew_module, "SECRET_KEY", NEW_KEY)
    await crew.start_server()
    assert (await maya.send("chat_post", headers=once, room=made.dev, text="Once")).json() == first
    for person in (maya, made.ben, made.zoe):
        (entry,) = (await person.call("memory_query", scope="private", query="diary"))["memories"]
        assert entry["text"] == f"{person.handle}-diary"


@pytest.mark.full
async def test_it_is_refused_while_a_node_runs_and_undone_if_it_fails(crew, cluster_url):
    await furnish(crew)
    up, source = (
        operator_of(crew, CREWROOM_NEW_SECRET_KEY=NEW_KEY),
        as_superuser(cluster_url, crew.database_url),
    )
    await crew.agent(await crew.person("maya"), "ada", start=False)
    assert "Stop every node" in await refusal(up, "rotate-key")
    await crew.stop_server()
    assert "another secret key" in await refusal(up, "rotate-key", CREWROOM_SECRET_KEY="x" * 32)
    assert "32 or more" in await refusal(up, "rotate-key", CREWROOM_NEW_SECRET_KEY="short")

    db = await asyncpg.connect(source)
    await db.execute("UPDATE providers SET sealed_key = 'broken'")
    rows = await rows_of(source)
    assert "providers.sealed_key does not open" in await refusal(up, "rotate-key")
    assert await rows_of(source) == rows
    await db.execute("UPDATE providers SET sealed_key = NULL")
    await db.close()

    await admin(up, "rotate-key")
    await admin(up, "rotate-key")
    with pytest.raises(UnusableDatabase, match="another secret key"):
        await crew.start_server()


@pytest.mark.full
async def test_a_homes_key_survives_a_crash_on_either_side_of_the_commit(tmp_path):
    with Up(tmp_path) as up:
        token, key, pending = up.start().token(), up.home / "secret-key", up.home / "secret-key.new"
        up.call(token, "memory_create", scope="private", type="decision", text="Mine")
        assert "Stop it" in await refusal(up, "rotate-key")
        up.stop()

        first = key.read_text()
        await admin(up, "rotate-key")
        assert key.read_text() != first == (up.home / "secret-key.old").read_text()

        # What a crash leaves after the commit, and then what one leaves before it.
        key.rename(pending)
        key.write_text(first)
        for _ in range(2):
            wanted = pending.read_text()
            assert "was cut off" in up.run("up", "--no-browser").stderr
            await admin(up, "rotate-key")
            assert key.read_text() == wanted
            await asyncio.to_thread(up.start)
            assert up.call(token, "memory_query", scope="private")["memories"][0]["text"] == "Mine"
            up.stop()
            pending.write_text(f"{NEW_KEY}\n")
