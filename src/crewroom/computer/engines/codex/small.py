"""One call to a small model through Codex's login."""

import asyncio
import contextlib
import re
from collections.abc import AsyncGenerator, Iterable

from crewroom.computer.engines.base import EngineFailure, Event, Setup
from crewroom.computer.engines.codex import bare, launch
from crewroom.computer.engines.codex.greeting import greet, refusals_as_failures
from crewroom.computer.engines.codex.launch import CODEX
from crewroom.computer.engines.codex.transcript import Transcript
from crewroom.computer.engines.json_lines import WRONG_SHAPE, JsonLines, Message
from crewroom.computer.engines.rpc import Rpc
from crewroom.wire.steps import Failed, Usage

SMALL = re.compile(r"-(?:luna|mini|nano)\b")
NO_SMALL_MODEL = Failed(
    reason="model_error", message="Codex lists no small model for this login. Name the one to use."
)


class SmallCodex:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._processes: list[JsonLines] = []
        self._transcript: Transcript | None = None

    async def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        models, flags = await bare.catalog(self._start, self._setup)
        try:
            model = self._setup.model or _newest_small(models)
        except WRONG_SHAPE:
            raise EngineFailure(CODEX.crashed("gave an unreadable list of models")) from None
        rpc = Rpc(CODEX, await self._start("app-server", *flags))
        with refusals_as_failures():
            await greet(rpc, self._setup)
            thread = await self._open_thread(rpc, model)
            await rpc.call("turn/start", {"threadId": thread, "input": [{"type": "text", "text": prompt}]})

        transcript = self._transcript = Transcript(self._setup, thread, model)
        while transcript.ending is None:
            message = await rpc.receive()
            events: list[Event] = []
            with contextlib.suppress(*WRONG_SHAPE):
                events.extend(transcript.read(message["method"], message["params"]))
            for event in events:
                yield event
        yield transcript.ending

    def unfinished_calls(self) -> Iterable[Usage]:
        return self._transcript.cut_off() if self._transcript else ()

    async def close(self) -> None:
        await asyncio.gather(*(process.close() for process in self._processes))

    async def _start(self, *arguments: str) -> JsonLines:
        program = await asyncio.to_thread(CODEX.require)
        environment = launch.environment(program, await asyncio.to_thread(launch.read_config))
        process = await JsonLines.start(
            CODEX, [str(program), *arguments], self._setup, environment, launch.login()
        )
        self._processes.append(process)
        return process

    async def _open_thread(self, rpc: Rpc, model: str) -> str:
        settings = {
            "model": model,
            "cwd": str(self._setup.folder),
            "ephemeral": True,
            "baseInstructions": self._setup.standing_prompt,
            "developerInstructions": "",
            "approvalPolicy": "never",
            "sandbox": "read-only",
            "config": await bare.settings(rpc, self._setup) | {"model_reasoning_effort": "low"},
        }
        match await rpc.call("thread/start", settings):
            case {"thread": {"id": str(thread)}}:
                return thread
        raise EngineFailure(CODEX.crashed("started no conversation"))


def _newest_small(models: list[Message]) -> str:
    small = [entry for entry in models if entry["visibility"] == "list" and SMALL.search(entry["slug"])]
    if not small:
        raise EngineFailure(NO_SMALL_MODEL)
    return str(min(small, key=lambda entry: entry["priority"])["slug"])
