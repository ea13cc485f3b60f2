"""One conversation with Codex."""

import asyncio
import contextlib
import hashlib
import re
from collections.abc import AsyncGenerator, Awaitable

from crewroom.computer.engines.base import EngineFailure, Event, SessionLost, Setup
from crewroom.computer.engines.codex import bare, launch
from crewroom.computer.engines.codex.approvals import Approvals
from crewroom.computer.engines.codex.gated import GatedCalls, developer_message
from crewroom.computer.engines.codex.greeting import greet, refusals_as_failures
from crewroom.computer.engines.codex.launch import CODEX
from crewroom.computer.engines.codex.mcp_servers import McpServers
from crewroom.computer.engines.codex.steering import Steering
from crewroom.computer.engines.codex.transcript import Transcript
from crewroom.computer.engines.json_lines import WRONG_SHAPE, JsonLines, Message
from crewroom.computer.engines.last_model import LastModel
from crewroom.computer.engines.rpc import Refused, Rpc
from crewroom.computer.engines.vendor import MCP_NAME, dead_link_notice, told
from crewroom.wire.link import Decision, Steer
from crewroom.wire.steps import Answered, Failed

LOST = re.compile(r"rollout|invalid (?:thread|session) id|thread not found|archived", re.IGNORECASE)
REPLACED = "These instructions replace the earlier ones about who you are and how you work in Crewroom."
HELD_SECONDS = 3


class HeldElsewhere(EngineFailure):
    def __init__(self) -> None:
        fix = "Close it there, or restart the conversation here."
        super().__init__(
            Failed(reason="crashed", message=f"This conversation is open in another Codex. {fix}")
        )


