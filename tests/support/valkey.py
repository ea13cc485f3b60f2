"""A real Valkey on loopback, which stores nothing. Its methods block.

with Valkey().start() as valkey:
    await crew.restart_server(valkey_url=valkey.url)
    valkey.kill()
    valkey.start()
"""

import socket
import subprocess
from contextlib import suppress

from crewroom.cli import programs
from tests.support.up import free_port, until


class Valkey:
    def __init__(self, *, password=None, tls=None):
        """`tls` is the paths of a certificate and of its key."""
        self.port, self.process = free_port(), None
        self._flags = ["--port", self.port]
        if tls:
            self._flags = ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            self._flags += ["--tls-cert-file", tls[0], "--tls-key-file", tls[1]]
        if password:
            self._flags += ["--requirepass", password]
        login = f":{password}@" if password else ""
        self.url = f"{'valkeys' if tls else 'valkey'}://{login}127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """On the same port each time."""
        program = programs.fetched(programs.VALKEY) / "valkey-server"
        words = [program, "--bind", "127.0.0.1", "--save", "", *self._flags]
        self.process = subprocess.Popen(list(map(str, words)), env={}, stdout=subprocess.DEVNULL)
        until(self._listens, "Valkey")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _listens(self):
        assert self.process.poll() is None, "Valkey did not start."
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False
