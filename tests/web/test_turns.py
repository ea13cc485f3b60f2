import asyncio

import pytest
from playwright.async_api import expect

from crewroom.attention import requests
from tests.support.model_server import fails, runs, says
from tests.web.browsing import button, history, message, say, sidebar_link, thread_panel
from tests.web.crew_pages import (
    approval,
    assert_accessible_in_both_themes,
    at_work,
    dialog,
    panel,
    receipts,
    row,
    section,
)

# Notes how often the text stands in the room's history, each time that changes.
WATCH = """([list, text]) => {
    window.seen = [];
    new MutationObserver(() => {
        const count = list.textContent.split(text).length - 1;
        if (count !== seen.at(-1)) seen.push(count);
    }).observe(list, {subtree: true, childList: true, characterData: true});
}"""


async def watch_for(page, text):
    await page.evaluate(WATCH, [await history(page).element_handle(), text])


async def times_shown(page):
    counts = await page.evaluate("seen")
    return counts[1:] if counts[0] == 0 else counts


@pytest.fixture
async def maya(crew, launch, page_for):
    """Maya's page, on a room with Scout in it."""
    await crew.agent(launch.maya, "scout", name="Scout", emoji="🧭", autonomy="manual")
    await launch.maya.call("room_invite", room=launch.id, members=["scout"])
    return await page_for(launch.maya, launch.path)


async def test_a_reply_streams_in_and_becomes_the_message_with_no_gap_or_double(crew, maya):
    go_on = asyncio.Event()
    crew.model.script("scout", [says("Friday works for the launch.").pausing_until(go_on)])
    await say(maya, "when do we ship?")
    await expect(at_work(maya, "Scout")).to_contain_text("Friday")
    await expect(receipts(maya, "when do we ship?")).to_contain_text("Scout is working")
    await assert_accessible_in_both_themes(maya)

    await watch_for(maya, "Friday")
    go_on.set()
    await expect(receipts(maya, "when do we ship?")).to_contain_text("Scout answered· as the room")
    await expect(at_work(maya, "Scout")).to_have_count(0)
    await expect(message(maya, "Friday works for the launch.")).to_be_visible()
    assert await times_shown(maya) == [1]


@pytest.mark.full
async def test_a_held_draft_is_in_the_steps_and_a_pass_is_never_shown(crew, launch, maya):
    go_on = asyncio.Event()
    crew.model.script(
        "scout",
        [says("Deploying now.").pausing_until(go_on), says("[pass]", thinking="Ben has it in hand.")],
    )
    await say(maya, "@scout deploy")
    await expect(at_work(maya, "Scout")).to_contain_text("Deploying")
    await watch_for(maya, "[pa")
    await launch.post(launch.ben, "@maya I already did")
    go_on.set()

    await button(maya, "Scout passed").click()
    assert await times_shown(maya) == []
    steps = panel(maya, "Steps")
    await expect(row(steps, "Held draft")).to_contain_text("Deploying now.")
    await expect(row(steps, "Thought")).to_contain_text("Ben has it in hand.")
    await expect(row(steps, "Chose to say nothing")).to_be_visible()
    await expect(steps).to_contain_text("200 in · 40 out")
    await button(steps, "What it was told").last.click()
    await expect(steps.get_by_role("group", name="What it was told")).to_contain_text("I already did")
    await assert_accessible_in_both_themes(maya)


async def test_a_turn_is_stopped_fails_in_words_and_is_tried_again(crew, launch, maya, page_for):
    crew.model.script(
        "scout",
        [says("Hmm, well").pausing_until(asyncio.Event()), fails(400, "No such model."), says("Done.")],
    )
    await say(maya, "@scout think hard")
    await expect(at_work(maya, "Scout")).to_contain_text("Hmm")
    await button(at_work(maya, "Scout"), "Stop").click()
    await expect(receipts(maya, "think hard")).to_contain_text("Scout was stopped by @maya")

    await button(maya, "Try again").click()
    await expect(receipts(maya, "think hard")).to_contain_text("No such model")
    await assert_accessible_in_both_themes(maya)
    ben = await page_for(launch.ben, launch.path, locale="zh-CN")
    await expect(message(ben, "think hard")).to_contain_text("拒绝了调用：HTTP 400 (“No such model”)")
    await button(ben, "重试").click()
    await expect(message(maya, "Done.")).to_be_visible()


@pytest.mark.full
async def test_a_rejected_key_leads_to_where_it_is_changed(crew, maya):
    crew.model.key = "another-key"
    await say(maya, "@scout hello")
    await receipts(maya, "hello").get_by_role("link", name="Open settings").click()
    await expect(section(maya, "Providers")).to_contain_text(crew.model.url)


