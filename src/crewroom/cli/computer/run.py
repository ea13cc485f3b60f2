"""`crewroom computer run`."""

import asyncio
import logging

from crewroom.cli import programs
from crewroom.cli.computer.folder import PairedFolder
from crewroom.cli.places import default_home
from crewroom.cli.stopping import until_stopped
from crewroom.cli.terminal import Problem, say
from crewroom.computer.daemon import Daemon
from crewroom.computer.site import Site
from crewroom.system.stopping import unless_stopped


def run(home: str | None, service: bool) -> None:
    folder = PairedFolder(home)
    try:
        if service and folder.replaced.exists():
            raise Problem(
                "Another daemon took this computer over. `crewroom computer install` takes it back."
            )
        _run(folder)
    except Problem as problem:
        if not service:
            raise
        # launchd starts again whatever fails, and none of these is cured by starting again.
        say(str(problem))


def _run(folder: PairedFolder) -> None:
    pairing = folder.pairing()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("crewroom").setLevel(logging.INFO)
    with until_stopped(), folder.claimed():
        folder.replaced.unlink(missing_ok=True)
        say(f"Starting the computer in {folder.home.path}. Press Ctrl-C to stop.")
        if (usual := default_home()).is_dir() and not usual.resolve().is_relative_to(folder.home.path):
            say(f"Agents here can read {usual}, since a sandbox hides only the home that it runs from.")
        site = Site(
            server=pairing.server,
            credential=pairing.credential,
            home=folder.path,
            hidden=folder.home.path,
            bubblewrap=programs.bubblewrap_if_possible(),
        )
        if dismissal := asyncio.run(unless_stopped(Daemon(site).run())):
            if dismissal.reason == "revoked":
                folder.forget()
            elif dismissal.reason == "replaced":
                folder.replaced.touch()
            raise Problem(dismissal.message)
