"""What a removed person set going ends with their account. Tasks stay on the board."""

from crewroom.agents import turns
from crewroom.attention import ending, floor, requests
from crewroom.chat import rooms
from crewroom.kernel.calls import Change, reacts_to
from crewroom.kernel.ids import is_task
from crewroom.people.shapes import MEMBER_UPDATED, Member

_ASKER_REMOVED = "Whoever asked was removed from the workspace."
_OWNER_REMOVED = "Its owner was removed, so it is paused. An admin can resume it."


@reacts_to(MEMBER_UPDATED)
async def stop_what_they_started(change: Change, member: Member) -> None:
    if member.kind != "person" or member.active:
        return
    for room, request in await change.db.fetch(
        "SELECT DISTINCT asks.room, request FROM asks JOIN requests ON requests.id = request"
        " WHERE asker = $1 ORDER BY 1, 2",
        member.handle,
    ):
        if not is_task(room):
            await _cancel(change, room, request)
    theirs = "live AND agent IN (SELECT handle FROM members WHERE owner = $1) ORDER BY room"
    for found in await turns.select(change, theirs, member.handle):
        _, turn = await turns.locked(change, found.id)
        if turn.live:
            await ending.defer(change, turn, "agent_paused", _OWNER_REMOVED)


async def _cancel(change: Change, room: str, request: str) -> None:
    here = "request = $1 AND room = $2"
    await rooms.locked(change, room)
    await floor.call_off(change, "request = $1", request)
    await requests.conclude(
        change,
        f"{here} AND turn IS NULL",
        request,
        room,
        state="cancelled",
        code="asker_removed",
        reason=_ASKER_REMOVED,
    )
    for found in await turns.select(change, f"live AND {here}", request, room):
        _, turn = await turns.locked(change, found.id)
        await ending.finish(change, turn, "cancelled", "asker_removed", _ASKER_REMOVED)
