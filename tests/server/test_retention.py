import pytest
from websockets.exceptions import ConnectionClosed

from crewroom.kernel import duties
from crewroom.server import retention
from tests.support.crew import eventually
from tests.support.model_server import calls, says
from tests.support.retention import grow_old, prune, rows

DAY = 24


async def closed_with(member, after):
    async with member.socket(after=after) as socket:
        with pytest.raises(ConnectionClosed) as closed:
            await socket.next("nothing")
    assert not [frame for frame in socket.frames if "cursor" in frame]
    return closed.value.rcvd.code


async def cursor_of(member):
    return (await member.call("session_get"))["cursor"]


async def test_old_events_go_and_whoever_would_miss_them_is_told_to_reload(crew, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 2)
    maya, other = await crew.person("maya"), await crew.person("omar", "elsewhere")
    room = await maya.room("dev")
    too_old = await cursor_of(maya)
    secret = await maya.post(room, "the password")
    await maya.post(room, "old")
    await crew.turn_back_clock(maya, "events", "created_at", 31 * DAY)
    await maya.call("chat_delete", message=secret["id"])
    await maya.post(room, "recent")
    recent = await cursor_of(maya)
    await maya.post(room, "newest")
    await prune(maya)

    assert await closed_with(maya, too_old) == 4410
    assert await closed_with(maya, 10**19 - 1) == 4410
    async with maya.socket(after=recent) as socket:
        assert (await socket.next("message.posted"))["text"] == "newest"
    async with maya.socket(after=0) as socket:
        await socket.next("message.posted", text="newest")
    assert socket.frames[0] == {"type": "log.pruned", "data": {"oldest": socket.frames[1]["cursor"]}}
    assert "password" not in str(socket.frames)
    assert "old" not in [frame["data"].get("text") for frame in socket.frames]
    assert [text for _, text in await maya.lines(room)][-4:] == ["", "old", "recent", "newest"]
    async with other.socket(after=0) as socket:
        await socket.next("member.joined")
    assert socket.frames[0]["cursor"] == 1

    await crew.turn_back_clock(maya, "events", "created_at", 31 * DAY)
    await prune(maya)
    async with maya.socket(after=await cursor_of(maya)) as socket:
        await maya.post(room, "after a quiet month")
        await socket.next("message.posted", text="after a quiet month")


async def test_a_cursor_that_a_restore_has_lost_is_never_taken_for_a_new_events(crew):
    maya = await crew.person("maya")
    room = await maya.room("dev")
    in_the_backup = await cursor_of(maya)
    await rows(maya, "SELECT skip_lost_cursors()")
    for text in ("one", "two"):
        await maya.post(room, text)

    assert await closed_with(maya, in_the_backup + 1) == 4410
    async with maya.socket(after=in_the_backup) as socket:
        await socket.next("workspace.restored")
        assert (await socket.next("message.posted"))["text"] == "one"
    assert socket.frames[-1]["cursor"] < 2**53


async def test_events_wait_for_a_duty_that_follows_the_log_and_for_no_other(crew):
    maya = await crew.person("maya")

    async def resting(kind):
        workspace = (await maya.call("session_get"))["workspace"]["id"]
        async with crew.node.change(workspace) as change:
            await duties.schedule(change, kind, at=await change.db.fetchval("SELECT now() + '1 day'"))

    await resting("nudge")
    room = await maya.room("dev")
    await resting("push.watch")
    read_so_far = await cursor_of(maya)
    for text in ("unread", "unread too"):
        await maya.post(room, text)
    await crew.turn_back_clock(maya, "events", "created_at", 31 * DAY)
    await prune(maya)
    assert await rows(maya, "SELECT min(cursor) FROM events") == [(read_so_far,)]


async def test_old_steps_keep_their_titles_and_unused_things_go(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [calls("room_list"), says("Two rooms."), says("Still two.")])
    room = await maya.direct("scout")
    unused, shared, on_a_task = [await maya.upload(f"{name}.txt", b"words") for name in "abc"]
    await maya.call("worklist_create", title="Read it", attachments=[on_a_task["id"]], draft=True)
    old = await maya.ask(room, "How many rooms?", attachments=[shared["id"]])
    await rows(
        maya,
        "INSERT INTO steers (turn, number, text, after, through, shown)"
        " VALUES ($1, 1, 'A message', 0, 1, true), ($1, 2, 'A nudge', 0, NULL, true)",
        old["turn"],
    )
    await grow_old(maya, days=400)
    before = (await maya.call("turn_get", turn=old["turn"]))["steps"]
    new, fresh = await maya.ask(room, "And now?"), await maya.upload("d.txt", b"words")

    await crew.restart_server(keep_events_days=0, keep_step_bodies_days=0)
    await prune(maya)
    assert (await maya.call("turn_get", turn=old["turn"]))["steps"] == before
    assert await rows(maya, "SELECT min(cursor) FROM events") == [(1,)]

    async def status_of(file):
        return (await crew.http.get(f"/api/v1/files/{file['id']}", headers=maya.headers)).status_code

    assert [await status_of(each) for each in (unused, shared, on_a_task, fresh)] == [404, 200, 200, 200]
    assert not list(crew.home.rglob(unused["id"]))
    assert await rows(maya, "SELECT number, text FROM steers") == [(1, "")]

    # A node that starts sees to it unasked.
    await crew.restart_server(keep_events_days=0)

    async def emptied():
        steps = (await maya.call("turn_get", turn=old["turn"]))["steps"]
        return all(step["pruned"] for step in steps) and steps

    assert await eventually(emptied) == [
        step | {"input": "", "output": "", "pruned": True} for step in before
    ]
    assert (await maya.call("turn_get", turn=new["turn"]))["steps"][-1]["output"] == "Still two."
    assert await rows(maya, "SELECT FROM events WHERE data::text ~ 'Two rooms'") == []
    assert ("scout", "Two rooms.") in await maya.lines(room)
    assert (await maya.call("ledger_summary"))["calls"] == 3


async def test_every_column_that_looks_like_it_names_files_is_one_that_retention_knows(crew):
    maya = await crew.person("maya")
    columns = await rows(
        maya,
        "SELECT table_name || '.' || column_name FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND column_name ~ '^(file|file_id|attach.*|avatar|inline)$'",
    )
    assert {name for (name,) in columns} == {
        *("attachments.file", "bot_outbox.file", "members.avatar", "mails.inline", "turns.attached"),
        *("figures.file", "screenshots.file"),
        *(f"{table}.attachments" for table in ("messages", "tasks", "commissions", "deliveries", "mails")),
    }
