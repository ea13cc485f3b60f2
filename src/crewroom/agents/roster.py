"""Creating, finding and changing agents."""

import shlex
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from crewroom.agents import computers, pod_computers
from crewroom.agents.shapes import AGENT_UPDATED, Agent, Autonomy, Engine
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden, NotFound
from crewroom.kernel.shapes import Id, Input, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.models import providers
from crewroom.people import members
from crewroom.people.handles import Handle, NewHandle
from crewroom.people.members import Profile
from crewroom.people.shapes import MEMBER_UPDATED, Member

Persona = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
ModelName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
Command = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]
Capabilities = Annotated[list[Name], Field(max_length=50)]

KNOWN_ACP_AGENTS = ("gemini", "opencode", "cursor")

_SETTINGS = (
    *("engine", "model", "command", "persona", "computer", "autonomy", "capabilities", "paused"),
    *("stand_in", "stand_in_model", "limited_until", "max_concurrent_tasks"),
)
_COLUMNS = ", ".join(_SETTINGS)


class StandIns(Input):
    stand_in: Handle | None = None
    """An agent that takes over during a usage limit, in the rooms that it is in too."""
    stand_in_model: ModelName | None = None
    """A model of the same engine to use during a usage limit. It is tried before `stand_in`."""


class Capacity(Input):
    max_concurrent_tasks: int | None = Field(default=None, ge=1, le=1_000)
    """How many tasks it may hold at once. Null means 2 or, for an external agent, no limit."""


class CreateAgent(Profile, StandIns, Capacity):
    handle: NewHandle
    engine: Engine
    model: ModelName | None = None
    """`provider/model` for the managed engine. For `claude` and `codex`, by default the engine's choice."""
    command: Command | None = None
    """For `acp`: `gemini`, `opencode`, `cursor` or a command line. By default, the first one installed."""
    persona: Persona = ""
    computer: Id | None = None
    """`pod` gives it a pod of its own. By default the built-in one or, if that is off, a pod."""
    autonomy: Autonomy = "auto"
    capabilities: Capabilities = Field(default=[])


class WhichAgent(Input):
    agent: Handle


class UpdateAgent(WhichAgent, Profile, StandIns, Capacity):
    engine: Engine | None = None
    """Another engine starts every conversation afresh."""
    model: ModelName | None = None
    command: Command | None = None
    persona: Persona | None = None
    computer: Id | None = None
    """Moves it, with `pod` to its own pod. Its turns start afresh there, and its files stay behind."""
    autonomy: Autonomy | None = None
    capabilities: Capabilities | None = None
    paused: bool | None = None
    """A paused agent finishes its turn and starts no other. Its requests wait."""


class Agents(Output):
    agents: list[Agent]


async def named(change: Change, handle: str, *, removed_too: bool = False) -> Agent:
    member = await members.named(change, handle, removed_too=removed_too)
    row = await change.db.fetchrow(f"SELECT {_COLUMNS} FROM agents WHERE handle = $1", member.handle)
    if row is None:
        raise NotFound("no_such_agent", f"@{member.handle} is a person, not an agent.")
    return Agent(**dict(member), **row)


async def everyone(change: Change) -> list[Agent]:
    rows = {row["handle"]: row for row in await change.db.fetch(f"SELECT handle, {_COLUMNS} FROM agents")}
    return [
        Agent(**dict(member) | dict(rows[member.handle]))
        for member in await members.everyone(change)
        if member.active and member.handle in rows
    ]


async def note_limit(change: Change, handle: str, until: datetime, *, of_stand_in_model: bool) -> None:
    assignment = "stand_in_limited_until = $2" if of_stand_in_model else "limited_until = $2"
    await change.db.execute(f"UPDATE agents SET {assignment} WHERE handle = $1", handle, until)
    await change.emit(AGENT_UPDATED, await named(change, handle, removed_too=True))


async def forget_limits(change: Change, handle: str) -> None:
    await change.db.execute(
        "UPDATE agents SET limited_until = NULL, stand_in_limited_until = NULL WHERE handle = $1", handle
    )
    await change.emit(AGENT_UPDATED, await named(change, handle))


async def to_manage(call: Call, handle: str) -> Agent:
    agent = await named(call, handle)
    if agent.owner != call.caller.handle and not call.caller.is_admin:
        raise Forbidden(
            "not_yours", f"Only its owner, @{agent.owner}, or an admin can change @{agent.handle}."
        )
    return agent


async def checked_model(call: Change, engine: Engine, model: str | None) -> str | None:
    if engine == "managed":
        if not model:
            raise BadInput("model_needed", "The managed engine needs a model. Give it as provider/model.")
        return await providers.check_model(call, model)
    if model and (model.startswith("-") or len(model.split()) > 1):
        raise BadInput("bad_model", "That is not a model's name. Leave it empty for the engine's own choice.")
    return model or None


def _changes_what_runs(new: Agent, old: Agent) -> bool:
    conduct = {"engine", "model", "stand_in_model", "command", "persona", "autonomy"}
    return (old.paused and not new.paused) or new.model_dump(include=conduct) != old.model_dump(
        include=conduct
    )


async def _placed(call: Call, new: Agent, old: Agent | None) -> str | None:
    if new.engine == "external":
        if old and old.computer:
            raise Conflict(
                "cannot_become_external",
                f"@{new.handle} cannot become external: its owner's program could then read "
                "what others told it in private. Create another agent.",
            )
        return None
    if pod_computers.is_asked_for(call, new.computer):
        new.computer = await pod_computers.own(call, new)
    stays = old and old.active and old.computer and new.computer == old.computer
    harmless = stays and old and not _changes_what_runs(new, old)
    computer = new.computer or "" if harmless else await computers.for_placing(call, new.computer, new.handle)
    own_program = new.command not in (None, *KNOWN_ACP_AGENTS)
    if own_program and not (stays and old and old.command == new.command):
        await _check_command(call, computer, new.command or "")
    return computer


