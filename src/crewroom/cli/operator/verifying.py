"""`crewroom admin verify`, which a restore does too before it changes anything."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from crewroom.cli.operator import encryption, installation
from crewroom.cli.operator.contents import Reading
from crewroom.cli.terminal import Problem
from crewroom.kernel import migrate
from crewroom.kernel.migrate import MIGRATIONS, UnusableDatabase


def verify(file: str) -> None:
    with installation.command(), opened(file) as start:
        found = checked(start())
    made = found.manifest
    print(f"This backup is whole. Crewroom {made.crewroom} made it at {made.created_at:%Y-%m-%d %H:%M} UTC.")
    print(found.summary)
    print("It holds the secret key." if found.key else "To restore it, set CREWROOM_SECRET_KEY to its key.")
    if behind := len(MIGRATIONS) - len(made.migrations):
        print(f"Migrations that a restore will apply: {behind}.")


@contextmanager
def opened(name: str) -> Iterator[Callable[[], Reading]]:
    """Gives what starts a pass over the backup."""
    if not Path(name).is_file():
        raise Problem(f"{name} is not a file. Name one that `crewroom admin backup` made.")
    phrase = cache(encryption.passphrase)
    with Path(name).open("rb") as file:
        yield lambda: Reading(encryption.plain(file, phrase))


def checked(reading: Reading) -> Reading:
    for _ in reading.parts():
        pass
    try:
        migrate.require_known(reading.manifest.migrations, "made this backup")
    except UnusableDatabase as error:
        raise Problem(str(error)) from None
    return reading
