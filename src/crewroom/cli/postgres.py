"""A PostgreSQL cluster that lives in one folder, and only as long as the process that started it."""

import fcntl
import os
import pwd
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crewroom.cli.leftovers import end_leftovers
from crewroom.cli.places import is_root
from crewroom.cli.private_files import kept_secret
from crewroom.cli.programs import POSTGRES_MAJOR, fetched, postgres_of
from crewroom.cli.terminal import Problem, say

SET_ASIDE = "data-before-move-"

_SUPERUSER = "crewroom"
_SOCKET_PREFIX = "crewroom-postgres-"
_STOP_SECONDS = 20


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
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Problem(f"Another process is using the database in {folder}. Stop it first.") from None
        cluster = Cluster(folder.resolve(), stack.enter_context(_socket_folder(folder / "socket")), major)
        stack.callback(cluster.stop)
        cluster.start()
        yield cluster


def major_of(folder: Path) -> int | None:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return int((folder / "data" / "PG_VERSION").read_text())
    return None


def url_of_running(folder: Path) -> str | None:
    """Of a cluster that another process runs."""
    link = folder / "socket"
    return _url(link.readlink(), kept_secret(folder / "password")) if link.exists() else None


def discard(folder: Path) -> None:
    """Deletes a cluster that was never finished, with whatever a killed run left of it."""
    if (folder / "data").exists():
        end_leftovers(_name_of(folder / "data"), _account().pw_uid)
    if folder.exists():
        shutil.rmtree(folder)


def _url(sockets: Path, password: str) -> str:
    return f"postgresql://{_SUPERUSER}:{password}@{quote(str(sockets), safe='')}:5432/postgres"


def _name_of(data: Path) -> str:
    """In the title of each of its processes. A moved folder keeps it, and a copy gets another."""
    folder = data.stat()
    return f"crewroom-{folder.st_dev:x}-{folder.st_ino:x}"


@contextmanager
def _socket_folder(link: Path) -> Iterator[Path]:
    """A socket's path may be about 100 bytes long, which a home or TMPDIR can exceed."""
    if link.is_symlink():
        # Only an empty folder goes: this may be a copy of a cluster that is still running.
        with suppress(OSError):
            link.readlink().rmdir()
        link.unlink()
    with tempfile.TemporaryDirectory(prefix=_SOCKET_PREFIX, dir="/tmp") as name:
        _hand_over(Path(name))
        link.symlink_to(name)
        try:
            yield Path(name)
        finally:
            link.unlink(missing_ok=True)


class Cluster:
    def __init__(self, folder: Path, sockets: Path, major: int = POSTGRES_MAJOR) -> None:
        self._major = major
        self._programs = fetched(postgres_of(major))
        self._folder = folder
        self._data = folder / "data"
        self._sockets = sockets
        self._password = kept_secret(folder / "password")
        self._guard: subprocess.Popen[bytes] | None = None
        self._server: subprocess.Popen[bytes] | None = None
        self.log = folder / "log"

    @property
    def url(self) -> str:
        return _url(self._sockets, self._password)

    @property
    def is_running(self) -> bool:
        return self._server is not None and self._server.poll() is None

    def start(self) -> None:
        """Returns once it takes connections, whatever state an earlier run left behind."""
        self.stop()
        if not self._data.exists():
            self._create()
        self._check_version()
        end_leftovers(self._name, _account().pw_uid)
        # With no process left, these can only name a pid that now belongs to something else.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (self._sockets / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        if self._data.stat().st_uid != _account().pw_uid:
            _hand_over(self._data)
        # When this process ends, however it ends, the pipe closes and the guard stops its own group.
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "read -r _; kill -INT 0"], stdin=subprocess.PIPE, process_group=0, env={}
        )
        settings = {
            "cluster_name": self._name,
            "listen_addresses": "",
            "port": "5432",
            "unix_socket_directories": self._sockets,
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._server = self._spawn("postgres", flags, self._data, process_group=self._guard.pid)
        self._wait_until_ready()

    def stop(self) -> None:
        if self._guard:
            self._guard.communicate()
        if self._server:
            with suppress(subprocess.TimeoutExpired):
                self._server.wait(_STOP_SECONDS)
            if self._server.returncode != 0:
                self._server.kill()
                self._server.wait()
                end_leftovers(self._name, _account().pw_uid)
        self._guard = self._server = None

    @property
    def _name(self) -> str:
        return _name_of(self._data)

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
        _hand_over(draft)
        password = self._sockets / "password"
        password.write_text(self._password)
        _hand_over(password)
        flags = [f"--username={_SUPERUSER}", f"--pwfile={password}", "--auth=scram-sha-256"]
        flags += ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        initdb = self._spawn("initdb", flags, draft)
        try:
            failed = initdb.wait()
        finally:
            initdb.terminate()
            initdb.wait()
            password.unlink()
        if failed:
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

    def _spawn(self, program: str, flags: list[str], data: Path, **options: Any) -> subprocess.Popen[bytes]:
        location = str(data)
        if is_root():
            options |= {"user": _account().pw_uid, "group": _account().pw_gid, "extra_groups": []}
            if sys.platform == "linux":
                # Root enters the folder for it, so `nobody` needs no way through the folders above.
                location = "/proc/self/cwd"
        command = [str(self._programs / program), "-D", location, *flags]
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".previous"))
        with self.log.open("ab") as log:
            try:
                return subprocess.Popen(
                    command, cwd=data, env={}, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
                )
            except OSError as error:
                raise Problem(
                    f"The user {_account().pw_name} cannot run {command[0]} ({error.strerror}). "
                    "Set CREWROOM_CACHE_DIR to a folder that this user can enter."
                ) from error

    def _wait_until_ready(self) -> None:
        notice_at = time.monotonic() + 3
        while self.is_running:
            with suppress(FileNotFoundError):
                if (self._data / "postmaster.pid").read_text().split()[-1:] == ["ready"]:
                    return
            if time.monotonic() > notice_at:
                say("PostgreSQL is still starting…")
                notice_at += 10
            time.sleep(0.02)
        raise self._failure("start")

    def _failure(self, attempt: str) -> Problem:
        lines = self.log.read_text(errors="replace").strip().splitlines() or ["no reason given"]
        cause = next((line for line in lines if "FATAL" in line or "error:" in line), lines[-1])
        return Problem(f"PostgreSQL could not {attempt} ({cause.strip()}). See {self.log}.")


def _account() -> pwd.struct_passwd:
    """PostgreSQL refuses to run as root."""
    return pwd.getpwnam("nobody") if is_root() else pwd.getpwuid(os.geteuid())


def _hand_over(path: Path) -> None:
    if is_root():
        account = _account()
        for each in [*path.rglob("*"), path]:
            os.chown(each, account.pw_uid, account.pw_gid, follow_symlinks=False)
