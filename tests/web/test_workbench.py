import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.model_server import says
from tests.web.browsing import (
    HAND_OVER,
    PHONE,
    button,
    choose,
    composer,
    history,
    message,
    say,
    sidebar_link,
    thread_panel,
)
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, section

EVERY_PANEL = ["Conversation", "Composer", "Graph", "Details", "Files"]
LAYOUT_KEY = "Object.keys(localStorage).find((key) => key.endsWith('workbench.layout'))"


def tab(page, name):
    return page.get_by_role("tab", name=name, exact=True)


def tabs(page):
    return page.get_by_role("tab").filter(visible=True)


def attachments(page):
    return page.get_by_role("list", name="Attachments")


async def pop_out(page, panel):
    async with page.expect_popup() as opening:
        await button(page, f"Open {panel} in its own window").click()
    window = await opening.value
    await expect(window.get_by_role("heading", name=panel, exact=True)).to_be_visible()
    return window


async def pick(page, menu, item):
    """By keyboard alone."""
    await button(page, menu).press("Enter")
    await page.get_by_role("menuitem", name=item).press("Enter")


async def command(page, text):
    await page.keyboard.press("Control+k")
    await dialog(page).get_by_role("combobox").fill(text)
    await dialog(page).get_by_role("option", name=text).first.click()


@pytest.fixture
async def maya(launch, page_for):
    page = await page_for(launch.maya, f"{launch.path}?workbench=true")
    await expect(tabs(page)).to_have_text(EVERY_PANEL)
    return page


@pytest.mark.full
async def test_a_popped_out_composer_keeps_the_theme_the_draft_and_its_files(launch, maya):
    go_on = asyncio.Event()

    async def hold(route):
        await go_on.wait()
        await route.continue_()

    await composer(maya).fill("for ")
    await composer(maya).evaluate(HAND_OVER, ["paste", "done.txt", "1"])
    await expect(attachments(maya)).to_contain_text("1 B")
    await maya.context.route("**/files?name=*", hold)
    await history(maya).evaluate(HAND_OVER, ["drop", "before.txt", "22"])
    await command(maya, "Theme: Dark")

    window = await pop_out(maya, "Composer")
    await expect(tab(maya, "Composer")).to_be_hidden()
    await expect(window.locator("html")).to_have_css("color-scheme", "dark")
    await expect(attachments(window)).to_contain_text("done.txt")
    await expect(window.get_by_role("progressbar", name="Uploading")).to_have_count(1)
    await composer(window).press_sequentially("@b")
    await window.get_by_role("option", name="Okafor").click()
    await composer(window).evaluate(HAND_OVER, ["drop", "there.txt", "333"])
    await command(window, "Theme: Light")
    await expect(maya.locator("html")).to_have_css("color-scheme", "light")

    await window.close()
    await expect(composer(maya)).to_have_value("for @ben ")
    await expect(maya.get_by_role("progressbar", name="Uploading")).to_have_count(2)
    await composer(maya).press("Enter")
    go_on.set()
    await expect(attachments(maya)).to_have_count(0)
    async with maya.expect_download() as download:
        await message(maya, "for @").get_by_role("link", name="there.txt").click()
    assert (await (await download.value).path()).read_text() == "333"
    await expect(message(maya, "for @").get_by_role("link", name=re.compile(r"\.txt"))).to_have_count(3)


@pytest.mark.full
async def test_a_popped_out_conversation_works_fully_and_follows_the_main_window(launch, maya):
    for number in range(120):
        await launch.post(launch.ben, f"note {number}.")
    await launch.maya.call("room_create", name="other", members=[])
    window = await pop_out(maya, "Conversation")
    writing = await pop_out(maya, "Composer")
    await say(writing, "from afar")
    await expect(message(window, "from afar")).to_be_in_viewport()
    await composer(writing).press("ArrowUp")
    await expect(history(window).get_by_role("textbox")).to_have_value("from afar")
    await history(window).get_by_role("textbox").press("Escape")

    await choose(window, "from afar", "Delete")
    await button(dialog(window), "Delete").click()
    await expect(message(window, "from afar")).to_have_count(0)
    await message(window, "note 119.").hover()
    await button(window, "Reply in thread").click()
    await thread_panel(window).get_by_role("textbox").press("Escape")
    await history(window).evaluate("(list) => list.scrollTo(0, 0)")
    await expect(message(window, "note 119.")).to_have_count(0)

    await window.reload()
    await expect(history(window)).to_be_visible()
    await expect(tab(maya, "Conversation")).to_be_hidden()
    await sidebar_link(maya, "other").click()
    await expect(window).to_have_title("Conversation · #other · Crewroom")
    await expect(tabs(maya)).to_have_text(["Graph", "Details", "Files"])
    await window.keyboard.press("Alt+ArrowUp")
    await expect(maya).to_have_url(f"{launch.path}?workbench=true")
    await expect(window).to_have_title(re.compile("#launch"))
    await window.keyboard.press("Control+i")
    await expect(maya).to_have_url("/needs-me")
    await maya.go_back()

    await command(maya, "简体中文")
    await expect(window.get_by_role("heading", name="对话")).to_be_visible()
    await expect(tabs(maya)).to_have_text(["工作图", "详情", "文件"])
    async with window.expect_event("close"):
        await maya.reload()
    await expect(tabs(maya)).to_have_text(["对话", "输入框", "工作图", "详情", "文件"])


