"""Listing computers, changing their settings, and revoking them."""

from typing import Annotated, Any

import asyncpg
from pydantic import Field

from crewroom.agents import computer_links, computers, roster
from crewroom.agents.computer_links import THE_BUILT_IN, Known
from crewroom.agents.computer_questions import Questions
from crewroom.agents.computer_shapes import COMPUTER_REVOKED, Computer, ComputerChanged, ComputerView
from crewroom.agents.computers import BUILT_IN
from crewroom.agents.desktop_shapes import DESKTOP_TURNED_OFF
from crewroom.agents.shapes import AGENT_UPDATED, WORK_MOVED
from crewroom.kernel.calls import Call, Change, Visit, reacts_to
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.kernel.shapes import Done, Id, Input, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import members, tokens
from crewroom.people.handles import EVERYONE, Handle, folded
from crewroom.people.shapes import MEMBER_UPDATED, Member
from crewroom.wire.link import Inspect

People = Annotated[list[Handle], Field(max_length=500)]


class WhichComputer(Input):
    computer: Id | None = None
    """An id or a name. By default, the built-in one."""


class Access(Input):
    may_place: People | None = None
    """Who, besides its owner, may put agents on it, or `all`. The agents of anyone left out are paused."""
    may_command: People | None = None
    """Who, besides its owner, may ask its agents for things and approve their tool calls, or `all`."""


class UpdateComputer(WhichComputer, Access):
    name: Name | None = None
    max_turns: Annotated[int, Field(ge=1, le=1_000)] | None = None
    """How many turns may run on it at once. Null restores the server's default."""
    start_gap_ms: Annotated[int, Field(ge=0, le=60_000)] | None = None
    """The least time between two engine starts. Null restores the server's default."""
    desktop_control: bool | None = None
    """Let its agents see and use its screen. Turning it off stops the one that does."""


class Revoke(Input):
    computer: Id
    """An id or a name."""


class Computers(Output):
    computers: list[ComputerView]
    pod_limit: int | None
    """How many pods the workspace may have. Null if this server runs none."""


@verb("computer_list", risk="safe")
async def list_computers(call: Call, args: Nothing) -> Computers:
    """List the computers with their state. A revoked one stays while it has agents or a volume."""
    rows = await call.db.fetch(
        "SELECT DISTINCT computer FROM agents JOIN members USING (workspace_id, handle) WHERE active"
    )
    occupied = {row["computer"] for row in rows}
    shown = [
        each for each in await computers.everyone(call) if not each.revoked or each.id in occupied or each.pod
    ]
    settings = call.node.settings
    return Computers(
        computers=await computers.views(call, shown),
        pod_limit=settings.pod_limit if settings.has_pods else None,
    )


@verb("computer_inspect", risk="safe")
async def inspect_computer(visit: Visit, args: WhichComputer) -> ComputerView:
    """Look again for engines, after installing one or signing in to it."""
    async with visit.call() as call:
        computer = await computers.named(call, args.computer)
    computers.require_paired(computer)
    reply = await visit.node.part(Questions).ask(computer.id, Inspect(question=new_id("question")))
    if reply.facts:
        known = Known(computer.id, visit.caller.workspace) if computer.owner else THE_BUILT_IN
        await computer_links.record_facts(visit.node, known, reply.facts)
    async with visit.call() as call:
        return await computers.view(call, computer.id)


