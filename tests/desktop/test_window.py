"""The real window, as a person uses it."""

import asyncio
import json
import signal
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest

from crewroom.cli.home import Home
from tests.support.desktop_app import DesktopApp
from tests.support.puppets import imported, puppet
from tests.support.sign_in_providers import RealProvider, offer
from tests.support.up import PATIENCE, Up, free_port, is_alive, until

BADGE = (232, 73, 29)


@pytest.fixture
async def wait():
    """Lets a story that blocks run in a thread, and call the server from there."""
    loop = asyncio.get_running_loop()
    return lambda work: asyncio.run_coroutine_threadsafe(work, loop).result(PATIENCE)


@pytest.fixture
async def people(crew):
    maya, sam = await crew.person("maya"), await crew.person("sam")
    return maya, sam, await maya.room("launch", sam)


def has_badge(app):
    return BADGE in [colour for _, colour in app.tray_picture().getcolors(4096)]


def write(app, text, page=""):
    app.click("Message #launch", page)
    app.enter(text)


async def test_the_window_shows_a_live_chat_and_notifies_from_the_tray(crew, people, app, wait):
    maya, sam, launch = people
    link, direct = await crew.sign_in_link(member="maya"), await sam.direct(maya)

    def story():
        app.start("--url", link)
        app.click("Message #launch")
        wait(sam.post(launch, "The build is green"))
        app.until_text("The build is green")
        write(app, "Ship it")
        until(lambda: ("maya", "Ship it") in wait(sam.lines(launch)), "her answer")

        window = app.window()
        app.press("ctrl+w")
        until(lambda: not app.screen.windows("Crewroom$"), "the window to hide")
        until(lambda: app.notices, "the word that it still runs")
        assert app.notices[0][0] == "Crewroom is still running"
        app.screen.start("dunstctl", "close-all").wait()
        assert not has_badge(app)

        wait(sam.post(direct, "Is 1 < 2 & <b>bold</b>?"))
        until(lambda: len(app.notices) == 2 and has_badge(app), "a notification and the badge")
        assert app.notices[1] == ("sam", "Is 1 &lt; 2 &amp; &lt;b&gt;bold&lt;/b&gt;?")
        app.click_notice()
        until(lambda: app.evaluate("location.pathname") == f"/rooms/{direct}", "the DM")
        assert app.window() == window
        until(lambda: not has_badge(app), "the badge to go")

        app.press("ctrl+w")
        until(lambda: not app.screen.windows("Crewroom$"), "the window to hide")
        assert app.start_again() == 0
        assert app.window() == window
        app.choose_in_tray(from_the_end=1)
        app.until_ended()

    await asyncio.to_thread(story)


@pytest.mark.full
async def test_panels_pop_out_files_download_and_links_leave(crew, people, app, wait):
    _, sam, launch = people
    link, notes = await crew.sign_in_link(member="maya"), await sam.upload("notes.txt", b"Launch on Friday")
    outside = f"http://127.0.0.1:{free_port()}/plan"
    await sam.post(launch, f"See [the plan]({outside})", attachments=[notes["id"]])

    def story():
        app.start("--url", link)
        app.click("the plan")
        until(lambda: app.opened == [outside], "the system's browser")
        for name in "notes.txt", "notes (1).txt":
            app.click("notes.txt")
            until(lambda name=name: f"Saved {name}" in dict(app.notices), "the download")
            assert (app.user / "Downloads" / name).read_text() == "Launch on Friday"
        app.screen.start("dunstctl", "close-all").wait()

        app.click("Message #launch")
        app.type("Half a thought")
        app.click("Workbench")
        app.click("Open Composer in its own window")
        until(
            lambda: app.evaluate("document.querySelector('textarea')?.value", "/window/") == "Half a thought"
        )
        write(app, ", finished", "/window/")
        until(lambda: ("maya", "Half a thought, finished") in wait(sam.lines(launch)), "her message")
        app.press("ctrl+w")
        until(lambda: app.evaluate("!!document.querySelector('textarea')"), "the composer to come back")
        app.quit()

    await asyncio.to_thread(story)


@pytest.mark.full
async def test_a_figure_floats_in_a_see_through_window_that_can_be_dragged(crew, people, app, wait):
    maya, _, launch = people
    link, model = await crew.sign_in_link(member="maya"), await imported(maya, puppet(1))
    screen = app.screen

    def shows_the_shirt(window):
        left, top, width, height = screen.place(window)
        colours = screen.picture().crop((left, top, left + width, top + height)).getcolors(2**20)
        return sum(count for count, (red, _, blue) in colours if blue > 200 and red < 90) > 100

    def story():
        screen.start("xcompmgr")
        # Chromium gives Xvfb's software renderer no WebGL unless it is told to.
        app.env["QTWEBENGINE_CHROMIUM_FLAGS"] += " --ignore-gpu-blocklist --disable-gpu-compositing"
        app.start("--url", link)
        app.click("Message #launch")
        wait(maya.call("room_figure", room=launch, figure=model["id"]))
        floating = app.window("/window/figure")
        until(lambda: shows_the_shirt(floating), "the figure")
        left, top, *size = screen.place(floating)
        assert size == [320, 480]
        # One corner lies over the main window, and the other over the bare screen.
        seen = screen.picture().getpixel
        assert seen((left + 5, top + 5)) == seen((left - 5, top + 5)) != seen((left + 315, top + 400))
        assert seen((left + 315, top + 400)) == seen((left + 325, top + 400))

        def pull():
            screen.xdotool("mousemove_relative", "--", -5, -5)
            return screen.place(floating)[0] < left - 50

        screen.xdotool("mousemove", "--window", floating, 160, 300, "mousedown", 1)
        until(pull, "the window to follow")
        screen.xdotool("mouseup", 1)
        app.evaluate("resizeTo(250, 300)", "/window/figure")
        until(lambda: screen.place(floating)[2:] == (250, 300), "the new size")
        place = screen.place(floating)
        app.click("3D avatar")
        until(lambda: not screen.windows("^3D avatar"), "the window to close")
        app.click("3D avatar")
        assert screen.place(app.window("/window/figure")) == place
        app.quit()

    await asyncio.to_thread(story)


