"""The server's end of a computer's socket. Orders derive from the database, so any node can send them."""

import asyncio
import logging
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import asyncpg
from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from crewroom.agents import computer_links, turns
from crewroom.agents.computer_links import Known
from crewroom.agents.computer_questions import Questions
from crewroom.agents.computer_shapes import COMPUTER_UPDATED
from crewroom.agents.shapes import TURN_DELTA, TurnDelta
from crewroom.attention import desktops, ending, orders, reports, starting
from crewroom.attention.sharing import Line
from crewroom.kernel import shares
from crewroom.kernel.calls import Node
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.events import Event
from crewroom.server.linked_jobs import UNREADABLE, LinkedJobs
from crewroom.server.sockets import until_one_ends
from crewroom.server.workers import Dispatcher
from crewroom.wire.desktop import DesktopStopped
from crewroom.wire.link import (
    FROM_COMPUTER,
    MISSED_PINGS,
    PROTOCOL,
    Ack,
    EndTurn,
    Envelope,
    FromServer,
    Hello,
    JobDone,
    Lost,
    Ping,
    Reply,
    Report,
    Stream,
    Welcome,
)

PING_SECONDS = 10.0
# A turn cannot go on without these, as it can without a step.
_VITAL_REPORTS = ("committed", "answered", "failed", "approval_asked")
# In case the ring about a revocation is lost.
_LOOK_ANYWAY_SECONDS = 10
# A socket's backlog is counted in frames, so none may be long.
_DELTA_CHARACTERS = 1_000
_log = logging.getLogger(__name__)


@dataclass
class _Held:
    """A live turn on this link, and the orders that it has been sent."""

    workspace: str
    room: str
    agent: str
    sent: set[Hashable] = field(default_factory=set)
    has_streamed: bool = False
    """Since its lease was last renewed."""


async def receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or ""


