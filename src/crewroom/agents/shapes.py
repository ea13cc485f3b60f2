"""What the agent, computer, turn and approval verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Done, Output
from crewroom.people.shapes import Member
from crewroom.wire.steps import Forgot, Risk, StepStatus

Engine = Literal["managed", "claude", "codex", "acp", "external"]
Autonomy = Literal["manual", "auto", "full"]
TurnState = Literal[
    "starting", "running", "held", "answered", "passed", "failed", "cancelled", "lapsed", "deferred"
]
ApprovalState = Literal["pending", "allowed", "denied", "withdrawn"]


class Agent(Member):
    engine: Engine
    model: str | None
    """Null leaves the choice to a vendor's engine."""
    command: str | None
    """For `acp`: `gemini`, `opencode`, `cursor` or a command line. Null means the first one installed."""
    persona: str
    computer: str | None
    autonomy: Autonomy
    capabilities: list[str]
    max_concurrent_tasks: int | None
    """Null means 2 or, for an external agent, no limit."""
    paused: bool
    stand_in: str | None
    """The agent that takes over its requests during a usage limit."""
    stand_in_model: str | None
    """The model that it uses during a usage limit. This is tried before `stand_in`."""
    limited_until: datetime | None
    """When its model's last usage limit ends, or ended."""


class Conversation(Output):
    """An agent's engine conversation in one room."""

    agent: str
    room: str
    folder: str
    resume_command: str
    """Opens it in a terminal. Empty for the managed engine."""
    updated_at: datetime


class Turn(Output):
    id: str
    request: str
    agent: str
    room: str
    thread: str | None
    purpose: Literal["answer", "compact"]
    state: TurnState
    """The first three are live. After `lapsed` or `deferred`, another turn takes its work up."""
    reason: str | None
    detail: str | None
    engine: Engine
    engine_version: str | None
    model: str | None
    computer: str
    holds: int
    guarded: bool
    """It acts on a stranger's words, so every tool call waits for a person."""
    has_desktop: bool
    """It has taken its computer's desktop, which it keeps until it ends."""
    started_at: datetime
    ended_at: datetime | None

    @property
    def live(self) -> bool:
        return self.ended_at is None


class TurnStep(Output):
    turn: str
    room: str
    key: str
    position: int
    kind: Literal["input", "thinking", "text", "tool", "held", "notice"]
    tool: str
    title: str
    input: str
    output: str
    """A tool's result. For the other kinds, the text itself."""
    status: StepStatus
    utterance: str
    """Shared by the thinking, text and tool calls of one reply of the model. Empty for the other kinds."""
    within: str
    """For a step of the engine's own subagent: the key of the tool call that started it."""
    pruned: bool
    """Its input and output were past the server's retention, and have been emptied."""
    started_at: datetime
    updated_at: datetime


class TurnDelta(Output):
    """Text to append to the step with this key, until `step.recorded` brings the whole."""

    turn: str
    room: str
    key: str
    kind: Literal["thinking", "text"]
    text: str
    utterance: str


class Approval(Output):
    id: str
    turn: str
    agent: str
    room: str
    thread: str | None
    tool: str
    risk: Risk
    kind: str
    """What "always" would allow from now on. When empty, it can be allowed only once."""
    title: str
    detail: str
    state: ApprovalState
    decided_by: str | None
    always: bool
    created_at: datetime


class Rule(Output):
    """What an agent may do unasked in one room."""

    id: str
    agent: str
    room: str
    kind: str
    created_by: str
    created_at: datetime


class Forgetting(Output):
    turn: Turn
    how: Forgot


class McpServersChanged(Output):
    agent: str


AGENT_UPDATED = EventType("agent.updated", Agent)
MCP_SERVERS_CHANGED = EventType("mcpservers.changed", McpServersChanged)
CONVERSATION_UPDATED = EventType("conversation.updated", Conversation)
CONVERSATION_FORGOT = EventType("conversation.forgot", Forgetting, local=True)
TURN_UPDATED = EventType("turn.updated", Turn)
TURN_COMMITTED = EventType("turn.committed", Turn, local=True)
"""It has ended, and its computer has committed its work. Either may come first."""
STEP_RECORDED = EventType("step.recorded", TurnStep)
TURN_DELTA = EventType("turn.delta", TurnDelta, passing=True)
APPROVAL_UPDATED = EventType("approval.updated", Approval)
WORK_MOVED = EventType("work.moved", Done, passing=True, internal=True)
