"""The demo's guided tour."""

import re

import pytest
from playwright.async_api import expect

from tests.support.demo import running_demo
from tests.support.up import PATIENCE
from tests.web.browsing import assert_accessible

# At each stop, something that the demo's crew has made.
SHOWN = [
    "who does what here?",
    "git archive",
    "Choose a logo",
    "color-scheme",
    "Work out the tip",
    "Every fix comes with a test",
    "Spare cents go to the first few people",
    "release-notes",
    "Look at logos",
    "Our supper club",
    "scripted-",
]


async def test_the_tour_waits_for_what_is_not_there_yet_and_ends(crew, page_for):
    await crew.restart_server(demo=True)
    maya = await crew.person("maya")
    page = await page_for(maya, "/people", locale="zh-CN")
    tour = page.get_by_role("region", name="导览")
    await tour.get_by_role("button", name="开始导览").click()
    await page.keyboard.press("Enter")
    await expect(page).to_have_url(re.compile("/needs-me"))

    await tour.get_by_role("button", name="2 / 11").click()
    await page.get_by_role("menuitemradio", name="工作图").click()
    await expect(tour).to_contain_text("还没有进行到这一步")
    task = await maya.call("worklist_create", title="Work out the tip")
    await expect(page).to_have_url(re.compile(rf"/tasks/{task['id']}\?view=graph"))
    await assert_accessible(page)

    await tour.get_by_role("button", name="结束导览").click()
    await expect(tour.get_by_role("button", name="开始导览")).to_be_focused()


@pytest.fixture
def demo(tmp_path):
    with running_demo(tmp_path) as up:
        yield up


@pytest.mark.full
async def test_no_stop_of_the_real_demo_is_empty(demo, new_page):
    page = await new_page(demo.url)
    await page.goto(demo.link)
    await page.get_by_role("button", name="Take the tour").click()
    tour = page.get_by_role("region", name="Tour")
    for words in SHOWN:
        await expect(page.get_by_role("main")).to_contain_text(words, timeout=PATIENCE * 1_000)
        await tour.get_by_role("button", name=re.compile("Next|Done")).click()
    await expect(tour).to_contain_text("Take the tour")
