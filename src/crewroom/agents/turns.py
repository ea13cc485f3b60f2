"""Turns: leases that move only by the table below."""

from datetime import timedelta
from typing import Any

from crewroom.agents.shapes import TURN_COMMITTED, TURN_UPDATED, WORK_MOVED, Agent, Turn, TurnState
from crewroom.chat import rooms
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Done
from crewroom.wire.steps import Committed

LEASE = timedelta(seconds=45)

_CUT_SHORT: set[TurnState] = {"failed", "cancelled", "lapsed", "deferred"}
TRANSITIONS: dict[TurnState, set[TurnState]] = {
    "starting": {"running", *_CUT_SHORT},
    "running": {"held", "answered", "passed", *_CUT_SHORT},
    "held": {"running", *_CUT_SHORT},
}

_COLUMNS = ", ".join(Turn.model_fields)


async def select(change: Change, condition: str, *values: Any) -> list[Turn]:
    rows = await change.db.fetch(f"SELECT {_COLUMNS} FROM turns WHERE {condition}", *values)
    return [Turn(**row) for row in rows]


async def locked(change: Change, turn_id: str) -> tuple[Room, Turn]:
    room = await rooms.locked(
        change, await change.db.fetchval("SELECT room FROM turns WHERE id = $1", turn_id)
    )
    (turn,) = await select(change, "id = $1", turn_id)
    return room, turn


async def for_member(call: Call, turn_id: str, *, lock: bool = False) -> Turn:
    room = await call.db.fetchval("SELECT room FROM turns WHERE id = $1", turn_id)
    if not room or not await rooms.find(call, room, lock=lock):
        raise NotFound("no_such_turn", "There is no such turn, or it is in a room that you are not in.")
    (turn,) = await select(call, "id = $1", turn_id)
    return turn


async def begin(
    change: Change,
    agent: Agent,
    *,
    request: str,
    room: str,
    thread: str | None,
    purpose: str,
    asked_by: str | None,
    on_stand_in_model: bool,
    daemon: str,
    mark_before: int,
) -> Turn:
    model = agent.stand_in_model if on_stand_in_model else agent.model
    (row,) = await change.db.fetch(
        f"""
        INSERT INTO turns (id, request, agent, room, thread, purpose, engine, model, computer, daemon,
            mark_before, on_stand_in_model, expires_at, looked_at, asked_by, guarded)
        SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, now() + $13, last_seq, $14, guarded
        FROM rooms WHERE id = $4
        RETURNING {_COLUMNS}
        """,
        *(new_id("turn"), request, agent.handle, room, thread, purpose),
        *(agent.engine, model, agent.computer, daemon, mark_before, on_stand_in_model, LEASE, asked_by),
    )
    turn = Turn(**row)
    await change.emit(TURN_UPDATED, turn, room=room)
    return turn


async def move(change: Change, turn: Turn, state: TurnState, **columns: Any) -> Turn:
    """The caller holds the lock of the turn's room."""
    if state not in TRANSITIONS.get(turn.state, ()):
        raise RuntimeError(f"A turn cannot go from {turn.state} to {state}.")
    moved = "state = $2, moved_at = now(), ended_at = CASE WHEN $3 THEN now() END"
    (row,) = await change.db.fetch(
        f"UPDATE turns SET {assignments(columns, moved, first=4)}"
        f" WHERE id = $1 RETURNING {_COLUMNS}, committed",
        *(turn.id, state, state not in TRANSITIONS, *columns.values()),
    )
    turn = Turn(**row)
    await change.emit(TURN_UPDATED, turn, room=turn.room)
    if not turn.live:
        change.node.tallies.ended_turns[turn.engine, state] += 1
    if row["committed"] and not turn.live:
        await change.emit(TURN_COMMITTED, turn)
    await change.emit(WORK_MOVED, Done())
    return turn


async def amend(change: Change, turn: Turn, **columns: Any) -> Turn:
    """Change what a turn knows, and not its state."""
    (row,) = await change.db.fetch(
        f"UPDATE turns SET {assignments(columns)} WHERE id = $1 RETURNING {_COLUMNS}",
        turn.id,
        *columns.values(),
    )
    if (amended := Turn(**row)) != turn:
        await change.emit(TURN_UPDATED, amended, room=turn.room)
    return amended


async def accept_report(change: Change, turn_id: str, number: int) -> bool:
    """False for a report that is already stored: a daemon resends what it has no acknowledgement for."""
    return bool(
        await change.db.fetchval(
            "UPDATE turns SET last_report = $2, heard_at = now()"
            " WHERE id = $1 AND last_report < $2 RETURNING true",
            turn_id,
            number,
        )
    )


async def record_commit(change: Change, turn: Turn, report: Committed) -> None:
    await amend(change, turn, committed=report.model_dump())
    if not turn.live:
        await change.emit(TURN_COMMITTED, turn)


async def committed(change: Change, turn_id: str | None) -> Committed | None:
    found = await change.db.fetchval("SELECT committed FROM turns WHERE id = $1", turn_id)
    return Committed(**found) if found else None


async def renew(change: Change, turn_ids: list[str], streaming: list[str]) -> None:
    await change.db.execute(
        "UPDATE turns SET expires_at = now() + $2,"
        " heard_at = CASE WHEN id = ANY ($3) THEN now() ELSE heard_at END"
        " WHERE id IN (SELECT id FROM turns WHERE id = ANY ($1) AND live FOR NO KEY UPDATE SKIP LOCKED)",
        turn_ids,
        LEASE,
        streaming,
    )


async def erase(change: Change, rooms: list[str]) -> None:
    await change.db.execute(
        """
        WITH erased AS (
            UPDATE turns SET detail = NULL, held_text = '', revise_prompt = NULL, attached = '[]'
            WHERE room = ANY ($1) RETURNING id
        ) DELETE FROM steps WHERE turn IN (SELECT id FROM erased)
        """,
        rooms,
    )
