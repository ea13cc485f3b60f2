"""A real `crewroom up` process. Its methods block: from async tests, call the slow ones in a thread.

with Up(tmp_path) as up:
    up.start()
    maya = up.token("acme", "maya")
    up.call(maya, "room_create", name="ideas", members=[])
    up.kill_everything()
    up.start()
"""

import os
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import httpx2
import psutil

from crewroom.cli.places import cache_folder

CREWROOM = Path(sys.executable).with_name("crewroom")
ENGINES = ("claude", "codex")
PATIENCE = 90
# A context that trusts nobody. The usual one takes 50 ms to load its certificates, for each client.
PLAIN_HTTP = {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "trust_env": False}


def until(condition, what="the condition"):
    """Polls until `condition()` is truthy, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return result


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


def free_port():
    return free_ports(1)[0]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@cache
def path_without_engines():
    """The system's programs and Python, less any engine that is installed among them."""
    places = [Path("/usr/bin"), Path("/bin"), Path(sys.executable).resolve().parent]
    return os.pathsep.join(str(_without_engines(place)) for place in places)


def _without_engines(place):
    if not any((place / name).exists() for name in ENGINES):
        return place
    # In the cache, since the sandbox hides temporary folders.
    links = cache_folder() / "programs-for-tests" / place.relative_to("/")
    links.mkdir(parents=True, exist_ok=True)
    for program in place.iterdir():
        if program.name not in ENGINES:
            with suppress(FileExistsError):
                (links / program.name).symlink_to(program)
    return links


class Up:
    """Its environment is built from nothing, so it finds no engine, login or key of this machine."""

    def __init__(self, folder, *, env=None, program=CREWROOM):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.port = free_port()
        self.program = program
        self.process = None
        (self.folder / "user").mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": path_without_engines(),
            "HOME": str(self.folder / "user"),
            "LANG": "C.UTF-8",
            "CREWROOM_CACHE_DIR": str(cache_folder()),
            "CREWROOM_HOME": str(self.home),
            **(env or {}),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            try:
                self.stop()
            except subprocess.TimeoutExpired:
                self.kill_everything()
                raise

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def stdout(self):
        return (self.folder / "stdout").read_text()

    @property
    def stderr(self):
        return (self.folder / "stderr").read_text()

    @property
    def link(self):
        """The sign-in link that the latest start printed."""
        return self.stdout.strip()

    def spawn(self, *words):
        """Starts a command in the background, by default `up` on this home and port."""
        words = words or ("up", "--home", self.home, "--port", self.port, "--no-browser")
        with (self.folder / "stdout").open("w") as stdout, (self.folder / "stderr").open("w") as stderr:
            self.process = subprocess.Popen(
                [self.program, *map(str, words)],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                # The tests may themselves run under nohup.
                preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
            )

    def start(self, *words):
        """Returns once it has printed its link. Call it again after `stop` or `kill_everything`."""
        self.spawn(*words)
        until(lambda: self.stdout.endswith("\n") or self.process.poll() is not None, "the sign-in link")
        assert self.process.poll() is None, self.stderr
        assert self.is_healthy()
        return self

    def is_healthy(self):
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/healthz", **PLAIN_HTTP).status_code == 200
        return False

    def stop(self, how=signal.SIGTERM):
        """Signals its process group, as a terminal would, and returns the exit status."""
        os.killpg(self.process.pid, how)
        return self.process.wait(PATIENCE)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill_everything(self):
        """SIGKILL to `up` and all below it. They are frozen first, so that none gets to tidy up."""
        frozen = set()
        while running := {psutil.Process(self.process.pid), *self.descendants()} - frozen:
            for process in running:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            frozen |= running
        for process in frozen:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        until(lambda: not any(map(is_alive, frozen)), "every process to die")

    def run(self, *words, env=None, stdin=""):
        """Runs another `crewroom` command to its end, as the same user."""
        return subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def token(self, workspace="acme", member="maya"):
        done = self.run("admin", "token", "--home", self.home, "--workspace", workspace, "--member", member)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def post(self, token, verb, /, **arguments):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = f"{self.url}/api/v1/{verb.replace('_', '/', 1)}"
        return httpx2.post(url, json=arguments, headers=headers, timeout=PATIENCE, **PLAIN_HTTP)

    def call(self, token, verb, /, **arguments):
        response = self.post(token, verb, **arguments)
        assert response.status_code == 200, response.text
        return response.json()
