import asyncio
import re
from datetime import UTC, datetime

import pytest

from tests.support.crew import eventually
from tests.support.model_server import runs, says
from tests.support.qq import APP_ID, BOT_NAME, SECRET, serve_qq

CREDENTIALS = {"app_id": APP_ID, "secret": SECRET}
PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


@pytest.fixture
async def qq(crew):
    return await serve_qq(crew)


async def link(qq, person):
    bot = await person.call("bot_create", platform="qq", credentials=CREDENTIALS)
    await qq.until_online()
    phone = qq.user(person.handle)
    await phone.says((await person.call("bot_code", bot=bot["id"], language="en"))["code"])
    await phone.sees("scout")
    return phone


async def bot_of(person):
    return (await person.call("bot_list"))["bots"][0]


async def until_state(person, state):
    async def reached():
        return (bot := await bot_of(person))["state"] == state and bot

    return await eventually(reached)


async def until_undelivered(person):
    async def listed():
        return (await bot_of(person))["link"]["undelivered"]

    return await eventually(listed)


async def until_posted(member, room, text):
    async def found():
        return next((each for each in await member.read(room) if text in each["text"]), None)

    return await eventually(found)


async def with_external_agent(crew, qq):
    maya = await crew.person("maya")
    scout = await crew.external(maya, "scout")
    return maya, scout, await maya.direct(scout), await link(qq, maya)


async def test_a_whole_conversation_stays_within_the_replies_that_qq_allows(crew, qq):
    maya = await crew.person("maya")
    thought, never = asyncio.Event(), asyncio.Event()
    script = [
        (says("Let me look.") + runs("touch first.md")).pausing_until(thought),
        runs("touch second.txt"),
        says("**Made** one:\n\n1. `first`\n2. not second"),
        says("Once upon a time").pausing_until(never),
    ]
    await crew.agent(maya, "scout", script, autonomy="manual")
    phone, stranger = await link(qq, maya), qq.user("stranger")
    room = await maya.direct("scout")
    assert (await bot_of(maya))["name"] == BOT_NAME

    await stranger.says("make two files")
    await phone.says("make two files")
    progress = await eventually(lambda: next((each for each in phone.chat if each.streaming), None))
    thought.set()
    await phone.sees("touch first")
    await eventually(lambda: "first。md" in progress.text)
    await stranger.answers("y")
    before_the_second = datetime.now(UTC)
    yes = await phone.answers("y")

    await phone.sees("touch second")
    # The same `y` again, one that was typed just before this question came, and one for the first.
    await qq.dispatch("C2C_MESSAGE_CREATE", yes)
    await phone.says("y", at=before_the_second)
    await phone.sees("That answered nothing")
    await phone.answers("y 1")
    await phone.sees("already")
    assert "touch second" in str(await maya.until_approval())
    await phone.answers("n")
    assert "Made one:\n\n1. first\n2. not second" in (await phone.sees("Made one")).text
    await eventually(lambda: not progress.streaming)
    assert re.search(r"▸ .*touch first。md\n✓ shell_run · [\d.]+ s", progress.text), progress.text
    assert "touch second.txt" in progress.text
    assert [path.name for path in crew.home.rglob("first.md")] == ["first.md"]
    assert not list(crew.home.rglob("second.txt"))

    await phone.says("tell a story")
    story = await crew.model.until_asked(4)
    await phone.says("/stop")
    await story.hung_up.wait()
    await maya.until_receipt(await until_posted(maya, room, "tell a story"), "cancelled")
    await phone.sees("Stopped.")

    mine = [(each["text"], each["via"]) for each in await maya.read(room) if each["author"] == "maya"]
    assert mine[:2] == [("make two files", "QQ"), ("tell a story", "QQ")]
    assert stranger.chat == []
    assert all(each.reply_to for each in phone.chat)
    assert set(qq.refusals()) <= {304003}


