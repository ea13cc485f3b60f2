"""Removes the worktrees that nobody needs any more: after a task closes, daily, and when a person asks."""

import re
from datetime import datetime

from pydantic import Field

from crewroom.agents import computers
from crewroom.attention import upkeep
from crewroom.kernel.calls import Call, Change, Node
from crewroom.kernel.events import EventType
from crewroom.kernel.refusals import Conflict
from crewroom.kernel.shapes import Output
from crewroom.kernel.verbs import verb
from crewroom.wire.git import Tidied, Tidy
from crewroom.wire.jobs import Result
from crewroom.work import jobs, projects, tasks
from crewroom.work.jobs import Job
from crewroom.work.project_fields import WhichProject
from crewroom.work.projects import Project

MOST_LISTED = 50

_RUNNING = """EXISTS (SELECT FROM jobs WHERE project = projects.id AND "order" ->> 'type' = 'tidy')"""
# Never queued for a sleeping computer: by the time it woke, the list of what to keep would be out of date.
_DUE = f"""
    computer IN (SELECT key FROM presence WHERE expires_at > now()) AND NOT {_RUNNING} AND (
        SELECT since < now() - CASE WHEN in_use > 0 THEN interval '5 minutes' ELSE interval '1 day' END
                AND (NOT archived OR in_use > 0)
            OR projects.id IN (SELECT project FROM tasks WHERE state = 'closed' AND moved_at > since)
        FROM (
            SELECT coalesce(max(started_at), projects.created_at) AS since, max(in_use) AS in_use
            FROM cleanups WHERE project = projects.id
        ) last
    )
"""
# A task's own, and one for each agent that looks at a task or answers in a bound room.
_NEEDED = """
    SELECT id FROM tasks WHERE project = $1 AND state <> 'closed'
    UNION ALL SELECT rooms.id || '.' || agent.id
    FROM rooms JOIN members agent ON agent.handle = ANY (rooms.members) AND agent.kind = 'agent'
    WHERE project = $1 AND NOT archived
        AND NOT EXISTS (SELECT FROM tasks WHERE id = rooms.id AND state = 'closed')
"""
_FINISHED = """
    WITH landed AS (
        SELECT id, branch FROM tasks WHERE project = $1 AND state = 'closed' AND outcome <> 'cancelled'
        ORDER BY moved_at DESC LIMIT 200
    )
    SELECT branch FROM landed UNION SELECT room_turns.branch FROM room_turns JOIN landed ON id = task
    EXCEPT SELECT branch FROM tasks WHERE project = $1 AND state <> 'closed'
"""
_TASK_ID = re.compile(r"task_[0-9a-v]+")


class Cleanup(Output):
    project: str
    running: bool = False
    ended_at: datetime | None = None
    removed: int = 0
    """How many worktrees the last one removed."""
    in_use: int = 0
    """How many it left for later, since something was running in them."""
    saved: list[str] = Field(default=[])
    """The refs to which clean-ups saved work that was on no branch. The newest 50, newest first."""
    set_aside: list[str] = Field(default=[])
    """Likewise, the folders to which they moved files that git ignores."""
    problem: str | None = None


CLEANUP_UPDATED = EventType("cleanup.updated", Cleanup)


@verb("cleanup_get", risk="safe", audience="members")
async def get_cleanup(call: Call, args: WhichProject) -> Cleanup:
    """See what the clean-up of a project's worktrees last removed, and what it has saved."""
    return await _of(call, (await projects.for_member(call, args.project)).id)


@verb("cleanup_run", risk="normal")
async def run_cleanup(call: Call, args: WhichProject) -> Cleanup:
    """Remove a project's worktrees that no open task or bound room needs. Work in them is saved first."""
    project = await projects.for_work(call, args.project)
    computer = await computers.by_id(call, project.computer)
    if not computer.online and (computer.revoked or not computer.pod):
        raise Conflict("asleep", f"The computer that has {project.name} is asleep. Try when it is back.")
    await start(call, project)
    return await _of(call, project.id)


@upkeep.chore(f"SELECT FROM projects WHERE {_DUE}")
async def start_those_due(node: Node, workspace: str) -> None:
    async with node.change(workspace) as change:
        for project in await projects.select(change, f"{_DUE} ORDER BY id"):
            await start(change, project)


async def start(change: Change, project: Project) -> None:
    """Unless one is running."""
    await change.db.execute("SELECT pg_advisory_xact_lock(hashtextextended('tidy ' || $1, 0))", project.id)
    if (await _of(change, project.id)).running:
        return
    await change.db.execute(
        "INSERT INTO cleanups (project) VALUES ($1)"
        " ON CONFLICT (workspace_id, project) DO UPDATE SET started_at = now()",
        project.id,
    )
    keep = [row[0] for row in await change.db.fetch(_NEEDED, project.id)]
    finished = [row[0] for row in await change.db.fetch(_FINISHED, project.id)]
    order = Tidy(repository=projects.repository(project), keep=keep, finished=finished)
    await jobs.start(change, project, order)
    await change.emit(CLEANUP_UPDATED, await _of(change, project.id))


@jobs.when_done(Tidy)
async def tell_what_was_saved(change: Change, job: Job[Tidy], result: Result) -> None:
    done = result if isinstance(result, Tidied) else Tidied()
    news = [(ref, f"Work in its worktree that was on no branch is saved as {ref}.") for ref in done.saved]
    news += [(folder, f"Ignored files from its worktree are kept in {folder}.") for folder in done.set_aside]
    named = _TASK_ID.findall(" ".join(place for place, _ in news))
    for found in await tasks.select(change, "id = ANY ($1) AND project = $2 ORDER BY id", named, job.project):
        task = await tasks.locked(change, found.id)
        for place, text in news:
            if task.id in place:
                await tasks.note(change, task, "saved", text=text, place=place)
        await tasks.update(change, task)
    await change.db.execute(
        f"""
        UPDATE cleanups SET removed = $2, in_use = $3, problem = $4, ended_at = clock_timestamp(),
            saved = ($5 || saved)[:{MOST_LISTED}], set_aside = ($6 || set_aside)[:{MOST_LISTED}]
        WHERE project = $1
        """,
        *(job.project, len(done.removed), len(done.in_use)),
        *(None if done is result else jobs.as_problem(result).message, done.saved, done.set_aside),
    )
    await change.emit(CLEANUP_UPDATED, await _of(change, job.project))


async def _of(change: Change, project: str) -> Cleanup:
    (row,) = await change.db.fetch(
        f"SELECT id AS project, {_RUNNING} AS running, ended_at, removed, in_use, saved, set_aside, problem"
        " FROM projects LEFT JOIN cleanups ON cleanups.project = id WHERE id = $1",
        project,
    )
    return Cleanup(**{name: value for name, value in row.items() if value is not None})
