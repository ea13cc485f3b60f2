"""The loop: ask the model, run the tools that it calls, and go round until it only speaks."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from crewroom.computer.engines.base import EngineFailure, Event, Setup
from crewroom.computer.engines.managed.client import Client
from crewroom.computer.engines.managed.context import Context
from crewroom.computer.engines.managed.history import History
from crewroom.computer.engines.managed.toolbox import Toolbox
from crewroom.computer.engines.utterance import Utterances
from crewroom.computer.tools import instructions
from crewroom.system import shells
from crewroom.wire.gateway import Heartbeat, Piece, Prompt, Replied, Retrying, Utterance
from crewroom.wire.link import Decision, Steer
from crewroom.wire.steps import Answered, Delta, Failed, Forgot, SessionKnown, Steered, Step

_SANDBOX = " A sandbox lets a command write only there, and to a /tmp that is emptied after it."
_CUT_OFF = "The model reached its limit of output tokens."


class ManagedEngine:
    _history: History
    _client: Client
    _context: Context
    _toolbox: Toolbox

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._work: asyncio.Task[str] | None = None
        self._steers: list[Steer] = []
        self._has_answered = False
        self._instructions = ""
        self._utterance = ""

    async def open(self, session: str | None) -> None:
        state = self._setup.state
        self._history = await (History.resume(state, session) if session else History.begin(state))
        self._client = await Client.open(self._setup)
        if not self._setup.guarded:
            self._instructions = await asyncio.to_thread(instructions.of_folder, self._setup)
        self._context = Context(self._history, self._client, self._compacted)
        self._toolbox = Toolbox(self._setup, self._client, self._emit, self._context.tools)

    def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        self._steers.clear()
        return self._watch(lambda: self._answer(prompt))

    def compact(self) -> AsyncGenerator[Event, None]:
        return self._watch(self._compact)

    def steer(self, steer: Steer) -> None:
        self._steers.append(steer)

    async def decide(self, decision: Decision) -> None:
        if self._work:
            self._toolbox.decide(decision)

    async def interrupt(self) -> None:
        if self._work and not self._work.cancelling():
            self._work.cancel()

    async def close(self) -> None:
        await self._stop()
        if hasattr(self, "_client"):
            await self._toolbox.close()
            await self._client.close()

    @property
    def _system(self) -> str:
        setup = self._setup
        shell = _SANDBOX if setup.bubblewrap and not setup.read_only else shells.FOR_THE_MODEL
        return f"{setup.standing_prompt}\n\nYour working folder is {setup.folder}.{shell}"

    async def _answer(self, prompt: str) -> str:
        self._context.open_with(prompt)
        while True:
            self._show_steers()
            reply = await self._ask_model()
            if not reply.tool_calls:
                return reply.text
            utterance = Utterances()
            for call in reply.tool_calls:
                await self._history.add(await self._toolbox.run(call, utterance))

    def _show_steers(self) -> None:
        steers, self._steers = self._steers, []
        for steer in steers:
            self._history.add_unsaved(Prompt(text=steer.text))
            self._emit(Steered(number=steer.number))

    async def _ask_model(self) -> Replied:
        key = self._utterance = uuid.uuid4().hex
        await self._toolbox.open()
        self._context.shelf.stock(self._toolbox.groups)
        reply = await self._context.ask(self._system, self._instructions, key, self._show)
        await self._history.add(reply)
        for part in reply.parts:
            if isinstance(part, Utterance):
                self._emit(Step(key=f"{key}.{part.index}", kind=part.kind, output=part.text))
        if reply.cut_off:
            if not (reply.text or reply.tool_calls):
                raise EngineFailure(Failed(reason="model_error", message=f"{_CUT_OFF} Ask for less at once."))
            self._notice(_CUT_OFF)
        return reply

    async def _compact(self) -> str:
        await self._context.compact(self._show)
        return ""

    def _compacted(self) -> None:
        self._notice("Earlier steps were compacted into notes for the model.", forgot="compacted")

    def _show(self, line: Piece | Retrying | Heartbeat) -> None:
        if isinstance(line, Retrying):
            self._notice(line.message)
        elif isinstance(line, Piece):
            self._emit(Delta(key=f"{self._utterance}.{line.index}", kind=line.kind, text=line.text))
        else:
            self._emit(Delta(key=self._utterance, kind="text", text=""))

    async def _watch(self, work: Callable[[], Coroutine[Any, Any, str]]) -> AsyncGenerator[Event, None]:
        """Run `work` as a task, which an interrupt can cancel wherever it waits, and pass on its events."""
        events = self._events = asyncio.Queue()
        folder, model = str(self._setup.folder), self._setup.model or ""
        known = SessionKnown(session=self._history.session, folder=folder, model=model)
        # Once the server has it, storing it again need not compete with the model call.
        if not (repeated := self._has_answered):
            self._emit(known)
        task = self._work = asyncio.create_task(work())
        task.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            if repeated:
                yield known
            if not task.cancelled():
                answer = Answered(text=task.result())
                self._has_answered = True
                yield answer
        except EngineFailure as failure:
            yield failure.failed
        finally:
            await self._stop()

    async def _stop(self) -> None:
        if self._work:
            await self.interrupt()
            await asyncio.wait([self._work])
            await self._history.save()

    def _emit(self, event: Event) -> None:
        if isinstance(event, Step | Delta) and event.kind != "notice":
            event.utterance = self._utterance
        self._events.put_nowait(event)

    def _notice(self, text: str, forgot: Forgot | None = None) -> None:
        self._emit(Step(key=uuid.uuid4().hex, kind="notice", output=text, forgot=forgot))
