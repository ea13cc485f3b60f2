"""A turn's final text, on its way through the gate. The caller holds the room's lock throughout."""

from crewroom.agents import steps, turns
from crewroom.agents.shapes import Turn
from crewroom.attention import attaching, budgets, ending, news, prompts, starting, steering
from crewroom.attention.shapes import MAIL_ANSWERED, FinalText
from crewroom.chat import gate, messages, posting
from crewroom.chat.gate import Lane
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Change

HOLDS_BEFORE_A_THREAD = 3
MOST_HOLDS = 8
# After these, what keeps changing no longer holds a turn up.
MOST_HOLDS_FOR_NEWS = 3

# Held turns retry one at a time in a lane, so that holds do not chain. A slow one loses its place.
NEXT_TO_RETRY = """
    state = 'held' AND NOT EXISTS (
        SELECT FROM turns other
        WHERE other.live AND other.room = turns.room AND other.thread IS NOT DISTINCT FROM turns.thread AND (
            (other.state = 'running' AND other.holds > 0 AND other.moved_at > now() - interval '30 s')
            OR (other.state = 'held' AND (other.moved_at, other.id) < (turns.moved_at, turns.id))
        )
    )
"""


# A turn that retries a lost one must not say again what that one had posted.
_POSTED_SO_FAR = """
    notice IS NULL AND turn = ANY (ARRAY(
        SELECT id FROM turns WHERE request = $2 AND agent = $3
            AND (id = $1 OR state IN ('lapsed', 'failed', 'deferred'))
    ))
"""


def _is_marker(text: str, marker: str) -> bool:
    return text.strip(" \n`*_.。\"'").casefold() == marker


async def deliver(change: Change, room: Room, turn: Turn, final_text: str) -> None:
    if turn.purpose == "compact":
        return await ending.finish(change, turn, "answered")
    text = final_text.strip()
    if _is_marker(text, prompts.KEEP):
        text = await change.db.fetchval("SELECT held_text FROM turns WHERE id = $1", turn.id)
    posted = await messages.select(change, _POSTED_SO_FAR, turn.id, turn.request, turn.agent)
    said_here = [
        budgets.essence(each.text) for each in posted if (each.room, each.thread) == (room.id, turn.thread)
    ]
    if room.kind == "mail":
        # What it posted there was for its owner, and was not mailed.
        said_here, posted = [], [each.model_copy(update={"attachments": []}) for each in posted]
    has_words = bool(text) and not _is_marker(text, prompts.PASS) and budgets.essence(text) not in said_here
    shared = {file.id for each in posted if each.room == room.id for file in each.attachments}
    files = tuple(
        file for file in (await attaching.waiting(change, turn.id)).values() if file.id not in shared
    )
    is_silent = not (has_words or files)
    lane = starting.lane_of(turn)
    # In a task, a turn that says nothing may still deliver code.
    delivers = room.kind == "task" or not is_silent
    if delivers and turn.holds < MOST_HOLDS_FOR_NEWS and await news.missed(change, turn):
        return await _hold(change, turn, lane, text)
    if is_silent:
        return await ending.finish(change, turn, "answered" if posted else "passed")

    blocked = await gate.first_unseen(change, lane) is not None
    if blocked and turn.holds >= HOLDS_BEFORE_A_THREAD and lane.thread is None and room.kind != "mail":
        lane = await _thread_under_the_request(change, turn)
        blocked = await gate.first_unseen(change, lane) is not None
    if blocked:
        return await _hold(change, turn, lane, text)

    await ending.take_up_what_was_shown(change, turn)
    call = change.by(starting.caller_of(change, turn))
    parts = [text[start : start + messages.LONGEST] for start in range(0, len(text), messages.LONGEST)]
    *earlier, last = parts if has_words else [""]
    said = [await posting.say(call, room, part, thread=lane.thread) for part in earlier]
    said.append(await posting.say(call, room, last, thread=lane.thread, files=files))
    if room.kind == "mail":
        await change.emit(MAIL_ANSWERED, FinalText(turn=turn.id, parts=[*said]))
    return await ending.finish(change, turn, "answered")


async def _thread_under_the_request(change: Change, turn: Turn) -> Lane:
    asking = await change.db.fetchval("SELECT message FROM asks WHERE turn = $1 ORDER BY place", turn.id)
    return Lane.at_home(turn.agent, turn.room, asking)


async def _hold(change: Change, turn: Turn, lane: Lane, text: str) -> None:
    await steps.note(change, turn, "held", text)
    await steering.drop_pending(change, turn)
    if turn.holds >= MOST_HOLDS:
        why = "Others kept speaking before it could reply. Its last draft is in its steps. Try again."
        return await ending.finish(change, turn, "failed", "crowded_out", why)
    moved = {} if lane.thread == turn.thread else {"thread": lane.thread, "mark_before": 0}
    await turns.move(change, turn, "held", holds=turn.holds + 1, held_text=text, revise_prompt=None, **moved)
    return None


async def retry(change: Change, turn: Turn) -> None:
    """Show a held turn what it missed, as late as possible so that it misses nothing more."""
    lane = starting.lane_of(turn)
    unseen = await gate.catch_up(change, lane, in_a_prompt=True)
    asked = await starting.take_up(change, turn)
    missed = await news.missed(change, turn)
    for source, each in missed.items():
        await news.confirm(change, turn, source, each)
    prompt = prompts.after_hold(unseen, asked, [each.text for each in missed.values()])
    await steps.note(change, turn, "input", prompt)
    await turns.move(change, turn, "running", revise_prompt=prompt)
