"""What the people verbs return, and their events."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from crewroom.kernel.calls import MemberKind, Role
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Done, Output


class Workspace(Output):
    id: str
    slug: str
    name: str


class Member(Output):
    id: str
    handle: str
    kind: MemberKind
    role: Role
    name: str
    title: str
    emoji: str
    """Shown when there is no avatar."""
    avatar: str | None
    """A file's id."""
    owner: str | None
    """The person who answers for an agent."""
    active: bool
    """False once removed. Their messages stay."""
    online: bool
    """A person or an external agent has a socket open; another agent's computer is awake."""


class Presences(Output):
    """In place of a `presence.changed` for each, when many come or go at once in a large workspace."""

    online: list[str]
    offline: list[str]


class Presence(Output):
    member: str
    online: bool


class Token(Output):
    id: str
    member: str
    kind: Literal["session", "api"]
    name: str
    created_at: datetime
    expires_at: datetime | None
    current: bool
    """The token that this call was made with."""


class Invitation(Output):
    id: str
    inviter: str
    role: Role
    uses_left: int
    created_at: datetime
    expires_at: datetime


class SessionChange(Output):
    """Makes the HTTP surface set the cookie, or clear it when `cookie` is empty."""

    cookie: str = Field(default="", exclude=True)
    done: bool = True


WORKSPACE_UPDATED = EventType("workspace.updated", Workspace)
MEMBER_JOINED = EventType("member.joined", Member)
MEMBER_UPDATED = EventType("member.updated", Member)
PRESENCE_CHANGED = EventType("presence.changed", Presence, passing=True)
PRESENCES_CHANGED = EventType("presence.many_changed", Presences, passing=True)
PRESENCE_MOVED = EventType("presence.moved", Done, passing=True, internal=True)
TOKENS_REVOKED = EventType("tokens.revoked", Done, passing=True, internal=True)
WORKSPACE_SET_UP = EventType("workspace.set_up", Member, passing=True, internal=True)
