"""The daily path on a phone."""

from playwright.async_api import expect

from tests.support.model_server import runs, says
from tests.web.browsing import PHONE, assert_accessible, button, composer, message
from tests.web.layout import too_small

SIZE = {"width": 390, "height": 844}


async def bottom_of(locator):
    box = await locator.bounding_box()
    return box["y"] + box["height"]


async def test_a_thumb_reads_writes_and_approves(crew, launch, page_for):
    await crew.agent(launch.maya, "scout", [runs("touch done"), says("Done.")], autonomy="manual")
    await launch.post(launch.ben, "\n\n".join(f"Paragraph {number}" for number in range(40)))
    page = await page_for(launch.maya, launch.path, **PHONE | {"viewport": SIZE})
    needs_me = page.get_by_role("link", name="Needs me")

    await page.get_by_text("Paragraph 35").tap()
    await expect(button(page, "More actions")).to_be_in_viewport(ratio=1)
    await button(page, "React with 👍").tap()
    await expect(button(page, "👍 1: Maya Chen")).to_be_visible()
    assert await too_small(page) == []

    await composer(page).tap()
    await page.set_viewport_size(SIZE | {"height": 480})
    await expect(needs_me).to_be_hidden()
    await expect(page.get_by_text("Paragraph 39")).to_be_in_viewport()
    await page.keyboard.insert_text("@scout go now")
    await button(page, "Send").tap()
    await expect(message(page, "go now")).to_be_in_viewport()
    await expect(composer(page)).to_be_focused()
    await page.set_viewport_size(SIZE)

    await expect(needs_me.get_by_label("1 waiting")).to_be_visible()
    await needs_me.tap()
    allow = page.locator("[aria-keyshortcuts=A][aria-disabled=false]")
    assert await bottom_of(allow) > SIZE["height"] * 0.75
    assert await too_small(page) == []
    await assert_accessible(page)
    await allow.tap()
    await page.get_by_role("link", name="Chat").tap()
    await expect(message(page, "Done.")).to_be_visible()
