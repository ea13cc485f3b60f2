"""The switcher, the search page and the sidebar."""

import re

import pytest
from playwright.async_api import expect

from tests.web.browsing import assert_accessible, button, composer, message, more_pages, sidebar_link


async def type_in_switcher(page, words):
    await page.keyboard.press("Control+k")
    await page.keyboard.type(words)


async def test_the_keyboard_reaches_actions_in_either_language_and_any_result(launch, page_for):
    await launch.post(launch.ben, "The 退款 policy is out")
    await launch.maya.call("worklist_create", title="Reword", description="Mind the 退款 policy", draft=True)
    await launch.maya.call("document_write", name="Terms", text="# 退款 policy", base_version=0)
    maya = await page_for(launch.maya, launch.path)
    await expect(composer(maya)).to_be_focused()

    await type_in_switcher(maya, "新建智能体\n")
    await expect(maya.get_by_role("dialog", name="New agent")).to_be_visible()
    await maya.keyboard.press("Escape")
    await type_in_switcher(maya, "")
    await expect(maya.get_by_role("option").first).to_have_text("New agent")
    await maya.keyboard.type("退款")
    await expect(maya.get_by_role("option").get_by_role("mark")).to_have_text(["退款"] * 3)
    await assert_accessible(maya)
    await maya.get_by_role("option", name="T-1 Reword").click()

    await expect(button(maya, "Send")).to_have_count(2)
    await type_in_switcher(maya, "send\n")
    await expect(button(maya, "Send")).to_have_count(1)
    assert (await launch.maya.call("worklist_get", task="T-1"))["state"] == "open"

    await type_in_switcher(maya, "退款 policy\n")
    await expect(maya.get_by_role("main").get_by_role("heading", level=2)).to_have_text(
        ["Messages", "Tasks", "Documents"]
    )
    await maya.keyboard.press("ArrowDown")
    await maya.keyboard.press("Enter")
    await expect(message(maya, "policy is out")).to_have_attribute("aria-current", "true")


@pytest.mark.full
async def test_every_action_that_needs_a_page_opens_its_dialog(crew, launch, page_for):
    await crew.external(launch.maya, "scout")
    maya = await page_for(launch.maya, launch.path)
    actions = ["New room", "New direct message", "New task", "New project", "New event", "New document"]
    actions += ["New memory entry", "New mail", "Invite people", "Pair a computer", "Schedule an agent"]
    actions += ["Import, export or", "Import memory", "Export memory", "Keyboard shortcuts"]
    for action in ["Leave room", "Archive room", *actions]:
        await expect(maya.get_by_role("main")).to_be_visible()
        await type_in_switcher(maya, action)
        await maya.get_by_role("option", name=re.compile(f"^{action}")).click()
        opened = maya.get_by_role("dialog").filter(has_not=maya.get_by_label("Search or jump to"))
        await expect(opened, action).to_be_visible()
        await button(opened, "Close").first.click()
        await expect(opened).to_be_hidden()


@pytest.mark.full
async def test_ten_rooms_are_in_view_on_a_laptop_and_the_sidebar_is_the_members_to_arrange(launch, page_for):
    rooms = [await launch.maya.room(f"room-{number}", launch.ben) for number in range(9)]
    maya = await page_for(launch.maya, launch.path, viewport={"width": 1366, "height": 680})
    await expect(sidebar_link(maya, "room-8")).to_be_in_viewport(ratio=1)

    await button(await more_pages(maya), "Keep Memory in the sidebar").click()
    await assert_accessible(maya)
    await maya.keyboard.press("Escape")
    await button(maya, "Rooms").click()
    await maya.reload()
    await launch.ben.post(rooms[3], "Over here")
    await expect(sidebar_link(maya, "room-")).to_have_text(["room-31"])
    await expect(sidebar_link(maya, "Memory")).to_be_visible()
