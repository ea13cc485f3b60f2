"""The command line of `crewroom task`, apart from its work so that help appears at once."""

from crewroom.cli.flags import Commands, add_command, add_group, add_server, between
from crewroom.cli.terminal import Parser

STATES = ("draft", "open", "active", "on_hold", "delivered", "merging", "closed")

_EXIT_STATUS = (
    "The exit status of a wait is 0 for done, 3 for halted or cancelled, 4 if it needs a person, "
    "and 5 if it timed out. 1 is a refusal, and 2 a mistyped command line."
)


def add_task(commands: Commands) -> None:
    about = "Give the crew a task, and wait for its result."
    epilog = "To change, accept or cancel one, see `crewroom worklist --help` and `crewroom dispatch --help`."
    steps = add_group(commands, "task", about, epilog=epilog)

    create = add_command(steps, "create", "task.creating:create", "Put a task on the board, and start it.")
    _add_commission(create)
    create.add_argument("--wait", action="store_true", help="follow it, and print its result")
    _add_waiting(create)

    wait = add_command(steps, "wait", "task.waiting:wait", "Follow a task, and print its result.")
    _add_waiting(wait)

    show = add_command(steps, "show", "task.showing:show", "Print a task with its delivery and history.")

    listing = add_command(steps, "list", "task.showing:list_tasks", "List the board's tasks.")
    listing.add_argument(
        "--state",
        dest="states",
        nargs="+",
        action="extend",
        choices=STATES,
        metavar="STATE",
        help=f"{', '.join(STATES)} (default: all but closed)",
    )
    listing.add_argument("--assignee", metavar="HANDLE", help="only this member's")
    listing.add_argument("--project", metavar="NAME", help="only this project's")
    listing.add_argument("--limit", type=between(1, 1_000), default=100, metavar="N", help="default: 100")

    for command in (wait, show):
        command.add_argument("task", metavar="TASK", help="a number such as T-12, or an id")
    for command in (create, wait, show, listing):
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        add_server(command)


def _add_commission(create: Parser) -> None:
    create.add_argument("--name", required=True, metavar="TEXT", help="its title")
    text = create.add_mutually_exclusive_group()
    text.add_argument("--description", metavar="TEXT", help="what to do, or - to read that from stdin")
    text.add_argument("--description-file", metavar="FILE", help="read the description from this file")
    create.add_argument(
        "--criterion",
        dest="criteria",
        action="append",
        default=[],
        metavar="TEXT",
        help="what must be true for it to be accepted; may be repeated",
    )
    create.add_argument(
        "--priority", type=between(0, 9), default=5, metavar="N", help="9 goes first (default: 5)"
    )
    create.add_argument("--assign-to", metavar="HANDLE", help="default: the agent that routing picks")
    create.add_argument("--project", metavar="NAME", help="default: that of the context paths, or none")

    for flag, name, placeholder, about in [
        (
            "--context-path",
            "context_paths",
            "PATH",
            "a file or folder of a project selects that project and points the task at it; "
            "any other file is attached",
        ),
        ("--capability", "capabilities", "WORD", "what routing looks for in an agent"),
        ("--depends-on", "depends_on", "TASK", "start it once these are closed"),
    ]:
        create.add_argument(
            flag, dest=name, metavar=placeholder, help=about, nargs="+", action="extend", default=[]
        )
    create.add_argument("--idempotency-key", metavar="KEY", help="a repeat finds the same task again")


def _add_waiting(command: Parser) -> None:
    command.epilog = _EXIT_STATUS
    goal = command.add_mutually_exclusive_group()
    goal.add_argument(
        "--until",
        choices=("delivered", "closed"),
        help="where to stop (default: closed in a project, else delivered). "
        "In a project, delivered means checked and reviewed too",
    )
    goal.add_argument(
        "--accept",
        action="store_true",
        help="accept a checked and reviewed delivery, and wait until it closes",
    )
    command.add_argument(
        "--timeout", type=between(1, 30 * 86_400), metavar="SECONDS", help="stop waiting; the task goes on"
    )