@pytest.mark.full
async def test_a_server_is_chosen_once_and_waited_for_while_it_is_away(crew, people, app, wait):
    link = await crew.sign_in_link(member="maya")

    def story():
        wait(crew.stop_server())
        app.start()
        app.click("https://crew.example.com")
        app.enter("not an address")
        app.until_text("That is not a web address")
        app.press("ctrl+a")
        app.enter(link)
        app.until_text(f"Cannot reach 127.0.0.1:{crew.port}")
        wait(crew.start_server())
        app.click("Message #launch")
        app.screen.xdotool("windowsize", "--sync", app.window(), 900, 640)
        until(lambda: app.evaluate("innerWidth") == 900)
        app.quit()

        app.start()
        app.click("Message #launch")
        assert app.screen.place(app.window())[2:] == (900, 640)
        app.process.send_signal(signal.SIGTERM)
        app.until_ended()

    await asyncio.to_thread(story)


@pytest.mark.full
async def test_settings_a_newer_version_and_chinese(crew, people, app, wait, tmp_path, monkeypatch):
    link, entry = await crew.sign_in_link(member="maya"), app.user / ".config/autostart/crewroom.desktop"
    monkeypatch.setattr("crewroom.people.sessions.__version__", "98.0")
    feed = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=feed.serve_forever, daemon=True).start()
    crew.extras.callback(feed.server_close)
    crew.extras.callback(feed.shutdown)
    releases = f"http://127.0.0.1:{feed.server_port}"
    (tmp_path / "latest.json").write_text(json.dumps({"version": "99.1", "url": f"{releases}/get"}))

    def story():
        app.start("--url", link)
        until(lambda: "Crewroom 98.0 is available" in dict(app.notices), "the server's version")
        app.click_notice()
        app.until_text("This server runs Crewroom 98.0")
        app.click("Start at login")
        until(lambda: app.evaluate("document.querySelector('[role=switch]').ariaChecked") == "true")
        assert '"crewroom" "desktop" "--hidden"' in entry.read_text()

        app.click("Account")
        app.click("简体中文")
        app.until_text("桌面应用")
        assert app.start_again("--release-feed", f"{releases}/latest.json") == 0
        until(lambda: "Crewroom 99.1 已发布" in dict(app.notices), "the feed's version")
        app.click_notice()
        until(lambda: app.opened == [f"{releases}/get"], "the release's page")

        app.click("桌面应用")
        app.choose_in_tray(from_the_end=4)
        until(lambda: not entry.exists())
        app.click("关闭窗口后继续运行")
        until(lambda: '"close_to_tray": false' in (app.settings_folder / "settings.json").read_text())
        app.press("ctrl+w")
        app.until_ended()

    await asyncio.to_thread(story)


@pytest.mark.full
async def test_a_providers_page_signs_in_within_the_window_and_gets_no_bridge(crew, people, app):
    link = await crew.sign_in_link(member="maya")
    provider = crew.extras.enter_context(RealProvider.running())
    await offer(crew, provider.variables(crew.url))

    def story():
        app.start("--url", link)
        app.until_text("launch")
        assert app.start_again("--url", f"{crew.url}/settings") == 0
        app.click("Link Keycloak")
        until(lambda: app.evaluate("location.origin") == provider.url and app.evaluate("!!document.forms[0]"))
        assert app.evaluate("[typeof crewroomDesktop, typeof qt]") == ["undefined", "undefined"]
        app.evaluate("document.querySelector('input[name=sub]').focus()")
        app.enter("maya")
        app.until_text("Unlink")
        assert app.opened == []
        app.quit()

    await asyncio.to_thread(story)


@pytest.mark.full
def test_a_home_is_started_and_stopped_with_the_app_unless_it_was_running(screen, tmp_path):
    """With no tray and no notification service, as on a bare desktop."""
    app, up = DesktopApp(screen, tmp_path), Up(tmp_path)
    with up:
        up.start()
        up.call(up.token(), "room_create", name="launch", members=[])
        app.start("--home", up.home, "--port", up.port)
        app.click("Message #launch")
        app.press("ctrl+w")
        app.until_ended()
        assert up.is_healthy()
        app.start()
        app.click("Message #launch")
    app.until_text("Crewroom is not running")
    app.click("Start it")
    write(app, "Back again")
    child = psutil.Process(Home(up.home).running().pid)
    assert child.ppid() == app.process.pid
    assert app.start_again("--home", up.home) == app.start_again("--url", f"{up.url}/people") == 0
    until(lambda: app.evaluate("location.pathname") == "/people", "the page that was asked for")
    assert is_alive(child)
    assert not [name for name in child.environ() if name in ("QT_API", "QTWEBENGINE_DISABLE_SANDBOX")]
    parts = [child, *child.children(recursive=True)]
    app.quit()
    until(lambda: not any(map(is_alive, parts)), "every part to stop")
    assert "/welcome#" not in (app.settings_folder / "up.log").read_text()
