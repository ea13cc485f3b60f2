import asyncio

import pytest
from playwright.async_api import expect

from tests.support.crew import eventually
from tests.support.model_server import says
from tests.web.browsing import button, choose, history, message, say, sidebar_link

SCROLL_TO = "(list, top) => { list.scrollTop = top }"


async def fill(launch, person, count):
    """Messages of uneven heights, numbered like their `seq`."""
    for number in range(1, count + 1):
        await launch.post(person, f"note {number:03}" + "\nmore" * (number % 4))


async def until_all_read(launch):
    async def all_read():
        return await launch.unread(launch.maya) == 0

    await eventually(all_read)


async def top_of(locator):
    """Where it is, once the list has stopped moving."""
    return await locator.evaluate("""async (element) => {
        for (let last, still = 0; ; await new Promise(requestAnimationFrame)) {
            const { top } = element.getBoundingClientRect();
            still = top === last ? still + 1 : 0;
            last = top;
            if (still === 15) return top;
        }
    }""")


async def test_the_list_follows_new_messages_but_never_moves_under_a_reader(launch, page_for):
    await fill(launch, launch.maya, 120)
    maya = await page_for(launch.maya, launch.path)
    await expect(message(maya, "note 120")).to_be_in_viewport(ratio=0.95)
    assert await history(maya).get_by_role("article").count() < 40

    growing = await launch.post(launch.ben, "growing")
    await expect(message(maya, "growing")).to_be_in_viewport(ratio=0.95)
    await launch.ben.call("chat_edit", message=growing["id"], text="growing\n" * 40 + "\nits last line")
    await expect(maya.get_by_text("its last line")).to_be_in_viewport()

    reached_the_top = asyncio.Event()

    async def hold(route):
        await reached_the_top.wait()
        await route.continue_()

    await maya.route("**/chat/read", hold)
    await history(maya).evaluate(SCROLL_TO, 0)
    before = await top_of(message(maya, "note 074"))
    reached_the_top.set()
    await launch.post(launch.ben, "far below")
    await expect(message(maya, "note 070")).to_be_attached()
    await expect(sidebar_link(maya, "launch").get_by_label("1 unread")).to_be_visible()
    assert await top_of(message(maya, "note 074")) == pytest.approx(before, abs=1)
    assert await launch.unread(launch.maya) == 1

    await button(maya, "Jump to latest").click()
    await expect(message(maya, "far below")).to_be_in_viewport(ratio=0.95)
    await expect(sidebar_link(maya, "launch").get_by_label("unread")).to_be_hidden()
    await until_all_read(launch)


@pytest.mark.full
async def test_the_list_stays_at_its_end_while_an_agent_writes(crew, launch, page_for):
    await fill(launch, launch.maya, 30)
    go_on = asyncio.Event()
    answer = "Findings:\n\n" + "".join(f"- point {number}\n" for number in range(60)) + "\nThat is all."
    await crew.agent(launch.maya, "scout", [says(answer).pausing_until(go_on)])
    maya = await page_for(launch.maya, launch.path)

    await say(maya, "@scout what did you find?")
    await expect(history(maya).get_by_text("Findings:")).to_be_in_viewport(ratio=0.95)
    go_on.set()
    await expect(message(maya, "That is all.").get_by_text("That is all.")).to_be_in_viewport(ratio=0.95)
    await expect(button(maya, "Jump to latest")).to_be_hidden()


