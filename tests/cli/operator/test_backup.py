"""A backup of a running Crewroom restores whole."""

import asyncio
import copy
import itertools
import signal
import subprocess
from contextlib import asynccontextmanager
from functools import partial

import asyncpg
import httpx2
import pytest

from crewroom.cli import postgres
from crewroom.cli.operator import installation
from crewroom.cli.operator.dumping import dump
from crewroom.kernel import files, migrate
from crewroom.kernel.secrets import Keys
from tests.support.backups import (
    AWKWARD,
    admin,
    as_superuser,
    files_of,
    furnish,
    operator_of,
    refusal,
    rows_of,
    schema_of,
)
from tests.support.clock import let_pass
from tests.support.correspondents import ANN, mails_of, needs, until_mail, with_mailpit
from tests.support.crew import SECRET_KEY, Crew, eventually
from tests.support.model_server import says
from tests.support.telegram import crew_with_telegram
from tests.support.up import PLAIN_HTTP, Up, until

# Rows that each post changes, and that the clock does.
REWRITTEN = {"rooms", "event_counters", "read_marks", "sightings", "duties"}


def signed_in(client, crew):
    return type(client)(crew, client.handle, client.token)


async def test_a_backup_taken_under_load_restores_into_an_empty_home_whole(crew, cluster_url, tmp_path):
    made, source = await furnish(crew), as_superuser(cluster_url, crew.database_url)
    maya, acknowledged, stop = made.maya, [], asyncio.Event()
    await crew.agent(maya, "ada", [says("Before."), says("After.")])
    dm = await maya.direct("ada")
    await maya.ask(dm, "Are you there?")
    await crew.stop_computer()

    async def keep_writing(person):
        for number in itertools.count():
            file = await person.upload("load.txt", f"{person.handle} {number}".encode())
            acknowledged.append(await person.post(made.dev, f"load {number}", attachments=[file["id"]]))
            if stop.is_set():
                return

    async with asyncio.TaskGroup() as writers:
        for person in (maya, made.ben):
            writers.create_task(keep_writing(person))
        await eventually(lambda: len(acknowledged) > 4)
        earlier, before = list(acknowledged), await rows_of(source)
        backup = (await admin(operator_of(crew), "backup", tmp_path)).strip()
        stop.set()
    after = await rows_of(source)
    assert (tmp_path / backup).stat().st_mode & 0o777 == 0o600

    with Up(tmp_path / "new") as up:
        assert "Workspaces: 2." in await admin(up, "restore", backup)
        with postgres.private_cluster(up.home / "postgres") as url:
            restored = await rows_of(url)

        assert restored.keys() == before.keys()
        for table in restored.keys() - REWRITTEN - {"events"}:
            assert before[table] <= restored[table] <= after[table], table
        assert before["events"] <= restored["events"]
        assert before["messages"].total() < restored["messages"].total() < after["messages"].total()
        assert len(files_of(up.home)) == restored["files"].total()
        assert files_of(up.home).items() <= files_of(crew.home).items()

        await asyncio.to_thread(up.start)
        call = partial(asyncio.to_thread, up.call, maya.token)
        fresh = await call("chat_post", room=made.dev, text="Back again")
        assert fresh["seq"] == sum(f",{made.dev}," in row for row in restored["messages"]) + 1
        assert all(any(each["id"] in row for row in restored["messages"]) for each in earlier)
        assert AWKWARD in (await call("chat_search", query="中文"))["messages"][0]["text"]
        assert [each["text"] for each in (await call("memory_query", scope="private"))["memories"]] == [
            "maya-diary"
        ]
        async with httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {maya.token}"}, **PLAIN_HTTP
        ) as http:
            assert (await http.get(f"{up.url}/api/v1/files/{made.photo['id']}")).content == bytes(
                range(256)
            ) * 40

        async def answered():
            return (await call("chat_read", room=dm))["messages"][-1]["text"] == "After."

        await call("chat_post", room=dm, text="And now?")
        await eventually(answered)
        assert "Are you there?" in str(crew.model.requests[-1].body)


