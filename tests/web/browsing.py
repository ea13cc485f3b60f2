"""What a person does on a page, and the parts of it that tests look at."""

import re
from pathlib import Path

from playwright.async_api import expect

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
RUN_AXE = "async ([within, options]) => (await axe.run(within, options)).violations"
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}
HAND_OVER = """(target, [kind, name, text]) => {
    const files = new DataTransfer();
    files.items.add(new File([text], name));
    const init = { bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files };
    target.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
}"""


async def inaccessible(page, within="html", **axe_options):
    """What axe finds serious on the page as it is now, contrast included."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text("utf-8") + ";null")
    violations = await page.evaluate(RUN_AXE, [within, {"resultTypes": ["violations"], **axe_options}])
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


async def assert_accessible(page, **axe_options):
    found = await inaccessible(page, **axe_options)
    assert not found, "\n".join(found)


async def refuse(page, verb):
    """The page gets no answer from this verb, until `page.unroute_all()`."""
    refusal = {"reason": "withheld", "message": "The test withholds it."}
    await page.route(f"**/{verb.replace('_', '/', 1)}", lambda route: route.fulfill(status=409, json=refusal))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def sidebar_link(page, name):
    return page.get_by_role("navigation").get_by_role("link").filter(has_text=name)


async def more_pages(page):
    await button(page.get_by_role("navigation", name="Sidebar"), "More").click()
    return page.get_by_role("dialog", name="More")


async def go_to(page, name):
    """Open one of the app's pages from the sidebar, pinned there or not."""
    await (await more_pages(page)).get_by_role("link", name=name).click()


def composer(page):
    return page.get_by_role("main").get_by_role("textbox", name=re.compile("^(Message|发消息给) "))


def history(page):
    return page.get_by_role("region", name=re.compile("^(Messages|消息)$"))


def thread_panel(page):
    return page.get_by_role("complementary", name=re.compile("^(Thread|讨论串)$"))


def message(page, text):
    return history(page).get_by_role("article").filter(has_text=text)


def unsent(page):
    return page.get_by_role("article", name="Not sent yet")


async def write(page, text):
    await composer(page).fill(text)
    await composer(page).press("Enter")


async def say(page, text):
    """Writes a message, and waits until the server has it."""
    await write(page, text)
    await expect(composer(page)).to_have_value("")
    await expect(unsent(page)).to_have_count(0)


async def choose(page, text, action):
    """Picks from a message's menu."""
    await message(page, text).hover()
    await button(message(page, text), "More actions").click()
    await page.get_by_role("menuitem", name=action).click()
