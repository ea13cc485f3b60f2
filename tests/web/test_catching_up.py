import pytest
from playwright.async_api import expect

from tests.support.model_server import calls, says
from tests.support.retention import grow_old, prune
from tests.web.browsing import button, message
from tests.web.crew_pages import assert_accessible_in_both_themes, panel


class Line:
    """The page's event socket, which a test can cut."""

    def __init__(self):
        self.route = None
        self.is_cut = False

    async def relay(self, route):
        if self.is_cut:
            await route.close()
            return
        self.route = route
        route.connect_to_server()

    async def cut(self, code):
        self.is_cut = True
        await self.route.close(code=code)


async def test_a_tab_that_was_away_catches_up_or_reloads_and_keeps_what_was_typed(crew, launch, page_for):
    line, maya = Line(), await page_for(launch.maya, None)
    await maya.route_web_socket("**/api/v1/events*", line.relay)
    await maya.goto(launch.path)
    composer = maya.locator("[id^=composer-]")
    await composer.fill("half a thought")
    await launch.post(launch.ben, "the socket is open")
    await expect(message(maya, "the socket is open")).to_be_visible()
    await maya.evaluate("window.isFirstLoad = true")

    async def miss(text, days):
        await line.cut(4408)
        await launch.post(launch.ben, text)
        await launch.post(launch.ben, "and so on")
        await grow_old(launch.maya, days)
        await prune(launch.maya)
        line.is_cut = False

    await miss("while it was slow", days=0)
    await expect(message(maya, "while it was slow")).to_have_count(1)
    assert await maya.evaluate("window.isFirstLoad")

    async with maya.expect_event("load"):
        await miss("a month ago", days=31)
    await expect(message(maya, "a month ago")).to_be_visible()
    await expect(composer).to_have_value("half a thought")

    await maya.goto("/settings")
    await maya.get_by_label("What you do").fill("Not saved yet")
    await miss("another month ago", days=31)
    await expect(maya.get_by_text("This page has missed some updates.")).to_be_visible()
    await expect(maya.get_by_label("What you do")).to_have_value("Not saved yet")
    async with maya.expect_event("load"):
        await button(maya, "Reload").click()


@pytest.mark.full
async def test_a_step_whose_body_is_gone_says_so(crew, launch, page_for):
    await crew.agent(launch.maya, "scout", [calls("room_list"), says("Two rooms.")], name="Scout")
    await launch.maya.call("room_invite", room=launch.id, members=["scout"])
    turn = (await launch.maya.ask(launch.id, "@scout how many rooms?"))["turn"]
    await grow_old(launch.maya, days=400)
    await prune(launch.maya)

    maya = await page_for(launch.maya, f"{launch.path}?turn={turn}")
    await panel(maya, "Steps").get_by_text("room_list").click()
    await expect(panel(maya, "Steps").get_by_text("Contents removed")).to_have_count(2)
    await expect(panel(maya, "Steps").get_by_text("were removed").locator("visible=true")).to_have_count(1)
    await assert_accessible_in_both_themes(maya)
