"""The folder that holds a node's data, and through which other commands find the running `up`."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from crewroom.cli.places import default_home
from crewroom.cli.private_files import kept_secret, write_private
from crewroom.cli.terminal import Problem, say
from crewroom.system import files, locks

_LOCK_PATIENCE_SECONDS = 1
_START_PATIENCE_SECONDS = 120
_SHORTEST_KEY = 32


@dataclass(frozen=True)
class Running:
    url: str
    pid: int
    operator_credential: str


class Home:
    def __init__(self, chosen: str | Path | None = None) -> None:
        named = chosen or os.environ.get("CREWROOM_HOME", "").strip() or default_home()
        self.path = Path(os.path.realpath(os.path.expanduser(named)))  # noqa: PTH111 (never raises)
        self._lock = self.path / "up.lock"
        self._running = self.path / "up.json"
        self.key_file = self.path / "secret-key"
        self.next_key_file = self.path / "secret-key.new"
        self.restoring = self.path / "restoring"

    @contextmanager
    def claimed(self, *, to_restore: bool = False) -> Iterator[None]:
        """The kernel lets go of the lock when the process ends, so a killed `up` blocks no later one."""
        try:
            self.make_private()
            lock = self._lock.open("a")
        except OSError as error:
            raise Problem(
                f"Cannot keep data in {self.path} ({error.strerror}). "
                "Give --home a folder that you can write to."
            ) from error
        with lock:
            self._take(lock)
            if not to_restore:
                self.require_whole()
            self._running.unlink(missing_ok=True)
            try:
                yield
            except PermissionError as error:
                if not Path(str(error.filename)).is_relative_to(self.path):
                    raise
                raise Problem(self.why_barred(error.filename)) from error
            finally:
                self._running.unlink(missing_ok=True)

    def why_barred(self, file: str | Path) -> str:
        return (
            f"You may not use {file}, as happens after a run with sudo. {files.how_to_take_back(self.path)}."
        )

    def secret_key(self) -> str:
        if self.next_key_file.exists():
            raise Problem(
                "A change of the secret key was cut off. Run `crewroom admin rotate-key` to finish it."
            )
        with suppress(UnicodeError):
            if len(key := kept_secret(self.key_file)) >= _SHORTEST_KEY:
                return key
        raise Problem(
            f"{self.key_file} is damaged. Put it back from a copy of the home, "
            "or set CREWROOM_SECRET_KEY to the key that it held."
        )

    def require_whole(self) -> None:
        if os.path.lexists(self.restoring):
            raise Problem(f"A restore into {self.path} has not finished. Run `crewroom admin restore` again.")

    def announce(self, running: Running) -> None:
        write_private(self._running, json.dumps(asdict(running)))

    def running(self) -> Running | None:
        """Waits for an `up` that is still starting."""
        deadline = time.monotonic() + _START_PATIENCE_SECONDS
        while self._is_claimed():
            if running := self._announced():
                return running
            if time.monotonic() > deadline:
                raise Problem(
                    f"Crewroom is still starting in {self.path}. Try again when it prints its link."
                )
            time.sleep(0.05)
        return None

    def make_private(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.path.iterdir()):
            files.make_private(self.path)
        elif not files.is_private(self.path):
            # It may be a folder that others need, such as /srv, so this is not ours to change.
            say(
                f"Other users can enter {self.path}. "
                f"{files.HOW_TO_MAKE_PRIVATE}, or give --home a new folder."
            )

    def _take(self, lock: IO[str]) -> None:
        # Another command holds the lock for an instant when it looks for a running `up`.
        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                return locks.lock(lock)
            time.sleep(0.05)
        other = self._announced()
        where = f" at {other.url} (process {other.pid})" if other else ""
        raise Problem(
            f"Crewroom is already running from {self.path}{where}. "
            "Sign in with `crewroom admin link`, stop it first, or choose another --home."
        )

    def _is_claimed(self) -> bool:
        try:
            with self._lock.open() as lock:
                locks.lock(lock, shared=True)
        except BlockingIOError:
            return True
        except (FileNotFoundError, NotADirectoryError):
            pass
        except PermissionError as error:
            raise Problem(f"You may not read {self.path}. Run this as the user who runs Crewroom.") from error
        return False

    def _announced(self) -> Running | None:
        with suppress(FileNotFoundError):
            return Running(**json.loads(self._running.read_text("utf-8")))
        return None
