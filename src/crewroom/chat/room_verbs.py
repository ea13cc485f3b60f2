"""Verbs that create, list and set up rooms."""

from typing import Annotated

from pydantic import AfterValidator, Field

from crewroom.chat import membership, rooms, unread
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import Room, RoomView
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput
from crewroom.kernel.shapes import Input, Line, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle


def _without_hash(typed: str) -> str:
    if not (name := typed.lstrip("#＃ ")):
        raise ValueError("a room needs a name")
    return name


RoomName = Annotated[Name, AfterValidator(_without_hash)]


class CreateRoom(Input):
    name: RoomName
    members: list[Handle] = Field(default=[], max_length=membership.MOST_AT_ONCE)
    """You join too."""
    private: bool = False
    topic: Line = ""


class OpenDirect(Input):
    member: Handle


class UpdateRoom(WhichRoom):
    name: RoomName | None = None
    topic: Line | None = None
    lead: Handle | None = None
    """The agent that takes messages addressed to nobody. Null means the first one that can."""
    lead_answers: bool | None = None
    archived: bool | None = None


class Rooms(Output):
    rooms: list[RoomView]


@verb("room_create", risk="normal", audience="everyone", listed_in="chat")
async def create_room(call: Call, args: CreateRoom) -> Room:
    """Create a public or private room."""
    me = call.caller.handle
    invited = [member.handle for member in await members.all_named(call, args.members)]
    room = await rooms.insert(call, "group", args.name, me, private=args.private)
    if room is None:
        raise rooms.name_taken(args.name)
    room = await membership.add(call, room, [me, *invited])
    return await rooms.update(call, room, topic=args.topic) if args.topic else room


@verb("room_direct", risk="safe", audience="everyone")
async def open_direct(call: Call, args: OpenDirect) -> Room:
    """Get your DM with a member, starting it if there is none."""
    me = call.caller.handle
    pair = sorted({me, (await members.named(call, args.member)).handle})
    key = " ".join(pair)
    if room := await rooms.insert(call, "direct", ", ".join(pair), me, private=True, key=key):
        return await membership.add(call, room, pair)
    (row,) = await call.db.fetch(
        f"SELECT {rooms.COLUMNS} FROM rooms WHERE kind = 'direct' AND name_key = $1", key
    )
    return Room(**row)


@verb("room_list", risk="safe", audience="everyone")
async def list_rooms(call: Call, args: Nothing) -> Rooms:
    """List your rooms and DMs with their unread counts, and the public rooms that you could join."""
    rows = await call.db.fetch(
        f"""
        SELECT {rooms.COLUMNS}, joined, last_seq, read_seq, unread, mentions
        FROM rooms, {unread.STANDING} WHERE kind IN ('group', 'direct') AND may_read(rooms, $2, $3)
        ORDER BY created_at
        """,
        call.caller.handle,
        *rooms.reader_of(call),
    )
    return Rooms(rooms=[RoomView(**row) for row in rows])


@verb("room_get", risk="safe", audience="members")
async def get_room(call: Call, args: WhichRoom) -> RoomView:
    """Get one room with your unread counts. A task's room is in no list, and has the task's id."""
    room = await rooms.for_member(call, args.room)
    mark = await unread.standing(call, call.caller.handle, room.id)
    joined = call.caller.handle in room.members
    return RoomView(**dict(room), **mark.model_dump(exclude={"room"}), joined=joined)


@verb("room_update", risk="normal")
async def update_room(call: Call, args: UpdateRoom) -> Room:
    """Change a room's name, topic or lead agent, or archive it. What is left out stays as it is."""
    room = await rooms.for_member(call, args.room, lock=True)
    rooms.require_joined(call, room)
    if room.kind == "direct":
        raise BadInput("direct_room", "A DM has no name, topic or lead. Create a private room instead.")
    if room.kind == "task":
        raise BadInput("task_room", "This room belongs to a task. Change the task instead.")
    if room.kind == "mail":
        raise BadInput(
            "mail_room", "This room belongs to a mail thread. Archive or delete the thread instead."
        )
    columns = args.model_dump(exclude={"room", "lead"}, exclude_none=True)
    if args.name:
        columns["name_key"] = rooms.name_key(args.name)
    if args.given("lead"):
        columns["lead"] = args.lead and await _agent_in(call, room, args.lead)
    return await rooms.update(call, room, **columns)


async def _agent_in(call: Call, room: Room, handle: str) -> str:
    member = await members.named(call, handle)
    if member.kind != "agent" or member.handle not in room.members:
        raise BadInput("bad_lead", f"The lead must be an agent in #{room.name}. Add one, or pick another.")
    return member.handle
