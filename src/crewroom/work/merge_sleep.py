"""The project's computer shares, checks and merges. A task says so while it waits for that to wake."""

from crewroom.agents import computers
from crewroom.attention import inbox
from crewroom.attention.inbox import LIMIT, InboxItem
from crewroom.kernel.calls import Call, Change
from crewroom.work import inbox_tasks, lapsing, projects, summons, tasks
from crewroom.work.shapes import Task, Wait

_UNDER_WAY = "state IN ('active', 'delivered', 'merging')"
_ASLEEP = f"{_UNDER_WAY} AND waits ->> 'code' = 'asleep'"
_NEEDS_A_SLEEPER = f"""(
    coalesce(stage, '') IN ('checking', 'queued', 'assembling', 'landing') OR {summons.BEING_SHARED}
) AND project IN (
    SELECT id FROM projects WHERE computer NOT IN (SELECT key FROM presence WHERE expires_at > now())
        -- A job starts its pod, which has an item of its own if it cannot start.
        AND computer NOT IN (SELECT id FROM computers WHERE id ^@ 'pod_' AND NOT revoked)
)"""


@lapsing.whenever(f"SELECT id FROM tasks WHERE {_UNDER_WAY} AND waits IS NULL AND {_NEEDS_A_SLEEPER}")
async def say_that_it_sleeps(change: Change, task: Task) -> None:
    project = await projects.by_id(change, task.project or "")
    reason = f"The computer that has {project.name} is asleep. This goes on by itself when it is back."
    await tasks.update(change, task, waits=Wait(code="asleep", reason=reason))


@lapsing.whenever(f"SELECT id FROM tasks WHERE {_ASLEEP} AND NOT ({_NEEDS_A_SLEEPER})")
async def say_that_it_is_back(change: Change, task: Task) -> None:
    await tasks.update(change, task, waits=None)


@inbox.source(rank=41, dismissible=True)
async def sleeping_computers(call: Call) -> list[InboxItem]:
    """Not one that an agent waits for, which has its item already."""
    caller, items = call.caller, []
    for row in await call.db.fetch(
        f"""
        SELECT computer, count(*), min(moved_at) AS since
        FROM (SELECT project, moved_at FROM tasks WHERE {_ASLEEP} AND {inbox_tasks.MINE}) mine
            JOIN projects ON projects.id = project
        WHERE computer NOT IN (
            SELECT computer FROM receipts JOIN agents ON handle = agent
            WHERE state = 'waiting' AND code = 'asleep' AND computer IS NOT NULL
        ) GROUP BY computer ORDER BY since {LIMIT}
        """,
        *(caller.readers, None, caller.handle, caller.is_admin),
    ):
        computer = await computers.by_id(call, row["computer"])
        name = computer.name if computer.owner else "The built-in computer"
        items.append(
            InboxItem(
                id=f"asleep:{computer.id}:{row['since'].timestamp()}",
                kind="asleep",
                title=f"{name} is asleep, and work waits for it",
                code="asleep",
                reason="Wake it. Its projects' checks and merges then go on by themselves.",
                values={
                    "computer": computer.id,
                    "name": computer.name,
                    "owner": computer.owner or "",
                    "tasks": str(row["count"]),
                },
                since=row["since"],
            )
        )
    return items
