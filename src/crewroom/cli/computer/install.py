"""`crewroom computer install` and `uninstall`."""

import hashlib
import os
import subprocess
import time
from contextlib import suppress

from crewroom.cli import programs
from crewroom.cli.computer.folder import PairedFolder
from crewroom.cli.places import default_home
from crewroom.cli.private_files import write_private
from crewroom.cli.terminal import Problem, say
from crewroom.computer.environment import COMMON
from crewroom.system import services
from crewroom.system.processes import python
from crewroom.system.services import Command, Service

# A service starts with almost no environment. These say where things are, and no API key is among them.
_KEPT = (COMMON - {"TMPDIR"}) | {
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "CREWROOM_CACHE_DIR",
    "CREWROOM_CONDA_CHANNEL",
    "CREWROOM_ACP_VARIABLES",
    "CREWROOM_ACP_FOLDERS",
}
_STOP_SECONDS = 15


def install(home: str | None) -> None:
    folder = PairedFolder(home)
    folder.pairing()
    service = _service(folder)
    programs.bubblewrap_if_possible()
    if service.file.exists():
        _stop(service, folder)
    with folder.claimed():
        folder.replaced.unlink(missing_ok=True)
    try:
        service.file.parent.mkdir(parents=True, exist_ok=True)
        write_private(service.file, service.text)
    except OSError as error:
        raise Problem(f"Cannot write {service.file} ({error.strerror}).") from error
    for command in service.start:
        if failure := _failure_of(command):
            _failure_of(service.stop)
            service.file.unlink()
            raise Problem(
                f"`{' '.join(command)}` failed ({failure}), so nothing was installed. "
                "Try it from a full login, or keep `crewroom computer run` going some other way."
            )
    say(f"Installed {service.file}. The computer runs now, and at every login.\n{service.advice}")
    if keys := sorted(name for name in os.environ if name.endswith("_API_KEY")):
        say(f"The service does not get {', '.join(keys)}. Sign in to each engine instead.")


def uninstall(home: str | None) -> None:
    folder = PairedFolder(home)
    service = _service(folder)
    if not service.file.exists():
        raise Problem(f"No service is installed for {folder.home.path}. Give the --home that it was given.")
    _stop(service, folder)
    service.file.unlink()
    say(f"Removed {service.file}. The computer stays paired until you revoke it on the Computers page.")


def _service(folder: PairedFolder) -> Service:
    home, name = folder.home.path, "crewroom-computer"
    if home != default_home().resolve():
        name += "-" + hashlib.sha256(bytes(home)).hexdigest()[:8]
    command = python("-P", "-m", "crewroom", "computer", "run", "--service", "--home", str(home))
    variables = {variable: os.environ[variable] for variable in sorted(_KEPT & os.environ.keys())}
    try:
        return services.service(name, command, variables)
    except ValueError as error:
        raise Problem(f"A path or a variable cannot be written into a service ({error}).") from error


def _stop(service: Service, folder: PairedFolder) -> None:
    # It fails when the service is not loaded. launchd answers before the process has gone.
    if _failure_of(service.stop):
        return
    deadline = time.monotonic() + _STOP_SECONDS
    while time.monotonic() < deadline:
        with suppress(Problem), folder.claimed():
            return
        time.sleep(0.1)


def _failure_of(command: Command) -> str:
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        return error.strerror or str(error)
    return (" ".join(done.stderr.split()) or f"status {done.returncode}") if done.returncode else ""
