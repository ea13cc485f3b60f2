"""PostgreSQL on a loopback port, in a job that ends with this process."""

import getpass
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

assert sys.platform == "win32"

import win32api

from crewroom.system.processes import NEEDED_VARIABLES
from crewroom.system.windows.access import keep_to_this_user
from crewroom.system.windows.errors import as_os_errors
from crewroom.system.windows.jobs import HELD, Job

_LOOPBACK = "127.0.0.1"


class Door:
    def __init__(self, folder: Path, port: int) -> None:
        self.scratch = folder
        self.port = port
        self.address = f"{_LOOPBACK}:{port}"


@contextmanager
def new_door(folder: Path) -> Iterator[Door]:
    hand_over(folder)
    with socket.create_server((_LOOPBACK, 0)) as trial:
        port = trial.getsockname()[1]
    (folder / "port").write_bytes(b"%d" % port)
    try:
        yield Door(folder, port)
    finally:
        (folder / "port").unlink(missing_ok=True)


def open_door(folder: Path) -> Door | None:
    with suppress(FileNotFoundError):
        return Door(folder, int((folder / "port").read_bytes()))
    return None


class Server:
    def __init__(self, programs: Path, data: Path, door: Door, log: IO[bytes]) -> None:
        self._programs, self._data, self._job = programs, data, Job()
        # PostgreSQL refuses to run as an administrator, and pg_ctl gives up those rights for it.
        flags = ["start", "--no-wait", "--silent", "-o", f"-h {_LOOPBACK} -p {door.port}"]
        _spawn(self._job, programs / "pg_ctl.exe", flags, data, log).wait()

    @property
    def is_running(self) -> bool:
        return not self._job.is_empty

    def stop(self, seconds: float) -> bool:
        if self.is_running:
            flags = ["stop", "--no-wait", "--mode=fast"]
            _spawn(self._job, self._programs / "pg_ctl.exe", flags, self._data, subprocess.DEVNULL).wait()
            _wait_for(self._job, seconds)
        self._job.kill()
        _wait_for(self._job, seconds)
        return True


def create(programs: Path, data: Path, password_file: Path, flags: list[str], log: IO[bytes]) -> bool:
    job = Job()
    try:
        return not _spawn(
            job, programs / "initdb.exe", [f"--pwfile={_narrow(password_file)}", *flags], data, log
        ).wait()
    finally:
        # A folder that a process is in cannot be renamed.
        job.kill()
        _wait_for(job, 10)


def signal_leftovers(data: Path, *, by_force: bool) -> list[int]:
    """A job leaves none."""
    return []


def user_name() -> str:
    return getpass.getuser()


def hand_over(path: Path) -> None:
    keep_to_this_user(path)


def _wait_for(job: Job, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not job.is_empty and time.monotonic() < deadline:
        time.sleep(0.02)


def _narrow(path: Path) -> str:
    """PostgreSQL reads a path in the system's code page, which the short form of any name fits."""
    with as_os_errors(path):
        return str(path) if str(path).isascii() else win32api.GetShortPathName(str(path))


def _spawn(
    job: Job, program: Path, flags: list[str], data: Path, log: IO[bytes] | int
) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in NEEDED_VARIABLES & os.environ.keys()}
    # conda-forge keeps the C runtime two folders above the programs.
    environment["PATH"] = os.pathsep.join(map(_narrow, [program.parent, program.parents[2]]))
    command = [os.path.join(_narrow(program.parent), program.name), "-D", _narrow(data), *flags]  # noqa: PTH118
    process = subprocess.Popen(
        command,
        cwd=_narrow(data),
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        creationflags=HELD,
    )
    job.release(process.pid)
    return process
