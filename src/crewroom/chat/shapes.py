"""What the chat verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.files import File
from crewroom.kernel.shapes import Output


class Room(Output):
    id: str
    kind: Literal["group", "direct", "task", "mail"]
    """A task's room has the task's id, and holds its comments. A mail thread has a room too."""
    name: str
    """For a DM, its members' handles."""
    topic: str
    private: bool
    members: list[str]
    creator: str
    lead: str | None
    """The agent that takes messages addressed to nobody. Null means the first one that can."""
    lead_answers: bool
    """When false, agents answer only if asked by name."""
    folders: dict[str, str]
    """Where its agents work, by computer. On any other, each works in a folder of its own."""
    project: str | None
    """The project that it is bound to. Its agents then work in copies of that, and `folders` is not used."""
    figure: str | None
    """The model of the 3D avatar that stands for its agents."""
    archived: bool
    guarded: bool
    """It holds a stranger's words, so its agents use no tool without a person's approval."""


class RoomView(Room):
    """A room, and where you stand in it."""

    joined: bool
    last_seq: int
    read_seq: int
    unread: int
    """Messages after `read_seq`, thread replies included and deleted ones not. Posting reads a room."""
    mentions: int
    """How many of those mention you, counted up to 100."""


class Reaction(Output):
    emoji: str
    members: list[str]


class Mention(Output):
    member: str
    """A handle, or `all`."""
    text: str
    """As it was typed, with its @."""


class Notice(Output):
    """Lets a client say a notice in its own language. The message's `text` has it in English."""

    code: str
    values: dict[str, str]


class Message(Output):
    id: str
    room: str
    seq: int
    author: str
    text: str
    kind: Literal["message", "notice"]
    notice: Notice | None
    thread: str | None
    """The id of the message whose thread this is in."""
    mentions: list[Mention]
    attachments: list[File]
    reactions: list[Reaction]
    replies: int
    repliers: list[str]
    last_reply_at: datetime | None
    pinned_by: str | None
    turn: str | None
    """The turn in which an agent wrote it."""
    nonce: str | None
    via: str | None
    """The outside assistant or chat platform through which its author sent it."""
    parallel: bool
    """Its author asks for subagents."""
    version: int
    """Rises with every change to the message."""
    created_at: datetime
    edited_at: datetime | None
    deleted: bool


def is_outsider(author: str) -> bool:
    """A mail's author is its sender's address, and no handle has an @."""
    return "@" in author


class Hint(Output):
    """Told only to the author."""

    code: Literal["unknown_mention", "not_in_room"]
    member: str
    message: str


class Edited(Output):
    message: str


class RoomGone(Output):
    room: str


class ReadersChanged(Output):
    room: str
    joined: list[str]
    left: str | None


class ReadMark(Output):
    room: str
    last_seq: int
    read_seq: int
    unread: int
    mentions: int


class Typing(Output):
    room: str
    thread: str | None
    member: str


ROOM_UPDATED = EventType("room.updated", Room)
ROOM_LEFT = EventType("room.left", RoomGone)
READERS_CHANGED = EventType("room.readers_changed", ReadersChanged, local=True)
"""Of a private room only."""
GUARD_CHANGED = EventType("room.guard_changed", Room, local=True)
ROOM_READ = EventType("room.read", ReadMark)
MESSAGE_POSTED = EventType("message.posted", Message)
MESSAGE_UPDATED = EventType("message.updated", Message)
MESSAGE_EDITED = EventType("message.edited", Edited, local=True)
TYPING = EventType("chat.typing", Typing, passing=True)
