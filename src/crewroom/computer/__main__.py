"""`python -m crewroom.computer`: the daemon. Its credential is the first line of stdin."""

import argparse
import asyncio
import logging
import os
import shutil
import sys
from pathlib import Path

from crewroom.computer.loading import loading_for_good
from crewroom.computer.site import Site
from crewroom.system.stopping import stop_when_stdin_closes, unless_stopped
from crewroom.wire.pods import CREDENTIAL_VARIABLE


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m crewroom.computer", description=__doc__)
    parser.add_argument("--server", required=True, help="the server's URL")
    parser.add_argument("--home", required=True, type=Path, help="the daemon's own folder")
    parser.add_argument("--hide", type=Path, help="a folder that sandboxed commands cannot read")
    parser.add_argument("--bubblewrap", type=Path, default=shutil.which("bwrap"), help="the sandbox program")
    parser.add_argument("--pod", action="store_true", help="take the credential from the environment")
    flags = parser.parse_args()
    flags.credential = os.environ.pop(CREDENTIAL_VARIABLE, "") if flags.pod else sys.stdin.readline().strip()
    if not flags.credential:
        parser.error(f"give the credential as the first line of stdin or, in a pod, as {CREDENTIAL_VARIABLE}")
    return flags


def site_of(flags: argparse.Namespace) -> Site:
    return Site(
        server=flags.server.strip().rstrip("/"),
        credential=flags.credential,
        home=flags.home.resolve(),
        hidden=flags.hide and flags.hide.resolve(),
        bubblewrap=flags.bubblewrap,
    )


async def serve(flags: argparse.Namespace) -> str:
    """Returns why the server dismissed it."""
    with loading_for_good():
        from crewroom.computer.daemon import Daemon

    if flags.pod:
        logging.getLogger("crewroom").setLevel(logging.INFO)
    else:
        stop_when_stdin_closes()
    return (await Daemon(site_of(flags)).run()).message


if __name__ == "__main__":
    logging.basicConfig(format="computer: %(message)s")
    sys.exit(asyncio.run(unless_stopped(serve(read_flags()))))