async def test_it_is_of_one_moment_whatever_is_written_or_deleted_meanwhile(
    crew, cluster_url, elsewhere, tmp_path
):
    made, up = await furnish(crew), operator_of(crew)
    doomed = await made.maya.upload("doomed", b"still promised")
    workspace = (await made.maya.call("session_get"))["workspace"]["id"]
    await crew.restart_server()
    source = as_superuser(cluster_url, crew.database_url)
    rows, schema, stored = await rows_of(source), await schema_of(source), files_of(crew.home)

    # It stands still among the first tables, once the pipe is full.
    with await asyncio.to_thread(
        subprocess.Popen, [up.program, "admin", "backup", "-"], env=up.env, stdout=subprocess.PIPE
    ) as running:
        start = await asyncio.to_thread(running.stdout.read, 1)
        await made.ben.post(made.dev, "Too late", attachments=[(await made.ben.upload("late", b"x"))["id"]])
        await files.remove(crew.node, workspace, [doomed["id"]])
        (tmp_path / "backup").write_bytes(start + await asyncio.to_thread(running.stdout.read))
    assert running.returncode == 0

    new = Up(tmp_path / "new", env={"CREWROOM_DATABASE_URL": elsewhere})
    await admin(new, "restore", tmp_path / "backup")
    restored = await rows_of(as_superuser(cluster_url, elsewhere))
    assert {name for name in rows if restored[name] != rows[name]} <= {
        "duties",
        "sightings",
        "events",
        "event_counters",
    }
    assert rows["events"] <= restored["events"]
    assert ["workspace.restored" in row for row in restored["events"] - rows["events"]] == [True, True]
    assert await schema_of(as_superuser(cluster_url, elsewhere)) == schema
    assert files_of(new.home) == stored
    assert (new.home / "secret-key").read_text() == f"{SECRET_KEY}\n"
    async with Crew.running(elsewhere, new.folder) as again:
        ben = signed_in(made.ben, again)
        assert [each["text"] for each in (await ben.call("memory_query", scope="private"))["memories"]] == [
            "ben-diary"
        ]
        await ben.call("worklist_create", title="Takes the next number of a sequence")
        assert await again.node.pool.fetchval("SELECT count(*) FROM messages") == 0

    async def deleted_at_last():
        await let_pass(made.maya, hours=1)
        return not (crew.home / "files" / workspace / doomed["id"]).exists()

    await eventually(deleted_at_last)


@pytest.mark.full
async def test_what_was_about_to_leave_waits_for_a_person(crew, elsewhere, tmp_path):
    maya = await crew.person("maya")
    scout = await crew.external(maya, "scout")
    async with crew_with_telegram(crew, smtp_url="smtp://127.0.0.1:1") as telegram:
        bot = await maya.call("bot_create", platform="telegram", credentials={"token": telegram.token})
        await telegram.phone(7).links(maya, bot)
        await maya.call("bot_configure", bot=bot["id"], forward="always")
        telegram.down = True
        await scout.post(await scout.direct("maya"), "Old news")
        await maya.call("mail_write", agent="scout", to=[ANN], subject="Old", text="Sent long ago")
        await until_mail(maya, "queued")

        async def is_due():
            async with crew.node.change((await maya.call("session_get"))["workspace"]["id"]) as change:
                return await change.db.fetchval("SELECT true FROM bot_outbox WHERE state = 'due'")

        await eventually(is_due)
        await admin(operator_of(crew), "backup", tmp_path / "backup")
    new = Up(tmp_path / "new", env={"CREWROOM_DATABASE_URL": elsewhere})
    assert "wait for their people: 2" in await admin(new, "restore", tmp_path / "backup")

    async with Crew.running(elsewhere, new.folder) as again:
        mailpit, maya = await with_mailpit(again), signed_in(maya, again)
        await let_pass(maya, hours=5)
        (mail,) = await mails_of(maya, "failed")
        assert mail["problem"]["code"] == "restored"
        assert "may have been sent already" in str(await needs(maya))
        assert "may have been sent already" in str(await maya.call("bot_list"))
        await maya.call("mail_retry", mail=mail["id"])
        assert [each["subject"] for each in await mailpit.until(1)] == ["Old"]


@pytest.mark.full
async def test_an_older_backup_is_migrated_and_a_newer_one_is_refused(
    database_url, elsewhere, tmp_path, monkeypatch
):
    async def backed_up(name, migrations):
        with monkeypatch.context() as then, (tmp_path / name).open("wb") as file:
            then.setattr(migrate, "MIGRATIONS", migrations)
            async with installation.connected(database_url) as db:
                await migrate.apply(db, migrations)
                await db.execute(
                    "INSERT INTO installation VALUES (true, $1) ON CONFLICT DO NOTHING",
                    Keys(SECRET_KEY).print,
                )
                await db.execute(
                    "SET crewroom.workspace = 'workspace_1';"
                    " INSERT INTO workspaces VALUES ('workspace_1', 'acme', 'Of old') ON CONFLICT DO NOTHING"
                )
                await dump(db, SECRET_KEY, None, file.write, with_key=True)
        return tmp_path / name

    older = await backed_up("older", migrate.MIGRATIONS[:4])
    newer = await backed_up(
        "newer", [*migrate.MIGRATIONS, migrate.Migration("9999_x", "CREATE TABLE x (y int)")]
    )
    new = Up(tmp_path / "new", env={"CREWROOM_DATABASE_URL": elsewhere})

    assert "A newer Crewroom made this backup" in await refusal(new, "restore", newer)
    assert not new.home.exists()
    with_newer = {"CREWROOM_DATABASE_URL": database_url, "CREWROOM_SECRET_KEY": SECRET_KEY}
    for words in (["backup", "b"], ["export", "--workspace", "acme", "e"], ["rotate-key"]):
        told = await refusal(new, *words, CREWROOM_NEW_SECRET_KEY="n" * 32, **with_newer)
        assert "A newer Crewroom wrote this database" in told
    assert f"will apply: {len(migrate.MIGRATIONS) - 4}" in await admin(new, "verify", older)
    await admin(new, "restore", older)
    async with Crew.running(elsewhere, new.folder) as again:
        assert (await (await again.person("maya")).call("session_get"))["workspace"]["name"] == "Of old"