class Link:
    _daemon: str
    _jobs: LinkedJobs

    def __init__(self, node: Node, socket: WebSocket, known: Known, link_id: str) -> None:
        self._node, self._socket, self._known, self._id = node, socket, known, link_id
        self.computer, self.workspace = known.id, known.workspace
        self._held: dict[str, _Held] = {}
        self._line = Line(self._turns_of, node.part(Dispatcher).look_at)
        self._outgoing: asyncio.Queue[FromServer] = asyncio.Queue()
        self._in_doubt = asyncio.Event()
        self._dismissal: Literal["revoked", "replaced"] | None = None

    async def run(self, hello: Hello) -> Literal["revoked", "replaced"] | None:
        """Returns why the server ended the link, if it did."""
        # Whatever a daemon claims, it holds only the turns of its own computer. Each node has a built-in one.
        self._daemon = self.computer if self._known.paired else f"{self.computer}/{hello.daemon}"
        self._jobs = LinkedJobs(self._node, self.computer, self._daemon, self.send)
        dispatcher = self._node.part(Dispatcher)
        shares.go_first()
        self.send(Welcome(protocol=min(hello.protocol, PROTOCOL), ping_seconds=PING_SECONDS))
        try:
            async with dispatcher.handing_over_to(self):
                await computer_links.record_link(self._node, self._known, self._id)
                await self._take_stock(hello.turns)
            with self._node.doorbell.listening(self._hear):
                await until_one_ends(self._listen(), self._speak(), self._renew(), self._until_dismissed())
        finally:
            dispatcher.forget(self)
        return self._dismissal

    def send(self, frame: FromServer) -> None:
        self._outgoing.put_nowait(frame)

    def replace(self) -> None:
        self._dismissal = "replaced"
        self._in_doubt.set()

    def _hear(self, workspace: str, signal: Event | None) -> None:
        if workspace == self.workspace and signal and signal.type == COMPUTER_UPDATED.name:
            self._in_doubt.set()

    async def _until_dismissed(self) -> None:
        while not self._dismissal:
            self._in_doubt.clear()
            with suppress(*CONNECTION_LOST):
                objection = await computer_links.objection(self._node, self._known, self._id)
                self._dismissal = objection or self._dismissal
            if not self._dismissal:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_ANYWAY_SECONDS):
                        await self._in_doubt.wait()

    async def _take_stock(self, still_held: list[str]) -> None:
        """A turn that this daemon was given and no longer has is retried at once."""
        known = await self._node.pool.fetch("SELECT * FROM turns_of_daemon($1, $2)", self._daemon, still_held)
        for workspace, turn_id in known:
            async with self._node.change(workspace) as change:
                _, turn = await turns.locked(change, turn_id)
                if turn_id in still_held:
                    self._held[turn_id] = _Held(workspace, turn.room, turn.agent)
                elif turn.live:
                    await ending.lapse(change, turn)
        for unknown in set(still_held) - self._held.keys():
            self.send(EndTurn(turn=unknown))

    def workspaces(self) -> set[str]:
        return {held.workspace for held in self._held.values()} | self._jobs.workspaces()

    def _turns_of(self, workspace: str) -> int:
        return sum(held.workspace == workspace for held in self._held.values())

    async def give_orders(self, workspace: str) -> None:
        await self._follow_up(workspace)
        async for turn, order in starting.start_due(
            self._node, workspace, self.computer, self._daemon, self._line
        ):
            # A conversation has one live turn, so any other in it has ended since the follow-up.
            for turn_id, held in list(self._held.items()):
                if (held.room, held.agent) == (turn.room, turn.agent):
                    self._end(turn_id)
            self._held[order.turn] = _Held(workspace, turn.room, turn.agent)
            self.send(order)
        await self._jobs.give_orders(workspace)

    async def _follow_up(self, workspace: str) -> None:
        mine = {turn_id: held for turn_id, held in self._held.items() if held.workspace == workspace}
        if not mine:
            return
        for order in await orders.follow_ups(self._node, workspace, list(mine)):
            if isinstance(order, EndTurn):
                self._end(order.turn)
            elif orders.identity(order) not in mine[order.turn].sent:
                mine[order.turn].sent.add(orders.identity(order))
                self.send(order)

    def _end(self, turn_id: str) -> None:
        del self._held[turn_id]
        self.send(EndTurn(turn=turn_id))

    async def _speak(self) -> None:
        while True:
            await self._socket.send_text((await self._outgoing.get()).model_dump_json())

    async def _renew(self) -> None:
        while True:
            streaming = [turn_id for turn_id, held in self._held.items() if held.has_streamed]
            for turn_id in streaming:
                self._held[turn_id].has_streamed = False
            for workspace in self.workspaces():
                async with self._node.change(workspace) as change:
                    await turns.renew(change, list(self._held), streaming)
                    await self._jobs.renew(change)
            await asyncio.sleep(PING_SECONDS)
            self.send(Ping())
            # The ring that tells of a revocation can be lost.
            self._in_doubt.set()

    async def _listen(self) -> None:
        while True:
            try:
                async with asyncio.timeout(MISSED_PINGS * PING_SECONDS):
                    text = await receive(self._socket)
                frame = FROM_COMPUTER.validate_json(text)
            except TimeoutError:
                return
            except ValidationError:
                await self._skip(text)
                continue
            match frame:
                case Report():
                    await self._store(frame)
                    self.send(Ack(turn=frame.turn, number=frame.number))
                case Lost():
                    await self._end_early(frame.turn, lost=True)
                case Stream():
                    self._pass_on(frame)
                case JobDone():
                    await self._jobs.finish(frame.job, frame.result)
                case Reply():
                    self._node.part(Questions).answer(self.computer, frame)
                case DesktopStopped() if held := self._held.get(frame.turn):
                    async with self._node.change(held.workspace) as change:
                        await desktops.stop_at_the_screen(change, frame.turn)

    async def _skip(self, text: str | bytes) -> None:
        """A newer daemon's frame, or nonsense. Unacknowledged, a report would be sent again for ever."""
        try:
            envelope = Envelope.model_validate_json(text)
        except ValidationError:
            return
        _log.info("Skipped a frame of type %r from the computer %s.", envelope.type, self.computer)
        if envelope.type == "job_done":
            await self._jobs.finish(envelope.job, UNREADABLE)
        elif envelope.type == "report":
            if envelope.progress.type in _VITAL_REPORTS:
                _log.warning("Could not read a report of turn %r. Is the server out of date?", envelope.turn)
                await self._end_early(envelope.turn, lost=False)
            self.send(Ack(turn=envelope.turn, number=envelope.number))

    async def _end_early(self, turn_id: str, *, lost: bool) -> None:
        if held := self._held.get(turn_id):
            async with self._node.change(held.workspace) as change:
                _, turn = await turns.locked(change, turn_id)
                if turn.live:
                    await (ending.lapse(change, turn) if lost else reports.give_up(change, turn_id))

    async def _store(self, report: Report) -> None:
        held = self._held.get(report.turn)
        workspace = held.workspace if held else await self._workspace_of(report.turn)
        while workspace:
            try:
                async with self._node.change(workspace) as change:
                    return await reports.apply(change, report)
            except asyncpg.DeadlockDetectedError:
                continue
            except CONNECTION_LOST:
                raise
            except Exception:
                # Left unacknowledged, it would come back for ever and block every other turn.
                _log.exception("Could not store a report of turn %s.", report.turn)
                async with self._node.change(workspace) as change:
                    return await reports.give_up(change, report.turn)
        return None

    async def _workspace_of(self, turn_id: str) -> str | None:
        workspace: str | None = await self._node.pool.fetchval(
            "SELECT workspace FROM turns_of_daemon($1, ARRAY[$2]) WHERE id = $2", self._daemon, turn_id
        )
        return workspace

    def _pass_on(self, stream: Stream) -> None:
        held, delta = self._held.get(stream.turn), stream.delta
        if held is None:
            return
        held.has_streamed = True
        for start in range(0, len(delta.text), _DELTA_CHARACTERS):
            text = delta.text[start : start + _DELTA_CHARACTERS]
            data = TurnDelta(
                turn=stream.turn,
                room=held.room,
                key=delta.key,
                kind=delta.kind,
                text=text,
                utterance=delta.utterance,
            )
            self._node.signal(held.workspace, TURN_DELTA, data, room=held.room)
