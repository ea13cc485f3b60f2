"""The web app in Chromium, as Maya."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.up import Up

_PATIENCE_MS = 120_000
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, _PROGRAMS)), None)
        )


def signed_in(browser: Browser, up: Up) -> Page:
    context = browser.new_context(base_url=up.url, locale="en-US", reduced_motion="reduce")
    context.set_default_timeout(_PATIENCE_MS)
    page = context.new_page()
    page.goto(up.run("admin", "link", "--workspace", "acme", "--member", "maya").stdout.strip())
    page.get_by_role("navigation").first.wait_for()
    return page
