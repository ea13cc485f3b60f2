import re
import shutil
import threading

import pytest
from playwright.async_api import expect

from crewroom.kernel import idempotency
from crewroom.kernel.refusals import Unavailable
from crewroom.server import web_app, workers
from tests.support.crew import eventually
from tests.web.browsing import (
    PHONE,
    assert_accessible,
    button,
    composer,
    history,
    message,
    sidebar_link,
    unsent,
    write,
)

INSTALLED = {"service_workers": "allow"}
COPY = "async () => (await caches.match('/offline-copy'))?.text() ?? ''"
CACHED = """async () => {
    const names = await caches.keys();
    const all = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
    return all.flat().map(({ url }) => new URL(url).pathname);
}"""
OFFER = """() => {
    const prompt = async () => (window.asked = true);
    dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt }));
}"""


async def until_copied(page, text):
    async def copied():
        return text in await page.evaluate(COPY)

    await eventually(copied)


async def tap_out(page, text):
    await composer(page).fill(text)
    await button(page, "Send").tap()


def banner(page):
    return page.get_by_role("status").filter(has_text="Offline.")


async def test_a_phone_opens_offline_queues_a_message_and_delivers_it_once(launch, page_for):
    file = await launch.ben.call("file_upload", name="plan.md", content="plan")
    await launch.post(launch.ben, "Ship on Friday", attachments=[file["id"]])
    await launch.ben.post(await launch.ben.room("design", "maya"), "In a room she never opened")
    page = await page_for(launch.maya, launch.path, **PHONE, **INSTALLED)
    await until_copied(page, "never opened")
    await page.evaluate("(id) => fetch(`/api/v1/files/${id}`)", file["id"])
    cached = await page.evaluate(CACHED)
    assert not [path for path in cached if path.startswith("/api/")]
    assets = [web_app.STATIC / path[1:] for path in cached if re.fullmatch(r"/assets/.*\.js", path)]
    # The first screen's is the one large script.
    assert sum(asset.stat().st_size > 210_000 for asset in assets) == 1

    await page.context.set_offline(True)
    phone = await page.context.new_page()
    await page.close()
    await phone.goto("/")
    await expect(message(phone, "Ship on Friday")).to_be_visible()
    await expect(banner(phone)).to_contain_text("This is a copy from")
    for text in ("On the train", "Never mind", "Back at nien"):
        await tap_out(phone, text)
    await expect(unsent(phone)).to_contain_text(["Waiting for the server"] * 3)
    await button(message(phone, "Never mind"), "Discard").tap()
    await button(message(phone, "nien"), "Edit").tap()
    await expect(composer(phone)).to_have_value("Back at nien")
    await tap_out(phone, "Back at nine")
    await assert_accessible(phone)

    await phone.reload()
    await expect(unsent(phone)).to_contain_text(["On the train", "Back at nine"])
    await phone.get_by_role("link", name="Needs me").tap()
    await expect(phone.get_by_text("This cannot be shown offline")).to_be_visible()
    await button(phone, "Open sidebar").tap()
    await sidebar_link(phone, "design").tap()
    await expect(message(phone, "In a room she never opened")).to_be_visible()

    await launch.post(launch.ben, "Meanwhile")
    await phone.context.set_offline(False)
    await expect(banner(phone)).to_be_hidden()
    await button(phone, "Open sidebar").tap()
    await sidebar_link(phone, "launch").tap()
    said = ["Ship on Friday", "Meanwhile", "On the train", "Back at nine"]
    await expect(history(phone).get_by_role("article")).to_contain_text(said)
    await expect(unsent(phone)).to_have_count(0)
    assert await launch.texts() == said


