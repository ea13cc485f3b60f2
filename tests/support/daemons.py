"""Real daemons, each forked from one process that has done their imports, which saves a second a test.

`computers.py` and `up.py` start theirs from cold, with the real commands.
"""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

_one_at_a_time = threading.Lock()


class Daemon:
    def __init__(self, pid, stdin, alive):
        self.pid, self._stdin = pid, stdin
        loop = asyncio.get_running_loop()
        self._ended = asyncio.Event()

        def end():
            loop.remove_reader(alive)
            os.close(alive)
            stdin.close()
            self._ended.set()

        loop.add_reader(alive, end)

    @classmethod
    async def start(cls, credential, flags, environment, **constants):
        """`constants` shorten its waits, as in `turn__SILENCE_SECONDS=1`."""
        (its_stdin, stdin), (alive, its_alive) = os.pipe(), os.pipe()
        order = {"flags": flags, "environment": environment, "constants": constants}
        os.write(stdin, f"{credential}\n".encode())
        pid = await asyncio.to_thread(_fork, order, [its_stdin, 1, 2, its_alive])
        os.close(its_stdin)
        os.close(its_alive)
        return cls(pid, os.fdopen(stdin, "wb"), alive)

    @property
    def is_running(self):
        return not self._ended.is_set()

    def send_signal(self, number):
        if self.is_running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def close_stdin(self):
        self._stdin.close()

    async def wait(self):
        await self._ended.wait()


def _fork(order, descriptors):
    with _one_at_a_time:
        channel, _ = _forker()
        socket.send_fds(channel, [json.dumps(order, default=str).encode()], descriptors)
        return int(channel.recv(20))


@cache
def _forker():
    """It ends when this process does, and has none of its variables."""
    ours, its = socket.socketpair()
    with its:
        program = Path(__file__).with_name("daemon_forks.py")
        # The last word is for tests that look for a daemon among the processes.
        return ours, subprocess.Popen([sys.executable, "-P", program, "crewroom.computer"], stdin=its, env={})
