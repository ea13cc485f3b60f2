"""The gate: an agent's message is stored only if the agent was shown everything said before it.

A lane is a room's own line, or one of its threads. For each agent and lane, a mark is the last message
that was handed over with no gap before it. Marks are checked under the room's lock.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crewroom.chat import messages
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Caller, Change
from crewroom.kernel.refusals import Conflict

# Bytes rather than characters, because they follow the count of tokens in any script.
PROMPT_BYTES = 300_000
# An engine cuts a long tool result short, and the cut part would count as shown.
TOOL_RESULT_BYTES = 30_000
OWED_ON_JOINING = 200
OWED_ON_RESTART = 30

# What surrounds a message's text, roughly, in a prompt and in a verb's answer.
_WRAPPING_IN_A_PROMPT = 100
_WRAPPING_IN_JSON = 450
_OWN_TOKEN = "token"


@dataclass(frozen=True)
class Lane:
    agent: str
    room: str
    thread: str | None
    viewer: str
    """Which of the agent's minds is shown things: its conversation in some room, or its own token."""
    turn: str | None = None
    """Set when that is a turn's own call."""

    @classmethod
    def of(cls, caller: Caller, room: str, thread: str | None = None) -> "Lane":
        if caller.turn:
            return cls(caller.handle, room, thread, caller.turn.room, caller.turn.id)
        return cls(caller.handle, room, thread, _OWN_TOKEN)

    @classmethod
    def at_home(cls, agent: str, room: str, thread: str | None = None) -> "Lane":
        """As the agent's conversation in this very room sees it."""
        return cls(agent, room, thread, room)

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.agent, self.room, self.thread or "", self.viewer


class Held(Conflict):
    commits = True

    def __init__(self, unseen: list[Message]) -> None:
        super().__init__(
            "held",
            "Not posted: others have spoken since you last looked. "
            "Read the unseen messages, then post again if yours is still needed.",
            unseen=[message.model_dump(mode="json") for message in unseen],
        )


def _mark(lane: str) -> str:
    return f"""(
        SELECT coalesce(max(seq), 0) FROM gate_marks
        WHERE agent = $1 AND room = $2 AND lane = {lane} AND viewer IN ($4, '')
    )"""


_SAID = "notice IS NULL AND NOT deleted"
# A thread's first message is in the room's own line, and is owed in the thread unless it was seen there.
_PAST_THE_MARK = f"""
    SELECT id, seq, author, text, attachments FROM messages
    WHERE room = $2 AND lane = $3 AND seq > {_mark("$3")} AND {_SAID}
    UNION ALL
    SELECT id, seq, author, text, attachments FROM messages
    WHERE id = $3 AND seq > greatest({_mark("$3")}, {_mark("''")}) AND {_SAID}
"""


async def first_unseen(change: Change, lane: Lane, besides: Sequence[Message] = ()) -> int | None:
    seq: int | None = await change.db.fetchval(
        f"SELECT seq FROM ({_PAST_THE_MARK}) new WHERE author <> $1 AND seq <> ALL ($5) ORDER BY seq LIMIT 1",
        *lane.key,
        [message.seq for message in besides],
    )
    return seq


async def _page(
    change: Change, lane: Lane, order: str, most_bytes: int, wrapping: int, after: int = 0
) -> list[Message]:
    """As many messages past the mark as fit, and at least one, taken from one end."""
    return await messages.select(
        change,
        f"""
        id = ANY (ARRAY(
            SELECT id FROM (
                SELECT id, row_number() OVER so_far AS place,
                    sum(octet_length(text) + octet_length(attachments::text) + {wrapping}) OVER so_far AS size
                FROM (
                    SELECT * FROM ({_PAST_THE_MARK}) owed
                    WHERE seq > $5 ORDER BY seq {order} LIMIT {most_bytes // wrapping}
                ) new
                WINDOW so_far AS (ORDER BY seq {order})
            ) sized WHERE size <= {most_bytes} OR place = 1
        )) ORDER BY seq
        """,
        *lane.key,
        after,
    )


async def page_after(change: Change, lane: Lane, seq: int) -> list[Message]:
    """The oldest page past both the mark and `seq`. The mark stays until the page is known to be shown."""
    return await _page(change, lane, "ASC", PROMPT_BYTES, _WRAPPING_IN_A_PROMPT, seq)


