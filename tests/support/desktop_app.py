"""The real `crewroom desktop` on a private screen, with a real tray and notification service. It blocks.

Input is the screen's own. What a page holds is read through Chromium's debugging port.
"""

import json
import re
import subprocess
from contextlib import suppress

import httpx2
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from crewroom.cli.places import cache_folder
from tests.support.up import CREWROOM, PATIENCE, PLAIN_HTTP, free_port, path_without_engines, until

_DUNST = """\
[global]
origin = bottom-right
font = sans 11
width = 340
markup = full
mouse_left_click = do_action, close_current
show_indicators = no
[urgency_normal]
timeout = 0
"""
# Finds the innermost thing with this label or text, and says where it is once nothing covers it.
_FIND = """(name) => {
  const named = (each) => [each.ariaLabel, each.textContent.trim(), each.placeholder].includes(name);
  for (const found of [...document.querySelectorAll("body *")].filter(named).reverse()) {
    found.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = found.getBoundingClientRect();
    const middle = [x + width / 2, y + height / 2];
    if (width && found.contains(document.elementFromPoint(...middle))) return middle;
  }
}"""


class DesktopApp:
    def __init__(self, screen, folder, program=CREWROOM):
        self.screen, self.user, self.program = screen, folder / "person", program
        self.settings_folder = self.user / ".config/crewroom-desktop"
        self.process = None
        self._port = free_port()
        opener = self.user / "bin/xdg-open"
        opener.parent.mkdir(parents=True)
        opener.write_text(f'#!/bin/sh\necho "$1" >> {self.user}/opened\n')
        opener.chmod(0o755)
        self.env = {
            "HOME": str(self.user),
            "PATH": f"{opener.parent}:{path_without_engines()}",
            "CREWROOM_CACHE_DIR": str(cache_folder()),
            "QTWEBENGINE_REMOTE_DEBUGGING": str(self._port),
            "QTWEBENGINE_CHROMIUM_FLAGS": '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"',
        }

    def add_tray(self):
        self.screen.start(
            "trayer",
            "--edge",
            "top",
            "--align",
            "right",
            "--widthtype",
            "pixel",
            "--width",
            36,
            "--height",
            32,
        )
        self.tray = self.screen.window("^panel$")

    def add_notification_service(self):
        (self.user / "dunstrc").write_text(_DUNST)
        with (self.user / "notices").open("w") as notices:
            self.screen.start("dunst", "-print", "-config", self.user / "dunstrc", stdout=notices)
        asking = ["--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"]
        until(lambda: "org.freedesktop.Notifications" in self._output("dbus-send", "--print-reply", *asking))

    def start(self, *flags):
        self.process = self.screen.start(self.program, "desktop", *flags, env=self.env)

    def start_again(self, *flags):
        """A second start, to its end."""
        return self.screen.start(self.program, "desktop", *flags, env=self.env).wait(PATIENCE)

    def quit(self):
        self.press("ctrl+q")
        self.until_ended()

    def until_ended(self):
        assert self.process.wait(PATIENCE) == 0, self.log
        assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return (self.screen.folder / "log").read_text()

    @property
    def opened(self):
        """What was handed to the system's browser."""
        with suppress(FileNotFoundError):
            return (self.user / "opened").read_text().splitlines()
        return []

    @property
    def notices(self):
        printed = (self.user / "notices").read_text()
        return re.findall(r"summary: '(.*)'\n\s*body: '(.*)'", printed)

    def click_notice(self):
        self._click_at(self.screen.window("^Dunst$"), 100, 20)

    def click_tray(self, button=1):
        self._click_at(self.tray, 16, 16, button)

    def choose_in_tray(self, from_the_end):
        def in_view():
            return set(self.screen.xdotool("search", "--onlyvisible", "--class", "crewroom").split())

        before = in_view()
        self.click_tray(button=3)
        until(lambda: in_view() - before, "the tray's menu")
        self.press(*["Up"] * from_the_end, "Return")

    def tray_picture(self):
        left, top, width, height = self.screen.place(self.tray)
        return self.screen.picture().crop((left, top, left + width, top + height))

    def evaluate(self, expression, page=""):
        """In the main window, or in the one whose address holds `page`. None while there is no such page."""
        assert self.process.poll() is None, self.log
        with suppress(httpx2.TransportError, WebSocketException, OSError, StopIteration):
            pages = httpx2.get(f"http://127.0.0.1:{self._port}/json", **PLAIN_HTTP).json()
            pages = [each for each in pages if each["type"] == "page" and page in each["url"]]
            found = next(each for each in pages if page or "/window/" not in each["url"])
            with connect(found["webSocketDebuggerUrl"], proxy=None) as line:
                asked = {"expression": expression, "returnByValue": True, "awaitPromise": True}
                line.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": asked}))
                return json.loads(line.recv(10)).get("result", {}).get("result", {}).get("value")
        return None

    def until_text(self, text, page=""):
        until(lambda: text in (self.evaluate("document.body.innerText", page) or ""), f"the text {text}")

    def window(self, page=""):
        def named():
            title = self.evaluate("document.title", page)
            return title and self.screen.windows("^" + re.sub(r"[.()+*?\[\]]", ".", title) + "$")

        return until(named, "the window")[-1]

    def click(self, name, page="", button=1):
        window = self.window(page)
        self.screen.xdotool("windowactivate", "--sync", window)
        x, y = until(lambda: self.evaluate(f"({_FIND})({json.dumps(name)})", page), f"something named {name}")
        self._click_at(window, x, y, button)

    def type(self, text):
        self.screen.xdotool("type", "--delay", 2, text)

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def press(self, *keys):
        self.screen.xdotool("key", *keys)

    def _click_at(self, window, x, y, button=1):
        self.screen.xdotool("mousemove", "--window", window, round(x), round(y), "click", button)

    def _output(self, *words):
        return self.screen.start(*words, stdout=subprocess.PIPE, text=True).communicate()[0]
