"""An ACP agent of which we know only the protocol. The known ones refine this."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from crewroom.computer.engines.acp.calls import ToolCall
from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.contained import Login
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.vendor import MCP_NAME, Vendor, reachable_from
from crewroom.computer.environment import allowed_environment
from crewroom.wire.steps import Failed

# The computer's owner sets these. Whoever writes an agent's command must not choose what it gets.
MORE_VARIABLES = "CREWROOM_ACP_VARIABLES"
MORE_FOLDERS = "CREWROOM_ACP_FOLDERS"

OUR_TOOL = re.compile(rf"(?:mcp_+)?{MCP_NAME}(?:_+|: |[./-])(\w+)|(\w+) \({MCP_NAME} MCP Server\)")


@dataclass(frozen=True)
class Launch:
    flags: list[str]
    environment: dict[str, str]
    login: Login


@dataclass(frozen=True)
class Agent(Vendor):
    arguments: tuple[str, ...] = ()

    ready_signal: ClassVar[str] = ""
    """A notification without which it would run its tools unasked."""
    marks_replies: ClassVar[bool] = False
    """Whether `starts_reply` can tell one reply of its model from the next."""
    marks_before_words = False
    """Whether it does so before a reply's words, and not only before its tool calls."""
    takes_model_at_launch: ClassVar[bool] = False
    takes_standing_prompt_at_launch: ClassVar[bool] = False
    asks_early: ClassVar[bool] = False
    """Whether a permission request may come before the arguments of its call."""
    may_ignore_mcp: ClassVar[bool] = False
    can_be_guarded: ClassVar[bool] = False
    """Whether `launch` can make it ask before it reads."""
    compaction: ClassVar[str] = ""
    """A command that it has, but does not list."""

    def launch(self, program: Path, setup: Setup) -> Launch:
        """Uses the disk, so use a thread."""
        return Launch([], environment(program), login())

    def resume_arguments(self, session: str, model: str | None) -> list[str]:
        """What opens a session in its own terminal interface, if anything does."""
        return []

    def starts_reply(self, message: Message) -> bool:
        return False

    def identify(self, call: ToolCall, fields: Message) -> None:
        """Set the call's `name`, `verb` and `command`, which the protocol leaves to each agent."""
        call.name = str(fields.get("name") or call.name)
        if ours := OUR_TOOL.fullmatch(call.name or call.title):
            call.verb = ours[1] or ours[2]
        match call.arguments.get("command"):
            case str(command):
                call.command = command
            case list(words):
                call.command = shlex.join(words)

    def reply_to(self, method: str) -> Message | None:
        """The result for a request outside the protocol."""
        return None

    def cannot_guard(self) -> Failed:
        fix = "Trust this thread and try again, or give the agent another engine."
        message = f"{self.title} reads files unasked, so it may not work on a stranger's mail. {fix}"
        return Failed(reason="cannot_guard", message=message)

    def missing(self) -> Failed:
        fix = "Install it, or correct the agent's command."
        return Failed(reason="engine_missing", message=f"{self.title} was not found on this computer. {fix}")

    def signed_out(self) -> Failed:
        fix = f"Sign in with it in a terminal there, or name its key's variable in {MORE_VARIABLES}."
        return Failed(reason="signed_out", message=f"{self.title} is not signed in on this computer. {fix}")


class KnownAgent(Agent):
    name: ClassVar[str]
    """What an agent's `command` calls it."""

    @property
    def listed_as(self) -> dict[str, Any]:
        return {"name": "acp", "command": self.name}

    def missing(self) -> Failed:
        return Vendor.missing(self)

    def signed_out(self) -> Failed:
        return Vendor.signed_out(self)


def environment(program: Path, names: Iterable[str] = (), prefixes: Iterable[str] = ()) -> dict[str, str]:
    more = re.findall(r"\w+", os.getenv(MORE_VARIABLES, ""))
    return reachable_from(program, allowed_environment(names=[*names, *more], prefixes=prefixes))


def login(*folders: Path, guarded: dict[Path, str | None] | None = None) -> Login:
    named = [Path(os.path.expanduser(name)) for name in os.getenv(MORE_FOLDERS, "").split(os.pathsep)]  # noqa: PTH111
    return Login((*folders, *filter(Path.is_absolute, named)), guarded or {})


def xdg_folder(kind: str, default: str) -> Path:
    return Path(os.getenv(f"XDG_{kind}_HOME") or Path.home() / default)