@pytest.mark.full
async def test_two_tabs_deliver_once_though_an_answer_was_lost_and_its_key_forgotten(crew, launch, page_for):
    first = await page_for(launch.maya, None)
    context = first.context
    # No event may tell them that the message has arrived.
    await context.route_web_socket(re.compile("/events"), lambda socket: None)
    second = await context.new_page()
    for page in (first, second):
        await page.goto(launch.path)
        await expect(page.get_by_text("Welcome to #launch")).to_be_visible()

    async def store_it_and_go_away(route):
        if route.request.url.endswith("/chat/post"):
            await route.fetch()
        await route.abort()

    await context.route("**/api/v1/**", store_it_and_go_away)
    await write(first, "one")
    await eventually(launch.texts)
    await expect(unsent(second)).to_contain_text("may have it already")
    await expect(button(second, "Edit")).to_have_count(0)
    await write(second, "two")
    await write(first, "three")
    await expect(unsent(second)).to_contain_text(["one", "two", "three"])
    await crew.turn_back_clock(launch.maya, "idempotency_keys", "created_at", idempotency.KEPT_HOURS + 1)
    await workers.forget_old_keys(crew.node)
    assert await launch.texts() == ["one"]

    await context.unroute_all(behavior="wait")
    for page in (first, second):
        await expect(unsent(page)).to_have_count(0)
    assert await launch.texts() == ["one", "two", "three"]


async def test_a_server_that_is_down_is_like_offline_and_an_ended_sign_in_loses_no_text(
    crew, launch, page_for
):
    secret = await launch.ben.room("secret", "maya", private=True)
    await launch.ben.post(secret, "The code is 1234")
    page = await page_for(launch.maya, f"/rooms/{secret}", **INSTALLED)
    await until_copied(page, "1234")

    await crew.stop_server()
    await page.reload()
    await expect(message(page, "The code is 1234")).to_be_visible()
    await expect(banner(page)).to_be_visible()
    await write(page, "Too late to say")
    await page.context.set_offline(True)
    await crew.start_server()
    await launch.ben.call("room_remove", room=secret, member="maya")
    await page.context.set_offline(False)

    await button(page, "Show").click()
    await expect(page.get_by_role("dialog", name="Not sent")).to_contain_text("Too late to say")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("room")

    await page.goto(launch.path)
    await composer(page).fill("Half a thought")
    # A sign-out that fails is no leave to delete it later.
    await page.route("**/session/end", lambda route: route.abort())
    await button(page, "Maya Chen: account and preferences").click()
    await page.get_by_role("menuitem", name="Sign out").click()
    await button(page, "Delete and sign out").click()
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("cannot be reached")
    tokens = (await launch.maya.call("token_list"))["tokens"]
    await launch.maya.call("token_revoke", id=next(each["id"] for each in tokens if not each["current"]))
    await expect(page).to_have_url(re.compile("/sign-in"))
    assert await page.evaluate(COPY) == ""

    await page.goto(await crew.sign_in_link(member="maya"))
    await expect(composer(page)).to_have_value("Half a thought")
    await button(page, "Show").click()
    await expect(page.get_by_role("dialog", name="Not sent")).to_contain_text("Too late to say")


@pytest.mark.full
async def test_a_failing_or_silent_server_opens_the_copy_but_never_for_the_next_member(
    crew, launch, page_for, monkeypatch
):
    await launch.post(launch.ben, "Hello")
    page = await page_for(launch.maya, launch.path, **INSTALLED)
    await until_copied(page, "Hello")

    def fail(*_):
        raise Unavailable("unavailable", "The database is away.")

    released = threading.Event()
    for serve, answer in (
        (fail, lambda route: route.fulfill(status=502, body="Bad gateway")),
        (lambda *_: released.wait(60) and fail(), lambda route: None),
    ):
        with monkeypatch.context() as patched:
            patched.setattr(web_app, "_respond", serve)
            await page.context.route("**/session/get", answer)
            await page.reload()
            await expect(message(page, "Hello")).to_be_visible()
    released.set()

    await page.goto("/livez")
    await crew.person("lena", workspace="other")
    async with page.expect_request("**/session/get"):
        await page.goto(await crew.sign_in_link(workspace="other", member="lena"))
    assert await page.evaluate(COPY) == ""


