"""A user service that keeps one command running: for systemd, for launchd, and for Windows."""

import json
import os
import plistlib
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from crewroom.system import places
from crewroom.system.processes import python

Command = list[str]


@dataclass(frozen=True)
class Service:
    file: Path
    text: str
    start: list[Command]
    stop: Command
    """Also keeps it from starting at the next login."""
    advice: str


def service(name: str, command: Command, variables: dict[str, str]) -> Service:
    if sys.platform == "win32":
        return _on_windows(name, command, variables)
    if sys.platform == "darwin":
        return launchd(name, command, variables, os.getuid())
    return systemd(name, command, variables)


def systemd(name: str, command: Command, variables: dict[str, str]) -> Service:
    unit = f"{name}.service"
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    program, *arguments = command
    lines = [
        "[Unit]",
        "Description=Crewroom computer",
        "",
        "[Service]",
        # The colon keeps a $ in an argument from naming a variable.
        "ExecStart=" + " ".join(map(_quoted, [f":{program}", *arguments])),
        *(f"Environment={_quoted(f'{variable}={value}')}" for variable, value in variables.items()),
        "Restart=on-failure",
        "RestartSec=10",
        "KillMode=mixed",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return Service(
        file=config / "systemd" / "user" / unit,
        text="\n".join(lines) + "\n",
        start=[["systemctl", "--user", "daemon-reload"], ["systemctl", "--user", "enable", "--now", unit]],
        stop=["systemctl", "--user", "disable", "--now", unit],
        advice=f"Its log: journalctl --user -u {name}\n"
        "To keep it running while you are logged out: loginctl enable-linger",
    )


def _quoted(word: str) -> str:
    """As systemd.syntax(7) has it, with % doubled so that it starts no specifier."""
    escaped = re.sub(
        r'["\\\x00-\x1f\x7f\udc80-\udcff]', lambda found: f"\\x{os.fsencode(found[0])[0]:02x}", word
    )
    return '"' + escaped.replace("%", "%%") + '"'


def launchd(name: str, command: Command, variables: dict[str, str], user: int) -> Service:
    library, domain = Path.home() / "Library", f"gui/{user}"
    file, log = library / "LaunchAgents" / f"{name}.plist", library / "Logs" / f"{name}.log"
    job = {
        "Label": name,
        "ProgramArguments": command,
        "EnvironmentVariables": variables,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "StandardErrorPath": str(log),
    }
    return Service(
        file=file,
        text=plistlib.dumps(job).decode(),
        start=[["launchctl", "bootstrap", domain, str(file)]],
        stop=["launchctl", "bootout", f"{domain}/{name}"],
        advice=f"Its log: {log}",
    )


def files_on_windows(name: str) -> tuple[Path, Path]:
    """What to run, and its log."""
    folder = places.data().with_name("Services")
    return folder / f"{name}.json", folder / f"{name}.log"


def _on_windows(name: str, command: Command, variables: dict[str, str]) -> Service:
    file, log = files_on_windows(name)
    manager = python("-P", "-m", "crewroom.system.windows.service")
    return Service(
        file=file,
        text=json.dumps({"command": command, "variables": variables}, indent=2),
        start=[[*manager, "start", name]],
        stop=[*manager, "stop", name],
        advice=f"Its log: {log}",
    )
