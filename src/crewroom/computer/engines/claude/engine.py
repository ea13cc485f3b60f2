"""One conversation with Claude Code."""

import asyncio
import contextlib
import os
import uuid
from collections.abc import AsyncGenerator
from dataclasses import replace

from crewroom.computer import guard
from crewroom.computer.engines.base import EngineFailure, Event, SessionLost, Setup
from crewroom.computer.engines.claude import hooks, launch, mcp_states, tools
from crewroom.computer.engines.claude.launch import CLAUDE
from crewroom.computer.engines.claude.steering import Steering, as_text
from crewroom.computer.engines.claude.transcript import Transcript
from crewroom.computer.engines.claude.usage import Meter, Totals, read_totals
from crewroom.computer.engines.json_lines import WRONG_SHAPE, JsonLines, Message
from crewroom.computer.engines.last_model import LastModel
from crewroom.computer.engines.utterance import Utterances
from crewroom.computer.engines.vendor import told
from crewroom.wire.link import Decision, Steer
from crewroom.wire.steps import Answered, ApprovalAsked, ApprovalWithdrawn, Failed

INQUIRY_SECONDS = 20
REFUSING_SECONDS = 10
DENIED = "A person denied this. Do not look for another way to do it."


class ClaudeEngine:
    _process: JsonLines
    _session: str
    _meter: Meter
    _transcript: Transcript
    _utterances: Utterances

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._running = False
        self._needs_restart = False
        self._steering = Steering()
        self._last_named = LastModel(setup)
        """Empty if the choice was left to Claude Code."""
        self._asked: dict[str, str | None] = {}
        """For each approval that waits, its tool call if that would change something."""

    async def open(self, session: str | None) -> None:
        try:
            self._session = str(uuid.UUID(session) if session else uuid.uuid4())
        except ValueError:
            raise SessionLost from None
        await self._last_named.load()
        await self._start(self._setup.model, resume=bool(session))
        # Left to itself, it would stay on a model that we no longer ask for, such as a stand-in.
        if session and self._last_named.name and not self._setup.model:
            model = await self._own_choice()
            await self.close()
            await self._start(model, resume=True)
        self._control(hooks.REGISTRATION)
        self._meter = Meter(await self._resumed_totals() if session else {})

    def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        return self._work(as_text(prompt))

    async def compact(self) -> AsyncGenerator[Event, None]:
        async for event in self._work({"message": {"role": "user", "content": "/compact"}}):
            yield self._transcript.compaction_ending() if isinstance(event, Answered) else event

    def steer(self, steer: Steer) -> None:
        self._steering.add(steer)

    async def decide(self, decision: Decision) -> None:
        if decision.key not in self._asked:
            return
        changing_call = self._asked.pop(decision.key)
        if decision.allow and changing_call:
            self._transcript.allowed_to_change.add(changing_call)
        self._answer(decision.key, denial=None if decision.allow else decision.message or DENIED)

    async def interrupt(self) -> None:
        self._control({"subtype": "interrupt", "cancel_queued": True})

    async def close(self) -> None:
        if self._running:
            await self._process.close()
            self._running = False
        await asyncio.to_thread(launch.token_file(self._setup).unlink, missing_ok=True)

    async def _start(self, model: str | None, *, resume: bool) -> None:
        command, environment = await asyncio.to_thread(
            launch.prepare, replace(self._setup, model=model), self._session, resume=resume
        )
        self._process = await JsonLines.start(CLAUDE, command, self._setup, environment, launch.login())
        self._running = True

    async def _own_choice(self) -> str:
        """The model with which it would begin a new conversation."""
        chosen = os.getenv("ANTHROPIC_MODEL")
        with contextlib.suppress(*WRONG_SHAPE):
            chosen = chosen or (await self._inquire({"subtype": "get_settings"}))["effective"]["model"]
        return str(chosen or "default")

    async def _resumed_totals(self) -> Totals | None:
        """It may have kept its running totals, or gone back to older ones if it was killed."""
        with contextlib.suppress(*WRONG_SHAPE):
            usage = await self._inquire({"subtype": "get_usage", "skip_behaviors": True})
            return read_totals(usage["session"]["model_usage"])
        return None

    async def _inquire(self, request: Message) -> Message:
        """Ask a process that has just resumed. Empty if it does not say."""
        question = self._control(request)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(INQUIRY_SECONDS):
                while True:
                    match await self._process.read():
                        case {"type": "result", "is_error": True}:
                            raise SessionLost
                        case {"response": {"request_id": asked} as answer} if asked == question:
                            return dict(answer.get("response") or {})
        return {}

    async def _work(self, order: Message) -> AsyncGenerator[Event, None]:
        self._steering = Steering()
        if self._needs_restart or self._process.exited:
            await self.close()
            await self.open(self._session)
        self._transcript = Transcript(self._meter, self._setup.folder)
        self._utterances = Utterances()
        self._asked.clear()
        prompt_id = str(uuid.uuid4())
        self._process.write({"type": "user", "uuid": prompt_id, **order})
        known = CLAUDE.session(self._session, "--resume", self._setup)
        yield known

        ending: Answered | Failed | None = None
        totals, queued, model = None, False, ""
        while ending is None:
            try:
                message = await self._process.read()
            except EngineFailure as failure:
                ending = failure.failed
                break
            match message:
                case {"type": "command_lifecycle", "command_uuid": of, "state": state} if of == prompt_id:
                    queued = state == "queued"
                # While our prompt is queued, a result belongs to something that it began by itself.
                case {"type": "result"} if not queued or message.get("is_error"):
                    ending = self._transcript.ending(message)
                    with contextlib.suppress(*WRONG_SHAPE, OverflowError):
                        totals = read_totals(message["modelUsage"])
                # It would go on for minutes. The first retries are enough to renew a login.
                case {"subtype": "api_retry", "error_status": 401 | 403 as status, "attempt": 3}:
                    ending = CLAUDE.model_failure(status, "")
                    await self.interrupt()
                case _:
                    for event in await self._read(message):
                        yield event
            if model != self._transcript.model:
                model = self._transcript.model
                await self._last_named.note(self._setup.model or "")
                yield told(known, model, self._transcript.version)
        self._needs_restart = self._transcript.link_is_dead
        for usage in self._meter.settle(totals):
            yield usage
        await self._refuse_late_steers()
        yield ending

    async def _refuse_late_steers(self) -> None:
        """A hook of its owner's can end a turn between our steer and the model call."""
        try:
            async with asyncio.timeout(REFUSING_SECONDS):
                while self._steering.queued:
                    match message := await self._process.read():
                        case {"request_id": str(key), "request": {"subtype": "hook_callback"}}:
                            self._respond(key, hooks.REFUSE_PROMPT)
                        case _:
                            self._steering.read(message)
        except (TimeoutError, EngineFailure):
            self._needs_restart = True
            await self.close()

    async def _read(self, message: Message) -> list[Event]:
        events: list[Event] = [*self._steering.read(message)]
        match message:
            case {"type": "control_request", "request_id": str(key)}:
                events.extend(await self._ask(key, message.get("request", {})))
            case {"type": "control_cancel_request", "request_id": str(key)} if key in self._asked:
                del self._asked[key]
                events.append(ApprovalWithdrawn(key=key))
            case _:
                with contextlib.suppress(*WRONG_SHAPE):
                    events.extend(self._transcript.read(message))
                    events.extend(mcp_states.states_in(message, self._setup))
        return events

    async def _ask(self, key: str, request: Message) -> list[ApprovalAsked]:
        match request:
            case {"subtype": "hook_callback", "input": dict(call)}:
                if hooks.precedes_a_model_call(call):
                    self._steering.hand_over(self._process)
                self._respond(key, hooks.answer(call, self._utterances))
            case {"subtype": "can_use_tool", "tool_name": str(tool)} if tool.startswith(tools.OUR_PREFIX):
                self._answer(key, denial=None)
            case {"subtype": "can_use_tool", "tool_name": "Read", "input": {"file_path": path}} if (
                self._setup.guarded and await asyncio.to_thread(guard.is_attached, path, self._setup)
            ):
                self._answer(key, denial=None)
            case {"subtype": "can_use_tool", "tool_name": str(tool), "input": dict(arguments)}:
                try:
                    asked = await asyncio.to_thread(tools.approval, key, tool, arguments, self._setup)
                except WRONG_SHAPE:
                    self._answer(key, denial="Crewroom could not read this call's arguments.")
                    return []
                reads = asked.risk == "safe" or tool in tools.READERS | tools.WEB
                self._asked[key] = None if reads else str(request.get("tool_use_id"))
                return [asked]
            case _:
                refusal = {
                    "subtype": "error",
                    "request_id": key,
                    "error": "Nobody is at a terminal to answer.",
                }
                self._process.write({"type": "control_response", "response": refusal})
        return []

    def _answer(self, key: str, *, denial: str | None) -> None:
        self._respond(key, {"behavior": "deny", "message": denial} if denial else {"behavior": "allow"})

    def _respond(self, key: str, answer: Message) -> None:
        response = {"subtype": "success", "request_id": key, "response": answer}
        self._process.write({"type": "control_response", "response": response})

    def _control(self, request: Message) -> str:
        key = uuid.uuid4().hex
        self._process.write({"type": "control_request", "request_id": key, "request": request})
        return key
