"""Requests and their receipts."""

from datetime import datetime
from typing import Literal

from crewroom.chat.shapes import Message
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output

ReceiptState = Literal["queued", "working", "waiting", "paused", "answered", "passed", "failed", "cancelled"]
Cause = Literal[
    "direct", "mention", "thread", "lead", "triage", "floor", "stand_in", "compact", "task", "review", "event"
]
PauseReason = Literal["budget", "tokens", "cost", "repeating"]


class FinalText(Output):
    turn: str
    parts: list[Message]


class Receipt(Output):
    agent: str
    state: ReceiptState
    reason: str | None
    """Why it waits, paused or ended so: a sentence with the cause and the fix."""
    code: str | None
    """The same as a stable word, such as `asleep`, `usage_limit`, `approval` or `signed_out`."""
    cause: Cause
    """Why this agent was woken."""
    turn: str | None
    """Its newest turn for this request."""
    until: datetime | None
    """When the usage limit or monthly cap that it waits for ends."""
    position: int | None
    """Its place in the queue of a computer that is full, from 1."""


class Triage(Output):
    """The small model's choice of who takes a message that named nobody."""

    state: Literal["deciding", "decided", "failed"]
    code: Literal["picked", "nobody", "lead", "retrying", "limited", "nonsense", "error", "stopped"] | None
    reason: str | None
    """For `picked` and `nobody`, the model's own words. Otherwise, the cause and the fix."""


class Request(Output):
    id: str
    room: str
    message: str | None
    """The message that opened it. Null for a compaction."""
    seq: int | None
    thread: str | None
    asker: str
    turns_used: int
    max_turns: int
    max_tokens: int | None
    max_cost: float | None
    """In USD."""
    paused: PauseReason | None
    triage: Triage | None
    receipts: list[Receipt]
    version: int
    """Rises with every change to the request or its receipts."""
    created_at: datetime


class FloorLeft(Output):
    round: str
    agents: list[str]
    state: ReceiptState


class AskEnded(Output):
    task: str
    agent: str
    message: str | None
    turn: str | None
    state: ReceiptState
    code: str | None
    reason: str | None


class AskedAgain(Output):
    task: str
    by: str


class Stopped(Output):
    request: str
    by: str


REQUEST_UPDATED = EventType("request.updated", Request)
FLOOR_LEFT = EventType("floor.left", FloorLeft, local=True)
TASK_ASK_ENDED = EventType("task.ask_ended", AskEnded, local=True)
TASK_ASKED_AGAIN = EventType("task.asked_again", AskedAgain, local=True)
REQUEST_STOPPED = EventType("request.stopped", Stopped, local=True)
MAIL_ANSWERED = EventType("mail.answered", FinalText, local=True)
