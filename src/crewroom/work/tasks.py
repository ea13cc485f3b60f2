"""Getting at a task, and the one table by which its state moves. Its room's lock guards it."""

import re
from typing import Any

from pydantic_core import to_jsonable_python

from crewroom.agents.shapes import WORK_MOVED
from crewroom.chat import rooms, terms
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import is_subagent, of_a_subagent
from crewroom.kernel.refusals import Conflict, NotFound
from crewroom.kernel.shapes import Done
from crewroom.work.shapes import TASK_UPDATED, Task, TaskState, Wait

TRANSITIONS: dict[TaskState, set[TaskState]] = {
    "draft": {"open", "closed"},
    "open": {"draft", "active", "closed"},
    "active": {"on_hold", "open", "delivered", "closed"},
    "on_hold": {"active", "open", "delivered", "closed"},
    "delivered": {"open", "merging", "closed"},
    "merging": {"open", "delivered", "closed"},
    "closed": {"open"},
}

BLOCKED_BY = """ARRAY(
    SELECT id FROM tasks needed WHERE needed.id = ANY (tasks.depends_on) AND state <> 'closed'
        AND stage IS DISTINCT FROM 'landed' ORDER BY number
)"""
_SUBTASKS = """(
    SELECT count({}) FROM tasks part WHERE part.parent = tasks.id AND outcome IS DISTINCT FROM 'cancelled'
)"""
_DERIVED = {
    "blocked_by": BLOCKED_BY,
    "subtasks": _SUBTASKS.format("*"),
    "subtasks_done": _SUBTASKS.format("outcome"),
}
COLUMNS = ", ".join(f"{_DERIVED[name]} AS {name}" if name in _DERIVED else name for name in Task.model_fields)
# With the two values of `rooms.reader_of` as $1 and $2.
READABLE = "(SELECT may_read(rooms, $1, $2) FROM rooms WHERE rooms.id = tasks.id)"
ON_THE_BOARD = f"NOT {of_a_subagent('id')}"

_AS_JSON = ("attachments", "waits", "origin")
_SEARCHED = ("title", "description", "criteria")
_NUMBER = re.compile(r"\s*(?:t[-\s]?|#)?([0-9]{1,9})\s*", re.IGNORECASE)
_IN_WORDS: dict[TaskState, str] = {
    "draft": "is a draft",
    "open": "has not been started",
    "active": "is being worked on",
    "on_hold": "waits for an answer",
    "delivered": "has been delivered",
    "merging": "is being merged",
    "closed": "is closed",
}


async def select(change: Change, condition: str, *values: Any) -> list[Task]:
    rows = await change.db.fetch(f"SELECT {COLUMNS} FROM tasks WHERE {condition}", *values)
    return [Task(**row) for row in rows]


async def by_id(change: Change, task_id: str) -> Task:
    (task,) = await select(change, "id = $1", task_id)
    return task


async def locked(change: Change, task_id: str) -> Task:
    await rooms.locked(change, task_id)
    return await by_id(change, task_id)


async def for_member(call: Call, ref: str, *, lock: bool = False) -> Task:
    number = _NUMBER.fullmatch(ref)
    task_id = await call.db.fetchval(
        "SELECT id FROM tasks WHERE id = $1 OR number = $2", ref, number and int(number[1])
    )
    if not task_id or not await rooms.find(call, task_id, lock=lock):
        raise NotFound("no_such_task", "There is no such task, or it is private. Check the board.")
    if lock and is_subagent(task_id):
        raise Conflict(
            "is_a_subagent",
            "That is a subagent, which its parent directs. Stop or continue it from that turn.",
        )
    return await by_id(call, task_id)


def require_state(task: Task, *states: TaskState, reason: str, instead: str) -> None:
    if task.state not in states:
        raise Conflict(reason, f"{task.name} {_IN_WORDS[task.state]}. {instead}", state=task.state)


def storable(columns: dict[str, Any]) -> list[Any]:
    return [to_jsonable_python(value) if name in _AS_JSON else value for name, value in columns.items()]


def search_terms(title: str, description: str, criteria: list[str]) -> dict[str, str]:
    whole = " ".join([title, description, *criteria])
    return {"title_terms": terms.as_tsvector(title), "terms": terms.as_tsvector(whole)}


async def update(change: Change, task: Task, **columns: Any) -> Task:
    """With no columns, it only tells clients that the task's record has grown."""
    if columns.keys() & _SEARCHED:
        columns |= search_terms(*(columns.get(name, getattr(task, name)) for name in _SEARCHED))
    always = ["version = version + 1", *["moved_at = clock_timestamp()"] * ("state" in columns)]
    (row,) = await change.db.fetch(
        f"UPDATE tasks SET {assignments(columns, *always)} WHERE id = $1 RETURNING {COLUMNS}",
        *(task.id, *storable(columns)),
    )
    updated = await announce(change, Task(**row))
    if (updated.parent, updated.outcome) != (task.parent, task.outcome):
        await recount(change, task.parent, updated.parent)
    return updated


async def recount(change: Change, *parents: str | None) -> None:
    """Tell clients of these tasks, whose subtasks have changed."""
    for parent in sorted(set(filter(None, parents))):
        await update(change, await locked(change, parent))


async def announce(change: Change, task: Task) -> Task:
    if not is_subagent(task.id):
        await change.emit(TASK_UPDATED, task, room=task.id)
    await change.emit(WORK_MOVED, Done())
    return task


async def move(change: Change, task: Task, state: TaskState, **columns: Any) -> Task:
    if state not in TRANSITIONS[task.state]:
        raise RuntimeError(f"A task cannot go from {task.state} to {state}.")
    fresh = dict.fromkeys(("stage", "outcome", "waits", "not_before", "offered_at")) | {"halted": False}
    moved = await update(change, task, state=state, **fresh | columns)
    if "closed" in (task.state, state):
        for dependant in await select(change, "state <> 'closed' AND $1 = ANY (depends_on)", task.id):
            await update(change, await locked(change, dependant.id))
    return moved


async def note(
    change: Change, task: Task, kind: str, member: str | None = None, text: str = "", **details: Any
) -> None:
    """Add to its history. An `update` or a `move` must follow, so that clients hear of it."""
    await change.db.execute(
        "INSERT INTO task_history (task, kind, member, text, details) VALUES ($1, $2, $3, $4, $5)",
        *(task.id, kind, member, text, to_jsonable_python(details)),
    )


async def halt(change: Change, task: Task, code: str, reason: str) -> Task:
    """It goes to Needs me, and `dispatch_retry` takes it up again in the same state."""
    await note(change, task, "halted", text=reason, code=code)
    return await update(change, task, halted=True, waits=Wait(code=code, reason=reason))
