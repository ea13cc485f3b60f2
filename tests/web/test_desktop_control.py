"""Turning desktop control on, watching an agent at it, and stopping it."""

from playwright.async_api import expect

from tests.support.desks import Desk
from tests.web.browsing import assert_accessible, button


async def test_the_owner_turns_it_on_watches_and_stops_the_agent(crew, page_for):
    desk = await Desk(crew).open()
    await desk.maya.call("computer_update", desktop_control=False)
    page = await page_for(desk.maya, "/computers")
    await button(page, "Turn on…").click()
    await expect(page.get_by_role("dialog")).to_contain_text("a room that you cannot read: Everyone")
    await button(page.get_by_role("dialog"), "Turn on").click()
    await expect(button(page, "Turn off")).to_be_visible()

    scout = await desk.agent()
    await scout.acts("toggle", ref=(await scout.looks("tree")).ref('check box "Gift wrap"'))
    sign = page.get_by_role("status").filter(has_text="is using the desktop of Built-in")
    await button(sign, "Watch").click()
    step = page.get_by_role("listitem").filter(has_text="Toggle Gift wrap")
    await expect(step.get_by_role("img", name="Screenshot")).to_have_js_property("naturalWidth", 1229)
    await assert_accessible(page)

    await button(sign, "Stop").click()
    await expect(sign).to_be_hidden()
    await desk.maya.until_receipt(scout.message, "cancelled")
    await desk.until_sign(shown=False)
