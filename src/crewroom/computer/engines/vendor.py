"""A vendor's command-line engine: where it is installed, and how its failures are put to a person."""

import asyncio
import os
import re
import shlex
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from crewroom.computer.engines.base import EngineFailure, Setup
from crewroom.computer.engines.resets import reset_in
from crewroom.computer.risk import one_line
from crewroom.system import programs
from crewroom.system.process_tree import ProcessTree
from crewroom.system.programs import USUAL_FOLDERS
from crewroom.wire.addresses import LOOPBACK_NAMES
from crewroom.wire.link import EngineFacts
from crewroom.wire.steps import Failed, SessionKnown, Step

MCP_NAME = "crewroom"
# A verb may wait for a person's approval.
MCP_TIMEOUT_SECONDS = 7 * 24 * 3600
STATUS_SECONDS = 8
STATUS_BYTES = 64 * 1024


@dataclass(frozen=True)
class Vendor:
    command: str
    title: str
    package: str
    login: str

    @property
    def listed_as(self) -> dict[str, Any]:
        """The fields that name it in `EngineFacts`."""
        return {"name": self.command}

    def find(self) -> Path | None:
        node_versions = sorted(Path.home().glob(".nvm/versions/node/*/bin"), reverse=True)
        folders = [
            *os.get_exec_path(),
            *(Path(usual).expanduser() for usual in USUAL_FOLDERS),
            *node_versions,
        ]
        return programs.find(self.command, os.pathsep.join(map(str, folders)))

    def require(self) -> Path:
        if program := self.find():
            return program
        raise EngineFailure(self.missing())

    def session(self, session: str, resume: str, setup: Setup) -> SessionKnown:
        """`resume` is the argument with which its command line resumes a session."""
        words = [self.command, resume, session, *([f"--model={setup.model}"] if setup.model else [])]
        command = f"cd {shlex.quote(str(setup.folder))} && {shlex.join(words)}"
        return SessionKnown(session=session, folder=str(setup.folder), resume_command=command)

    def missing(self) -> Failed:
        fix = f"Install it with `npm install -g {self.package}`."
        return Failed(
            reason="engine_missing", message=f"{self.title} is not installed on this computer. {fix}"
        )

    def signed_out(self) -> Failed:
        fix = f"Run `{self.login}` in a terminal there."
        return Failed(reason="signed_out", message=f"{self.title} is not signed in on this computer. {fix}")

    def crashed(self, what: str, last_words: str = "") -> Failed:
        fix = f"Try again; if it repeats, update it and check that `{self.command}` works in a terminal."
        return Failed(reason="crashed", message=f"{self.title} {what}.{_quoted(last_words)} {fix}")

    def model_failure(self, status: object, words: str, *, unreachable: bool = False) -> Failed:
        """`status` is the HTTP status of the model call, if it got one."""
        said = _quoted(words)
        if status in (401, 403):
            fix = f"Correct its key, or run `{self.login}` on its computer."
            return Failed(
                reason="signed_out", message=f"{self.title}'s key or login was refused.{said} {fix}"
            )
        if status == 402:
            fix = "Add credit to its account or raise that account's cap, then try again."
            return Failed(reason="no_credit", message=f"{self.title} has no credit left.{said} {fix}")
        if status == 429:
            return self.limited(words)
        if unreachable:
            fix = "Check its computer's network and proxy settings, then try again."
            return Failed(
                reason="model_error", message=f"{self.title} could not reach its model.{said} {fix}"
            )
        fix = "Check which model is set, then try again."
        return Failed(reason="model_error", message=f"{self.title} got an error from its model.{said} {fix}")

    def limited(self, words: str, resets_at: datetime | None = None) -> Failed:
        """It names no fix, since the server waits for the reset."""
        return Failed(
            reason="usage_limit",
            message=f"{self.title} has hit a usage limit.{_quoted(words)}",
            resets_at=resets_at or reset_in(words, datetime.now(UTC)),
        )

    def facts(self, version: str | None, signed_in: bool | None) -> EngineFacts:
        """Of an installed engine. `version` is what it printed for `--version`."""
        number = re.search(r"\d+\.\d+\S*", version or "")
        problem = self.signed_out().message if signed_in is False else ""
        if version is not None and not number:
            signed_in, problem = None, self.crashed("does not start", version).message
        return EngineFacts(
            **self.listed_as,
            installed=True,
            version=number[0] if number else "",
            signed_in=signed_in,
            problem=problem,
        )

    def absent(self) -> EngineFacts:
        return EngineFacts(**self.listed_as, installed=False, problem=self.missing().message)


def reachable_from(program: Path, environment: dict[str, str]) -> dict[str, str]:
    """Let an engine find the `node` beside it, and reach our server without a proxy."""
    path = os.pathsep.join([environment.get("PATH", os.defpath), str(program.parent)])
    exempt = environment.get("NO_PROXY") or environment.get("no_proxy")
    direct = exempt if exempt == "*" else ",".join(filter(None, [exempt, *LOOPBACK_NAMES]))
    return environment | {"PATH": path, "NO_PROXY": direct, "no_proxy": direct}


async def status_output(program: Path, arguments: str, environment: dict[str, str]) -> str | None:
    """What a quick command prints, or None if it takes too long to say."""
    command = [str(program), *arguments.split()]
    tree = await ProcessTree.start(command, folder=Path(program.anchor), environment=environment)
    assert tree.process.stdout
    try:
        async with asyncio.timeout(STATUS_SECONDS):
            output = await tree.process.stdout.readexactly(STATUS_BYTES)
    except asyncio.IncompleteReadError as everything:
        output = everything.partial
    except TimeoutError:
        return None
    finally:
        await tree.end()
    return output.decode(errors="replace")


def told(known: SessionKnown, model: str, version: str) -> SessionKnown:
    return SessionKnown.model_validate(known.model_dump() | {"model": model, "version": version})


def dead_link_notice(cause: str) -> Step:
    return Step(
        key="mcp",
        kind="notice",
        status="error",
        title="Crewroom's tools are unavailable in this turn",
        output=f"The engine could not connect to Crewroom's MCP address. The next turn tries again.\n{cause}",
    )


def _quoted(words: str) -> str:
    return f" It said: “{one_line(words)}”" if words.strip() else ""
