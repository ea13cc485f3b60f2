"""A real PostgreSQL that is killed, frozen, demoted, cut off or out of space."""

import asyncio
import errno
import os
import signal
from contextlib import suppress
from pathlib import Path
from random import Random
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import asyncpg
import httpx2
import psutil
import pytest

from crewroom.cli import programs
from crewroom.cli.postgres import running_cluster
from crewroom.kernel import pool
from crewroom.kernel.secrets import Keys
from tests.faults.network import Wire, socket_of
from tests.support.assistants import connect
from tests.support.backups import as_superuser
from tests.support.crew import SECRET_KEY, Client, Crew, eventually
from tests.support.doors import all_refuse
from tests.support.metrics import scrape
from tests.support.model_server import says
from tests.support.up import CREWROOM, PLAIN_HTTP, Up, free_port

LOSE_A_DEADLOCK = """
CREATE SEQUENCE tries;
CREATE FUNCTION lose_once() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS $$
BEGIN
    IF nextval('tries') = 1 THEN RAISE deadlock_detected; END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER lose_once BEFORE INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION lose_once();
"""


async def until_posted(person, room, text):
    async def posted():
        answer = await person.send("chat_post", {"idempotency-key": text}, room=room, text=text)
        assert answer.status_code in (200, 503), answer.text
        return answer.status_code == 200

    await eventually(posted)


async def probes(crew):
    return [(await crew.http.get(path)).status_code for path in ("/livez", "/healthz", "/readyz")]


def signal_all(cluster_folder, number):
    postmaster = psutil.Process(int((cluster_folder / "data/postmaster.pid").read_text().split()[0]))
    postmaster.suspend()
    for process in [*postmaster.children(), postmaster]:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


async def test_every_door_says_why_and_all_recovers_when_it_is_frozen_killed_or_demoted(
    tmp_path, monkeypatch
):
    folder = tmp_path / "postgres"
    with running_cluster(folder) as cluster:
        async with Crew.running(cluster.url, tmp_path, smtp=True) as crew:
            maya = await crew.person("maya")
            await crew.external(maya, "scout")
            assistant, room = await connect(maya), await maya.room("dev")
            await assistant.tools()
            monkeypatch.setattr(pool, "SUSPECT_AFTER_SECONDS", 0.3)
            monkeypatch.setattr(pool, "ANSWER_SECONDS", 0.5)
            async with maya.socket() as socket:
                signal_all(folder, signal.SIGSTOP)
                try:
                    await all_refuse(maya, assistant, room, "unavailable")
                    assert await probes(crew) == [200, 503, 503]
                    assert (await scrape(crew))("database_up") == 0
                finally:
                    signal_all(folder, signal.SIGCONT)
                monkeypatch.undo()
                await until_posted(maya, room, "thawed")

                signal_all(folder, signal.SIGKILL)
                await all_refuse(maya, assistant, room, "unavailable")
                await asyncio.to_thread(cluster.start)
                await until_posted(maya, room, "restarted")

                (folder / "data/standby.signal").touch()
                await asyncio.to_thread(cluster.start)
                await eventually(lambda: _is_standby(crew))
                await all_refuse(maya, assistant, room, "read_only")
                assert await probes(crew) == [200, 200, 503]
                assert len(await maya.read(room)) == 2
                admin = await asyncpg.connect(cluster.url)
                await admin.execute("SELECT pg_promote()")
                await admin.close()
                await until_posted(maya, room, "promoted")

                await socket.next("message.posted", text="promoted")
            heard = [frame["data"]["text"] for frame in socket.frames if frame["type"] == "message.posted"]
            assert (
                heard == [text for _, text in await maya.lines(room)] == ["thawed", "restarted", "promoted"]
            )
            assert await probes(crew) == [200, 200, 200]


async def _is_standby(crew):
    return (await crew.http.get("/readyz")).json().get("reason") == "read_only"


async def test_work_in_the_background_that_loses_a_deadlock_is_done_again_once(crew, cluster_url):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Here.")])
    db = await asyncpg.connect(as_superuser(cluster_url, crew.database_url))
    await db.execute(LOSE_A_DEADLOCK)
    await db.close()

    await maya.until_receipt(await maya.post(await maya.direct("scout"), "Hello?"), "answered")

    assert (await maya.call("ledger_summary"))["calls"] == len(crew.model.requests) == 1


