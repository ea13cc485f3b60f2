import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.board import until_task
from tests.support.crew import eventually
from tests.support.model_server import says
from tests.web.browsing import (
    PHONE,
    assert_accessible,
    button,
    composer,
    go_to,
    message,
    refuse,
    say,
    sidebar_link,
)
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, row, section

TEXT = "# Payments\n\nAmounts are cents.\n\n## Errors\n\nRetry twice.\n"


def source(page):
    return page.get_by_role("textbox", name="Markdown")


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def view(page, name):
    return page.get_by_role("navigation", name="Views of the document").get_by_role("link", name=name)


async def write(person, text, base=0, name="Payments", **more):
    return await person.call("document_write", name=name, text=text, base_version=base, **more)


async def text_of(person, name="Payments"):
    return (await person.call("document_read", name=name))["text"]


async def save(page, version):
    await page.keyboard.press("ControlOrMeta+s")
    await expect(page.get_by_text(f"Saved as version {version}")).to_be_visible()


async def test_two_people_edit_one_document_at_once_and_no_words_are_lost(launch, page_for):
    await write(launch.maya, TEXT)
    await launch.post(launch.ben, "Go by [[payments@1]], not `[[code]]`")
    maya, ben = await asyncio.gather(
        page_for(launch.maya, launch.path), page_for(launch.ben, "/documents/Payments?view=edit")
    )
    await message(maya, "Go by").get_by_role("link", name="Payments v1").click()
    await expect(maya.get_by_role("heading", name="Errors")).to_be_visible()
    await view(maya, "Edit").click()

    # They change different lines, and he holds the lock.
    await button(ben, "Lock while I edit").click()
    await source(ben).fill(TEXT.replace("cents", "integer cents"))
    await source(maya).fill(TEXT + "\n1. Log it")
    await source(maya).press("Enter")
    await maya.keyboard.type("Alert")
    await expect(section(maya, "Preview").get_by_role("listitem")).to_have_text(["Log it", "Alert"])
    await expect(maya.get_by_role("status").filter(has_text="本 Okafor is editing")).to_be_visible()
    await save(ben, 2)
    await view(ben, "Read").click()
    await expect(maya.get_by_text("is editing")).to_have_count(0)
    await expect(maya.get_by_text("本 Okafor saved version 2 while you were writing.")).to_be_visible()
    await maya.reload()
    await button(maya, "Review and merge").click()
    await expect(section(maya, "What 本 Okafor changed").locator("ins")).to_have_text("integer ")
    await button(maya, "Merge and save").click()
    await expect(ben.get_by_role("article")).to_contain_text("Alert")
    both = TEXT.replace("cents", "integer cents") + "\n1. Log it\n2. Alert"
    assert await text_of(launch.ben) == both

    # Now they change the same line.
    await source(maya).fill(both.replace("twice", "three times"))
    await write(launch.ben, both.replace("twice", "never"), 3)
    await maya.keyboard.press("ControlOrMeta+s")
    await expect(button(maya, "Merge and save")).to_be_disabled()
    await maya.get_by_role("radio", name="Both").check()
    await expect(maya.get_by_label("What stays")).to_have_value("Retry never.\nRetry three times.")
    await maya.get_by_label("What stays").fill("Retry only reads.")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Merge and save").click()
    await expect(ben.get_by_role("article")).to_contain_text("Retry only reads.")
    assert await text_of(launch.ben) == both.replace("twice", "only reads")
    assert (await launch.ben.call("document_conflicts"))["conflicts"] == []
    await assert_accessible(ben)


