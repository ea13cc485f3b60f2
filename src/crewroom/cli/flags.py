"""What the commands' flags have in common."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

from crewroom.cli.terminal import Parser

Commands: TypeAlias = "argparse._SubParsersAction[Parser]"

# Any other first word names a service of the API.
COMMANDS = {"up", "server", "demo", "admin", "task", "context", "init", "reload", "bench", "mcp", "verbs"}


def add_command(commands: Commands, name: str, run: str, about: str) -> Parser:
    """`run` is `module:function`, which is imported only when the command runs."""
    command = commands.add_parser(name, help=about, description=about)
    command.set_defaults(run=run)
    return command


def add_server(command: argparse._ActionsContainer) -> None:
    command.add_argument("--url", help="default: CREWROOM_URL, or the Crewroom that runs on this machine")
    command.add_argument("--token", help="default: CREWROOM_TOKEN")


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return number
