"""The command lines of `crewroom init` and `crewroom reload`."""

from crewroom.cli.flags import Commands, add_command, add_server


def add_configuration(commands: Commands) -> None:
    init = add_command(
        commands,
        "init",
        "configuration.init:init",
        "Write a commented crewroom.yaml, to set a workspace up from a file.",
    )
    about = "Apply crewroom.yaml to the running Crewroom: all or nothing, and deleting nothing."
    reload = add_command(commands, "reload", "configuration.reload:reload", about)
    for command in (init, reload):
        command.add_argument("--file", metavar="FILE", default="crewroom.yaml", help="default: crewroom.yaml")
    reload.add_argument("--dry-run", action="store_true", help="check it, and say what would change")
    reload.add_argument("--json", action="store_true", help="print the changes as JSON")
    add_server(reload)
