"""The items of Needs me."""

from playwright.async_api import expect


def item(page, text):
    return page.get_by_role("main").get_by_role("article").filter(has_text=text)


def ready(page):
    """The item under the cursor, once the list is still and nothing is being sent."""
    return page.locator("article[data-ready]:not(:has([aria-disabled=true]))")


async def press_on(page, text, key):
    await expect(ready(page)).to_contain_text(text)
    await page.keyboard.press(key)


async def all_clear(page):
    await expect(page.get_by_role("heading", name="Nothing needs you")).to_be_visible()
