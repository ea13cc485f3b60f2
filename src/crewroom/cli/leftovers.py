"""PostgreSQL processes that outlived a killed run."""

import time
from pathlib import Path

from crewroom.cli.terminal import Problem
from crewroom.system.postgres import host

_GRACE_SECONDS = 5
_GIVE_UP_SECONDS = 30


def end_leftovers(data: Path) -> None:
    """The caller holds the cluster's lock, so every process that works on `data` is an orphan."""
    started = time.monotonic()
    while found := host.signal_leftovers(data, by_force=time.monotonic() - started > _GRACE_SECONDS):
        if time.monotonic() - started > _GIVE_UP_SECONDS:
            raise Problem(f"An earlier PostgreSQL (process {found[0]}) will not stop. End it first.")
        time.sleep(0.05)
