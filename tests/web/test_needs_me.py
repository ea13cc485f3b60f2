import pytest
from playwright.async_api import expect

from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.model_server import fails, runs, says
from tests.web.browsing import PHONE, assert_accessible, button, composer, message, sidebar_link
from tests.web.crew_pages import assert_accessible_in_both_themes
from tests.web.needs_me import all_clear, item, press_on, ready

# Presses A and clicks its button in the very moment at which the cursor reaches this text.
POUNCE = """text => new MutationObserver((_, watching) => {
    const row = document.querySelector('article[aria-current=true]');
    if (!row?.textContent.includes(text)) return;
    watching.disconnect();
    row.dispatchEvent(new KeyboardEvent('keydown', {key: 'a', bubbles: true}));
    const click = new MouseEvent('click', {detail: 1, bubbles: true});
    row.querySelector('[aria-keyshortcuts=A]').dispatchEvent(click);
    window.pounced = true;
}).observe(document.body, {subtree: true, childList: true, attributes: true})"""


def current(page):
    return page.locator("article[aria-current=true]")


async def go_up_to(page, text):
    await expect(item(page, text).locator("button[aria-disabled=false]").first).to_be_visible()
    await page.keyboard.press("k")


async def pending(person):
    return [each["detail"] for each in (await person.call("approval_list"))["approvals"]]


async def wants_to_run(crew, launch, handle, *commands):
    script = [*map(runs, commands), says(f"{handle} is done.")]
    await crew.agent(launch.maya, handle, script, name=handle.title(), autonomy="manual")
    posted = await launch.post(launch.maya, f"@{handle} go")
    await launch.maya.until_receipt(posted, "approval")
    return posted


@pytest.fixture
async def asks(crew, launch):
    """Has an external agent say something in the room."""
    bot = await crew.external(launch.maya, "bot", name="Bot")
    await launch.maya.call("room_invite", room=launch.id, members=["bot"])

    async def say(text):
        await bot.read(launch.id)
        return await bot.post(launch.id, text)

    return say


async def test_everything_is_answered_from_the_keyboard_alone(crew, launch, asks, page_for):
    maya = launch.maya
    await maya.call("budget_default", turns=1)
    await crew.agent(maya, "ping", lambda request: says("@pong yours"), name="Ping")
    await crew.agent(maya, "pong", lambda request: says("@ping yours"), name="Pong")
    await crew.agent(maya, "broke", lambda request: fails(400, "No such model."), name="Broke")
    await maya.ask(await maya.direct("broke"), "status?")
    rally = await maya.room("rally", "ping", "pong")
    await maya.until_receipt(await maya.post(rally, "@ping play"), "paused")
    await asks("@maya Friday or Monday?")
    ran = await wants_to_run(crew, launch, "scout", "touch one", "mkdir two", "echo three", "echo four")
    page = await page_for(maya, launch.path)
    await expect(sidebar_link(page, "Needs me")).to_have_text("Needs me4")

    await composer(page).press("Control+i")
    await expect(current(page).get_by_role("group", name="What would run")).to_have_text("touch one")
    await assert_accessible_in_both_themes(page)
    for command, key in [("touch one", "a"), ("mkdir two", "d"), ("echo three", "Shift+A")]:
        await go_up_to(page, command)
        await press_on(page, command, key)
    await maya.until_receipt(ran, "answered")
    assert {path.name for path in crew.home.rglob("*")} & {"one", "two"} == {"one"}
    assert [rule["kind"] for rule in (await maya.call("rule_list"))["rules"]] == ["shell: echo"]

    await press_on(page, "Your request is paused", "c")
    await crew.model.until_asked(model="pong")
    await go_up_to(page, "Your request is paused")
    await press_on(page, "Your request is paused", "s")

    await press_on(page, "Friday or Monday?", "r")
    await page.keyboard.type("Friday, as we said")
    await page.keyboard.press("Enter")
    await press_on(page, "No such model", "r")
    await crew.model.until_asked(2, model="broke")
    assert (await launch.texts())[-1] == "@bot Friday, as we said"
    await press_on(page, "No such model", "Enter")
    await expect(message(page, "status?")).to_be_visible()

    await page.keyboard.press("Control+k")
    await page.keyboard.type("needs")
    await page.keyboard.press("Enter")
    await press_on(page, "No such model", "e")
    await all_clear(page)
    await expect(sidebar_link(page, "Needs me")).to_have_text("Needs me")
    assert (await maya.call("inbox_list"))["items"] == []


