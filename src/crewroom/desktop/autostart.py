"""Starting at login: an autostart entry on Linux, a launch agent on macOS, a Run value on Windows."""

import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

from platformdirs import user_config_path

_ARGUMENTS = ["-P", "-m", "crewroom", "desktop", "--hidden"]


def desktop_entry(command: list[str]) -> str:
    def quoted(word: str) -> str:
        """The Desktop Entry specification escapes a word for `Exec`, and then again as any value."""
        once = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
        return '"' + once.replace("\\", "\\\\").replace("\n", "\\n") + '"'

    line = " ".join(map(quoted, command))
    return f"[Desktop Entry]\nType=Application\nName=Crewroom\nIcon=crewroom\nExec={line}\nTerminal=false\n"


def launch_agent(command: list[str]) -> str:
    job = {"Label": "crewroom.desktop", "ProgramArguments": command, "RunAtLoad": True}
    job |= {"LimitLoadToSessionType": "Aqua", "ProcessType": "Interactive"}
    # launchd's own PATH has none of the engines.
    return plistlib.dumps(job | {"EnvironmentVariables": {"PATH": os.environ.get("PATH", "")}}).decode()


def run_value(python: Path) -> str:
    """pythonw.exe opens no console."""
    return subprocess.list2cmdline([str(python.with_name("pythonw.exe")), *_ARGUMENTS])


if sys.platform == "win32":
    import winreg

    _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"

    def is_on() -> bool:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
                return bool(winreg.QueryValueEx(key, "Crewroom")[0])
        except FileNotFoundError:
            return False

    def turn(on: bool) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            if on:
                winreg.SetValueEx(key, "Crewroom", 0, winreg.REG_SZ, run_value(Path(sys.executable)))
            elif is_on():
                winreg.DeleteValue(key, "Crewroom")

else:

    def _file() -> Path:
        if sys.platform == "darwin":
            return Path.home() / "Library/LaunchAgents/crewroom.desktop.plist"
        return user_config_path("autostart") / "crewroom.desktop"

    def is_on() -> bool:
        return _file().exists()

    def turn(on: bool) -> None:
        if on:
            entry = launch_agent if sys.platform == "darwin" else desktop_entry
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_text(entry([sys.executable, *_ARGUMENTS]), encoding="utf-8")
        else:
            _file().unlink(missing_ok=True)
