"""What a verb is given: the node, who is calling, and a transaction in their workspace."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, cast

from crewroom.kernel import events
from crewroom.kernel.database import Db, Pool, transaction
from crewroom.kernel.doorbell import Doorbell
from crewroom.kernel.events import EVENT_TYPES, Data, Event, EventType
from crewroom.kernel.ids import is_task
from crewroom.kernel.rate_limits import RateLimits
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.kernel.tallies import Tallies

Role = Literal["owner", "admin", "member"]
MemberKind = Literal["person", "agent"]
Part = TypeVar("Part")


@dataclass(frozen=True, slots=True)
class TurnScope:
    """The turn that an agent is calling from. It narrows what the agent may read."""

    id: str
    request: str
    room: str
    thread: str | None
    model: str | None
    """What it may call through the gateway. None for a vendor's engine."""
    purpose: str
    may_spawn: bool = False
    """Whether subagents are on offer to it."""
    guarded: bool = False
    has_figure: bool = False
    may_use_desktop: bool = False

    @property
    def task(self) -> str | None:
        return self.room if is_task(self.room) else None


@dataclass(frozen=True, slots=True)
class ConnectionScope:
    """What a person allowed the outside assistant that is calling for them."""

    id: str
    name: str
    may_approve: bool
    private_memory: bool


@dataclass(frozen=True, slots=True)
class Caller:
    workspace: str
    handle: str
    kind: MemberKind
    role: Role = "member"
    token: str | None = None
    """The id of the stored token that was presented."""
    owner: str | None = None
    """Set when an agent's owner holds the token of an agent that an engine runs."""
    turn: TurnScope | None = None
    connection: ConnectionScope | None = None
    via: str | None = None
    """The chat platform from which a person writes through a bot."""
    address: str = field(default="", compare=False)
    by_cookie: bool = field(default=False, compare=False)

    @property
    def readers(self) -> list[str]:
        """All of these must be in a private room: such a token is no way into others' talk with the agent."""
        return [self.handle, self.owner] if self.owner else [self.handle]

    @property
    def is_admin(self) -> bool:
        return self.role != "member"


class Node:
    """One server process. All that it holds can be lost without harm."""

    def __init__(self, settings: Settings, pool: Pool) -> None:
        self.settings = settings
        self.pool = pool
        self.keys = Keys(settings.secret_key)
        self.doorbell = Doorbell(settings, self.keys)
        self.rate_limits = RateLimits(settings.rate_limits == "on")
        self.tallies = Tallies()
        self.draining = False
        self._parts: dict[object, object] = {}

    def part(self, kind: Callable[["Node"], Part]) -> Part:
        """The node's one instance of a higher package's in-memory state, made on first use."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast(Part, self._parts[kind])

    @asynccontextmanager
    async def change(self, workspace: str) -> AsyncIterator["Change"]:
        """A transaction of the server's own, with no caller."""
        async with transaction(self.pool, workspace) as db:
            change = Change(self, workspace, db, [])
            yield change
            signals = [event for event in change.emitted if EVENT_TYPES[event.type].passing]
            lasting = [event for event in change.emitted if not EVENT_TYPES[event.type].passing]
            if lasting:
                await events.append(db, lasting)
        if lasting:
            self.doorbell.ring(workspace)
        for signal in dict.fromkeys(signals):
            self.doorbell.ring(workspace, signal)

    def signal(self, workspace: str, kind: EventType[Data], data: Data, *, room: str | None = None) -> None:
        self.doorbell.ring(workspace, Event(kind.name, data.model_dump_json(), room))


@dataclass(slots=True)
class Change:
    """One transaction in one workspace, and the events that commit with it."""

    node: Node
    workspace: str
    db: Db
    emitted: list[Event]

    async def emit(
        self,
        kind: EventType[Data],
        data: Data,
        *,
        room: str | None = None,
        only_for: str | None = None,
        subject: str | None = None,
    ) -> None:
        if not kind.local:
            self.emitted.append(Event(kind.name, data.model_dump_json(), room, only_for, subject))
        for reaction in _REACTIONS[kind.name]:
            await reaction(self, data)

    def by(self, caller: Caller) -> "Call":
        return Call(self.node, self.workspace, self.db, self.emitted, caller)


@dataclass(slots=True)
class Call(Change):
    """A member's transaction. Most verbs take this."""

    caller: Caller


@dataclass(frozen=True, slots=True)
class Visit:
    """Taken by a verb that waits on something slow, and so must not hold a transaction throughout."""

    node: Node
    caller: Caller
    progress: Callable[[str], Awaitable[None]] | None = field(default=None, kw_only=True)
    """Tells a client that asked for it how the wait is going."""

    @asynccontextmanager
    async def call(self) -> AsyncIterator[Call]:
        async with self.node.change(self.caller.workspace) as change:
            yield change.by(self.caller)


@dataclass(frozen=True, slots=True)
class Guest:
    """Taken by a verb that needs no sign-in."""

    node: Node
    address: str
    credential: str = field(default="", repr=False)
    verb: str = ""
    on_operators_network: bool = False


Reaction = Callable[[Change, Data], Awaitable[None]]
_REACTIONS: defaultdict[str, list[Reaction[Any]]] = defaultdict(list)


def reacts_to(kind: EventType[Data]) -> Callable[[Reaction[Data]], Reaction[Data]]:
    """Lets a higher package act on a lower one's event, in the same transaction."""

    def register(reaction: Reaction[Data]) -> Reaction[Data]:
        _REACTIONS[kind.name].append(reaction)
        return reaction

    return register
