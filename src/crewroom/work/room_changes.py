"""What an agent changes in a bound room becomes a task, or is added to the one that it follows up."""

from dataclasses import dataclass

from crewroom.agents import turns
from crewroom.agents.shapes import TURN_COMMITTED, Turn
from crewroom.chat import messages
from crewroom.chat.shapes import Notice
from crewroom.kernel.calls import Change, reacts_to
from crewroom.kernel.refusals import Conflict
from crewroom.wire.steps import Committed
from crewroom.wire.text import shortened
from crewroom.work import (
    adoption,
    claims,
    commissions,
    creating,
    deliveries,
    following,
    projects,
    room_prompts,
    room_turns,
    tasks,
)
from crewroom.work.creating import NewTask
from crewroom.work.room_binding import may_change
from crewroom.work.room_turns import Asking, RoomTurn
from crewroom.work.shapes import SentBack, Task, Wait

CUT_SHORT = Wait(
    code="cut_short",
    reason="The turn ended early, and what it had changed is kept here. Send this to have it finished.",
)
NOT_ALLOWED = Wait(
    code="needs_sending",
    reason="The owner of the project's computer has not allowed this change. Someone who may can send it.",
)
_SINCE = "task = $1 AND started_at > $2"


@dataclass(frozen=True)
class _Made:
    turn: Turn
    begun: RoomTurn
    asking: Asking
    committed: Committed
    allowed: bool

    @property
    def held_back(self) -> Wait | None:
        """Why it is only a draft. An answer that the gate never let through was finished all the same."""
        if not self.allowed:
            return NOT_ALLOWED
        finished = self.turn.state in ("answered", "passed") or self.turn.reason == "crowded_out"
        return None if finished else CUT_SHORT


@reacts_to(TURN_COMMITTED)
async def make_it_a_task(change: Change, turn: Turn) -> None:
    begun, committed = await room_turns.of(change, turn), await turns.committed(change, turn.id)
    if begun is None or committed is None:
        return
    earlier = await tasks.locked(change, begun.task) if begun.task else None
    finishes_a_draft = earlier and (earlier.state, earlier.request) == ("draft", turn.request)
    is_new = committed.commit != begun.commit if earlier else committed.changed
    if not (is_new or finishes_a_draft):
        return
    asking = await room_turns.asking(change, turn, begun)
    project = await projects.by_id(change, begun.project)
    made = _Made(
        turn, begun, asking, committed, await may_change(change, project, turn.agent, *asking.members)
    )
    if earlier and _can_join(earlier, made):
        task: Task | None = await _join(change, earlier, made)
    else:
        task = await _create(change, made, earlier)
    if task:
        await room_turns.settle(change, turn, begun.branch, task.id, committed.commit)


def _can_join(earlier: Task, made: _Made) -> bool:
    if earlier.assignee != made.turn.agent:
        return False
    return earlier.state == "draft" or not (made.held_back or earlier.state in ("merging", "closed"))


async def _create(change: Change, made: _Made, earlier: Task | None) -> Task | None:
    turn, asking = made.turn, made.asking
    origin = await creating.origin_of_a_turn(change, turn.room, turn.thread, turn.request)
    new = NewTask(
        title=asking.title,
        description=shortened(asking.text, messages.LONGEST),
        attachments=asking.files(),
        assignee=turn.agent,
        project=made.begun.project,
        depends_on=[earlier.id] if earlier and earlier.state != "closed" else [],
        origin=origin,
        origin_turn=turn.id,
        request=turn.request,
        branch=made.begun.branch,
    )
    readers = await creating.readers_like(change, turn.room)
    try:
        task = await creating.create(change, asking.asker, new, readers=readers, draft=True)
    except Conflict as full:
        text = f"The change could not become a task. {full.message} It is kept on the branch {new.branch}."
        notice = Notice(code="change_kept", values={"branch": made.begun.branch})
        await messages.store(change, turn.room, turn.agent, text, thread=turn.thread, notice=notice)
        return None
    await creating.show_card(change, task, turn.room, turn.thread, turn.agent)
    return await _send_on(change, task, made)


async def _join(change: Change, task: Task, made: _Made) -> Task:
    asker, more = made.asking.asker, made.asking.text
    await adoption.adopt(change, made.turn.request, task)
    delivery = await deliveries.latest(change, task)
    # Its own conversation may have changed the task's branch since the chat turn began.
    overtaken = task.state != "draft" and (
        task.state in ("active", "on_hold")
        or (delivery is not None and delivery.commit != made.begun.commit)
        or bool(delivery and await claims.select(change, _SINCE, task.id, delivery.created_at))
    )
    if task.state == "delivered":
        reason = shortened(more, 16_000) or "It was changed in chat."
        task = await deliveries.send_back(change, task, SentBack(cause="asked", by=asker, reason=reason))
    parts = [task.description, more * (more not in task.description)]
    parts += [room_prompts.fold_in(made.committed.commit)] * overtaken
    task = await tasks.update(
        change,
        task,
        description=shortened("\n\n".join(filter(None, parts)), messages.LONGEST),
        attachments=made.asking.files(besides=task.attachments),
        branch=task.branch if overtaken else made.begun.branch,
        halted=False,
        waits=None,
    )
    await commissions.share_attachments(change, task, asker)
    if task.state != "draft":
        await commissions.freeze(change, task, asker)
        # Fresh retries and a fresh budget are for a person to give, not for their assistant.
        if not await change.db.fetchval(
            "SELECT true FROM messages WHERE id = ANY ($1) AND connection IS NOT NULL",
            [message.id for message in made.asking.said],
        ):
            task = await following.go_ahead(change, task, asker)
    if task.request != made.turn.request:
        await creating.show_card(change, task, made.turn.room, made.turn.thread, made.turn.agent)
    return await tasks.update(change, task) if overtaken else await _send_on(change, task, made)


async def _send_on(change: Change, task: Task, made: _Made) -> Task:
    turn = made.turn
    if made.held_back:
        await tasks.note(
            change, task, "kept", turn.agent, made.held_back.reason, commit=made.committed.commit
        )
        return await tasks.update(change, task, waits=made.held_back)
    if task.state == "draft":
        task = await creating.send(change, task, made.asking.asker)
    task, claim, _ = await claims.take(change, task, turn.agent)
    said = await messages.select(
        change, "turn = $1 AND room = $2 AND notice IS NULL ORDER BY seq DESC LIMIT 1", turn.id, turn.room
    )
    unsaid = await change.db.fetchval("SELECT held_text FROM turns WHERE id = $1", turn.id)
    answer = said[0].text if said else unsaid or ""
    return await deliveries.receive(change, task, claim, answer, turn=turn.id, committed=made.committed)
