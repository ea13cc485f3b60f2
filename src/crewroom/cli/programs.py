"""Programs that Crewroom needs, fetched once from conda-forge into the cache."""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from crewroom.cli.places import cache_folder
from crewroom.cli.terminal import Problem, say
from crewroom.system import identity, locks, places

POSTGRES_MAJOR = 18
# The oldest release of each line that the web app's build tools run on.
_NODE_LINES = {20: 19, 22: 13, 24: 0}


@dataclass(frozen=True)
class Program:
    title: str
    spec: str
    folder: str


def postgres_of(major: int) -> Program:
    return Program("PostgreSQL", f"postgresql {major}.*", f"postgresql-{major}")


POSTGRES = postgres_of(POSTGRES_MAJOR)
BUBBLEWRAP = Program("bubblewrap", "bubblewrap", "bubblewrap")
NODE = Program("Node.js", "nodejs 24.*", "nodejs-24")
# For the tests alone.
MAILPIT = Program("Mailpit", "mailpit 1.*", "mailpit-1")
VALKEY = Program("Valkey", "valkey-server 9.*", "valkey-9")
SEAWEEDFS = Program("SeaweedFS", "seaweedfs 4.*", "seaweedfs-4")
ETCD = Program("etcd", "etcd 3.*", "etcd-3")
KUBERNETES = Program("Kubernetes", "kubernetes-server 1.34.*", "kubernetes-server-1.34")
HELM = Program("Helm", "kubernetes-helm 4.*", "helm-4")
POWERSHELL = Program("PowerShell", "powershell 7.*", "powershell-7")
CADDY = Program("Caddy", "caddy 2.*", "caddy-2")
COMPOSE = Program("Docker Compose", "docker-compose 5.*", "docker-compose-5")


def bubblewrap() -> Path | None:
    """The sandbox program, which only Linux has."""
    if not identity.CAN_SANDBOX:
        return None
    return Path(shutil.which("bwrap") or fetched(BUBBLEWRAP) / "bwrap")


def bubblewrap_if_possible() -> Path | None:
    try:
        return bubblewrap()
    except Problem as problem:
        say(f"{problem} Until then, agents' commands have no sandbox.")
        return None


def path_with_node() -> str:
    """A value for PATH on which `node` and `npm` are new enough."""
    path = os.environ.get("PATH", os.defpath)
    return path if _has_usable_node() else f"{fetched(NODE)}{os.pathsep}{path}"


def _has_usable_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    try:
        version = subprocess.check_output(["node", "--print", "process.versions.node"], text=True)
        major, minor = map(int, version.split(".")[:2])
    except (OSError, ValueError, subprocess.CalledProcessError):
        return False
    return major > max(_NODE_LINES) or (major in _NODE_LINES and minor >= _NODE_LINES[major])


def fetched(program: Program) -> Path:
    """The folder that holds the program. Several processes may ask at once, and one of them fetches."""
    prefix = cache_folder() / program.folder
    if not (prefix / ".complete").exists():
        # PostgreSQL may run as another user, who must be able to read what is fetched.
        umask = os.umask(0o022)
        try:
            _fetch_once(program, prefix)
        except OSError as error:
            raise Problem(
                f"Cannot keep {program.title} in {prefix.parent} ({error.strerror}). "
                "Set CREWROOM_CACHE_DIR to a folder that you can write to."
            ) from error
        finally:
            os.umask(umask)
    return places.conda_programs(prefix)


def is_fetched(program: Program) -> bool:
    return (cache_folder() / program.folder / ".complete").exists()


def _fetch_once(program: Program, prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_name(f"{prefix.name}.lock").open("a") as lock:
        try:
            locks.lock(lock)
        except BlockingIOError:
            say(f"Waiting for another process to fetch {program.title}…")
            locks.lock(lock, wait=True)
        if (prefix / ".complete").exists():
            return
        say(f"Fetching {program.title} into {prefix} (only this once)…")
        # A conda package has its own location written into it, so it cannot be installed aside and moved.
        shutil.rmtree(prefix, ignore_errors=True)
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            try:
                runner.run(_install(program, prefix))
            finally:
                _let_native_threads_leave()
        (prefix / ".complete").touch()


def _let_native_threads_leave() -> None:
    """The library's own thread hands over its result in Python, which aborts if it exits meanwhile."""
    while sys._current_frames().keys() - {thread.ident for thread in threading.enumerate()}:
        time.sleep(0.001)


async def _install(program: Program, prefix: Path) -> None:
    import rattler

    channel = os.environ.get("CREWROOM_CONDA_CHANNEL", "").strip() or "conda-forge"
    downloads = prefix.parent / "downloads"
    try:
        packages = await rattler.solve(
            [channel],
            [program.spec],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(package.size or 0 for package in packages) / 1e6
        say(f"  {len(packages)} packages, {megabytes:.0f} MB")
        await rattler.install(packages, prefix, downloads / "packages", show_progress=sys.stderr.isatty())
    except Exception as error:  # The library's errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise Problem(
            f"Cannot fetch {program.title} from {channel} ({cause}). Check the network and try again, "
            "or name a mirror in CREWROOM_CONDA_CHANNEL."
        ) from error
