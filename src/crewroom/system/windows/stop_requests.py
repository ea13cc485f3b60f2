"""Windows has no SIGTERM that a process can catch, so each of ours listens for an event with its id."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import cache

assert sys.platform == "win32"

import psutil
import pywintypes
import win32api
import win32con
import win32event

_CLOSING = (win32con.CTRL_CLOSE_EVENT, win32con.CTRL_LOGOFF_EVENT, win32con.CTRL_SHUTDOWN_EVENT)
_SECONDS_TO_CLOSE = 5


@cache
def listen() -> None:
    """From now on a request, or the closing of the terminal, is a Ctrl-C."""
    event = win32event.CreateEvent(None, True, False, _name_for(os.getpid()))

    def wait() -> None:
        win32event.WaitForSingleObject(event, win32event.INFINITE)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=wait, daemon=True).start()
    win32api.SetConsoleCtrlHandler(_hear_the_terminal, True)


def send(pid: int) -> None:
    """A virtual environment's programs are launchers, so the listener may be a descendant."""
    with suppress(psutil.NoSuchProcess):
        level = everyone = [psutil.Process(pid)]
        while level:
            if any(_is_heard_by(process.pid) for process in level):
                return
            level = [child for process in level for child in process.children()]
        everyone[0].kill()


def _is_heard_by(pid: int) -> bool:
    with suppress(pywintypes.error):
        win32event.SetEvent(win32event.OpenEvent(win32event.EVENT_MODIFY_STATE, False, _name_for(pid)))
        return True
    return False


def _name_for(pid: int) -> str:
    return f"crewroom-stop-{pid}"


def _hear_the_terminal(event: int) -> bool:
    if event in _CLOSING:
        signal.raise_signal(signal.SIGINT)
        # The process is killed as soon as this returns.
        time.sleep(_SECONDS_TO_CLOSE)
    return event in _CLOSING
