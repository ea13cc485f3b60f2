"""A person can always see why an agent woke, or why none did."""

import asyncio
import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.support.model_server import fails, runs, says
from tests.web.browsing import PHONE, button, composer, go_to, message, say, sidebar_link
from tests.web.crew_pages import (
    assert_accessible_in_both_themes,
    at_work,
    dialog,
    fill,
    panel,
    receipts,
    row,
    section,
)

TWELVE = ["Abe", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"]


def picks(*agents, why):
    return says(json.dumps({"wake": agents, "why": why}))


async def ask_why(page, text, label="Who woke, and why?"):
    await message(page, text).hover(position={"x": 60, "y": 12})
    await button(message(page, text), label).click()
    return page.get_by_role("dialog", name=label)


@pytest.fixture
async def hire(crew, launch):
    async def hired(name, script=None, **settings):
        await crew.agent(launch.maya, name.lower(), script, name=name, **settings)
        await launch.maya.call("room_invite", room=launch.id, members=[name.lower()])

    return hired


async def test_triage_is_set_up_and_then_shows_each_of_its_outcomes(crew, launch, hire, page_for):
    await hire("Scout", [])
    await hire("Sage", [says("They pass.")])
    deciding = asyncio.Event()
    crew.model.script(
        "tiny",
        [
            says("Ask the wizard."),
            picks("sage", why="Sage knows the tests").pausing_until(deciding),
            picks(why="small talk"),
        ],
    )
    maya = await page_for(launch.maya, "/settings?tab=models")
    triage = section(maya, "Triage")
    await triage.get_by_role("radio", name="A provider’s").check()
    await fill(triage, {"Model": "scout"})
    await button(triage, "Save").click()
    await expect(triage.get_by_role("alert")).to_contain_text("@scout's model, which only a turn may use")
    await fill(triage, {"Model": "tiny"})
    await assert_accessible_in_both_themes(maya)
    await button(triage, "Save").click()
    await expect(button(triage, "Save")).to_be_disabled()
    await expect(maya.get_by_text("Saved", exact=True)).to_be_visible()

    await maya.goto(f"{launch.path}?details=about")
    await expect(maya.get_by_role("switch")).to_have_accessible_description(re.compile("^Triage picks"))
    await say(maya, "are the tests green?")
    asked = receipts(maya, "tests green")
    await expect(asked).to_contain_text("Triage failed")
    await button(asked, "Try again").click()
    await expect(asked).to_have_text("Choosing who answers…")
    deciding.set()
    await expect(asked).to_have_text("Sage answered· triage: Sage knows the tests")
    await say(maya, "lovely weather")
    await expect(receipts(maya, "lovely weather")).to_have_text("No agent needed· small talk")

    why = await ask_why(maya, "tests green")
    await expect(why).to_contain_text("The small model’s reason: “Sage knows the tests”")
    await expect(row(why, "Sage answered")).to_contain_text("picked by triage")
    await expect(section(why, "Budget")).to_contain_text("1 / 24")
    await assert_accessible_in_both_themes(maya)
    await button(why, "Sage answered").click()
    await expect(panel(maya, "Steps")).to_contain_text("Sage: picked by triage · Sage knows the tests")
    await (await ask_why(maya, "They pass.")).get_by_role("link", name="Maya Chen’s request").click()
    await expect(message(maya, "tests green")).to_have_attribute("aria-current", "true")

    await go_to(maya, "Usage")
    await expect(maya.get_by_text("1 in turns, 3 for triage")).to_be_visible()
    await expect(row(section(maya, "By agent"), "Triage")).to_contain_text("3 calls")


@pytest.mark.full
async def test_a_message_that_woke_nobody_says_why_in_either_language(crew, launch, hire, page_for):
    await hire("Scout", start=False)
    await launch.post(launch.maya, "@ben lunch?")
    maya = await page_for(launch.maya, launch.path)
    await expect(composer(maya)).to_be_focused()
    await message(maya, "lunch?").press("w")
    await expect(dialog(maya)).to_contain_text("Nobody wokeIt mentions only people")
    ben = await page_for(launch.ben, launch.path, locale="zh-CN")
    await expect(await ask_why(ben, "lunch?", "唤醒了谁？为什么？")).to_contain_text("它只提及了人")


@pytest.mark.full
async def test_a_round_of_twelve_stays_compact_and_shows_who_has_the_floor(crew, launch, hire, page_for):
    for name in TWELVE:
        reply = says(f"{name} is here.")
        await hire(name, [reply.pausing_until(asyncio.Event()) if name == "Dee" else reply])
    maya = await page_for(launch.maya, launch.path)
    await say(maya, "@all roll call")
    listed = receipts(maya, "roll call")
    await expect(listed.get_by_role("listitem")).to_have_text(
        ["3 answered", "Dee has the floor", "8 to comeStop all"]
    )
    assert (await listed.bounding_box())["height"] < 30
    await assert_accessible_in_both_themes(maya)

    await maya.set_viewport_size(PHONE["viewport"])
    await button(listed, "Stop all").click()
    await expect(listed.get_by_role("listitem")).to_have_text(["3 answered", "9 stoppedTry again"])
    await button(listed, "Bo answered").click()
    await expect(panel(maya, "Steps")).to_contain_text("Bo is here.")


@pytest.mark.full
async def test_a_full_computer_shows_the_queue_and_a_steer_shows_in_the_steps(crew, launch, hire, page_for):
    go_on = asyncio.Event()
    await hire("Scout", [(says("Looking now.") + runs("true")).pausing_until(go_on), says("Tabs it is.")])
    await hire("Sage", [says("Reviewed.")])
    await launch.maya.call("computer_update", computer="built-in", max_turns=1)
    maya = await page_for(launch.maya, launch.path)
    await say(maya, "@scout format it")
    await expect(at_work(maya, "Scout")).to_contain_text("Looking")
    await say(maya, "@scout use tabs")
    direct = await launch.maya.direct("sage")
    await launch.maya.post(direct, "review it")
    await maya.get_by_role("link", name="Online Sage").click()
    await expect(receipts(maya, "review it")).to_contain_text("Sage is number 1 in line")

    go_on.set()
    await sidebar_link(maya, "launch").click()
    await button(receipts(maya, "format it"), "Scout answered").click()
    await expect(row(panel(maya, "Steps"), "Told while working")).to_contain_text("@scout use tabs")


@pytest.mark.full
async def test_a_usage_limit_shows_on_my_clock_until_a_reset_lifts_it(crew, launch, hire, page_for):
    await hire("Scout", [fails(429, retry_after=3 * 3600), says("Back again.")])
    maya = await page_for(launch.maya, launch.path, timezone_id="Asia/Kathmandu", locale="en-GB")
    asked = await launch.post(launch.maya, "@scout go on")
    until = datetime.fromisoformat((await launch.maya.until_receipt(asked, "usage_limit"))["until"])
    clock = f"{until.astimezone(ZoneInfo('Asia/Kathmandu')):%H:%M}"
    await expect(receipts(maya, "go on")).to_contain_text(re.compile(f"goes on by itself at .*{clock}\\."))
    ben = await page_for(launch.ben, launch.path, timezone_id="Asia/Kathmandu", locale="zh-CN")
    await expect(message(ben, "go on")).to_contain_text(re.compile(f"将于 .*{clock} 自动继续"))

    await sidebar_link(maya, "Agents").click()
    await expect(row(maya.get_by_role("main"), "Scout")).to_contain_text(re.compile(f"Back at .*{clock}"))
    await button(maya.get_by_role("main"), "Scout").click()
    status = section(maya, "Status")
    await expect(status).to_contain_text("1 request waiting")
    await expect(section(maya, "Recent turns")).to_contain_text("Put off")
    await button(status, "Ping").click()
    await expect(status.get_by_role("alert")).to_contain_text("usage limit")
    await assert_accessible_in_both_themes(maya)

    await button(status, "Reset").click()
    await button(dialog(maya), "Reset").click()
    await expect(message(ben, "Back again.")).to_be_visible()
    await expect(status).to_contain_text("Nothing to do now")
    await button(status, "Ping").click()
    await expect(status.get_by_role("status")).to_contain_text("Ready.")


@pytest.mark.full
async def test_a_stand_in_and_capabilities_are_set_in_the_form_and_take_effect(crew, launch, hire, page_for):
    await hire("Scout", [fails(429, retry_after=3600)])
    await hire("Sage", [says("I have it.")])
    maya = await page_for(launch.maya, f"{launch.path}?member=scout")
    await button(panel(maya, "Profile"), "Edit").click()
    await fill(dialog(maya), {"Capabilities": "research，sql, research,"})
    await maya.get_by_label("Stand-in agent").select_option("sage")
    await button(maya, "Save").click()
    await expect(panel(maya, "Profile")).to_contain_text("Stand-inSageCapabilitiesresearch, sql")

    await say(maya, "@scout find it")
    await expect(receipts(maya, "find it").get_by_role("listitem")).to_have_text(
        ["Scout handed over· It has hit a usage limit, so @sage took over.", "Sage answered· as a stand-in"]
    )

    await launch.maya.call("agent_update", agent="sage", model="openai-chat/wiser")
    crew.model.script("wiser", [says("Wiser now.")])
    await say(maya, "@sage and now?")
    await expect(message(maya, "Sage now runs on openai-chat/wiser. Before, it was")).to_be_visible()


@pytest.mark.full
async def test_a_token_budget_pauses_a_request_and_a_monthly_cap_holds_an_agent(crew, launch, hire, page_for):
    await hire("Scout", [says("@sage over to you"), says("Under the new cap.")])
    await hire("Sage", [says("Reviewed.")])
    maya = await page_for(launch.maya, "/settings?tab=budgets")
    await fill(section(maya, "Each request"), {"Tokens": "100"})
    await button(maya, "Save").click()
    await button(maya, "Scout’s monthly cap").click()
    await fill(dialog(maya), {"Tokens": "110"})
    await button(dialog(maya), "Save").click()
    await expect(row(section(maya, "Monthly caps"), "Scout")).to_contain_text("0 / 110")

    await sidebar_link(maya, "launch").click()
    await say(maya, "@scout get this reviewed")
    await button(message(maya, "had used all of its tokens"), "Set budget").click()
    await expect(dialog(maya)).to_contain_text("120 / 100")
    await fill(dialog(maya), {"Tokens": "", "Turns": "50"})
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Save and continue").click()
    await expect(message(maya, "Reviewed.")).to_be_visible()
    (request,) = (await launch.maya.call("request_list"))["requests"]
    assert (request["max_turns"], request["max_tokens"]) == (50, None)

    await say(maya, "@scout once more")
    await expect(receipts(maya, "once more")).to_contain_text("It has reached its monthly cap")
    ben = await page_for(launch.ben, "/settings?tab=budgets")
    await expect(row(section(ben, "Monthly caps"), "Scout")).to_contain_text("Cap reached")
    await expect(ben.get_by_role("tabpanel").get_by_role("button")).to_have_count(0)
    await receipts(maya, "once more").get_by_role("link", name="Open settings").click()
    await expect(row(section(maya, "Monthly caps"), "Scout")).to_contain_text("120 / 110")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Scout’s monthly cap").click()
    await fill(dialog(maya), {"Tokens": ""})
    await button(dialog(maya), "Save").click()
    await expect(row(section(ben, "Monthly caps"), "Scout")).to_contain_text("Tokens used240")


@pytest.mark.full
async def test_an_acp_agent_is_one_of_the_known_or_a_command_of_my_own(crew, launch, page_for):
    await crew.start_computer()
    maya = await page_for(launch.maya, "/agents")
    await button(maya, "New agent").click()
    await fill(maya, {"Name": "Gem"})
    await maya.get_by_role("radio", name="Gemini CLI Not installed").check()
    await expect(dialog(maya)).to_contain_text("Gemini CLI is not ready")
    await button(maya, "Create agent").click()
    await expect(row(maya.get_by_role("main"), "@gem")).to_contain_text("Engine not ready@gem · Gemini CLI")

    await button(panel(maya, "Profile"), "Edit").click()
    await expect(maya.get_by_role("radio", name="Gemini CLI")).to_be_checked()
    await maya.get_by_role("radio", name="Other ACP agent").check()
    await fill(dialog(maya), {"Command": "my-agent 'acp"})
    await button(maya, "Save").click()
    await expect(maya.get_by_role("alert")).to_contain_text("That is not a command line")
    await fill(dialog(maya), {"Command": "my-agent acp"})
    await button(maya, "Save").click()
    await expect(panel(maya, "Profile")).to_contain_text("ACP · my-agent acp")


@pytest.mark.full
async def test_stop_stands_beside_the_agent_that_it_would_stop(crew, page_for):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", name="Scout")
    await crew.agent(maya, "sage", [says("Here.")], name="Sage")
    await maya.call("agent_update", agent="scout", paused=True)
    room = await maya.room("dev", "scout", "sage")
    await maya.post(room, "@scout @sage are you there?")

    page = await page_for(maya)
    await sidebar_link(page, "dev").click()

    lines = receipts(page, "are you there?").get_by_role("listitem")
    await expect(lines).to_have_text([re.compile("^Scout is waiting.*Stop$"), "Sage answered"])
