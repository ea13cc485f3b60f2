"""The command line of a paired computer."""

from crewroom.cli.flags import Commands, add_command, add_group, add_home


def add_computer(commands: Commands) -> None:
    about = "Let a Crewroom elsewhere run agents on this machine."
    steps = add_group(commands, "computer", about, has_verbs=True)

    pair = add_command(steps, "pair", "computer.pair:pair", "Show a code to confirm in the web app.")
    pair.add_argument("url", metavar="URL", help="the address of the web app")
    run = add_command(steps, "run", "computer.run:run", "Connect to the server, and run its agents' turns.")
    run.add_argument("--service", action="store_true", help="exit with 0 when a restart would not help")
    install = add_command(steps, "install", "computer.install:install", "Keep it running as a user service.")
    uninstall = add_command(steps, "uninstall", "computer.install:uninstall", "Stop and remove that service.")
    for command in (pair, run, install, uninstall):
        add_home(command)
