import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.board import claim, deliver, until_task
from tests.support.crew import eventually
from tests.support.model_server import says
from tests.web.boards import card, column, drag, expect_cards, hold, point_in
from tests.web.browsing import PHONE, assert_accessible, button, message


async def create(person, *titles, **fields):
    return [await person.call("worklist_create", title=title, **fields) for title in titles]


async def test_one_person_drags_a_task_through_its_life_and_the_other_sees_it(launch, page_for):
    await create(launch.maya, "Alpha", "Beta")
    await create(launch.maya, "Gamma", draft=True)
    maya, ben = await page_for(launch.maya, "/board"), await page_for(launch.ben, "/board")
    await expect_cards(column(ben, "To do"), "Alpha", "Beta")

    await drag(maya, "Gamma", card(maya, "Beta"), 0.2)
    await expect_cards(column(ben, "To do"), "Alpha", "Gamma", "Beta")

    await hold(maya, "Alpha", column(maya, "In review"))
    await expect(column(maya, "In review")).to_contain_text("It has not been started.")
    await maya.mouse.move(*await point_in(column(maya, "In progress")), steps=2)
    await expect(maya.locator("[data-held]")).to_contain_text("Start it yourself")
    await maya.mouse.up()
    await expect(card(column(ben, "In progress"), "Alpha")).to_contain_text("Maya Chen")

    await drag(maya, "Alpha", column(maya, "In review"))
    await maya.get_by_label("What did you do?").fill("All of it.")
    await button(maya, "Deliver").click()
    await expect(card(column(ben, "In review"), "Alpha")).to_contain_text("Ready to accept")

    await drag(ben, "Alpha", column(ben, "To do"))
    await ben.get_by_label("What should change?").fill("Not quite all.")
    await button(ben, "Send back").click()
    await expect_cards(column(maya, "To do"), "Alpha", "Gamma", "Beta")
    await deliver(launch.maya, {"id": "T-1"})

    await expect_cards(column(ben, "In review"), "Alpha")
    await drag(ben, "Alpha", column(ben, "Closed"))
    await expect_cards(column(maya, "Closed"), "Alpha")
    first, second = (await launch.ben.call("dispatch_record", task="T-1"))["deliveries"]
    assert (first["returned"]["reason"], second["accepted_by"]) == ("Not quite all.", "ben")


@pytest.mark.full
async def test_a_move_shows_at_once_and_a_refusal_puts_the_card_back(launch, page_for):
    first, _ = await create(launch.maya, "Alpha", "Beta", files=["app.py"])
    await claim(launch.ben, first)
    maya, answering = await page_for(launch.maya, "/board"), asyncio.Event()

    async def slowly(route):
        await answering.wait()
        await route.continue_()

    await maya.route("**/dispatch/claim", slowly)
    await drag(maya, "Beta", column(maya, "In progress"))
    await expect_cards(column(maya, "In progress"), "Alpha", "Beta")
    answering.set()
    await expect(maya.get_by_role("alert")).to_contain_text("T-1 touches the same files")
    await expect_cards(column(maya, "To do"), "Beta")

    await button(maya, "Assignee of T-1: 本 Okafor").click()
    await maya.get_by_role("option", name="Maya Chen").click()
    await expect(maya.get_by_role("dialog")).to_contain_text("本 Okafor is working on it")
    await button(maya, "Take it over").click()
    await until_task(launch.ben, first, state="open", assignee="maya")


