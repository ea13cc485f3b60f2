"""Posts that share a commit end as they would have one by one."""

import asyncio

import pytest

from crewroom.chat.posting import Post
from crewroom.chat.shapes import MESSAGE_POSTED
from crewroom.kernel import dispatch
from crewroom.kernel.calls import _REACTIONS, Visit
from crewroom.kernel.verbs import VERBS
from crewroom.people import tokens
from tests.support.crew import Client


async def commits_of(person, room):
    async with person.crew.node.change((await person.call("session_get"))["workspace"]["id"]) as change:
        return await change.db.fetchval(
            "SELECT count(DISTINCT xmin::text) FROM messages WHERE room = $1", room
        )


@pytest.mark.parametrize("with_an_agent", [False, True])
async def test_a_crowds_posts_are_stored_announced_and_answered_alike(crew, with_an_agent):
    maya, omar, stranger = (
        await crew.person("maya"),
        await crew.person("omar"),
        await crew.person("eve", "other"),
    )
    await crew.external(maya, "scout")
    rooms = [await maya.room(name, omar, *["scout"] * with_an_agent) for name in "ab"]
    texts = [f'{number} "引号" \\ %s {{}}\n👍 Größe' for number in range(60)]
    async with omar.socket() as socket:
        posted = await asyncio.gather(
            *((maya, omar)[n % 2].post(rooms[n % 3 % 2], text, nonce=f"n{n}") for n, text in enumerate(texts))
        )
        announced = [await socket.next("message.posted") for _ in texts]
    stored = [message for room in rooms for message in await maya.read(room)]

    assert [each["text"] for each in posted] == texts and all(each.pop("hints") == [] for each in posted)
    for copies in (posted, announced):
        assert sorted(copies, key=lambda each: (rooms.index(each["room"]), each["seq"])) == stored
    assert [each["seq"] for each in announced if each["room"] == rooms[0]] == [*range(1, 41)]
    assert await commits_of(maya, rooms[0]) < 40
    assert len((await maya.call("chat_search", query="引号 grosse", limit=100))["messages"]) == 60
    last_of_omar = max(each["seq"] for each in stored[:40] if each["author"] == "omar")
    assert (await omar.call("room_get", room=rooms[0]))["read_seq"] == last_of_omar
    assert (await stranger.refused("chat_post", room=rooms[0], text="hello")).status == 404


async def test_a_refused_or_repeated_post_spoils_no_other(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    room, closed = await maya.room("secret", private=True), await maya.room("closed")
    await maya.call("room_update", room=closed, archived=True)
    again = {"headers": {"idempotency-key": "one"}, "room": room, "text": "once"}
    answers = await asyncio.gather(
        *(maya.send("chat_post", **again) for _ in range(5)),
        *(maya.send("chat_post", room=room, text="plain") for _ in range(10)),
        *(omar.send("chat_post", room=room, text="not a member") for _ in range(5)),
        maya.send("chat_post", room=room, text=" "),
        maya.send("chat_post", room=closed, text="archived"),
    )
    assert [each.status_code for each in answers] == [200] * 15 + [404] * 5 + [422, 409]
    assert len({each.content for each in answers[:5]}) == 1
    assert sorted(text for _, text in await maya.lines(room)) == ["once", *["plain"] * 10]

    again["headers"] = {"idempotency-key": "two"}
    first, second = await maya.send("chat_post", **again), await maya.send("chat_post", **again)
    assert first.content == second.content and second.headers["idempotent-replayed"]


async def test_a_post_that_meets_a_bug_fails_alone(crew, monkeypatch):
    async def stumble(_change, message):
        if message.text == "bad":
            raise LookupError

    maya = await crew.person("maya")
    room = await maya.room("ideas")
    monkeypatch.setitem(_REACTIONS, MESSAGE_POSTED.name, [stumble])
    visit = Visit(crew.node, await tokens.authenticate(crew.node, maya.token))
    posts = [Post(room="ideas", text=text) for text in ("before", "bad", "after")]
    before, bad, after = await asyncio.gather(
        *(dispatch.perform(visit, VERBS["chat_post"], post) for post in posts), return_exceptions=True
    )
    assert (before.status, type(bad), after.status) == (200, LookupError, 200)
    assert sorted(text for _, text in await maya.lines(room)) == ["after", "before"]


async def test_a_busy_room_holds_up_no_other(crew):
    maya = await crew.person("maya")
    busy, free = await maya.room("busy"), await maya.room("free")
    async with crew.node.change((await maya.call("session_get"))["workspace"]["id"]) as change:
        await change.db.execute("SELECT FROM rooms WHERE id = $1 FOR NO KEY UPDATE", busy)
        waiting = asyncio.gather(*(maya.post(busy, "later") for _ in range(30)))
        for _ in range(3):
            await maya.post(free, "now")
    assert sorted(each["seq"] for each in await waiting) == [*range(1, 31)]


def test_no_reaction_wants_a_plain_post_in_a_room_with_no_agent(crew):
    """Such a post is stored without them. Check that a new one can do without it, and then list it."""
    assert {each.__name__ for each in _REACTIONS[MESSAGE_POSTED.name]} == {
        "wake",
        "hear_a_comment",
        "follow_the_talk",
    }


async def test_someone_who_keeps_posting_is_stopped_as_soon_as_anything_changes(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    room = await maya.room("secret", omar, private=True)
    made = await omar.call("token_create", member="omar")
    other_token = Client(crew, "omar", made["token"])

    async def next_post(person, after):
        for _ in range(3):
            await person.post(room, "hello")
        await after
        return (await person.send("chat_post", room=room, text="too late")).status_code

    assert await next_post(other_token, omar.call("token_revoke", id=made["id"])) == 401
    assert await next_post(omar, maya.call("room_remove", room=room, member="omar")) == 404
    await maya.call("room_invite", room=room, members=["omar"])
    assert await next_post(omar, maya.call("member_remove", member="omar")) == 401
    assert (await maya.refused("chat_post", room=room, text="x", loud=True)).status == 422
    assert await next_post(maya, maya.call("room_update", room=room, archived=True)) == 409
    assert "too late" not in [text for _, text in await maya.lines(room)]
