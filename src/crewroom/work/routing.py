"""Which agent a task that is marked for the crew goes to."""

import re

from crewroom.kernel.shapes import Output
from crewroom.work import settings
from crewroom.work.crew import Crew, Worker
from crewroom.work.shapes import Task, Wait

_RECENT_CLAIMS = 50
_CAUSES_NAMED = 3

# With one success and one failure assumed, so that a new agent starts at a half.
_TRACK_RECORDS = f"""
    SELECT handle, (accepted + 1.0) / (accepted + returned + lapsed + 2) AS success,
        coalesce(affinity, 0) AS affinity, EXISTS (
            SELECT FROM task_history WHERE task = $1 AND member = handle AND kind IN ('lapsed', 'released')
        ) AS has_tried
    FROM unnest($2::text[]) AS handle, LATERAL (
        SELECT count(*) FILTER (WHERE state = 'lapsed') AS lapsed FROM (
            SELECT state FROM claims WHERE member = handle ORDER BY started_at DESC LIMIT {_RECENT_CLAIMS}
        ) recent
    ) claimed, LATERAL (
        SELECT count(*) FILTER (WHERE accepted_by IS NOT NULL AND returned IS NULL) AS accepted,
            count(returned) AS returned, max(CASE
                WHEN done.id = ANY (new.depends_on || new.parent || new.id) THEN 1
                WHEN done.project = new.project AND done.files && new.files THEN 1
                WHEN done.project = new.project OR done.plan = new.plan THEN 0.5
            END) AS affinity
        FROM (
            SELECT task, accepted_by, returned FROM deliveries WHERE author = handle
            ORDER BY created_at DESC LIMIT {_RECENT_CLAIMS}
        ) recent JOIN tasks new ON new.id = $1,
            LATERAL (SELECT * FROM tasks WHERE id = recent.task OFFSET 0) done
    ) delivered
"""


class Score(Output):
    agent: str
    total: float
    capability: float
    """The share of what the task needs that the agent can do. Like the next three, from 0 to 1."""
    load: float
    success: float
    affinity: float
    ruled_out: Wait | None
    """Why it cannot have the task now, whatever its total."""


def needs(task: Task, workers: list[Worker]) -> set[str]:
    """If the task names no capabilities, those of the crew's that its labels or its text mention."""
    if task.capabilities:
        return {each.casefold() for each in task.capabilities}
    text = "\n".join([task.title, task.description, *task.labels]).casefold()
    known = {each.casefold() for worker in workers for each in worker.capabilities}
    return {each for each in known if re.search(rf"(?<![a-z0-9]){re.escape(each)}(?![a-z0-9])", text)}


async def scores(crew: Crew, task: Task) -> list[Score]:
    """The best first, and those that are ruled out last."""
    weights = await settings.current(crew.change)
    needed = needs(task, list(crew.workers.values()))
    unfit = await crew.unfit_to_be_chosen(task)
    records = await crew.change.db.fetch(_TRACK_RECORDS, task.id, list(crew.workers))
    found = []
    for record in records:
        worker = crew.workers[record["handle"]]
        has = needed & {each.casefold() for each in worker.capabilities}
        capability = len(has) / len(needed) if needed else 1
        success, affinity = float(record["success"]), float(record["affinity"])
        total = (
            weights.capability_weight * capability
            + weights.load_weight * (1 - worker.load)
            + weights.success_weight * success
            + weights.affinity_weight * affinity
        )
        found.append(
            Score(
                agent=worker.handle,
                total=round(total, 4),
                capability=capability,
                load=worker.load,
                success=round(success, 4),
                affinity=affinity,
                ruled_out=unfit.get(worker.handle),
            )
        )
    around = [each for each in found if not each.ruled_out and not crew.workers[each.agent].obstacle]
    tried = {record["handle"] for record in records if record["has_tried"]}
    around = _rule_out(around, tried, "tried", "It has had this task, and another agent has not.")
    if task.capabilities:
        unable = {each.agent for each in around if not each.capability}
        _rule_out(around, unable, "no_match", "It has none of the capabilities, and another agent has.")
    for each in found:
        each.ruled_out = each.ruled_out or crew.workers[each.agent].not_now()
    return sorted(found, key=lambda each: (each.ruled_out is not None, -each.total, each.agent))


def _rule_out(around: list[Score], agents: set[str], code: str, reason: str) -> list[Score]:
    """Unless nobody would be left. Returns those who are."""
    left = [each for each in around if each.agent not in agents]
    for each in around if left else []:
        if each.agent in agents:
            each.ruled_out = Wait(code=code, reason=reason)
    return left or around


def nobody(why_not: list[Wait | None]) -> Wait:
    """From what rules each agent out. `no_agent` passes by itself, and `no_fit_agent` may not."""
    waits = list(filter(None, why_not))
    if any(wait.code in ("at_capacity", "usage_limit") for wait in waits):
        return Wait(
            code="no_agent", reason="No agent that could take it is free. It starts as soon as one is."
        )
    causes = " ".join(wait.reason for wait in waits[:_CAUSES_NAMED]) or "Add one, and it starts by itself."
    return Wait(code="no_fit_agent", reason=f"No agent can take it. {causes}")
