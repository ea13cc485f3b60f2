"""Getting at a computer, and who may do what with it."""

from dataclasses import dataclass
from itertools import count

from crewroom import __version__
from crewroom.agents.computer_shapes import COMPUTER_UPDATED, Computer, ComputerChanged, ComputerView
from crewroom.agents.pod_shapes import Pod
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.ids import POD
from crewroom.kernel.refusals import Conflict, Forbidden, NotFound
from crewroom.people import members
from crewroom.people.handles import EVERYONE, folded
from crewroom.people.shapes import Member
from crewroom.wire.link import ComputerFacts, EngineFacts

BUILT_IN = "built-in"

# The built-in computer has no row until a workspace changes its settings. Turned off, it reads as revoked.
_SELECT = f"""
    SELECT id, coalesce(name, id) AS name, owner,
        CASE WHEN owner IS NULL THEN $5 ELSE revoked END AS revoked,
        revoked IS NOT true AND id IN (SELECT key FROM presence WHERE expires_at > now()) AS online,
        coalesce(facts, (SELECT facts FROM computer_facts WHERE computer = id)) AS facts,
        CASE WHEN owner IS NULL THEN $3 ELSE version END AS version, upgrade, last_seen, replaced_at,
        coalesce(may_place, '{{{EVERYONE}}}') AS may_place,
        coalesce(may_command, '{{{EVERYONE}}}') AS may_command,
        coalesce(max_turns, $1) AS max_turns, coalesce(start_gap_ms, $2) AS start_gap_ms,
        desktop_control IS true AND (owner IS NOT NULL OR $6) AS desktop_control, (
            SELECT to_jsonb(pod) FROM (
                SELECT agent, state, problem, detail, retry_at, stop_asked, deleting,
                    variable_names AS variables
                FROM pods WHERE computer = id
            ) pod
        ) AS pod
    FROM computers FULL JOIN (VALUES ('{BUILT_IN}')) always (id) USING (id)
    WHERE id = coalesce($4, id) ORDER BY owner IS NOT NULL, created_at
"""


DESKTOP_IS_ON = """EXISTS (
    SELECT FROM agents JOIN computers ON computers.id = agents.computer
    WHERE agents.handle = {} AND desktop_control AND (computers.owner IS NOT NULL OR {})
)"""
"""Given an agent's handle, and `allows_built_in_desktop`."""


@dataclass(frozen=True)
class Pace:
    max_turns: int
    start_gap_ms: int


async def everyone(change: Change, only: str | None = None) -> list[Computer]:
    """The built-in one first, and revoked ones too."""
    settings = change.node.settings
    rows = await change.db.fetch(
        _SELECT,
        *(settings.computer_max_turns, settings.computer_start_gap_ms, __version__, only),
        settings.built_in_computer == "off",
        settings.allows_built_in_desktop,
    )
    return [Computer(**row) for row in rows]


async def by_id(change: Change, computer: str) -> Computer:
    (found,) = await everyone(change, computer)
    return found


def means_built_in(ref: str) -> bool:
    return folded(ref) in (BUILT_IN, "builtin")


def means_a_pod(ref: str) -> bool:
    return folded(ref) == POD


def is_reserved(name: str) -> bool:
    return means_built_in(name) or means_a_pod(name)


