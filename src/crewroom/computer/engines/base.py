"""The one interface that every engine implements."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from crewroom.computer.tools.mounts import Mount, PrivateGit
from crewroom.computer.tools.sandbox import Sandbox
from crewroom.wire.link import Decision, Steer, Tool
from crewroom.wire.mcp import McpConfig
from crewroom.wire.skills import SkillVersion
from crewroom.wire.steps import Delta, Failed, Progress

Event = Progress | Delta


@dataclass(frozen=True)
class OfferedSkill:
    name: str
    description: str
    main: Path
    """Its SKILL.md."""

    @property
    def folder(self) -> Path:
        return self.main.parent


@dataclass(frozen=True)
class Setup:
    """What an engine is given. When any of it changes, the daemon closes the engine and opens another."""

    server: str
    """The server's URL, with no trailing slash."""
    token: str = field(repr=False)
    folder: Path
    """Where it works. It exists, and its links are resolved."""
    state: Path
    """A folder for this conversation alone, which outlives the daemon. It exists."""
    attachments: Path
    """Where this conversation's attachments are, for the engine to read. It exists."""
    model: str | None
    standing_prompt: str
    command: str | None = None
    """Which ACP agent to run."""
    tools: tuple[Tool, ...] = ()
    mcp_servers: tuple[McpConfig, ...] = ()
    bubblewrap: Path | None = None
    """None when the sandbox does not work on this computer."""
    hidden: Path | None = None
    """Crewroom's home, which a sandbox hides. The three folders above may lie inside it."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """For every command that it runs."""
    private_git: PrivateGit | None = None
    """Set when `folder` is a project's worktree."""
    shared_cache: Path | None = None
    """The project's, where its set-up command has put what it downloaded."""
    read_only: bool = False
    """It may not change `folder`."""
    guarded: bool = False
    """It must ask before every tool call, and load nothing from `folder` unasked."""
    skills: tuple[OfferedSkill, ...] = ()
    skills_copy: Path | None = None
    """Holds the server's skills, if it has any for this conversation."""
    skill_versions: tuple[SkillVersion, ...] = ()
    """So that an engine which keeps a skill's text in memory is started anew when it changes."""

    @property
    def cache(self) -> Path:
        return self.shared_cache or self.state / "cache"

    @property
    def outputs(self) -> Path:
        """For output that is too long to show. It can be read, and may not exist yet."""
        return self.attachments / "output"

    @property
    def readable(self) -> tuple[Path, ...]:
        """The folders of Crewroom's own that it may read."""
        return (self.attachments, *filter(None, [self.skills_copy]))

    def sandbox(self, *readable: Path, extra: tuple[Mount, ...] = (), read_only: bool = False) -> Sandbox:
        assert self.bubblewrap
        shown = (*self.readable, *readable)
        return Sandbox(
            self.bubblewrap,
            self.folder,
            self.cache,
            shown,
            self.hidden,
            extra,
            self.private_git,
            self.read_only or read_only,
        )


class SessionLost(Exception):
    """The engine no longer has the conversation. The daemon tries once more, in a fresh one."""


class EngineFailure(Exception):
    """The same as yielding `failed`, for code that cannot yield."""

    def __init__(self, failed: Failed) -> None:
        super().__init__(failed.message)
        self.failed = failed


class Engine(Protocol):
    """One conversation. `open`, `send` and `compact` may raise `SessionLost` or `EngineFailure`.

    The daemon counts steps, makes keys unique within a turn, and closes an engine after a failure or
    an interrupt. It may cancel any of these calls, and always calls `close` in the end.
    """

    async def open(self, session: str | None) -> None:
        """Resume `session`, or start afresh."""

    def send(self, prompt: str) -> AsyncGenerator[Event, None]:
        """Work on a prompt: `SessionKnown` early, then steps, and last `Answered` or `Failed`."""

    def compact(self) -> AsyncGenerator[Event, None]:
        """Shorten the conversation. It ends with an empty `Answered`, or with `Failed`."""

    def steer(self, steer: Steer) -> None:
        """Show the running `send` this text at its next safe boundary, and yield `Steered` then.

        What was not shown by the time of the answer is dropped: the gate holds that answer, and shows it.
        """

    async def decide(self, decision: Decision) -> None:
        """Answer an `ApprovalAsked` of the running `send`. An unknown key is ignored."""

    async def interrupt(self) -> None:
        """Ask the running `send` to end soon. After a short grace it is cancelled."""

    async def close(self) -> None:
        """End every process that the engine started. The session can still be resumed."""
