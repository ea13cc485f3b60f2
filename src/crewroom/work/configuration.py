"""Setting up providers, agents, projects and routing at once, through their own verbs: all or nothing."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import Field

from crewroom.agents import computers, pod_computers, roster
from crewroom.agents.roster import CreateAgent
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.refusals import BadInput, Conflict, Refusal
from crewroom.kernel.shapes import Input, Output
from crewroom.kernel.verbs import VERBS, verb
from crewroom.models import providers
from crewroom.models.provider_verbs import CreateProvider
from crewroom.people import members
from crewroom.people.handles import folded
from crewroom.work import projects, settings
from crewroom.work.project_verbs import CreateProject
from crewroom.work.routing_verbs import SetRouting

MOST_ENTRIES = 200

Kind = Literal["provider", "agent", "project", "routing"]
Wanted = TypeVar("Wanted", bound=Input)

# Of an entry's fields, the one that a refusal is about.
_AT_FAULT = {
    "path": ("bad_folder", "subfolder", "not_a_repository", "no_commit"),
    "branch": ("no_such_branch",),
    "model": ("bad_model", "unknown_provider"),
    "command": ("bad_command",),
    "computer": ("no_such_computer", "revoked", "may_not_place", "pods_off", "pod_limit", "pod_taken"),
    "base_url": ("key_needed",),
    "publish": ("no_remote",),
    "reviewer": ("no_such_member", "no_such_agent"),
    "stand_in": ("no_such_member", "no_such_agent", "bad_stand_in"),
}


class Configuration(Input):
    providers: list[CreateProvider] = Field(default=[], max_length=MOST_ENTRIES)
    agents: list[CreateAgent] = Field(default=[], max_length=MOST_ENTRIES)
    projects: list[CreateProject] = Field(default=[], max_length=MOST_ENTRIES)
    routing: SetRouting | None = None
    dry_run: bool = False
    """Check all of it and say what would change, but change nothing."""


class Entry(Output):
    kind: Kind
    name: str
    """Empty for routing."""


class Difference(Entry):
    action: Literal["created", "updated"]
    settings: list[str]
    """For an update, the names of those that changed. Their values may be secrets, and are left out."""


class Applied(Output):
    dry_run: bool
    changes: list[Difference]
    left_alone: list[Entry]
    """What the workspace has and the configuration does not name."""


@dataclass(frozen=True, slots=True)
class _Joined(Visit):
    """For a verb that would open transactions of its own."""

    shared: Call

    @asynccontextmanager
    async def call(self) -> AsyncIterator[Call]:
        yield self.shared


class _RollBack(Exception):
    pass


@verb("configuration_apply", risk="dangerous")
async def apply(visit: Visit, args: Configuration) -> Applied:
    """Create or update providers, agents, projects and routing, all or nothing. Nothing is deleted."""
    with suppress(_RollBack):
        async with visit.call() as call:
            await _one_at_a_time(call)
            changes = await _apply(call, args)
            applied = Applied(dry_run=args.dry_run, changes=changes, left_alone=await _unnamed(call, args))
            if args.dry_run or not changes:
                raise _RollBack
    return applied


async def _one_at_a_time(call: Call) -> None:
    # Refused rather than queued: each holds a connection for as long as a computer takes to answer.
    if not await call.db.fetchval(
        "SELECT pg_try_advisory_xact_lock(hashtextextended('configuration ' || $1, 0))", call.workspace
    ):
        raise Conflict("busy", "Another configuration is being applied. Try again in a moment.")


async def _apply(call: Call, args: Configuration) -> list[Difference]:
    changes = await _each(call, "providers", args.providers, "name", _provider)
    agents_before = {folded(agent.handle): agent for agent in await roster.everyone(call)}
    # A stand-in may come later in the list than the agent that names it.
    await _each(call, "agents", args.agents, "handle", _missing_agent)
    await _each(call, "agents", args.agents, "handle", _agent)
    for wanted in args.agents:
        after = await roster.named(call, wanted.handle)
        changes += _difference("agent", after.handle, agents_before.get(folded(after.handle)), after)
    changes += await _each(call, "projects", args.projects, "name", _project)
    with _blaming("routing", args.routing):
        return changes + await _routing(call, args.routing or SetRouting())


async def _each(
    call: Call,
    section: str,
    entries: Sequence[Wanted],
    key: str,
    apply_one: Callable[[Call, Wanted], Awaitable[list[Difference] | None]],
) -> list[Difference]:
    changes, names = list[Difference](), set[str]()
    for place, entry in enumerate(entries):
        with _blaming(f"{section}.{place}", entry):
            if (name := folded(getattr(entry, key))) in names:
                raise BadInput(
                    "named_twice", f"An earlier entry has the same {key}. Join the two, or rename one."
                )
            names.add(name)
            changes += await apply_one(call, entry) or []
    return changes


@contextmanager
def _blaming(place: str, entry: Input | None) -> Iterator[None]:
    """A refusal then says where its cause is, in the same way as one of a field's type."""
    try:
        yield
    except Refusal as refusal:
        fields = [name for name, reasons in _AT_FAULT.items() if refusal.reason in reasons]
        at_fault = [name for name in fields if entry and entry.given(name)][:1]
        refusal.data["fields"] = {".".join([place, *at_fault]): refusal.message}
        raise