@pytest.mark.full
async def test_the_details_follow_a_popped_out_graph(crew, launch, maya):
    await crew.agent(launch.maya, "scout", name="Scout")
    await launch.maya.call("room_invite", room=launch.id, members=["scout"])
    crew.model.script("scout", [says("Friday.", thinking="The calendar is free.")])
    await say(maya, "@scout when?")
    await button(maya, "Close Details").click()
    graph = await pop_out(maya, "Graph")
    await section(graph, "Graph").get_by_text("Friday.").click()
    await expect(section(maya, "Node details")).to_contain_text("The calendar is free.")
    details = await pop_out(maya, "Details")
    await expect(section(details, "Node details")).to_contain_text("The calendar is free.")
    await launch.maya.call("room_create", name="other", members=[])
    await sidebar_link(maya, "other").click()
    await expect(details.get_by_text("No node is picked")).to_be_visible()
    await pick(maya, "Panels", "Reset layout")
    await expect(tabs(maya)).to_have_text(EVERY_PANEL)


@pytest.mark.full
async def test_panels_are_arranged_by_keyboard_and_mouse_and_remembered(launch, maya):
    await assert_accessible_in_both_themes(maya)
    await pick(maya, "Arrange Graph", "Maximize")
    await expect(tabs(maya)).to_have_text(["Graph"])
    await pick(maya, "Arrange Graph", "Restore size")
    await expect(tabs(maya)).to_have_text(EVERY_PANEL)
    await pick(maya, "Arrange Graph", "Float")
    await expect(tab(maya.get_by_role("dialog", name="Graph"), "Graph")).to_be_focused()
    await button(maya, "Close Composer").press("Enter")
    await expect(button(maya, "Panels")).to_be_focused()
    await maya.reload()
    await expect(maya.get_by_role("dialog", name="Graph")).to_be_visible()
    await expect(tabs(maya)).to_have_text(["Conversation", "Details", "Files", "Graph"])

    window = await pop_out(maya, "Graph")
    await expect(maya.get_by_role("dialog", name="Graph")).to_be_hidden()
    await window.close()
    await pick(maya, "Arrange Graph", "Dock")
    await pick(maya, "Panels", "Composer")
    await expect(tabs(maya)).to_have_text(EVERY_PANEL)
    await pick(maya, "Arrange Graph", "Move to the left")
    await expect(tabs(maya).first).to_have_text("Graph")

    await tab(maya, "Files").drag_to(history(maya))
    await expect(history(maya)).to_have_count(0)
    await launch.post(launch.ben, "behind a tab")
    await expect(maya).to_have_title(re.compile(r"^\W.*#launch"))
    await tab(maya, "Conversation").click()
    await expect(message(maya, "behind a tab")).to_be_visible()

    await button(maya, "Workbench").click()
    await expect(maya).to_have_url(launch.path)
    await button(maya, "Workbench").click()
    await expect(tabs(maya)).to_have_text(["Graph", "Conversation", "Files", "Composer", "Details"])


@pytest.mark.full
async def test_a_broken_layout_falls_back_and_a_blocked_window_says_so(launch, maya):
    await button(maya, "Close Graph").click()
    stored = await maya.evaluate(f"localStorage[{LAYOUT_KEY}]")
    for broken in [
        "{",
        "7",
        '{"grid": {}}',
        stored.replace("files", "gone"),
        stored.replace('"panel"', '"x"'),
    ]:
        await maya.evaluate(f"(text) => localStorage[{LAYOUT_KEY}] = text", broken)
        await maya.reload()
        await expect(tabs(maya)).to_have_text(EVERY_PANEL)

    await maya.evaluate("window.open = () => null")
    await button(maya, "Open Graph in its own window").click()
    await expect(maya.get_by_text("The browser blocked the window.")).to_be_visible()
    await expect(tabs(maya)).to_have_text(EVERY_PANEL)

    await maya.goto(f"/window/graph/{launch.id}")
    await expect(maya).to_have_url(f"{launch.path}?workbench=true")


@pytest.mark.full
async def test_on_a_phone_a_tasks_panels_are_tabs(launch, page_for):
    task = await launch.maya.call("worklist_create", title="Ship it")
    maya = await page_for(launch.maya, f"/tasks/{task['id']}", **PHONE)
    await button(maya, "Workbench").click()
    await expect(tabs(maya)).to_have_text(["Conversation", "Graph", "Files"])
    await tab(maya, "Conversation").click()
    await maya.get_by_role("textbox", name="Write a comment").fill("on it")
    await tab(maya, "Files").click()
    await expect(maya.get_by_text("Assign this task to an agent")).to_be_visible()
    await tab(maya, "Conversation").click()
    await button(maya, "Send").click()
    await expect(message(maya, "on it")).to_be_visible()
