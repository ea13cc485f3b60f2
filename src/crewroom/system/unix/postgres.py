"""PostgreSQL on a socket in a private folder, as `nobody` if we are root."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

assert sys.platform != "win32"

import pwd

import psutil

from crewroom.system.identity import is_root

_SOCKET_PREFIX = "crewroom-postgres-"
# With no locale named, macOS starts a thread to look one up, and PostgreSQL then refuses to go on.
_ENVIRONMENT = {"LC_ALL": "C"} if sys.platform == "darwin" else {}


class Door:
    """Where a cluster listens."""

    def __init__(self, sockets: Path) -> None:
        self.scratch = sockets
        """A folder that PostgreSQL's user can read."""
        self.address = f"{quote(str(sockets), safe='')}:5432"


@contextmanager
def new_door(folder: Path) -> Iterator[Door]:
    """A socket's path may be about 100 bytes long, which a home or TMPDIR can exceed."""
    link = folder / "socket"
    if link.is_symlink():
        # Only an empty folder goes: this may be a copy of a cluster that is still running.
        with suppress(OSError):
            link.readlink().rmdir()
        link.unlink()
    with tempfile.TemporaryDirectory(prefix=_SOCKET_PREFIX, dir="/tmp") as name:
        hand_over(Path(name))
        link.symlink_to(name)
        try:
            yield Door(Path(name))
        finally:
            link.unlink(missing_ok=True)


def open_door(folder: Path) -> Door | None:
    link = folder / "socket"
    return Door(link.readlink()) if link.exists() else None


class Server:
    def __init__(self, programs: Path, data: Path, door: Door, log: IO[bytes]) -> None:
        """No process of an earlier run may be left."""
        (door.scratch / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        if data.stat().st_uid != _account().pw_uid:
            hand_over(data)
        # When this process ends, however it ends, the pipe closes and the guard stops its own group.
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "read -r _; kill -INT 0"], stdin=subprocess.PIPE, process_group=0, env={}
        )
        settings = {
            "cluster_name": _name_of(data),
            "listen_addresses": "",
            "port": "5432",
            "unix_socket_directories": door.scratch,
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        try:
            self._process = _spawn(programs / "postgres", flags, data, log, process_group=self._guard.pid)
        except OSError:
            self._guard.communicate()
            raise

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self, seconds: float) -> bool:
        """Whether it stopped in order, which leaves none of its workers."""
        self._guard.communicate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        if self._process.returncode == 0:
            return True
        self._process.kill()
        self._process.wait()
        return False


def create(programs: Path, data: Path, password_file: Path, flags: list[str], log: IO[bytes]) -> bool:
    initdb = _spawn(programs / "initdb", [f"--pwfile={password_file}", *flags], data, log)
    try:
        return not initdb.wait()
    finally:
        initdb.terminate()
        initdb.wait()


def signal_leftovers(data: Path, *, by_force: bool) -> list[int]:
    """Those that were reached. Found by title, since the pid in a stale file may by now be anything's."""
    name, user, found = _name_of(data), _account().pw_uid, []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.name() == "postgres" and process.uids().real == user:
                words = " ".join(process.cmdline()).split()
                if f"{name}:" in words or f"--cluster_name={name}" in words:
                    found.append(pid)
                    process.send_signal(signal.SIGKILL if by_force else signal.SIGQUIT)
    return found


def user_name() -> str:
    return _account().pw_name


def hand_over(path: Path) -> None:
    if is_root():
        account = _account()
        for each in [*path.rglob("*"), path]:
            os.chown(each, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _account() -> pwd.struct_passwd:
    """PostgreSQL refuses to run as root."""
    return pwd.getpwnam("nobody") if is_root() else pwd.getpwuid(os.geteuid())


def _name_of(data: Path) -> str:
    """In the title of each of its processes. A moved folder keeps it, and a copy gets another."""
    folder = data.stat()
    return f"crewroom-{folder.st_dev:x}-{folder.st_ino:x}"


def _spawn(
    program: Path, flags: list[str], data: Path, log: IO[bytes], **options: Any
) -> subprocess.Popen[bytes]:
    location = str(data)
    if is_root():
        options |= {"user": _account().pw_uid, "group": _account().pw_gid, "extra_groups": []}
        if sys.platform == "linux":
            # Root enters the folder for it, so `nobody` needs no way through the folders above.
            location = "/proc/self/cwd"
    command = [str(program), "-D", location, *flags]
    return subprocess.Popen(
        command, cwd=data, env=_ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
    )
