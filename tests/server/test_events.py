import asyncio

from crewroom.server import feeds, log_pages


def posted(socket):
    return [frame["data"]["id"] for frame in socket.frames if frame["type"] == "message.posted"]


def assert_in_order(socket):
    cursors = [frame["cursor"] for frame in socket.frames if "cursor" in frame]
    assert cursors == sorted(set(cursors))


async def test_sockets_that_join_during_a_storm_see_every_event_once_and_in_order(crew, monkeypatch):
    # So small that a replay takes many pages, while new events keep coming.
    monkeypatch.setattr(log_pages, "_MOST_EVENTS", 3)
    maya = await crew.person("maya")
    rooms = [await maya.room(f"room{number}") for number in range(8)]

    async def talk(room):
        return [(await maya.post(room, f"{number}"))["id"] for number in range(30)]

    async def listen(once_there_are):
        async with maya.socket(after=0) as early:
            while len(posted(early)) < once_there_are:
                await early.next("message.posted")
        async with maya.socket(after=early.frames[-1]["cursor"] if early.frames else 0) as late:
            late.frames = early.frames
            while len(posted(late)) < 240:
                await late.next("message.posted")
        return late

    listening = asyncio.gather(*(listen(count) for count in (0, 5, 100, 239)))
    sent = [each for ids in await asyncio.gather(*map(talk, rooms)) for each in ids]

    for socket in await listening:
        assert sorted(posted(socket)) == sorted(sent)
        assert_in_order(socket)


async def test_with_no_cursor_a_socket_starts_from_now(crew):
    maya = await crew.person("maya")
    room = await maya.room("dev")
    await maya.post(room, "old")
    async with maya.socket() as socket:
        await maya.call("chat_typing", room=room)
        await socket.next("chat.typing", member="maya")
        new = await maya.post(room, "new")
        await socket.next("message.posted")

    assert [set(frame) for frame in socket.frames] == [{"type", "data"}, {"cursor", "type", "data"}]
    assert socket.frames[1]["data"] | {"hints": []} == new


async def test_a_lost_ring_only_delays(crew, monkeypatch):
    monkeypatch.setattr(feeds, "_LOOK_ANYWAY_SECONDS", 0.2)
    maya = await crew.person("maya")
    room = await maya.room("dev")
    async with maya.socket() as socket:
        await maya.post(room, "heard")
        await socket.next("message.posted")
        monkeypatch.setattr(crew.node.doorbell, "ring", lambda *_: None)
        await maya.post(room, "unheard")
        await socket.next("message.posted", text="unheard")


async def test_whoever_leaves_a_private_room_hears_no_more_of_it(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    private, public = await maya.room("plans", ben, private=True), await maya.room("open")
    async with ben.socket() as socket:
        await maya.call("room_remove", room=private, member="ben")
        await maya.post(private, "now that he has gone")
        last = await maya.post(public, "the end")
        await socket.next("message.posted")
    assert posted(socket) == [last["id"]]
