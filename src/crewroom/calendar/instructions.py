"""Who an instruction wakes, where, in whose name and on which budget. Every edit settles that afresh."""

from crewroom.agents import computers
from crewroom.attention import commanding
from crewroom.calendar.shapes import Attendee
from crewroom.calendar.store import Stored
from crewroom.chat import membership, room_verbs, rooms
from crewroom.chat.room_verbs import OpenDirect
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.people import members

MOST_WAITING = 20
MOST_IN_A_ROW = 20
MOST_AGENTS = 20


async def sign(call: Call, event: Stored, room_ref: str | None) -> None:
    """It runs for whoever changed it last, so that nobody's edit can speak in another's name."""
    # Moving or renaming an event is no yes to an instruction that waits for one.
    unread_from = event.author if event.unconfirmed and call.caller.kind == "person" else None
    event.asker = event.author = event.follows = event.room = None
    event.agents, event.unconfirmed = [], False
    if not event.instruction:
        return
    event.author, event.asker = call.caller.handle, await commanding.asker_behind(call)
    event.agents = await _agents_of(call, event)
    if call.caller.kind == "agent":
        await _limit_an_agent(call, event)
    elif unread_from:
        event.author, event.unconfirmed = unread_from, True
    room = await _room_of(call, event, room_ref)
    event.room = room.id
    if room.private and event.asker not in room.members:
        raise Forbidden(
            "asker_not_in_room", f"@{event.asker} is not in that room. Pick one that they are in."
        )
    if call.caller.kind == "person" and not room.private:
        room = await membership.add(call, room, [event.asker, *event.agents])
    for agent in event.agents:
        if agent not in room.members:
            raise BadInput(
                "agent_not_in_room", f"@{agent} is not in that room. Add it, or pick another room."
            )
        if not await may_command(call, agent, event.asker, event.author):
            raise Forbidden("not_allowed", f"@{agent} cannot be asked. {commanding.REFUSED}")


async def may_command(change: Change, agent: str, *askers: str) -> bool:
    computer = await change.db.fetchval("SELECT computer FROM agents WHERE handle = $1", agent)
    return all([await computers.may_command(change, computer, each) for each in set(askers)])


async def _agents_of(call: Call, event: Stored) -> list[str]:
    rows = await call.db.fetch(
        "SELECT handle FROM members WHERE handle = ANY ($1) AND kind = 'agent' AND active"
        " ORDER BY array_position($1, handle)",
        [each.member for each in event.attendees],
    )
    if not rows and call.caller.kind == "agent":
        event.attendees.append(Attendee(member=call.caller.handle, response="accepted"))
        return [call.caller.handle]
    if not 1 <= len(rows) <= MOST_AGENTS:
        raise BadInput(
            "agent_needed", f"An instruction wakes the agents that attend. Invite 1 to {MOST_AGENTS} of them."
        )
    return [row["handle"] for row in rows]


async def _room_of(call: Call, event: Stored, ref: str | None) -> Room:
    if ref is None and call.caller.turn:
        ref = call.caller.turn.room
    if ref is None and len(event.agents) == 1:
        ref = (await room_verbs.open_direct(call, OpenDirect(member=event.agents[0]))).id
    if ref is None:
        raise BadInput("room_needed", "Several agents attend. Say in which room they are to be asked.")
    room = await rooms.for_member(call, ref, lock=True)
    if room.kind not in ("group", "direct"):
        raise BadInput("wrong_room", "An instruction runs in a group or a DM. Name one in `room`.")
    rooms.require_open(room)
    return room


async def _limit_an_agent(call: Call, event: Stored) -> None:
    """A follow-up runs on the budget of the request that it came from. Any other needs a person's word."""
    caller = call.caller
    await call.db.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"{call.workspace} {caller.handle}"
    )
    waiting = await call.db.fetchval(
        "SELECT count(*) FROM calendar_events WHERE author = $1 AND id <> $2"
        " AND (unconfirmed OR next_run IS NOT NULL AND rrule IS NULL)",
        *(caller.handle, event.id),
    )
    if waiting >= MOST_WAITING:
        raise Conflict(
            "too_many_follow_ups", f"You have {MOST_WAITING} follow-ups waiting already. Delete one first."
        )
    if event.series().repeats or not (caller.turn or await _may_wake_itself(call, event, waiting)):
        asker = await members.named(call, event.asker or caller.handle, removed_too=True)
        event.asker, event.unconfirmed = asker.owner or asker.handle, True
    elif caller.turn:
        event.follows = caller.turn.request


async def _may_wake_itself(call: Call, event: Stored, waiting: int) -> bool:
    """Each time is a new request, so no budget would end a chain that no person has a part in."""
    if event.agents != [call.caller.handle]:
        return False
    in_a_row: int = await call.db.fetchval(
        """
        WITH asked AS (
            SELECT asker, cause, receipts.created_at FROM receipts JOIN requests ON id = request
            WHERE agent = $1
        ) SELECT count(*) FROM asked WHERE asker = $1 AND cause = 'event' AND created_at > (
            SELECT coalesce(max(asked.created_at), '-infinity') FROM asked
            JOIN members ON handle = asker AND kind = 'person'
        )
        """,
        call.caller.handle,
    )
    return in_a_row + waiting < MOST_IN_A_ROW
