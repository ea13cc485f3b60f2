"""Runs the managed engine's tool calls. Whatever goes wrong is the call's result, for the model to act on."""

import asyncio
import json
import logging
import uuid
from collections.abc import Callable

from pydantic import TypeAdapter, ValidationError

from crewroom.computer import guard
from crewroom.computer.engines.base import EngineFailure, Event, Setup
from crewroom.computer.engines.managed import tool_groups
from crewroom.computer.engines.managed.client import Client
from crewroom.computer.engines.utterance import TOO_SOON, Utterances
from crewroom.computer.tools.kit import Result, Tool, ToolError, Use, Workbench
from crewroom.wire.gateway import ToolCall, ToolResult
from crewroom.wire.link import Decision
from crewroom.wire.steps import ApprovalAsked, Step

_READERS = ("fs_read", "office_read")

log = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, setup: Setup, client: Client, emit: Callable[[Event], None], own: list[Tool]) -> None:
        self._bench = Workbench(setup, emit, self._approval)
        self._client = client
        self._own = own
        # The server guards its verbs, and the engine's own tools reach only this conversation.
        self._unguarded = {tool.name for tool in own} | {verb.name for verb in setup.tools}
        self.groups: list[tool_groups.Group] = []
        self._tools: dict[str, Tool] = {}
        self._asking: dict[str, asyncio.Future[Decision]] = {}

    async def open(self) -> None:
        self.groups = await tool_groups.for_conversation(self._bench, self._client)
        self._tools = {
            tool.name: tool
            for tools in (*(group.tools for group in self.groups), self._own)
            for tool in tools
        }

    async def close(self) -> None:
        await self._bench.close()

    def decide(self, decision: Decision) -> None:
        if (waiting := self._asking.pop(decision.key, None)) and not waiting.done():
            waiting.set_result(decision)

    async def run(self, call: ToolCall, utterance: Utterances) -> ToolResult:
        arguments = call.arguments.strip() or "{}"
        # A model's own ids for its calls can repeat.
        step = Step(key=uuid.uuid4().hex, kind="tool", tool=call.name, input=arguments, status="running")
        if utterance.admit(call.name):
            result = await self._result(Use(self._bench, step), call.name, arguments)
            utterance.returned(call.name, result.text)
        else:
            result = Result(TOO_SOON, ok=False)
        outcome = {"output": result.shown or result.text, "status": "ok" if result.ok else "error"}
        self._bench.emit(Step(**step.model_dump() | outcome))
        return ToolResult(call=call.id, name=call.name, text=result.text, images=result.images)

    async def _result(self, use: Use, name: str, arguments: str) -> Result:
        if name not in self._tools:
            return Result(f"There is no such tool. The tools are: {', '.join(self._tools)}.", ok=False)
        try:
            if use.setup.guarded and name not in self._unguarded:
                await _ask_first(use, arguments)
            return await self._tools[name].run(use, arguments)
        except EngineFailure:
            raise
        except ToolError as error:
            return Result(str(error), ok=False)
        except OSError as error:
            return Result(f"{error.strerror or error}: {error.filename or use.step.title}", ok=False)
        except Exception as error:
            log.exception("The tool %s broke.", name)
            return Result(f"The tool broke ({type(error).__name__}). Do this another way.", ok=False)

    async def _approval(self, asked: ApprovalAsked) -> Decision:
        self._asking[asked.key] = decided = asyncio.Future[Decision]()
        self._bench.emit(asked)
        return await decided


async def _ask_first(use: Use, arguments: str) -> None:
    """Before the tool looks at anything, since even its errors tell what is on the disk."""
    try:
        given = TypeAdapter(dict[str, object]).validate_json(arguments)
    except ValidationError:
        raise ToolError("Nothing was run. Give the arguments as one JSON object.") from None
    name = use.step.tool
    if name in _READERS and await asyncio.to_thread(guard.is_attached, given.get("path"), use.setup):
        return
    use.begin(f"{name} {given.get('command') or given.get('path') or given.get('url') or ''}")
    await use.permit("always_confirm", "", _in_full(given))
    use.approved = True


def _in_full(given: dict[str, object]) -> str:
    """A command as it is typed. The other arguments come first, where a long one cannot hide them."""
    rest = dict(given)
    if not isinstance(command := rest.pop("command", None), str):
        return json.dumps(given, ensure_ascii=False, indent=2)
    return f"# {json.dumps(rest, ensure_ascii=False)}\n{command}" if rest else command
