"""Who is in a room."""

from pydantic import Field

from crewroom.chat import gate, rooms, unread
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import READERS_CHANGED, ROOM_LEFT, ReadersChanged, Room, RoomGone
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.refusals import BadInput, Forbidden
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle
from crewroom.people.shapes import MEMBER_JOINED, MEMBER_UPDATED, WORKSPACE_SET_UP, Member

MOST_AT_ONCE = 2_000


class AddMembers(WhichRoom):
    members: list[Handle] = Field(min_length=1, max_length=MOST_AT_ONCE)


class RemoveMember(WhichRoom):
    member: Handle


async def add(change: Change, room: Room, handles: list[str]) -> Room:
    """The caller holds the room's lock."""
    newcomers = [handle for handle in dict.fromkeys(handles) if handle not in room.members]
    if not newcomers:
        return room
    await unread.start_at_the_end(change, room.id, newcomers)
    await gate.excuse_old_history(change, room.id, newcomers, gate.OWED_ON_JOINING)
    room = await rooms.update(change, room, members=room.members + newcomers)
    if room.private:
        await change.emit(READERS_CHANGED, ReadersChanged(room=room.id, joined=newcomers, left=None))
    return room


async def remove(change: Change, room: Room, handle: str) -> Room:
    if handle not in room.members:
        return room
    if room.private:
        await change.emit(ROOM_LEFT, RoomGone(room=room.id), only_for=handle)
        await change.emit(READERS_CHANGED, ReadersChanged(room=room.id, joined=[], left=handle))
    staying = [member for member in room.members if member != handle]
    return await rooms.update(change, room, members=staying, lead=None if room.lead == handle else room.lead)


async def _group(call: Call, ref: str) -> Room:
    room = await rooms.for_member(call, ref, lock=True)
    if room.kind == "direct":
        raise BadInput("direct_room", "A DM's members are fixed. Create a private room instead.")
    if room.kind == "mail":
        raise BadInput("mail_room", "A mail thread is for its agent and that agent's owner alone.")
    return room


@verb("room_join", risk="normal", audience="members")
async def join(call: Call, args: WhichRoom) -> Room:
    """Join a public room."""
    return await add(call, await _group(call, args.room), [call.caller.handle])


@verb("room_leave", risk="normal", audience="members")
async def leave(call: Call, args: WhichRoom) -> Room:
    """Leave a room. A private one can be entered again only by invitation."""
    return await remove(call, await _group(call, args.room), call.caller.handle)


@verb("room_invite", risk="dangerous", audience="everyone")
async def invite(call: Call, args: AddMembers) -> Room:
    """Add people or agents to a room that you are in. They can then read its whole history."""
    room = await _group(call, args.room)
    rooms.require_joined(call, room)
    return await add(call, room, [member.handle for member in await members.all_named(call, args.members)])


@verb("room_remove", risk="normal")
async def remove_member(call: Call, args: RemoveMember) -> Room:
    """Take a member out of a room. Taking a person out is for the room's creator or an admin."""
    room = await _group(call, args.room)
    rooms.require_joined(call, room)
    member = await members.named(call, args.member, removed_too=True)
    if member.kind == "person" and not (
        call.caller.is_admin or call.caller.handle in (room.creator, member.handle)
    ):
        raise Forbidden("not_yours", "Only the room's creator or an admin can take a person out of it.")
    return await remove(call, room, member.handle)


@reacts_to(WORKSPACE_SET_UP)
async def open_the_first_room(change: Change, owner: Member) -> None:
    if room := await rooms.insert(change, "group", "general", owner.handle, private=False):
        await change.db.execute("UPDATE rooms SET welcomes = true WHERE id = $1", room.id)
        await add(change, room, [owner.handle])


@reacts_to(MEMBER_JOINED)
async def welcome(change: Change, member: Member) -> None:
    for row in await change.db.fetch("SELECT id FROM rooms WHERE welcomes AND NOT archived"):
        await add(change, await rooms.locked(change, row["id"]), [member.handle])


@reacts_to(MEMBER_UPDATED)
async def leave_groups_on_removal(change: Change, member: Member) -> None:
    if member.active:
        return
    for row in await change.db.fetch(
        "SELECT id FROM rooms WHERE kind = 'group' AND $1 = ANY (members) ORDER BY id", member.handle
    ):
        await remove(change, await rooms.locked(change, row["id"]), member.handle)
