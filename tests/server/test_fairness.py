"""One workspace's flood leaves room for another."""

import asyncio
from contextlib import asynccontextmanager

import asyncpg
import pytest

from crewroom.kernel import duties, shares
from crewroom.server import crowds, responses
from tests.support.crew import eventually
from tests.support.metrics import scrape
from tests.support.model_server import says


async def workspace_of(person):
    return (await person.call("session_get"))["workspace"]["id"]


@asynccontextmanager
async def rooms_locked(crew, workspace):
    owner = await asyncpg.connect(crew.database_url)
    try:
        await owner.execute(
            f"BEGIN; SET LOCAL crewroom.workspace = '{workspace}'; SELECT FROM rooms FOR UPDATE"
        )
        yield
    finally:
        await owner.close()


async def until_metric(crew, name, least):
    async def reached():
        return (await scrape(crew))(name) >= least

    await eventually(reached)


async def test_a_flood_behind_a_lock_is_queued_then_refused_and_others_get_answers_and_turns(
    crew, monkeypatch
):
    monkeypatch.setattr(crowds, "MOST_WAITING", 30)
    maya, nora = await crew.person("maya"), await crew.person("nora", workspace="other")
    await crew.agent(maya, "loud", [says("At last.")], start=False)
    await crew.agent(nora, "scout", [says("Here.")], start=False)
    room, dm = await maya.room("busy"), await nora.direct("scout")
    held_up = await maya.post(await maya.direct("loud"), "go")

    async with rooms_locked(crew, await workspace_of(maya)):
        flood = [asyncio.create_task(maya.send("room_update", room=room, name=f"n{n}")) for n in range(30)]
        await until_metric(crew, "calls_under_way", 30)
        refused = await maya.send("room_list")
        assert (refused.status_code, refused.json()["reason"]) == (429, "crowded")
        assert refused.headers["retry-after"]

        await crew.start_computer()
        async with nora.socket() as socket:
            assert (await nora.ask(dm, "Anyone?"))["state"] == "answered"
            await socket.next("message.posted", text="Here.")
        await nora.upload("notes.txt", b"mine")
        assert not any(each.done() for each in flood)

    assert {each.status_code for each in await asyncio.gather(*flood)} == {200}
    await maya.until_receipt(held_up, "answered")


@pytest.mark.full
async def test_workspaces_take_turns_on_the_computer_that_they_share(crew):
    await crew.restart_server(computer_max_turns=1)
    maya, nora = await crew.person("maya"), await crew.person("nora", workspace="other")
    finish = asyncio.Event()
    await crew.agent(maya, "loud", [says("First.").pausing_until(finish), *[says("Next.")] * 3])
    await crew.agent(nora, "scout", [says("Here.")])
    backlog = [await maya.post(await maya.room(f"r{n}", "loud"), "@loud go") for n in range(4)]
    await crew.model.until_asked()
    waiting = await nora.post(await nora.direct("scout"), "Anyone?")

    async def is_in_line():
        return "line" in str(await nora.receipts(waiting))

    await eventually(is_in_line)
    finish.set()
    for message in backlog:
        await maya.until_receipt(message, "answered")
    assert [each.model for each in crew.model.requests].index("scout") <= 2


async def test_slow_uploads_and_due_duties_hold_up_only_their_own_workspace(crew, monkeypatch):
    maya, nora = await crew.person("maya"), await crew.person("nora", workspace="other")
    loud, quiet = await workspace_of(maya), await workspace_of(nora)
    release, ran = asyncio.Event(), []

    async def slowly():
        yield b"first"
        await release.wait()

    async def holds_a_connection(duty):
        ran.append(duty.workspace)
        async with duty.change():
            if duty.workspace == loud:
                await release.wait()

    monkeypatch.setitem(duties.HANDLERS, "slow", holds_a_connection)
    uploads = [asyncio.create_task(maya.upload("slow", slowly())) for _ in range(crowds.UPLOADS_AT_ONCE + 4)]
    await until_metric(crew, "calls_under_way", len(uploads))
    for workspace, count in ((loud, 60), (quiet, 1)):
        async with crew.node.change(workspace) as change:
            for number in range(count):
                await duties.schedule(change, "slow", str(number))

    await eventually(lambda: quiet in ran)
    await nora.upload("quick", b"mine")
    assert ran.count(loud) < 60
    release.set()
    await asyncio.gather(*uploads)
    await eventually(lambda: len(ran) == 61)


async def test_uploads_that_go_silent_give_up_their_places(crew, monkeypatch):
    maya, silent = await crew.person("maya"), []
    monkeypatch.setattr(responses, "STALL_SECONDS", 0.2)
    head = f"POST /api/v1/files?name=x HTTP/1.1\r\nHost: 127.0.0.1:{crew.port}\r\nContent-Length: 9\r\n"
    for _ in range(crowds.UPLOADS_AT_ONCE + 1):
        reader, writer = await asyncio.open_connection("127.0.0.1", crew.port)
        writer.write(f"{head}Authorization: Bearer {maya.token}\r\n\r\nhalf".encode())
        silent.append((reader, writer))
    for reader, writer in silent:
        assert b"cut_off" in await reader.readuntil(b"}")
        writer.close()


async def test_holders_that_each_need_a_second_connection_do_not_wait_for_each_other(crew):
    all_in = asyncio.Barrier(shares.MOST_FOR_CALLS)

    async def nested():
        async with crew.node.change("one"):
            await all_in.wait()
            async with crew.node.change("one") as inner:
                return await inner.db.fetchval("SELECT 1")

    assert await asyncio.gather(*(nested() for _ in range(4 * all_in.parties))) == [1] * 20


async def test_floods_leave_a_connection_and_a_cancelled_wait_loses_none():
    divided = shares.Shares(10)
    takers = {name: [asyncio.create_task(divided.take(name)) for _ in range(20)] for name in "abc"}
    await asyncio.sleep(0)
    held = {name: sum(each.done() for each in tasks) for name, tasks in takers.items()}
    assert (held, divided.free) == ({"a": 5, "b": 3, "c": 1}, 1)

    await divided.take(shares.NODE)
    divided.give_back(shares.NODE)
    for name, count in held.items():
        for _ in range(count):
            divided.give_back(name)
    waiting = [each for tasks in takers.values() for each in tasks if each.cancel()]
    await asyncio.wait(waiting)
    assert (divided.free, divided.all_waiting) == (10, 0)
