"""The frames of a computer's WebSocket, one JSON object each.

The daemon connects with its credential as a bearer token and says `Hello`. Reports are numbered per
turn and kept until acknowledged, and orders may be repeated, so a link can drop at any moment.

Both ends skip fields and frames that they do not know. Only a change that an older end cannot safely skip
raises `PROTOCOL`, and `OLDEST_PROTOCOL` rises when the code for the older way is removed.
"""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, TypeAdapter, field_validator

from crewroom.wire.desktop import DesktopStopped, Seen, UseDesktop
from crewroom.wire.folders import FolderView, ViewFolder
from crewroom.wire.git import Checkout
from crewroom.wire.jobs import Order, Result
from crewroom.wire.mcp import McpConfig, McpState
from crewroom.wire.skills import SkillVersion
from crewroom.wire.steps import Delta, Failed, Progress, Usage
from crewroom.wire.subagents import Assignment
from crewroom.wire.text import AnswerText, Label, Sentence

LINK_PATH = "/api/v1/link"
PROTOCOL = 1
OLDEST_PROTOCOL = 1
FRAME_LIMIT = 8 * 1024 * 1024
MISSED_PINGS = 3
LEAVING = 4000
"""The close code with which a daemon answers `Dismissed`."""

EngineName = Literal["managed", "claude", "codex", "acp"]


class EngineFacts(BaseModel):
    name: EngineName
    command: Label = ""
    """For `acp`, which agent this is: what an agent's `command` would name."""
    installed: bool
    version: Label = ""
    signed_in: bool | None = None
    """None when the engine cannot say."""
    problem: Sentence = ""
    """Why it cannot be used, and the fix."""


class ComputerFacts(BaseModel):
    name: Label
    platform: Label
    engines: list[EngineFacts] = Field(max_length=50)
    sandbox: bool
    sandbox_problem: Sentence = ""
    desktop_obstacle: Label | None = None
    """Why its desktop is unusable: `no_display`, `wayland`, `missing_extra`, `unsupported_desktop`."""
    start_folder: Sentence
    """Where a folder picker opens."""

    @field_validator("engines", mode="before")
    @classmethod
    def _without_newer_engines(cls, engines: Any) -> Any:
        if not isinstance(engines, list):
            return engines
        known = get_args(EngineName)
        return [each for each in engines if not isinstance(each, dict) or each.get("name") in known]


class FolderEntry(BaseModel):
    name: str
    path: str
    repository: bool


class FolderListing(BaseModel):
    path: str
    """Absolute, with `~` and links resolved."""
    parent: str | None
    repository: bool
    folders: list[FolderEntry]
    truncated: bool = False


class Greeting(BaseModel):
    """The part of `Hello` that no protocol may change."""

    type: Literal["hello"] = "hello"
    protocol: int = PROTOCOL
    oldest_protocol: int = OLDEST_PROTOCOL
    version: Label = ""
    trial: bool = False
    """It only asks whether it would be let in. The server notes nothing, and closes normally if so."""


class Hello(Greeting):
    daemon: Label
    """Stable for one home, so that a restarted daemon's lost turns are retried at once."""
    facts: ComputerFacts
    turns: list[Label] = Field(default=[], max_length=10_000)
    """Turns that it still holds, or still has reports for."""


class Report(BaseModel):
    type: Literal["report"] = "report"
    turn: Label
    number: int = Field(ge=1, lt=2**31)
    progress: Annotated[Progress, Field(discriminator="type")]


class Lost(BaseModel):
    """Follows the reports of a turn that the daemon no longer runs, as after a restart."""

    type: Literal["lost"] = "lost"
    turn: Label


class Ping(BaseModel):
    """The server sends it and the daemon sends it back, so that each notices a link that went silent."""

    type: Literal["ping"] = "ping"


class Stream(BaseModel):
    type: Literal["stream"] = "stream"
    turn: Label
    delta: Delta


class SmallAnswer(BaseModel):
    text: AnswerText = ""
    usage: list[Usage] = Field(default=[], max_length=20)
    failed: Failed | None = None


class Reply(BaseModel):
    type: Literal["reply"] = "reply"
    question: str
    listing: FolderListing | None = None
    view: FolderView | None = None
    facts: ComputerFacts | None = None
    answer: SmallAnswer | None = None
    mcp_state: McpState | None = None
    result: Result | None = None
    desktop: Seen | None = None
    uploaded: dict[Sentence, Label] = Field(default={}, max_length=100)
    """Each file's id, by its path."""
    problem: Sentence = ""


class JobDone(BaseModel):
    """Sent again whenever its `StartJob` is."""

    type: Literal["job_done"] = "job_done"
    job: Label
    result: Result


class Welcome(BaseModel):
    type: Literal["welcome"] = "welcome"
    protocol: int
    """The newest that both ends know."""
    ping_seconds: float = Field(gt=0)


class Dismissed(BaseModel):
    """The last frame of a link that the server will not keep. No protocol may change it."""

    type: Literal["dismissed"] = "dismissed"
    reason: Label
    """`revoked`, `replaced`, `upgrade_computer` or `upgrade_server`."""
    message: Sentence


