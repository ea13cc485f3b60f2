"""SIGTERM, Ctrl-C and a closed terminal all mean the same: stop everything, in order."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


def on_stop(action: Callable[[], object]) -> None:
    """Only the first signal acts, so that a second one cannot cut the cleaning up short."""

    def handle(_number: int, _frame: object) -> None:
        on_stop(lambda: None)
        action()

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
    if sys.platform == "win32":
        from crewroom.system.windows import stop_requests

        signal.signal(signal.SIGBREAK, handle)
        stop_requests.listen()
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        signal.signal(signal.SIGHUP, handle)


def ask_to_stop(pid: int) -> None:
    """Another process of ours then hears it through `on_stop`. It may have ended already."""
    if sys.platform == "win32":
        from crewroom.system.windows import stop_requests

        stop_requests.send(pid)
    else:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)


def stop_when_stdin_closes() -> None:
    # Not through sys.stdin, whose lock a waiting thread would still hold when the interpreter exits.
    watched = sys.stdin.fileno()
    if sys.platform == "win32":
        # A library that is being loaded looks at stdin, and would wait there for our read to end.
        watched = os.dup(watched)
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def watch() -> None:
        with suppress(OSError):
            while os.read(watched, 4096):
                pass
        ask_to_stop(os.getpid())

    threading.Thread(target=watch, daemon=True).start()


async def unless_stopped(work: Coroutine[Any, Any, Result]) -> Result | None:
    """A signal cancels the work, which then gives None."""
    loop = asyncio.get_running_loop()
    running = asyncio.create_task(work)
    on_stop(lambda: loop.call_soon_threadsafe(running.cancel))
    try:
        with suppress(asyncio.CancelledError):
            return await running
        return None
    finally:
        on_stop(lambda: None)