@pytest.mark.full
async def test_a_save_that_is_refused_is_kept_until_it_is_merged(launch, page_for):
    await write(launch.maya, TEXT)
    maya = await page_for(launch.maya, None)
    # With no events, the refusal is the first that she hears of the other version.
    await maya.route_web_socket("**/api/v1/events*", lambda _: None)
    await maya.goto("/documents/Payments?view=edit")
    await source(maya).fill(TEXT + "Mine.\n")
    await write(launch.ben, "Draft\n" + TEXT, 1)
    await button(maya, "Save").click()
    await expect(dialog(maya)).to_contain_text("do not overlap")
    assert len((await launch.ben.call("document_conflicts"))["conflicts"]) == 1

    async def overtaken(route):
        await write(launch.ben, "Final\n" + TEXT, 2)
        await route.continue_()

    await maya.route("**/document/write", overtaken, times=1)
    await button(maya, "Merge and save").click()
    await expect(dialog(maya)).to_contain_text("Merge with version 3")
    await button(maya, "Merge and keep writing").click()
    await expect(source(maya)).to_have_value(f"Final\n{TEXT}Mine.\n")
    await launch.ben.call("document_lock", name="Payments")
    await button(maya, "Save").click()
    await expect(maya.get_by_role("alert")).to_contain_text("@ben is editing")
    await launch.ben.call("document_unlock", name="Payments")
    await save(maya, 4)
    assert await text_of(launch.ben) == f"Final\n{TEXT}Mine.\n"
    assert (await launch.ben.call("document_conflicts"))["conflicts"] == []


@pytest.mark.full
async def test_the_lock_is_held_only_while_its_holder_is_at_work(launch, page_for):
    await write(launch.ben, TEXT)
    maya, ben = await page_for(launch.maya, None), await page_for(launch.ben, None)
    for page, path in (maya, "/documents/Payments?view=edit"), (ben, "/documents"):
        await page.clock.install()
        await page.goto(path)

    async def lock():
        return (await launch.ben.call("document_read", name="Payments"))["lock"]

    async with maya.expect_response("**/document/lock"):
        await button(maya, "Lock while I edit").click()
    await expect(row(ben, "Payments")).to_contain_text("Maya Chen is editing")
    first = await lock()
    async with maya.expect_response("**/document/lock"):
        await maya.clock.fast_forward(10_000)
    assert (await lock())["expires_at"] > first["expires_at"]

    # She walks away. No event tells him that the lock has lapsed.
    await maya.clock.fast_forward(120_000)
    await ben.clock.fast_forward(120_000)
    await expect(row(ben, "Payments")).not_to_contain_text("is editing")
    await launch.maya.call("document_unlock", name="Payments")
    await maya.clock.run_for(60_000)
    assert await lock() is None
    async with maya.expect_response("**/document/lock"):
        await source(maya).press("x")
    # A renewal waits for the call before it, so by now the page has the token that it must hand back.
    async with maya.expect_response("**/document/lock"):
        await maya.clock.fast_forward(10_000)

    await maya.goto("about:blank")

    async def released():
        return await lock() is None

    # Sooner than it would lapse.
    await eventually(released, patience=20)


@pytest.mark.full
async def test_conflicts_wait_in_needs_me_and_on_the_page_until_settled(launch, page_for):
    await write(launch.ben, TEXT)
    await write(launch.ben, TEXT.replace("twice", "never"), 1)
    maya = await page_for(launch.maya, "/needs-me")
    await refuse(maya, "document_conflict")
    for text in TEXT.replace("cents", "euros"), TEXT.replace("twice", "often"), TEXT + "Oops.\n":
        await launch.maya.refused("document_write", name="Payments", text=text, base_version=1)

    item = maya.get_by_role("article", name="Your change to Payments was not saved")
    await expect(item.get_by_role("alert")).to_have_count(3)
    await expect(button(item, "Apply").first).to_be_disabled()
    await maya.unroute_all()
    await maya.reload()
    await expect(item.get_by_role("figure")).to_have_count(3)
    await assert_accessible(maya)
    await button(item.filter(has_text="euros"), "Apply").click()
    await expect(item.filter(has_text="often")).to_contain_text("It overlaps")
    await item.filter(has_text="often").get_by_role("link", name="Open").click()
    await button(maya, "Merge by hand").click()
    await maya.get_by_role("radio", name="Yours").check()
    await button(maya, "Merge and save").click()
    await expect(view(maya, "Conflicts").get_by_role("img")).to_have_accessible_name("1 open")
    await section(maya, "To settle").get_by_role("link").click()
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Discard").click()
    await expect(maya.get_by_text("No open conflicts")).to_be_visible()
    await expect(section(maya, "Settled").get_by_role("article")).to_have_count(3)
    assert await text_of(launch.ben) == TEXT.replace("cents", "euros").replace("twice", "often")


