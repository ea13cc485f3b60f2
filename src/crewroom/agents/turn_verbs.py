"""Verbs that show what agents are doing and have done."""

from pydantic import Field

from crewroom.agents import approvals, roster, steps, turns
from crewroom.agents.shapes import Approval, Turn, TurnStep
from crewroom.chat import rooms
from crewroom.chat.rooms import RoomRef
from crewroom.kernel.calls import Call
from crewroom.kernel.paging import limit_in_order
from crewroom.kernel.shapes import Id, Input, Output
from crewroom.kernel.verbs import verb
from crewroom.models import ledger
from crewroom.people.handles import Handle

ledger.ACCESS["turn"] = turns.for_member


class WhichTurn(Input):
    turn: Id


class TurnRecord(Turn):
    steps: list[TurnStep]
    approvals: list[Approval]


class ListTurns(Input):
    room: RoomRef | None = None
    agent: Handle | None = None
    request: Id | None = None
    live: bool = False
    """Only those that have not ended."""
    limit: int = Field(default=50, ge=1, le=200)


class Turns(Output):
    turns: list[Turn]


@verb("turn_get", risk="safe", audience="members")
async def get_turn(call: Call, args: WhichTurn) -> TurnRecord:
    """Get a turn with its steps (input, thinking, tool calls, results) and its approvals."""
    turn = await turns.for_member(call, args.turn)
    return TurnRecord(
        **dict(turn),
        steps=await steps.of(call, turn),
        approvals=await approvals.select(call, "turn = $1", turn.id),
    )


@verb("turn_list", risk="safe", audience="members")
async def list_turns(call: Call, args: ListTurns) -> Turns:
    """List turns in the rooms that you may read, newest first."""
    agent = args.agent and (await roster.named(call, args.agent, removed_too=True)).handle
    where, values = await rooms.one_or_all(call, args.room, "turns.room", agent=agent, request=args.request)
    # Sorting by an expression keeps the planner from walking all of history in search of the live ones.
    order = "AND live ORDER BY started_at AT TIME ZONE 'UTC'" if args.live else "ORDER BY started_at"
    found = await turns.select(
        call, f"{where} {order} DESC {limit_in_order(f'${len(values) + 1}')}", *values, args.limit
    )
    return Turns(turns=found)
