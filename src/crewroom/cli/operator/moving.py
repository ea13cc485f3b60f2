"""`crewroom admin move-database` and `upgrade-database`. The old database is kept, under another name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from crewroom.cli import postgres
from crewroom.cli.home import Home
from crewroom.cli.operator import installation, loading
from crewroom.cli.operator.contents import Reading
from crewroom.cli.operator.dumping import dump
from crewroom.cli.operator.restore import require_room
from crewroom.cli.private_files import write_private
from crewroom.cli.programs import POSTGRES_MAJOR
from crewroom.cli.terminal import Problem, say
from crewroom.kernel.file_stores import FolderStore
from crewroom.system.files import sync_folder


def move_database(home: str | None) -> None:
    folder = Home(home)
    if not (target := installation.external_url()):
        raise Problem("Set CREWROOM_DATABASE_URL to the empty database that is to take this one's place.")
    with installation.command(), _dumped(folder) as copy:
        installation.run(_load(folder, copy, target))
        old = _set_aside(folder)
    print("Moved. From now on, start Crewroom with this CREWROOM_DATABASE_URL.")
    print(f"Once Crewroom works there, you can delete {old}.")


def upgrade_database(home: str | None) -> None:
    folder = Home(home)
    if (major := installation.own_major(folder)) == POSTGRES_MAJOR:
        print(f"The database is on PostgreSQL {major} already.")
        return
    if major > POSTGRES_MAJOR:
        raise Problem(f"A newer Crewroom made this database, on PostgreSQL {major}. Upgrade this one.")
    own, draft = folder.path / "postgres", folder.path / "postgres" / "upgrade"
    with installation.command(), _dumped(folder) as copy:
        postgres.discard(draft)
        require_room(own, database_bytes=copy.manifest.database_bytes)
        try:
            draft.mkdir(mode=0o700)
            write_private(draft / "password", (own / "password").read_text("utf-8"))
            with postgres.private_cluster(draft) as url:
                installation.run(_load(folder, copy, url))
            old = _set_aside(folder)
            (draft / "data").rename(own / "data")
            sync_folder(own)
        finally:
            postgres.discard(draft)
    print(f"Upgraded from PostgreSQL {major} to {POSTGRES_MAJOR}. Once Crewroom works, you can delete {old}.")


@contextmanager
def _dumped(home: Home) -> Iterator[Reading]:
    async def save(url: str, file: IO[bytes]) -> None:
        async with installation.connected(url) as db:
            await dump(db, installation.key_of(home), None, file.write)

    installation.own_major(home)
    with home.claimed(), TemporaryFile(dir=home.path) as file:
        say("Reading the database…")
        with installation.own_database(home) as url:
            installation.run(save(url, file))
        file.seek(0)
        yield Reading(file.read)


async def _load(home: Home, copy: Reading, url: str) -> None:
    async with installation.connected(url) as db, db.transaction():
        await loading.require_empty(db)
        say("Writing the new one…")
        await loading.load(db, copy, FolderStore(home.path / "files"))


def _set_aside(home: Home) -> Path:
    own = home.path / "postgres"
    old = (own / "data").rename(own / f"{postgres.SET_ASIDE}{installation.own_major(home)}")
    sync_folder(own)
    return old