@pytest.mark.full
async def test_a_bare_yes_approves_nothing_when_it_could_mean_either_of_two(crew, qq):
    maya = await crew.person("maya")
    for name in ("scout", "tess"):
        await crew.agent(
            maya,
            name,
            [runs(f"touch by-{name}"), says("Well.").pausing_until(asyncio.Event())],
            autonomy="manual",
        )
    phone = await link(qq, maya)
    await phone.says("go")
    await phone.sees("touch by-scout")
    (first,) = (await maya.call("approval_list"))["approvals"]
    await phone.says("/agent tess")
    await phone.says("go")
    await phone.sees("touch by-tess")
    await phone.answers("y")
    await phone.sees("Say which")

    # They may still be looking at the one that was settled in the app.
    await maya.call("approval_decide", approval=first["id"], decision="deny")
    await phone.answers("y")
    await phone.sees("Say which")
    assert not list(crew.home.rglob("by-*"))
    await phone.answers("y 2")
    await eventually(lambda: [path.name for path in crew.home.rglob("by-*")] == ["by-tess"])


async def test_an_answer_that_outlasts_the_reply_window_is_sent_on_its_own_or_waits(crew, qq):
    maya = await crew.person("maya")
    ready = [asyncio.Event(), asyncio.Event()]
    script = [says(f"Answer {n}.").pausing_until(event) for n, event in enumerate(ready)]
    await crew.agent(maya, "scout", script)
    phone = await link(qq, maya)

    async def outlast(turn):
        asked = await phone.says("take your time")
        await eventually(lambda: phone.chat[-1].reply_to == asked["id"])
        qq.let_pass(minutes=61)
        ready[turn].set()
        return asked["id"]

    first = await outlast(0)
    assert (await phone.sees("Answer 0.")).reply_to is None

    phone.takes_unprompted = False
    second = await outlast(1)
    (waiting,) = await until_undelivered(maya)
    assert (waiting["text"], waiting["waits"]) == ("Answer 1.", True)
    back = await phone.says("/id")
    assert (await phone.sees("Answer 1.")).reply_to == back["id"]
    assert sorted(id for code, id in qq.refused if code == 40034005) == sorted([first, second])
    # Two hours have passed, and with them the first token.
    assert len(qq.tokens) == 2


async def test_nothing_is_lost_or_taken_twice_when_the_gateway_breaks(crew, qq):
    qq.heartbeat_ms = 100
    maya, _, room, phone = await with_external_agent(crew, qq)
    await eventually(lambda: 2 in qq.heartbeats)

    await qq.cut(4009)
    missed = await phone.says("during the cut")
    await qq.dispatch("C2C_MESSAGE_CREATE", {"id": "with no author"})
    await qq.dispatch("C2C_MESSAGE_CREATE", missed)
    await qq.until_online(2)
    await qq.cut(4009, forget=True)
    await qq.until_online(4)
    await qq.dispatch("C2C_MESSAGE_CREATE", missed)
    await phone.says("in a new session")
    await until_posted(maya, room, "in a new session")
    assert (await bot_of(maya))["error"] is None

    await crew.stop_server()
    await qq.until_offline()
    await phone.says("while the server was down")
    await crew.start_server(**qq.settings)
    await until_posted(maya, room, "while the server was down")
    assert qq.greetings == ["identify", "resume", "resume", "identify", "resume"]
    assert [text for _, text in await maya.lines(room)] == [
        "during the cut",
        "in a new session",
        "while the server was down",
    ]

    await qq.cut(4915)
    assert "banned" in (await until_state(maya, "refused"))["error"]


@pytest.mark.full
async def test_the_gateway_is_left_when_it_asks_or_falls_silent_or_ends_the_session(crew, qq):
    qq.heartbeat_ms = 100
    maya, _, room, phone = await with_external_agent(crew, qq)
    await qq.send({"op": 7})
    await qq.until_online(2)

    qq.acknowledges = False
    assert "does not answer" in (await until_state(maya, "retrying"))["error"]
    qq.acknowledges = True
    await qq.until_online(3)

    qq.tokens.clear()
    await qq.cut(4004)
    await qq.until_online(4)
    await qq.cut(4901)
    await qq.until_online(5)
    assert qq.greetings == ["identify", "resume", "resume", "resume", "identify"]
    await phone.says("still here")
    await until_posted(maya, room, "still here")


