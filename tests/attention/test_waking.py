import pytest

from tests.support.clock import let_pass
from tests.support.model_server import calls, fails, says


async def test_a_mention_wakes_that_agent_alone(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [])
    await crew.agent(maya, "forge", [says("On it.")])
    room = await maya.room("dev", "scout", "forge")

    receipt = await maya.ask(room, "@forge fix the build")

    assert (receipt["agent"], receipt["state"], receipt["cause"]) == ("forge", "answered", "mention")
    assert await maya.lines(room) == [("maya", "@forge fix the build"), ("forge", "On it.")]
    assert [request.model for request in crew.model.requests] == ["forge"]


async def woken(person, room, text, **args):
    message = await person.post(room, text, **args)
    return [(receipt["agent"], receipt["cause"]) for receipt in await person.receipts(message)]


async def test_hello_in_a_room_of_six_runs_one_agent(crew):
    maya = await crew.person("maya")
    handles = [(await crew.agent(maya, f"a{number}", [says("Hi!")]))["handle"] for number in range(6)]
    room = await maya.room("dev", *handles)

    receipt = await maya.ask(room, "hello")

    assert (receipt["agent"], receipt["cause"], len(crew.model.requests)) == ("a0", "lead", 1)


async def test_who_wakes(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "test", name="Test", start=False)
    await crew.agent(maya, "lead2", name="Test Lead", start=False)
    room = await maya.room("dev", ben, bot, "test", "lead2")
    theirs = await bot.post(room, "an agent's message with no mention")
    assert await maya.receipts(theirs) == []

    assert await woken(maya, room, "@Test Lead hi") == [("lead2", "mention")]
    assert await woken(maya, room, "@Test hi") == [("test", "mention")]
    assert await woken(maya, room, "@nobody hi") == await woken(maya, room, "@ben hi") == []
    assert await woken(maya, room, "is `@lead2` a decorator?") == [("test", "lead")]
    assert await woken(maya, room, "why not a @property?", thread=theirs["id"]) == [("bot", "thread")]
    assert await woken(maya, room, "@ben look", thread=theirs["id"]) == []
    assert [agent for agent, _ in await woken(maya, room, "@all hi")] == ["bot", "test", "lead2"]
    assert await woken(maya, await maya.direct("lead2"), "what does @test think?") == [("lead2", "direct")]
    assert await woken(maya, await maya.direct(ben), "@test is odd") == []

    await maya.call("room_update", room=room, lead="lead2")
    assert await woken(maya, room, "anyone?") == [("lead2", "lead")]
    await maya.call("room_update", room=room, lead_answers=False)
    assert await woken(maya, room, "anyone?") == []


async def test_an_idle_crew_makes_no_model_call_and_starts_no_engine(crew):
    maya = await crew.person("maya")
    handles = [(await crew.agent(maya, f"a{number}", []))["handle"] for number in range(5)]
    room = await maya.room("dev", *handles)
    await maya.call("chat_react", message=(await maya.post(room, "a note for @maya"))["id"], emoji="👀")

    await let_pass(maya, hours=24)
    await crew.restart_server()
    await crew.restart_computer()
    # Turns start in the order of asking, so any that was due would come before this one.
    await crew.agent(maya, "last", [says("Only me.")])
    await maya.ask(await maya.direct("last"), "hi")

    assert [turn["agent"] for turn in (await maya.call("turn_list"))["turns"]] == ["last"]
    assert [request.model for request in crew.model.requests] == ["last"]


async def test_an_agent_hands_work_on_within_the_same_request(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("@forge the bug is in cart.py")])
    await crew.agent(maya, "forge", [says("Fixed.")])
    room = await maya.room("dev", "scout", "forge")

    receipts = await maya.until_ended(await maya.post(room, "@scout find the bug"))

    assert [(each["agent"], each["state"]) for each in receipts] == [
        ("scout", "answered"),
        ("forge", "answered"),
    ]
    (request,) = (await maya.call("request_list", room=room))["requests"]
    assert request["turns_used"] == (await maya.call("ledger_summary", request=request["id"]))["calls"] == 2


async def test_an_external_agent_has_receipts_too(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    dm = await maya.direct(bot)
    first = await maya.post(dm, "ping")
    await maya.until_receipt(first, "offline")

    async with bot.socket():
        await maya.until_receipt(first, "queued")
        await bot.read(dm)
        await bot.post(dm, "pong")
        second = await maya.post(dm, "thanks")
        await bot.call("request_pass", message=second["id"])

    assert [(await maya.receipts(each))[0]["state"] for each in (first, second)] == ["answered", "passed"]


async def test_an_external_agent_that_never_answers_fails_after_a_day(crew):
    maya = await crew.person("maya")
    message = await maya.post(await maya.direct(await crew.external(maya, "bot")), "ping")

    await crew.turn_back_clock(maya, "asks", "created_at", hours=25)

    assert (await maya.until_ended(message))[0]["code"] == "no_answer"


@pytest.mark.full
async def test_each_question_of_an_external_agent_shows_its_receipt(crew, maya):
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "scout", [says("One."), says("Two.")])
    room = await maya.room("dev", "scout", bot)

    for text in ("@scout first", "@scout second"):
        await bot.read(room)
        assert (await bot.ask(room, text))["state"] == "answered"

    assert (await bot.lines(room))[-1] == ("scout", "Two.")


async def test_a_handoff_from_a_dm_shows_who_woke_and_nothing_of_the_dm(crew, maya):
    ben = await crew.person("ben")
    await crew.agent(maya, "forge", [fails(401, "zanzibar")])
    await crew.agent(maya, "scout", [calls("chat_post", room="dev", text="@forge deploy"), says("Asked.")])
    room = await maya.room("dev", "scout", "forge", ben)
    await maya.until_ended(await maya.post(await maya.direct("scout"), "have forge deploy"))

    (handoff,) = [each for each in await ben.read(room) if each["author"] == "scout"]
    seen = await ben.call("chat_receipts", message=handoff["id"])

    assert [(each["agent"], each["state"], each["reason"], each["turn"]) for each in seen["receipts"]] == [
        ("forge", "failed", None, None)
    ]
    assert (seen["request"], seen["nobody_woke"]) == (None, None)
    assert (await maya.receipts(handoff))[0]["reason"]
