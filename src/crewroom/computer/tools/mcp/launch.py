"""What every engine needs to know to start one of an agent's servers, and to ask about its calls."""

import os
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.vendor import Vendor
from crewroom.system import programs
from crewroom.wire.mcp import McpConfig
from crewroom.wire.steps import Risk

# Less than the server waits for the answer to a test.
START_SECONDS = 35


def start_seconds(server: McpConfig) -> int:
    return min(START_SECONDS, server.timeout_seconds)


def command_line(server: McpConfig) -> list[str]:
    """Reads the disk, so use a thread. A service has no `npx` on its PATH, so we look as for an engine."""
    program, *arguments = (
        os.path.expanduser(word) if word.startswith("~/") else word  # noqa: PTH111
        for word in (server.command, *server.args)
    )
    is_ours_to_find = Path(program).name == program and "PATH" not in server.env
    found = is_ours_to_find and Vendor(program, program, "", "").find()
    return [*((found and programs.command(found)) or [program]), *arguments]


def risk_of(tool: str, setup: Setup, pattern: str) -> Risk:
    """`pattern` is how this engine's names for a server's tools begin, such as `mcp__{}__`."""
    ours = (server.risk for server in setup.mcp_servers if tool.startswith(pattern.format(server.name)))
    return next(ours, "dangerous")