@pytest.mark.full
async def test_no_press_lands_on_an_item_that_slid_under_the_cursor(crew, launch, page_for):
    for handle in ("first", "second", "third", "fourth"):
        await wants_to_run(crew, launch, handle, f"touch {handle}")
    maya, ben = await page_for(launch.maya, "/needs-me"), await page_for(launch.ben, "/needs-me")

    # Ben answers the one that Maya is about to.
    await expect(ready(maya)).to_contain_text("touch first")
    await press_on(ben, "touch first", "d")
    await press_on(maya, "No longer waiting", "a")
    await maya.keyboard.press("j")

    # She presses twice, and then leaves her finger on the key.
    await maya.evaluate(POUNCE, "touch third")
    await expect(ready(maya)).to_contain_text("touch second")
    await maya.keyboard.down("a")
    await eventually(lambda: maya.evaluate("window.pounced"))
    await expect(ready(maya)).to_contain_text("touch third")
    await maya.keyboard.down("a")
    await maya.keyboard.up("a")

    await maya.keyboard.press("ArrowDown")
    await press_on(maya, "touch fourth", "d")
    await expect(item(ben, "touch fourth")).to_have_count(0)
    assert await pending(launch.ben) == ["touch third"]


async def test_a_key_allows_nothing_whose_end_is_out_of_sight(crew, launch, page_for):
    command = "echo start" + "\n" * 100 + "touch hidden"
    await wants_to_run(crew, launch, "scout", command)
    page = await page_for(launch.maya, "/needs-me")
    await expect(button(page, "Allow once")).not_to_be_in_viewport()

    await press_on(page, "echo start", "a")
    await expect(button(page, "Allow once")).to_be_in_viewport()
    await page.keyboard.press("d")

    await all_clear(page)
    assert "denied" in (await crew.model.until_asked(2)).last


@pytest.mark.full
async def test_failures_are_dismissed_together_in_every_tab(crew, launch, asks, page_for):
    await crew.agent(launch.maya, "broke", lambda request: fails(400, "No such model."))
    page, other = await page_for(launch.maya, "/needs-me"), await page_for(launch.maya, "/agents")
    dm = await launch.maya.direct("broke")
    for text in ("one", "two"):
        await launch.maya.ask(dm, text)
    await asks("@maya still there?")
    await expect(sidebar_link(other, "Needs me")).to_have_text("Needs me3")
    await expect(item(page, "still there?")).to_be_visible()

    await button(page, "Dismiss 2 failures").click()

    await expect(sidebar_link(other, "Needs me")).to_have_text("Needs me1")
    await expect(item(page, "")).to_have_count(1)
    await expect(current(page)).to_contain_text("still there?")


@pytest.mark.full
async def test_on_a_phone_an_owner_sees_unseen_work_wait_and_raises_a_cap(crew, launch, page_for):
    maya, ben = launch.maya, launch.ben
    laptop = await pair(crew, maya, "笔记本", start=False, may_command=["all"])
    await crew.agent(maya, "scout", lambda request: says("好。"), start=False, computer=laptop.id)
    await maya.call("budget_monthly", agent="scout", tokens=100)
    page = await page_for(maya, "/needs-me", locale="zh-CN", **PHONE)
    await expect(page.get_by_role("heading", name="没有需要你处理的事")).to_be_visible()

    dm = await ben.direct("scout")
    first = await ben.post(dm, "one")
    await expect(item(page, "笔记本 正在休眠")).to_contain_text("私密房间里有工作在等待")
    await laptop.start()
    await ben.until_ended(first)
    await expect(item(page, "私密房间")).to_have_count(0)

    second = await ben.post(dm, "two")
    await expect(item(page, "scout 已达到每月上限")).to_be_visible()
    await assert_accessible(page)
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await button(page, "调高到 180 Token").tap()
    await ben.until_receipt(second, "answered")
