"""The inbox's items that belong to a task: questions, deliveries, and work that is stuck."""

from collections.abc import AsyncIterator

from crewroom.attention import inbox
from crewroom.attention.inbox import LIMIT, InboxAction, InboxItem, action
from crewroom.attention.inbox_rooms import LONGEST_TEXT
from crewroom.attention.upkeep import EXTERNAL_PATIENCE_HOURS
from crewroom.kernel.calls import Call
from crewroom.wire.text import shortened
from crewroom.work import deliveries, task_documents, tasks
from crewroom.work.shapes import Task

# The people behind whoever asked for it, if they can see it and are not waiting to have it accepted. If none
# is left, the admins or, for a private task, its readers. The caller's handle is $3.
MINE = f"""{tasks.READABLE} AND coalesce((
    SELECT bool_or(person.handle = $3) FROM members asked JOIN members person
        ON person.handle = coalesce(asked.owner, asked.handle) AND person.active
    WHERE asked.handle IN (sender, coalesce((SELECT asker FROM requests WHERE id = request), creator))
        AND (stage, assignee) IS DISTINCT FROM ('ready', person.handle)
        AND (SELECT may_read(rooms, ARRAY[person.handle], NULL) FROM rooms WHERE rooms.id = tasks.id)
), $4 OR (SELECT private FROM rooms WHERE rooms.id = tasks.id))"""
CANNOT_START = f"""state = 'open' AND NOT halted AND (
    waits ->> 'code'
        IN ('no_fit_agent', 'asleep', 'computer_revoked', 'agent_paused', 'agent_cap', 'workspace_cap')
    OR waits ->> 'code' = 'unclaimed' AND moved_at < now() - interval '{EXTERNAL_PATIENCE_HOURS} hours'
)"""


async def _mine(call: Call, condition: str) -> AsyncIterator[Task]:
    caller = call.caller
    for task in await tasks.select(
        call,
        f"state <> 'closed' AND {condition} AND {MINE} ORDER BY priority DESC, moved_at {LIMIT}",
        *(caller.readers, None, caller.handle, caller.is_admin),
    ):
        yield task


def _about(task: Task, **more: str) -> dict[str, str]:
    return {"task": task.id, "name": task.name, "title": task.title, **more}


@inbox.source(rank=22, dismissible=False)
async def questions_of_workers(call: Call) -> list[InboxItem]:
    items = []
    async for task in _mine(call, "state = 'on_hold' AND assignee <> $3"):
        question = await call.db.fetchval(
            "SELECT text FROM task_history WHERE task = $1 AND kind = 'asked' ORDER BY place DESC", task.id
        )
        items.append(
            InboxItem(
                id=f"task_question:{task.id}:{task.moved_at.timestamp()}",
                kind="task_question",
                title=f"@{task.assignee} has a question about {task.name}",
                values=_about(task),
                member=task.assignee,
                room=task.id,
                text=shortened(question, LONGEST_TEXT),
                since=task.moved_at,
                actions=[action("reply", "chat_post", room=task.id)],
            )
        )
    return items


@inbox.source(rank=24, dismissible=False)
async def deliveries_to_accept(call: Call) -> list[InboxItem]:
    items = []
    async for task in _mine(call, "stage = 'ready' AND assignee <> $3"):
        delivery = await deliveries.current(call, task)
        unchanged = delivery.changed is False
        outrun = ", ".join(each.name for each in await task_documents.outrun(call, task, delivery))
        items.append(
            InboxItem(
                id=f"delivery:{delivery.id}",
                kind="delivery",
                title=f"@{delivery.author} delivered {task.name}"
                + f", built on an older {outrun}" * bool(outrun),
                code="no_change" if unchanged else delivery.verdict,
                reason="It changes no code." if unchanged else delivery.review or None,
                values=_about(
                    task, reviewer=delivery.reviewer or "", commit=delivery.commit or "", outdated=outrun
                ),
                member=delivery.author,
                room=task.id,
                text=shortened(delivery.answer, LONGEST_TEXT),
                since=task.moved_at,
                actions=[
                    action(
                        "accept",
                        "dispatch_accept",
                        task=task.id,
                        delivery=delivery.id,
                        without_change=unchanged,
                    ),
                    action("return", "dispatch_return", task=task.id),
                ],
            )
        )
    return items


@inbox.source(rank=26, dismissible=True)
async def halted_tasks(call: Call) -> list[InboxItem]:
    """Not those that a person stopped, who knows."""
    return [
        await _stuck(call, task, "task_halted", "has halted", action("retry", "dispatch_retry", task=task.id))
        async for task in _mine(call, "halted AND waits ->> 'code' <> 'stopped'")
    ]


@inbox.source(rank=42, dismissible=True)
async def tasks_that_cannot_start(call: Call) -> list[InboxItem]:
    """Nobody has been asked yet, so no receipt speaks for them."""
    return [
        await _stuck(call, task, "task_waiting", "cannot start") async for task in _mine(call, CANNOT_START)
    ]


async def _stuck(call: Call, task: Task, kind: str, words: str, *actions: InboxAction) -> InboxItem:
    assert task.waits
    # So that a dismissal does not hide the next time that the same happens.
    bout = await call.db.fetchval(
        "SELECT max(place) FROM task_history WHERE task = $1 AND kind NOT IN ('amended', 'nudged')", task.id
    )
    return InboxItem(
        id=f"{kind}:{task.id}:{task.waits.code}:{bout}",
        kind=kind,
        title=f"{task.name} {words}",
        code=task.waits.code,
        reason=task.waits.reason,
        values=_about(task),
        member=task.assignee,
        room=task.id,
        text=task.title,
        since=task.moved_at,
        actions=[*actions, action("cancel", "worklist_close", task=task.id)],
    )
