"""What a turn is told of tasks, and which worktree it gets in a task's room."""

from crewroom.agents.computers import BUILT_IN
from crewroom.attention import briefings
from crewroom.attention.briefings import Briefing
from crewroom.kernel.calls import Change
from crewroom.kernel.ids import is_subagent
from crewroom.wire.git import FileChange
from crewroom.work import checkouts, commissions, deliveries, projects, prompts, tasks
from crewroom.work.shapes import Delivery, Task

MOST_LIVE_TASKS = 20

_DUTIES = """
    SELECT EXISTS (SELECT FROM claims WHERE task = $1 AND state = 'live' AND message = ANY (asked)),
        EXISTS (SELECT FROM deliveries WHERE task = $1 AND review_message = ANY (asked)),
        EXISTS (SELECT FROM messages WHERE id = ANY (asked) AND notice ->> 'code' = 'task_nudge')
    FROM (SELECT ARRAY(SELECT message FROM asks WHERE room = $1 AND turn = $2) AS asked) turn
"""
# A private task's result is shown only in a private task whose people may all see it, and whose agents'
# owners may, unless the agent runs on the server.
_MAY_BE_SHOWN = """
    SELECT NOT theirs.private OR mine.private AND NOT EXISTS (
        SELECT FROM members LEFT JOIN agents USING (handle)
        WHERE handle = ANY (mine.members) AND NOT ARRAY[handle, owner] && theirs.members
            AND computer IS DISTINCT FROM $3
    ) FROM rooms theirs, rooms mine WHERE theirs.id = tasks.id AND mine.id = $2
"""


@briefings.contributor
async def add_tasks(change: Change, briefing: Briefing) -> None:
    if is_subagent(briefing.room.id):
        return
    if briefing.room.kind == "task":
        await _in_a_task(change, briefing)
    elif mine := await tasks.select(
        change,
        f"assignee = $3 AND state NOT IN ('closed', 'draft') AND {tasks.READABLE} ORDER BY number LIMIT $4",
        *([briefing.agent.handle], briefing.room.id, briefing.agent.handle, MOST_LIVE_TASKS),
    ):
        briefing.sections.append(prompts.live_tasks(mine))


async def _in_a_task(change: Change, briefing: Briefing) -> None:
    agent, task = briefing.agent, await tasks.by_id(change, briefing.room.id)
    ((works, reviews, nudged),) = await change.db.fetch(_DUTIES, task.id, briefing.turn.id)
    works = works and task.assignee == agent.handle
    delivery = await deliveries.latest(change, task)
    briefing.attachments += task.attachments
    briefing.about.append(commissions.subject(task))
    briefing.sections.append(prompts.commission(task, await commissions.in_force(change, task)))
    if works:
        briefing.sections += await _for_the_worker(change, task, delivery)
    elif reviews and delivery:
        briefing.sections += await _for_the_reviewer(change, task, delivery)
    else:
        briefing.sections.append(prompts.nudged(task) if nudged else prompts.TALK)
    if not task.project:
        return
    project = await projects.by_id(change, task.project)
    if agent.computer != project.computer and not project.remote:
        return
    # An engine finds its conversation again only in the same folder, so the author keeps its worktree.
    if task.assignee == agent.handle and task.state != "closed":
        briefing.checkout = checkouts.to_work_in(task, project, agent.handle, agent.computer)
        briefing.checkout.catch_up = works
    else:
        commit = delivery.commit if delivery else None
        briefing.checkout = checkouts.to_look_at(task, project, agent.id, commit, agent.computer)


async def _for_the_worker(change: Change, task: Task, last: Delivery | None) -> list[str]:
    sections = []
    if needed := await tasks.select(
        change,
        f"id = ANY ($1) AND (outcome <> 'cancelled' OR stage = 'landed') AND ({_MAY_BE_SHOWN})"
        " ORDER BY number",
        *(task.depends_on, task.id, BUILT_IN),
    ):
        sections.append(prompts.results([(each, await deliveries.latest(change, each)) for each in needed]))
    sections += [prompts.WORK, *([prompts.IN_A_WORKTREE] if task.project else [])]
    if last and last.returned:
        findings = await deliveries.findings(change, "task = $1 AND delivery = $2", task.id, last.id)
        sections.append(prompts.sent_back(last, findings))
    return sections


async def _for_the_reviewer(change: Change, task: Task, delivery: Delivery) -> list[str]:
    diff = await change.db.fetchval("SELECT diff FROM deliveries WHERE id = $1", delivery.id)
    earlier = await deliveries.findings(change, "task = $1 AND delivery <> $2", task.id, delivery.id)
    return [prompts.to_review(delivery, [FileChange(**file) for file in diff], earlier), prompts.REVIEW]