@pytest.mark.full
async def test_the_keyboard_does_it_all_and_an_agents_card_moves_by_itself(crew, launch, page_for):
    thinking = asyncio.Event()
    await crew.agent(launch.maya, "scout", [says("Compared.").pausing_until(thinking)])
    await create(launch.maya, "Alpha", "Beta")
    maya, ben = await page_for(launch.maya, "/board"), await page_for(launch.ben, "/board")
    keys = maya.keyboard
    await expect(card(maya, "Alpha")).to_be_visible()

    await keys.press("c")
    await maya.get_by_label("Title").fill("Gamma <b>")
    await maya.locator("[type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"}
    )
    await expect(button(maya, "Remove a.txt")).to_be_visible()
    await keys.press("Escape")
    await keys.press("c")
    await expect(maya.get_by_label("Title")).to_have_value("Gamma <b>")
    await keys.press("Control+Enter")
    await expect_cards(column(maya, "To do"), "Alpha", "Beta", "Gamma <b>")
    await keys.press("j")
    await expect(card(maya, "Alpha")).to_be_focused()
    await keys.press("End")
    await expect(card(maya, "Gamma")).to_be_focused()
    for key in ("Shift+ArrowUp", "Shift+ArrowUp"):
        await keys.press(key)
    await expect(maya.get_by_text("T-3 is number 1 of 3 in To do.")).to_have_role("status")
    await expect_cards(column(ben, "To do"), "Gamma", "Alpha", "Beta")
    await keys.press("9")
    await expect(card(ben, "Gamma").get_by_role("img", name="Priority 9: Urgent")).to_be_visible()

    await keys.press("a")
    await maya.get_by_role("combobox", name="Assign to").fill("sco")
    await keys.press("Enter")
    await expect(card(column(ben, "In progress"), "Gamma")).to_contain_text("Working")
    assert "a.txt" in (await crew.model.until_asked()).last
    thinking.set()
    await expect(card(column(maya, "In review"), "Gamma")).to_be_focused()
    await keys.press("Shift+ArrowRight")
    await expect_cards(column(ben, "Closed"), "Gamma")

    await keys.press("ArrowLeft")
    await expect(card(maya, "Alpha")).to_be_focused()
    await keys.press("l")
    await maya.get_by_role("combobox", name="Labels").fill("bug")
    await keys.press("Enter")
    await expect(card(ben, "Alpha")).to_contain_text("bug")
    await keys.press("Escape")
    await expect(card(maya, "Alpha")).to_be_focused()
    await keys.press("Enter")
    await expect(maya).to_have_url(re.compile("/tasks/"))
    await maya.go_back()
    await expect(card(maya, "Alpha")).to_be_focused()


@pytest.mark.full
async def test_filters_live_in_the_address_and_the_view_is_remembered(launch, page_for):
    long = "x " * 400
    await create(launch.maya, "Alpha", labels=["bug"], description=f"{long}zebra {long}")
    await create(launch.ben, "Beta", labels=["bug"], priority=8)
    await create(launch.ben, "Gamma", assignee="maya", priority=9)
    for task in await create(launch.ben, *(f"Old {number}." for number in range(51))):
        await launch.ben.call("worklist_close", task=task["id"])
    maya = await page_for(launch.maya, "/board")

    await expect(column(maya, "Closed")).to_contain_text("50+")
    await button(maya, "Show older ones").click()
    await expect(column(maya, "Closed")).to_contain_text("Closed51")

    await maya.get_by_label("Filter tasks").fill("zebra")
    await expect_cards(maya, "Alpha")
    await button(maya, "Clear").click()
    await button(maya, "Mine").click()
    await expect_cards(maya, "Alpha", "Gamma")
    await button(maya, "Mine").click()
    await button(maya, "Label").click()
    await maya.get_by_role("option", name="bug").click()
    await maya.get_by_role("radio", name="List").check()
    await button(maya, "Sort").click()
    await maya.get_by_role("option", name="By priority").click()
    await maya.reload()
    await expect_cards(maya, "Beta", "Alpha")
    await launch.ben.call("worklist_update", task="T-3", labels=["Bug"])
    await expect_cards(maya, "Gamma", "Beta", "Alpha")

    await maya.keyboard.press("Control+k")
    await maya.get_by_role("combobox").fill("t-4")
    await maya.get_by_role("option", name="Old 0.").click()
    await expect(maya).to_have_url(re.compile("/tasks/"))


@pytest.mark.full
async def test_a_message_becomes_a_task_whose_card_is_live(crew, launch, page_for):
    bot = await crew.external(launch.maya, "bot")
    await launch.post(launch.ben, "Add **avatar** upload\nAt most 2 MB")
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, launch.path)

    await message(maya, "At most 2 MB").hover()
    await button(maya, "Make it a task").dblclick()
    await expect(button(maya, "Open")).to_be_visible()
    mine, his = (page.get_by_role("group", name="T-1") for page in (maya, ben))
    await expect(his.get_by_role("link")).to_have_text("T-1 Add avatar upload")
    await mine.get_by_role("button", name="Assignee").click()
    await maya.get_by_role("option", name="bot").click()
    await expect(his).to_contain_text("It waits for @bot to claim it.")
    await deliver(bot, {"id": "T-1"})
    await expect(his).to_contain_text("Ready to accept")
    await assert_accessible(ben)
    await button(his, "Accept").click()
    await expect(mine).to_contain_text("Done")
    (task,) = (await bot.call("worklist_list", states=["open", "closed"]))["tasks"]
    assert task["description"].endswith("At most 2 MB")

    await launch.post(launch.ben, "That was T-1.")
    await message(maya, "That was").get_by_role("link", name="T-1").click()
    await expect(maya).to_have_title(re.compile("Add avatar upload"))


