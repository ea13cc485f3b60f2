"""Consecutive calls, a daemon and a socket may each reach any node."""

import asyncio

from crewroom.server import callers
from tests.support.computers import Machine
from tests.support.crew import Client, Crew, eventually
from tests.support.model_server import calls, says


async def test_a_turn_goes_on_when_its_daemon_and_its_watcher_change_nodes(crew, tmp_path):
    maya = await crew.person("maya")
    async with Crew.running(crew.database_url, tmp_path / "far") as far:
        maya_far = Client(far, "maya", maya.token)
        started = await Client(far, None, "none").call("pairing_start", name="laptop", platform="Linux")
        computer = (await maya.call("pairing_confirm", code=started["code"]))["id"]
        laptop = await Machine(crew, "laptop").adopt(maya, computer, started["credential"])
        laptop.relay.port = far.port
        await laptop.start()
        script = [calls("room_create", name="plans"), says("Made it.")]
        await crew.agent(maya, "scout", script, start=False, computer=computer, autonomy="manual")
        room = await maya.direct("scout")

        async with maya_far.socket() as socket:
            message = await maya.post(room, "Make a room.")
            await socket.next("message.posted", id=message["id"])
            cursor = socket.frames[-1]["cursor"]
        approval = await maya.until_approval()
        assert (await maya.call("agent_ping", agent="scout"))["ok"]
        laptop.relay.port = crew.port

    await eventually(lambda: laptop.daemon.stderr.count("Linked to") == 2)
    await maya.call("approval_decide", approval=approval["id"], decision="allow")
    async with maya.socket(after=cursor) as socket:
        await socket.next("message.posted", text="Made it.")
    cursors = [frame["cursor"] for frame in socket.frames if "cursor" in frame]
    assert cursors == sorted(set(cursors)) and cursors[0] > cursor
    assert [receipt["state"] for receipt in await maya.until_ended(message)] == ["answered"]
    assert len(crew.model.requests) == 2


async def test_a_hold_whose_answer_is_lost_on_the_way_is_still_shown(crew, monkeypatch):
    maya = await crew.person("maya")
    speak, lost, call_verb = asyncio.Event(), [], callers.call_verb
    room = await maya.room("plaza")
    script = [calls("chat_post", room=room, text="Friday.").pausing_until(speak), says("[pass]")]
    await crew.agent(maya, "scout", script)
    bolt = await crew.external(maya, "bolt")
    await maya.call("room_invite", room=room, members=["scout", "bolt"])

    async def losing_the_first_hold(visit, verb, *rest):
        answer = await call_verb(visit, verb, *rest)
        if visit.caller.turn and not lost:
            lost.append(answer.status)
            raise ConnectionError
        return answer

    monkeypatch.setattr(callers, "call_verb", losing_the_first_hold)
    message = await maya.post(room, "@scout when?")
    await eventually(lambda: crew.model.requests)
    await bolt.read(room)
    await bolt.post(room, "It moved to Monday.")
    speak.set()
    await maya.until_ended(message)
    assert lost == [409] and "It moved to Monday." in crew.model.requests[1].text
