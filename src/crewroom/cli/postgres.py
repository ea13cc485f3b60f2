"""A PostgreSQL cluster that lives in one folder, and only as long as the process that started it."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from crewroom.cli.leftovers import end_leftovers
from crewroom.cli.private_files import kept_secret
from crewroom.cli.programs import POSTGRES_MAJOR, fetched, postgres_of
from crewroom.cli.terminal import Problem, say
from crewroom.system import files, locks
from crewroom.system.postgres import host

SET_ASIDE = "data-before-move-"

_SUPERUSER = "crewroom"
_STOP_SECONDS = 20
_RESTORE = "restore a backup into a new --home"


@contextmanager
def private_cluster(folder: Path) -> Iterator[str]:
    """Run the cluster in `folder`, made if absent, and yield a superuser's URL."""
    with running_cluster(folder) as cluster:
        yield cluster.url


@contextmanager
def running_cluster(folder: Path, major: int = POSTGRES_MAJOR) -> Iterator["Cluster"]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        lock = stack.enter_context((folder / "lock").open("a"))
        try:
            locks.lock(lock)
        except BlockingIOError:
            raise Problem(f"Another process is using the database in {folder}. Stop it first.") from None
        cluster = Cluster(folder.resolve(), stack.enter_context(host.new_door(folder.resolve())), major)
        stack.callback(cluster.stop)
        cluster.start()
        yield cluster


def major_of(folder: Path) -> int | None:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return int((folder / "data" / "PG_VERSION").read_text())
    return None


def url_of_running(folder: Path) -> str | None:
    """Of a cluster that another process runs."""
    door = host.open_door(folder)
    return _url(door, _password_of(folder)) if door else None


def discard(folder: Path) -> None:
    """Deletes a cluster that was never finished, with whatever a killed run left of it."""
    if (folder / "data").exists():
        end_leftovers(folder / "data")
    if folder.exists():
        shutil.rmtree(folder)


def _password_of(folder: Path) -> str:
    file = folder / "password"
    # A new one would not open the database, and would hide what happened.
    if major_of(folder) and not file.exists():
        raise Problem(f"{file} is missing. Put it back from a copy of the home. Failing that, {_RESTORE}.")
    return kept_secret(file)


def _url(door: host.Door, password: str) -> str:
    return f"postgresql://{_SUPERUSER}:{password}@{door.address}/postgres"


class Cluster:
    def __init__(self, folder: Path, door: host.Door, major: int = POSTGRES_MAJOR) -> None:
        self._major = major
        self._programs = fetched(postgres_of(major))
        self._folder = folder
        self._data = folder / "data"
        self._door = door
        self._password = _password_of(folder)
        self._server: host.Server | None = None
        self.log = folder / "log"

    @property
    def url(self) -> str:
        return _url(self._door, self._password)

    @property
    def is_running(self) -> bool:
        return self._server is not None and self._server.is_running

    def start(self) -> None:
        """Returns once it takes connections, whatever state an earlier run left behind."""
        self.stop()
        if not self._data.exists():
            self._create()
        self._check_version()
        # A copy or a `chmod -R` may have opened it to others, and PostgreSQL would then refuse to start.
        if not files.is_private(self._data):
            files.make_private(self._data)
        end_leftovers(self._data)
        # With no process left, this can only name a pid that now belongs to something else.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        with self._launching() as log:
            self._server = host.Server(self._programs, self._data, self._door, log)
        self._wait_until_ready()

    def stop(self) -> None:
        if self._server and not self._server.stop(_STOP_SECONDS):
            end_leftovers(self._data)
        self._server = None

    def _create(self) -> None:
        if moved := max(self._folder.glob(f"{SET_ASIDE}*"), default=None):
            raise Problem(
                "This home's database was moved. Set CREWROOM_DATABASE_URL to where it is now. "
                f"To go back to it as it was then, rename {moved} to {self._data.name}."
            )
        say("Creating the database…")
        for unfinished in self._folder.glob("new-*"):
            shutil.rmtree(unfinished, ignore_errors=True)
        draft = self._folder / f"new-{secrets.token_hex(4)}"
        draft.mkdir(mode=0o700)
        host.hand_over(draft)
        password = self._door.scratch / "first-password"
        password.write_bytes(self._password.encode())
        host.hand_over(password)
        flags = [f"--username={_SUPERUSER}", "--auth=scram-sha-256"]
        flags += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        try:
            with self._launching() as log:
                created = host.create(self._programs, draft, password, flags, log)
        finally:
            password.unlink()
        if not created:
            raise self._failure("create its files")
        draft.rename(self._data)

    def _check_version(self) -> None:
        if (found := major_of(self._folder)) is None:
            raise Problem(
                f"{self._data} does not hold a PostgreSQL {self._major} database. "
                "Restore it from a backup, or choose another --home."
            )
        if found != self._major:
            raise Problem(
                f"{self._data} holds a PostgreSQL {found} database, and this Crewroom runs {self._major}. "
                + ("Run `crewroom admin upgrade-database`." if found < self._major else "Upgrade Crewroom.")
            )

    @contextmanager
    def _launching(self) -> Iterator[IO[bytes]]:
        """Gives a new log."""
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".previous"))
        with self.log.open("ab") as log:
            try:
                yield log
            except OSError as error:
                raise Problem(
                    f"The user {host.user_name()} cannot run PostgreSQL from {self._programs} "
                    f"({error.strerror}). Set CREWROOM_CACHE_DIR to a folder that this user can enter."
                ) from error

    def _wait_until_ready(self) -> None:
        notice_at = time.monotonic() + 3
        while self.is_running:
            with suppress(OSError):
                if (self._data / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]:
                    return
            if time.monotonic() > notice_at:
                say("PostgreSQL is still starting…")
                notice_at += 10
            time.sleep(0.02)
        raise self._failure("start", f" If its files are damaged, {_RESTORE}.")

    def _failure(self, attempt: str, advice: str = "") -> Problem:
        lines = self.log.read_text("utf-8", errors="replace").strip().splitlines() or ["no reason given"]
        cause = next((line for line in lines if "FATAL" in line or "error:" in line), lines[-1])
        return Problem(f"PostgreSQL could not {attempt} ({cause.strip()}). See {self.log}.{advice}")
