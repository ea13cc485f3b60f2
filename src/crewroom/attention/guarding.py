"""What follows when a room takes in a stranger's words, and when a person vouches for them."""

from crewroom.agents import conversations, turns
from crewroom.attention import ending
from crewroom.chat import rooms
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import GUARD_CHANGED, Room
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.verbs import verb

_GUARDED = "A mail came that is not trusted, so the agent starts again without its tools."
_TRUSTED = "The thread is trusted now, so the agent starts again with its tools."


@reacts_to(GUARD_CHANGED)
async def start_afresh(change: Change, room: Room) -> None:
    """An engine is set up for one side of the guard, and its conversation may hold the crew's memory."""
    for turn in await turns.select(change, "live AND room = $1", room.id):
        await ending.defer(change, turn, "guard", _GUARDED if room.guarded else _TRUSTED)
    for (agent,) in await change.db.fetch("SELECT agent FROM conversations WHERE room = $1", room.id):
        await conversations.forget(change, agent, room.id)


@verb("room_trust", risk="always_confirm")
async def trust(call: Call, args: WhichRoom) -> Room:
    """Give the agent its tools and memory in a guarded mail thread, until an untrusted mail comes."""
    room = await rooms.for_member(call, args.room, lock=True)
    rooms.require_joined(call, room)
    return await rooms.guard(call, room, on=False)
