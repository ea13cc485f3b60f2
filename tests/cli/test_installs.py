"""Crewroom as a user installs it: built from the sources alone, and run far from the checkout."""

import re
import shutil
import sys
from pathlib import Path

import httpx2
import pytest

from tests.support.installs import CHECKOUT, fresh_clone, run
from tests.support.up import Up, until

UV = Path(sys.executable).with_name("uv")

pytestmark = pytest.mark.timeout(900)


def assert_it_serves_the_app(up):
    page = httpx2.get(up.link, trust_env=False).text
    script = httpx2.get(up.url + re.search(r'src="(/assets/[^"]+\.js)"', page)[1], trust_env=False)
    assert "javascript" in script.headers["content-type"]
    maya = up.token()
    until(lambda: any(each["online"] for each in up.call(maya, "computer_list")["computers"]), "its computer")


@pytest.mark.full
def test_a_wheel_built_from_the_sdist_runs_with_the_web_app(tmp_path):
    run(UV, "build", "--out-dir", tmp_path / "dist")
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    run(UV, "pip", "install", "--python", tmp_path / "venv", "--constraints", "requirements/run.txt", wheel)
    with Up(tmp_path, program=tmp_path / "venv/bin/crewroom") as up:
        assert_it_serves_the_app(up.start())

        up.stop()
        (built,) = (tmp_path / "venv").glob("lib/*/site-packages/crewroom/server/static")
        shutil.rmtree(built)
        assert "The web app is not built" in up.start().stderr


@pytest.mark.full
def test_pip_installs_it_from_git(tmp_path):
    clone = fresh_clone(tmp_path / "clone")
    run(UV, "venv", "--seed", "--python", sys.executable, tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", f"git+{clone.as_uri()}", folder=tmp_path)
    shutil.rmtree(clone)
    with Up(tmp_path, program=tmp_path / "venv/bin/crewroom") as up:
        assert_it_serves_the_app(up.start())


@pytest.mark.full
def test_bin_start_takes_a_fresh_clone_to_the_chat(tmp_path):
    clone = fresh_clone(tmp_path / "a clone")
    assert "Building the web app" in run(clone / "bin/setup", folder=tmp_path)
    assert run(clone / "bin/setup") == ""
    assert run("git", "status", "--short", folder=clone) == ""
    with Up(tmp_path, program=clone / "bin/start") as up:
        up.start("--port", up.port, "--no-browser")
        up.program = clone / ".venv/bin/crewroom"
        assert_it_serves_the_app(up)


def test_lock_files_name_no_download_address():
    for lock_file in (CHECKOUT / "requirements").iterdir():
        assert "://" not in lock_file.read_text()
    for lock_file in ["web/package-lock.json", "tests/engines/package-lock.json"]:
        assert '"resolved"' not in (CHECKOUT / lock_file).read_text()
