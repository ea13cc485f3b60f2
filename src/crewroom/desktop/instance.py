"""One desktop app for each user. A second start leaves its wish in a folder that the first one watches."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

from crewroom.desktop.preferences import Target, folder
from crewroom.system import files, locks

_PATIENCE_SECONDS = 60


class Wish(BaseModel):
    """What a start was asked for."""

    target: Target | None = None
    page: str = "/"
    hidden: bool = False
    release_feed: str | None = None
    """Empty turns it off."""


def wishes_folder() -> Path:
    return folder() / "wishes"


@contextmanager
def claimed(wish: Wish) -> Iterator[bool]:
    """True for the first instance. False once that one has taken the wish, or TimeoutError."""
    wishes_folder().mkdir(parents=True, exist_ok=True)
    files.make_private(folder())
    with (folder() / "running.lock").open("a", encoding="utf-8") as lock:
        yield _takes(lock) or _outlasts_the_first(lock, wish)


def take_wishes() -> Iterator[Wish]:
    for file in sorted(wishes_folder().glob("*.json")):
        with suppress(FileNotFoundError, ValidationError):
            text, waited = file.read_bytes(), time.time() - file.stat().st_mtime
            file.unlink()
            # An older one was left by a start that was killed.
            if waited <= _PATIENCE_SECONDS:
                yield Wish.model_validate_json(text)


def _takes(lock: IO[str]) -> bool:
    with suppress(BlockingIOError):
        locks.lock(lock)
        return True
    return False


def _outlasts_the_first(lock: IO[str], wish: Wish) -> bool:
    """The first may be quitting, and then this one takes its place."""
    draft = wishes_folder() / f"{os.getpid()}.draft"
    draft.write_text(wish.model_dump_json(), encoding="utf-8")
    left = draft.replace(draft.with_suffix(".json"))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        while left.exists():
            if _takes(lock):
                return True
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.05)
        return False
    finally:
        left.unlink(missing_ok=True)
