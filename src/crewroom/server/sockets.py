"""The event socket: replays from a cursor, then follows."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketDisconnected

from crewroom.kernel.calls import Visit
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.events import LOG_PRUNED, Event, Pruned
from crewroom.kernel.refusals import BadInput, Forbidden, Unauthenticated
from crewroom.kernel.secrets import token_hash
from crewroom.notifications import views
from crewroom.people.presence import Connections
from crewroom.server import callers
from crewroom.server.feeds import Feed, Feeds
from crewroom.server.subscribers import CURSOR_GONE, SIGNED_OUT, TOO_SLOW, WRITE_NOW, Subscriber

_LARGEST_CURSOR = 2**63 - 1


async def until_one_ends(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run the halves of a socket together. Losing the peer or the database just ends it."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    with suppress(WebSocketDisconnect, WebSocketDisconnected, *CONNECTION_LOST):
        done.pop().result()


async def follow(socket: WebSocket) -> None:
    try:
        visit = await callers.visit_of(socket)
    except Unauthenticated:
        if "origin" not in socket.headers or callers.bearer(socket):
            raise
        # A page cannot read the status of a refused handshake, but it can read a close code.
        await socket.accept()
        await socket.close(*SIGNED_OUT)
        return
    if visit.caller.turn:
        raise Forbidden("people_only", "A turn's token cannot open the event socket.")
    after = _cursor(socket.query_params.get("after"))
    subscriber = Subscriber(visit.caller, token_hash(callers.credential(socket)), socket.state[WRITE_NOW])
    feeds = visit.node.part(Feeds)
    arrival = await feeds.arrival(subscriber)
    subscriber.sent = arrival.cursor if after is None else after
    with feeds.subscribed(subscriber, arrival) as feed:
        subscriber.replaying = subscriber.sent != feed.cursor
        member = arrival.member_id
        # Or each socket would keep its own list of who was online.
        del arrival
        async with visit.node.part(Connections).present(member, visit.caller.workspace) as connection:
            await socket.accept()
            await until_one_ends(
                _send(socket, feed, subscriber),
                _listen(socket, visit, subscriber, connection),
                asyncio.wait([subscriber.closing]),
            )
    if subscriber.closing.done():
        with suppress(WebSocketDisconnect, WebSocketDisconnected):
            await socket.close(*subscriber.closing.result())


def _cursor(typed: str | None) -> int | None:
    if typed is not None and not (typed.isascii() and typed.isdigit() and len(typed) < 20):
        raise BadInput("bad_input", "after: a cursor is a whole number, 0 or more.")
    return None if typed is None else min(int(typed), _LARGEST_CURSOR)


async def _listen(socket: WebSocket, visit: Visit, subscriber: Subscriber, connection: str) -> None:
    while (frame := await socket.receive())["type"] != "websocket.disconnect":
        await views.hear(visit, connection, frame.get("text") or "")
    if frame["code"] == TOO_SLOW.code:
        subscriber.close(TOO_SLOW)


async def _send(socket: WebSocket, feed: Feed, subscriber: Subscriber) -> None:
    while not subscriber.closing.done():
        if subscriber.replaying:
            await _replay_page(socket, feed, subscriber)
        elif (frame := subscriber.pop()) is None:
            await subscriber.pushed()
        elif frame.cursor is None or frame.cursor > subscriber.sent:
            await socket.send_text(frame.text)
            subscriber.sent = frame.cursor or subscriber.sent


async def _replay_page(socket: WebSocket, feed: Feed, subscriber: Subscriber) -> None:
    subscriber.overflowed = False
    if (page := await feed.page_after(subscriber.sent)) is None:
        subscriber.close(CURSOR_GONE)
        return
    if subscriber.sent == 0 and page.frames and (oldest := page.frames[0].cursor or 0) > 1:
        await socket.send_text(Event(LOG_PRUNED.name, Pruned(oldest=oldest).model_dump_json()).frame())
    for frame in page.frames:
        if frame.is_for(subscriber.caller):
            await socket.send_text(frame.text)
    subscriber.replaying = page.more or subscriber.overflowed
    subscriber.sent = page.through
