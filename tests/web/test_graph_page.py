import asyncio

import pytest
from playwright.async_api import expect

from tests.support.model_server import calls, fails, says
from tests.support.subagents import WAIT, by_title, held_until, spawns
from tests.web.browsing import PHONE, button
from tests.web.crew_pages import assert_accessible_in_both_themes, section


def node(page, text):
    return section(page, "Graph").locator("[data-cell]").filter(has_text=text)


async def edge(page, kind, start, end):
    ids = [await node(page, text).get_attribute("data-cell") for text in (start, end)]
    return page.locator('[data-edge={}][data-from="{}"][data-to="{}"]'.format(kind, *ids))


def once(gate, reply):
    async def think(_):
        await gate.acquire()
        return reply

    return think


async def open_graph(page_for, person, **options):
    task = await person.call("worklist_create", title="Plan the launch", assignee="scout")
    return await page_for(person, f"/tasks/{task['id']}?view=graph", **options)


async def test_work_forks_and_joins_live_and_a_node_is_inspected_and_steered(crew, launch, page_for):
    scouts, pips = asyncio.Semaphore(0), asyncio.Semaphore(0)
    handing = says("Handing over the count.", thinking="Pip knows the stock.", input_tokens=1234)
    script = [
        once(scouts, handing + calls("worklist_create", title="Count the stock", assignee="pip")),
        once(scouts, says("Reading the result.") + calls("worklist_get", task="T-2")),
        says("We have enough."),
    ]
    await crew.agent(launch.maya, "scout", script, name="Scout", emoji="🧭")
    await crew.agent(launch.maya, "pip", [once(pips, says("Ten.")), says("Twelve crates.")], name="Pip")
    page = await open_graph(page_for, launch.maya)
    await expect(node(page, "What it was told")).to_be_visible()

    scouts.release()
    await expect(await edge(page, "fork", "Handing over", "T-2")).to_be_attached()
    await node(page, "Handing over").click()
    details = section(page, "Node details")
    for shown in ("Pip knows the stock.", '"assignee": "pip"', '"number":2', "1.2K in"):
        await expect(details).to_contain_text(shown)
    await expect(button(page, "Follow")).to_have_attribute("aria-pressed", "false")

    await crew.model.until_asked(3)
    await page.keyboard.press("ArrowRight")
    await details.get_by_role("textbox", name="Steer Pip").fill("the cellar too")
    await page.keyboard.press("Enter")
    await expect(details).to_contain_text("Sent.")
    await assert_accessible_in_both_themes(page)
    await button(details, "Close the details").click()
    await button(page, "Follow").click()
    pips.release()
    await expect(node(page, "T-2").first.get_by_role("img", name="In review")).to_be_attached()
    assert any("the cellar too" in each.text for each in crew.model.requests if each.model == "pip")

    scouts.release()
    await expect(await edge(page, "join", "Twelve crates", "Reading the result")).to_be_attached()
    await expect(node(page, "We have enough")).to_be_in_viewport()

    await button(page, "Hide this branch").click()
    await expect(node(page, "Twelve crates")).to_have_count(0)
    await page.reload()
    await expect(await edge(page, "join", "Count the stock", "Reading the result")).to_be_attached()


