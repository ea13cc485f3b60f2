import pytest

from tests.attention.puppet import Puppet
from tests.support.crew import eventually
from tests.support.model_server import runs, says


@pytest.fixture
async def at_work(crew, maya):
    """Starts a turn in which each tool call waits for a person, so that things can be said meanwhile."""

    async def start(room, *then):
        await crew.agent(maya, "scout", [runs("touch one"), *then], autonomy="manual")
        await maya.call("room_invite", room=room, members=["scout"])
        message = await maya.post(room, "@scout fix the build")
        await maya.until_approval()
        return message

    return start


async def let_it_go_on(person):
    await person.call("approval_decide", approval=(await person.until_approval())["id"], decision="allow")


@pytest.mark.parametrize("text", ["@scout use the blue one", "@maya note to self: use the blue one"])
async def test_a_persons_message_goes_into_the_same_turn(crew, maya, at_work, text):
    room = await maya.room("dev")
    first = await at_work(room, says("Fixed, in blue."))

    second = await maya.post(room, text)
    await let_it_go_on(maya)

    (receipt,) = await maya.until_ended(first)
    assert "use the blue one" in crew.model.requests[1].last
    (turn,) = (await maya.call("turn_list"))["turns"]
    assert (turn["holds"], len(crew.model.requests)) == (0, 2)
    assert {(each["state"], each["turn"]) for each in await maya.receipts(second)} <= {
        ("answered", receipt["turn"])
    }
    steered = [(await maya.call("chat_receipts", message=each["id"]))["steered"] for each in (first, second)]
    assert steered == [[], ["scout"]]
    steps = (await maya.call("turn_get", turn=turn["id"]))["steps"]
    assert [step["kind"] for step in steps if "blue one" in step["output"]] == ["input"]


async def test_other_talk_is_one_nudge_and_the_gate_still_shows_it(crew, maya, at_work):
    bot = await crew.external(maya, "bot")
    room = await maya.room("dev", bot)
    message = await at_work(room, says("Fixed."), says("[keep]"))

    await bot.read(room)
    for number in range(3):
        await bot.post(room, f"chatter {number}")
    await let_it_go_on(maya)

    await maya.until_ended(message)
    _, nudged, held = crew.model.requests
    assert (nudged.last.count("Others have posted"), "chatter" in nudged.text) == (1, False)
    assert held.last.count("chatter") == 3


async def test_a_mention_by_an_agent_goes_in_whole(crew, maya, at_work):
    bot = await crew.external(maya, "bot")
    room = await maya.room("dev", bot)
    message = await at_work(room, says("Fixed."))

    await bot.read(room)
    await bot.post(room, "@scout the cause is in cart.py")
    await let_it_go_on(maya)

    await maya.until_ended(message)
    assert ("cart.py" in crew.model.requests[1].last, len(crew.model.requests)) == (True, 2)


async def test_an_edit_of_the_order_reaches_the_turn(crew, maya, at_work):
    message = await at_work(await maya.room("dev"), says("Left alone."))

    await maya.call("chat_edit", message=message["id"], text="@scout do not touch the build")
    await let_it_go_on(maya)

    await maya.until_ended(message)
    assert ("do not touch" in crew.model.requests[1].last, len(crew.model.requests)) == (True, 2)


async def test_a_mention_in_a_thread_is_heeded_at_once_and_answered_there_next(crew, maya, at_work):
    room = await maya.room("dev")
    first = await at_work(room, says("Fixed."), says("Not pushed."))

    second = await maya.post(room, "@scout do not push", thread=first["id"])
    await let_it_go_on(maya)

    await maya.until_ended(second)
    assert "do not push" in crew.model.requests[1].last
    answers = [(each["text"], each["thread"]) for each in await maya.read(room) if each["author"] == "scout"]
    assert answers == [("Fixed.", None), ("Not pushed.", first["id"])]


async def test_a_dm_never_enters_a_turn_in_another_room(crew, maya, at_work):
    room = await maya.room("dev")
    message = await at_work(room, says("Noted, privately."), says("Fixed."))

    await maya.ask(await maya.direct("scout"), "the password is zanzibar")
    await let_it_go_on(maya)

    await maya.until_ended(message)
    assert ["zanzibar" in request.text for request in crew.model.requests] == [False, True, False]


async def test_a_steer_never_overtakes_the_revision_that_it_follows(crew, maya):
    await crew.agent(maya, "scout", start=False)
    dm, puppet = await maya.direct("scout"), Puppet(crew)
    await puppet.link()
    await maya.post(dm, "go")
    (turn,) = (await eventually(lambda: puppet.turns)).values()
    await maya.post(dm, "wait")
    await puppet.answer(turn, "Done.")
    await eventually(lambda: turn.revised)

    await puppet.unlink()
    turn.revised, turn.thinking = 0, False  # The revision was lost with the link.
    await maya.post(dm, "stop")
    await puppet.link()

    await eventually(lambda: any("stop" in text for text in turn.steers.values()))
    await puppet.unlink()


@pytest.mark.parametrize("in_its_thread", [False, True])
@pytest.mark.full
async def test_an_edit_of_an_earlier_message_that_the_turn_builds_on_reaches_it(crew, maya, in_its_thread):
    script = [says("Ready?"), runs("touch one"), says("Left alone.")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    room = await maya.room("dev", "scout")
    await maya.until_ended(plan := await maya.post(room, "@scout drop the table"))
    go = await maya.post(room, "@scout go", thread=plan["id"] if in_its_thread else None)
    await maya.until_approval()

    await maya.call("chat_edit", message=plan["id"], text="@scout keep the table")
    await let_it_go_on(maya)

    await maya.until_ended(go)
    assert "keep the table" in crew.model.requests[2].last


@pytest.mark.full
async def test_a_file_that_is_sent_during_a_turn_reaches_the_agent(crew, maya, at_work):
    room = await maya.room("dev")
    await at_work(room, says("Fixed."), says("Read it."))
    file = await maya.upload("log.txt", b"zanzibar")
    second = await maya.post(room, "@scout see this log", attachments=[file["id"]])
    await let_it_go_on(maya)
    await maya.until_ended(second)
    (copy,) = crew.home.rglob("*log.txt")
    assert str(copy) in crew.model.requests[-1].last
