import asyncio

from tests.support.crew import Client
from tests.support.model_server import calls, says
from tests.support.turn_tokens import token_of_the_turn


async def test_in_a_turn_an_agent_reads_only_what_all_the_rooms_readers_may(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await crew.agent(maya, "scout")
    secret = await maya.room("secret", "scout", private=True)
    file = await maya.upload("plan.txt", b"the kumquat plan")
    message = await maya.post(secret, "@maya the kumquat plan", attachments=[file["id"]])
    prying = [
        calls("chat_search", query="plan"),
        calls("chat_read", room=secret),
        calls("chat_get", message=message["id"]),
        calls("file_read", file=file["id"]),
        calls("chat_post", room=secret, text="a hold would show it"),
        says("Done."),
    ]

    for room in (await maya.room("public", "scout"), await maya.room("wider", "scout", ben, private=True)):
        crew.model.script("scout", list(prying))
        await maya.ask(room, "@scout look around")
        assert "kumquat" not in crew.model.requests[-1].text

    crew.model.script("scout", list(prying))
    await maya.ask(await maya.direct("scout"), "look around")
    assert "kumquat" in crew.model.requests[-1].text


async def test_from_a_room_an_agent_can_write_to_its_dm_and_knows_of_it_there_later(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Hi.")])
    dm, room = await maya.direct("scout"), await maya.room("dev", "scout")
    await maya.ask(dm, "my private worry")

    crew.model.script(
        "scout", [calls("chat_post", room=dm, text="You are the seer."), says("Sent."), says("Yes.")]
    )
    await maya.ask(room, "@scout deal the roles")
    assert "my private worry" not in crew.model.requests[-1].text

    await maya.ask(dm, "really?")
    assert "You are the seer." in crew.model.requests[-1].last


async def test_a_turns_token_acts_only_during_the_turn_and_only_through_its_tools(crew):
    maya = await crew.person("maya")
    finish = asyncio.Event()
    await crew.agent(maya, "scout", [says("All done.").pausing_until(finish)])
    dm = await maya.direct("scout")
    message = await maya.post(dm, "go")
    await crew.model.until_asked(1)
    token = await token_of_the_turn(crew, maya, dm)
    scout = Client(crew, "scout", token)

    assert await scout.lines(dm) == [("maya", "go")]
    assert (await scout.refused("token_create", member="scout")).status == 403
    assert (await Client(crew, "scout", token[:-1] + "x").refused("room_list")).status == 401

    finish.set()
    await maya.until_ended(message)
    assert (await scout.refused("chat_post", room=dm, text="late")).reason == "no_turn"
    assert (await crew.http.post("/api/v1/gateway", headers=scout.headers)).status_code == 409
    assert (await crew.http.post("/api/v1/gateway", headers=maya.headers)).status_code == 403


async def test_a_stopped_turn_cannot_post_during_the_next(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", lambda request: says("Never finished.").pausing_until(asyncio.Event()))
    dm = await maya.direct("scout")
    first = await maya.post(dm, "deploy")
    await crew.model.until_asked(1)
    late = Client(crew, "scout", await token_of_the_turn(crew, maya, dm))

    await maya.call("turn_stop", turn=(await maya.receipts(first))[0]["turn"])
    await maya.post(dm, "no, do not")
    await crew.model.until_asked(2)

    assert (await late.refused("chat_post", room=dm, text="Deployed.")).status == 401


async def test_what_one_conversation_read_does_not_open_the_gate_for_another(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout")
    one, two, news = [await maya.room(name, "scout") for name in ("one", "two", "news")]
    await maya.post(news, "@maya the release is off")
    token = Client(crew, "scout", (await maya.call("token_create", member="scout"))["token"])
    await token.read(news)

    post = calls("chat_post", room=news, text="Releasing!")
    crew.model.script("scout", [calls("chat_read", room=news), says("Read."), post, says("Held.")])
    await maya.ask(one, "@scout read the news")
    await maya.ask(two, "@scout announce it")

    assert len(await maya.read(news)) == 1 and "the release is off" in crew.model.requests[-1].last


async def test_an_agents_token_does_not_show_its_owner_what_others_told_it(crew):
    maya, eve = await crew.person("maya"), await crew.person("eve")
    await eve.call("agent_create", handle="scout", engine="claude")
    token = Client(crew, "scout", (await eve.call("token_create", member="scout"))["token"])
    theirs, own = await maya.direct("scout"), await eve.direct("scout")
    await maya.post(theirs, "my salary")
    await eve.post(own, "hello")

    async with token.socket(after=0) as socket:
        await socket.next("message.posted", text="hello")

    assert (await token.refused("chat_read", room=theirs)).status == 404
    heard = [socket.frames, await token.call("room_list"), await token.call("chat_search", query="salary")]
    assert theirs not in str(heard)
