"""The event socket: replays from a cursor, then follows."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketDisconnected

from crewroom.kernel import events
from crewroom.kernel.calls import Visit
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.refusals import BadInput, Forbidden, Unauthenticated
from crewroom.kernel.secrets import token_hash
from crewroom.notifications import views
from crewroom.people import members
from crewroom.people.presence import Connections
from crewroom.server import callers
from crewroom.server.feeds import BATCH, Feeds, Subscriber, may_see, readers_of

SIGNED_OUT = 4401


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
        await socket.close(SIGNED_OUT)
        return
    if visit.caller.turn:
        raise Forbidden("people_only", "A turn's token cannot open the event socket.")
    after = _cursor(socket.query_params.get("after"))
    async with visit.call() as call:
        me = await members.named(call, visit.caller.handle)
    subscriber = Subscriber(visit.caller, token_hash(callers.credential(socket)))
    async with (
        visit.node.part(Connections).present(me.id, visit.caller.workspace) as connection,
        visit.node.part(Feeds).subscribed(visit.caller.workspace, subscriber) as newest,
    ):
        await socket.accept()
        start = newest if after is None else min(after, newest)
        await until_one_ends(_send(socket, visit, subscriber, start), _listen(socket, visit, connection))


def _cursor(typed: str | None) -> int | None:
    if typed is not None and not (typed.isascii() and typed.isdigit() and len(typed) < 20):
        raise BadInput("bad_input", "after: a cursor is a whole number, 0 or more.")
    return None if typed is None else int(typed)


async def _listen(socket: WebSocket, visit: Visit, connection: str) -> None:
    while (frame := await socket.receive())["type"] != "websocket.disconnect":
        await views.hear(visit, connection, frame.get("text") or "")


async def _send(socket: WebSocket, visit: Visit, subscriber: Subscriber, sent: int) -> None:
    while not subscriber.signed_out:
        if subscriber.behind:
            sent = await _replay_page(socket, visit, subscriber, sent)
        elif subscriber.frames:
            cursor, frame = subscriber.frames.popleft()
            if cursor is None or cursor > sent:
                await socket.send_text(frame)
                sent = cursor or sent
        else:
            subscriber.stirred.clear()
            await subscriber.stirred.wait()
    await socket.close(SIGNED_OUT)


async def _replay_page(socket: WebSocket, visit: Visit, subscriber: Subscriber, sent: int) -> int:
    subscriber.behind = False
    async with visit.call() as call:
        batch = await events.read(call.db, sent, BATCH)
        readers = await readers_of(call, batch)
    subscriber.behind |= len(batch) == BATCH
    for event in batch:
        if may_see(subscriber.caller, event, readers):
            await socket.send_text(event.frame())
    return (batch[-1].cursor if batch else None) or sent
