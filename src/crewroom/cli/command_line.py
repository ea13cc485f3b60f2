"""Every command that is not a verb of the API, in the order of the help. It imports none of their work."""

import argparse
from collections.abc import Sequence

from crewroom import __version__
from crewroom.cli.bench.flags import add_bench
from crewroom.cli.completion.flags import add_completion
from crewroom.cli.computer.flags import add_computer
from crewroom.cli.configuration.flags import add_configuration
from crewroom.cli.desktop.flags import add_desktop
from crewroom.cli.doctor.flags import add_doctor
from crewroom.cli.documents.flags import add_context
from crewroom.cli.figure_flags import add_figure
from crewroom.cli.flags import add_command, add_listening, add_no_browser, add_server, add_url
from crewroom.cli.knowledge_flags import add_memory, add_skill
from crewroom.cli.operator.flags import add_admin
from crewroom.cli.task.flags import add_task
from crewroom.cli.terminal import Parser

_OWN_FLAGS = {"-h", "--help", "--version"}
_AS_VARIABLES = "Each flag is also a variable: --public-url is CREWROOM_PUBLIC_URL."
_MORE_HELP = """\
to begin:
  crewroom demo     look around, with no key
  crewroom up       start your own

when an agent is silent:
  crewroom doctor
  crewroom agent ping|status|reset HANDLE
  crewroom queue list [HANDLE]

every verb of the API is a command too:
  crewroom SERVICE VERB [--FIELD VALUE ...]
  crewroom chat post --room general --text hi
  crewroom chat post --help
"""


def parser() -> Parser:
    root = Parser(
        prog="crewroom",
        description="A self-hosted team chat where people and AI agents are one crew.",
        epilog=_MORE_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        has_verbs=True,
    )
    root.add_argument("--version", action="version", version=f"crewroom {__version__}")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)

    up = add_command(commands, "up", "up:up", "Run the database, the server and the built-in computer.")
    add_listening(up)
    add_no_browser(up)

    about = "Tour a throwaway crew on a scripted model, with no key."
    demo = add_command(commands, "demo", "demo.run:demo", about)
    demo.add_argument("--port", type=int, metavar="N", help="default: any free one")
    add_no_browser(demo)
    add_desktop(commands)

    add_doctor(commands)
    add_task(commands)
    add_context(commands)
    add_memory(commands)
    add_skill(commands)
    add_figure(commands)
    add_configuration(commands)
    add_computer(commands)

    about = "Be an MCP server on stdio, for a client that cannot reach /mcp itself."
    add_server(add_command(commands, "mcp", "mcp_bridge:bridge", about))

    about = "Run one node of many, on CREWROOM_DATABASE_URL with CREWROOM_SECRET_KEY."
    add_listening(server := add_command(commands, "server", "server:server", about))
    up.epilog = server.epilog = _AS_VARIABLES

    add_admin(commands)
    add_bench(commands)
    add_completion(commands)
    add_url(add_command(commands, "verbs", "verb_commands:list_verbs", "List every verb of the API."))
    return root


def is_a_verb(root: Parser, words: Sequence[str]) -> bool:
    if command := root.commands.get(words[0]):
        return command.has_verbs and command.commands.keys().isdisjoint(words[1:2])
    return words[0] not in _OWN_FLAGS