@pytest.mark.full
async def test_a_connection_that_died_unheard_is_cut_and_a_slow_query_is_not(crew, monkeypatch):
    monkeypatch.setattr(pool, "SUSPECT_AFTER_SECONDS", 0.3)
    url = urlsplit(crew.database_url)
    async with Wire([socket_of(crew.database_url)], Random(0)) as wire:
        direct = crew.database_url
        crew.database_url = f"postgresql://{url.username}:{url.password}@127.0.0.1:{wire.port}{url.path}"
        await crew.restart_server()
        maya = await crew.person("maya")
        room = await maya.room("dev")
        assert await crew.node.pool.execute("SELECT pg_sleep(1)") == "SELECT 1"

        # As when a firewall forgets its connections: the old ones carry nothing, and new ones work.
        for end in wire.open_ends:
            end.transport.pause_reading()
        answer = await maya.send("chat_post", room=room, text="lost")
        assert (answer.status_code, answer.json()["reason"]) == (503, "unavailable")
        await until_posted(maya, room, "found")
        assert await maya.lines(room) == [("maya", "found")]
        crew.database_url = direct
        await crew.restart_server()


def fill(path):
    with path.open("ab", buffering=0) as filler, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        while True:
            filler.write(bytes(2**20))


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="needs a mount namespace")
@pytest.mark.full
async def test_up_outlives_a_full_disk_and_loses_nothing_that_it_acknowledged(tmp_path):
    disk, smtp_port = tmp_path / "disk", free_port()
    disk.mkdir()
    settings = {"CREWROOM_BUILT_IN_COMPUTER": "off", "CREWROOM_SECRET_KEY": SECRET_KEY}
    with Up(tmp_path, env=settings, program=programs.bubblewrap()) as up:
        await asyncio.to_thread(
            up.start,
            *("--unshare-user", "--uid", 1000, "--gid", 1000, "--dev-bind", "/", "/"),
            *("--size", 160 * 2**20, "--tmpfs", disk, CREWROOM, "up", "--no-browser"),
            *("--home", disk / "home", "--port", up.port, "--smtp-port", smtp_port),
        )
        (inner,) = psutil.Process(up.process.pid).children()
        filler = Path(f"/proc/{inner.pid}/root{disk}/filler")
        try:
            async with httpx2.AsyncClient(base_url=up.url, timeout=90, **PLAIN_HTTP) as http:
                door = SimpleNamespace(http=http, url=up.url, events_url=None, smtp_port=smtp_port)
                await _fill_and_free(door, filler, up)
        finally:
            inner.terminate()
            assert await asyncio.to_thread(up.process.wait, 90) == 0


async def _fill_and_free(door, filler, up):
    operator = Client(door, None, Keys(SECRET_KEY).operator_credential)
    maya = Client(
        door, "maya", (await operator.call("operator_token", workspace="acme", member="maya"))["token"]
    )
    await maya.call("agent_create", handle="scout", engine="external")
    assistant, room = await connect(maya), await maya.room("dev")
    fill(filler)

    upload = await door.http.post("/api/v1/files?name=big", content=bytes(2**20), headers=maya.headers)
    assert (upload.status_code, upload.json()["reason"]) == (503, "disk_full")
    acknowledged = []
    while (answer := await maya.send("chat_post", room=room, text=os.urandom(20_000).hex())).is_success:
        acknowledged.append(answer.json()["id"])
    assert (answer.status_code, answer.json()["reason"]) == (503, "disk_full")

    # A log that cannot grow makes PostgreSQL panic, and then it cannot start.
    home = filler.with_name("home") / "postgres"
    sockets = quote(str((home / "socket").readlink()), safe="")
    url = f"postgresql://crewroom:{(home / 'password').read_text().strip()}@{sockets}:5432/postgres"
    admin = await asyncpg.connect(url)
    with pytest.raises(asyncpg.PostgresError):
        while True:
            fill(filler)
            await admin.execute("SELECT pg_logical_emit_message(true, 'fill', repeat('x', 1000000))")
    admin.terminate()

    def given_up():
        fill(filler)
        return "is full. Free some space" in up.stderr

    await eventually(given_up)
    await all_refuse(maya, assistant, room, "disk_full")

    filler.unlink()
    await until_posted(maya, room, "room again")
    *before, last = await maya.read(room)
    assert ([each["id"] for each in before], last["text"]) == (acknowledged, "room again")
    file = await maya.upload("notes.txt", b"kept")
    assert (await door.http.get(f"/api/v1/files/{file['id']}", headers=maya.headers)).content == b"kept"