class Tool(BaseModel):
    """A verb offered to the managed engine, called at `path` with the turn's token."""

    name: str
    description: str
    parameters: dict[str, Any]
    path: str
    has_picture: bool = False
    """Its answer is a `text` and the file id of a `screenshot`."""


class Attachment(BaseModel):
    """A file in the prompt's messages, fetched from `/api/v1/files/{id}` with the turn's token."""

    id: str
    name: str


class StartTurn(BaseModel):
    type: Literal["start_turn"] = "start_turn"
    turn: str
    purpose: Literal["answer", "compact"] = "answer"
    """A compaction has no prompt, and ends with an empty `Answered`."""
    workspace: str
    agent: str
    """The agent's id, which names its own folder."""
    conversation: str
    session: str | None
    """What to resume. None starts afresh, and closes any process that the conversation still has."""
    engine: EngineName
    command: str | None = None
    """For `acp`: a known agent's name, or a command line. None means the first one that is installed."""
    model: str | None
    folder: str | None
    """The room's working folder. None means the agent's own."""
    checkout: Checkout | None = None
    """A project's worktree to work in, in place of any folder."""
    token: str
    """Good for this conversation's verbs at `/mcp`, and for the gateway."""
    standing_prompt: str
    prompt: str
    recap: str
    """Earlier messages, put before the prompt when there is no session or the engine has lost it."""
    attachments: list[Attachment] = []
    mcp_servers: list[McpConfig] = []
    tools: list[Tool] = []
    subagent: Assignment | None = None
    skills: list[SkillVersion] = []
    guarded: bool = False
    """The engine is shown nothing of this computer, and asks before every tool call, reading included."""
    max_steps: int = 200
    start_gap_ms: int = 0
    """How long after this computer's last engine start another may start."""


class Steer(BaseModel):
    """Show `text` at the next safe boundary, and report `Steered`. If the answer comes first, drop it."""

    type: Literal["steer"] = "steer"
    turn: str
    number: int
    """Rises within a turn, so that a repeated order is ignored."""
    text: str


class Revise(BaseModel):
    """The answer was held: send `prompt` to the same conversation, and report a new `Answered`."""

    type: Literal["revise"] = "revise"
    turn: str
    round: int
    """Rises within a turn, so that a repeated order is ignored."""
    prompt: str


class EndTurn(BaseModel):
    """The turn is over. If it is still working, interrupt it and end its tools' process trees."""

    type: Literal["end_turn"] = "end_turn"
    turn: str


class Decision(BaseModel):
    type: Literal["decision"] = "decision"
    turn: str
    key: str
    allow: bool
    message: str = ""


class Ack(BaseModel):
    """Reports up to `number` are stored."""

    type: Literal["ack"] = "ack"
    turn: str
    number: int


class ListFolder(BaseModel):
    type: Literal["list_folder"] = "list_folder"
    question: str
    path: str


class UploadFiles(BaseModel):
    """Send files of a running turn's folder to `/api/v1/files`, with that turn's token."""

    type: Literal["upload_files"] = "upload_files"
    question: str
    turn: str
    paths: list[str]


class Inspect(BaseModel):
    """Look for engines again."""

    type: Literal["inspect"] = "inspect"
    question: str
    command: str | None = None
    """An `acp` agent's. The reply's `problem` says if it cannot be started."""


class AskSmallModel(BaseModel):
    """One model call through an engine's login, with no tools, no session and no working folder."""

    type: Literal["ask_small_model"] = "ask_small_model"
    question: str
    engine: Literal["claude", "codex"]
    model: str | None
    """None means the engine's own small model."""
    system: str
    prompt: str


class TryMcpServer(BaseModel):
    """Start it as a turn of this agent would, list its tools, and stop it."""

    type: Literal["try_mcp_server"] = "try_mcp_server"
    question: str
    agent: str
    server: McpConfig


class AskGit(BaseModel):
    """For an order that is quick, and that somebody waits for."""

    type: Literal["ask_git"] = "ask_git"
    question: str
    order: Order


class StartJob(BaseModel):
    """Sent on each new link until the job is done, so every order must be safe to carry out twice."""

    type: Literal["start_job"] = "start_job"
    job: str
    order: Order


class EndJob(BaseModel):
    """The job's result is stored, or no longer wanted. If it still runs, stop it."""

    type: Literal["end_job"] = "end_job"
    job: str


class Envelope(BaseModel):
    """What can still be read of a frame that this version does not understand."""

    class Kind(BaseModel):
        type: Label = ""

    type: Label = ""
    turn: Label = ""
    number: int = 0
    question: Label = ""
    job: Label = ""
    progress: Kind = Kind()


Question = (
    ListFolder | ViewFolder | UploadFiles | Inspect | AskSmallModel | TryMcpServer | AskGit | UseDesktop
)
FromComputer = Hello | Ping | Report | Lost | Stream | Reply | JobDone | DesktopStopped
ForTurn = StartTurn | Steer | Revise | EndTurn | Decision | Ack
FromServer = Welcome | Dismissed | Ping | ForTurn | StartJob | EndJob | Question

FROM_COMPUTER: TypeAdapter[FromComputer] = TypeAdapter(Annotated[FromComputer, Field(discriminator="type")])
FROM_SERVER: TypeAdapter[FromServer] = TypeAdapter(Annotated[FromServer, Field(discriminator="type")])
