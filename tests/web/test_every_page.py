"""Every page, with the demo's content: axe finds nothing, nothing scrolls sideways, and a finger fits."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.support.demo import Visitor, running_demo
from tests.support.marks import full
from tests.web.walking import SMALL_PHONE, SOURCE, Walk, for_members

# Windows that a large screen opens beside the app. They lead back to it when opened any other way.
POPPED_OUT = {"/window/$panel/$room", "/window/figure"}


def routes():
    declared = "".join(file.read_text("utf-8") for file in (SOURCE / "app").glob("*.ts*"))
    # The one relative path is below /mail.
    return {path if path[0] == "/" else f"/mail/{path}" for path in re.findall(r'\bpath: "(.+?)"', declared)}


def for_guests(maya):
    invitation = urlsplit(maya.call("invitation_create")["url"]).fragment
    return ["/sign-in", "/sign-in/github", "/welcome", f"/join#{invitation}", "/waitlist", "/operator"]


@pytest.fixture
def demo(tmp_path):
    with running_demo(tmp_path) as up:
        yield up


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("screen", "locale", "color_scheme"),
    [(SMALL_PHONE, "en-US", "light"), full(SMALL_PHONE, "zh-CN", "dark"), full({}, "en-US", "dark")],
    ids=["phone", "phone in Chinese and dark", "desktop and dark"],
)
async def test_every_page_is_accessible_and_fits(demo, new_page, screen, locale, color_scheme):
    page = await new_page(demo.url, locale=locale, color_scheme=color_scheme, **screen)
    maya = Visitor(demo)
    outside = for_guests(maya)
    guest = Walk(page, by_touch=bool(screen))
    await page.goto("/sign-in")
    for address in outside:
        await guest.check(address)

    inside = for_members(maya)
    await page.goto(demo.link)
    await expect(page).to_have_url(re.compile("/rooms/"))
    member = Walk(page, by_touch=bool(screen))
    for address in inside:
        await member.check(address)
    assert not guest.faults + member.faults, "\n".join(guest.faults + member.faults)

    paths = [urlsplit(address).path for address in outside + inside]
    unvisited = {
        route
        for route in routes()
        if not any(re.fullmatch(re.sub(r"\$\w+", "[^/]+", route), path) for path in paths)
    }
    assert unvisited == POPPED_OUT
