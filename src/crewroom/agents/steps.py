"""The record of a turn: what the agent was told, thought, ran and got back."""

from datetime import timedelta
from typing import Literal

from crewroom.agents.shapes import STEP_RECORDED, Turn, TurnStep
from crewroom.kernel.calls import Change
from crewroom.kernel.ids import new_id
from crewroom.wire.steps import Step
from crewroom.wire.text import ANSWER_LIMIT, shortened

MOST_RECORDED = 5_000

_COLUMNS = (
    "turn, key, position, kind, tool, title, input, output, status, utterance, within,"
    " pruned, started_at, updated_at"
)


async def of(change: Change, turn: Turn) -> list[TurnStep]:
    rows = await change.db.fetch(f"SELECT {_COLUMNS} FROM steps WHERE turn = $1 ORDER BY position", turn.id)
    return [TurnStep(**row, room=turn.room) for row in rows]


async def in_brief(change: Change, turn: Turn, after: int, limit: int, characters: int) -> list[TurnStep]:
    columns = _COLUMNS.replace("input, output", "'' AS input, left(output, $4) AS output")
    rows = await change.db.fetch(
        f"SELECT {columns} FROM steps WHERE turn = $1 AND position > $2 ORDER BY position LIMIT $3",
        *(turn.id, after, limit, characters),
    )
    return [TurnStep(**row, room=turn.room) for row in rows]


async def of_a_node(change: Change, turn: Turn, node: str) -> list[TurnStep]:
    """The steps of one utterance, or one step that belongs to none."""
    rows = await change.db.fetch(
        f"SELECT {_COLUMNS} FROM steps WHERE turn = $1 AND $2 IN (utterance, key) ORDER BY position",
        *(turn.id, node),
    )
    return [TurnStep(**row, room=turn.room) for row in rows]


async def record(change: Change, turn: Turn, step: Step) -> TurnStep:
    # To an engine it is a verb like any other, and those change nothing on the computer.
    changes = step.changes or (step.tool, step.status) == ("desktop_act", "ok")
    fields = step.model_dump(exclude={"type", "forgot", "unheard"})
    fields["changes"] = changes
    return await _write(change, turn, **fields)


async def has_room(change: Change, turn: Turn) -> bool:
    count: int = await change.db.fetchval("SELECT count(*) FROM steps WHERE turn = $1", turn.id)
    return count < MOST_RECORDED


async def note(change: Change, turn: Turn, kind: Literal["input", "held"], text: str) -> None:
    await _write(change, turn, key=new_id(kind), kind=kind, output=shortened(text, ANSWER_LIMIT))


async def _write(
    change: Change,
    turn: Turn,
    *,
    key: str,
    kind: str,
    output: str,
    tool: str = "",
    title: str = "",
    input: str = "",
    status: str = "ok",
    changes: bool = False,
    utterance: str = "",
    within: str = "",
) -> TurnStep:
    (row,) = await change.db.fetch(
        f"""
        INSERT INTO steps (turn, key, position, kind, tool, title, input, output, status, changes,
            utterance, within)
        SELECT $1, $2, coalesce(max(position), 0) + 1, $3, $4, $5, $6, $7, $8, $9, $10, $11
        FROM steps WHERE turn = $1
        ON CONFLICT (workspace_id, turn, key) DO UPDATE
        SET (kind, tool, title, input, output, status, changes) = ($3, $4, $5, $6, $7, $8, $9),
            updated_at = clock_timestamp()
        RETURNING {_COLUMNS}
        """,
        *(turn.id, key, kind, tool, title, input, output, status, changes, utterance, within),
    )
    step = TurnStep(**row, room=turn.room)
    await change.emit(STEP_RECORDED, step, room=turn.room)
    return step


async def abandon_running(change: Change, turn: Turn) -> None:
    for row in await change.db.fetch(
        "UPDATE steps SET status = 'error', updated_at = clock_timestamp()"
        f" WHERE turn = $1 AND status = 'running' RETURNING {_COLUMNS}",
        turn.id,
    ):
        await change.emit(STEP_RECORDED, TurnStep(**row, room=turn.room), room=turn.room)


async def count_changes(change: Change, turn: Turn) -> int:
    count: int = await change.db.fetchval("SELECT count(*) FROM steps WHERE turn = $1 AND changes", turn.id)
    return count


async def prune(change: Change, age: timedelta, most: int) -> int:
    """Empties the bodies of old steps. All else about them stays."""
    rows = await change.db.fetch(
        """
        UPDATE steps SET input = '', output = '', pruned = true WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM steps
            WHERE NOT pruned AND started_at < now() - $1::interval
                AND turn NOT IN (SELECT id FROM turns WHERE live)
            ORDER BY started_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED
        )) RETURNING true
        """,
        *(age, most),
    )
    return len(rows)