@pytest.mark.full
async def test_nothing_of_one_member_is_left_for_the_next(crew, launch, page_for):
    await launch.post(launch.ben, "Hello")
    page = await page_for(launch.maya, launch.path, **INSTALLED)
    await until_copied(page, "Hello")
    await composer(page).fill("Maya's draft")

    stranger = await crew.person("lena", workspace="other")
    await stranger.post(await stranger.room("hers"), "Lena's own")
    other = await page.context.new_page()
    _, code = (await crew.sign_in_link(workspace="other", member="lena")).split("#")
    await other.request.post("/api/v1/session/redeem", data={"code": code}, headers={"Origin": crew.url})
    await other.goto("/")
    await expect(sidebar_link(page, "hers")).to_be_visible()
    await until_copied(other, "Lena's own")
    assert "Hello" not in await other.evaluate(COPY)
    assert "Maya" not in await other.evaluate("JSON.stringify(localStorage)")

    await sidebar_link(other, "hers").click()
    await composer(other).fill("Lena's draft")
    await button(other, "lena: account and preferences").click()
    await other.get_by_role("menuitem", name="Sign out").click()
    await button(other, "Delete and sign out").click()
    for tab in (page, other):
        await expect(tab).to_have_url(re.compile("/sign-in"))
    assert await page.evaluate(COPY) == ""
    assert await page.evaluate("Object.keys(localStorage)") == []


def another_build(folder):
    """The same app, with a new name for each script."""

    def renamed(text):
        return re.sub(r"(-[\w-]{8})\.js\b", r"\1-next.js", text)

    shutil.copytree(web_app.STATIC, folder, ignore=shutil.ignore_patterns("*.gz"))
    for file in [*folder.rglob("*.js"), folder / "index.html"]:
        text = renamed(file.read_text("utf-8"))
        if file.name == "service-worker.js":
            text = re.sub(r'"[0-9a-f]{16}"', '"next"', text)
        file.unlink()
        file.with_name(renamed(file.name)).write_text(text, "utf-8")
    return folder


@pytest.mark.full
async def test_a_new_build_replaces_the_kept_one_and_an_open_tab_goes_on(
    crew, launch, page_for, tmp_path, monkeypatch
):
    await launch.post(launch.ben, "Hello")
    page = await page_for(launch.maya, launch.path, **INSTALLED)
    await until_copied(page, "Hello")

    monkeypatch.setattr(web_app, "STATIC", another_build(tmp_path / "next"))
    await crew.restart_server()
    await expect(page.get_by_text("A newer Crewroom is ready.")).to_be_visible()
    await sidebar_link(page, "Needs me").click()
    await expect(page.get_by_role("heading", name="Needs me", exact=True)).to_be_visible()

    await crew.stop_server()
    await page.goto(launch.path)
    await expect(message(page, "Hello")).to_be_visible()
    await expect(page.locator("script[src$='-next.js']")).to_have_count(1)


@pytest.mark.full
@pytest.mark.parametrize("browser", ["whole"], indirect=True)
async def test_the_app_can_be_installed_and_counts_on_its_icon(launch, page_for):
    await launch.post(launch.ben, "@maya look")
    page = await page_for(launch.maya, None, **PHONE, **INSTALLED)
    await page.add_init_script("navigator.setAppBadge = async (count) => { window.badge = count }")
    await page.goto("/rooms")
    await until_copied(page, "look")
    assert await page.evaluate("window.badge") >= 1

    session = await page.context.new_cdp_session(page)
    assert (await session.send("Page.getAppManifest"))["errors"] == []
    errors = (await session.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}

    # A private window gets no offer of its own.
    await page.evaluate(OFFER)
    await button(page, "Install").tap()
    await expect(button(page, "Install")).to_be_hidden()
    assert await page.evaluate("window.asked")
