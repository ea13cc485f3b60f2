"""Crewroom's verbs as a shell command, for an agent that cannot be given our MCP server."""

import shlex
import sys
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.risk import SIMPLE_COMMAND
from crewroom.system.shells import ENGINES_SPEAK_POSIX

OTHER_SERVER = ("--url", "--token")


def program(setup: Setup) -> Path:
    return setup.state / "crewroom"


def install(setup: Setup) -> None:
    """The script holds the token, since an agent's shell may not pass its environment on."""
    connection = f"CREWROOM_URL={shlex.quote(setup.server)} CREWROOM_TOKEN={shlex.quote(setup.token)}"
    program(setup).touch(mode=0o700)
    program(setup).write_text(
        f'#!/bin/sh\n{connection} exec {shlex.quote(sys.executable)} -P -m crewroom "$@"\n',
        encoding="utf-8",
        newline="",
    )


def instructions(setup: Setup) -> str:
    command = shlex.quote(str(program(setup)))
    verbs = ", ".join(tool.name.replace("_", " ", 1).replace("_", "-") for tool in setup.tools)
    return (
        "If you have no crewroom tools, use this shell command for them: "
        f"{command} SERVICE VERB --FIELD 'VALUE'. "
        f"Make it the whole of a call. `--help` lists a verb's fields. The verbs: {verbs}."
    )


def verb_in(command: str, setup: Setup) -> str:
    """The verb that a shell command calls, if that is all that it does."""
    if not (ENGINES_SPEAK_POSIX and SIMPLE_COMMAND.fullmatch(command)):
        return ""
    match shlex.split(command):
        case [first, service, verb, *flags] if first == str(program(setup)):
            elsewhere = any(flag.startswith(OTHER_SERVER) for flag in flags)
            return "" if elsewhere else f"{service}_{verb.replace('-', '_')}"
    return ""
