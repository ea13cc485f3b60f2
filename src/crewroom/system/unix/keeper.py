"""Runs one command, and leaves none of its descendants behind: `keeper.py LIFELINE COMMAND...`.

LIFELINE is a socket whose other end the daemon holds. It closes when the daemon wants the command
gone, and also when the daemon is killed, which no signal handler in the daemon could notice.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading

assert sys.platform != "win32"

import psutil

PR_SET_CHILD_SUBREAPER = 36
GRACE_SECONDS = 1.0
CANNOT_RUN = 127


def signal_descendants(number: signal.Signals) -> list[psutil.Process]:
    reached = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                process.send_signal(number)
                reached.append(process)
    return reached


def end_descendants() -> None:
    psutil.wait_procs(signal_descendants(signal.SIGTERM), timeout=GRACE_SECONDS)
    # A process may fork between being listed and being killed.
    while killed := signal_descendants(signal.SIGKILL):
        psutil.wait_procs(killed, timeout=0.1)


def keep(lifeline: int, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans then become our children, so that setsid or a double fork hides nothing.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())
    try:
        child = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_RUN
    code = -signal.SIGKILL.value

    def reap() -> None:
        nonlocal code
        with contextlib.suppress(ChildProcessError):
            while (ended := os.wait())[0] != child.pid:
                pass
            code = os.waitstatus_to_exitcode(ended[1])
        over.set()

    def watch_lifeline() -> None:
        with contextlib.suppress(OSError):
            os.read(lifeline, 1)
        over.set()

    for watcher in (reap, watch_lifeline):
        threading.Thread(target=watcher, daemon=True).start()
    over.wait()
    end_descendants()
    # Without a subreaper, the process group is the only trace of an orphan.
    with contextlib.suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(keep(int(sys.argv[1]), sys.argv[2:]))
