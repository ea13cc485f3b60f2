import asyncio
import json

import pytest

from crewroom.attention import inbox, inbox_rooms
from tests.support.computers import pair
from tests.support.crew import Client, eventually
from tests.support.model_server import fails, runs, says


async def items(person):
    return (await person.call("inbox_list"))["items"]


async def only_item(person):
    (item,) = await eventually(lambda: items(person))
    return item


def choices(item):
    return [action["name"] for action in item["actions"]]


async def answer(person, item, name, **more):
    (action,) = [each for each in item["actions"] if each["name"] == name]
    return await person.call(action["verb"], **action["args"], **more)


async def people(crew):
    """The first is the workspace's owner."""
    return [await crew.person(handle) for handle in ("olga", "maya", "ben")]


async def test_an_approval_waits_on_the_people_of_its_room_until_any_of_them_answers(crew):
    olga, maya, ben = await people(crew)
    await crew.agent(olga, "scout", [runs("touch one"), says("Done.")], autonomy="manual")
    bot = await crew.external(maya, "bot")
    message = await maya.post(await maya.room("dev", "scout", ben, bot), "@scout go")

    item = await only_item(maya)
    assert (item["approval"]["detail"], choices(item)) == ("touch one", ["allow", "always", "deny"])
    assert (await items(ben), await items(olga)) == ([item], [])
    assert (await maya.refused("inbox_dismiss", items=[item["id"]])).reason == "needs_an_answer"

    scout = Client(crew, "scout", (await olga.call("token_create", member="scout"))["token"])
    allow = item["actions"][0]
    for agent in (scout, bot):
        assert (await agent.refused("inbox_list")).status == 403
        assert (await agent.refused("inbox_dismiss", items=[item["id"]])).status == 403
        assert (await agent.refused(allow["verb"], **allow["args"])).status == 403

    await answer(ben, item, "allow")
    assert (await items(maya), await items(ben)) == ([], [])
    await maya.until_receipt(message, "answered")


@pytest.mark.full
async def test_a_computers_items_go_to_those_who_can_act_on_them(crew):
    olga, maya, ben = await people(crew)
    laptop = await pair(crew, ben, start=False, may_command=["maya"])
    await crew.agent(olga, "first", [], start=False)
    await crew.agent(ben, "scout", [runs("touch x")], start=False, computer=laptop.id, autonomy="manual")
    secret = await maya.room("secret", "scout", olga, private=True)

    async with ben.socket() as socket:
        message = await maya.post(secret, "@scout the zanzibar plan")
        await socket.next("inbox.changed")
    asked, owned = await only_item(maya), await only_item(ben)
    assert (asked["kind"], asked["values"]["count"], asked["text"]) == ("asleep", "1", message["text"])
    assert ("Ask @ben" in asked["reason"], "Wake it" in owned["reason"]) == (True, True)
    assert (owned["values"]["count"], owned["room"], owned["since"]) == ("0", None, None)
    assert [word for word in ("zanzibar", "maya", "scout", secret) if word in json.dumps(owned)] == []
    assert await items(olga) == []

    await answer(maya, asked, "dismiss")
    assert (await items(maya), await items(ben)) == ([], [owned])
    async with ben.socket() as socket:
        await maya.call("request_stop", request=(await maya.call("request_list"))["requests"][0]["id"])
        await socket.next("inbox.changed")
    assert await items(ben) == []
    await maya.post(secret, "@scout once more")
    assert (await only_item(maya))["kind"] == "asleep"

    await laptop.start()
    await maya.until_approval()
    assert [[item["kind"] for item in await items(each)] for each in (olga, maya, ben)] == [
        [],
        ["approval"],
        [],
    ]


async def test_an_agent_that_is_paused_or_has_lost_its_computer_waits_on_who_can_mend_that(crew):
    olga, maya, ben = await people(crew)
    laptop = await pair(crew, ben, start=False, may_command=["all"])
    await crew.agent(olga, "first", [], start=False)
    await crew.agent(ben, "scout", [], start=False, computer=laptop.id)
    await ben.call("agent_update", agent="scout", paused=True)
    await maya.post(await maya.direct("scout"), "hello")

    item = await only_item(ben)
    assert (item["kind"], await items(olga), await items(maya)) == ("agent_paused", [], [])
    await answer(ben, item, "resume")
    assert (await only_item(ben))["kind"] == "asleep"

    await ben.call("computer_revoke", computer=laptop.id)
    assert [(await only_item(each))["kind"] for each in (ben, olga)] == ["computer_revoked"] * 2
    await olga.call("agent_update", agent="scout", computer="built-in")
    assert await items(ben) == []


