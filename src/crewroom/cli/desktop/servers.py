"""The two kinds of Crewroom that the window shows: a home on this computer, and a server elsewhere."""

import subprocess
import threading
import time
from contextlib import suppress

import psutil

from crewroom.cli.admin import sign_in_link
from crewroom.cli.client import Client
from crewroom.cli.home import Home, Running
from crewroom.cli.terminal import Problem
from crewroom.desktop.addresses import origin_of, page_of
from crewroom.desktop.preferences import Local, Remote, Target, folder
from crewroom.desktop.servers import NoAnswerError, Server
from crewroom.system import processes, stopping

_STOP_SECONDS = 60
_LAST_LINES = 6


class Servers:
    def __init__(self, environment: dict[str, str]) -> None:
        """`environment` is from before Qt and pywebview changed it, since agents inherit from it."""
        self._environment = environment

    def at(self, target: Target) -> Server:
        return _Elsewhere(target) if isinstance(target, Remote) else _Here(target, self._environment)

    def usual_home(self) -> Local:
        return Local(home=str(Home().path))


class _Elsewhere:
    was_started_here = False

    def __init__(self, target: Remote) -> None:
        self._url = target.url

    def reach(self, *, start: bool) -> str:
        try:
            Client(self._url).call("session_providers")
        except Problem as problem:
            raise NoAnswerError(str(problem)) from problem
        return self._url

    def sign_in_page(self) -> None:
        return None

    def has_stopped(self) -> bool:
        """The web app says so itself, and carries on when the server is back."""
        return False

    def leave(self) -> None:
        pass


class _Here:
    def __init__(self, target: Local, environment: dict[str, str]) -> None:
        self._home, self._port, self._environment = Home(target.home), target.port, environment
        self._log = folder() / "up.log"
        self._running: Running | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._changing = threading.Lock()

    @property
    def was_started_here(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def reach(self, *, start: bool) -> str:
        try:
            running = self._home.running()
            if running is None and start:
                running = self._started()
        except (Problem, OSError) as problem:
            raise NoAnswerError(str(problem)) from problem
        if running is None:
            raise NoAnswerError(self._last_words())
        self._running = running
        return origin_of(running.url) or running.url

    def sign_in_page(self) -> str | None:
        with suppress(Problem):
            # The link itself names the public address, if there is one.
            return page_of(sign_in_link(self._running)) if self._running else None
        return None

    def has_stopped(self) -> bool:
        if self._running is None or self.was_started_here:
            return False
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self._running.pid).status() == psutil.STATUS_ZOMBIE
        return True

    def leave(self) -> None:
        with self._changing:
            if self._child and self.was_started_here:
                stopping.ask_to_stop(self._child.pid)
                try:
                    self._child.wait(_STOP_SECONDS)
                except subprocess.TimeoutExpired:
                    self._child.kill()

    def _started(self) -> Running | None:
        command = processes.python(
            "-P", "-m", "crewroom", "up", "--no-browser", "--home", str(self._home.path)
        )
        # Under pythonw.exe, each of its children would open a console of its own.
        command[0] = command[0].replace("pythonw.exe", "python.exe")
        with self._changing:
            if not self.was_started_here:
                with self._log.open("wb") as log:
                    self._child = subprocess.Popen(
                        command + (["--port", str(self._port)] if self._port else []),
                        env=self._environment,
                        stdin=subprocess.DEVNULL,
                        # All that it prints there is a sign-in link, which must not lie in a log.
                        stdout=subprocess.DEVNULL,
                        stderr=log,
                        **processes.APART,
                    )
        while not (running := self._home.running()) and self.was_started_here:
            time.sleep(0.05)
        return running

    def _last_words(self) -> str:
        with suppress(OSError):
            return "\n".join(self._log.read_text("utf-8", "replace").strip().splitlines()[-_LAST_LINES:])
        return ""