@pytest.mark.full
async def test_a_file_becomes_a_document_with_a_history(launch, page_for):
    maya = await page_for(launch.maya, launch.path)
    await go_to(maya, "Documents")
    await expect(maya.get_by_text("No documents yet")).to_be_visible()

    async def choose(name, content):
        file = {"name": name, "mimeType": "text/markdown", "buffer": content}
        await maya.locator("input[type=file]").set_input_files(file)

    await choose("logo.md", b"\x89PNG\0")
    await expect(maya.get_by_role("alert")).to_contain_text("logo.md is not UTF-8 text")
    long = TEXT + "\n[Down](#退款)\n\n" + "More.\n\n" * 60 + "## 退款\n"
    await choose("Payments.MD", long.replace("\n", "\r\n").encode("utf-16"))
    await button(maya, "Create").click()
    await link(maya, "Down").click()
    await expect(maya.get_by_role("heading", name="退款")).to_be_in_viewport()
    await maya.reload()
    await expect(maya.get_by_role("heading", name="退款")).to_be_in_viewport()
    assert await text_of(launch.ben) == long

    await write(launch.ben, TEXT.replace("cents", "euros"), 1, summary="Go European")
    await write(launch.ben, TEXT.replace("cents", "yen"), 2)
    await view(maya, "History").click()
    await expect(maya.locator("del")).to_have_text("euros")
    await maya.get_by_label("Compare from").select_option("1")
    await expect(maya.locator("del")).to_have_text("cents")
    await assert_accessible_in_both_themes(maya)
    await maya.get_by_role("link", name="Go European").click()
    await link(maya, "Read version 2").click()
    await expect(maya.get_by_text("This is version 2. The newest is version 3.")).to_be_visible()
    await refuse(maya, "document_diff")
    await button(maya, "Restore").click()
    await expect(dialog(maya).get_by_role("alert")).to_be_visible()
    await expect(button(dialog(maya), "Restore")).to_be_disabled()
    await maya.unroute_all()
    await button(dialog(maya), "Try again").click()
    await button(dialog(maya), "Restore").click()
    await expect(link(maya, "v4 · Restored version 2")).to_be_visible()

    async def from_the_menu(action):
        await button(maya, "More actions").click()
        await maya.get_by_role("menuitem", name=action).click()

    await from_the_menu("Rename")
    await dialog(maya).get_by_label("Name").fill("Billing")
    await button(dialog(maya), "Rename").click()
    await expect(maya.get_by_role("heading", name="Billing")).to_be_visible()
    async with maya.expect_download() as started:
        await from_the_menu("Download")
    saved = await started.value
    assert (saved.suggested_filename, await asyncio.to_thread((await saved.path()).read_text)) == (
        "Billing.md",
        TEXT.replace("cents", "euros"),
    )

    await write(launch.ben, "Rotate keys.", name="Runbook")
    await go_to(maya, "Documents")
    await maya.get_by_role("searchbox").fill("euros")
    await expect(maya.get_by_role("main").get_by_role("listitem")).to_have_text([re.compile("Billing")])
    await launch.ben.call("document_lock", name="Billing")
    await expect(row(maya, "Billing")).to_contain_text("本 Okafor is editing")
    await assert_accessible_in_both_themes(maya)
    await choose("runbook.md", b"Rotate keys daily.")
    await button(maya, "Create").click()
    await button(maya, "Make this file a draft of its next version").click()
    await expect(source(maya)).to_have_value("Rotate keys daily.")
    await button(maya, "Discard").click()
    await expect(source(maya)).to_have_value("Rotate keys.")
    await from_the_menu("Archive")
    await button(maya, "Bring it back").click()
    await expect(source(maya)).to_be_visible()