async def catch_up(change: Change, lane: Lane, *, in_a_prompt: bool) -> list[Message]:
    """Hand over the oldest page of what is past the mark."""
    most_bytes = PROMPT_BYTES if in_a_prompt or lane.viewer == _OWN_TOKEN else TOOL_RESULT_BYTES
    wrapping = _WRAPPING_IN_A_PROMPT if in_a_prompt else _WRAPPING_IN_JSON
    page = await _page(change, lane, "ASC", most_bytes, wrapping)
    if page:
        await advance(change, lane, page[-1].seq)
    return page


@dataclass(frozen=True)
class Opening:
    """What a turn starts from."""

    new: list[Message]
    mark_before: int
    left_out: bool
    """More was new than any model could take in, and the oldest of it is excused."""


async def open_turn(change: Change, lane: Lane) -> Opening:
    page = await _page(change, lane, "DESC", PROMPT_BYTES, _WRAPPING_IN_A_PROMPT)
    left_out = await first_unseen(change, lane, besides=page) is not None
    before = page[0].seq - 1 if left_out else await mark(change, lane)
    if page:
        await advance(change, lane, page[-1].seq)
    return Opening(page, before, left_out)


async def check(change: Change, lane: Lane) -> None:
    if await first_unseen(change, lane) is not None:
        page = await catch_up(change, lane, in_a_prompt=False)
        raise Held([message for message in page if message.author != lane.agent])


async def handed_over(change: Change, lane: Lane, page: Sequence[Message]) -> None:
    """Record a page that was read, oldest first. It may mix the room's own line and its threads."""
    by_thread: defaultdict[str | None, list[Message]] = defaultdict(list, {None: [], lane.thread: []})
    for message in page:
        by_thread[message.thread].append(message)
    roots = {message.id: message for message in by_thread[None]}
    for thread, replies in by_thread.items():
        shown = [roots[thread], *replies] if thread in roots else replies
        gap = await first_unseen(change, replace(lane, thread=thread), besides=shown)
        if reached := [message.seq for message in shown if gap is None or message.seq < gap]:
            await advance(change, replace(lane, thread=thread), max(reached))


async def advance(change: Change, lane: Lane, seq: int) -> None:
    await change.db.execute(
        """
        INSERT INTO gate_marks AS old (agent, room, lane, viewer, seq, turn) VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (workspace_id, agent, room, lane, viewer) DO UPDATE
        SET seq = greatest(old.seq, $5), turn = coalesce($6, old.turn),
            seq_before = CASE WHEN $6 IS NULL OR $6 = old.turn THEN old.seq_before ELSE old.seq END
        """,
        *(*lane.key, seq, lane.turn),
    )


async def mark(change: Change, lane: Lane) -> int:
    seq: int = await change.db.fetchval(f"SELECT {_mark('$3')}", *lane.key)
    return seq


async def take_back(change: Change, lane: Lane, seq: int) -> None:
    """What follows `seq` may never have reached the model, or has changed since it did."""
    await change.db.execute(
        "UPDATE gate_marks SET seq = least(seq, $5) WHERE (agent, room, lane, viewer) = ($1, $2, $3, $4)",
        *lane.key,
        seq,
    )


async def take_back_calls(change: Change, agent: str, turn: str) -> None:
    """The same for all that a turn's reads and holds were answered with, in any room or thread."""
    await change.db.execute(
        "UPDATE gate_marks SET seq = seq_before WHERE agent = $1 AND turn = $2 AND seq > seq_before",
        agent,
        turn,
    )


async def excuse_old_history(change: Change, room: str, agents: list[str], owed: int) -> None:
    """An agent that joins an old room, or starts afresh in one, owes its recent history and not all of it."""
    await change.db.execute(
        """
        INSERT INTO gate_marks AS old (agent, room, lane, viewer, seq)
        SELECT handle, $1, '', '', seq FROM members, (
            SELECT seq FROM messages WHERE room = $1 AND lane = '' ORDER BY seq DESC OFFSET $3 LIMIT 1
        ) excused WHERE handle = ANY ($2) AND kind = 'agent'
        ON CONFLICT (workspace_id, agent, room, lane, viewer) DO UPDATE
        SET seq = greatest(old.seq, excluded.seq)
        """,
        room,
        agents,
        owed,
    )