async def test_files_go_both_ways_and_come_only_from_qq(crew, qq):
    _, scout, room, phone = await with_external_agent(crew, qq)
    await qq.user("stranger").says("", qq.attachment("bait.txt", b"bait"))
    elsewhere = f"{crew.model.url}/private"
    await phone.says("one", qq.attachment("direct.txt", b"x") | {"url": elsewhere})
    await phone.sees("direct")
    await phone.says("two", qq.attachment("redirected.txt", elsewhere))
    await phone.sees("redirected")
    await phone.says("look", qq.attachment("cat.png", PNG, "image/png"), qq.attachment("计划.txt", b"plan"))
    taken = (await until_posted(scout, room, "look"))["attachments"]
    assert [(each["name"], each["size"]) for each in taken] == [("cat.png", len(PNG)), ("计划.txt", 4)]
    assert crew.model.strays == []
    assert ["authorization" in headers for headers in qq.downloads] == [False] * 3

    files = [await scout.upload("chart.png", PNG), await scout.upload("report.csv", b"a,b")]
    await scout.post(room, "Here.", attachments=[each["id"] for each in files])
    await eventually(lambda: sum(bool(each.file) for each in phone.chat) == 2)
    assert [each.file for each in phone.chat[-2:]] == [(1, "chart.png", PNG), (4, "report.csv", b"a,b")]


async def test_long_answers_addresses_refused_words_and_lost_receipts(crew, qq):
    maya, scout, room, phone = await with_external_agent(crew, qq)
    await phone.says("report")
    await phone.sees("scout")
    await phone.says("/id")
    await phone.sees(phone.openid)
    await scout.read(room)
    before = len(phone.chat)
    lines = [f"第 {number} 行 " + "字" * 90 for number in range(100)]
    qq.failures = [(None, 502)]
    await scout.post(room, "\n".join(lines))
    await phone.sees("第 99 行")
    parts = phone.chat[before:]
    assert "\n".join(each.text for each in parts).endswith("\n".join(lines))
    assert [bool(each.reply_to) for each in parts] == [True] * 3 + [False] * 3
    assert qq.refusals() == {None: 1, 40054005: 1}

    await phone.says("where?")
    await until_posted(scout, room, "where?")
    await scout.post(room, "违禁词")
    await scout.post(room, "See [the plan](https://example.com/plan), version 1.5.")
    assert "the plan (https://example。com/plan), version 1.5." in (await phone.sees("the plan")).text
    (refused,) = await until_undelivered(maya)
    assert (refused["reason"], refused["waits"]) == ("QQ's content filter refused it.", False)


async def test_a_token_is_renewed_before_it_expires_and_a_wrong_secret_is_named(crew, qq):
    maya = await crew.person("maya")
    wrong = await maya.refused("bot_create", platform="qq", credentials=CREDENTIALS | {"secret": "mistyped"})
    assert (wrong.reason, "AppSecret" in wrong.message) == ("bad_credentials", True)

    qq.token_seconds = 30
    await crew.external(maya, "scout")
    phone = await link(qq, maya)
    known = len(qq.tokens)
    await phone.says("/id")
    await phone.sees(phone.openid)
    assert len(qq.tokens) > known
    assert qq.refused == []

    qq.secret = "rotated"
    await qq.cut(4009)
    bot = await until_state(maya, "refused")
    await maya.call("bot_update", bot=bot["id"], credentials=CREDENTIALS | {"secret": "rotated"})
    await until_state(maya, "connected")


@pytest.mark.full
async def test_a_bot_that_may_not_stream_sends_its_progress_once(crew, qq):
    qq.streams = False
    maya = await crew.person("maya")
    thought = asyncio.Event()
    script = [(says("Well.") + runs("true")).pausing_until(thought), runs("sleep 2"), says("Finished.")]
    await crew.agent(maya, "scout", script, autonomy="full")
    phone = await link(qq, maya)
    before = len(phone.chat)
    asked = await phone.says("go")
    await eventually(lambda: len(phone.chat) > before)
    thought.set()
    await phone.sees("Finished.")
    assert [each.reply_to for each in phone.chat[before:]] == [asked["id"]] * 2
    assert qq.refusals() == {11253: 1}


@pytest.mark.full
async def test_an_answer_past_the_rate_of_unprompted_messages_is_put_off_and_arrives_whole(crew, qq):
    _, scout, room, phone = await with_external_agent(crew, qq)
    await phone.says("everything")
    await until_posted(scout, room, "everything")
    await scout.post(room, "字" * 50_000 + "\n\nThe end.")
    await eventually(lambda: qq.refusals()[40034100])
    qq.let_pass(minutes=1)
    await phone.sees("The end.")
    assert sum(each.text.count("字") for each in phone.chat) == 50_000
