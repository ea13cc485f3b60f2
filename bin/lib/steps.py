"""What the set-up scripts share. It needs nothing installed, since it runs before .venv exists."""

import hashlib
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
VENV = CHECKOUT / ".venv"
SCRIPTS = Path(sysconfig.get_path("scripts", "venv", {"base": VENV}))

sys.path.append(str(CHECKOUT / "src"))
from crewroom.system import identity, locks, programs  # noqa: E402

LINKS_ARE_FREE = identity.NAME != "windows"


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(*command: str | Path, folder: Path = CHECKOUT, env: Mapping[str, str] | None = None) -> None:
    """Its output is kept back, and shown if it fails."""
    done = subprocess.run(
        programs.runnable(command, (env and env.get("PATH")) or None),
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        announce(done.stdout.decode(errors="replace").rstrip())
        words = " ".join(map(str, command))
        sys.exit(f"\n`{words}` failed in {folder}. Fix the cause above (often the network), then try again.")


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def is_in_venv(name: str) -> bool:
    return programs.find(name, str(SCRIPTS)) is not None


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(bytes(file.relative_to(CHECKOUT)) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def holds(stamp: Path, text: str) -> bool:
    return stamp.is_file() and stamp.read_text("utf-8") == text


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Two terminals may both start in one checkout."""
    with Path(__file__).open() as lock:
        locks.lock(lock, wait=True)
        yield
