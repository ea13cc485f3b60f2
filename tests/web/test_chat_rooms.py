import re

import pytest
from playwright.async_api import expect

from tests.web.browsing import button, composer, message, say, sidebar_link


@pytest.mark.full
async def test_a_public_room_is_created_found_joined_renamed_and_left(launch, page_for):
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, "/rooms")
    await button(maya, "New room").click()
    await maya.get_by_label("Name").fill("Launch")
    await maya.keyboard.press("Enter")
    await expect(maya.get_by_role("dialog").get_by_role("alert")).to_contain_text("is in use")
    await maya.get_by_label("Name").fill("#ideas")
    await button(maya, "Create room").click()
    await expect(maya.get_by_role("textbox", name="Message #ideas")).to_be_focused()
    await say(maya, "a first idea")

    await ben.get_by_role("main").get_by_role("link", name="ideas").click()
    await expect(message(ben, "a first idea")).to_be_visible()
    await expect(composer(ben)).to_have_count(0)
    await button(ben, "Join room").click()
    await expect(button(maya, "2 members")).to_be_visible()

    await button(ben, "Room details").click()
    await ben.get_by_label("Topic").fill("Half-baked is fine")
    await button(ben, "Save").click()
    await expect(maya.get_by_text("Half-baked is fine")).to_be_visible()

    await button(ben, "Leave room").click()
    await button(ben.get_by_role("dialog"), "Leave room").click()
    await expect(sidebar_link(ben, "ideas")).to_have_count(0)
    await expect(button(maya, "1 member")).to_be_visible()


async def test_a_private_room_comes_and_goes_with_membership(launch, page_for):
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, launch.path)
    await button(maya, "New room").click()
    await maya.get_by_label("Name").fill("secret")
    await maya.get_by_role("switch", name="Private").click()
    await button(maya, "Create room").click()
    await expect(maya.get_by_text("Welcome to #secret")).to_be_visible()
    await say(maya, "the plan")
    await ben.goto(maya.url)
    await expect(ben.get_by_text("This room is not open to you")).to_be_visible()

    await button(maya, "Add people or agents").click()
    await button(maya, "Add members").click()
    await maya.keyboard.type("oka\n")
    await expect(message(ben, "the plan")).to_be_visible()

    await button(maya.get_by_role("dialog"), "Close").click()
    await button(maya, "Remove 本 Okafor").click()
    await button(maya, "Remove").click()
    await expect(ben.get_by_text("This room is not open to you")).to_be_visible()
    await expect(sidebar_link(ben, "secret")).to_have_count(0)


@pytest.mark.full
async def test_the_switcher_starts_a_dm_and_keys_lead_to_what_is_unread(launch, page_for):
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, launch.path)
    await expect(composer(maya)).to_be_focused()
    await maya.keyboard.press("Control+k")
    await maya.keyboard.type("@ben\n")
    await expect(maya.get_by_role("textbox", name="Message 本 Okafor")).to_be_focused()
    await maya.keyboard.type("got a minute?\n")

    await expect(sidebar_link(ben, "Maya Chen").get_by_label("1 unread")).to_be_visible()
    await expect(sidebar_link(ben, "Maya Chen").get_by_label("Online")).to_be_visible()
    await ben.keyboard.press("Alt+Shift+ArrowDown")
    await expect(message(ben, "got a minute?")).to_be_visible()
    await maya.close()
    await expect(sidebar_link(ben, "Maya Chen").get_by_label("Offline")).to_be_visible()


@pytest.mark.full
async def test_a_lead_agent_is_chosen_in_the_details(launch, page_for):
    await launch.maya.call("agent_create", handle="scout", engine="external")
    await launch.maya.call("room_invite", room=launch.id, members=["scout"])
    path = f"{launch.path}?details=about"
    maya, ben = await page_for(launch.maya, path), await page_for(launch.ben, path)
    await maya.get_by_label("Lead agent").select_option("scout")
    await expect(ben.get_by_label("Lead agent")).to_have_value("scout")
    await expect(ben.get_by_role("switch")).to_have_accessible_description(re.compile("^The lead agent"))
    await ben.get_by_role("switch", name="Agents answer without a mention").click()
    await expect(maya.get_by_role("switch")).not_to_be_checked()
    await expect(maya.get_by_label("Lead agent")).to_have_count(0)


@pytest.mark.full
async def test_signing_out_in_one_tab_signs_out_the_other(launch, page_for):
    first = await page_for(launch.maya, launch.path)
    second = await first.context.new_page()
    await second.goto(launch.path)
    await say(second, "goodnight")
    await button(first, "Maya Chen: account and preferences").click()
    await first.get_by_role("menuitem", name="Sign out").click()
    await expect(second).to_have_url(re.compile(r"/sign-in\?next=%2Frooms"))