@pytest.mark.full
async def test_search_and_links_lead_into_old_history_which_pages_both_ways(launch, page_for):
    await fill(launch, launch.maya, 70)
    await launch.post(launch.maya, "周五发布 the **Launch** plan")
    for number in range(120):
        await launch.post(launch.maya, f"later {number:03}")
    maya = await page_for(launch.maya, launch.path, permissions=["clipboard-read", "clipboard-write"])
    await expect(message(maya, "later 119")).to_be_in_viewport()

    await maya.keyboard.press("Control+k")
    await maya.keyboard.type("发布 launch\n")
    hit = maya.get_by_role("region", name="Messages").get_by_role("link")
    await expect(hit.get_by_role("mark")).to_have_text(["发布", "Launch"])
    await hit.click()
    await expect(message(maya, "周五发布")).to_be_in_viewport(ratio=0.95)
    await expect(message(maya, "周五发布")).to_have_attribute("aria-current", "true")

    await choose(maya, "周五发布", "Copy link")
    await expect(maya.get_by_text("Copied")).to_be_visible()
    link = await maya.evaluate("navigator.clipboard.readText()")
    for top, end in [(0, "note 001"), (10**6, "later 119")]:
        while not await message(maya, end).count():
            await history(maya).evaluate(SCROLL_TO, top)

    await say(maya, f"See {link}")
    for _ in range(2):
        await history(maya).evaluate(SCROLL_TO, 10**6)
        await message(maya, "See").get_by_role("link", name=link).click()
        await expect(message(maya, "周五发布")).to_be_in_viewport(ratio=0.95)

    ben = await page_for(launch.ben, link)
    await expect(message(ben, "周五发布")).to_be_in_viewport(ratio=0.95)
    await say(ben, "from the past")
    await expect(message(ben, "from the past")).to_be_in_viewport()


@pytest.mark.full
async def test_a_link_to_a_tall_message_near_the_end_shows_its_start(launch, page_for):
    await fill(launch, launch.maya, 20)
    tall = await launch.post(launch.maya, "its start\n\n" + "x\n" * 60)
    await launch.post(launch.maya, "the last word")
    maya = await page_for(launch.maya, f"{launch.path}?at={tall['seq']}")
    await top_of(maya.get_by_text("its start"))
    await expect(maya.get_by_text("its start")).to_be_in_viewport()


async def test_a_room_opens_at_the_new_line_and_is_read_only_as_far_as_it_was_seen(launch, page_for):
    await launch.post(launch.maya, "before lunch")
    await fill(launch, launch.ben, 80)
    await launch.post(launch.ben, "@maya at last")
    await launch.maya.call("room_create", name="quiet", members=[])
    maya = await page_for(launch.maya, "/rooms")
    await expect(sidebar_link(maya, "launch").get_by_label("1 mention")).to_be_visible()
    await expect(maya).to_have_title("(1) Browse rooms · Crewroom")

    async with maya.expect_response("**/room/mark"):
        await sidebar_link(maya, "launch").click()
    await expect(history(maya).get_by_text("New", exact=True)).to_be_in_viewport()
    await expect(message(maya, "note 001")).to_be_in_viewport()
    assert 50 < await launch.unread(launch.maya) < 81

    await button(maya, "Jump to latest").click()
    await expect(message(maya, "at last")).to_be_in_viewport()
    await expect(maya).to_have_title("#launch · Crewroom")
    await until_all_read(launch)


async def test_nothing_is_read_in_a_focused_tab_that_its_person_has_left(launch, page_for):
    maya = await page_for(launch.maya, None)
    await maya.clock.install()
    await maya.goto(launch.path)
    await say(maya, "off to lunch")
    await maya.clock.fast_forward("05:01")

    await launch.post(launch.ben, "while you were out")
    await expect(history(maya).get_by_text("New", exact=True)).to_be_visible()
    assert await launch.unread(launch.maya) == 1

    await maya.mouse.move(600, 300)
    await until_all_read(launch)


async def test_nothing_is_read_while_nobody_looks(launch, page_for):
    maya = await page_for(launch.maya, launch.path)
    await say(maya, "off to lunch")
    # A headless browser always believes that it has focus.
    look = "(looking) => { document.hasFocus = () => looking; dispatchEvent(new Event('blur')) }"
    await maya.evaluate(look, False)

    await launch.post(launch.ben, "while you were out")
    await top_of(message(maya, "while you were out"))
    await expect(history(maya).get_by_text("New", exact=True)).to_be_visible()
    await expect(maya).to_have_title("• #launch · Crewroom")
    assert await launch.unread(launch.maya) == 1

    await maya.evaluate(look, True)
    await expect(maya).to_have_title("#launch · Crewroom")
    await until_all_read(launch)
    await expect(history(maya).get_by_text("New", exact=True)).to_be_visible()
