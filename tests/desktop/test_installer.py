import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from crewroom.cli.home import Home
from tests.support.desktop_app import DesktopApp
from tests.support.up import Up, until

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.full
@pytest.mark.timeout(2400)
def test_the_linux_installer_leads_to_a_live_chat(screen, tmp_path):
    building = [sys.executable, CHECKOUT / "packaging/build.py", "--into", tmp_path]
    package = subprocess.run(building, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "system"], check=True)
    program = tmp_path / "system/usr/bin/crewroom"
    app, up = DesktopApp(screen, tmp_path, program), Up(tmp_path, program=program)

    app.start("--home", up.home, "--port", up.port)
    app.click("Your name")
    app.enter("Maya")
    until(lambda: app.evaluate("location.pathname") == "/start", "the first steps")
    workspace = json.loads(up.run("admin", "overview", "--json").stdout)["workspaces"][0]["slug"]
    sam = up.token(workspace, "sam")
    room = up.call(sam, "room_create", name="launch", members=["maya"])["id"]
    app.evaluate(f"location.assign('/rooms/{room}')")
    app.click("Message #launch")
    up.call(sam, "chat_post", room=room, text="Hello from the package")
    app.until_text("Hello from the package")
    until(lambda: up.call(sam, "computer_list")["computers"][0]["online"], "the built-in computer")
    assert Path(psutil.Process(Home(up.home).running().pid).exe()).is_relative_to(tmp_path / "system")
    app.quit()
    assert not up.is_healthy()
