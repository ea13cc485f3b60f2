"""Rings between nodes, through the database and through a real Valkey."""

import asyncio
import signal
from contextlib import asynccontextmanager

import asyncpg
import pytest
from valkey.asyncio import Valkey as Client

from crewroom.kernel.doorbell import Doorbell
from crewroom.kernel.events import Event
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from tests.support.certificates import self_signed
from tests.support.crew import SECRET_KEY, Crew, eventually
from tests.support.valkey import Valkey

LINES = ["the database", "Valkey"]


@asynccontextmanager
async def doorbell(database_url, valkey_url=""):
    settings = Settings(
        home="/absent", database_url=database_url, secret_key=SECRET_KEY, valkey_url=valkey_url
    )
    bell = Doorbell(settings, Keys(SECRET_KEY))
    bell.rung = []
    running = asyncio.create_task(bell.run())
    try:
        with bell.listening(lambda workspace, said: bell.rung.append((workspace, said and said.data))):
            yield bell
    finally:
        running.cancel()
        await asyncio.wait([running])


@asynccontextmanager
async def notifications(database_url):
    db, seen = await asyncpg.connect(database_url), []
    await db.add_listener("crewroom", lambda *heard: seen.append(heard[-1]))
    try:
        yield seen
    finally:
        await db.close()


async def until_through(line, *bells):
    await eventually(lambda: all(bell.company == (len(bells) - 1, line) for bell in bells))


def typing(text):
    return Event("chat.typing", text)


@pytest.mark.parametrize("line", LINES)
async def test_rings_are_gathered_sealed_and_of_any_size(database_url, valkey, line):
    url = valkey.url if line == "Valkey" else ""
    texts = ["again", "again", "private 秘密 " * 50_000, "last"]
    async with doorbell(database_url, url) as one, doorbell(database_url, url) as other:
        await until_through(line, one, other)
        async with notifications(database_url) as seen:
            for _ in range(1_000):
                one.ring("acme")
            for text in texts:
                one.ring("acme", typing(text))
            await eventually(lambda: ("acme", "last") in other.rung)

            assert [text for _, text in other.rung if text] == texts
            assert other.rung.count(("acme", None)) == 1
            assert await eventually(lambda: len(seen) > 50) if line == "the database" else len(seen) < 9
            assert not any("chat.typing" in each or '"acme"' in each for each in seen)


async def test_a_lone_node_only_greets_and_a_newcomer_gets_what_it_just_missed(database_url):
    async with notifications(database_url) as seen, doorbell(database_url) as one:
        one.ring("acme", typing("x" * 50_000))
        await eventually(lambda: seen)
        assert all(len(each) < 500 for each in seen)

        async with doorbell(database_url) as other:
            other.ring("beta")
            await eventually(lambda: ("beta", None) in one.rung)
            one.ring("acme")
            await eventually(lambda: ("acme", None) in other.rung)
        await until_through("the database", one)


async def test_nothing_is_missed_while_valkey_is_away_and_it_is_used_again(crew, tmp_path):
    with Valkey(password="dummy").start() as valkey:
        await crew.restart_server(valkey_url=valkey.url)
        async with Crew.running(crew.database_url, tmp_path / "far", valkey_url=valkey.url) as far:
            crew.events_url = far.url
            maya, ben = await crew.person("maya"), await crew.person("ben")
            room = await maya.room("ideas", ben)
            async with ben.socket() as socket:
                for then in (valkey.kill, valkey.start, None):
                    if valkey.process.poll() is None:
                        await until_through("Valkey", crew.node.doorbell, far.node.doorbell)
                    # A passing signal is stored nowhere, so only a ring can bring it.
                    await maya.call("chat_typing", room=room)
                    await socket.next("chat.typing")
                    await socket.next("message.posted", id=(await maya.post(room, "Hello"))["id"])
                    if then:
                        await asyncio.to_thread(then)


async def test_a_second_installation_with_the_same_key_and_valkey_hears_nothing(
    database_url, cluster_url, valkey
):
    async with (
        doorbell(database_url, valkey.url) as one,
        doorbell(database_url, valkey.url) as other,
        doorbell(cluster_url, valkey.url) as stranger,
        Client.from_url(valkey.url) as client,
    ):
        await until_through("Valkey", one, other)
        await until_through("Valkey", stranger)
        for channel in await client.pubsub_channels():
            await client.publish(channel, b"\xff not a ring")
        one.ring("acme")
        await eventually(lambda: other.rung)
        assert (other.rung, stranger.rung) == ([("acme", None)], [])


@pytest.mark.full
async def test_nodes_with_and_without_valkey_hear_each_other_and_outlast_a_lost_database(
    database_url, valkey, superuser
):
    async with doorbell(database_url, valkey.url) as one, doorbell(database_url) as other:
        await until_through("the database", one, other)
        await superuser.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE application_name = 'crewroom doorbell'"
        )

        def heard():
            one.ring("acme")
            other.ring("beta")
            return ("beta", None) in one.rung and ("acme", None) in other.rung

        await eventually(heard)


@pytest.mark.full
async def test_a_frozen_valkey_is_given_up(database_url):
    with Valkey().start() as valkey:
        async with doorbell(database_url, valkey.url) as one, doorbell(database_url, valkey.url) as other:
            await until_through("Valkey", one, other)
            valkey.process.send_signal(signal.SIGSTOP)
            one.ring("acme", typing("once"))
            await until_through("the database", one, other)
            valkey.process.send_signal(signal.SIGCONT)
            await until_through("Valkey", one, other)
            assert other.rung == [("acme", "once")]


@pytest.mark.full
async def test_tls_checks_the_certificate_and_a_wrong_password_is_not_logged(database_url, tmp_path, caplog):
    files = self_signed(tmp_path)
    with Valkey(password="dummy", tls=files).start() as valkey:
        url = f"{valkey.url}?ssl_ca_certs={files[0]}"
        async with doorbell(database_url, url) as one, doorbell(database_url, url) as other:
            await until_through("Valkey", one, other)
            one.ring("acme")
            await eventually(lambda: other.rung)
        for wrong in (valkey.url, url.replace("127.0.0.1", "localhost"), url.replace("dummy", "hunter2")):
            caplog.clear()
            async with doorbell(database_url, wrong) as bell:
                await eventually(lambda: "cannot reach Valkey" in caplog.text)
                assert bell.company[1] == "the database" and "hunter2" not in caplog.text
