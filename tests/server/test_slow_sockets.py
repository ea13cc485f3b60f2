import asyncio
import json
import socket as network

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from crewroom.cli.client import Client
from crewroom.cli.event_socket import events_from_now
from crewroom.server import feeds, socket_protocol, subscribers
from crewroom.server.feeds import Feeds
from crewroom.server.subscribers import TOO_SLOW
from tests.support.crew import Socket, eventually

LONG = "." * 60_000


def posted(frames):
    return [frame["data"]["id"] for frame in frames if frame["type"] == "message.posted"]


async def stalled(crew, member):
    """A socket that reads nothing, with so little room on either side that a few posts fill it."""
    plain = network.socket()
    plain.setsockopt(network.SOL_SOCKET, network.SO_RCVBUF, 4_096)
    plain.setblocking(False)
    await asyncio.get_running_loop().sock_connect(plain, ("127.0.0.1", crew.port))
    address = f"ws{crew.url[4:]}/api/v1/events"
    connection = await connect(address, sock=plain, additional_headers=member.headers, proxy=None)
    connection.transport.pause_reading()
    return Socket(connection)


@pytest.mark.parametrize("bound", ["bytes", "time"])
async def test_a_stalled_socket_is_dropped_holds_up_nobody_and_catches_up(crew, monkeypatch, bound):
    made = socket_protocol.SocketProtocol.connection_made

    def with_little_room(protocol, transport):
        transport.get_extra_info("socket").setsockopt(network.SOL_SOCKET, network.SO_SNDBUF, 65_536)
        made(protocol, transport)

    monkeypatch.setattr(socket_protocol.SocketProtocol, "connection_made", with_little_room)
    if bound == "bytes":
        monkeypatch.setattr(subscribers, "_BACKLOG_BYTES", 150_000)
        monkeypatch.setattr(socket_protocol, "_STALL_SECONDS", 600)
    maya, ben = await crew.person("maya"), await crew.person("ben")
    room, sent = await maya.room("dev", ben), []
    if bound == "time":
        monkeypatch.setattr(socket_protocol, "_STALL_SECONDS", 0.5)
    slow = await stalled(crew, ben)
    async with maya.socket() as quick:
        for _ in range(16):
            sent.append((await maya.post(room, LONG))["id"])
            await quick.next("message.posted", id=sent[-1])
        await eventually(lambda: crew.node.part(Feeds).dropped == 1)

    slow.connection.transport.resume_reading()
    with pytest.raises(ConnectionClosed) as closed:
        await slow.next("nothing")
    assert closed.value.rcvd.code == 4408
    assert 0 < len(posted(slow.frames)) < len(sent)

    async with ben.socket(after=max(frame.get("cursor", 0) for frame in slow.frames)) as again:
        await again.next("message.posted", id=sent[-1])
    assert posted(slow.frames + again.frames) == sent


async def test_the_commands_socket_goes_on_from_its_cursor_when_it_is_dropped(crew):
    maya = await crew.person("maya")
    room = await maya.room("dev")

    def next_post():
        while (event := events.next(90))["type"] != "message.posted":
            pass
        return event["data"]["text"]

    following = await asyncio.to_thread(lambda: events_from_now(Client(crew.url, maya.token)))
    events = following.thing
    try:
        await maya.post(room, "before")
        assert await asyncio.to_thread(next_post) == "before"
        (feed,) = crew.node.part(Feeds)._feeds.values()
        for subscriber in feed.subscribers:
            subscriber.close(TOO_SLOW)
        await eventually(lambda: crew.node.part(Feeds).sockets == 0)
        await maya.post(room, "while away")
        assert await asyncio.to_thread(next_post) == "while away"
    finally:
        await asyncio.to_thread(events.close)


async def test_a_crowd_that_comes_at_once_is_told_of_in_a_few_frames(crew, monkeypatch):
    monkeypatch.setattr(feeds, "_MOST_PRESENCE_FRAMES", 1)
    monkeypatch.setattr(feeds, "_PRESENCE_REST_PER_SOCKET", 0.02)
    maya = await crew.person("maya")
    crowd = [await crew.person(f"member{number}") for number in range(20)]
    online, frames = set(), 0
    async with maya.socket() as watching:
        await asyncio.gather(*(crew.extras.enter_async_context(each.socket()) for each in crowd))
        while online - {"maya"} != {each.handle for each in crowd}:
            frame, frames = json.loads(await watching.connection.recv()), frames + 1
            many = frame["type"] == "presence.many_changed"
            online |= set(frame["data"]["online"] if many else [frame["data"]["member"]])
    assert frames < len(crowd) / 2
