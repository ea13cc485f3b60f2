"""Telling a running turn what has been said since it began. The caller holds the room's lock."""

from crewroom.agents import computers, steps, turns
from crewroom.agents.shapes import Turn
from crewroom.attention import floor, news, prompts, requests, starting
from crewroom.chat import gate, messages
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Change
from crewroom.wire.link import Steer

# More than this waits for the gate, which hands over a page at a time.
MOST_PER_TURN = 100
_MOST_FROM_OTHER_THREADS = 5

STEERABLE = "state IN ('starting', 'running') AND purpose = 'answer'"
BEHIND_THE_ROOM = "looked_at < (SELECT last_seq FROM rooms WHERE id = room)"


async def prepare(change: Change, turn: Turn) -> None:
    """What asks the agent, or comes from a person, goes in whole. Other talk earns one nudge."""
    lane = starting.lane_of(turn)
    (told,) = await change.db.fetch(
        """
        SELECT count(*) AS count, count(source) AS news,
            greatest($2, max(through) FILTER (WHERE pending)) AS through,
            max(after) FILTER (WHERE through IS NULL AND source IS NULL) AS nudged_at,
            (SELECT looked_at FROM turns WHERE id = $1), (SELECT last_seq FROM rooms WHERE id = $3)
        FROM steers WHERE turn = $1
        """,
        *(turn.id, await gate.mark(change, lane), turn.room),
    )
    await turns.amend(change, turn, looked_at=told["last_seq"])
    if told["count"] - told["news"] >= MOST_PER_TURN:
        return
    waiting = await change.db.fetch(
        "SELECT message FROM asks WHERE (agent, room) = ($1, $2) AND turn IS NULL AND note = '' AND seq > $3"
        f" AND {floor.MAY_BE_TAKEN_EARLY} AND {requests.NOT_PAUSED}",
        *(turn.agent, turn.room, min(told["through"], told["looked_at"])),
    )
    asked = {row["message"] for row in waiting}
    new = await gate.page_after(change, lane, told["through"])
    by_others = [message for message in new if message.author != turn.agent]
    elsewhere = await messages.select(
        change,
        "id = ANY ($1) AND lane <> $2 AND seq > $3 ORDER BY seq LIMIT $4",
        *(list(asked), turn.thread or "", told["looked_at"], _MOST_FROM_OTHER_THREADS),
    )
    through = None
    if any(message.id in asked for message in by_others) or await _from_a_person(change, turn, by_others):
        text, through = prompts.steer(new, asked, elsewhere), new[-1].seq
    elif elsewhere:
        text = prompts.steer([], asked, elsewhere)
    elif by_others and told["nudged_at"] != told["through"]:
        text = prompts.NUDGE
    else:
        return
    await change.db.execute(
        "INSERT INTO steers (turn, number, text, after, through) VALUES ($1, $2, $3, $4, $5)",
        *(turn.id, told["count"] + 1, text, told["through"], through),
    )


async def _from_a_person(change: Change, turn: Turn, new: list[Message]) -> bool:
    people = await change.db.fetch(
        "SELECT handle FROM members WHERE kind = 'person' AND handle = ANY ($1)",
        [each.author for each in new],
    )
    return any([await computers.may_command(change, turn.computer, row["handle"]) for row in people])


async def pending(change: Change, turn_ids: list[str]) -> list[Steer]:
    rows = await change.db.fetch(
        "SELECT turn, number, text FROM steers WHERE turn = ANY ($1) AND pending ORDER BY number", turn_ids
    )
    return [Steer(**row) for row in rows]


async def cuts_a_wait_short(change: Change, turn_id: str) -> bool:
    """A steer is shown only once the running tool returns. It may reach the computer just after that, so
    it gets a second chance, and no more: an engine that cannot be steered would never wait again."""
    return bool(
        await change.db.fetch(
            "UPDATE steers SET waits_cut = waits_cut + 1"
            " WHERE turn = $1 AND pending AND text <> $2 AND waits_cut < 2 RETURNING true",
            *(turn_id, prompts.NUDGE),
        )
    )


async def confirm(change: Change, turn: Turn, number: int) -> None:
    """Only now that the model has it does a steer count as shown."""
    steer = await change.db.fetchrow(
        "UPDATE steers SET pending = false, shown = true WHERE turn = $1 AND number = $2 AND pending"
        " RETURNING text, after, through, source, mark, receipt",
        *(turn.id, number),
    )
    if steer is None:
        return
    await steps.note(change, turn, "input", steer["text"])
    if steer["source"]:
        told = news.News(steer["mark"], steer["text"], steer["receipt"])
        await news.confirm(change, turn, steer["source"], told)
    lane = starting.lane_of(turn)
    if steer["through"] and await gate.mark(change, lane) >= steer["after"]:
        await gate.advance(change, lane, steer["through"])
        await starting.take_up(change, turn)


async def steered_by(change: Change, message: Message) -> list[str]:
    """The agents that were shown it in the middle of a turn."""
    rows = await change.db.fetch(
        """
        SELECT DISTINCT agent FROM steers JOIN (
            SELECT id, agent, thread FROM turns WHERE room = $1 AND started_at < $2
            ORDER BY started_at DESC LIMIT 500
        ) recent ON recent.id = turn
        WHERE shown AND thread IS NOT DISTINCT FROM $3 AND after < $4 AND through >= $4 AND agent <> $5
        ORDER BY agent
        """,
        *(message.room, message.created_at, message.thread, message.seq, message.author),
    )
    return [row["agent"] for row in rows]


async def drop_pending(change: Change, turn: Turn) -> None:
    await news.take_back(change, turn)
    await change.db.execute("UPDATE steers SET pending = false WHERE turn = $1 AND pending", turn.id)


async def tell_of_an_edit(change: Change, turn: Turn, message: Message) -> None:
    """For a message from before the turn. To rewind that far would show it all that was said since, again."""
    if turn.state == "held" or turn.purpose != "answer" or not await _from_a_person(change, turn, [message]):
        return
    await change.db.execute(
        "INSERT INTO steers (turn, number, text, after)"
        " SELECT $1, count(*) + 1, $2, 0 FROM steers WHERE turn = $1 HAVING count(*) - count(source) < $3",
        *(turn.id, prompts.edited(message), MOST_PER_TURN),
    )


async def rewind(change: Change, turn: Turn, seq: int) -> None:
    """What follows `seq` has changed, so a steer on its way no longer counts as showing it."""
    await gate.take_back(change, starting.lane_of(turn), seq)
    await change.db.execute("UPDATE steers SET through = NULL WHERE turn = $1 AND through > $2", turn.id, seq)
    if turn.state != "held" and turn.purpose == "answer":
        await prepare(change, turn)


async def prune(change: Change, most: int) -> int:
    """Of an ended turn's steers, only `steered_by` reads anything: which messages were shown."""
    count: int = await change.db.fetchval(
        """
        WITH spent AS (
            SELECT ctid AS place, shown AND through IS NOT NULL AS read_later FROM steers
            WHERE (text <> '' OR through IS NULL)
                AND (SELECT ended_at FROM turns WHERE id = turn) < now() - interval '1 day'
            LIMIT $1 FOR UPDATE SKIP LOCKED
        ), emptied AS (
            UPDATE steers SET text = '', receipt = NULL
            WHERE ctid = ANY (ARRAY(SELECT place FROM spent WHERE read_later))
        ), deleted AS (
            DELETE FROM steers WHERE ctid = ANY (ARRAY(SELECT place FROM spent WHERE NOT read_later))
        ) SELECT count(*) FROM spent
        """,
        most,
    )
    return count
