"""Posting a message, for people and agents alike."""

import asyncio

from pydantic import Field

from crewroom.chat import attachments, gate, membership, mentions, messages, rooms
from crewroom.chat.gate import Lane
from crewroom.chat.mentions import Mentions
from crewroom.chat.messages import Text
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import TYPING, Hint, Message, Room, Typing
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.files import File
from crewroom.kernel.ids import is_subagent
from crewroom.kernel.refusals import BadInput, Conflict
from crewroom.kernel.shapes import Done, Id
from crewroom.kernel.verbs import verb
from crewroom.people.handles import EVERYONE

MOST_ATTACHMENTS = 20
_MOST_HINTS = 5
_PARSED_INLINE = 2_000


class Post(WhichRoom):
    text: Text
    """Markdown. It may be empty only if there are attachments."""
    thread: Id | None = None
    """A message's id, to reply in its thread. In a turn, the default is where you were asked."""
    attachments: list[Id] = Field(default=[], max_length=MOST_ATTACHMENTS)
    """The ids of uploaded files."""
    nonce: Id | None = None
    """Comes back on the message, so that a client can match it to the one that it already shows."""
    parallel: bool = False
    """Asks the agents that it wakes to use subagents."""


class Posted(Message):
    hints: list[Hint]


class StartTyping(WhichRoom):
    thread: Id | None = None


@verb("chat_post", risk="safe", audience="everyone")
async def post_message(call: Call, args: Post) -> Posted:
    """Post a message. An agent that has not seen all that was said is refused with `held`, and shown it."""
    if not args.text.strip() and not args.attachments:
        raise empty_message()
    unreadable_dm = await _own_direct_room(call, args)
    room = unreadable_dm or await rooms.for_member(call, args.room, lock=True)
    rooms.require_open(room)
    turn = call.caller.turn
    if args.thread:
        thread: str | None = (await messages.thread_root(call, room.id, args.thread)).id
    else:
        thread = turn.thread if turn and turn.room == room.id else None
    files = tuple([await attachments.for_member(call, file) for file in dict.fromkeys(args.attachments)])
    room = await membership.add(call, room, [call.caller.handle])
    if call.caller.kind == "agent" and not unreadable_dm:
        await gate.check(call, Lane.of(call.caller, room.id, thread))
    return await say(
        call, room, args.text, thread=thread, files=files, nonce=args.nonce, parallel=args.parallel
    )


async def say(
    call: Call,
    room: Room,
    text: str,
    *,
    thread: str | None,
    files: tuple[File, ...] = (),
    nonce: str | None = None,
    parallel: bool = False,
) -> Posted:
    """Store a message that has passed the gate, with the room locked."""
    caller = call.caller
    # A subagent speaks to its parent alone.
    named = Mentions() if caller.turn and is_subagent(caller.turn.room) else await mentioned(call, text)
    handles = list(dict.fromkeys(each.member for each in named.known if each.member != EVERYONE))
    if caller.kind == "person" and not room.private:
        room = await membership.add(call, room, handles)
    elif handles and room.kind == "task" and not room.private:
        # Few people are in a task's room, and an agent that names one must reach them.
        people = await call.db.fetch(
            "SELECT handle FROM members WHERE handle = ANY ($1) AND kind = 'person'", handles
        )
        room = await membership.add(call, room, [row["handle"] for row in people])
    message = await messages.store(
        call,
        room.id,
        caller.handle,
        text,
        thread=thread,
        mentions=named.known,
        attachments=files,
        turn=caller.turn.id if caller.turn else None,
        nonce=nonce,
        parallel=parallel,
        via=caller.connection or caller.via,
    )
    if caller.kind == "agent":
        await gate.advance(call, Lane.of(caller, room.id, thread), message.seq)
    absent = [handle for handle in handles if handle not in room.members]
    return Posted(**dict(message), hints=_hints(named.unknown, absent))


async def mentioned(change: Change, text: str) -> Mentions:
    if not mentions.may_mention(text):
        return Mentions()
    rows = await change.db.fetch("SELECT handle, name FROM members WHERE active")
    known = mentions.spellings((row["handle"], row["name"]) for row in rows)
    if len(text) > _PARSED_INLINE:
        return await asyncio.to_thread(mentions.find, text, known)
    return mentions.find(text, known)


def empty_message() -> BadInput:
    return BadInput("empty_message", "A message needs some text or an attachment.")


def _hints(unknown: tuple[str, ...], absent: list[str]) -> list[Hint]:
    hints = [
        Hint(
            code="unknown_mention", member=word, message=f"Nobody here is called @{word}. Check the spelling."
        )
        for word in unknown
    ] + [
        Hint(code="not_in_room", member=handle, message=f"@{handle} is not in this room, and was not told.")
        for handle in absent
    ]
    return hints[:_MOST_HINTS]


async def _own_direct_room(call: Call, args: Post) -> Room | None:
    """From a turn elsewhere, an agent may write to its DM but not read it, so this is its gate."""
    caller = call.caller
    if caller.turn is None or args.thread or await rooms.find(call, args.room):
        return None
    if not await call.db.fetchval(
        "SELECT true FROM rooms WHERE id = $1 AND kind = 'direct' AND $2 = ANY (members)",
        args.room,
        caller.handle,
    ):
        return None
    room = await rooms.locked(call, args.room)
    if await gate.first_unseen(call, Lane.at_home(caller.handle, room.id)) is not None:
        raise Conflict(
            "unread_elsewhere",
            "Not posted: that DM has messages that you have not seen, and they cannot be shown in this room. "
            "You will be woken there.",
        )
    return room


@verb("chat_typing", risk="safe", audience="members")
async def start_typing(call: Call, args: StartTyping) -> Done:
    """Show the room that you are typing. Repeat it every few seconds while you are."""
    room = await rooms.for_member(call, args.room)
    thread = (await messages.thread_root(call, room.id, args.thread)).id if args.thread else None
    await call.emit(TYPING, Typing(room=room.id, thread=thread, member=call.caller.handle), room=room.id)
    return Done()
