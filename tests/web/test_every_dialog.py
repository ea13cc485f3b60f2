"""Every dialog, menu and panel that a button opens in the demo is accessible, fits, and closes on Escape."""

import re

import pytest
from playwright.async_api import expect

from crewroom.server.registry import VERBS
from tests.support.demo import Visitor, running_demo
from tests.web.browsing import inaccessible
from tests.web.layout import too_small, too_wide
from tests.web.walking import SMALL_PHONE, Walk, for_members

# A floating panel of the workbench calls itself a dialog.
LAYERS = "[role=dialog]:not([class*=dv-]), [role=menu], aside"
TOP = "[data-top]"
BUTTONS = "button:not([role], [aria-pressed], [type=submit])"
REFUSAL = {"reason": "only_looking", "message": "This walk changes nothing."}

# Buttons that look alike under one parent's classes, such as one in each row of a list, count as one.
FOCUS_NEXT = """([selector, pressed]) => {
    for (const each of document.querySelectorAll(selector)) {
        const name = each.ariaLabel ?? each.textContent;
        const icon = each.querySelector("svg")?.getAttribute("class");
        const alike = (icon && each.ariaLabel)
            || !each.matches(".whitespace-nowrap, [role], [aria-haspopup]");
        const key = [alike ? icon : name.replace(/\\d+/g, ""), each.className, each.parentElement.className,
            each.matches("main *, [role=menuitem]") && location.pathname.split("/")[1]].join();
        if (pressed.includes(key)) continue;
        each.focus();
        if (document.activeElement === each) return { key, name };
    }
}"""
# Marks the layer that has come since the last call.
MARK_NEW = """(layers) => {
    document.querySelector("[data-top]")?.removeAttribute("data-top");
    const top = [...document.querySelectorAll(layers)].findLast((each) => !each.dataset.known);
    for (const each of document.querySelectorAll(layers)) each.dataset.known = true;
    top?.setAttribute("data-top", "");
    return top && (top.role ?? "panel");
}"""
IS_ON_SCREEN = """(layer) => {
    const { left, top, right, bottom } = layer.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
}"""


class Opening(Walk):
    def __init__(self, page, by_touch):
        super().__init__(page, by_touch)
        self.pressed, self.opened = [], []

    async def focus_next(self, selector):
        """Gives the name of a control that was not pressed yet, if there is one."""
        found = await self.page.evaluate(FOCUS_NEXT, [selector, self.pressed])
        if not found:
            return None
        self.pressed.append(found["key"])
        return found["name"] or "?"

    async def press(self, trail):
        """Presses what has the focus, and gives the role of what that opens."""
        await self.page.evaluate(MARK_NEW, LAYERS)
        await self.page.keyboard.press("Enter")
        await self.settle()
        role = await self.page.evaluate(MARK_NEW, LAYERS)
        if role and trail not in self.opened:
            self.opened.append(trail)
            self.faults += [f"{trail}: {each}" for each in await self.faults_of_top()]
        return role

    async def faults_of_top(self):
        top = self.page.locator(TOP)
        found = await inaccessible(self.page, TOP)
        found += [f"too wide: {each}" for each in await too_wide(self.page, TOP)]
        if self.by_touch:
            found += [f"too small: {each}" for each in await too_small(self.page, TOP)]
        if not await top.evaluate(IS_ON_SCREEN):
            found.append("it leaves the screen")
        if not await top.evaluate("(layer) => layer.contains(document.activeElement)"):
            found.append("it does not take the focus")
        return found

    async def close(self, trail):
        await self.page.keyboard.press("Escape")
        await self.settle()
        if await self.page.locator(TOP).count():
            self.faults.append(f"{trail}: Escape leaves it open")
            await self.page.reload()
            self.pending.clear()
            await self.settle()
        elif await self.page.evaluate("document.activeElement === document.body"):
            self.faults.append(f"{trail}: closing it loses the focus")

    async def open_all(self, address):
        await self.go(address)
        start = self.page.url
        while name := await self.focus_next(f"#app {BUTTONS}"):
            trail = f"{address} › {name}"
            role = await self.press(trail)
            key = self.pressed[-1]
            if role == "menu" and (item := await self.focus_next(f"{TOP} [role=menuitem]")):
                # The menu is opened again for its next item.
                self.pressed.remove(key)
                role = await self.press(trail := f"{trail} › {item}")
            if role:
                await self.close(trail)
            if self.page.url != start:
                await self.go(address)


async def only_reads(route):
    verb = VERBS.get(route.request.url.split("/api/v1/")[1].replace("/", "_"))
    changes = verb and (verb.risk != "safe" or verb.name == "chat_post")
    await (route.fulfill(status=409, json=REFUSAL) if changes else route.continue_())


@pytest.mark.full
@pytest.mark.timeout(1500)
@pytest.mark.parametrize(
    ("screen", "locale", "color_scheme"),
    [(SMALL_PHONE, "en-US", "light"), ({}, "zh-CN", "dark")],
    ids=["phone", "desktop in Chinese and dark"],
)
async def test_every_dialog_is_accessible_and_fits(tmp_path, new_page, screen, locale, color_scheme):
    with running_demo(tmp_path) as demo:
        page = await new_page(demo.url, locale=locale, color_scheme=color_scheme, **screen)
        # "/" only leads to a room.
        addresses = [each for each in for_members(Visitor(demo)) if each != "/"]
        await page.goto(demo.link)
        await expect(page).to_have_url(re.compile("/rooms/"))
        await page.route("**/api/v1/**", only_reads)
        walk = Opening(page, by_touch=bool(screen))
        for address in addresses:
            await walk.open_all(address)
    assert not walk.faults, "\n".join(walk.faults)
    assert len(walk.opened) > 100
