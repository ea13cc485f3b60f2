"""The home: who may enter it, and the space that is left."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from crewroom.admin.checkup.findings import Diagnosis, State, found
from crewroom.cli.home import Home
from crewroom.system import files, identity

_TOO_LITTLE = 200 * 10**6
_LITTLE = 2 * 10**9
_READ = ("secret-key", "postgres/password")
_WRITTEN = ("up.lock", "postgres", "postgres/lock", "postgres/data", "files", "computer", "paired")


def findings(home: Home) -> Iterator[Diagnosis]:
    yield found("home", *_access(home))
    free = shutil.disk_usage(next(filter(os.path.exists, [home.path, *home.path.parents]))).free
    if free < _LITTLE:
        why = f"Only {free / 1e6:,.0f} MB is free. Free some space, or move the home to another disk."
        yield found("disk", "failed" if free < _TOO_LITTLE else "warning", why)
    else:
        yield found("disk", "ok", f"{free / 1e9:,.0f} GB is free.")


def is_anothers(home: Home) -> bool:
    """Root may enter any home, but starting its database would take that from its owner."""
    return identity.is_root() and home.path.exists() and home.path.stat().st_uid != 0


def barred_in(home: Home) -> Path | None:
    for name in (*_WRITTEN, *_READ):
        needs = os.R_OK | os.W_OK if name in _WRITTEN else os.R_OK
        if os.path.lexists(path := home.path / name) and not os.access(path, needs):
            return path
    return None


def _access(home: Home) -> tuple[State, str]:
    nearest = next(filter(os.path.exists, [home.path, *home.path.parents]))
    if not (nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)):
        return (
            "failed",
            f"You cannot keep data in {home.path}. Run this as its owner, or give another --home.",
        )
    if nearest != home.path:
        return "ok", f"{home.path} will be made at the first start."
    if is_anothers(home):
        return "warning", f"{home.path} belongs to another user. Run Crewroom, and this, as that user."
    if barred := barred_in(home):
        return "failed", home.why_barred(barred)
    if not files.is_private(home.path) and any(home.path.iterdir()):
        return "warning", f"Other users can enter {home.path}. {files.HOW_TO_MAKE_PRIVATE}."
    return "ok", str(home.path)
