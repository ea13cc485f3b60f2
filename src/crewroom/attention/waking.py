"""Who wakes for a message. It is decided in the message's own transaction, so no request is ever lost."""

from crewroom.agents import conversations, turns
from crewroom.agents.shapes import AGENT_UPDATED, WORK_MOVED
from crewroom.attention import asking, budgets, floor, requests, silences, steering, triage
from crewroom.attention.shapes import Cause
from crewroom.attention.silences import Silence
from crewroom.chat import messages, posting, rooms
from crewroom.chat.shapes import (
    MESSAGE_EDITED,
    MESSAGE_POSTED,
    MESSAGE_UPDATED,
    ROOM_UPDATED,
    Edited,
    Message,
    Room,
)
from crewroom.kernel.calls import Change, reacts_to
from crewroom.kernel.ids import is_mail
from crewroom.kernel.shapes import Done
from crewroom.people.handles import EVERYONE


@reacts_to(MESSAGE_POSTED)
async def wake(change: Change, message: Message) -> None:
    # A mail thread has rules of its own.
    if message.notice or is_mail(message.room):
        return
    rows = await change.db.fetch(
        "SELECT handle FROM rooms JOIN agents ON handle = ANY (members)"
        " WHERE rooms.id = $1 ORDER BY array_position(members, handle)",
        message.room,
    )
    if not (agents := [row["handle"] for row in rows]):
        return
    # A running turn may have to be steered, even if nobody wakes.
    await change.emit(WORK_MOVED, Done())
    room = await rooms.locked(change, message.room)
    if message.author in agents:
        await _for_an_agent(change, room, message, [each for each in agents if each != message.author])
    elif silence := await _for_a_person(change, room, message, agents):
        await silences.record(change, message, silence)


async def _for_an_agent(change: Change, room: Room, message: Message, others: list[str]) -> None:
    request = await _request_behind(change, message)
    addressed = _addressed(room, message, others)
    opens_it = request is None
    if request is None:
        if not addressed:
            return
        request = await requests.create(change, room.id, message.author, message)
    # "Done" can be the right answer to each round of a review, and those have a bound of their own.
    if addressed or room.kind != "task":
        await budgets.count_repeat(change, request, message)
    if not addressed:
        return
    await _ask_the_addressed(change, request, room, message, addressed)
    if opens_it:
        return
    await requests.record_handoff(change, request, message, addressed)
    if not message.turn:
        # An external agent's reply is its turn, and the only moment at which a circle of them can be seen.
        await budgets.charge_turn(change, request, addressed[0])


async def _for_a_person(change: Change, room: Room, message: Message, agents: list[str]) -> Silence | None:
    if addressed := _addressed(room, message, agents):
        request = await requests.create(change, room.id, message.author, message)
        await _ask_the_addressed(change, request, room, message, addressed)
        return None
    agent = None if message.mentions else await _last_agent_in_thread(change, message, agents)
    cause: Cause = "thread"
    if not agent:
        if (await posting.mentioned(change, message.text)).unknown:
            return "unknown_mention"
        if message.mentions:
            return "for_others"
        if not room.lead_answers:
            return "by_name_only"
        if await triage.is_set_up(change):
            await triage.enqueue(change, await requests.create(change, room.id, message.author, message))
            return None
        cause, agent = "lead", await asking.lead_of(change, room, message.author)
    if agent is None:
        return "no_lead"
    request = await requests.create(change, room.id, message.author, message)
    await asking.together(change, request, message, [agent], cause)
    return None


def _named(message: Message) -> list[str]:
    return list(dict.fromkeys(mention.member for mention in message.mentions))


def _addressed(room: Room, message: Message, agents: list[str]) -> list[str]:
    if room.kind == "direct":
        return agents
    named = [each for each in _named(message) if each in agents]
    return list(dict.fromkeys([*named, *agents])) if EVERYONE in _named(message) else named


async def _ask_the_addressed(
    change: Change, request: str, room: Room, message: Message, addressed: list[str]
) -> None:
    if room.kind == "direct":
        await asking.together(change, request, message, addressed, "direct")
    elif EVERYONE not in _named(message):
        await asking.together(change, request, message, addressed, "mention")
    # Within a round everyone gets the floor anyway, and a round for each speaker would multiply.
    elif await floor.is_circling(change, request, message):
        named = [each for each in addressed if each in _named(message)]
        await asking.together(change, request, message, named, "mention")
    else:
        await asking.in_turn(change, request, message, addressed, "floor", circles=True)


