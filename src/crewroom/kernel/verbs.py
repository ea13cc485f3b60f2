"""The registry from which routes, OpenAPI, MCP tools, commands and agents' tools all derive."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, Literal, TypeVar, cast, get_type_hints

from crewroom.kernel.calls import Call, Caller, Guest, Visit
from crewroom.kernel.ids import is_subagent
from crewroom.kernel.refusals import Forbidden
from crewroom.kernel.shapes import Input, Output, Pictured
from crewroom.wire.steps import Risk

Audience = Literal["everyone", "members", "people", "admins"]
"""`everyone` is offered to an agent in a turn too; `members` only to people and to agents' own tokens."""
Situation = Literal["anywhere", "chat", "task", "parent", "figure", "desktop"]
"""In which turns a verb is listed among an agent's tools. `parent` is any that may have subagents,
`figure` any in a room with a 3D avatar, and `desktop` any on a computer with desktop control."""
# A subagent reads what it needs, and leaves speaking and deciding to its parent.
_FOR_SUBAGENTS = {"chat_read", "chat_search", "file_read", "memory_query", "document_list", "document_read"}

Handler = Callable[[Any, Any], Awaitable[Output]]
AnyHandler = TypeVar("AnyHandler", bound=Handler)


@dataclass(frozen=True)
class Verb:
    name: str
    description: str
    risk: Risk
    audience: Audience
    listed_in: Situation
    asks_for_itself: bool
    """It asks for its own approval, once it can say in words what it would do."""
    takes: type[Call] | type[Visit] | type[Guest]
    input: type[Input]
    output: type[Output]
    run: Handler

    @property
    def path(self) -> str:
        return "/api/v1/" + self.name.replace("_", "/", 1)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return self.input.model_json_schema()

    @property
    def has_picture(self) -> bool:
        return issubclass(self.output, Pictured)

    def is_offered_to(self, caller: Caller) -> bool:
        if caller.turn and is_subagent(caller.turn.room):
            return self.name in _FOR_SUBAGENTS
        # A subagent would work on a stranger's words in a room with no guard.
        if caller.turn and caller.turn.guarded and self.listed_in == "parent":
            return False
        match self.audience:
            case "everyone":
                return True
            case "members":
                return caller.turn is None
            case "people":
                return caller.kind == "person"
            case "admins":
                return caller.is_admin

    def admit(self, caller: Caller) -> None:
        if self.is_offered_to(caller):
            return
        if caller.kind == "agent":
            raise Forbidden("people_only", f"An agent cannot call {self.name} here. Ask a person to do it.")
        raise Forbidden("admins_only", "Only an admin of this workspace can do that. Ask one of them.")


VERBS: dict[str, Verb] = {}

Witness = Callable[[Verb, Handler, Call | Visit, Input], Awaitable[Output]]
_WITNESSES: list[Witness] = []


def witness(runs: Witness) -> Witness:
    """Register the one function that runs each changing verb that agents' turns lack, whoever calls it."""
    _WITNESSES[:] = [runs]
    return runs


def _witnessed(name: str, run: Handler) -> Handler:
    @wraps(run)
    def witnessed(context: Call | Visit, args: Input) -> Awaitable[Output]:
        return _WITNESSES[0](VERBS[name], run, context, args) if _WITNESSES else run(context, args)

    return witnessed


def verb(
    name: str,
    *,
    risk: Risk,
    audience: Audience = "people",
    listed_in: Situation = "anywhere",
    asks_for_itself: bool = False,
) -> Callable[[AnyHandler], AnyHandler]:
    """Register `async def f(call, args) -> output`. Its docstring is the description that users read."""

    def register(run: AnyHandler) -> AnyHandler:
        takes, arguments, output = get_type_hints(run).values()
        description = " ".join((inspect.getdoc(run) or "").split())
        if name in VERBS or not description:
            raise TypeError(f"The verb {name} needs a name of its own and a docstring.")
        if risk != "safe" and audience != "everyone" and takes is not Guest:
            run = cast(AnyHandler, _witnessed(name, run))
        VERBS[name] = Verb(
            name, description, risk, audience, listed_in, asks_for_itself, takes, arguments, output, run
        )
        return run

    return register


def tools_for(caller: Caller) -> list[Verb]:
    turn = caller.turn
    elsewhere = ["chat" if turn.task else "task", *["parent"] * (not turn.may_spawn)] if turn else []
    if turn and (turn.guarded or not turn.has_figure):
        elsewhere.append("figure")
    if not (turn and turn.may_use_desktop):
        elsewhere.append("desktop")
    return [
        each
        for each in VERBS.values()
        if each.takes is not Guest and each.is_offered_to(caller) and each.listed_in not in elsewhere
    ]