@pytest.mark.full
async def test_references_are_completed_and_mean_what_they_mean_in_their_room(launch, page_for):
    await write(launch.ben, TEXT)
    secret = await launch.maya.room("deal", private=True)
    maya = await page_for(launch.maya, f"/rooms/{secret}")
    await composer(maya).press_sequentially("See [[pay")
    await expect(maya.get_by_role("option", name="Payments")).to_be_visible()
    await composer(maya).press("Enter")
    await expect(composer(maya)).to_have_value("See [[Payments]] ")
    await say(maya, "See [[Payments@1]] and [[Terms]]")
    await write(launch.ben, TEXT + "More.", 1)
    await expect(message(maya, "See")).to_contain_text("Payments v1 · newest is v2")
    await assert_accessible_in_both_themes(maya)

    await link(maya, "[[Terms]]").click()
    await expect(dialog(maya)).to_contain_text("Only those in that room can see it.")
    await button(maya, "Create").click()
    await expect(source(maya)).to_be_focused()
    await maya.keyboard.type("Under [[pa")
    await maya.get_by_role("option", name="Payments").click()
    await expect(source(maya)).to_have_value("# Terms\n\nUnder [[Payments]]")
    await expect(link(section(maya, "Preview"), "Payments")).to_be_visible()
    await save(maya, 2)
    assert (await launch.ben.refused("document_read", name="Terms")).reason == "no_such_document"
    await write(launch.ben, "The public ones.", name="Terms")
    await sidebar_link(maya, "deal").click()
    await expect(message(maya, "See").get_by_role("img", name="Private")).to_be_visible()

    await maya.keyboard.press("ControlOrMeta+k")
    await maya.get_by_role("combobox").fill("new task")
    await maya.keyboard.press("Enter")
    description = dialog(maya).get_by_label("Description")
    await description.press_sequentially("[[pa")
    await expect(maya.get_by_role("option")).to_have_count(1)
    await description.press("Escape")
    await expect(maya.get_by_role("option")).to_have_count(0)
    await description.fill("")
    await description.press_sequentially("Do [[pa")
    await expect(maya.get_by_role("option")).to_have_count(1)
    await description.press("Tab")
    await expect(description).to_have_value("Do [[Payments]]")
    await button(maya, "Cancel").click()

    await maya.keyboard.press("ControlOrMeta+k")
    await maya.get_by_role("combobox").fill("paym")
    await maya.get_by_role("option", name="Payments").first.click()
    await expect(maya.get_by_role("article", name="Payments")).to_be_visible()
    phone = await page_for(launch.ben, maya.url + "?view=edit", locale="zh-CN", **PHONE)
    await source(phone).fill("# 支付")
    await phone.get_by_role("radio", name="预览").check()
    await expect(phone.get_by_role("heading", name="支付")).to_be_visible()
    await expect(source(phone)).to_be_hidden()
    await assert_accessible(phone)


@pytest.mark.full
async def test_a_task_shows_what_its_agent_was_told_and_what_its_delivery_missed(crew, page_for):
    maya = await crew.person("maya")
    answering = asyncio.Event()
    await crew.agent(maya, "dev", [says("Done.").pausing_until(answering), says("Done in euros.")])
    room = await maya.room("app")
    tasks = [
        {"key": "pay", "title": "Take payments", "assignee": "dev"},
        {"key": "ad", "title": "Announce it", "depends_on": ["pay"]},
    ]
    made = await maya.call("plan_propose", room=room, title="Shop", interfaces=TEXT, tasks=tasks)
    await maya.call("plan_approve", plan=made["plan"]["id"])
    await crew.model.until_asked(1, model="dev")

    page = await page_for(maya, f"/rooms/{room}")
    await link(section(page, "Plan"), "Shop interfaces").click()
    await expect(section(page, "Working from it")).to_contain_text("Take payments")
    await view(page, "Edit").click()
    await expect(page.get_by_text("T-1 and T-2 work from this document")).to_be_visible()
    await source(page).fill(TEXT.replace("cents", "euros"))
    await save(page, 2)
    answering.set()
    await until_task(maya, made["tasks"][0], state="delivered")
    await expect(page.get_by_text("T-1 is delivered already")).to_be_visible()

    await page.goto("/tasks/T-1")
    await expect(section(page, "Documents")).to_contain_text("delivered on v2")
    await write(maya, TEXT.replace("cents", "yen"), 2, name="Shop interfaces")
    await expect(page.get_by_text("Built on version 2 of Shop interfaces")).to_be_visible()
    await expect(section(page, "Documents").locator("ins")).to_have_text("yen")
    await page.get_by_role("button", name="steps").first.click()
    await expect(row(page, "Told that a document changed").locator("ins")).to_have_text("euros")
    await assert_accessible_in_both_themes(page)
    await sidebar_link(page, "Needs me").click()
    await expect(page.get_by_text("It was built on an older version of Shop interfaces")).to_be_visible()