class CodexEngine:
    _rpc: Rpc
    _thread: str
    _version: str
    _transcript: Transcript
    _approvals: Approvals
    _gated: GatedCalls
    _servers: McpServers

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._running = False
        self._dead_link = ""
        self._released = False
        self._interrupting = False
        self._interrupted: set[str] = set()
        self._steering = Steering()
        self._last_model = LastModel(setup)

    async def open(self, session: str | None) -> None:
        self._dead_link, self._released = "", False
        await self._last_model.load()
        program = await asyncio.to_thread(CODEX.require)
        config = await asyncio.to_thread(launch.read_config)
        environment = launch.environment(program, config)
        self._servers = await asyncio.to_thread(McpServers, self._setup, config)

        def start(*arguments: str) -> Awaitable[JsonLines]:
            return JsonLines.start(
                CODEX, [str(program), *arguments], self._setup, environment, launch.login()
            )

        # It runs commands that only read without asking, so under the guard it gets none of its own tools.
        flags = (await bare.catalog(start, self._setup))[1] if self._setup.guarded else []
        process = await start(*launch.SERVE, *flags)
        self._rpc, self._approvals, self._running = Rpc(CODEX, process), Approvals(process, self._setup), True
        with refusals_as_failures():
            self._version = await greet(self._rpc, self._setup)
            match await self._open_thread_once_free(session):
                case {"thread": {"id": str(thread)}} as opened:
                    self._thread = thread
                    model = str(opened.get("model") or self._setup.model or "")
                    self._transcript = Transcript(self._setup, thread, model)
                case _:
                    raise EngineFailure(CODEX.crashed("started no conversation"))
            await self._update_standing_prompt(resumed=bool(session))

    def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        return self._work(
            "turn/start", {"input": [{"type": "text", "text": prompt}], **launch.turn_settings(self._setup)}
        )

    async def compact(self) -> AsyncGenerator[Event, None]:
        async for event in self._work("thread/compact/start", {}):
            yield Answered(text="") if isinstance(event, Answered) else event

    def steer(self, steer: Steer) -> None:
        self._steering.add(steer)

    async def decide(self, decision: Decision) -> None:
        self._approvals.decide(decision)

    async def interrupt(self) -> None:
        self._interrupting = True
        self._interrupt_live_turns()

    async def close(self) -> None:
        if self._running:
            await self._rpc.process.close()
            self._running = False

    async def _open_thread_once_free(self, session: str | None) -> Message:
        """The Codex of a daemon that was just killed may hold the thread for a moment more."""
        for _ in range(HELD_SECONDS):
            with contextlib.suppress(HeldElsewhere):
                return await self._open_thread(session)
            await asyncio.sleep(1)
        return await self._open_thread(session)

    async def _open_thread(self, session: str | None, *, wait_for_verbs: bool = True) -> Message:
        settings = launch.thread_settings(self._setup, wait_for_verbs=wait_for_verbs)
        settings["config"] |= self._servers.settings
        if self._setup.guarded:
            config = await bare.settings(self._rpc, self._setup) | settings["config"]
            # It applies settings in no fixed order, so the whole table could replace an entry given apart.
            config["mcp_servers"][MCP_NAME] = config.pop(f"mcp_servers.{MCP_NAME}")
            settings["config"] = config
        resume = {"threadId": session, "excludeTurns": True} if session else {}
        if session and not self._setup.model:
            # Naming the provider makes it choose afresh, and not stay on a model such as a stand-in.
            config = (await self._rpc.call("config/read", {"cwd": settings["cwd"]})).get("config") or {}
            resume["modelProvider"] = config.get("model_provider") or "openai"
        try:
            return await self._rpc.call("thread/resume" if session else "thread/start", settings | resume)
        except Refused as refusal:
            if wait_for_verbs and "required MCP server" in str(refusal):
                self._dead_link = str(refusal)
                return await self._open_thread(session, wait_for_verbs=False)
            if "active writer" in str(refusal):
                raise HeldElsewhere from None
            if session and LOST.search(str(refusal)):
                raise SessionLost from None
            raise

    async def _update_standing_prompt(self, *, resumed: bool) -> None:
        """A resumed thread ignores new instructions, so changed ones go in as a message."""
        record = self._setup.state / "codex-prompt.sha256"
        digest = hashlib.sha256(f"{self._thread}\n{self._setup.standing_prompt}".encode()).hexdigest()
        if resumed and await asyncio.to_thread(lambda: not record.exists() or record.read_text() != digest):
            text = f"{REPLACED}\n\n{self._setup.standing_prompt}"
            await self._rpc.call("thread/inject_items", developer_message(self._thread, text))
        await asyncio.to_thread(record.write_text, digest)

    async def _work(self, method: str, params: Message) -> AsyncGenerator[Event, None]:
        self._steering = Steering()
        await self._take_thread()
        transcript = self._transcript
        transcript.begin(self._last_model.name if method == "turn/start" else "")
        self._gated = GatedCalls(self._rpc)
        with refusals_as_failures():
            await self._rpc.call(method, {"threadId": self._thread, **params})
        known, model = CODEX.session(self._thread, "resume", self._setup), transcript.model
        yield told(known, model, self._version)
        if self._dead_link:
            yield dead_link_notice(self._dead_link)
        # Subagents end with the turn: nobody would be charged for them, or asked for their approvals.
        while transcript.ending is None or transcript.live_turns:
            if self._interrupting or transcript.ending:
                self._interrupt_live_turns()
            for event in await self._read(await self._rpc.receive()):
                yield event
            if transcript.took_the_prompt:
                await self._last_model.note(transcript.chosen_model)
            if model != transcript.model:
                model = transcript.model
                yield told(known, model, self._version)
        if transcript.stuck_on_the_last_model and not self._interrupting:
            raise SessionLost
        if self._dead_link or transcript.subagent_about_to_start:
            await self.close()
        elif not transcript.commands:
            # While we hold a thread, `codex resume` in a terminal can only read it.
            self._rpc.tell("thread/unsubscribe", {"threadId": self._thread})
            self._released = True
        yield transcript.ending

    async def _take_thread(self) -> None:
        if self._running and not self._rpc.process.exited:
            with contextlib.suppress(Refused):
                if self._released:
                    await self._open_thread(self._thread)
                    self._released = False
                return
        await self.close()
        await self.open(self._thread)

    async def _read(self, message: Message) -> list[Event]:
        with contextlib.suppress(*WRONG_SHAPE):
            if self._gated.take(message):
                return []
        events: list[Event] = []
        match message:
            case {"method": str(), "id": int() | str()}:
                events.extend(await self._approvals.ask(message, self._transcript.edits))
            case {"method": "serverRequest/resolved", "params": {"requestId": number}}:
                events.extend(self._approvals.withdraw(number))
            case {"method": str(method), "params": dict(facts)}:
                with contextlib.suppress(*WRONG_SHAPE):
                    if facts.get("threadId") == self._thread:
                        events.extend(self._steering.read(method, facts, self._rpc))
                    events.extend(self._transcript.read(method, facts))
                    events.extend(self._servers.states_in(method, facts))
        return events

    def _interrupt_live_turns(self) -> None:
        for thread, turn in self._transcript.live_turns.items():
            if turn not in self._interrupted:
                self._interrupted.add(turn)
                self._rpc.tell("turn/interrupt", {"threadId": thread, "turnId": turn})
