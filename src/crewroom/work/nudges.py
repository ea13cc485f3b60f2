"""One nudge for a task that is near due or has stalled. The task's history is the record of them."""

from datetime import UTC, datetime, time, timedelta

from crewroom.attention import inbox
from crewroom.attention.inbox import INBOX_CHANGED, InboxItem
from crewroom.chat import messages
from crewroom.chat.shapes import Notice
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.shapes import Done
from crewroom.work import summons, tasks
from crewroom.work.crew import Crew, Worker
from crewroom.work.inbox_tasks import CANNOT_START, MINE
from crewroom.work.shapes import TASK_UPDATED, Task

NEAR_DUE = timedelta(days=1)
STALLED_AFTER = timedelta(days=3)
# Whoever has just touched a task needs no reminding of it.
QUIET_FOR = timedelta(hours=1)
BETWEEN_NUDGES = timedelta(days=1)

# What is said in a turn is left out, or the answer to one nudge would earn the next.
_TOUCHED_AT = """greatest(
    moved_at,
    (SELECT max(created_at) FROM task_history WHERE task = tasks.id AND kind <> 'nudged'),
    (SELECT max(created_at) FROM messages WHERE room = tasks.id AND notice IS NULL AND turn IS NULL)
)"""
# Of a row of `task_history` named `nudge`: nothing has changed that it was about. The driver stores the
# calendar's first day as -infinity.
_STANDS = f"""CASE nudge.details ->> 'cause'
    WHEN 'due' THEN (nudge.details ->> 'due', nudge.details ->> 'assignee')
        IS NOT DISTINCT FROM (replace(due::text, '-infinity', '0001-01-01'), assignee)
    ELSE nudge.created_at > {_TOUCHED_AT}
END"""
_NUDGES = "task_history nudge WHERE task = tasks.id AND kind = 'nudged'"
_FACTS = f"""
    SELECT now(), {_TOUCHED_AT} AS touched_at, (SELECT max(nudge.created_at) FROM {_NUDGES}) AS nudged_at,
        ARRAY(SELECT details ->> 'cause' FROM {_NUDGES} AND {_STANDS}) AS said,
        ARRAY(SELECT details ->> 'cause' FROM {_NUDGES} AND details -> 'woke' = 'true') AS woke_for,
        EXISTS (SELECT FROM turns WHERE live AND room = tasks.id) AS in_a_turn,
        EXISTS (SELECT FROM asks WHERE room = tasks.id) OR coalesce({CANNOT_START}, false) OR EXISTS (
            SELECT FROM requests WHERE id = request AND paused IS NOT NULL
        ) AS held_up,
        state = 'active' OR EXISTS (SELECT FROM agents WHERE handle = assignee) AS under_way
    FROM tasks WHERE id = $1
"""
_TO_PEOPLE = f"""
    SELECT tasks.id, number, title, assignee, nudge.* FROM tasks, LATERAL (
        SELECT place, details, created_at FROM {_NUDGES} ORDER BY place DESC LIMIT 1
    ) nudge
    WHERE state IN ('open', 'active') AND NOT halted AND {_STANDS}
        AND 'task_nudge:' || place NOT IN (SELECT item FROM inbox_dismissals WHERE member = $3)
        AND nudge.created_at > {inbox.RECENT} AND CASE
            WHEN details -> 'woke' IS DISTINCT FROM 'false' THEN false
            WHEN assignee IN (SELECT handle FROM members WHERE kind = 'person')
            THEN assignee = $3 AND {tasks.READABLE} ELSE {MINE}
        END
    ORDER BY due, place {inbox.LIMIT}
"""


def _could_move(task: Task) -> bool:
    return task.state in ("open", "active") and not task.halted and not task.blocked_by


def _near_due_from(task: Task, touched_at: datetime) -> datetime | None:
    if task.due is None:
        return None
    quiet_from = touched_at + QUIET_FOR
    # In this order, since the calendar's first day has no day before it.
    return max(datetime.combine(task.due, time(), UTC), quiet_from + NEAR_DUE) - NEAR_DUE


