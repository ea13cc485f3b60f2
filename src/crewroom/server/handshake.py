"""Opening a computer's socket: whose it is, and whether the two versions can work together."""

import asyncio
from contextlib import suppress

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from crewroom import __version__
from crewroom.agents import computer_links
from crewroom.agents.computer_links import Known
from crewroom.agents.computer_questions import Questions
from crewroom.agents.computer_shapes import Side
from crewroom.kernel.calls import Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Unauthenticated
from crewroom.people.presence import Connections
from crewroom.server import callers
from crewroom.server.link import Link, receive
from crewroom.server.sockets import until_one_ends
from crewroom.server.workers import Dispatcher
from crewroom.wire.link import LEAVING, OLDEST_PROTOCOL, PROTOCOL, Dismissed, Greeting, Hello

_PATIENCE_SECONDS = 10
_FAREWELLS = {
    "revoked": "This computer was revoked. To use it again, pair it again.",
    "replaced": "Another daemon connected with this computer's credential, and took over. "
    "Give each machine a pairing of its own.",
}


async def serve(socket: WebSocket) -> None:
    node = callers.node_of(socket)
    known = await computer_links.authenticate(node, callers.bearer(socket))
    if known is None:
        raise Unauthenticated("unknown_computer", "This is not the credential of any computer.")
    await socket.accept()
    await until_one_ends(_greet(node, socket, known))


async def _greet(node: Node, socket: WebSocket, known: Known) -> None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            frame = await receive(socket)
        greeting = Greeting.model_validate_json(frame)
        dismissal = await _at_the_door(node, known, greeting)
        if greeting.trial and not dismissal:
            return await socket.close()
        dismissal = dismissal or await _link(node, socket, known, Hello.model_validate_json(frame))
    except ValidationError:
        return await socket.close(1002, "Start with a hello.")
    if await _heard(socket, dismissal) and dismissal.reason == "replaced":
        await computer_links.record_replacement(node, known)
    return None


async def _at_the_door(node: Node, known: Known, greeting: Greeting) -> Dismissed | None:
    if reason := await computer_links.objection(node, known, None):
        return Dismissed(reason=reason, message=_FAREWELLS[reason])
    upgrade: Side | None = None
    if greeting.protocol < OLDEST_PROTOCOL:
        upgrade = "computer"
    elif greeting.oldest_protocol > PROTOCOL:
        upgrade = "server"
    if not greeting.trial:
        await computer_links.record_version(node, known, greeting, upgrade)
    return upgrade and Dismissed(
        reason=f"upgrade_{upgrade}",
        message=f"Crewroom {greeting.version} on this computer and Crewroom {__version__} on the server "
        f"cannot work together. Upgrade the {upgrade}.",
    )


async def _link(node: Node, socket: WebSocket, known: Known, hello: Hello) -> Dismissed:
    link = Link(node, socket, known, new_id("link"))
    try:
        # First, because whoever sees the computer online may ask it something.
        with node.part(Questions).through(known.id, link.send):
            async with node.part(Connections).present(known.id, known.workspace):
                await computer_links.record_facts(node, known, hello.facts)
                reason = await link.run(hello)
    finally:
        await computer_links.record_departure(node, known)
        node.part(Dispatcher).look_everywhere()
    if reason is None:
        raise WebSocketDisconnect
    return Dismissed(reason=reason, message=_FAREWELLS[reason])


async def _heard(socket: WebSocket, dismissal: Dismissed) -> bool:
    """False if nobody was there: a computer that reconnects replaces its own dead link."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await socket.send_text(dismissal.model_dump_json())
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                pass
            return message.get("code") == LEAVING
    return False
