from datetime import UTC, datetime, timedelta

import pytest

from tests.support.clock import let_pass
from tests.support.crew import eventually
from tests.support.model_server import fails, runs, says

THREE_HOURS = fails(429, retry_after=3 * 3_600)


def from_now(time):
    return datetime.fromisoformat(time) - datetime.now(UTC)


async def notices(person, room):
    return [message["notice"] for message in await person.read(room) if message["notice"]]


async def test_a_limit_shows_when_the_agent_is_back_and_then_all_is_handled_unprompted(crew, maya):
    await crew.agent(maya, "scout", [THREE_HOURS, says("Both done."), says("Done there too.")])
    here, there = await maya.room("here", "scout"), await maya.room("there", "scout")
    asked = [await maya.post(here, "@scout one")]
    await maya.until_receipt(asked[0], "usage_limit")
    asked += [await maya.post(here, "@scout two"), await maya.post(there, "@scout three")]

    await crew.restart_server()
    await crew.until_computer(online=True)
    for message in asked:
        receipt = await maya.until_receipt(message, "usage_limit")
        assert (receipt["state"], round(from_now(receipt["until"]) / timedelta(hours=1))) == ("waiting", 3)
    await let_pass(maya, hours=2, minutes=50)
    assert (await maya.call("agent_status", agent="scout"))["obstacle"] == "usage_limit"
    assert len(crew.model.requests) == 1
    await let_pass(maya, minutes=11)

    assert [(await maya.until_ended(message))[0]["state"] for message in asked] == ["answered"] * 3
    assert "@scout one" in crew.model.requests[1].text and "@scout two" in crew.model.requests[1].text


@pytest.mark.full
async def test_a_short_limit_is_sat_out_within_the_turn(crew, maya):
    await crew.agent(maya, "scout", [fails(429, retry_after=50)])

    message = await maya.post(await maya.direct("scout"), "hi")

    receipt = await maya.until_receipt(message, "usage_limit")
    assert (await maya.call("turn_get", turn=receipt["turn"]))["state"] in ("starting", "running")
    assert timedelta() < from_now(receipt["until"]) <= timedelta(seconds=50)


@pytest.mark.full
async def test_a_limit_with_no_reset_time_is_tried_ever_more_rarely_and_then_fails(crew, maya, monkeypatch):
    monkeypatch.setattr("crewroom.models.gateway.RETRY_DELAYS", ())
    await crew.agent(maya, "scout", lambda request: fails(429))
    message = await maya.post(await maya.direct("scout"), "hi")

    for tries, minutes in enumerate([1, 5, 30], start=1):
        await crew.model.until_asked(tries)
        wait = from_now((await maya.until_receipt(message, "usage_limit"))["until"])
        assert timedelta(minutes=minutes - 1) < wait <= timedelta(minutes=minutes)
        await let_pass(maya, minutes=minutes)

    (receipt,) = await maya.until_ended(message)
    assert (receipt["state"], receipt["code"], len(crew.model.requests)) == ("failed", "usage_limit", 4)


@pytest.mark.full
async def test_a_stand_in_model_takes_over_and_each_change_is_shown(crew, maya):
    await crew.agent(maya, "scout", [says("One."), THREE_HOURS, says("Three.")])
    await maya.call("agent_update", agent="scout", stand_in_model="openai-chat/spare")
    crew.model.script("spare", [says("Two.")])
    dm = await maya.direct("scout")

    await maya.ask(dm, "first")
    await maya.ask(dm, "second")
    await let_pass(maya, hours=4)
    await maya.ask(dm, "third")

    assert [request.model for request in crew.model.requests] == ["scout", "scout", "spare", "scout"]
    assert "first" in crew.model.requests[2].text
    assert [(each["code"], each["values"]["after"]) for each in await notices(maya, dm)] == [
        ("brain_changed", "openai-chat/spare"),
        ("brain_changed", "openai-chat/scout"),
    ]


async def test_a_stand_in_agent_takes_over_with_a_briefing_but_never_in_a_dm(crew, maya):
    await crew.agent(maya, "forge", [says("Finished it.")])
    await crew.agent(maya, "scout", [runs("echo half-done"), THREE_HOURS], stand_in="forge")
    room = await maya.room("dev", "scout", "forge")

    scout, forge = await maya.until_ended(await maya.post(room, "@scout migrate the table"))

    assert (scout["code"], forge["cause"], forge["state"]) == ("handed_over", "stand_in", "answered")
    briefing = crew.model.requests_to("forge")[0].last
    assert all(part in briefing for part in ("migrate the table", "stand in for scout", "half-done"))
    private = await maya.post(await maya.direct("scout"), "between us")
    await let_pass(maya, minutes=1)
    assert [(each["agent"], each["code"]) for each in await maya.receipts(private)] == [
        ("scout", "usage_limit")
    ]
    assert (await maya.refused("agent_update", agent="scout", stand_in="scout")).reason == "bad_stand_in"


async def test_two_that_stand_in_for_each_other_and_are_both_limited_wait(crew, maya):
    await crew.agent(maya, "forge", [THREE_HOURS, says("Done.")])
    await crew.agent(maya, "scout", [fails(429, retry_after=9 * 3_600)], stand_in="forge")
    await maya.call("agent_update", agent="forge", stand_in="scout")
    message = await maya.post(await maya.room("dev", "scout", "forge"), "@scout go")

    await maya.until_receipt(message, "usage_limit", "forge")
    await let_pass(maya, hours=4)

    assert (await maya.until_ended(message))[1]["state"] == "answered"
    assert len(crew.model.requests) == 3


async def test_a_reset_forgets_a_limit_and_a_stuck_turn_and_loses_no_request(crew, maya):
    await crew.agent(maya, "scout", [runs("touch a"), THREE_HOURS], autonomy="manual")
    here, there = await maya.room("here", "scout"), await maya.room("there", "scout")
    stuck = await maya.post(here, "@scout one")
    await maya.until_receipt(stuck, "approval")
    limited = await maya.post(there, "@scout two")
    await maya.until_receipt(limited, "usage_limit")
    status = await maya.call("agent_status", agent="scout")
    assert (status["obstacle"], len(status["turns"]), status["waiting"]) == ("usage_limit", 1, 1)
    assert [each["code"] for each in (await maya.call("queue_list"))["entries"]] == [
        "approval",
        "usage_limit",
    ]
    assert "usage limit" in (await maya.call("agent_ping", agent="scout"))["problem"]

    crew.model.script("scout", lambda request: says("Done."))
    assert (await (await crew.person("ben")).refused("agent_reset", agent="scout")).status == 403
    await maya.call("agent_reset", agent="scout")

    assert [(await maya.until_ended(each))[0]["state"] for each in (stuck, limited)] == ["answered"] * 2
    assert "touch a" not in crew.model.requests[2].text
    assert all("was not posted" in request.last for request in crew.model.requests[2:])
    assert (await maya.call("approval_list"))["approvals"] == []
    assert (await eventually(lambda: maya.call("agent_ping", agent="scout")))["ok"]
    assert len(crew.model.requests) == 4
