from playwright.async_api import expect

from tests.support import qq as qq_platform
from tests.support.telegram import TOKEN, Telegram
from tests.web.browsing import PHONE, button, message
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, fill, manage


async def test_both_bots_are_set_up_linked_mended_and_removed(crew, page_for):
    telegram = await crew.extras.enter_async_context(Telegram.running())
    qq = await qq_platform.serve_qq(crew, telegram_api_url=telegram.url)
    maya = await crew.person("maya")
    await crew.external(maya, "archie")
    scout = await crew.external(maya, "scout")
    page = await page_for(maya, "/settings?tab=bots")
    await expect(page.get_by_text("No bot yet.")).to_be_visible()

    await button(page, "Add a Telegram bot").click()
    await fill(dialog(page), {"Bot token": f" {TOKEN} "})
    await page.keyboard.press("Enter")
    deep_link = await page.get_by_role("link", name="Open in Telegram").get_attribute("href")
    assert deep_link.startswith("https://t.me/")
    await assert_accessible_in_both_themes(page)
    telegram.phone(11, username="maya_tg").writes("/start " + deep_link.partition("?start=")[2])
    await expect(dialog(page)).to_contain_text("Linked as")
    await button(page, "Done").click()

    await page.set_viewport_size(PHONE["viewport"])
    await button(page, "Add a QQ bot").click()
    await fill(dialog(page), {"AppID": qq_platform.APP_ID, "AppSecret": "mistyped"})
    await button(page, "Connect").click()
    await expect(dialog(page).get_by_role("alert")).to_contain_text("Copy them again")
    await assert_accessible_in_both_themes(page)
    await fill(dialog(page), {"AppSecret": qq_platform.SECRET})
    await page.get_by_role("switch", name="Share with the workspace").click()
    await button(page, "Connect").click()
    await expect(dialog(page)).to_contain_text("Waiting for your message")
    await qq.until_online()
    phone = qq.user("maya")
    await phone.says(await dialog(page).locator("code").inner_text())
    await expect(dialog(page)).to_contain_text(f"Linked as {phone.openid[:8]}…")
    await button(page, "Done").click()

    card = page.get_by_role("article", name=qq_platform.BOT_NAME)
    await expect(card.get_by_role("status")).to_have_text("Connected")
    async with page.expect_response("**/bot/configure"):
        await card.get_by_label("Talking to").select_option("scout")
    room = await maya.direct(scout)
    await phone.says("from my phone")
    await phone.sees("@scout is waiting")
    await scout.read(room)
    phone.takes_unprompted = False
    qq.let_pass(minutes=61)
    await scout.post(room, "A late answer")
    await expect(card).to_contain_text("1 message was not delivered")
    await assert_accessible_in_both_themes(page)
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    await card.get_by_role("link", name="Read here").click()
    await expect(message(page, "from my phone")).to_contain_text("via QQ")
    await message(page, "A late answer").get_by_role("link", name="Not delivered to QQ").click()
    phone.takes_unprompted = True
    await button(card, "Try again").click()
    await phone.sees("A late answer")
    await expect(card).not_to_contain_text("not delivered")

    await page.set_viewport_size({"width": 1280, "height": 800})
    qq.secret = "rotated"
    await qq.cut(4004)
    await expect(card.get_by_role("alert")).to_contain_text("does not accept this AppID")
    await button(card, "Replace credentials").click()
    await fill(dialog(page), {"AppID": qq_platform.APP_ID, "AppSecret": "rotated"})
    await button(page, "Save").click()
    await expect(card.get_by_role("status")).to_have_text("Connected")

    await manage(page, qq_platform.BOT_NAME, "Linked people")
    await button(page, "Unlink @maya").click()
    await button(page, "Unlink").click()
    await expect(dialog(page)).to_contain_text("Nobody yet.")
    await button(dialog(page), "Close").click()
    await expect(button(card, "Link my account")).to_be_visible()
    await manage(page, qq_platform.BOT_NAME, "Remove")
    await button(dialog(page), "Remove").click()
    await expect(card).to_have_count(0)
    await qq.until_offline()
