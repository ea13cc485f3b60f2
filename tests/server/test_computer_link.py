"""What the server lets a computer say. The test plays the daemon, frame by frame."""

import asyncio
import json
from contextlib import suppress

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from crewroom.wire.gateway import GATEWAY_PATH
from crewroom.wire.link import LEAVING, LINK_PATH, PROTOCOL
from tests.support.computers import pair
from tests.support.crew import PATIENCE, Client, Crew, eventually
from tests.support.model_server import says

FACTS = {"name": "box", "platform": "Linux", "engines": [], "sandbox": True, "start_folder": "/"}
USAGE = {"type": "usage", "key": "a", "model": "large", "input_tokens": 500, "output_tokens": 5}
MODEL_CALL = {"system": "", "messages": [{"role": "user", "text": "hi"}]}


class Daemon:
    def __init__(self, socket):
        self.socket = socket

    @classmethod
    async def linked(cls, crew, credential, **hello):
        socket = await connect(
            f"ws{crew.url[4:]}{LINK_PATH}",
            additional_headers={"authorization": f"Bearer {credential}"},
            proxy=None,
        )
        crew.extras.push_async_callback(socket.close)
        daemon = cls(socket)
        await daemon.send(**{"type": "hello", "daemon": "d", "facts": FACTS, "version": "1.0"} | hello)
        return daemon

    async def send(self, **frame):
        await self.socket.send(json.dumps(frame))

    async def next(self, kind):
        async with asyncio.timeout(PATIENCE):
            while (frame := json.loads(await self.socket.recv()))["type"] != kind:
                pass
        return frame

    async def report(self, turn, number, **progress):
        await self.send(type="report", turn=turn, number=number, progress=progress)
        assert await self.next("ack") == {"type": "ack", "turn": turn, "number": number}


class AtWork:
    """Maya's laptop, whose daemon has been given a turn of her agent."""

    async def begin(self, crew):
        self.maya = await crew.person("maya")
        self.laptop = await pair(crew, self.maya, start=False)
        await crew.agent(self.maya, "scout", lambda _: says("Hi."), start=False, computer=self.laptop.id)
        self.daemon = await Daemon.linked(crew, self.laptop.credential)
        self.dm = await self.maya.direct("scout")
        self.message = await self.maya.post(self.dm, "the question")
        order = await self.daemon.next("start_turn")
        self.turn, self.scout = order["turn"], Client(crew, "scout", order["token"])
        return self


@pytest.fixture
async def work(crew):
    return await AtWork().begin(crew)


async def statuses(client):
    """What a token gets from a verb, from the gateway and from MCP."""
    http, tools = client.crew.http, {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"accept": "application/json, text/event-stream"}
    return [
        (await client.send("member_list")).status_code,
        (await http.post(GATEWAY_PATH, json=MODEL_CALL, headers=client.headers)).status_code,
        (await http.post("/mcp", json=tools, headers=client.headers | accept)).status_code,
    ]


@pytest.mark.parametrize("other", ["a colleague's", "another workspace's", "the built-in one"])
async def test_a_daemon_cannot_speak_for_another_computers_agent(crew, work, other):
    if other == "the built-in one":
        credential = crew.node.keys.computer_credential
    else:
        ben = await crew.person("ben", "acme" if other == "a colleague's" else "rival")
        credential = (await pair(crew, ben, "desk", start=False)).credential
    stranger = await Daemon.linked(crew, credential, daemon=work.laptop.id, turns=[work.turn])
    assert (await stranger.next("end_turn"))["turn"] == work.turn

    async with work.maya.socket() as events:
        await stranger.send(type="stream", turn=work.turn, delta={"key": "k", "kind": "text", "text": "No."})
        await stranger.send(type="lost", turn=work.turn)
        await stranger.report(work.turn, 1, **USAGE)
        await stranger.report(work.turn, 2, type="step", key="k", kind="text", output="No.")
        await stranger.report(work.turn, 3, type="answered", text="No.")
        await stranger.report(work.turn, 4, type="failed", reason="unheard of")
        await work.daemon.report(work.turn, 1, type="answered", text="Mine.")
        await events.next("message.posted", text="Mine.")

    assert "No." not in json.dumps([events.frames, await work.maya.call("turn_get", turn=work.turn)])
    assert (await work.maya.call("ledger_summary"))["calls"] == 0
    assert (await work.maya.receipts(work.message))[0]["turn"] == work.turn


async def test_a_computers_credential_opens_its_link_and_nothing_else_and_no_token_opens_a_link(crew, work):
    assert await statuses(work.scout) == [200, 200, 200]
    assert await statuses(Client(crew, None, work.laptop.credential)) == [401, 401, 401]
    unconfirmed = await Client(crew, None, "none").call("pairing_start", name="x", platform="Linux")
    for credential in (work.maya.token, work.scout.token, unconfirmed["credential"], "guess"):
        with pytest.raises(InvalidStatus, match="401"):
            await Daemon.linked(crew, credential)


