"""Reads the command line. Each command is imported only when it runs, so that help appears at once."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import cast

from crewroom import __version__
from crewroom.cli.bench.flags import add_bench
from crewroom.cli.documents.flags import add_context
from crewroom.cli.flags import COMMANDS, Commands, add_command, add_server
from crewroom.cli.operator.flags import add_operator
from crewroom.cli.task.flags import add_task
from crewroom.cli.terminal import Parser, Problem, say
from crewroom.computer.loading import loading_for_good

# Any other word after `computer` is a verb of the API.
_COMPUTER_COMMANDS = {"pair", "run", "install", "uninstall", "-h", "--help"}
_VERB_HELP = """\
when an agent is silent:
  crewroom agent ping|status|reset HANDLE
  crewroom queue list [HANDLE]

every verb of the API is a command too:
  crewroom SERVICE VERB [--FIELD VALUE ...]
  crewroom chat post --room general --text hi
  crewroom chat post --help
"""


def main() -> None:
    # Results hold text in any script, which an ASCII locale could not print.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except Problem as problem:
        say(str(problem))
        sys.exit(problem.exit_status)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)


def _run(words: Sequence[str]) -> None:
    parser = _parser()
    if not words:
        parser.print_help()
    elif (
        words[0] in COMMANDS | {"-h", "--help", "--version"}
        or _is_about_this_computer(words)
        or _is_about_a_file(words)
    ):
        options = vars(parser.parse_args(words))
        module, function = options.pop("run").split(":")
        with loading_for_good():
            command = getattr(import_module(f"crewroom.cli.{module}"), function)
        command(**options)
    else:
        with loading_for_good():
            from crewroom.cli.verb_commands import call_verb

        call_verb(words)


def _is_about_this_computer(words: Sequence[str]) -> bool:
    return words[0] == "computer" and _COMPUTER_COMMANDS.issuperset(words[1:2])


def _is_about_a_file(words: Sequence[str]) -> bool:
    return words[0] in ("memory", "skill") and not {"import", "export"}.isdisjoint(words[1:2])


def _parser() -> Parser:
    parser = Parser(
        prog="crewroom",
        description="A self-hosted team chat where people and AI agents are one crew.",
        epilog=_VERB_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"crewroom {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    up = add_command(commands, "up", "up:up", "Run the database, the server and the built-in computer.")
    _add_listening(up)
    _add_no_browser(up)

    about = "Run one node of many, on CREWROOM_DATABASE_URL with CREWROOM_SECRET_KEY."
    _add_listening(add_command(commands, "server", "server:server", about))

    demo = add_command(
        commands, "demo", "demo.run:demo", "Try a throwaway crew on a scripted model, with no key."
    )
    demo.add_argument("--port", type=int, metavar="N", help="default: any free one")
    _add_no_browser(demo)

    about = "For the operator: let someone in, back up, restore, export, and change the key."
    admin = commands.add_parser("admin", help=about, description=about)
    doors = admin.add_subparsers(title="commands", metavar="COMMAND", required=True)

    token = add_command(doors, "token", "admin:print_token", "Print a bearer token for a person.")
    _add_home_or_url(token)
    token.add_argument("--workspace", metavar="SLUG", required=True, help="created if absent")
    token.add_argument("--member", metavar="HANDLE", required=True, help="created if absent")

    link = add_command(doors, "link", "admin:print_link", "Print a new one-time sign-in link.")
    _add_home_or_url(link)
    link.add_argument("--workspace", metavar="SLUG", help="default: the first one")
    link.add_argument("--member", metavar="HANDLE", help="default: its owner")

    _add_home(add_command(doors, "copy-files", "copy_files:copy_files", "Copy a home's files to S3."))
    add_operator(doors)

    overview = add_command(
        doors, "overview", "overview:print_overview", "Show every node and workspace, in numbers."
    )
    _add_home_or_url(overview)
    overview.add_argument("--link", action="store_true", help="print a link to the same as a page")
    overview.add_argument("--json", action="store_true", help="print every figure as JSON")

    add_task(commands)
    add_context(commands)
    _add_configuration(commands)
    _add_memory(commands)
    _add_skill(commands)
    _add_computer(commands)
    add_bench(commands)

    about = "Be an MCP server on stdio, for a client that cannot reach /mcp itself."
    add_server(add_command(commands, "mcp", "mcp_bridge:bridge", about))

    verbs = add_command(commands, "verbs", "verb_commands:list_verbs", "List every verb of the API.")
    verbs.add_argument("--url", help="default: CREWROOM_URL, or the Crewroom that runs on this machine")
    return parser


def _add_configuration(commands: Commands) -> None:
    init = add_command(commands, "init", "configuration.init:init", "Write a commented crewroom.yaml.")
    about = "Apply crewroom.yaml to the running Crewroom: all or nothing, and deleting nothing."
    reload = add_command(commands, "reload", "configuration.reload:reload", about)
    for command in (init, reload):
        command.add_argument("--file", default="crewroom.yaml", help="default: crewroom.yaml")
    reload.add_argument("--dry-run", action="store_true", help="check it, and say what would change")
    reload.add_argument("--json", action="store_true", help="print the changes as JSON")
    add_server(reload)


def _add_memory(commands: Commands) -> None:
    about = "Import memory from Markdown, and export it. See `crewroom memory --help` for its other verbs."
    memory = commands.add_parser("memory", help=about, description=about)
    steps = memory.add_subparsers(title="commands", metavar="COMMAND", required=True)

    about = "List the entries in a CLAUDE.md, an AGENTS.md or an export, and save them once you agree."
    take = add_command(steps, "import", "memory_files:import_file", about)
    take.add_argument("file", metavar="FILE", help="or - to read stdin")
    answer = take.add_mutually_exclusive_group()
    answer.add_argument("--dry-run", action="store_true", help="only list them")
    answer.add_argument("--yes", action="store_true", help="save them without asking")
    take.add_argument("--json", action="store_true", help="print the list as JSON")

    give = add_command(steps, "export", "memory_files:export_scope", "Print a scope's entries as Markdown.")
    give.add_argument("--file", help="write them to this new file instead")
    give.add_argument("--with-retired", action="store_true", help="also retired and superseded entries")
    for command in (take, give):
        command.add_argument("--scope", default="global", help="global (the default), private, or a project")
        add_server(command)


def _add_skill(commands: Commands) -> None:
    about = "Import and export skills. See `crewroom skill --help` for their other verbs."
    skill = commands.add_parser("skill", help=about, description=about)
    steps = skill.add_subparsers(title="commands", metavar="COMMAND", required=True)

    about = "Add the skills in a folder, a zip or a SKILL.md. By default they are for the whole workspace."
    take = add_command(steps, "import", "skill_files:import_skills", about)
    take.add_argument("path", metavar="PATH")
    scope = take.add_mutually_exclusive_group()
    scope.add_argument("--project", help="only for this project")
    scope.add_argument("--agent", help="only for this agent")
    take.add_argument("--replace", action="store_true", help="replace skills of the same names")

    give = add_command(steps, "export", "skill_files:export_skill", "Save a skill as a zip.")
    give.add_argument("skill", metavar="SKILL", help="its name or id")
    give.add_argument("--file", help="a new file; by default NAME.zip")
    for command in (take, give):
        add_server(command)


def _add_computer(commands: Commands) -> None:
    about = "Let a Crewroom elsewhere run agents on this machine."
    epilog = "`crewroom computer list`, `update` and `revoke` are verbs of the API: see `crewroom verbs`."
    computer = commands.add_parser("computer", help=about, description=about, epilog=epilog)
    steps = computer.add_subparsers(title="commands", metavar="COMMAND", required=True)

    pair = add_command(steps, "pair", "computer.pair:pair", "Show a code to confirm in the web app.")
    pair.add_argument("url", metavar="URL", help="the address of the web app")
    run = add_command(steps, "run", "computer.run:run", "Connect to the server, and run its agents' turns.")
    run.add_argument("--service", action="store_true", help="exit with 0 when a restart would not help")
    install = add_command(steps, "install", "computer.install:install", "Keep it running as a user service.")
    uninstall = add_command(steps, "uninstall", "computer.install:uninstall", "Stop and remove that service.")
    for command in (pair, run, install, uninstall):
        _add_home(command)


def _add_listening(node: Parser) -> None:
    node.epilog = "Each flag is also a variable: --public-url is CREWROOM_PUBLIC_URL."
    _add_home(node)
    node.add_argument("--port", metavar="N", help="default: 7420")
    node.add_argument("--smtp-port", metavar="N", help="take in mail for agents on this port (default: none)")
    node.add_argument("--host", metavar="ADDRESS", help="the address to listen on (default: 127.0.0.1)")
    node.add_argument("--public-url", metavar="URL", help="where people reach it, if that is another address")


def _add_home_or_url(command: Parser) -> None:
    _add_home(command)
    command.add_argument("--url", help="a node to call with CREWROOM_SECRET_KEY, in place of a home")


def _add_home(command: Parser) -> None:
    command.add_argument("--home", metavar="DIR", help="the folder that holds all of Crewroom's data")


def _add_no_browser(command: Parser) -> None:
    command.add_argument("--no-browser", action="store_true", default=None, help="only print the link")
