"""The command line of `crewroom context`, apart from its work so that help appears at once."""

from crewroom.cli.flags import Commands, add_command, add_group, add_server, between

_VERSION = between(0, 2**31 - 1)


def add_context(commands: Commands) -> None:
    about = "Read, compare and roll back the crew's shared documents."
    epilog = "To rename, archive or lock one, or settle a conflict, see `crewroom document --help`."
    steps = add_group(commands, "context", about, epilog=epilog)

    listing = add_command(steps, "list", "documents.commands:list_documents", "List or search the documents.")
    which = listing.add_mutually_exclusive_group()
    which.add_argument("--conflicts", action="store_true", help="list refused writes that are not settled")
    which.add_argument("--archived", action="store_true", help="list the archived ones")
    listing.add_argument(
        "query", nargs="?", metavar="WORDS", help="what to search for or, with --conflicts, a document's name"
    )

    show = add_command(steps, "show", "documents.commands:show", "Print a document's text.")
    history = add_command(steps, "history", "documents.commands:history", "List a document's versions.")
    diff = add_command(steps, "diff", "documents.commands:diff", "Compare two versions, or show a conflict.")
    write = add_command(
        steps, "write", "documents.commands:write", "Save a file as a document's next version."
    )
    rollback = add_command(
        steps, "rollback", "documents.commands:rollback", "Bring an earlier text back, as a new version."
    )
    for command in (show, history, write, rollback):
        command.add_argument("name", metavar="NAME", help="its name or its id")
    compared = diff.add_mutually_exclusive_group(required=True)
    compared.add_argument("name", nargs="?", metavar="NAME", help="its name or its id")
    compared.add_argument("--conflict", metavar="ID", help="show what a refused write would have changed")

    show.add_argument("version", nargs="?", type=_VERSION, metavar="VERSION", help="default: the newest")
    diff.add_argument("before", nargs="?", type=_VERSION, metavar="FROM", help="default: the last but one")
    diff.add_argument("after", nargs="?", type=_VERSION, metavar="TO", help="default: the newest")
    write.add_argument("file", metavar="FILE", help="a text file, or - to read stdin")
    write.add_argument(
        "--base-version",
        type=_VERSION,
        default=0,
        metavar="N",
        help="the one that you edited; 0 for a new one",
    )
    rollback.add_argument("version", type=_VERSION, metavar="VERSION", help="the one whose text comes back")

    for command in (write, rollback):
        command.add_argument("--summary", default="", metavar="TEXT", help="what changed, and why")
    for command in (listing, history):
        command.add_argument("--limit", type=between(1, 200), default=100, metavar="N", help="default: 100")
    for command in (listing, show, history, diff, write, rollback):
        command.add_argument("--room", metavar="ROOM", help="the room that it belongs to")
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        add_server(command)
