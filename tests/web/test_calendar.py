import asyncio
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support import calendar
from tests.support.model_server import says
from tests.web.browsing import PHONE, assert_accessible, button, message

# New York's clocks go forward on Sunday the 10th, and Berlin's three weeks later.
WEEK = "/calendar?view=week&date=2041-03-11"
NEW_YORK, BERLIN = {"timezone_id": "America/New_York"}, {"timezone_id": "Europe/Berlin", "locale": "en-GB"}
ICS = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:dentist
SUMMARY:Dentist
DTSTART:20410312T150000
RRULE:FREQ=MONTHLY;BYMONTHDAY=12,26
END:VEVENT
BEGIN:VEVENT
UID:nowhen
SUMMARY:Someday
END:VEVENT
END:VCALENDAR
"""


def day(page, date):
    return page.locator(f"[data-hours][data-day='2041-03-{date}']")


def chip(within, title):
    return within.locator("[data-item]").filter(has_text=title)


def panel(page):
    return page.get_by_role("complementary", name=re.compile("^(Event|日程)$"))


async def point_at(page, date, hour):
    box = await day(page, date).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] * hour / 24


async def drag(page, start, end):
    await page.get_by_role("region", name="Hours").evaluate("hours => hours.scrollTo(0, 300)")
    await page.mouse.move(*await point_at(page, *start))
    await page.mouse.down()
    await page.mouse.move(*await point_at(page, *end), steps=3)
    await page.mouse.up()


async def apply_to(page, scope):
    await page.get_by_role("radio", name=scope, exact=True).check()
    await page.keyboard.press("Enter")


async def create(person, title, start, **fields):
    return await calendar.create(person, start, title, "America/New_York", **fields)


async def starts(person):
    listing = await calendar.listing(person, "2041-03-10T00:00Z", "2041-03-17T00:00Z")
    return [f"{each['title']} {each['start'][8:16]}" for each in listing["occurrences"]]


async def test_one_person_draws_and_drags_an_event_and_another_sees_it_on_their_own_clock(launch, page_for):
    await launch.maya.call("worklist_create", title="Ship it", due="2041-03-14")
    maya, ben = await page_for(launch.maya, WEEK, **NEW_YORK), await page_for(launch.ben, WEEK, **BERLIN)
    await expect(chip(maya, "T-1 Ship it")).to_be_visible()
    await expect(day(maya, 10)).to_be_visible()
    await expect(day(ben, 17)).to_be_visible()

    await drag(maya, (11, 9.1), (11, 10.4))
    await maya.keyboard.type("Design review")
    await button(maya, "Invite").click()
    await maya.get_by_role("option", name="Okafor").click()
    await assert_accessible(maya)
    await button(maya, "Save").click()
    await expect(chip(day(ben, 11), "Design review")).to_contain_text(re.compile(r"14:00\W+15:30"))

    await expect(chip(maya, "Design review")).to_be_visible()
    await drag(maya, (11, 9.6), (13, 11.6))
    await expect(chip(day(ben, 13), "Design review")).to_contain_text(re.compile(r"16:00\W+17:30"))
    await expect(button(maya, "Undo")).to_be_visible()
    await drag(maya, (13, 12.42), (13, 12.9))
    await expect(maya.get_by_text(re.compile(r"Moved to .*1:00\sPM"))).to_be_visible()
    await button(maya, "Undo").last.click()
    await expect(chip(day(ben, 13), "Design review")).to_contain_text(re.compile(r"16:00\W+17:30"))

    await chip(maya, "Design review").click()
    await chip(ben, "Design review").click()
    await button(panel(ben), "Maybe").click()
    await expect(panel(maya).get_by_role("listitem").filter(has_text="Okafor")).to_contain_text("Maybe")
    await assert_accessible(maya)

    await button(panel(maya), "Edit").click()
    await maya.get_by_label("Repeat").select_option("custom")
    await button(maya, "Friday").click()
    await maya.get_by_label("When it stops").select_option("count")
    await button(maya, "Save").click()
    await expect(panel(ben)).to_contain_text("Every week on Wed and Fri, 10 times")
    await expect(chip(day(ben, 15), "Design review")).to_be_visible()

    await maya.get_by_label("Whose events").select_option("ben")
    await expect(chip(maya, "Ship it")).to_have_count(0)
    await chip(ben, "Ship it").click()
    await expect(ben).to_have_url(re.compile("/tasks/"))


@pytest.mark.full
async def test_a_series_is_changed_for_one_for_the_rest_and_for_all_and_a_refusal_undoes_a_move(
    launch, page_for
):
    event = await create(launch.maya, "Standup", "2041-03-11T09:00", rrule="FREQ=DAILY;COUNT=4")
    maya = await page_for(launch.maya, WEEK, **NEW_YORK)
    await chip(day(maya, 12), "Standup").focus()
    for key in ["Shift+ArrowDown", "Shift+ArrowDown", "Enter"]:
        await maya.keyboard.press(key)
    await apply_to(maya, "This one")
    await expect(button(maya, "Undo")).to_be_visible()

    await chip(day(maya, 13), "Standup").click()
    await expect(panel(maya)).to_contain_text("Every day, 4 times")
    await maya.keyboard.press("e")
    await maya.get_by_label("Title").fill("Sync")
    await button(maya, "Save").click()
    await apply_to(maya, "This and following")
    await expect(chip(maya, "Sync")).to_have_count(2)
    assert await starts(launch.maya) == [
        "Standup 11T09:00",
        "Standup 12T09:30",
        "Sync 13T09:00",
        "Sync 14T09:00",
    ]

    await chip(day(maya, 14), "Sync").click()
    await button(panel(maya), "Delete").click()
    await apply_to(maya, "All")
    await expect(chip(maya, "Sync")).to_have_count(0)

    answering = asyncio.Event()

    async def slowly(route):
        await answering.wait()
        await route.continue_()

    await maya.route("**/calendar/update", slowly)
    await drag(maya, (11, 9.5), (15, 9.5))
    await apply_to(maya, "This one")
    await expect(chip(day(maya, 15), "Standup")).to_be_visible()
    await launch.maya.call("calendar_update", event=event["id"], location="Kitchen")
    answering.set()
    await expect(maya.get_by_role("alert")).to_contain_text("changed")
    await expect(chip(day(maya, 11), "Standup")).to_be_visible()


@pytest.mark.full
async def test_in_a_month_an_event_is_dragged_to_another_week_and_days_are_drawn_across(launch, page_for):
    await create(launch.maya, "Review", "2041-03-05T09:00")
    maya = await page_for(launch.maya, "/calendar?view=month&date=2041-03-01", **NEW_YORK)

    async def drag_to(date):
        await maya.mouse.down()
        box = await maya.locator(f"[data-day='2041-03-{date}']").bounding_box()
        await maya.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 10, steps=3)
        await maya.mouse.up()

    await chip(maya, "Review").hover()
    await drag_to(14)
    await expect(button(maya, "Undo")).to_be_visible()
    await maya.locator("[data-day='2041-03-15']").hover()
    await drag_to(18)
    await maya.keyboard.type("Offsite")
    await button(maya, "Save").click()
    await expect(chip(maya.locator("main"), "Offsite")).to_have_count(2)
    assert [
        (each["start"], each["end"][:10], each["all_day"])
        for each in (await calendar.listing(launch.maya, to="2042-01-01T00:00Z"))["occurrences"]
    ] == [
        ("2041-03-14T09:00:00-04:00", "2041-03-14", False),
        ("2041-03-15T00:00:00-04:00", "2041-03-19", True),
    ]


@pytest.mark.full
async def test_an_agent_is_scheduled_in_a_few_keys_and_its_run_leads_to_its_answer(
    crew, launch, page_for, monkeypatch
):
    clock = calendar.Clock(monkeypatch, datetime.now(UTC).isoformat())
    await crew.agent(launch.maya, "scout", script=[says("Two tasks are stuck."), says("All is well.")])
    maya = await page_for(launch.maya, "/calendar?view=agenda", color_scheme="dark", **NEW_YORK)
    await expect(maya.get_by_text("Nothing is planned for these days")).to_be_visible()
    await button(maya, "Schedule an agent").click()
    await maya.keyboard.type("Summarise the board")
    await maya.get_by_label("Room", exact=True).select_option(label="#launch")
    await maya.keyboard.press("Control+Enter")

    await chip(maya, "Summarise the board").first.click()
    await expect(panel(maya)).to_contain_text(re.compile(r"9:00.*Every weekday.*#launch.*It has not run yet"))
    await button(maya, "Run now").click()
    await expect(panel(maya).get_by_role("region", name="Past runs")).to_contain_text(
        re.compile("By hand.*answered")
    )
    await clock.strikes(launch.maya, f"{clock.time + timedelta(days=9):%Y-%m-%d}T23:00Z")
    await expect(panel(maya)).to_contain_text(re.compile(r"Late.*also stands for \d earlier occurrences"))
    await assert_accessible(maya)
    await maya.get_by_role("link", name="Open the message").last.click()
    await expect(message(maya, "Two tasks are stuck.")).to_be_visible()


@pytest.mark.full
async def test_on_a_phone_in_chinese_a_reminder_leads_to_its_event_and_a_finger_moves_one(
    launch, page_for, monkeypatch
):
    clock = calendar.Clock(monkeypatch, "2041-06-01T12:00Z")
    await create(launch.maya, "评审", "2041-06-01T09:00", attendees=["ben"], reminders=[30])
    await clock.strikes(launch.maya, "2041-06-01T12:31Z")
    for title in "一二三四五六七":
        await create(launch.ben, title, "2041-03-12T00:00", all_day=True)
    await create(launch.ben, "午饭", "2041-03-11T12:00")
    ben = await page_for(launch.ben, "/needs-me", locale="zh-CN", **NEW_YORK, **PHONE)
    await button(ben.get_by_role("article", name="Maya Chen 邀请你参加"), "参加").tap()
    await ben.get_by_role("article", name="日程提醒").get_by_role("link").tap()
    await expect(button(panel(ben), "参加")).to_have_attribute("aria-pressed", "true")
    await expect(panel(ben)).to_contain_text("提前30分钟")

    await ben.goto(WEEK)
    await chip(ben, "午饭").scroll_into_view_if_needed()
    await expect(ben.locator("[data-hours]")).to_have_count(1)
    finger = await ben.context.new_cdp_session(ben)

    async def touch(kind, *hours):
        points = [dict(zip("xy", await point_at(ben, 11, hour), strict=True)) for hour in hours]
        await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    await ben.get_by_role("region", name="时间表").evaluate("hours => hours.scrollTo(0, 400)")
    await touch("touchStart", 12.6)
    await expect(chip(ben, "午饭")).to_have_css("opacity", "0.45")
    await touch("touchMove", 13.6)
    await touch("touchMove", 14.6)
    await touch("touchEnd")
    await expect(button(ben, "撤销")).to_be_visible()
    assert "午饭 11T14:00" in await starts(launch.ben)

    await ben.get_by_role("radio", name="月").check()
    await ben.get_by_role("button", name=re.compile(r"^\+\d 项")).tap()
    await expect(ben.get_by_role("dialog").get_by_role("link")).to_have_count(7)
    await assert_accessible(ben)
    assert await ben.evaluate("document.documentElement.scrollWidth") == 375


async def test_a_file_is_imported_and_exported_with_its_rule_intact_and_a_feed_is_revoked(launch, page_for):
    maya = await page_for(launch.maya, WEEK, **NEW_YORK)
    await button(maya, "Import, export and subscribe").click()
    await maya.locator("[type=file]").set_input_files(
        {"name": "home.ics", "mimeType": "text/calendar", "buffer": ICS.encode()}
    )
    await expect(maya.get_by_role("dialog")).to_contain_text("1 added, 0 updated, 0 unchanged, 1 skipped")
    await expect(maya.get_by_role("dialog")).to_contain_text("Someday: It has no start.")
    await button(maya, "Close").click()

    await chip(day(maya, 12), "Dentist").click()
    await button(panel(maya), "Edit").click()
    await expect(maya.get_by_label("RRULE", exact=True)).to_have_value("FREQ=MONTHLY;BYMONTHDAY=12,26")
    await maya.get_by_label("Title").fill("Physio")
    await button(maya, "Save").click()
    await apply_to(maya, "All")
    await expect(chip(day(maya, 12), "Physio")).to_contain_text(re.compile(r"3\sPM"))

    await button(maya, "Import, export and subscribe").click()
    async with maya.expect_download() as saving:
        await button(maya, "Download .ics").click()
    exported = await asyncio.to_thread(Path(await (await saving.value).path()).read_text, "utf-8")
    assert "SUMMARY:Physio" in exported and "BYMONTHDAY=12,26" in exported

    await button(maya, "Make a link").click()
    feed = await maya.get_by_role("dialog").locator("code").inner_text()
    assert "SUMMARY:Physio" in await (await maya.request.get(feed)).text()
    await assert_accessible(maya)
    await button(maya, "Revoke the link").click()
    await button(maya, "Revoke").click()
    await expect(button(maya, "Make a link")).to_be_visible()
    assert (await maya.request.get(feed)).status == 404
