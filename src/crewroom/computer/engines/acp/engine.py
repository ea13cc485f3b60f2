"""One conversation with an ACP agent."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from dataclasses import replace
from pathlib import Path

from crewroom.computer.engines.acp import command_line, failures
from crewroom.computer.engines.acp.agent import Agent
from crewroom.computer.engines.acp.known import agent_for
from crewroom.computer.engines.acp.memo import Memo
from crewroom.computer.engines.acp.permissions import ABOUT_REJECTIONS, Permissions
from crewroom.computer.engines.acp.session import Session
from crewroom.computer.engines.acp.transcript import Transcript
from crewroom.computer.engines.base import EngineFailure, Event, Setup
from crewroom.computer.engines.json_lines import WRONG_SHAPE, Message
from crewroom.computer.engines.rpc import Refused, answers
from crewroom.wire.link import Decision, Steer
from crewroom.wire.steps import Answered, Failed, Step

STANDING = "These instructions say who you are and how you work in Crewroom. They replace any earlier ones."
# An agent runs a prompt that begins with one of these as a command.
COMMAND_MARKS = ("/", "$", "!", "#", "@")
NOT_A_COMMAND = "The message:"
COMPACTED = Step(key="compacted", kind="notice", output="Compacted the conversation", forgot="compacted")


class AcpEngine:
    _agent: Agent
    _session: Session

    def __init__(self, setup: Setup) -> None:
        self._setup = replace(setup, standing_prompt=f"{setup.standing_prompt}\n\n{ABOUT_REJECTIONS}")
        self._told = Memo(setup, "prompt")
        self._running = False
        self._interrupting = False
        self._permissions: Permissions | None = None
        """Set while it works on a prompt."""

    async def open(self, session: str | None) -> None:
        self._agent = await asyncio.to_thread(agent_for, self._setup.command)
        if self._setup.guarded and not self._agent.can_be_guarded:
            raise EngineFailure(self._agent.cannot_guard())
        self._session = await Session.start(self._agent, self._setup)
        self._running = True
        await self._session.open(session)

    async def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        session = await self._live_session()
        standing = "\n\n".join(self._instructions())
        if standing and not await asyncio.to_thread(self._told.holds, session.id, standing):
            prompt = f"{STANDING}\n\n<instructions>\n{standing}\n</instructions>\n\n{prompt}"
        elif prompt.lstrip().startswith(COMMAND_MARKS):
            prompt = f"{NOT_A_COMMAND}\n{prompt}"
        async with contextlib.aclosing(self._work(prompt)) as events:
            async for event in events:
                if isinstance(event, Answered):
                    # A prompt that failed may not be in its history, and a summary may lose its point.
                    await asyncio.to_thread(self._told.keep, session.id, "" if session.shrank else standing)
                    if session.shrank:
                        yield COMPACTED
                    session.shrank = False
                yield event

    async def compact(self) -> AsyncGenerator[Event, None]:
        session = await self._live_session()
        if not (command := await session.compaction()):
            fix = "Restart the conversation instead, or leave the agent to shorten it by itself."
            yield Failed(reason="crashed", message=f"{self._agent.title} cannot be told to compact. {fix}")
            return
        await asyncio.to_thread(self._told.keep, session.id, "")
        async with contextlib.aclosing(self._work(f"/{command}")) as events:
            async for event in events:
                yield Answered(text="") if isinstance(event, Answered) else event

    def steer(self, steer: Steer) -> None:
        """The protocol has no way in, so the gate will hold the answer and show the message then."""

    async def decide(self, decision: Decision) -> None:
        if self._permissions:
            self._permissions.decide(decision)

    async def interrupt(self) -> None:
        self._interrupting = True
        if self._permissions:
            self._session.rpc.write({"method": "session/cancel", "params": {"sessionId": self._session.id}})
            self._permissions.cancel()

    async def close(self) -> None:
        if self._running:
            await self._session.close()
            self._running = False

    def _instructions(self) -> list[str]:
        """The protocol has no standing prompt, so these go into a prompt whenever they have changed."""
        return [
            *([] if self._agent.takes_standing_prompt_at_launch else [self._setup.standing_prompt]),
            *([command_line.instructions(self._setup)] if self._session.needs_command_line else []),
        ]

    async def _live_session(self) -> Session:
        with contextlib.suppress(EngineFailure):
            if not self._session.rpc.process.exited:
                await self._session.catch_up()
                return self._session
        await self.close()
        await self.open(self._session.id)
        return self._session

    async def _work(self, text: str) -> AsyncGenerator[Event, None]:
        session, transcript = self._session, Transcript(self._agent, self._setup)
        yield (known := session.known())
        while session.untold:
            yield session.untold.pop()
        if self._interrupting:
            yield failures.stopped(self._agent, "cancelled")
            return
        self._permissions = permissions = Permissions(session.rpc, self._agent, self._setup)
        prompt = {"sessionId": session.id, "prompt": [{"type": "text", "text": text}]}
        number = session.rpc.tell("session/prompt", prompt)
        result: Message = {}
        ending: Answered | Failed
        try:
            while not answers(message := await session.rpc.receive(), number):
                for event in await self._read(message, transcript, permissions):
                    yield event
                if session.model != known.model:
                    yield (known := session.known())
            result = session.rpc.result("session/prompt", message)
            finished = (reason := result.get("stopReason")) == "end_turn"
            ending = Answered(text=transcript.answer) if finished else failures.stopped(self._agent, reason)
        except Refused as refusal:
            ending = failures.refused_prompt(self._agent, refusal, transcript.model_status)
        except EngineFailure as failure:
            ending = failure.failed
        finally:
            self._permissions = None
        cost = transcript.cost(result, session.model or Path(self._agent.command).name)
        for event in (*permissions.cancel(), *transcript.end_speech(), *cost, ending):
            yield event

    async def _read(self, message: Message, transcript: Transcript, permissions: Permissions) -> list[Event]:
        events: list[Event] = []
        with contextlib.suppress(*WRONG_SHAPE):
            match message.get("method"), message.get("params"):
                case "session/request_permission", {"toolCall": dict(fields)} if not self._interrupting:
                    events.extend(transcript.show(call := transcript.call(fields)))
                    events.extend(await permissions.ask(message, call, transcript.reply))
                    return events
                case "session/update", {"sessionId": other} if other != self._session.id:
                    return []
                case "session/update", {
                    "update": {"sessionUpdate": "tool_call" | "tool_call_update"} as fields
                }:
                    events.extend(await permissions.follow(call := transcript.call(dict(fields))))
                    events.extend(transcript.show(call))
                case _:
                    events.extend(transcript.read(message))
        self._session.note(message)
        return events
