"""What a computer reports of a turn, applied once each and in order."""

from crewroom.agents import approvals, conversations, mcp_servers, steps, turns
from crewroom.agents.conversations import Brain
from crewroom.agents.shapes import CONVERSATION_FORGOT, Forgetting, Turn
from crewroom.attention import answering, budgets, ending, limits, steering
from crewroom.chat import messages
from crewroom.chat.shapes import Notice
from crewroom.kernel.calls import Change
from crewroom.kernel.ids import is_subagent
from crewroom.models import ledger
from crewroom.wire.link import Report
from crewroom.wire.mcp import McpState
from crewroom.wire.steps import (
    Answered,
    ApprovalAsked,
    ApprovalWithdrawn,
    Committed,
    Failed,
    SessionKnown,
    Steered,
    Step,
    Usage,
)


async def apply(change: Change, report: Report) -> None:
    room, turn = await turns.locked(change, report.turn)
    if not await turns.accept_report(change, turn.id, report.number):
        return
    progress = report.progress
    if isinstance(progress, Usage):
        # The money was spent even if the turn has ended since.
        await ledger.book(
            change,
            **progress.model_dump(exclude={"type", "key"}),
            key=f"{turn.id}/{progress.key}",
            purpose="turn" if turn.purpose == "answer" else turn.purpose,
            agent=turn.agent,
            request=turn.request,
            turn=turn.id,
            task=room.id if room.kind == "task" else None,
            engine=turn.engine,
        )
        return
    if isinstance(progress, Step) and progress.forgot:
        await change.emit(CONVERSATION_FORGOT, Forgetting(turn=turn, how=progress.forgot))
    if not turn.live:
        # What a stopped tool last printed, or an engine did while its link was down, arrives after the end.
        if isinstance(progress, Step) and progress.status != "running" and await steps.has_room(change, turn):
            await steps.record(change, turn, progress)
            await ending.report_silent_changes(change, turn)
        elif isinstance(progress, Committed):
            await turns.record_commit(change, turn, progress)
        return
    if turn.state == "starting" and not isinstance(progress, SessionKnown | Failed):
        turn = await turns.move(change, turn, "running")
    match progress:
        case SessionKnown():
            await _note_what_answers(change, turn, progress)
        case McpState():
            await mcp_servers.note_state(change, turn.agent, progress)
        case Steered():
            await steering.confirm(change, turn, progress.number)
        case Step():
            if progress.unheard:
                await ending.show_again(change, turn)
            if (await steps.record(change, turn, progress)).position >= steps.MOST_RECORDED:
                why = f"Its engine sent {steps.MOST_RECORDED:,} steps in one turn. Ask for less at a time."
                await ending.finish(change, turn, "failed", "step_limit", why)
            # A model call follows a tool's result. One that only wrote the answer is not thrown away.
            elif progress.kind == "tool" and progress.status != "running":
                await _stop_at_a_cap(change, turn)
        case Committed():
            await turns.record_commit(change, turn, progress)
        case ApprovalAsked():
            await approvals.ask(change, turn, progress)
        case ApprovalWithdrawn():
            await approvals.close(change, "turn = $1 AND key = $2", turn.id, progress.key, state="withdrawn")
        case Answered() if turn.agent not in room.members or room.archived:
            await ending.dismiss(change, turn)
        case Answered() if turn.state == "running":
            await answering.deliver(change, room, turn, progress.text)
        # A subagent's limit is its provider's, and no reason for its agent to rest.
        case Failed(reason="usage_limit") if not is_subagent(room.id):
            await limits.rest(change, turn, progress)
        # The gateway refuses a call past a cap, which the engine can only report as a failure.
        case Failed() if not await _stop_at_a_cap(change, turn):
            await ending.finish(change, turn, "failed", progress.reason, progress.message)


async def _stop_at_a_cap(change: Change, turn: Turn) -> bool:
    if reached := await budgets.reached_in_mid_turn(change, turn.request, turn.agent):
        await ending.defer(change, turn, *reached)
    return reached is not None


async def _note_what_answers(change: Change, turn: Turn, known: SessionKnown) -> None:
    if turn.engine != "managed":
        turn = await turns.amend(
            change, turn, model=known.model or turn.model, engine_version=known.version or None
        )
    now = Brain(
        turn.engine, turn.model if turn.engine == "managed" else known.model or None, turn.engine_version
    )
    before = await conversations.remember(change, turn, known, now)
    if before and now.differs_from(before):
        values = {"agent": turn.agent, "before": str(before), "after": str(now)}
        await messages.store(
            change,
            turn.room,
            turn.agent,
            "@{agent} now runs on {after}. Before, it was {before}.".format_map(values),
            thread=turn.thread,
            notice=Notice(code="brain_changed", values=values),
        )


async def give_up(change: Change, turn_id: str) -> None:
    _, turn = await turns.locked(change, turn_id)
    if turn.live:
        why = "The server could not store what its engine sent. The server's log has the cause. Try again."
        await ending.finish(change, turn, "failed", "crashed", why)
