"""One run of an event's instruction: a notice in its room, and an ordinary request."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from crewroom.attention import commanding, requests
from crewroom.calendar import instructions
from crewroom.calendar.store import Stored
from crewroom.chat import messages, rooms
from crewroom.chat.shapes import Message, Notice, Room
from crewroom.kernel.calls import Change
from crewroom.kernel.ids import new_id
from crewroom.people import members

LATE_AFTER = timedelta(minutes=2)
NO_FAULT = ("still_running", "stopped")

_WHY_NOT = {
    "still_running": "The run before had not ended, perhaps because the agent's computer is asleep.",
    "stopped": "The request that this follows up was stopped.",
    "room_archived": "Its room is archived. Bring the room back, or pick another.",
    "asker_removed": "It ran for someone who has left. Save the event again to run it in your own name.",
    "asker_not_in_room": "It ran for someone who has left its room. Pick another room, and save it again.",
    "agent_removed": "Its agent was removed. Invite another agent to the event.",
    "agent_not_in_room": "Its agent is no longer in its room. Add the agent, or pick another room.",
    "not_allowed": commanding.REFUSED,
}


@dataclass(frozen=True, slots=True)
class Occasion:
    title: str
    asker: str
    author: str
    follows: str | None = None
    due_at: datetime | None = None
    late: bool = False
    missed: int = 0


async def start(change: Change, event: Stored, occasion: Occasion) -> str:
    """The caller holds the event's lock. Returns the id of the run, which says why if it could not start."""
    room = await rooms.locked(change, event.room or "")
    if code := await _obstacle(change, event, room, occasion):
        return await _record_failure(change, event, occasion, code)
    codes = {agent: await _obstacle_for(change, event, room, occasion, agent) for agent in event.agents}
    able = [agent for agent, code in codes.items() if code is None]
    if not able:
        worst = min(filter(None, codes.values()), key=lambda code: code in NO_FAULT)
        return await _record_failure(change, event, occasion, worst)
    notice = await _announce(change, event, occasion, able)
    request = occasion.follows or await requests.create(change, room.id, occasion.asker, notice)
    for agent, code in codes.items():
        if code is None:
            await requests.ask(change, request, agent, "event", room.id, notice)
        elif code not in NO_FAULT:
            await requests.turn_down(change, request, agent, "event", notice, code, _WHY_NOT[code])
    if occasion.follows:
        await requests.record_handoff(change, request, notice, able)
    await requests.publish(change, request)
    return await _record(change, event, occasion, notice, request, None)


async def _obstacle(change: Change, event: Stored, room: Room, occasion: Occasion) -> str | None:
    if occasion.follows and await change.db.fetchval(
        "SELECT stopped_at IS NOT NULL FROM requests WHERE id = $1"
        " AND NOT EXISTS (SELECT FROM turns WHERE request = $1 AND started_at > stopped_at)",
        occasion.follows,
    ):
        return "stopped"
    for handle in {occasion.asker, occasion.author} - {*event.agents}:
        if not (await members.named(change, handle, removed_too=True)).active:
            return "asker_removed"
    if room.archived:
        return "room_archived"
    return "asker_not_in_room" if room.private and occasion.asker not in room.members else None


async def _obstacle_for(
    change: Change, event: Stored, room: Room, occasion: Occasion, agent: str
) -> str | None:
    if not (await members.named(change, agent, removed_too=True)).active:
        return "agent_removed"
    if agent not in room.members:
        return "agent_not_in_room"
    if not await instructions.may_command(change, agent, occasion.asker, occasion.author):
        return "not_allowed"
    is_busy = await change.db.fetchval(
        "SELECT true FROM asks JOIN calendar_runs USING (request, message) WHERE event = $1 AND agent = $2",
        *(event.id, agent),
    )
    return "still_running" if is_busy else None


async def _announce(change: Change, event: Stored, occasion: Occasion, agents: list[str]) -> Message:
    values = {"event": event.id, "title": occasion.title, "instruction": event.instruction}
    opening = f"“{occasion.title}”, from the calendar"
    if occasion.due_at:
        values["due"] = occasion.due_at.isoformat()
        due = f"{event.series().wall(occasion.due_at):%a %Y-%m-%d %H:%M} {event.timezone}"
        opening += f", is late. It was due at {due}" if occasion.late else f", is due now, at {due}"
    if occasion.late:
        values["late"] = "true"
    if occasion.missed:
        values["missed"] = str(occasion.missed)
        opening += f". Earlier runs that were missed: {occasion.missed}"
    return await messages.store(
        change,
        event.room or "",
        occasion.author,
        f"{opening}.\n\n{event.instruction}",
        notice=Notice(code="event_run", values=values | {"agents": " ".join(agents)}),
        in_absence=True,
    )


async def _record_failure(change: Change, event: Stored, occasion: Occasion, code: str) -> str:
    """The same failure again is counted on the row before, so a week asleep is one row."""
    same: str | None = await change.db.fetchval(
        """
        UPDATE calendar_runs SET (due_at, missed, created_at) = ($3, missed + 1 + $4, clock_timestamp())
        WHERE code = $2 AND version = $5 AND $3::timestamptz IS NOT NULL
            AND id = (SELECT id FROM calendar_runs WHERE event = $1 ORDER BY created_at DESC LIMIT 1)
        RETURNING id
        """,
        *(event.id, code, occasion.due_at, occasion.missed, event.version),
    )
    return same or await _record(change, event, occasion, None, None, code)


async def _record(
    change: Change,
    event: Stored,
    occasion: Occasion,
    notice: Message | None,
    request: str | None,
    code: str | None,
) -> str:
    run_id = new_id("run")
    await change.db.execute(
        """
        INSERT INTO calendar_runs (
            id, event, version, room, due_at, late, missed, asker, message, seq, request, code, reason
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
        """,
        *(run_id, event.id, event.version, event.room),
        *(occasion.due_at, occasion.late, occasion.missed, occasion.asker),
        *(notice and notice.id, notice and notice.seq, request, code, code and _WHY_NOT[code]),
    )
    return run_id
