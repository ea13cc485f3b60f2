"""What the commands' flags have in common."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

from crewroom.cli.terminal import Parser

Commands: TypeAlias = "argparse._SubParsersAction[Parser]"


def add_command(commands: Commands, name: str, run: str, about: str) -> Parser:
    """`run` is `module:function`, which is imported only when the command runs."""
    command = commands.add_parser(name, help=about, description=about)
    command.set_defaults(run=run)
    return command


def add_group(
    commands: Commands, name: str, about: str, *, epilog: str | None = None, has_verbs: bool = False
) -> Commands:
    group = commands.add_parser(name, help=about, description=about, epilog=epilog, has_verbs=has_verbs)
    return group.add_subparsers(title="commands", metavar="COMMAND", required=True)


def add_home(command: Parser) -> None:
    about = "the folder with all of Crewroom's data (default: CREWROOM_HOME, or the usual one)"
    command.add_argument("--home", metavar="DIR", help=about)


def add_no_browser(command: Parser) -> None:
    command.add_argument("--no-browser", action="store_true", default=None, help="only print the link")


def add_listening(node: Parser) -> None:
    add_home(node)
    node.add_argument("--port", metavar="N", help="the port of the web app and the API (default: 7420)")
    node.add_argument("--smtp-port", metavar="N", help="take in mail for agents on this port (default: none)")
    node.add_argument("--host", metavar="ADDRESS", help="the address to listen on (default: 127.0.0.1)")
    node.add_argument("--public-url", metavar="URL", help="where people reach it, if that is another address")


def add_url(command: argparse._ActionsContainer) -> None:
    command.add_argument("--url", help="the server (default: CREWROOM_URL, or the one on this machine)")


def add_server(command: argparse._ActionsContainer) -> None:
    add_url(command)
    command.add_argument("--token", help="whom to act as (default: CREWROOM_TOKEN)")


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return number
