"""Every way in which a turn ends, and what becomes of its receipts. The caller holds the room's lock."""

from typing import Literal

from crewroom.agents import approvals, conversations, steps, turns
from crewroom.agents.shapes import Turn
from crewroom.attention import prompts, requests, starting
from crewroom.chat import gate, messages
from crewroom.chat.shapes import Notice
from crewroom.kernel.calls import Change

MOST_LAPSES = 3
REMOVED = "It was removed or taken out of the room, or the room was archived."


async def finish(
    change: Change,
    turn: Turn,
    state: Literal["answered", "passed", "failed", "cancelled"],
    code: str | None = None,
    reason: str | None = None,
) -> None:
    if state == "passed" or (state == "answered" and turn.purpose == "answer"):
        await take_up_what_was_shown(change, turn)
    # A stop can overtake a turn's first prompt, or the one that follows a hold.
    elif state == "failed" or turn.state == "starting" or turn.holds:
        await show_again(change, turn)
    await _close(change, turn, state, code, reason)
    await requests.conclude(change, "turn = $1", turn.id, state=state, code=code, reason=reason)


async def dismiss(change: Change, turn: Turn) -> None:
    await finish(change, turn, "cancelled", "removed", REMOVED)


async def lapse(change: Change, turn: Turn) -> None:
    """Its computer lost it. What it was asked goes back in the queue, a few times."""
    reason = "Its computer stopped in the middle of the turn."
    await show_again(change, turn)
    await _close(change, turn, "lapsed", "lapsed", reason)
    await requests.conclude(
        change,
        "turn = $1 AND lapses + 1 >= $2",
        *(turn.id, MOST_LAPSES),
        state="failed",
        code="lapsed",
        reason=f"Its computer stopped in mid-turn {MOST_LAPSES} times. Check it, and try again.",
    )
    await change.db.execute("UPDATE asks SET lapses = lapses + 1 WHERE turn = $1", turn.id)
    await _requeue(change, turn)


async def defer(change: Change, turn: Turn, code: str, reason: str) -> None:
    """It cannot go on now, through no fault of its own. What it was asked waits for another turn."""
    await show_again(change, turn)
    await _close(change, turn, "deferred", code, reason)
    await _requeue(change, turn)


async def follow_its_agent(change: Change, turn: Turn) -> None:
    await defer(change, turn, "moved", "The agent was moved to another computer.")


async def _requeue(change: Change, turn: Turn) -> None:
    """The engine may remember an answer that never arrived, and would then see nothing left to say."""
    changed = await steps.count_changes(change, turn)
    for note in [prompts.CUT_SHORT, *([prompts.HALF_DONE] if changed else [])]:
        await change.db.execute(
            "UPDATE asks SET note = note || $2 WHERE turn = $1 AND position($2 IN note) = 0", turn.id, note
        )
    await requests.requeue(change, "turn = $1", turn.id)


async def take_up_what_was_shown(change: Change, turn: Turn) -> None:
    """A request that the agent read during its turn has had its answer, and wakes it no second time."""
    await starting.take_up(change, turn)


async def show_again(change: Change, turn: Turn) -> None:
    mark = await change.db.fetchval("SELECT mark_before FROM turns WHERE id = $1", turn.id)
    await gate.take_back(change, starting.lane_of(turn), mark)
    await gate.take_back_calls(change, turn.agent, turn.id)


async def _close(
    change: Change,
    turn: Turn,
    state: Literal["answered", "passed", "failed", "cancelled", "lapsed", "deferred"],
    code: str | None,
    reason: str | None,
) -> None:
    if state not in ("answered", "passed"):
        await conversations.revoke_token(change, turn)
    await approvals.close(change, "turn = $1", turn.id, state="withdrawn")
    await steps.abandon_running(change, turn)
    await report_silent_changes(change, turn)
    await turns.move(change, turn, state, reason=code, detail=reason, revise_prompt=None)


async def report_silent_changes(change: Change, turn: Turn) -> None:
    count = await steps.count_changes(change, turn)
    if not count or await messages.select(change, "turn = $1 AND room = $2 LIMIT 1", turn.id, turn.room):
        return
    calls = "1 tool call" if count == 1 else f"{count} tool calls"
    await messages.store(
        change,
        turn.room,
        turn.agent,
        f"@{turn.agent} made {calls} that may have changed something, and left no reply. See its steps.",
        thread=turn.thread,
        notice=Notice(code="silent_changes", values={"agent": turn.agent, "count": str(count)}),
        turn=turn.id,
    )