async def _check_command(call: Call, computer: str, command: str) -> None:
    try:
        shlex.split(command)
    except ValueError as error:
        raise BadInput("bad_command", f"That is not a command line: {str(error).lower()}.") from None
    if not await computers.owns(call, computer, call.caller.handle):
        raise Forbidden(
            "not_your_computer",
            "A command of your own runs unasked, so only the computer's owner can set one. "
            f"Ask them, or use one of: {', '.join(KNOWN_ACP_AGENTS)}.",
        )


async def _checked_stand_in(call: Call, agent: Agent, handle: str) -> str:
    stand_in = await named(call, handle)
    if stand_in.handle == agent.handle:
        raise BadInput("bad_stand_in", "An agent cannot stand in for itself. Name another, or a model.")
    return stand_in.handle


async def _save(call: Call, new: Agent, old: Agent | None) -> Agent:
    """What is the same as in `old` is not checked again, so that a stale setting blocks no other change."""
    same_engine = old is not None and old.active and old.engine == new.engine
    new.command = (new.command or None) if new.engine == "acp" else None
    if not (same_engine and old and old.model == new.model):
        new.model = await checked_model(call, new.engine, new.model)
    if not (same_engine and old and old.stand_in_model == new.stand_in_model):
        new.stand_in_model = new.stand_in_model and await checked_model(call, new.engine, new.stand_in_model)
    if new.stand_in and not (old and old.stand_in == new.stand_in):
        new.stand_in = await _checked_stand_in(call, new, new.stand_in)
    new.stand_in_model = new.stand_in_model or None
    new.computer = await _placed(call, new, old)
    # A limit belongs to one model behind one login.
    if old and (old.engine, old.command, old.model, old.computer) != (
        new.engine,
        new.command,
        new.model,
        new.computer,
    ):
        new.limited_until = None
    values = ", ".join(f"${place}" for place in range(2, len(_SETTINGS) + 2))
    await call.db.execute(
        f"""
        INSERT INTO agents AS old (handle, {_COLUMNS}) VALUES ($1, {values})
        ON CONFLICT (workspace_id, handle) DO UPDATE SET ({_COLUMNS}) = ({values}),
            stand_in_limited_until = CASE
                WHEN (old.stand_in_model, old.computer) = (excluded.stand_in_model, excluded.computer)
                THEN old.stand_in_limited_until
            END
        """,
        new.handle,
        *(getattr(new, setting) for setting in _SETTINGS),
    )
    await members.update(call, new.handle, presence_key=new.computer or new.id)
    return await named(call, new.handle)


@verb("agent_create", risk="dangerous")
async def create_agent(call: Call, args: CreateAgent) -> Agent:
    """Add an agent, which you then own. The handle of one that you removed brings that one back."""
    former, old = await members.find(call, args.handle), None
    if former and not former.active and former.owner == call.caller.handle:
        old = await named(call, former.handle, removed_too=True)
        member = await members.update(call, former.handle, active=True)
    else:
        member = await members.add(call, args.handle, "agent", name=args.name, owner=call.caller.handle)
    member = await members.set_profile(call, member, args)
    settings = args.model_dump(include=set(_SETTINGS))
    return await _save(call, Agent(**dict(member), **settings, paused=False, limited_until=None), old)


@verb("agent_update", risk="dangerous")
async def update_agent(call: Call, args: UpdateAgent) -> Agent:
    """Change, move, pause or resume an agent. What is left out stays as it is."""
    await call.db.execute(
        "SELECT FROM agents WHERE handle = $1 FOR NO KEY UPDATE", (await named(call, args.agent)).handle
    )
    old = await to_manage(call, args.agent)
    changes = args.model_dump(include=set(_SETTINGS), exclude_none=True)
    clearable = ("model", "command", *StandIns.model_fields, *Capacity.model_fields)
    cleared = [name for name in clearable if args.given(name)]
    if args.engine not in (None, old.engine):
        cleared += ["model", "stand_in_model"]
    await members.set_profile(call, old, args)
    return await _save(call, old.model_copy(update=dict.fromkeys(cleared) | changes), old)


@verb("agent_remove", risk="dangerous")
async def remove_agent(call: Call, args: WhichAgent) -> Agent:
    """Remove an agent: its work stops, its tokens die and it leaves its rooms. Its messages stay."""
    agent = await to_manage(call, args.agent)
    await call.db.execute("DELETE FROM approval_rules WHERE agent = $1", agent.handle)
    await members.deactivate(call, agent.handle)
    return await named(call, agent.handle, removed_too=True)


@verb("agent_list", risk="safe", audience="members")
async def list_agents(call: Call, args: Nothing) -> Agents:
    """List the agents, with their engines and settings."""
    return Agents(agents=await everyone(call))


@reacts_to(MEMBER_UPDATED)
async def follow_the_roster(change: Change, member: Member) -> None:
    if member.kind == "agent":
        if await change.db.fetchval("SELECT true FROM agents WHERE handle = $1", member.handle):
            await change.emit(AGENT_UPDATED, await named(change, member.handle, removed_too=True))
    elif not member.active:
        for orphan in await change.db.fetch(
            "UPDATE agents SET paused = true"
            " WHERE handle IN (SELECT handle FROM members WHERE owner = $1 AND active) RETURNING handle",
            member.handle,
        ):
            await change.emit(AGENT_UPDATED, await named(change, orphan["handle"]))
