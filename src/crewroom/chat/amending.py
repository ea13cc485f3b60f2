"""Verbs that change a message after it was posted: edit, delete, react and pin."""

from typing import Annotated

from pydantic import StringConstraints

from crewroom.chat import gate, messages, posting, rooms, terms, unread
from crewroom.chat.gate import Lane
from crewroom.chat.messages import Text, WhichMessage
from crewroom.chat.shapes import MESSAGE_EDITED, ROOM_READ, Edited, Message, Room
from crewroom.kernel import events
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.kernel.verbs import verb
from crewroom.people.handles import EVERYONE

MOST_EMOJI = 50
MOST_PINS = 200


class Edit(WhichMessage):
    text: Text


class React(WhichMessage):
    emoji: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=32)]
    on: bool = True
    """False takes your reaction back."""


class Pin(WhichMessage):
    on: bool = True
    """False unpins."""


async def _changeable(call: Call, message_id: str) -> tuple[Room, Message]:
    room, message = await messages.for_member(call, message_id, lock=True)
    rooms.require_open(room)
    if message.deleted:
        raise Conflict("deleted", "That message has been deleted.")
    return room, message


@verb("chat_edit", risk="safe", audience="everyone")
async def edit_message(call: Call, args: Edit) -> Message:
    """Change the text of your own message. An edit wakes nobody."""
    room, old = await _changeable(call, args.message)
    if old.author != call.caller.handle or old.notice:
        raise Forbidden("not_yours", "You can edit only your own messages.")
    if not args.text.strip() and not old.attachments:
        raise posting.empty_message()
    if call.caller.kind == "agent":
        # Otherwise an edit would be a way around the gate.
        await gate.check(call, Lane.of(call.caller, room.id, old.thread))
    named = await posting.mentioned(call, args.text)
    new = await messages.update(
        call,
        old.id,
        "text = $2, mentions = $3, terms = array_to_tsvector($4), edited_at = now()",
        args.text,
        [mention.model_dump() for mention in named.known],
        terms.of_message(args.text, old.attachments),
    )
    await _recount(
        call, room, {each.member for each in old.mentions} ^ {each.member for each in new.mentions}
    )
    await call.emit(MESSAGE_EDITED, Edited(message=new.id))
    return new


@verb("chat_delete", risk="normal", audience="everyone")
async def delete_message(call: Call, args: WhichMessage) -> Message:
    """Delete your own message, or your agent's. An admin may delete any that they can see."""
    room, old = await _changeable(call, args.message)
    if not call.caller.is_admin and not await call.db.fetchval(
        "SELECT true FROM members WHERE handle = $1 AND $2 IN (handle, owner)", old.author, call.caller.handle
    ):
        raise Forbidden("not_yours", "You can delete only your own messages and your agents'.")
    new = await blank(call, old.id)
    await _recount(call, room, {EVERYONE}, unless_read=old.seq)
    return new


async def blank(change: Change, message_id: str) -> Message:
    await change.db.execute("DELETE FROM attachments WHERE message = $1", message_id)
    await events.rewrite(change.db, message_id, {"text": "", "attachments": [], "mentions": []})
    return await messages.update(
        change,
        message_id,
        "deleted = true, text = '', terms = '', mentions = '[]', attachments = '[]', reactions = '[]',"
        " pinned_by = NULL",
    )


async def _recount(call: Call, room: Room, affected: set[str], unless_read: int = 2**63 - 1) -> None:
    """A client cannot work out by itself how an edit or a deletion changes its counts."""
    handles = room.members if EVERYONE in affected else [*affected.intersection(room.members)]
    for mark_holder in await call.db.fetch(
        "SELECT member FROM read_marks WHERE room = $1 AND member = ANY ($2) AND seq < $3",
        *(room.id, handles, unless_read),
    ):
        member = mark_holder["member"]
        await call.emit(
            ROOM_READ, await unread.standing(call, member, room.id), room=room.id, only_for=member
        )


@verb("chat_react", risk="safe", audience="everyone")
async def react(call: Call, args: React) -> Message:
    """Add an emoji reaction to a message, or take yours back. A reaction wakes nobody."""
    _, message = await _changeable(call, args.message)
    me = call.caller.handle
    reactions = {reaction.emoji: reaction.members for reaction in message.reactions}
    before = reactions.get(args.emoji, [])
    if (me in before) == args.on:
        return message
    reactions[args.emoji] = [*before, me] if args.on else [member for member in before if member != me]
    if len(reactions) > MOST_EMOJI:
        raise Conflict("too_many", f"A message takes {MOST_EMOJI} different reactions. Join one of those.")
    kept = [{"emoji": emoji, "members": handles} for emoji, handles in reactions.items() if handles]
    return await messages.update(call, message.id, "reactions = $2", kept)


@verb("chat_pin", risk="normal", audience="everyone")
async def pin(call: Call, args: Pin) -> Message:
    """Pin a message to its room, or unpin it."""
    room, message = await _changeable(call, args.message)
    rooms.require_joined(call, room)
    if (message.pinned_by is not None) == args.on:
        return message
    pins = await call.db.fetchval(
        "SELECT count(*) FROM messages WHERE room = $1 AND pinned_by IS NOT NULL", room.id
    )
    if args.on and pins >= MOST_PINS:
        raise Conflict("too_many", f"A room takes {MOST_PINS} pins. Unpin one first.")
    return await messages.update(call, message.id, "pinned_by = $2", call.caller.handle if args.on else None)
