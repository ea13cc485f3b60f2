"""Verbs with which people answer approvals and manage what they allowed for good."""

from typing import Literal

from crewroom.agents import approvals, computers, roster
from crewroom.agents.shapes import Approval, Rule
from crewroom.chat import rooms
from crewroom.chat.rooms import RoomRef
from crewroom.kernel.calls import Call
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden, NotFound
from crewroom.kernel.shapes import Done, Id, Input, Line, Output
from crewroom.kernel.verbs import verb
from crewroom.people.handles import Handle


class ListApprovals(Input):
    room: RoomRef | None = None


class Approvals(Output):
    approvals: list[Approval]


class Decide(Input):
    approval: Id
    decision: Literal["allow", "always", "deny"]
    """`always` also allows this `kind` for this agent in this room from now on."""
    note: Line = ""
    """Told to the agent with a denial."""


class ListRules(Input):
    agent: Handle | None = None


class Rules(Output):
    rules: list[Rule]


class WhichRule(Input):
    rule: Id


@verb("approval_list", risk="safe")
async def list_approvals(call: Call, args: ListApprovals) -> Approvals:
    """List the tool calls that wait for a person, in one room or in all that you may read."""
    where, values = await rooms.one_or_all(call, args.room, "approvals.room")
    return Approvals(approvals=await approvals.select(call, f"state = 'pending' AND {where}", *values))


@verb("approval_decide", risk="always_confirm")
async def decide(call: Call, args: Decide) -> Approval:
    """Allow an agent's tool call once, allow its kind always, or deny it."""
    found = await approvals.select(call, "id = $1", args.approval)
    if not found or not await rooms.find(call, found[0].room, lock=True):
        raise NotFound(
            "no_such_approval", "There is no such approval, or it is in a room that you are not in."
        )
    asked, me, always = found[0], call.caller.handle, args.decision == "always"
    if args.decision != "deny":
        await _require_command(call, asked.agent)
    if always and not asked.kind:
        raise BadInput("once_only", "No safe rule covers this call, so it can only be allowed once.")
    denial = f"@{me} denied this. {args.note or 'Do not try it another way.'}"
    closed = await approvals.close(
        call,
        "id = $1",
        asked.id,
        state="denied" if args.decision == "deny" else "allowed",
        message=denial if args.decision == "deny" else "",
        decided_by=me,
        always=always,
    )
    if not closed:
        raise Conflict("already_decided", "Someone has already answered this, or the turn has ended.")
    if always:
        await _remember(call, asked)
    return closed[0]


async def _require_command(call: Call, handle: str) -> None:
    """Anyone in the room may say no. Saying yes runs something on a computer."""
    agent = await roster.named(call, handle, removed_too=True)
    if not await computers.may_command(call, agent.computer, call.caller.handle):
        computer = await computers.named(call, agent.computer)
        raise Forbidden(
            "may_not_command",
            f"This would run on {computer.name}, whose agents you may not command. "
            f"Ask {computers.keeper(computer)} to allow it.",
        )


async def _remember(call: Call, asked: Approval) -> None:
    rule = (asked.agent, asked.room, asked.kind, asked.risk)
    await call.db.execute(
        "INSERT INTO approval_rules (agent, room, kind, risk, id, created_by)"
        " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        *(*rule, new_id("rule"), call.caller.handle),
    )
    await approvals.close(
        call,
        "(agent, room, kind, risk) = ($1, $2, $3, $4)",
        *rule,
        state="allowed",
        decided_by=call.caller.handle,
    )


@verb("rule_list", risk="safe")
async def list_rules(call: Call, args: ListRules) -> Rules:
    """List what agents were allowed to do always, in the rooms that you may read."""
    agent = args.agent and (await roster.named(call, args.agent)).handle
    where, values = await rooms.one_or_all(call, None, "approval_rules.room", agent=agent)
    rows = await call.db.fetch(f"SELECT * FROM approval_rules WHERE {where} ORDER BY created_at", *values)
    return Rules(rules=[Rule(**row) for row in rows])


@verb("rule_revoke", risk="normal")
async def revoke_rule(call: Call, args: WhichRule) -> Done:
    """Make an agent ask again."""
    where, values = await rooms.one_or_all(call, None, "approval_rules.room", id=args.rule)
    if not await call.db.fetchval(f"DELETE FROM approval_rules WHERE {where} RETURNING true", *values):
        raise NotFound("no_such_rule", "There is no such rule. It may already be revoked.")
    return Done()