async def test_an_upload_whose_commit_went_unanswered_keeps_its_bytes(crew):
    workspace = (await (await crew.person("maya")).call("session_get"))["workspace"]["id"]
    real = crew.node.change

    @asynccontextmanager
    async def unanswered(workspace):
        async with real(workspace) as change:
            yield change
        raise ConnectionResetError

    node = copy.copy(crew.node)
    node.change = unanswered
    with pytest.raises(ConnectionResetError):
        await files.store_bytes(node, workspace, "maya", "notes.txt", b"words")

    async with installation.connected(crew.database_url) as db:
        summary = await dump(db, SECRET_KEY, crew.node.part(files.store_at), lambda _content: None)
    assert (summary.files, summary.file_bytes) == (1, 5)


@pytest.mark.full
async def test_a_lost_file_is_never_passed_over_in_silence(crew, tmp_path):
    made, up = await furnish(crew), operator_of(crew)
    (photo,) = crew.home.glob(f"files/*/{made.photo['id']}")
    photo.write_bytes(b"cut")
    assert "has 3 bytes, and had 10,240" in await refusal(up, "backup", "backup")
    photo.unlink()
    assert "--allow-missing-files" in await refusal(up, "backup", "backup")
    assert "another secret key" in await refusal(up, "backup", "backup", CREWROOM_SECRET_KEY="x" * 32)
    assert not [*tmp_path.glob("backup"), *tmp_path.glob("*.partial")]

    await admin(up, "backup", "backup", "--allow-missing-files")
    assert "Missing already: 1" in await admin(up, "verify", "backup")
    assert "exists already" in await refusal(up, "backup", "backup")


@pytest.mark.full
async def test_files_go_from_s3_to_s3_and_a_node_needs_no_home(crew, s3, elsewhere, tmp_path):
    await crew.restart_server(**s3.settings() | {"s3_prefix": "first"})
    made = await furnish(crew)
    await admin(
        operator_of(crew, **s3.env()), "backup", "backup", "--without-key", CREWROOM_S3_PREFIX="first"
    )

    there = {
        "CREWROOM_DATABASE_URL": elsewhere,
        "CREWROOM_SECRET_KEY": SECRET_KEY,
        "CREWROOM_S3_PREFIX": "again",
    }
    new = Up(tmp_path / "new", env=s3.env() | there)
    await admin(new, "restore", tmp_path / "backup")
    assert not new.home.exists()
    async with Crew.running(elsewhere, new.folder, **s3.settings() | {"s3_prefix": "again"}) as again:
        headers = {"Authorization": f"Bearer {made.maya.token}"}
        got = await again.http.get(f"/api/v1/files/{made.photo['id']}", headers=headers)
        assert "/again/" in str(got.url) and got.content == bytes(range(256)) * 40


@pytest.mark.full
@pytest.mark.parametrize("external", [False, True])
async def test_a_killed_restore_leaves_nothing_that_starts_and_can_be_run_again(
    crew, elsewhere, tmp_path, external
):
    made = await furnish(crew)
    for _ in range(30):
        await made.maya.upload("large", bytes(4_000_000))
    await admin(operator_of(crew), "backup", "backup")

    with Up(tmp_path / "new", env={"CREWROOM_DATABASE_URL": elsewhere} if external else {}) as up:
        for how in (signal.SIGTERM, signal.SIGKILL):
            up.spawn("admin", "restore", tmp_path / "backup")
            await asyncio.to_thread(until, lambda: any(up.home.glob("files/*/*")))
            await asyncio.to_thread(up.stop, how)
            assert (
                (up.home / "restoring").exists()
                == (up.home / "secret-key").exists()
                == (how == signal.SIGKILL)
            )
        assert "has not finished" in (await asyncio.to_thread(up.run, "up", "--no-browser")).stderr
        db = await asyncpg.connect(elsewhere)
        assert not await db.fetch("SELECT FROM pg_tables WHERE schemaname = 'public'")
        await db.close()

        await admin(up, "restore", tmp_path / "backup")
        assert files_of(up.home) == files_of(crew.home)
        await asyncio.to_thread(up.start)
        assert up.call(made.maya.token, "chat_post", room=made.dev, text="Whole")["seq"] == 3
