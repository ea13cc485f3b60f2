"""Verbs that read history and search it."""

from itertools import accumulate
from typing import Annotated, TypeVar

from pydantic import Field, StringConstraints

from crewroom.chat import gate, messages, rooms, search, terms
from crewroom.chat.gate import Lane
from crewroom.chat.messages import WhichMessage
from crewroom.chat.rooms import RoomRef, WhichRoom
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call
from crewroom.kernel.shapes import Id, Input, Output, Position
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle

Limit = Annotated[int, Field(ge=1, le=200)]
Listed = TypeVar("Listed", bound=Output)
_END = 2**63 - 1


class Read(WhichRoom):
    after: Position | None = None
    """A `seq`: read the page that follows it."""
    before: Position | None = None
    """A `seq`: read the page that precedes it."""
    limit: Limit = 50
    thread: Id | None = None
    """Read only this message's thread."""
    top_level: bool = False
    """Leave out replies in threads."""


class Messages(Output):
    messages: list[Message]


class Page(Messages):
    more: bool
    """Whether there are more in the direction of reading: later ones with `after`, else earlier ones."""
    root: Message | None
    """When a thread was asked for, the message that it hangs off."""


class Search(Input):
    query: Annotated[str, StringConstraints(max_length=1_000)]
    limit: Limit = 30
    room: RoomRef | None = None
    author: Handle | None = None


@verb("chat_read", risk="safe", audience="everyone")
async def read_messages(call: Call, args: Read) -> Page:
    """Read a room's messages, oldest first. With neither `after` nor `before`, the newest page."""
    room = await rooms.for_member(call, args.room)
    root = await messages.thread_root(call, room.id, args.thread) if args.thread else None
    lane = [root.id] if root else [""] if args.top_level else []
    forward = args.after is not None
    found = await messages.select(
        call,
        f"room = $1 AND seq > $2 AND seq < $3 {'AND lane = $5' if lane else ''}"
        f" ORDER BY seq {'ASC' if forward else 'DESC'} LIMIT $4",
        *(room.id, args.after or 0, _END if args.before is None else args.before, args.limit + 1, *lane),
    )
    nearest = fitting_a_model(call, found[: args.limit])
    page = sorted(nearest, key=lambda message: message.seq)
    if call.caller.kind == "agent":
        thread, shown = (root.id, [root, *page]) if root else (None, page)
        await gate.handed_over(call, Lane.of(call.caller, room.id, thread), shown)
    return Page(messages=page, more=len(found) > len(page), root=root)


def fitting_a_model(call: Call, found: list[Listed]) -> list[Listed]:
    if not (call.caller.turn or call.caller.connection):
        return found
    sizes = accumulate(len(each.model_dump_json().encode()) for each in found)
    return found[: max(1, sum(size <= gate.TOOL_RESULT_BYTES for size in sizes))]


@verb("chat_get", risk="safe", audience="everyone")
async def get_message(call: Call, args: WhichMessage) -> Message:
    """Get one message by its id."""
    _, message = await messages.for_member(call, args.message)
    return message


@verb("chat_search", risk="safe", audience="everyone")
async def search_messages(call: Call, args: Search) -> Messages:
    """Find messages that have all of these words, in the rooms that you may read, newest first."""
    room = (await rooms.for_member(call, args.room)).id if args.room else None
    author = (await members.named(call, args.author, removed_too=True)).handle if args.author else None
    if not (query := terms.query_for(args.query)):
        return Messages(messages=[])
    found = await search.newest(call, query, room, author, args.limit)
    return Messages(messages=fitting_a_model(call, found))


@verb("chat_pins", risk="safe", audience="everyone")
async def list_pins(call: Call, args: WhichRoom) -> Messages:
    """List a room's pinned messages, oldest first."""
    room = await rooms.for_member(call, args.room)
    return Messages(
        messages=await messages.select(call, "room = $1 AND pinned_by IS NOT NULL ORDER BY seq", room.id)
    )
