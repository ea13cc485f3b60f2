"""What the computer verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.agents.pod_shapes import Pod
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output
from crewroom.wire.link import ComputerFacts

Side = Literal["computer", "server"]


class Computer(Output):
    id: str
    name: str
    owner: str | None
    """Null for the built-in one, which admins manage."""
    online: bool
    revoked: bool
    facts: ComputerFacts | None
    """Null until it has connected once."""
    version: str | None
    """Of Crewroom on it."""
    upgrade: Side | None
    """Which side is too old for the other, if that kept it from connecting."""
    last_seen: datetime | None
    replaced_at: datetime | None
    """When a second daemon with its credential last took over from one that was running."""
    may_place: list[str]
    """Who, besides its owner, may put agents on it. `all` means everyone."""
    may_command: list[str]
    """Who, besides its owner, may ask those agents for things and approve their tool calls."""
    max_turns: int
    start_gap_ms: int
    desktop_control: bool
    """Whether its agents may see and use its screen."""
    pod: Pod | None
    """Null unless it is an agent's pod."""


class ComputerView(Computer):
    """A computer, and what you may do with it."""

    yours: bool
    can_place: bool
    desktop_allowed: bool
    """False if the operator keeps the built-in computer's desktop shut."""


class ComputerChanged(Output):
    computer: str


COMPUTER_UPDATED = EventType("computer.updated", ComputerChanged, passing=True)
COMPUTER_REVOKED = EventType("computer.revoked", ComputerChanged)
