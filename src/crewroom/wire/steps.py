"""What every engine yields while it works, whichever vendor's wire it came from."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field

from crewroom.wire.git import CommitId
from crewroom.wire.mcp import McpState
from crewroom.wire.text import AnswerText, Label, Sentence, StepText

Risk = Literal["safe", "normal", "dangerous", "always_confirm"]
StepStatus = Literal["running", "ok", "error"]
Forgot = Literal["compacted", "lost"]
TokenCount = Annotated[int, Field(ge=0, le=10**12)]


class Step(BaseModel):
    """A model's utterance or a tool call. Sending the same `key` again replaces it."""

    type: Literal["step"] = "step"
    key: Label
    kind: Literal["thinking", "text", "tool", "notice"]
    tool: Label = ""
    title: Label = ""
    """One line for people: the command, or the path."""
    input: StepText = ""
    output: StepText = ""
    """The tool's result; for the other kinds, the text itself."""
    status: StepStatus = "ok"
    changes: bool = False
    """The tool ran, and may have changed something on the computer."""
    unheard: bool = False
    """A read or a post whose answer never came, though the gate may have counted it as shown."""
    forgot: Forgot | None = None
    """A notice that the model no longer has all that the conversation was told."""
    utterance: Label = ""
    """Shared by the thinking, text and tool calls of one reply of the model, and by its `Usage`."""
    within: Label = ""
    """For a step of the engine's own subagent: the key of the tool call that started it."""


class Usage(BaseModel):
    """One model call of a vendor's engine. The gateway books the managed engine's calls itself."""

    type: Literal["usage"] = "usage"
    key: Label
    """Unique within the turn, so that a call is booked once."""
    model: Label
    input_tokens: TokenCount
    """All input, the cached part included."""
    output_tokens: TokenCount
    cache_read_tokens: TokenCount = 0
    cache_write_tokens: TokenCount = 0
    estimated: bool = False
    """The call was cut off, and its engine gave no counts."""
    utterance: Label = ""


class ApprovalAsked(BaseModel):
    """A tool call that waits for a `Decision`. The server applies autonomy and remembered rules."""

    type: Literal["approval_asked"] = "approval_asked"
    key: Label
    tool: Label
    risk: Risk
    kind: Label
    """What "always" would allow, such as `shell: git status`. Empty when no narrow rule fits."""
    title: Label
    detail: AnswerText = ""
    """Exactly what would run: the whole command, or the change to a file."""


class ApprovalWithdrawn(BaseModel):
    type: Literal["approval_withdrawn"] = "approval_withdrawn"
    key: Label


class SessionKnown(BaseModel):
    """The engine's own name for the conversation, which a later turn resumes."""

    type: Literal["session"] = "session"
    session: Label
    folder: Sentence
    resume_command: Sentence = ""
    """A shell command that opens this conversation in a terminal."""
    model: Label = ""
    """The model that really answers, if the engine says. When it changes, this is sent again."""
    version: Label = ""
    """The engine's own version."""


class Steered(BaseModel):
    """The `Steer` with this number is in the input of the model's next call."""

    type: Literal["steered"] = "steered"
    number: int = Field(ge=1, lt=2**31)


class Committed(BaseModel):
    """Comes before `Answered` in a turn that has a checkout to change. Nothing is left uncommitted."""

    type: Literal["committed"] = "committed"
    branch: Label
    commit: CommitId
    changed: bool
    """Whether it differs from the landed code that it is based on."""


class Answered(BaseModel):
    """The engine's final text. The turn stays open until the server sends `Revise` or `EndTurn`."""

    type: Literal["answered"] = "answered"
    text: AnswerText


class Failed(BaseModel):
    type: Literal["failed"] = "failed"
    reason: Literal[
        "engine_missing",
        "signed_out",
        "usage_limit",
        "no_credit",
        "model_error",
        "bad_folder",
        "git_failed",
        "setup_failed",
        "check_failed",
        "step_limit",
        "cannot_guard",
        "crashed",
    ]
    """`usage_limit` passes with time, and `no_credit` does not."""
    message: Sentence
    """A sentence for the person, with the cause and the fix."""
    resets_at: AwareDatetime | None = None
    """When a `usage_limit` ends, if that is known."""


class Delta(BaseModel):
    """Text as it streams. It is never stored: a `Step` with the same key follows."""

    type: Literal["delta"] = "delta"
    key: Label
    kind: Literal["thinking", "text"]
    text: StepText
    utterance: Label = ""


Progress = (
    Step
    | Usage
    | ApprovalAsked
    | ApprovalWithdrawn
    | SessionKnown
    | Steered
    | Committed
    | Answered
    | Failed
    | McpState
)
