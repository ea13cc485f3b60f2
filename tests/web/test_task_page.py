"""A task's page, its comments, and what it puts in Needs me."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.board import claim, deliver, record_of, until_task
from tests.support.model_server import runs, says
from tests.web import browsing
from tests.web.browsing import PHONE, button, message, sidebar_link, thread_panel
from tests.web.crew_pages import assert_accessible_in_both_themes, at_work, dialog, row, section
from tests.web.needs_me import all_clear, item, press_on


def banner(page):
    return section(page, "Where it stands")


async def edit(page, what, text):
    await button(page, f"Edit: {what}").click()
    await page.get_by_role("textbox", name=what).fill(text)
    await page.keyboard.press("Control+Enter")
    await expect(button(page, f"Edit: {what}")).to_be_focused()


async def act(page, name, text):
    await button(banner(page), name).click()
    await dialog(page).get_by_role("textbox").fill(text)
    await button(dialog(page), name).click()
    await expect(dialog(page)).to_have_count(0)


async def test_two_people_take_a_task_from_draft_to_done(crew, page_for):
    maya, ravi = await crew.person("maya"), await crew.person("ravi")
    asked = await maya.post(await maya.room("launch"), "We need release notes.")
    task = await maya.call("worklist_create", title="Notes", message=asked["id"], draft=True)
    page, his = [await page_for(each, "/tasks/T-1") for each in (maya, ravi)]

    await edit(page, "Title", "Write the release notes")
    await edit(page, "Description", "Keep them in English, and short.")
    await button(banner(page), "Send").click()
    await button(banner(his), "Claim").click()
    await expect(banner(page)).to_contain_text("ravi is working on it.")
    await edit(page, "Description", "Keep them in French, and short.")
    await edit(page, "Acceptance criteria", "Under 200 words\n\nNames every fix")
    await page.locator("dd input[type=file]").set_input_files(
        {"name": "fixes.txt", "mimeType": "text/plain", "buffer": b"Two fixes."}
    )
    await expect(message(his, "maya attached").get_by_role("link", name="fixes.txt")).to_be_visible()
    await maya.call("worklist_create", title="Announce it", depends_on=[task["id"]])
    await expect(section(page, "Details").get_by_role("link", name="T-2 Announce it")).to_be_visible()

    await act(his, "Ask", "Which version?")
    await expect(banner(page)).to_contain_text("Which version?")
    await assert_accessible_in_both_themes(page)
    await act(page, "Answer", "Version 2.")
    await expect(message(his, "Version 2.")).to_be_visible()
    await act(his, "Deliver", "Voici les notes.")
    await expect(banner(his)).to_contain_text("someone else must accept it")
    await expect(button(his, "Accept")).to_have_count(0)
    await button(banner(page), "Accept").click()

    await expect(banner(his)).to_contain_text("maya accepted it.")
    assert (await record_of(maya, task))["task"]["criteria"] == ["Under 200 words", "Names every fix"]
    await his.get_by_role("link", name="The commission, amended 3 times").click()
    amendment = row(his, "amended the commission").first
    await expect(amendment.locator("del, ins")).to_have_text(["English", "French"])
    await browsing.assert_accessible(his)
    await section(page, "Record").get_by_role("link", name="in #launch").click()
    await expect(message(page, "We need release notes.")).to_be_visible()


@pytest.mark.full
async def test_an_agents_work_is_watched_stopped_and_taken_over(crew, page_for):
    maya = await crew.person("maya")
    script = [runs("touch notes"), *[says("Nearly").pausing_until(asyncio.Event())] * 2]
    await crew.agent(maya, "scout", script, name="Scout", autonomy="manual")
    task = await maya.call("worklist_create", title="Compare queues")
    page = await page_for(maya, f"/tasks/{task['id']}?view=history")

    await button(banner(page), "Give to the crew").click()
    await expect(banner(page)).to_contain_text("Scout waits for an approval.")
    await button(at_work(page, "Scout"), "Allow once").click()
    await crew.model.until_asked(2)
    await row(page, "Routing chose Scout.").get_by_text("Scores", exact=True).click()
    await expect(row(page, "Routing chose Scout.").get_by_role("table")).to_contain_text("Scout")
    await button(banner(page), "Stop").click()
    await expect(banner(page)).to_contain_text("Halted")
    await browsing.assert_accessible(page)
    await button(banner(page), "Try again").click()
    await button(banner(page), "Take over").click()
    await button(dialog(page), "Take it over").click()
    await expect(banner(page)).to_contain_text("It is assigned to you.")

    await button(page, "More about this task").click()
    await page.get_by_role("menuitem", name="Cancel task").click()
    await button(dialog(page), "Cancel task").click()
    await button(banner(page), "Reopen").click()
    await expect(row(page, "maya reopened it.")).to_be_visible()
    await until_task(maya, task, state="open", assignee="maya")


@pytest.mark.full
async def test_a_mention_and_a_search_hit_lead_to_the_comments(crew, page_for):
    maya, ravi = await crew.person("maya"), await crew.person("ravi")
    page = await page_for(ravi, "/needs-me")
    await all_clear(page)
    task = await maya.call("worklist_create", title="Pick a queue")
    root = await maya.post(task["id"], "Postgres might do.")
    await maya.post(task["id"], "@ravi any objection", thread=root["id"])

    await press_on(page, "maya mentioned you on T-1", "Enter")
    await expect(page).to_have_url(re.compile(f"/tasks/{task['id']}"))
    await expect(thread_panel(page)).to_contain_text("any objection")
    await expect(sidebar_link(page, "Pick a queue")).to_have_count(0)
    await page.keyboard.press("Escape")
    await expect(sidebar_link(page, "Needs me").get_by_role("img")).to_have_count(0)

    phone = await page_for(await crew.person("lena"), "/search?q=Postgres", **PHONE)
    await phone.get_by_role("link").filter(has_text="T-1 Pick a queue").tap()
    await phone.get_by_role("textbox", name="Write a comment").fill("None from me.")
    await button(phone, "Send").tap()
    await expect(message(page, "None from me.")).to_be_visible()
    await browsing.assert_accessible(phone)


@pytest.mark.full
async def test_questions_deliveries_halts_and_plans_are_settled_by_keys_in_needs_me(crew, page_for):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    page = await page_for(maya, "/needs-me")
    await all_clear(page)
    task = await maya.call("worklist_create", title="Pick a queue", assignee="bot")
    held = {"task": task["id"], "receipt": await claim(bot, task)}

    await bot.call("dispatch_ask", **held, question="Postgres or Redis?")
    await press_on(page, "Postgres or Redis?", "r")
    await page.keyboard.type("Postgres\n")
    await until_task(maya, task, state="active")
    await bot.call("dispatch_deliver", **held, answer="It is Postgres.")
    await press_on(page, "It is Postgres.", "b")
    await page.keyboard.type("Say why.\n")
    await until_task(maya, task, state="open")
    assert (await record_of(maya, task))["deliveries"][0]["returned"]["reason"] == "Say why."

    await deliver(bot, task, "Postgres, as we run it already.")
    needed = await maya.call("worklist_create", title="Buy a server")
    halted = await maya.call("worklist_create", title="Install it", depends_on=[needed["id"]])
    await maya.call("worklist_close", task=needed["id"])
    await expect(item(page, "T-3 has halted")).to_contain_text("T-2, which was cancelled")
    await assert_accessible_in_both_themes(page)
    await press_on(page, "as we run it already", "a")
    await press_on(page, "T-3 has halted", "x")
    await all_clear(page)
    await until_task(maya, task, outcome="done")
    await until_task(maya, halted, outcome="cancelled")

    parts = [{"key": key, "title": f"Move the {key}"} for key in ("jobs", "mail")]
    room = await maya.room("launch", bot)
    plan = (await bot.call("plan_propose", title="Move over", room=room, tasks=parts))["plan"]
    await press_on(page, "bot proposes a plan of 2 tasks", "a")
    await all_clear(page)
    assert (await maya.call("plan_get", plan=plan["id"]))["state"] == "approved"


@pytest.mark.full
async def test_a_task_shows_the_memory_that_it_was_sent_under(crew, page_for):
    maya = await crew.person("maya")
    await maya.call("memory_create", scope="global", type="constraint", text="Never push to `main`")
    rule = await maya.call("memory_create", scope="global", type="decision", text="Money is a float")
    await maya.call("worklist_create", title="Price it", assignee="maya")
    page = await page_for(maya, "/tasks/T-1")
    await page.get_by_text("2 entries were in force").click()

    await maya.call("memory_update", memory=rule["id"], text="Money is integer cents")
    entry = section(page, "Record").get_by_role("link", name="Money is a float")
    await expect(entry).to_contain_text("Edited since")
    await assert_accessible_in_both_themes(page)
    await page.set_viewport_size(PHONE["viewport"])
    await entry.click()
    await expect(page.get_by_text("Money is integer cents").first).to_be_attached()
