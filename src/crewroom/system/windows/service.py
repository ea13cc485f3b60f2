"""Keeps a command running from each sign-in on: `python -m crewroom.system.windows.service ACTION NAME`.

A real service needs an administrator, and would run without its user's logins.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

assert sys.platform == "win32"

import winreg

import win32event

from crewroom.system.services import files_on_windows
from crewroom.system.windows import stop_requests
from crewroom.system.windows.jobs import HELD, Job

_AT_SIGN_IN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_PAUSE_SECONDS = 10
_STOP_SECONDS = 15


def start(name: str) -> None:
    command = [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-m", __spec__.name, "keep", name]
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _AT_SIGN_IN) as key:
        winreg.SetValueEx(key, name, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
    nowhere = subprocess.DEVNULL
    subprocess.Popen(command, cwd=Path.home(), stdin=nowhere, stdout=nowhere, stderr=nowhere)


def stop(name: str) -> None:
    with suppress(FileNotFoundError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, _AT_SIGN_IN) as key:
        winreg.DeleteValue(key, name)
    win32event.SetEvent(_request_to_stop(name))


def keep(name: str) -> None:
    file, log = files_on_windows(name)
    wanted = json.loads(file.read_bytes())
    over, job = _request_to_stop(name), Job()
    while True:
        with log.open("ab") as output:
            process = subprocess.Popen(
                wanted["command"],
                env=os.environ | wanted["variables"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                creationflags=HELD,
            )
        either = [over, job.release(process.pid)]
        if win32event.WaitForMultipleObjects(either, False, win32event.INFINITE) == win32event.WAIT_OBJECT_0:
            stop_requests.send(process.pid)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            return
        if not process.wait():
            return
        if win32event.WaitForSingleObject(over, _PAUSE_SECONDS * 1000) == win32event.WAIT_OBJECT_0:
            return


def _request_to_stop(name: str) -> int:
    """Hearing it resets it, so that it does not also stop the next start."""
    return win32event.CreateEvent(None, False, False, f"stop-{name}")


if __name__ == "__main__":
    {"start": start, "stop": stop, "keep": keep}[sys.argv[1]](sys.argv[2])