@pytest.mark.full
async def test_a_paused_request_waits_on_its_asker_and_on_the_room_once_they_have_left(crew):
    olga, maya, ben = await people(crew)
    await olga.call("budget_default", turns=1)
    await crew.agent(olga, "ping", lambda request: says("@pong over to you"))
    await crew.agent(olga, "pong", lambda request: says("@ping and back"))
    room = await maya.room("dev", "ping", "pong", ben, private=True)
    await maya.post(room, "@ping talk it over")

    first = await only_item(maya)
    assert (first["code"], first["text"], choices(first)) == (
        "budget",
        "@ping talk it over",
        ["continue", "stop"],
    )
    assert await items(ben) == []
    await answer(maya, first, "continue")
    second = await only_item(maya)
    assert second["id"] != first["id"]

    await maya.call("room_leave", room=room)
    assert (await items(maya), await items(olga), await items(ben)) == ([], [], [second])
    await answer(ben, second, "stop")
    assert await items(ben) == []


@pytest.mark.full
async def test_a_cap_waits_on_whoever_can_raise_it_and_only_while_work_waits(crew):
    olga, maya, ben = await people(crew)
    await crew.agent(olga, "first", [])
    await crew.agent(ben, "scout", lambda request: says("Done."))
    dm = await maya.direct("scout")
    await ben.call("budget_monthly", agent="scout", tokens=100)
    await maya.ask(dm, "one")
    assert await items(ben) == []

    second = await maya.post(dm, "two")
    item = await only_item(ben)
    assert (item["kind"], item["actions"][0]["args"]) == ("cap", {"agent": "scout", "tokens": 180})
    assert (await items(olga), await items(maya)) == ([item], [])
    await answer(ben, item, "raise")
    assert await items(olga) == []
    await maya.until_ended(second)

    await ben.call("budget_monthly", agent="scout", tokens=None)
    await olga.call("budget_monthly", tokens=1, cost=5)
    third = await maya.post(dm, "three")
    item = await only_item(olga)
    assert (item["code"], item["values"]["tokens"], await items(ben)) == ("workspace_cap", "1", [])
    assert (await answer(olga, item, "raise"))["workspace"].items() >= {"tokens": 360, "cost": 5}.items()
    await maya.until_ended(third)


async def test_a_failure_waits_on_its_asker_until_it_is_retried_dismissed_deleted_or_old(crew):
    olga, maya, ben = await people(crew)
    await crew.agent(olga, "scout", lambda request: fails(400, "No such model."))
    room = await maya.room("dev", "scout", ben)
    message = await maya.post(room, "@scout hello")

    first = await only_item(maya)
    assert (first["member"], first["code"], choices(first)) == ("scout", "model_error", ["retry", "dismiss"])
    assert "No such model" in first["reason"]
    assert await items(ben) == []
    assert await ben.call("inbox_dismiss", items=[first["id"]]) == {"dismissed": []}
    async with maya.socket() as socket:
        assert await answer(maya, first, "dismiss") == {"dismissed": [first["id"]]}
        await socket.next("inbox.changed")
    assert await items(maya) == []

    await answer(maya, first, "retry")
    assert (await only_item(maya))["id"] != first["id"]
    await maya.call("chat_delete", message=message["id"])
    assert await items(maya) == []

    await maya.ask(room, "@scout again")
    await only_item(maya)
    await crew.turn_back_clock(maya, "receipts", "ended_at", 31 * 24)
    assert await items(maya) == []

    last = await maya.post(room, "@scout at last")
    item = await only_item(maya)
    crew.model.script("scout", [says("Hello.")])
    await answer(ben, item, "retry")
    assert await items(maya) == []
    await maya.until_receipt(last, "answered")


