"""What the fault run has found, each in a small story of its own."""

import asyncio
from random import Random
from urllib.parse import urlsplit

import psutil
import pytest

from crewroom.chat import group_commit
from crewroom.chat.posting import Post
from crewroom.kernel import database, idempotency
from crewroom.kernel.calls import Caller, Visit
from tests.faults.network import Wire, socket_of
from tests.support.crew import eventually
from tests.support.model_server import fails, says
from tests.support.up import is_alive, until


@pytest.fixture
async def wire(crew):
    """Between the server and its database."""
    url = urlsplit(crew.database_url)
    async with Wire([socket_of(crew.database_url)], Random(0)) as between:
        crew.database_url = f"postgresql://{url.username}:{url.password}@127.0.0.1:{between.port}{url.path}"
        await crew.restart_server()
        yield between


async def test_a_model_call_outlasts_a_lost_database_and_is_booked_once(crew, wire):
    def after_which_the_database_is_away(reply):
        def answer(_request):
            wire.cut()
            asyncio.get_running_loop().call_later(0.5, wire.mend)
            return reply

        return answer

    maya = await crew.person("maya")
    script = map(after_which_the_database_is_away, [fails(429, retry_after=1), says("Done.")])
    await crew.agent(maya, "scout", script)
    dm = await maya.direct("scout")
    message = await maya.post(dm, "go")
    await crew.model.until_asked(2)
    await eventually(lambda: wire.state == "whole")

    await maya.until_receipt(message, "answered")
    assert await maya.lines(dm) == [("maya", "go"), ("scout", "Done.")]
    assert (await maya.call("ledger_summary"))["calls"] == 1


async def test_a_node_that_freezes_in_a_transaction_loses_its_locks(crew, monkeypatch):
    maya = await crew.person("maya")
    room = await maya.room("dev")
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    monkeypatch.setattr(database, "LONGEST_IDLE_SECONDS", 1)
    frozen = await database.open_pool(crew.database_url, await crew.node.pool.fetchval("SHOW role"))
    crew.extras.callback(frozen.terminate)

    with pytest.raises(database.CONNECTION_LOST):
        async with database.transaction(frozen, workspace) as db:
            await db.execute("SELECT FROM rooms FOR UPDATE")
            posted = await maya.post(room, "Is anyone there?")
    assert posted["seq"] == 1


async def test_a_lost_database_does_not_swallow_a_cancellation(crew, wire):
    async def work():
        async with crew.node.change(""):
            wire.cut()
            wire.mend()
            asyncio.current_task().cancel()
            await asyncio.Future()

    await asyncio.wait([working := asyncio.create_task(work())])
    assert working.cancelled()


async def test_a_session_that_the_database_ends_counts_as_lost_at_any_moment(crew):
    for steps_of_the_loop in range(5):
        with pytest.raises(database.CONNECTION_LOST):
            async with crew.node.change("") as change:
                (backend := psutil.Process(change.db.get_server_pid())).terminate()
                until(lambda ended=backend: not is_alive(ended))
                for _ in range(steps_of_the_loop):
                    await asyncio.sleep(0)
                await change.db.fetchval("SELECT $1::integer", 1)


async def test_posts_that_share_a_commit_do_not_hold_the_room_against_a_repeated_call(crew, superuser):
    maya = await crew.person("maya")
    room = await maya.room("dev", await crew.external(maya, "bot"))
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    caller = Caller(workspace, "maya", "person")

    def post(key):
        return group_commit.post(
            Visit(crew.node, caller),
            Post(room=room, text=f"@bot {key}"),
            idempotency.scoped("chat_post", key),
        )

    async with crew.node.change(workspace) as twin:
        await idempotency.claim(twin.by(caller), idempotency.scoped("chat_post", "repeated"))
        posts = asyncio.gather(post("first"), post("repeated"))
        waiting = "SELECT true FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))"
        await eventually(lambda: superuser.fetchval(waiting, twin.db.get_server_pid()))
        await twin.db.execute("SELECT FROM rooms FOR UPDATE NOWAIT")

    assert [answer.status for answer in await posts] == [200, 200]