@verb("computer_update", risk="dangerous")
async def update_computer(call: Call, args: UpdateComputer) -> ComputerView:
    """Change a computer of yours: its name, pace, desktop control or users. What is left out stays."""
    computer = await computers.for_owner(call, args.computer)
    columns = args.model_dump(include={"max_turns", "start_gap_ms"}, exclude_unset=True)
    columns |= await access_columns(call, args)
    if args.desktop_control is not None:
        columns["desktop_control"] = args.desktop_control
    if args.desktop_control and computer.id == BUILT_IN and not call.node.settings.allows_built_in_desktop:
        raise Forbidden(
            "desktop_not_allowed",
            "This is the screen of the server's own machine. "
            "Its operator can allow it with CREWROOM_BUILT_IN_DESKTOP=on.",
        )
    if args.name and args.name != computer.name:
        if computer.id == BUILT_IN:
            raise BadInput("built_in", "The built-in computer keeps its name.")
        columns["name"] = checked_name(args.name)
    await call.db.execute(
        "INSERT INTO computers (id, name, may_place, may_command) VALUES ($1, $1, $2, $2)"
        " ON CONFLICT DO NOTHING",
        BUILT_IN,
        [EVERYONE],
    )
    for column, value in columns.items():
        try:
            await call.db.execute(f"UPDATE computers SET {column} = $2 WHERE id = $1", computer.id, value)
        except asyncpg.UniqueViolationError:
            raise name_taken(value) from None
    changed = await computers.view(call, computer.id)
    await _pause_the_unwelcome(call, changed)
    if args.desktop_control is False:
        await call.emit(DESKTOP_TURNED_OFF, ComputerChanged(computer=computer.id))
    await computers.announce(call, computer.id)
    await call.emit(WORK_MOVED, Done())
    return changed


def checked_name(name: str) -> str:
    if computers.is_reserved(name):
        raise name_taken(name)
    return name


def name_taken(name: str) -> Conflict:
    return Conflict("computer_name_taken", f"Another computer is called {name}. Pick another name.")


async def access_columns(change: Change, access: Access) -> dict[str, Any]:
    lists = access.model_dump(include=set(Access.model_fields), exclude_none=True)
    return {column: await _people(change, handles) for column, handles in lists.items()}


async def _people(change: Change, handles: list[str]) -> list[str]:
    if EVERYONE in map(folded, handles):
        return [EVERYONE]
    found = await members.all_named(change, handles)
    if agent := next((each for each in found if each.kind == "agent"), None):
        raise BadInput("not_a_person", f"@{agent.handle} is an agent, and may do what its owner may.")
    return [person.handle for person in found]


async def _pause_the_unwelcome(change: Change, computer: Computer) -> None:
    unwelcome = [
        member.handle
        for member in await members.everyone(change)
        if not computers.allows(computer, computer.may_place, member)
    ]
    for row in await change.db.fetch(
        "UPDATE agents SET paused = true WHERE computer = $1 AND NOT paused"
        " AND handle IN (SELECT handle FROM members WHERE owner = ANY ($2) AND active) RETURNING handle",
        computer.id,
        unwelcome,
    ):
        await change.emit(AGENT_UPDATED, await roster.named(change, row["handle"]))


@verb("computer_revoke", risk="dangerous")
async def revoke_computer(call: Call, args: Revoke) -> ComputerView:
    """Cut a paired computer off for good. Its agents' tokens die, and their requests wait until they move."""
    computer = await computers.named(call, args.computer)
    if computer.id == BUILT_IN:
        raise BadInput("built_in", "The built-in computer cannot be revoked. Limit who may use it instead.")
    if not computer.revoked and not call.caller.is_admin:
        await computers.for_owner(call, computer.id)
    await _revoke(call, "id = $1", computer.id)
    return await computers.view(call, computer.id)


async def _revoke(change: Change, condition: str, value: str) -> None:
    for (computer,) in await change.db.fetch(
        f"UPDATE computers SET revoked = true WHERE {condition} AND NOT revoked RETURNING id", value
    ):
        await change.emit(COMPUTER_REVOKED, ComputerChanged(computer=computer))
        agents = await change.db.fetch("SELECT handle FROM agents WHERE computer = $1", computer)
        handles = [row["handle"] for row in agents]
        await change.db.execute("UPDATE conversations SET epoch = epoch + 1 WHERE agent = ANY ($1)", handles)
        await tokens.revoke_all(change, handles)
        await computers.announce(change, computer)
        await change.emit(WORK_MOVED, Done())


@reacts_to(MEMBER_UPDATED)
async def part_with_the_removed(change: Change, member: Member) -> None:
    """A removed person's machine must be shown no more of what is said here."""
    if member.kind == "person" and not member.active:
        await _revoke(change, "owner = $1", member.handle)
        for (computer,) in await change.db.fetch(
            "UPDATE computers SET may_place = array_remove(may_place, $1),"
            " may_command = array_remove(may_command, $1)"
            " WHERE $1 = ANY (may_place || may_command) RETURNING id",
            member.handle,
        ):
            await computers.announce(change, computer)