@pytest.mark.full
async def test_a_failed_triage_is_tried_again_from_the_inbox(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Here.")])
    await crew.agent(maya, "sage", [])
    crew.model.script("small", [says("Bananas."), says('{"wake": ["scout"]}')])
    await maya.call("triage_set", engine="managed", model="openai-chat/small")
    message = await maya.post(await maya.room("dev", "scout", "sage"), "anyone?")

    item = await only_item(maya)
    assert (item["kind"], item["code"], item["member"]) == ("failed", "nonsense", None)
    await answer(maya, item, "retry")
    assert await items(maya) == []
    await maya.until_receipt(message, "answered")


@pytest.fixture
async def dev(crew):
    """Maya, Ben, and a way to have an external agent say something in their room."""
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bots = {handle: await crew.external(maya, handle) for handle in ("bot", "other")}
    room = await maya.room("dev", ben, *bots, private=True)
    await maya.call("room_update", room=room, lead_answers=False)

    async def say(text, by="bot", **args):
        await bots[by].read(room, **args)
        return await bots[by].post(room, text, **args)

    return maya, ben, room, say


async def test_only_an_agents_question_to_you_by_name_is_a_question(dev):
    maya, ben, room, say = dev
    asking = [
        "@maya ship it?",
        "@maya **Which one?** Both work.",
        "@maya 可以发布吗？请确认",
        "@maya `a` or `b`?",
    ]
    telling = [
        "@maya done.",
        "@all ship it?",
        "@ben ship it?",
        "Ship it?",
        "@maya see https://example.com/?page=2",
        "@maya I used `a ? b : c`.",
        "@maya like so:\n```\nwhy? `x`\n```",
    ]
    for text in asking + telling:
        await say(text)
    await ben.post(room, "@maya lunch?")

    assert [item["text"] for item in await items(maya)] == asking[::-1]


async def test_a_question_leaves_when_it_is_answered_in_any_way(dev):
    maya, ben, room, say = dev

    async def texts():
        return [item["text"] for item in await items(maya)]

    await say("@maya red?")
    await say("@maya blue?", by="other")
    await ben.post(room, "Red, I think.")
    await maya.post(room, "@ben one moment")
    await answer(maya, (await items(maya))[1], "reply", text="@bot yes")
    assert await texts() == ["@maya blue?"]
    await maya.post(room, "No.")

    await maya.call("chat_react", message=(await say("@maya green?"))["id"], emoji="👍")
    root = await say("@maya pink?")
    await maya.post(room, "Too bright.", thread=root["id"])
    assert await texts() == []

    await say("@maya paler?", thread=root["id"])
    await maya.post(room, "Something else entirely.")
    assert await texts() == ["@maya paler?"]
    await maya.call("room_leave", room=room)
    assert await texts() == []


async def test_a_kind_is_cut_off_at_its_limit_and_dismissing_brings_on_the_rest(dev, monkeypatch):
    maya, _, _, say = dev
    monkeypatch.setattr(inbox, "MOST_OF_A_KIND", 2)
    monkeypatch.setattr(inbox_rooms, "LIMIT", "LIMIT 3")
    for number in range(5):
        await say(f"@maya {number}?")

    pages = []
    while (page := await maya.call("inbox_list"))["items"]:
        pages.append(([item["text"][-2] for item in page["items"]], page["more"]))
        ids = [item["id"] for item in page["items"]]
        await asyncio.gather(*(maya.call("inbox_dismiss", items=ids) for _ in range(2)))
    assert pages == [(["4", "3"], True), (["2", "1"], True), (["0"], False)]


async def test_a_higher_package_adds_a_kind_of_its_own(crew, monkeypatch):
    monkeypatch.setattr(inbox, "_SOURCES", [*inbox._SOURCES])

    @inbox.source(rank=50, dismissible=True)
    async def deliveries(call):
        return [inbox.InboxItem(id="delivery:1", kind="delivery", title=f"For {call.caller.handle}")]

    maya, ben = await crew.person("maya"), await crew.person("ben")
    await answer(maya, await only_item(maya), "dismiss")
    assert (await items(maya), (await only_item(ben))["title"]) == ([], "For ben")
