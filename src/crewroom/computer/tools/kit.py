"""What a tool of the managed engine is, and what it is given to work with."""

import inspect
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar, cast, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError

from crewroom.computer import risk
from crewroom.computer.engines.base import Event, Setup
from crewroom.wire.gateway import Image
from crewroom.wire.link import Decision
from crewroom.wire.steps import ApprovalAsked, Risk, Step

Part = TypeVar("Part")
_MOST_PROBLEMS = 5


class ToolError(Exception):
    """Its text is the call's result: short, with the cause and what the model can do about it."""


class Arguments(BaseModel):
    """A field's docstring is its description for the model."""

    model_config = ConfigDict(use_attribute_docstrings=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Result:
    text: str
    ok: bool = True
    images: list[Image] = field(default_factory=list)
    shown: str = ""
    """What people see in the step, if not `text`."""


class Workbench:
    """One conversation's surroundings, which last from turn to turn until its engine is closed."""

    def __init__(
        self,
        setup: Setup,
        emit: Callable[[Event], None],
        approval: Callable[[ApprovalAsked], Awaitable[Decision]],
    ) -> None:
        self.setup = setup
        self.emit = emit
        self.approval = approval
        self._parts: dict[object, object] = {}
        self._open = AsyncExitStack()

    async def part(self, opener: Callable[["Workbench"], AbstractAsyncContextManager[Part]]) -> Part:
        """What tools keep between calls, such as a browser. It is opened on first use."""
        if opener not in self._parts:
            self._parts[opener] = await self._open.enter_async_context(opener(self))
        return cast(Part, self._parts[opener])

    async def close(self) -> None:
        self._parts.clear()
        await self._open.aclose()


@dataclass
class Use:
    """One call of a tool, and the step that shows it."""

    bench: Workbench
    step: Step
    approved: bool = field(default=False, init=False)
    """A person has allowed the call as it was written, which answers its first question."""

    @property
    def setup(self) -> Setup:
        return self.bench.setup

    def begin(self, title: str) -> None:
        self.step.title = risk.one_line(title)
        self.bench.emit(self.step.model_copy())

    async def permit(self, level: Risk, kind: str, detail: str) -> None:
        """Return once the server's policy, or a person, allows the call. `kind` is what "always" covers."""
        if level == "safe":
            return
        if self.approved:
            self.approved = False
            return
        step = self.step
        asked = ApprovalAsked(
            key=step.key, tool=step.tool, risk=level, kind=kind, title=step.title, detail=detail
        )
        if not (decision := await self.bench.approval(asked)).allow:
            raise ToolError(f"The call was denied, and did not run. {decision.message}".strip())

    def changing(self) -> None:
        """Say this first, so that a turn that is stopped meanwhile is known to have changed things."""
        self.step.changes = True
        self.bench.emit(self.step.model_copy())


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Callable[[], dict[str, Any]]
    run: Callable[[Use, str], Awaitable[Result]]
    """It is given the arguments as the model wrote them."""


def tool(name: str) -> Callable[[Callable[[Use, Any], Awaitable[Result]]], Tool]:
    """Make a tool of `async def f(use, args) -> Result`. Its docstring is what the model reads."""

    def define(run: Callable[[Use, Any], Awaitable[Result]]) -> Tool:
        _, arguments, _ = get_type_hints(run).values()
        description = " ".join((inspect.getdoc(run) or "").split())
        return Tool(name, description, cache(arguments.model_json_schema), partial(_checked, run, arguments))

    return define


async def _checked(
    run: Callable[[Use, Any], Awaitable[Result]], arguments: type[Arguments], use: Use, written: str
) -> Result:
    try:
        args = arguments.model_validate_json(written)
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, each['loc']))[:80] or 'arguments'}: {each['msg']}"
            for each in error.errors()[:_MOST_PROBLEMS]
        )
        raise ToolError(f"Nothing was run. Correct this and call again: {problems}") from None
    return await run(use, args)
