"""A private X display with a window manager, a session bus and AT-SPI. Its methods block.

with Screen(folder) as screen:
    program = screen.start(GTK_PYTHON, "form.py")
    window = screen.window("Order form")
    screen.xdotool("key", "Escape")
    screen.picture().save("seen.png")
"""

import os
import secrets
import signal
import socket
import struct
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from PIL import Image

from tests.support.up import until

GTK_PYTHON = "/usr/bin/python3"
"""Debian's own, which has the GTK bindings."""
_FAMILY_LOCAL = 256


class Screen:
    def __init__(self, folder, size=(1280, 800)):
        self.folder, self.size = Path(folder), size
        self.environment = {}
        """What a program needs to find this screen and its bus."""
        self._running = ExitStack()

    def __enter__(self):
        with ExitStack() as failed:
            failed.push(self)
            self.folder.mkdir(parents=True, exist_ok=True)
            # A socket's path is limited to about 100 bytes, which pytest's folders can exceed.
            runtime = self._running.enter_context(tempfile.TemporaryDirectory(prefix="screen-"))
            self.environment["XDG_RUNTIME_DIR"] = runtime
            self._start_display()
            bus = ("dbus-daemon", "--session", "--nofork", f"--address=unix:path={runtime}/bus")
            self.environment["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(*bus, "--print-address=1")
            self._first_line("openbox", "--sm-disable", "--startup", "echo ready")
            failed.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def start(self, *words, env=None, **options):
        """A program on this screen. It is ended with the screen, and so are its children."""
        plain = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                list(map(str, words)),
                env=plain | self.environment | (env or {}),
                start_new_session=True,
                **{"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log} | options,
            )
        self._running.callback(_end, process)
        return process

    def xdotool(self, *words):
        """A person's hands and eyes. What it prints."""
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"} | self.environment
        done = subprocess.run(["xdotool", *map(str, words)], env=env, capture_output=True, text=True)
        return done.stdout.strip()

    def windows(self, title):
        """The ids of the visible windows whose title matches this regular expression."""
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def window(self, title):
        return until(lambda: self.windows(title), f"the window {title}")[0]

    def place(self, window):
        """Left, top, width and height."""
        facts = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", window).split())
        return tuple(int(facts[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def picture(self):
        """Xvfb keeps the screen in an XWD file, whose pixels come last."""
        width, height = self.size
        pixels = (self.folder / "Xvfb_screen0").read_bytes()[-4 * width * height :]
        return Image.frombytes("RGB", self.size, pixels, "raw", "BGRX")

    def _start_display(self):
        authority, cookie = self.folder / "Xauthority", secrets.token_bytes(16)
        authority.write_bytes(_authority("", cookie))
        geometry = "{}x{}x24".format(*self.size)
        number = self._first_line(
            *("Xvfb", "-displayfd", 1, "-screen", 0, geometry, "-fbdir", self.folder),
            *("-auth", authority, "-nolisten", "tcp", "-noreset"),
        )
        authority.write_bytes(_authority(number, cookie))
        self.environment |= {"DISPLAY": f":{number}", "XAUTHORITY": str(authority)}

    def _first_line(self, *words):
        line = self.start(*words, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        assert line, f"{words[0]} did not start: {(self.folder / 'log').read_text()}"
        return line


def _authority(number, cookie):
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    return struct.pack(">H", _FAMILY_LOCAL) + b"".join(struct.pack(">H", len(each)) + each for each in fields)


def _end(process):
    with process, suppress(ProcessLookupError):
        # Xvfb removes its socket only if it is asked to leave.
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        os.killpg(process.pid, signal.SIGKILL)