@pytest.mark.full
async def test_approvals_are_denied_allowed_for_good_and_asked_again_once_revoked(crew, launch, maya):
    crew.model.script(
        "scout",
        [
            runs("echo one && echo two"),
            runs("echo three"),
            runs("echo four"),
            says("Echoed."),
            runs("echo five"),
        ],
    )
    root = await launch.post(launch.maya, "@ben a thread")
    await launch.post(launch.maya, "@scout make some noise", thread=root["id"])
    await maya.goto(f"{launch.path}?thread={root['id']}")
    card = approval(thread_panel(maya), "Scout")
    await expect(card).to_contain_text("echo one && echo two")
    await expect(card.get_by_role("button")).to_have_text(["Allow once", "Deny"])
    await expect(card).to_contain_text("it asks each time")
    await button(card, "Deny").click()

    await expect(card).to_contain_text("echo three")
    await sidebar_link(maya, "Needs me").click()
    await expect(maya.get_by_role("article", name="Scout wants")).to_contain_text("#launch")
    await assert_accessible_in_both_themes(maya)
    await maya.get_by_role("button", name="Always allow").filter(has_text="shell: echo").click()
    await expect(maya.get_by_role("heading", name="Nothing needs you")).to_be_visible()

    await maya.go_back()
    await button(maya, "Scout answered").click()
    steps = panel(maya, "Steps")
    await expect(row(steps, "Maya Chen denied it")).to_contain_text("echo one")
    await steps.get_by_role("button", name="echo four").click()
    await expect(steps.get_by_role("group", name="Result")).to_contain_text("four")
    await assert_accessible_in_both_themes(maya)

    await button(steps, "Scout").click()
    await expect(section(maya, "Always allowed")).to_contain_text("allowed by Maya Chen")
    await assert_accessible_in_both_themes(maya)
    await section(maya, "Always allowed").get_by_role("button", name="Revoke").click()
    await expect(section(maya, "Always allowed")).to_contain_text("Nothing yet")
    await say(maya, "@scout once more")
    await expect(approval(maya, "Scout")).to_contain_text("echo five")


@pytest.mark.full
async def test_a_paused_request_waits_in_needs_me_until_it_is_continued(crew, launch, maya, monkeypatch):
    monkeypatch.setattr(requests, "DEFAULT_TURNS", 1)
    await crew.agent(launch.maya, "sage", [says("Reviewed.")], name="Sage")
    await launch.maya.call("room_invite", room=launch.id, members=["sage"])
    crew.model.script("scout", [says("@sage over to you")])
    await say(maya, "@scout get this reviewed")
    await expect(receipts(maya, "get this reviewed")).to_contain_text("Sage paused")

    await expect(sidebar_link(maya, "Needs me")).to_contain_text("1")
    await sidebar_link(maya, "Needs me").click()
    await expect(maya.get_by_role("article", name="is paused")).to_contain_text("get this reviewed")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Continue").click()
    await expect(maya.get_by_role("heading", name="Nothing needs you")).to_be_visible()
    await sidebar_link(maya, "launch").click()
    await expect(message(maya, "Reviewed.")).to_be_visible()


@pytest.mark.full
async def test_a_pause_is_continued_and_then_stopped_from_its_notice(crew, launch, maya, monkeypatch):
    monkeypatch.setattr(requests, "DEFAULT_TURNS", 1)
    await crew.agent(launch.maya, "sage", [says("@scout back to you")], name="Sage")
    await launch.maya.call("room_invite", room=launch.id, members=["sage"])
    crew.model.script("scout", [says("@sage over to you")])
    await say(maya, "@scout talk it over")
    notices = message(maya, "Maya Chen’s request was paused")
    await expect(button(notices, "Stop")).to_be_visible()
    await assert_accessible_in_both_themes(maya)
    await button(notices, "Continue").click()
    await expect(message(maya, "back to you")).to_be_visible()

    await expect(notices).to_have_count(2)
    await maya.reload()
    await button(notices.last, "Stop").click()
    await expect(receipts(maya, "talk it over")).to_contain_text("Scout was stopped by @maya")
    await expect(notices.get_by_role("button")).to_have_count(0)
    await expect(sidebar_link(maya, "Needs me")).to_have_text("Needs me")


@pytest.mark.full
async def test_a_conversation_is_compacted_and_restarted_from_the_agents_profile(crew, maya):
    crew.model.script("scout", lambda request: says("Noted."))
    await say(maya, "@scout remember this")
    await button(message(maya, "Noted."), "Scout").click()
    await button(maya, "Compact").click()
    await expect(row(section(maya, "Recent turns"), "Compaction")).to_contain_text("Answered")

    await button(maya, "Restart").click()
    await button(dialog(maya), "Restart").click()
    await expect(section(maya, "Conversation in this room")).to_contain_text("It starts when you next ask")


@pytest.mark.full
async def test_a_tab_that_missed_turns_ends_up_equal_to_a_reloaded_one(crew, launch, maya, page_for):
    crew.model.script("scout", [runs("echo one"), says("First done."), runs("echo two")])
    lines, connected = [], True

    async def relay(line):
        if connected:
            lines.extend([line, line.connect_to_server()])
        else:
            await line.close()

    await maya.route_web_socket("**/api/v1/events*", relay)
    await maya.reload()
    first = await launch.post(launch.ben, "@scout first")
    await expect(approval(maya, "Scout")).to_contain_text("echo one")

    connected = False
    for line in lines:
        await line.close()
    await launch.ben.call(
        "approval_decide", approval=(await launch.ben.until_approval())["id"], decision="allow"
    )
    await launch.ben.until_ended(first)
    await launch.ben.until_receipt(await launch.post(launch.ben, "@scout second"), "approval")
    await expect(approval(maya, "Scout")).to_contain_text("echo one")
    connected = True

    for page in (maya, await page_for(launch.maya, launch.path)):
        await expect(approval(page, "Scout").get_by_role("group")).to_have_text(["echo two"])
        await expect(at_work(page, "Scout")).to_have_count(1)
        await expect(receipts(page, "@scout first")).to_have_text("Scout answered")
        await expect(receipts(page, "@scout second")).to_contain_text("Scout is waiting for approval")
        await expect(sidebar_link(page, "Needs me")).to_have_text("Needs me1")