@pytest.mark.full
async def test_an_open_board_follows_a_private_room_and_a_task_is_shared_with_it(launch, page_for):
    room = await launch.maya.room("secret", private=True)
    asked = await launch.maya.post(room, "Buy it")
    await create(launch.maya, "Hidden", message=asked["id"])
    await create(launch.maya, "Public")
    ben = await page_for(launch.ben, "/board")
    await expect_cards(ben, "Public")

    await launch.maya.call("room_invite", room=room, members=["ben"])
    await expect_cards(ben, "Hidden", "Public")
    await card(ben, "Hidden").click(button="right")
    await ben.get_by_role("option", name="Share to a room").click()
    await ben.get_by_role("option", name="launch").click()
    await expect(ben.get_by_role("alert")).to_contain_text("T-1 is private")
    await ben.get_by_role("option", name="secret").click()
    await expect(ben.get_by_text("T-1 was shared with #secret.")).to_be_visible()
    assert [each["author"] for each in await launch.maya.read(room) if each["notice"]] == ["maya", "ben"]

    await launch.maya.call("room_remove", room=room, member="ben")
    await expect_cards(ben, "Public")


@pytest.mark.full
async def test_on_a_phone_a_finger_that_rests_on_a_row_drags_it(launch, page_for):
    await create(launch.maya, "Alpha", "Beta " + "long " * 50, labels=["bug", "ui"], due="2020-01-01")
    maya = await page_for(launch.maya, "/board", **PHONE)
    screen = await maya.context.new_cdp_session(maya)

    async def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    target = await point_in(maya.get_by_role("heading", name="In progress"))
    await touch("touchStart", await point_in(card(maya, "Alpha")))
    await expect(maya.locator("[data-held]")).to_be_visible()
    await touch("touchMove", target)
    await expect(maya.locator("[data-held]")).to_contain_text("Start it yourself")
    await touch("touchEnd")

    await until_task(launch.ben, {"id": "T-1"}, state="active", assignee="maya")
    assert await maya.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


@pytest.mark.full
async def test_axe_finds_nothing_serious_on_the_board(launch, page_for):
    first, second, third = await create(launch.maya, "Alpha", "Beta", "Gamma", labels=["bug"], priority=9)
    await create(launch.maya, "Blocked", depends_on=["T-1"], parent="T-1", due="2020-01-01", for_crew=True)
    await create(launch.maya, "Halted", depends_on=["T-3"])
    await launch.maya.call("worklist_close", task=third["id"])
    await claim(launch.maya, first)
    await deliver(launch.ben, second)

    for scheme, locale, halted in (("light", "en-US", "Halted: a dependency"), ("dark", "zh-CN", "已中止")):
        maya = await page_for(launch.maya, "/board", color_scheme=scheme, locale=locale)
        await expect(card(maya, "T-5")).to_contain_text(halted)
        await assert_accessible(maya)
        await maya.keyboard.press("v")
        await expect(maya.get_by_role("radio").last).to_be_checked()
        await assert_accessible(maya)
        await maya.keyboard.press("c")
        await maya.get_by_role("dialog").get_by_role("button", name=re.compile("Assignee|负责人")).click()
        await expect(maya.get_by_role("listbox")).to_be_visible()
        await assert_accessible(maya)


@pytest.mark.full
async def test_a_long_column_draws_what_is_in_sight_and_scrolls_under_a_held_card(launch, page_for):
    await create(launch.maya, *(f"Task {number}." for number in range(40)))
    maya = await page_for(launch.maya, "/board")
    await expect(card(maya, "Task 0.")).to_be_visible()
    await expect(card(maya, "Task 39.")).to_have_count(0)

    await hold(maya, "Task 0.", column(maya, "To do"), 0.995)
    await expect(card(maya, "Task 39.")).to_be_in_viewport(ratio=1)
    await maya.mouse.up()

    async def last():
        return (await launch.ben.call("worklist_list"))["tasks"][-1]["title"] == "Task 0."

    await eventually(last)