async def test_revoking_a_computer_fails_its_agents_tokens_at_once(crew, work):
    own = Client(crew, "scout", (await work.maya.call("token_create", member="scout"))["token"])
    await own.call("member_list")

    await work.maya.call("computer_revoke", computer=work.laptop.id)

    assert await statuses(work.scout) == await statuses(own) == [401, 401, 401]
    assert (await work.daemon.next("dismissed"))["reason"] == "revoked"
    again = await Daemon.linked(crew, work.laptop.credential)
    assert json.loads(await again.socket.recv())["reason"] == "revoked"
    await work.maya.call("agent_update", agent="scout", computer="built-in")
    assert await statuses(work.scout) == [401, 401, 401]


@pytest.mark.parametrize("answered", [False, True])
async def test_the_computer_that_an_agent_left_can_no_longer_speak_for_it(crew, work, answered):
    if answered:
        await work.daemon.report(work.turn, 1, type="answered", text="Before the move.")
    desk = await pair(crew, work.maya, "desk", start=False)
    new_home = await Daemon.linked(crew, desk.credential)

    await work.maya.call("agent_update", agent="scout", computer="desk")
    assert (await statuses(work.scout))[:2] == [409 if answered else 401] * 2
    await work.daemon.report(work.turn, 2, type="answered", text="After the move.")
    await work.maya.post(work.dm, "and now?")
    order = await new_home.next("start_turn")

    assert await statuses(work.scout) == [401, 401, 401]
    assert order["session"] is None
    assert ("scout", "After the move.") not in await work.maya.lines(work.dm)


async def test_reports_whose_acknowledgement_was_lost_are_stored_once(crew, work):
    reports = [USAGE, {"type": "answered", "text": "Once."}]
    for number, progress in enumerate(reports, 1):
        await work.daemon.report(work.turn, number, **progress)

    again = await Daemon.linked(crew, work.laptop.credential, turns=[work.turn])
    for number, progress in enumerate(reports, 1):
        await again.report(work.turn, number, **progress)

    assert (await work.maya.call("ledger_summary"))["input_tokens"] == 500
    assert await work.maya.lines(work.dm) == [("maya", "the question"), ("scout", "Once.")]


async def test_a_newer_daemon_works_as_far_as_the_server_understands_it(crew, work):
    engines = [{"name": "telepathy", "installed": True}, {"name": "codex", "installed": True, "mood": "calm"}]
    newer = await Daemon.linked(
        crew,
        work.laptop.credential,
        protocol=PROTOCOL + 1,
        version="9.0",
        turns=[work.turn],
        facts=FACTS | {"engines": engines, "colour": "red"},
    )
    assert (await newer.next("welcome"))["protocol"] == PROTOCOL

    for nonsense in ('{"type": "weather"}', "[", b"\xff", "[" * 100_000):
        await newer.socket.send(nonsense)
    await newer.report(work.turn, 1, type="hunch")
    await newer.report(work.turn, 2, type="answered", text="Still here.", confidence=1)

    assert (await work.maya.lines(work.dm))[-1] == ("scout", "Still here.")
    seen = await work.laptop.seen()
    assert (seen["version"], [each["name"] for each in seen["facts"]["engines"]]) == ("9.0", ["codex"])


async def test_an_end_that_the_server_cannot_read_fails_the_turn_with_a_reason(work):
    await work.daemon.report(work.turn, 1, type="failed", reason="unheard of", message="?")

    (receipt,) = await work.maya.until_ended(work.message)
    assert receipt["state"] == "failed" and "could not store" in receipt["reason"]


async def test_a_link_on_another_node_is_replaced_asked_and_revoked_alike(crew, work):
    (crew.folder / "other").mkdir()
    async with Crew.running(crew.database_url, crew.folder / "other") as other:
        far = await Daemon.linked(other, work.laptop.credential)
        assert (await work.daemon.next("dismissed"))["reason"] == "replaced"
        await work.daemon.socket.close(LEAVING)

        async def shown():
            return (await work.laptop.seen())["replaced_at"]

        await eventually(shown)
        looking = asyncio.create_task(work.maya.call("computer_inspect", computer="laptop"))
        question = (await far.next("inspect"))["question"]
        await far.send(type="reply", question=question, facts=FACTS | {"start_folder": "/远" * 900})
        assert (await looking)["facts"]["start_folder"] == "/远" * 900

        await work.maya.call("computer_revoke", computer="laptop")
        assert (await far.next("dismissed"))["reason"] == "revoked"


@pytest.mark.full
async def test_a_revoked_computer_is_dismissed_though_the_ring_is_lost(crew, work, monkeypatch):
    async with Crew.running(crew.database_url, crew.folder / "other") as other:
        monkeypatch.setattr(other.node.doorbell, "ring", lambda *_: None)
        await Client(other, "maya", work.maya.token).call("computer_revoke", computer="laptop")
        assert (await work.daemon.next("dismissed"))["reason"] == "revoked"


async def test_a_link_that_does_not_start_with_a_hello_is_closed(crew, work):
    rude = await Daemon.linked(crew, work.laptop.credential, facts=None)
    with suppress(ConnectionClosed):
        await rude.next("welcome")

    assert rude.socket.close_reason == "Start with a hello."
    await work.daemon.report(work.turn, 1, type="answered", text="Undisturbed.")
    assert (await work.maya.until_ended(work.message))[0]["state"] == "answered"