async def _run(call: Call, name: str, /, **fields: Any) -> Output:
    """As if the caller had called that verb."""
    inner = VERBS[name]
    inner.admit(call.caller)
    context = call if inner.takes is Call else _Joined(call.node, call.caller, call)
    return await inner.run(context, inner.input(**fields))


def _differing(wanted: dict[str, Any], current: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in wanted.items() if current.get(name) != value}


def _difference(kind: Kind, name: str, before: Output | None, after: Output) -> list[Difference]:
    if before is None:
        return [Difference(kind=kind, name=name, action="created", settings=[])]
    changed = list(_differing(dict(after), dict(before)))
    return [Difference(kind=kind, name=name, action="updated", settings=changed)] if changed else []


async def _given(call: Call, entry: Input) -> dict[str, Any]:
    fields = entry.model_dump(exclude_unset=True)
    if "handle" in fields and computers.means_a_pod(fields.get("computer") or ""):
        known = await members.find(call, fields["handle"])
        fields["computer"] = (known and await pod_computers.find(call, known.handle)) or fields["computer"]
    elif "computer" in fields:
        fields["computer"] = (await computers.named(call, fields["computer"])).id
    return fields


async def _provider(call: Call, wanted: CreateProvider) -> list[Difference]:
    # Even if nothing differs, or anyone could learn whether a guess is the stored key.
    VERBS["provider_update"].admit(call.caller)
    given = await _given(call, wanted)
    before = await providers.find(call, wanted.name, lock=True)
    if before is None:
        return _difference("provider", wanted.name, None, await _run(call, "provider_create", **given))
    del given["name"]
    stored = dict(before) | {"api_key": (await providers.endpoint(call, before)).key}
    if changed := _differing(
        given | {"api_key": wanted.api_key or ""} if "api_key" in given else given, stored
    ):
        await _run(call, "provider_update", provider=before.id, **given)
        return [Difference(kind="provider", name=before.name, action="updated", settings=list(changed))]
    return []


async def _missing_agent(call: Call, wanted: CreateAgent) -> None:
    member = await members.find(call, wanted.handle)
    if not (member and member.active and member.kind == "agent"):
        await _run(call, "agent_create", **await _given(call, wanted) | {"stand_in": None})


async def _agent(call: Call, wanted: CreateAgent) -> None:
    given = await _given(call, wanted)
    agent = await roster.named(call, given.pop("handle"))
    if _differing(given, dict(agent)):
        await _run(call, "agent_update", agent=agent.handle, **given)


async def _project(call: Call, wanted: CreateProject) -> list[Difference]:
    given = await _given(call, wanted)
    for before in await projects.select(call, "lower(name) = lower($1) ORDER BY archived", wanted.name):
        changed = _differing(given | {"archived": False}, dict(before))
        after = await _run(call, "project_update", project=before.id, **changed) if changed else before
        return _difference("project", wanted.name, before, after)
    return _difference("project", wanted.name, None, await _run(call, "project_create", **given))


async def _routing(call: Call, wanted: SetRouting) -> list[Difference]:
    before = await settings.current(call)
    changed = _differing(wanted.model_dump(exclude_none=True), dict(before))
    return _difference(
        "routing", "", before, await _run(call, "routing_set", **changed) if changed else before
    )


async def _unnamed(call: Call, args: Configuration) -> list[Entry]:
    sections: list[tuple[Kind, list[str], list[str]]] = [
        (
            "provider",
            [each.name for each in await providers.every(call)],
            [each.name for each in args.providers],
        ),
        (
            "agent",
            [each.handle for each in await roster.everyone(call)],
            [each.handle for each in args.agents],
        ),
        (
            "project",
            [each.name for each in await projects.select(call, "NOT archived ORDER BY name")],
            [each.name for each in args.projects],
        ),
    ]
    return [
        Entry(kind=kind, name=name)
        for kind, present, named in sections
        for name in present
        if folded(name) not in map(folded, named)
    ]