async def free_name(change: Change, name: str) -> str:
    taken = {each.name.lower() for each in await everyone(change) if not each.revoked}
    names = (f"{name[:72]} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.lower() not in taken and not is_reserved(each))


async def named(change: Change, ref: str | None) -> Computer:
    """By id or by name. None means the built-in one."""
    ref = BUILT_IN if ref is None or means_built_in(ref.strip()) else ref.strip()
    known = sorted(await everyone(change), key=lambda each: (each.id != ref, each.revoked))
    for computer in known:
        if computer.id == ref or computer.name.lower() == ref.lower():
            return computer
    raise NotFound("no_such_computer", "There is no such computer. Check the list of computers for its name.")


def require_paired(computer: Computer) -> None:
    if computer.revoked and computer.id == BUILT_IN:
        raise Conflict(
            "built_in_off", "The operator has turned the built-in computer off. Pair a computer, and pick it."
        )
    if computer.revoked:
        raise Conflict("revoked", f"{computer.name} was revoked. Pick another computer, or pair it again.")


def keeper(computer: Computer) -> str:
    return f"@{computer.owner}" if computer.owner else "an admin"


def _is_owner(computer: Computer, member: Member) -> bool:
    return member.handle == computer.owner if computer.owner else member.role != "member"


def allows(computer: Computer, allowed: list[str], person: Member) -> bool:
    return _is_owner(computer, person) or not {EVERYONE, person.handle}.isdisjoint(allowed)


async def _person_behind(change: Change, handle: str) -> Member:
    member = await members.named(change, handle, removed_too=True)
    return await members.named(change, member.owner, removed_too=True) if member.owner else member


async def pace(change: Change, computer: str) -> Pace:
    row = await change.db.fetchrow("SELECT max_turns, start_gap_ms FROM computers WHERE id = $1", computer)
    max_turns, gap = row or (None, None)
    settings = change.node.settings
    return Pace(
        max_turns or settings.computer_max_turns, settings.computer_start_gap_ms if gap is None else gap
    )


def engine_among(facts: ComputerFacts | None, engine: str, command: str | None = None) -> EngineFacts | None:
    """None if the computer says nothing of it, as for an ACP command of one's own."""
    fitting = [
        each
        for each in (facts.engines if facts else [])
        if each.name == engine and command in (None, each.command)
    ]
    return min(fitting, key=lambda each: not each.installed, default=None)


async def missing_engine(change: Change, computer: str, engine: str, command: str | None = None) -> str:
    """How to install it, if the computer lacked it when it last looked."""
    found = engine_among((await by_id(change, computer)).facts, engine, command)
    return found.problem if found and not found.installed else ""


async def owns(change: Change, computer: str, handle: str) -> bool:
    return _is_owner(await by_id(change, computer), await members.named(change, handle, removed_too=True))


async def for_owner(call: Call, ref: str | None) -> Computer:
    computer = await named(call, ref)
    if not _is_owner(computer, await members.named(call, call.caller.handle)):
        raise Forbidden("not_your_computer", f"Only {keeper(computer)} can do that on {computer.name}.")
    require_paired(computer)
    return computer


def _may_place(computer: Computer, person: Member) -> bool:
    if computer.pod:
        return _is_owner(computer, person) or person.role != "member"
    return allows(computer, computer.may_place, person)


async def for_placing(call: Call, computer: str | None, agent: str | None = None) -> str:
    found = await named(call, computer)
    if found.pod and found.pod.agent != agent:
        raise Conflict("pod_taken", f"{found.name} is for @{found.pod.agent} alone. Pick another computer.")
    # Waits for a change of access, which would not see an agent that is being placed.
    await call.db.execute("SELECT FROM computers WHERE id = $1 FOR SHARE", found.id)
    found = await by_id(call, found.id)
    require_paired(found)
    if not _may_place(found, await _person_behind(call, call.caller.handle)):
        raise Forbidden(
            "may_not_place",
            f"You may not put agents on {found.name}, or change how they work there. "
            f"Ask {keeper(found)} to allow it, or pick another computer.",
        )
    return found.id


async def is_open_to_all(change: Change, computer: str) -> bool:
    allowed = await change.db.fetchval("SELECT may_command FROM computers WHERE id = $1", computer)
    return allowed is None or EVERYONE in allowed


async def may_command(change: Change, computer: str | None, handle: str) -> bool:
    """An agent may do what its owner may. An external agent, which has no computer, is open to all."""
    if computer is None or await is_open_to_all(change, computer):
        return True
    found = await by_id(change, computer)
    return allows(found, found.may_command, await _person_behind(change, handle))


def _pod_as_seen(computer: Computer, person: Member) -> Pod | None:
    if computer.pod and not _may_place(computer, person):
        return computer.pod.model_copy(update={"detail": None})
    return computer.pod


async def views(call: Call, found: list[Computer]) -> list[ComputerView]:
    me = await members.named(call, call.caller.handle)
    return [
        ComputerView(
            **dict(computer) | {"pod": _pod_as_seen(computer, me)},
            yours=_is_owner(computer, me),
            can_place=not computer.revoked and _may_place(computer, me),
            desktop_allowed=computer.id != BUILT_IN or call.node.settings.allows_built_in_desktop,
        )
        for computer in found
    ]


async def view(call: Call, computer: str) -> ComputerView:
    (seen,) = await views(call, [await by_id(call, computer)])
    return seen


async def announce(change: Change, computer: str) -> None:
    await change.emit(COMPUTER_UPDATED, ComputerChanged(computer=computer))
