import asyncio
import logging

import httpx2
import pytest

from tests.support.crew import eventually
from tests.support.model_server import calls, fails, runs, says
from tests.support.telegram import MB, TOKEN, crew_with_telegram
from tests.support.up import PLAIN_HTTP

PNG = b"\x89PNG\r\n\x1a\n picture"


@pytest.fixture
async def telegram(crew):
    async with crew_with_telegram(crew) as running:
        yield running


async def add_bot(person, token=TOKEN, **args):
    return await person.call("bot_create", platform="telegram", credentials={"token": token}, **args)


async def bot_of(person):
    (bot,) = (await person.call("bot_list"))["bots"]
    return bot


async def until_bot(person, holds):
    async def look():
        return holds(bot := await bot_of(person)) and bot

    return await eventually(look)


async def linked(crew, telegram, **args):
    """Maya on her phone, and an agent that the test plays."""
    maya, phone = await crew.person("maya"), telegram.phone(11, username="maya_t")
    scout = await crew.external(maya, "scout")
    bot = await add_bot(maya, **args)
    await phone.links(maya, bot)
    return maya, phone, scout, bot, await maya.direct(scout)


async def answer(agent, room, text, **args):
    await agent.read(room)
    return await agent.post(room, text, **args)


async def test_a_whole_conversation(crew, telegram):
    maya, phone = await crew.person("maya"), telegram.phone(11)
    first = says("", thinking="A file will do.") + runs("touch made")
    script = [first, says("**From** Ann <ann@example.com> & a_b [1"), runs("sleep 600")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    assert "talking to @scout" in (await phone.links(maya, await add_bot(maya))).text

    phone.writes("Make a file")
    asked, progress = await phone.reads("touch made"), await phone.reads("Waiting for approval")
    assert list(asked.buttons) == ["Allow", "Always", "Deny"]
    assert progress.silent
    allow = asked.buttons["Allow"]
    assert "Allowed by @maya" in await phone.presses(asked, allow)
    await phone.reads("From Ann <ann@example.com> & a_b [1")
    await eventually(lambda: "Done in" in progress.text and not asked.buttons)
    assert "💭 A file will do.\n✓ shell_run: touch made · " in progress.text
    assert "already decided" in await phone.presses(asked, allow)
    assert list(crew.home.rglob("made"))

    phone.writes("Now wait")
    asked = await phone.reads("sleep 600")
    await maya.call("approval_decide", approval=(await maya.until_approval())["id"], decision="allow")
    progress = await phone.reads("⏳ shell_run: sleep 600 · ")
    assert ("Allowed by @maya" in asked.text, asked.buttons) == (True, {})
    phone.writes("/stop")
    await phone.reads("Stopped.")
    await eventually(lambda: "Stopped after" in progress.text)

    said = await maya.read(await maya.direct("scout"))
    assert [(each["author"], each["via"]) for each in said[:3]] == [
        ("maya", "Telegram"),
        ("scout", None),
        ("maya", "Telegram"),
    ]
    assert (await maya.receipts(said[2]))[0]["state"] == "cancelled"
    assert telegram.faults == []


@pytest.mark.full
async def test_an_approval_in_a_task_follows_only_a_request_from_the_phone(crew, telegram):
    maya, phone = await crew.person("maya"), telegram.phone(11)
    hands_over = [calls("worklist_create", title="Mine", assignee="builder"), says("Handed over.")]
    await crew.agent(maya, "archie", hands_over, autonomy="full")
    await crew.agent(maya, "builder", [runs("touch from-app")], autonomy="manual")
    await phone.links(maya, await add_bot(maya))
    task = await maya.call("worklist_create", title="From the app", assignee="builder")
    await maya.until_approval()
    await maya.call("worklist_close", task=task["id"])

    crew.model.script("builder", [runs("touch from-phone"), says("Made.")])
    phone.writes("Have it built")
    asked = await phone.reads("touch from-phone")
    assert (await maya.until_approval())["room"].startswith("task_")
    assert "Allowed by @maya" in await phone.presses(asked, asked.buttons["Allow"])
    await eventually(lambda: list(crew.home.rglob("from-phone")) and not asked.buttons)
    assert not [each for each in phone.messages if "from-app" in each.text]


async def test_a_bot_is_checked_sealed_and_says_how_it_fares(crew, telegram, caplog):
    caplog.set_level(logging.INFO)
    maya, ben, eve = await crew.person("maya"), await crew.person("ben"), await crew.person("eve", "other")

    async def reason(person, token=TOKEN, **args):
        refusal = await person.refused(
            "bot_create", platform="telegram", credentials={"token": token}, **args
        )
        assert token not in refusal.message
        return refusal.reason

    assert await reason(maya, "7000001:another-dummy-token") == "bad_credentials"
    assert await reason(maya, "7000001/../x") == "bad_credentials"
    assert await reason(ben, shared=True) == "admins_only"
    assert "token" in (await maya.refused("bot_create", platform="telegram", credentials={})).message
    telegram.down = True
    assert await reason(maya) == "platform_unreachable"
    telegram.down = False

    bot = await add_bot(ben)
    assert await reason(eve) == "bot_in_use"
    for outsider in (eve, await crew.person("ann")):
        assert (await outsider.call("bot_list"))["bots"] == []
        for verb in ("code", "configure", "unlink", "resend", "discard", "delete"):
            assert (await outsider.refused(f"bot_{verb}", bot=bot["id"])).reason == "no_such_bot"
        assert (
            await outsider.refused("bot_update", bot=bot["id"], credentials={"token": TOKEN})
        ).status == 404
    assert (await maya.refused("bot_code", bot=bot["id"])).reason == "not_your_bot"
    await until_bot(ben, lambda bot: bot["state"] == "connected")
    assert "stop" in telegram.menus["zh"]
    # The access log is the loopback Telegram's own.
    logged = " ".join(each.getMessage() for each in caplog.records if each.name != "uvicorn.access")
    assert ("/getMe" in logged, "dummy" in logged) == (True, False)

    async def another_program_polls():
        async with httpx2.AsyncClient(**PLAIN_HTTP) as http:
            await http.post(f"{telegram.url}/bot{TOKEN}/getUpdates")
        return (await bot_of(ben))["error"]

    assert "Another program" in await eventually(another_program_polls)
    telegram.revoke("7000002:a-dummy-of-another-bot")
    assert "BotFather" in (await until_bot(ben, lambda bot: bot["state"] == "refused"))["error"]
    other = await ben.refused("bot_update", bot=bot["id"], credentials={"token": telegram.token})
    assert other.reason == "another_bot"
    telegram.revoke("7000001:the-next-dummy-token")
    await ben.call("bot_update", bot=bot["id"], credentials={"token": telegram.token})
    shown = await until_bot(ben, lambda bot: bot["state"] == "connected")
    assert (shown["name"], shown["error"]) == ("crew_bot", None)
    async with crew.node.change((await ben.call("session_get"))["workspace"]["id"]) as change:
        assert "dummy" not in f"{shown} {await change.db.fetch('SELECT * FROM bots')}"

    await maya.call("bot_delete", bot=bot["id"])
    assert (await ben.call("bot_list"))["bots"] == []


async def test_only_a_linked_person_is_heard(crew, telegram):
    maya, phone, scout, bot, dm = await linked(crew, telegram, shared=True)
    ben, bens, stranger = await crew.person("ben"), telegram.phone(12), telegram.phone(13)

    async def code():
        return (await ben.call("bot_code", bot=bot["id"]))["code"]

    stranger.writes("hello")
    stranger.writes("/agents")
    phone.writes("in a group", chat={"id": -5, "type": "group"})
    phone.writes("as a bot", **{"from": phone.user | {"is_bot": True}})
    telegram.push(edited_message={"message_id": 1})
    stranger.writes("/id")
    await stranger.reads("Your id is 13.")
    for _ in range(6):
        stranger.writes("/link AAAAA-AAAAA")
    stranger.writes(await code())
    await telegram.until_taken()
    assert ["wrong" in each.text for each in stranger.messages] == [False, True, True, True, True]
    assert ((await bot_of(maya))["linked"], await maya.read(dm)) == (["maya"], [])

    late = await code()
    await crew.turn_back_clock(maya, "bot_codes", "expires_at", 1)
    bens.writes(late)
    await bens.reads("expired")
    bens.writes((used := await code()).lower())
    await bens.reads("@ben")
    telegram.phone(14, language_code="zh-hans").writes(used)
    await telegram.phone(14).reads("已使用")
    assert (await ben.refused("bot_unlink", bot=bot["id"], member="maya")).status == 403

    phone.writes("mine")
    await phone.reads("offline")
    mine = (await maya.call("request_list"))["requests"][0]["id"]
    assert "no such request" in await bens.presses(bens.messages[0], f"retry {mine}")
    assert await stranger.presses(stranger.messages[0], f"retry {mine}") == ""

    await maya.call("member_remove", member="ben")
    await maya.call("bot_unlink", bot=bot["id"])
    heard = len(phone.messages)
    await answer(scout, dm, "Too late.")
    bens.writes("still here?")
    phone.writes("and me?")
    await telegram.until_taken()
    assert await maya.lines(dm) == [("maya", "mine"), ("scout", "Too late.")]
    assert len((await scout.call("room_list"))["rooms"]) == 1
    assert (len(phone.messages), (await bot_of(maya))["linked"]) == (heard, [])


async def test_nothing_is_lost_or_doubled_over_a_restart_or_a_flood_limit(crew, telegram):
    maya, phone, scout, _, dm = await linked(crew, telegram)
    once = phone.writes("once")
    await phone.reads("offline")
    telegram.push(message=once)
    await telegram.until_taken()

    telegram.down = True
    numbers = [str(number) for number in range(2_000)]
    await answer(scout, dm, " ".join(numbers))
    await answer(scout, dm, "The end.")
    await crew.stop_server()
    telegram.push(message=once)
    phone.writes("while it was down")
    telegram.down = False
    telegram.flood(phone, after=1, seconds=1)
    await crew.start_server(telegram_api_url=telegram.url)

    await phone.reads("The end.")
    await telegram.until_taken()
    parts = [each.text for each in phone.messages[1:] if "offline" not in each.text]
    assert " ".join(parts).split() == [*numbers, "The", "end."]
    assert telegram.faults == ["Too Many Requests: retry after 1"]
    assert [text for author, text in await maya.lines(dm) if author == "maya"] == [
        "once",
        "while it was down",
    ]


async def test_files_go_both_ways_and_what_cannot_is_said(crew, telegram):
    maya, phone, scout, bot, dm = await linked(crew, telegram)
    sizes = [phone.file(b"small", width=90), phone.file(PNG, width=800)]
    phone.writes(photo=sizes, caption="See a.py", media_group_id="1", caption_entities=[
        {"type": "code", "offset": 4, "length": 4}
    ])  # fmt: skip
    phone.writes(document=phone.file(b"a,b", file_name="../数据.csv"), media_group_id="1")
    phone.writes(document=phone.file(b"", file_name="big_film.mov", file_size=21 * MB))
    assert "20 MB" in (await phone.reads("big_film.mov is too large")).text
    (posted,) = await maya.read(dm)
    photo, table = posted["attachments"]
    assert (posted["text"], photo["image"], photo["size"]) == ("See `a.py`", True, len(PNG))
    assert (table["name"], (await scout.call("file_read", file=table["id"]))["text"]) == ("数据.csv", "a,b")

    uploads = {"chart.png": PNG, "broken.png": b"no picture", "huge.bin": bytes(50 * MB + 1)}
    attached = [(await scout.upload(*each))["id"] for each in uploads.items()]
    reply = await answer(scout, dm, "", attachments=attached)
    assert (await phone.reads("chart.png")).file == ("photo", "chart.png", PNG)
    assert (await phone.reads("broken.png")).file[0] == "document"
    assert "50 MB" in (await phone.reads("huge.bin")).text
    (stuck,) = (await bot_of(maya))["link"]["undelivered"]
    assert (stuck["message"], stuck["text"], stuck["waits"]) == (reply["id"], "huge.bin", False)
    assert (await maya.call("bot_discard", bot=bot["id"]))["link"]["undelivered"] == []


async def test_what_reaches_the_phone_and_what_waits_for_it(crew, telegram):
    maya, phone, scout, bot, dm = await linked(crew, telegram)
    await answer(scout, dm, "While she is away.")
    await phone.reads("While she is away.")

    async with maya.socket():
        await maya.post(dm, "From the app")
        await answer(scout, dm, "Only in the app.")
        await scout.post(await maya.room("dev", scout), "Only in the room.")
        phone.writes("From the phone")
        await phone.reads("offline")
        phone.blocked = True
        await answer(scout, dm, "Blocked.")
        waiting = await until_bot(maya, lambda bot: bot["link"]["undelivered"])
        assert [(each["text"], each["waits"]) for each in waiting["link"]["undelivered"]] == [
            ("Blocked.", True)
        ]
        phone.blocked = False
        phone.writes("/id")
        await phone.reads("linked to @maya")
        assert phone.messages[-2].text == "Blocked."
        assert (await bot_of(maya))["link"]["undelivered"] == []

        await maya.call("bot_configure", bot=bot["id"], forward="always")
        await maya.post(dm, "From the app again")
        await answer(scout, dm, "Everywhere.")
        await phone.reads("Everywhere.")
    assert not [each for each in phone.messages if "Only" in each.text]


async def test_a_person_talks_to_any_agent_in_either_language(crew, telegram):
    maya, phone, scout, _, dm = await linked(crew, telegram)
    await crew.agent(maya, "写手", start=False)
    phone.writes("/agents")
    listed = await phone.reads("● scout")
    assert "talking to @写手" in await phone.presses(listed, listed.buttons["写手"])
    phone.writes("/lang")
    phone.writes("/tmp is full")
    await phone.reads("休眠")
    assert await maya.lines(await maya.direct("写手")) == [("maya", "/tmp is full")]
    phone.writes("/agent nobody")
    await phone.reads("没有这个智能体")

    await answer(scout, dm, "Shall I?")
    phone.writes("Yes", reply_to_message={"message_id": (await phone.reads("@scout\n\nShall I?")).id})
    await phone.reads("已离线")
    assert (await maya.lines(dm))[-1] == ("maya", "Yes")
    phone.writes("/unlink")
    await phone.reads("已解除绑定")
    assert (await bot_of(maya))["link"] is None


@pytest.mark.full
async def test_a_failure_and_a_pause_are_said_with_their_remedies(crew, telegram):
    maya, phone = await crew.person("maya"), telegram.phone(11)
    await crew.agent(maya, "scout", [fails(401), says("Back."), says("[pass]")])
    await phone.links(maya, await add_bot(maya))

    phone.writes("Hello")
    failed = await phone.reads("could not answer")
    await phone.presses(failed, failed.buttons["Try again"])
    await phone.reads("Back.")
    phone.writes("Thanks")
    await phone.reads("nothing to add")

    await maya.call("budget_default", tokens=1)
    crew.model.script("scout", [calls("room_list"), says("Went on.")])
    phone.writes("Look around")
    paused = await phone.reads("used all its tokens")
    await phone.presses(paused, paused.buttons["Continue"])
    await phone.reads("Went on.")

    other = await crew.external(maya, "other")
    await maya.call("agent_update", agent="scout", paused=True)
    phone.writes("Again")
    await phone.reads("It is paused")
    for command, reply in {
        "/status": "It is paused",
        "/continue": "Nothing is paused",
        "/stop@crew_bot": "Stopped.",
        "/retry": "It goes on",
        "/new": "afresh",
        "/stpo": "There is no /stpo",
        f"/agent @{other.handle}": "talking to @other",
        "/help": "/unlink",
    }.items():
        phone.writes(command)
        await phone.reads(reply)
    assert telegram.faults == []


@pytest.mark.full
async def test_one_node_holds_the_bot_and_another_takes_over(crew, telegram, tmp_path):
    maya, phone, _, _, dm = await linked(crew, telegram)
    second = type(crew)(crew.database_url, tmp_path, crew.model)
    await second.start_server(telegram_api_url=telegram.url)
    crew.extras.push_async_callback(second.stop_server)
    phone.writes("one")
    await phone.reads("offline")
    assert telegram.faults == []

    await crew.stop_server()
    phone.writes("two")
    await asyncio.gather(phone.reads("offline"), telegram.until_taken())
    await crew.start_server(telegram_api_url=telegram.url)
    assert await maya.lines(dm) == [("maya", "one"), ("maya", "two")]
