"""What a paired computer keeps in Crewroom's home. Sharing the home with `up` lets one sandbox hide both."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from crewroom.cli.home import Home
from crewroom.cli.private_files import write_private
from crewroom.cli.terminal import Problem
from crewroom.system import locks


@dataclass(frozen=True)
class Pairing:
    server: str
    credential: str = field(repr=False)


class PairedFolder:
    def __init__(self, home: str | None) -> None:
        self.home = Home(home)
        self.path = self.home.path / "paired"
        self.replaced = self.path / "replaced"
        """Exists once another daemon has taken over, so that the service does not take the link back."""
        self._pairing = self.path / "pairing.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        try:
            self.home.make_private()
            self.path.mkdir(mode=0o700, exist_ok=True)
            lock = (self.path / "lock").open("a")
        except OSError as error:
            raise Problem(
                f"Cannot keep data in {self.home.path} ({error.strerror}). "
                "Give --home a folder that you can write to."
            ) from error
        with lock:
            try:
                locks.lock(lock)
            except BlockingIOError:
                raise Problem(
                    f"A computer is already running or pairing from {self.home.path}. Stop it with Ctrl-C "
                    "or `crewroom computer uninstall`, or choose another --home."
                ) from None
            yield

    @property
    def is_paired(self) -> bool:
        return self._pairing.exists()

    @property
    def is_running(self) -> bool:
        try:
            with (self.path / "lock").open() as lock:
                locks.lock(lock, shared=True)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def pairing(self) -> Pairing:
        try:
            return Pairing(**json.loads(self._pairing.read_text("utf-8")))
        except (FileNotFoundError, NotADirectoryError):
            problem = f"No computer is paired in {self.home.path}."
        except (OSError, ValueError, TypeError):
            problem = f"{self._pairing} cannot be read."
        raise Problem(f"{problem} Run `crewroom computer pair URL`.")

    def keep(self, pairing: Pairing) -> None:
        self.forget()
        write_private(self._pairing, json.dumps(asdict(pairing)))

    def forget(self) -> None:
        """Agents' folders stay. Unsent reports go, as they were for that pairing's server alone."""
        self._pairing.unlink(missing_ok=True)
        self.replaced.unlink(missing_ok=True)
        shutil.rmtree(self.path / "outbox", ignore_errors=True)