@pytest.mark.full
async def test_it_follows_only_when_it_must_keeps_the_zoom_and_pauses(crew, launch, page_for):
    gate = asyncio.Semaphore(0)
    script = [once(gate, says(f"Step {number}.") + calls("room_list")) for number in range(1, 40)]
    await crew.agent(launch.maya, "scout", script, name="Scout")
    page = await open_graph(page_for, launch.maya)
    canvas = page.get_by_role("group", name="Turns and their steps")
    await button(page, "Zoom in").click()

    async def scrolled():
        return await canvas.evaluate("canvas => canvas.scrollTop")

    await expect(node(page, "What it was told")).to_be_in_viewport(ratio=1)
    at_first = await scrolled()
    gate.release()
    await expect(node(page, "Step 1.")).to_be_in_viewport(ratio=1)
    assert await scrolled() == at_first
    for _ in range(8):
        gate.release()
    await expect(node(page, "Step 9.")).to_be_in_viewport(ratio=1)
    await expect(button(page, "125%")).to_be_visible()

    await canvas.hover()
    await page.mouse.wheel(0, -5000)
    await expect(button(page, "Follow")).to_have_attribute("aria-pressed", "false")
    await expect(node(page, "Step 1.")).to_be_in_viewport()
    gate.release()
    await crew.model.until_asked(11)
    await expect(button(page, "1 active off screen")).to_be_visible()
    await expect(node(page, "Step 1.")).to_be_in_viewport()

    await button(page, "1 active off screen").click()
    await expect(node(page, "Step 10.")).to_be_in_viewport(ratio=1)
    await node(page, "Step 10.").click()
    await button(section(page, "Node details"), "Stop").click()
    await expect(section(page, "Node details")).to_contain_text("Stopped")


@pytest.mark.full
async def test_subagents_fork_side_by_side_and_one_is_steered_and_one_continued(crew, launch, page_for):
    go_on = asyncio.Event()
    again = says("Once more.") + calls("subagent_continue", subagent="T-3", text="Try again.")
    script = [
        says("Splitting it up.") + spawns("Venue") + spawns("Food"),
        says("Waiting.") + WAIT,
        again,
        says("Waiting again.") + WAIT,
        says("All set."),
    ]
    venue = [held_until(go_on, says("The barn.")), says("The loft is free.")]
    crew.model.script("small", by_title(Venue=venue, Food=[fails(400, "It broke."), says("Noodles.")]))
    await crew.agent(launch.maya, "scout", script, name="Scout")
    await launch.maya.call("subagent_configure", models=["openai-chat/small"])
    page = await open_graph(page_for, launch.maya, viewport={"width": 1700, "height": 1500})
    await expect(node(page, "Noodles.")).to_be_visible()
    await expect(node(page, "Splitting it up")).to_contain_text("Start a subagent")
    await expect(node(page, "Failed")).to_contain_text("It broke")

    await node(page, "SubagentVenue").click()
    await page.get_by_role("textbox", name="Steer Scout’s subagent").fill("near the station")
    await page.keyboard.press("Enter")
    await expect(section(page, "Node details")).to_contain_text("Sent.")
    go_on.set()
    await expect(node(page, "All set.")).to_be_visible()
    await expect(await edge(page, "fork", "Splitting it up", "SubagentVenue")).to_be_attached()
    for result in ("Noodles.", "The loft is free."):
        await expect(await edge(page, "join", result, "Waiting again.")).to_be_attached()
    for kind in ("fork", "join"):
        await expect(page.locator(f"[data-edge={kind}]")).to_have_count(3)
    assert any("near the station" in each.text for each in crew.model.requests if each.model == "small")


@pytest.mark.full
async def test_a_mention_forks_in_a_turns_panel_on_a_phone(crew, launch, page_for):
    await crew.agent(launch.maya, "scout", [says("@pip is the van free?"), says("Booked it.")], name="Scout")
    await crew.agent(launch.maya, "pip", [says("@scout it is.")], name="Pip")
    await launch.maya.call("room_invite", room=launch.id, members=["scout", "pip"])
    await launch.maya.until_ended(await launch.post(launch.maya, "@scout book the van"))
    first = (await launch.maya.call("turn_list"))["turns"][-1]
    page = await page_for(launch.maya, f"{launch.path}?turn={first['id']}", color_scheme="dark", **PHONE)
    await page.get_by_role("radio", name="Graph").check()
    await expect(node(page, "Booked it.")).to_be_in_viewport()
    for kind in ("fork", "join"):
        await expect(page.locator(f"[data-edge={kind}]")).to_have_count(1)
    await node(page, "Booked it.").tap()
    await expect(section(page, "Node details")).to_contain_text("Booked it.")
