"""What `crewroom desktop` refuses, and its parts that need no window."""

import os
import plistlib
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

from crewroom.computer.tools import mounts
from crewroom.desktop import autostart, releases
from crewroom.desktop.addresses import as_address, leads_back_to, page_of
from crewroom.desktop.preferences import Preferences, folder
from crewroom.desktop.releases import Release
from crewroom.desktop.words import WORDS
from tests.support.screen import GTK_PYTHON
from tests.support.up import Up, until


def test_with_no_display_or_a_wrong_address_it_says_what_to_do(tmp_path):
    up = Up(tmp_path)
    unseen, mistyped = up.run("desktop"), up.run("desktop", "--url", "file:///etc")
    assert (unseen.returncode, mistyped.returncode) == (1, 2)
    assert "no display" in unseen.stderr and "crewroom up" in unseen.stderr
    assert "not a web address" in mistyped.stderr
    assert not up.home.exists()


@pytest.mark.full
def test_a_display_that_refuses_and_a_missing_extra_are_named(screen, tmp_path):
    refused = Up(tmp_path).run("desktop", env={"DISPLAY": screen.environment["DISPLAY"]})
    assert refused.returncode == 1
    assert "Cannot open a window" in refused.stderr and "Traceback" not in refused.stderr
    without = "import sys; sys.modules['webview'] = None; import crewroom.__main__"
    bare = Up(tmp_path, program=sys.executable).run("-c", without, "desktop")
    assert bare.returncode == 1 and "bin/desktop" in bare.stderr


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Crew.Example.com ", "https://crew.example.com/"),
        ("192.168.1.4:7420", "http://192.168.1.4:7420/"),
        ("[::1]:7420", "http://[::1]:7420/"),
        ("https://例子.test:443/join#code", "https://xn--fsqu00a.test/join#code"),
        ("https://crew.example.com@other.test", None),
        ("javascript://alert(1)", None),
        ("https://crew.test:99999", None),
        ("two words", None),
        ("", None),
    ],
)
def test_what_is_typed_becomes_an_address(typed, address):
    assert as_address(typed) == address


def test_no_link_of_a_page_or_notification_leads_off_the_server():
    assert [page_of(url) for url in ("//other.test/a?b", "https://other.test///a", "@other.test")] == [
        *("/a?b", "/a", "/@other.test")
    ]
    trip = "https://id.test/authorize?redirect_uri="
    assert leads_back_to("https://crew.test", trip + "https%3A%2F%2Fcrew.test%2Fsign-in%2Fid")
    assert not leads_back_to("https://crew.test", trip + "https://crew.test.other.test/sign-in/id")


def test_only_a_later_release_is_newer():
    old, ninth, tenth = (Release(version=version) for version in ("0.0.9", "90.9", "90.10.0"))
    assert releases.newest(ninth, None, tenth, old) == tenth
    assert releases.newest(old, releases.of_server(releases.__version__), releases.of_server("99rc1")) is None


def test_the_system_starts_an_autostart_entry_from_a_folder_with_any_name(tmp_path):
    odd = 'a "b" $HOME `c` 100% \\ 中文'
    entry, seen = tmp_path / "crewroom.desktop", tmp_path / "seen"
    entry.write_text(autostart.desktop_entry(["/bin/sh", "-c", f'printf %s "$0" > {seen}', odd]))
    launch = f"from gi.repository import Gio; Gio.DesktopAppInfo.new_from_filename('{entry}').launch()"
    subprocess.run([GTK_PYTHON, "-c", launch], check=True, env={"PATH": os.defpath, "LANG": "C.UTF-8"})
    assert until(lambda: seen.exists() and seen.read_text()) == odd
    assert plistlib.loads(autostart.launch_agent([odd]).encode())["ProgramArguments"] == [odd]
    assert autostart.run_value(Path("/My Apps/python.exe")).startswith('"/My Apps/pythonw.exe" ')


def test_damaged_settings_are_set_aside_and_the_sandbox_hides_their_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    folder().mkdir()
    (folder() / "settings.json").write_text("{")
    assert Preferences.load() == Preferences()
    assert (folder() / "settings.damaged").read_text() == "{"
    assert folder() in [mount.path for mount in mounts.browsers()]


def test_every_word_has_its_chinese():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for english, chinese in WORDS.values():
        assert not chinese.isascii() and blanks(english) == blanks(chinese)