@reacts_to(TASK_UPDATED)
async def keep_an_eye_on(change: Change, task: Task) -> None:
    if _could_move(task) and (task.due or task.assignee):
        now = datetime.now(UTC)
        soonest = min(filter(None, (_near_due_from(task, now), now + STALLED_AFTER)))
        await duties.schedule(change, "nudge", task.id, at=soonest)


@duties.handler("nudge")
async def nudge_if_earned(duty: duties.Duty) -> datetime | None:
    async with duty.change() as change:
        task = await tasks.locked(change, duty.subject)
        if not _could_move(task):
            return None
        (facts,) = await change.db.fetch(_FACTS, task.id)
        now: datetime = facts["now"]
        if facts["in_a_turn"]:
            return now + QUIET_FOR
        earned = {"due": _near_due_from(task, facts["touched_at"])}
        # What is held up is in someone's Needs me already, or goes on by itself.
        if facts["under_way"] and not facts["held_up"]:
            earned["stalled"] = facts["touched_at"] + STALLED_AFTER
        rested = facts["nudged_at"] + BETWEEN_NUDGES if facts["nudged_at"] else now
        coming = {cause: max(at, rested) for cause, at in earned.items() if at and cause not in facts["said"]}
        if cause := next((cause for cause, at in coming.items() if at <= now), None):
            await _nudge(
                change, task, cause, may_wake=not facts["held_up"] and cause not in facts["woke_for"]
            )
            return now + BETWEEN_NUDGES
        # A comment changes no task, and so only another look finds that it has stalled anew.
        return min([*coming.values(), *[now + STALLED_AFTER] * facts["under_way"]], default=None)


async def _nudge(change: Change, task: Task, cause: str, *, may_wake: bool) -> None:
    crew = await Crew.survey(change)
    worker = crew.workers.get(task.assignee or "")
    wakes = bool(worker and may_wake and await _can_be_woken(crew, worker, task))
    due = task.due.isoformat() if task.due else None
    # An external agent cannot be woken, but it hears what is said in its rooms.
    if worker and (wakes or worker.computer is None):
        await summons.admit(change, task, worker.handle)
        notice = Notice(code="task_nudge", values={"name": task.name, "cause": cause, "due": due or ""})
        text = f"{task.name} {_in_words(cause, due)}."
        by = await messages.store(change, task.id, task.sender, text, notice=notice)
        if wakes:
            await summons.ask(change, task, worker.handle, by, "task")
    await tasks.note(change, task, "nudged", cause=cause, due=due, assignee=task.assignee, woke=wakes)
    await tasks.update(change, task)
    await change.emit(INBOX_CHANGED, Done(), room=task.id)


async def _can_be_woken(crew: Crew, worker: Worker, task: Task) -> bool:
    return bool(worker.computer) and not worker.obstacle and not await crew.unfit(worker, task)


@inbox.source(rank=43, dismissible=True)
async def nudges_for_people(call: Call) -> list[InboxItem]:
    caller = call.caller
    items = []
    for row in await call.db.fetch(_TO_PEOPLE, caller.readers, None, caller.handle, caller.is_admin):
        name, cause, due = f"T-{row['number']}", row["details"]["cause"], row["details"]["due"]
        items.append(
            InboxItem(
                id=f"task_nudge:{row['place']}",
                kind="task_nudge",
                title=f"{name} {_in_words(cause, due)}",
                code=cause,
                values={"task": row["id"], "name": name, "title": row["title"], "due": due or ""},
                member=row["assignee"],
                room=row["id"],
                text=row["title"],
                since=row["created_at"],
            )
        )
    return items


def _in_words(cause: str, due: str | None) -> str:
    return f"is due on {due}" if cause == "due" else f"has not moved for {STALLED_AFTER.days} days"
