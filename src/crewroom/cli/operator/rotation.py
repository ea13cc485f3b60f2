"""`crewroom admin rotate-key`."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from crewroom.cli.home import Home
from crewroom.cli.operator import installation, loading, rekeying
from crewroom.cli.private_files import kept_secret, new_secret, write_private
from crewroom.cli.terminal import Problem
from crewroom.kernel import migrate
from crewroom.kernel.secrets import Keys
from crewroom.system.files import sync_folder

_TO_REDO = """\
Everyone signs in again in their browser, and turns notifications back on.
Calendar feeds have new addresses, and apps that registered themselves by OAuth must connect again.
If the old key leaked, also replace the secrets that it guarded, and revoke tokens that you do not know."""


def rotate_key(home: str | None) -> None:
    folder, chosen = Home(home), os.environ.get("CREWROOM_NEW_SECRET_KEY", "")
    if chosen and (len(chosen) < 32 or chosen != chosen.strip()):
        raise Problem("CREWROOM_NEW_SECRET_KEY needs 32 or more characters, with no space at either end.")
    with installation.command():
        if installation.given_key():
            _rotate_given(folder, chosen)
            print(
                "The key is replaced. Set CREWROOM_SECRET_KEY to the new one on every node, and start them."
            )
        else:
            _rotate_kept(folder, chosen)
            print(f"The key in {folder.key_file} is replaced. Take a new backup.")
            print(f"Backups from before need the old one, which is in {folder.key_file}.old.")
    print(_TO_REDO)


def _rotate_given(home: Home, new: str) -> None:
    if not new or new == installation.given_key():
        raise Problem("Set CREWROOM_NEW_SECRET_KEY to a new key, such as from `openssl rand -hex 32`.")
    with _stopped(home, needs_home=False) as url:
        installation.run(_rotate(url, installation.given_key(), new))


def _rotate_kept(home: Home, chosen: str) -> None:
    """The new key is on the disk before the database changes, so a crash leaves both for the next run."""

    def keep_new() -> None:
        write_private(home.next_key_file, f"{new}\n")

    if not home.key_file.exists():
        installation.key_of(home)
    with _stopped(home, needs_home=True) as url:
        old = kept_secret(home.key_file)
        if chosen == old:
            raise Problem("CREWROOM_NEW_SECRET_KEY is the key in use. Set it to a new one, or unset it.")
        new = kept_secret(home.next_key_file) if home.next_key_file.exists() else chosen or new_secret()
        if chosen not in ("", new):
            raise Problem(
                "A rotation to another key was cut off. Unset CREWROOM_NEW_SECRET_KEY to finish it."
            )
        installation.run(_rotate(url, old, new, keep_new))
        write_private(home.key_file.with_suffix(".old"), f"{old}\n")
        home.next_key_file.replace(home.key_file)
        sync_folder(home.path)


@contextmanager
def _stopped(home: Home, *, needs_home: bool) -> Iterator[str]:
    url = installation.external_url()
    with ExitStack() as stack:
        if not url:
            installation.own_major(home)
        if needs_home or not url:
            if home.running():
                raise Problem(f"Crewroom is running from {home.path}. Stop it, and run this again.")
            stack.enter_context(home.claimed())
        yield url or stack.enter_context(installation.own_database(home))


async def _rotate(url: str, old: str, new: str, before_commit: Callable[[], None] = lambda: None) -> None:
    async with installation.connected(url) as db, db.transaction():
        await loading.require_filled(db)
        if await db.fetchval("SELECT key_print FROM installation") == Keys(new).print:
            return
        await installation.require_no_nodes(db)
        await migrate.bring_up_to_date(db, Keys(old).print)
        await rekeying.move(db, Keys(old), Keys(new))
        before_commit()
