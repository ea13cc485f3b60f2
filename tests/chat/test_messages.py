import asyncio

import pytest


@pytest.fixture
async def pair(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    return maya, ben, await maya.room("dev", ben)


async def standing(person, room):
    (found,) = [each for each in (await person.call("room_list"))["rooms"] if each["id"] == room]
    return found["unread"], found["mentions"]


async def test_concurrent_posts_are_numbered_from_one_with_no_gap(pair):
    maya, ben, room = pair
    posted = await asyncio.gather(*(who.post(room, f"{n}") for n in range(20) for who in (maya, ben)))
    assert sorted(message["seq"] for message in posted) == list(range(1, 41))


async def test_history_pages_in_both_directions(pair):
    maya, _, room = pair
    for number in range(1, 8):
        await maya.post(room, str(number))

    async def page(**args):
        found = await maya.call("chat_read", room=room, limit=3, **args)
        return [message["seq"] for message in found["messages"]], found["more"]

    assert await page() == ([5, 6, 7], True)
    assert await page(before=4) == ([1, 2, 3], False)
    assert await page(after=0) == ([1, 2, 3], True)
    assert await page(after=5) == ([6, 7], False)
    assert await page(after=2, before=5) == ([3, 4], False)


async def test_a_thread_hangs_off_one_message_even_when_a_reply_is_named(pair):
    maya, ben, room = pair
    root = await maya.post(room, "root")
    reply = await ben.post(room, "one", thread=root["id"])
    await maya.post(room, "two", thread=reply["id"])

    (top,) = await ben.read(room, top_level=True)
    assert (top["replies"], top["repliers"]) == (2, ["ben", "maya"])
    assert await ben.lines(room, thread=root["id"]) == [("ben", "one"), ("maya", "two")]
    elsewhere = await maya.room("other")
    assert (await maya.refused("chat_post", room=elsewhere, text="x", thread=root["id"])).status == 404


async def test_the_limits_of_a_message(pair):
    maya, _, room = pair
    assert len((await maya.post(room, "😀" * 64_000))["text"]) == 64_000
    assert (await maya.refused("chat_post", room=room, text="x" * 64_001)).status == 413
    for text in ("", " \n", "a\0b", "\ud800"):
        assert (await maya.refused("chat_post", room=room, text=text)).status == 422


async def test_only_the_author_edits_and_an_admin_may_delete(pair):
    maya, ben, room = pair
    mine, theirs = await ben.post(room, "helo"), await maya.post(room, "hers")

    edited = await ben.call("chat_edit", message=mine["id"], text="hello")
    assert (edited["text"], edited["version"]) == ("hello", 2) and edited["edited_at"]
    assert (await maya.refused("chat_edit", message=mine["id"], text="x")).status == 403
    assert (await ben.refused("chat_delete", message=theirs["id"])).status == 403
    assert (await maya.call("chat_delete", message=mine["id"]))["deleted"]
    assert (await ben.refused("chat_edit", message=mine["id"], text="x")).reason == "deleted"


async def test_a_deleted_message_is_gone_from_history_search_replay_and_files(crew, pair):
    maya, ben, room = pair
    file = await maya.upload("hunter2.txt", b"x")
    message = await maya.post(room, "the password is hunter2", attachments=[file["id"]])
    await maya.call("chat_edit", message=message["id"], text="it is hunter2")
    await maya.call("chat_delete", message=message["id"])

    async with ben.socket(after=0) as socket:
        await socket.next("message.updated", deleted=True)
    assert "hunter2" not in str(
        [socket.frames, await ben.read(room), await ben.call("chat_search", query="hunter2")]
    )
    assert (await crew.http.get(f"/api/v1/files/{file['id']}", headers=ben.headers)).status_code == 404


async def test_reactions_and_pins_toggle(pair):
    maya, ben, room = pair
    message = (await maya.post(room, "ship it"))["id"]
    for who in (maya, ben, ben):
        reacted = await who.call("chat_react", message=message, emoji="🚀")
    assert reacted["reactions"] == [{"emoji": "🚀", "members": ["maya", "ben"]}]
    for who in (maya, ben):
        reacted = await who.call("chat_react", message=message, emoji="🚀", on=False)
    assert reacted["reactions"] == []

    await ben.call("chat_pin", message=message)
    assert [pin["pinned_by"] for pin in (await maya.call("chat_pins", room=room))["messages"]] == ["ben"]
    await maya.call("chat_pin", message=message, on=False)
    assert (await maya.call("chat_pins", room=room))["messages"] == []


async def test_unread_counts_follow_posts_reads_edits_and_deletions(pair):
    maya, ben, room = pair
    first = await maya.post(room, "@ben look")
    second = await maya.post(room, "and this")
    await maya.post(room, "@all too")
    assert (await standing(ben, room), await standing(maya, room)) == ((3, 2), (0, 0))

    async with ben.socket() as socket:
        await maya.call("chat_delete", message=first["id"])
        await socket.next("room.read", unread=2, mentions=1)
        await maya.call("chat_edit", message=second["id"], text="and this, @ben")
        await socket.next("room.read", unread=2, mentions=2)

    await ben.call("room_mark", room=room, seq=2)
    await ben.call("room_mark", room=room, seq=1)
    assert await standing(ben, room) == (1, 1)
    assert (await ben.call("room_mark", room=room, seq=999))["read_seq"] == 3

    await maya.post(room, "@all, and @ben above all")
    assert await standing(ben, room) == (1, 1)
    for _ in range(100):
        await maya.post(room, "@ben")
    assert await standing(ben, room) == (101, 100)


async def test_an_unknown_or_absent_name_posts_with_a_hint_for_the_author_alone(crew, pair):
    maya, ben, _ = pair
    await crew.person("cy")
    room = await maya.room("secret", ben, private=True)

    posted = await maya.post(room, "@nobody and @cy, hi")

    assert [(hint["code"], hint["member"]) for hint in posted["hints"]] == [
        ("unknown_mention", "nobody"),
        ("not_in_room", "cy"),
    ]
    assert "hints" not in (await ben.read(room))[0]


async def test_a_mention_in_a_public_room_brings_that_member_in(crew, pair):
    maya, _, room = pair
    cy = await crew.person("cy")
    await maya.post(room, "before")
    await maya.post(room, "@cy have a look")
    assert await standing(cy, room) == (1, 1)


@pytest.mark.parametrize("members", [3, 50])
async def test_a_post_reaches_a_large_room_with_one_event(crew, members):
    maya = await crew.person("maya")
    room = await maya.room("all-hands", *[await crew.person(f"p{number}") for number in range(members)])
    before = (await maya.call("session_get"))["cursor"]
    await maya.post(room, "@all hello")
    assert (await maya.call("session_get"))["cursor"] == before + 1
