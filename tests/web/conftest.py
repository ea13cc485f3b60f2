"""A real Chromium on the built web app. An uncaught error in any page fails the test."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.async_api import Error, async_playwright, expect

import crewroom.server
from tests.web.chat_room import launch_room

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# For a test in which the server must not look like loopback.
NAMES = "--host-resolver-rules=MAP *.test 127.0.0.1"
# It draws no window, tabs or address bar for each page, which makes it cheaper. It has no notifications.
HEADLESS_SHELL = "chromium-headless-shell"
CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"]
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
async def browser(request):
    """Parametrize it with "whole" to rule out the headless shell."""
    whole = getattr(request, "param", None) == "whole"
    built = Path(crewroom.server.__file__).with_name("static") / "index.html"
    assert built.exists(), "The web app is not built. Run bin/setup."
    # With none on PATH, Playwright looks for the one that `playwright install chromium` fetches.
    program = next(
        filter(None, map(shutil.which, CHROMIUM_NAMES if whole else [HEADLESS_SHELL, *CHROMIUM_NAMES])), None
    )
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=program,
            channel="chromium" if whole and not program else None,
            args=[*QUIET, NAMES],
        )
        yield chromium
        await chromium.close()


async def print_pages(context):
    """A failed test's report then says what was on the screen."""
    for page in context.pages:
        with suppress(Error):
            print(page.url, (await page.locator("body").aria_snapshot(timeout=5_000))[-6_000:], sep="\n")


@pytest.fixture
async def new_page(browser, request):
    """`await new_page(url)`: a blank page in a browser of its own, whose paths are relative to `url`.

    Options are those of Playwright's `new_context`, such as `locale` and `color_scheme`. The service
    worker downloads the whole app, so only a test that passes `service_workers="allow"` has one.
    """
    contexts, errors, failed_before = [], [], request.session.testsfailed

    def on_console(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    async def opened(url, **options):
        defaults = {"viewport": {"width": 1280, "height": 800}, "locale": "en-US", "reduced_motion": "reduce"}
        defaults["service_workers"] = "block"
        context = await browser.new_context(base_url=url, **defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack or thrown.error.message))
        context.on("console", on_console)
        return await context.new_page()

    yield opened
    seen = list(errors)
    for context in contexts:
        if request.session.testsfailed > failed_before:
            await print_pages(context)
        await context.close()
    assert seen == []


@pytest.fixture
async def page_for(crew, new_page):
    """`await page_for(maya, "/agents")`: a page with a person signed in. A path of None opens nothing."""

    async def opened(person, path="/", **options):
        page = await new_page(crew.url, **options)
        workspace = (await person.call("session_get"))["workspace"]["slug"]
        _, code = (await crew.sign_in_link(workspace=workspace, member=person.handle)).split("#")
        answer = await page.request.post(
            "/api/v1/session/redeem", data={"code": code}, headers={"Origin": crew.url}
        )
        assert answer.ok, await answer.text()
        if path:
            await page.goto(path)
        return page

    return opened


@pytest.fixture
async def launch(crew):
    return await launch_room(crew)
