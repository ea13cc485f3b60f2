from crewroom.cli.flags import Commands, add_command, between


def add_desktop(commands: Commands) -> None:
    about = "Open Crewroom in a window of its own, with a tray icon and notifications."
    desktop = add_command(commands, "desktop", "desktop.run:desktop", about)
    desktop.epilog = "It remembers all but --hidden, so the next start needs no flag."
    where = desktop.add_mutually_exclusive_group()
    where.add_argument(
        "--home", metavar="DIR", help="show the Crewroom in this folder, and start it if need be"
    )
    where.add_argument("--url", help="show a server: its address, an invitation or a sign-in link")
    desktop.add_argument(
        "--port", type=between(1, 65535), metavar="N", help="to start a home on (default: 7420)"
    )
    desktop.add_argument("--hidden", action="store_true", help="start in the tray")
    desktop.add_argument(
        "--release-feed", metavar="URL", help="look there daily for a newer version, or `off`"
    )
