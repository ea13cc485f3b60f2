"""`crewroom admin restore`."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from crewroom.cli import postgres
from crewroom.cli.home import Home
from crewroom.cli.operator import installation, loading, lost_time, verifying
from crewroom.cli.operator.contents import Reading, megabytes
from crewroom.cli.private_files import DRAFT_PREFIX, write_private
from crewroom.cli.terminal import Problem, say
from crewroom.kernel.file_stores import FolderStore
from crewroom.kernel.secrets import Keys
from crewroom.system.files import sync_folder

# Agents' folders are in no backup, so a home may keep them.
_MAY_STAY = {"up.lock", "up.json", "lost+found", "computer", "paired"}
_MADE = ("postgres", "files", "secret-key")
_COMMITTING = "committing"
_NEW_CLUSTER_BYTES = 100 * 10**6
_MOST_WAL_BYTES = 2**30


def restore(file: str, home: str | None) -> None:
    folder = Home(home)
    with installation.command(), verifying.opened(file) as start:
        _require_empty(folder, Path(file))
        say("Checking the backup…")
        found = verifying.checked(start())
        held = _Restore(folder, found, Path(file)).run(start)
    print(f"Restored the backup of {found.manifest.created_at:%Y-%m-%d %H:%M} UTC. {found.summary}")
    if held:
        print(f"Mails and bots' messages that were about to leave, and now wait for their people: {held}.")
    if not installation.given_key():
        print(f"The secret key is in {folder.key_file}.")
    print("Stop the Crewroom that it came from, if that still runs, before you start this one.")


def require_room(folder: Path, *, database_bytes: int | None, file_bytes: int = 0) -> None:
    """`database_bytes` is None if the database is kept elsewhere."""
    needed = file_bytes
    if database_bytes is not None:
        needed += _NEW_CLUSTER_BYTES + database_bytes + min(database_bytes, _MOST_WAL_BYTES)
    free = shutil.disk_usage(next(each for each in [folder, *folder.parents] if each.exists())).free
    if needed > free:
        raise Problem(
            f"This needs about {megabytes(needed)} in {folder}, which has {megabytes(free)} free. "
            "Free some space, or use another disk."
        )


def _require_empty(home: Home, backup: Path) -> None:
    ours = {*_MADE, home.restoring.name} if home.restoring.exists() else set()
    for each in sorted(home.path.iterdir()) if home.path.is_dir() else ():
        is_hollow = each.name == "files" and each.is_dir() and not any(each.iterdir())
        if not (
            each.name in _MAY_STAY | ours
            or is_hollow
            or each.name.startswith(DRAFT_PREFIX)
            or each == backup.resolve()
        ):
            raise Problem(
                f"{home.path} is not empty (it holds {each.name}), and was left as it is. "
                "Give --home a new folder."
            )


class _Restore:
    def __init__(self, home: Home, found: Reading, backup: Path) -> None:
        self._home, self._found, self._backup = home, found, backup
        self._store = installation.file_store(home)
        self._external = installation.external_url()
        self._key = installation.given_key() or found.key or ""
        if not self._key:
            raise Problem("This backup holds no secret key. Set CREWROOM_SECRET_KEY to the one that it had.")
        if Keys(self._key).print != found.manifest.key_print:
            raise Problem(
                "CREWROOM_SECRET_KEY is not the key that this backup was made with. "
                + ("Unset it to use the backup's own." if found.key else "Set it to that one.")
            )
        self._has_files = isinstance(self._store, FolderStore)
        self._uses_home = self._has_files or not (self._external and installation.given_key())

    def run(self, start: Callable[[], Reading]) -> int:
        with ExitStack() as stack:
            if self._uses_home:
                stack.enter_context(self._home.claimed(to_restore=True))
                _require_empty(self._home, self._backup)
            if self._external and installation.run(self._has_committed()):
                self._home.restoring.unlink()
                return 0
            if self._uses_home:
                stack.enter_context(self._marked())
            say("Restoring…")
            url = self._external or stack.enter_context(
                postgres.private_cluster(self._home.path / "postgres")
            )
            return installation.run(self._load(url, start()))

    async def _has_committed(self) -> bool:
        """Whether an earlier run was killed at its very end. If not, the database must be empty."""
        async with installation.connected(self._external) as db, db.transaction():
            if self._mark() == self._last_mark and not await loading.is_empty(db):
                return True
            await loading.require_empty(db)
        return False

    @property
    def _last_mark(self) -> str:
        return f"{_COMMITTING} {self._found.manifest.created_at.isoformat()}"

    def _mark(self) -> str | None:
        return self._home.restoring.read_text() if self._home.restoring.exists() else None

    @contextmanager
    def _marked(self) -> Iterator[None]:
        """While the mark is there, no node starts from the home, and another restore starts over."""
        if self._mark() is not None:
            self._clear()
        require_room(
            self._home.path,
            database_bytes=None if self._external else self._found.manifest.database_bytes,
            file_bytes=self._found.summary.file_bytes if self._has_files else 0,
        )
        self._home.restoring.touch()
        sync_folder(self._home.path)
        try:
            if not installation.given_key():
                write_private(self._home.key_file, f"{self._key}\n")
            yield
        except BaseException:
            # Once the commit is sent to a database elsewhere, only that knows whether the files are needed.
            if self._mark() != self._last_mark:
                self._clear()
            raise
        self._home.restoring.unlink()
        sync_folder(self._home.path)

    def _clear(self) -> None:
        postgres.discard(self._home.path / "postgres")
        for workspace in (self._home.path / "files").glob("*/"):
            shutil.rmtree(workspace)
        self._home.key_file.unlink(missing_ok=True)
        self._home.restoring.unlink()

    async def _load(self, url: str, backup: Reading) -> int:
        async with installation.connected(url) as db, db.transaction():
            await loading.require_empty(db)
            await loading.load(db, backup, self._store)
            await lost_time.skip_cursors(db)
            held = await lost_time.hold_outboxes(db)
            if self._external and self._uses_home:
                write_private(self._home.restoring, self._last_mark)
        return held
