"""Which agent a command names, and which of the known ones are installed."""

import asyncio
import contextlib
import json
import os
from dataclasses import replace
from pathlib import Path

from crewroom.computer.engines.acp.agent import Agent, KnownAgent, environment
from crewroom.computer.engines.acp.cursor import CURSOR
from crewroom.computer.engines.acp.gemini import GEMINI
from crewroom.computer.engines.acp.opencode import OPENCODE
from crewroom.computer.engines.base import EngineFailure
from crewroom.computer.engines.json_lines import WRONG_SHAPE
from crewroom.computer.engines.vendor import status_output
from crewroom.computer.risk import one_line
from crewroom.system import shells
from crewroom.wire.link import EngineFacts
from crewroom.wire.steps import Failed

KNOWN: dict[str, KnownAgent] = {agent.name: agent for agent in (GEMINI, OPENCODE, CURSOR)}
NONE_INSTALLED = (
    "None of Gemini CLI, OpenCode and Cursor is installed on this computer. "
    "Install one, or give the agent the command of another ACP agent."
)


def agent_for(command: str | None) -> Agent:
    """Looks at the disk, so use a thread."""
    if command is None:
        if installed := next((agent for agent in KNOWN.values() if agent.find()), None):
            return installed
        raise EngineFailure(Failed(reason="engine_missing", message=NONE_INSTALLED))
    if known := KNOWN.get(command.strip().lower()):
        return known
    try:
        if "\0" in command:
            raise ValueError("It holds a null character")
        first, *arguments = shells.split(command) or [""]
    except ValueError as error:
        message = f"The agent's command cannot be split into words. {error}. Correct the command."
        raise EngineFailure(Failed(reason="engine_missing", message=message)) from None
    program = os.path.expanduser(first)  # noqa: PTH111
    for agent in KNOWN.values():
        if Path(program).name == agent.command:
            return replace(agent, command=program, arguments=tuple(arguments) or agent.arguments)
    name = one_line(Path(program).name)
    return Agent(program, f"The ACP agent `{name}`", "", name, tuple(arguments))


def command_problem(command: str) -> str:
    """Looks at the disk, so use a thread."""
    try:
        agent_for(command).require()
    except EngineFailure as failure:
        return failure.failed.message
    return ""


async def acp_facts() -> list[EngineFacts]:
    """Whether one is signed in shows only when it opens a session, which takes seconds."""
    return await asyncio.gather(*map(_facts, KNOWN.values()))


async def _facts(agent: KnownAgent) -> EngineFacts:
    program = await asyncio.to_thread(agent.find)
    if not program:
        return agent.absent()
    version = await asyncio.to_thread(_version_in_package, program, agent.package)
    return agent.facts(version or await status_output(program, "--version", environment(program)), None)


def _version_in_package(program: Path, package: str) -> str | None:
    """Quicker than starting it."""
    with contextlib.suppress(*WRONG_SHAPE):
        manifest = json.loads((program.resolve().parents[1] / "package.json").read_bytes())
        if manifest["name"] == package:
            return str(manifest["version"])
    return None