async def _last_agent_in_thread(change: Change, message: Message, agents: list[str]) -> str | None:
    """A plan's card counts as its author's word: a reply to it asks for changes."""
    if not message.thread:
        return None
    author: str | None = await change.db.fetchval(
        "SELECT author FROM messages WHERE room = $1 AND (lane = $2 OR id = $2)"
        " AND author = ANY ($3) AND (notice IS NULL OR notice ->> 'code' = 'plan') ORDER BY seq DESC LIMIT 1",
        *(message.room, message.thread, agents),
    )
    return author


async def _request_behind(change: Change, message: Message) -> str | None:
    """The request that an agent's message is charged to, if it is part of one."""
    if message.turn:
        for turn in await turns.select(change, "id = $1 AND live", message.turn):
            return turn.request
        raise conversations.turn_is_over()
    # An external agent has no turns. Its message answers what it was asked, or else the turn that spoke
    # just before it: were each a new request, it could keep another agent talking for ever.
    return await _answered_by(change, message) or await _of_the_turn_before(change, message)


async def _answered_by(change: Change, message: Message) -> str | None:
    # Any notice but an event's asks for a review, which only a verdict answers.
    asked = """
        agent = $1 AND room = $2 AND (thread IS NOT DISTINCT FROM $3 OR message = $3) AND turn IS NULL
        AND NOT EXISTS (SELECT FROM messages WHERE id = asks.message AND notice ->> 'code' <> 'event_run')
    """
    where = (message.author, message.room, message.thread)
    request: str | None = await change.db.fetchval(
        f"SELECT request FROM asks WHERE {asked} ORDER BY place DESC", *where
    )
    if request:
        await requests.conclude(change, asked, *where, state="answered")
    return request


async def _of_the_turn_before(change: Change, message: Message) -> str | None:
    """Only a person's word in between makes a fresh start. That of another program does not."""
    request: str | None = await change.db.fetchval(
        """
        SELECT request FROM turns JOIN (
            SELECT turn, created_at FROM messages
            WHERE room = $1 AND seq < $3 AND seq > $3 - 200 AND $2 IN (lane, id)
                AND author <> $4 AND notice IS NULL
                AND (turn IS NOT NULL OR author NOT IN (SELECT handle FROM agents))
            ORDER BY seq DESC LIMIT 1
        ) previous ON previous.turn = turns.id AND created_at > now() - interval '5 minutes'
        """,
        *(message.room, message.thread or "", message.seq, message.author),
    )
    return request


@reacts_to(MESSAGE_UPDATED)
async def drop_asks_of_a_deleted_message(change: Change, message: Message) -> None:
    if message.deleted:
        await floor.call_off(change, "message = $1", message.id)
        for request in await requests.select(change, "message = $1", message.id):
            await triage.call_off(change, request.id, requests.DELETED)
        await requests.drop_deleted(change, "message = $1 AND turn IS NULL", message.id)


@reacts_to(MESSAGE_EDITED)
async def show_an_edit_to_live_turns(change: Change, edited: Edited) -> None:
    """An order can be edited into its opposite while an agent is carrying it out."""
    message = await messages.by_id(change, edited.message)
    for turn in await turns.select(
        change,
        "live AND room = $1 AND (thread IS NOT DISTINCT FROM $2 OR thread = $3) AND agent <> $4",
        *(message.room, message.thread, message.id, message.author),
    ):
        if turn.thread == message.thread and await change.db.fetchval(
            "SELECT mark_before < $2 OR id IN (SELECT turn FROM asks WHERE message = $3)"
            " FROM turns WHERE id = $1",
            *(turn.id, message.seq, message.id),
        ):
            await steering.rewind(change, turn, message.seq - 1)
        else:
            await steering.tell_of_an_edit(change, turn, message)
        await change.emit(WORK_MOVED, Done())


async def look_at_open_requests_again(change: Change, _changed: object) -> None:
    await change.emit(WORK_MOVED, Done())


reacts_to(ROOM_UPDATED)(look_at_open_requests_again)
reacts_to(AGENT_UPDATED)(look_at_open_requests_again)
