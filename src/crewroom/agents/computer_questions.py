"""Questions to a computer's daemon. One that is linked to another node is reached through the doorbell."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from crewroom.agents import pod_computers
from crewroom.agents.computers import BUILT_IN
from crewroom.kernel.calls import Node
from crewroom.kernel.events import Event, EventType
from crewroom.kernel.ids import is_pod
from crewroom.kernel.refusals import Conflict
from crewroom.kernel.shapes import Output
from crewroom.people import presence
from crewroom.wire.link import FROM_SERVER, FromServer, Question, Reply

_PATIENCE_SECONDS = 45
_NO_WORKSPACE = ""

Send = Callable[[FromServer], None]


class Relayed(Output):
    kind: Literal["question", "reply"]
    computer: str
    question: str
    frame: str


_RELAYED = EventType("computer.relayed", Relayed, passing=True, internal=True)


def _asleep(computer: str) -> Conflict:
    if is_pod(computer):
        return Conflict("asleep", "The pod is not answering. The Computers page shows how it stands.")
    command = "crewroom up" if computer == BUILT_IN else "crewroom computer run"
    return Conflict("asleep", f"The computer is not answering. Check that `{command}` is running on it.")


class Questions:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._links: dict[str, Send] = {}
        self._open: dict[tuple[str, str], asyncio.Future[Reply | None]] = {}
        self._errands: set[asyncio.Task[None]] = set()

    def reaches(self, computer: str) -> bool:
        """Whether it is linked to this node."""
        return computer in self._links

    @contextmanager
    def through(self, computer: str, send: Send) -> Iterator[None]:
        self._links[computer] = send
        try:
            yield
        finally:
            if self._links.get(computer) is send:
                del self._links[computer]
                for asked, question in self._open:
                    if asked == computer:
                        self._settle(computer, question, None)

    async def ask(self, computer: str, question: Question) -> Reply:
        if is_pod(computer):
            await pod_computers.until_running(self._node, computer)
        if not self.reaches(computer) and not await self._is_elsewhere(computer):
            raise _asleep(computer)
        key = computer, question.question
        waiting = self._open[key] = asyncio.Future()
        try:
            if send := self._links.get(computer):
                send(question)
            else:
                self._relay("question", *key, question.model_dump_json())
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    if reply := await waiting:
                        return reply
            raise _asleep(computer)
        finally:
            del self._open[key]

    def answer(self, computer: str, reply: Reply) -> None:
        self._settle(computer, reply.question, reply)

    def _settle(self, computer: str, question: str, reply: Reply | None) -> None:
        if (waiting := self._open.get((computer, question))) and not waiting.done():
            waiting.set_result(reply)

    async def _is_elsewhere(self, computer: str) -> bool:
        # Another node's built-in computer is another machine, with other folders.
        async with self._node.change(_NO_WORKSPACE) as change:
            return computer != BUILT_IN and await presence.is_present(change, computer)

    def _relay(self, kind: Literal["question", "reply"], computer: str, question: str, whole: str) -> None:
        relayed = Relayed(kind=kind, computer=computer, question=question, frame=whole)
        self._node.signal(_NO_WORKSPACE, _RELAYED, relayed)

    def hear(self, _workspace: str, signal: Event | None) -> None:
        if not signal or signal.type != _RELAYED.name:
            return
        relayed = Relayed.model_validate_json(signal.data)
        if relayed.kind == "reply" and (relayed.computer, relayed.question) in self._open:
            self.answer(relayed.computer, Reply.model_validate_json(relayed.frame))
        elif relayed.kind == "question" and self.reaches(relayed.computer):
            errand = asyncio.create_task(self._ask_for_another(relayed.computer, relayed.frame))
            self._errands.add(errand)
            errand.add_done_callback(self._errands.discard)

    async def _ask_for_another(self, computer: str, frame: str) -> None:
        question = FROM_SERVER.validate_json(frame)
        if isinstance(question, Question) and self.reaches(computer):
            with suppress(Conflict):
                reply = await self.ask(computer, question)
                self._relay("reply", computer, question.question, reply.model_dump_json())
