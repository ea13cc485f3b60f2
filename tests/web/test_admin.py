import pytest
from playwright.async_api import expect

from tests.support.correspondents import until_mail, with_mailpit
from tests.support.merging import Shop
from tests.web.browsing import PHONE, assert_accessible, button, go_to, more_pages, sidebar_link
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, fill, manage, row, section

FITS = "[...document.querySelectorAll('html, [role=tabpanel]')].every((e) => e.scrollWidth <= e.clientWidth)"


async def open_tab(page, name):
    await page.get_by_role("tab", name=name, exact=True).click()


async def test_a_stranger_asks_to_join_an_admin_admits_them_and_the_log_tells_it(crew, page_for, new_page):
    maya = await page_for(await crew.person("maya"), "/admin?tab=signUp")
    await maya.get_by_role("radio", name="Waitlist").check()
    await button(maya, "Save").click()
    await expect(maya.get_by_text("Nobody is waiting")).to_be_visible()

    ann = await new_page(crew.url, **PHONE)
    await ann.goto("/sign-in")
    await ann.get_by_role("link", name="Ask to join").click()
    await fill(ann, {"Your name": "Ann <b>Lee", "Email": "ann@example.com"})
    await button(ann, "Ask to join").click()
    await expect(ann.get_by_role("heading", name="You are on the waitlist")).to_be_visible()
    await expect(row(maya, "Ann <b>Lee")).to_contain_text("ann@example.com")

    await sidebar_link(maya, "Needs me").click()
    await maya.get_by_role("article", name="Ann <b>Lee asks to join").get_by_text("Admit").click()
    await go_to(maya, "Admin")
    await open_tab(maya, "Audit log")
    await expect(row(maya, "maya admitted Ann <b>Lee from the waitlist")).to_contain_text(
        "browser · 127.0.0.1"
    )
    await button(ann, "Check again").click()
    await ann.get_by_role("link", name="Create your account").click()
    await fill(ann, {"Your name": "Ann", "Handle": "ann", "Password": "a long password"})
    await button(ann, "Join").click()
    await expect(row(maya, "ann joined")).to_be_visible()

    await maya.get_by_label("Show").select_option("members")
    await expect(section(maya, "Audit log").get_by_role("listitem")).to_have_count(3)
    async with maya.expect_download() as saved:
        await button(maya, "Export CSV").click()
    assert len((await (await saved.value).path()).read_text("utf-8-sig").splitlines()) == 4
    await assert_accessible(maya)


async def with_trouble(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await crew.external(maya, "scout")
    room = await maya.room("dev", "scout", "ben")
    message = await ben.post(room, "@scout hello")
    await crew.turn_back_clock(maya, "asks", "created_at", 25)
    await maya.call("signup_set", mode="waitlist")
    await ben.until_ended(message)
    await ben.call("waitlist_join", name="Ann Lee", email="ann@example.com", note="From the design team")
    await ben.refused("session_create", handle="ben", password="not the password")
    return maya, ben


@pytest.mark.full
async def test_an_admin_works_through_the_overview_and_a_member_is_kept_out(crew, page_for):
    admin, member = await with_trouble(crew)
    maya, ben = await page_for(admin, "/admin"), await page_for(member, "/admin")
    await expect(ben.get_by_text("This page is for admins")).to_be_visible()
    await expect((await more_pages(ben)).get_by_role("link").last).to_have_text("Usage")
    await ben.keyboard.press("Escape")

    await button(maya, "1 request failed in the last 7 days").click()
    await expect(section(maya, "Failed requests by cause")).to_contain_text("No answer within a day")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Retry").click()
    await expect(section(maya, "Open requests")).to_contain_text("Offline")
    await open_tab(maya, "Overview")
    await button(maya, "1 person asks to join").click()
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Decline").click()
    await expect(maya.get_by_text("Nobody is waiting")).to_be_visible()
    await open_tab(maya, "Overview")
    await button(maya, "1 failed sign-in in the last day").click()
    await expect(section(maya, "Audit log").get_by_role("listitem")).to_contain_text("sign in as @ben")

    await open_tab(maya, "Members")
    await expect(row(maya, "@ben")).to_contain_text("Online now · 1 browser · 1 token")
    await manage(maya, "ben", "Remove")
    await button(dialog(maya), "Remove").click()
    await expect(section(maya, "Former members")).to_contain_text("Last seen")
    await expect(ben.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.full
async def test_an_admin_retries_a_failed_mail_and_a_stuck_branch(crew, page_for):
    maya = await crew.person("maya")
    await crew.external(maya, "scout")
    await maya.call("mail_write", agent="scout", to=["ann@example.com"], text="Hello.")
    await until_mail(maya, "failed")
    mailpit = await with_mailpit(crew)
    shop = await Shop.open(crew)
    task = await shop.ready("Name the shop", {"README.md": "# Bakery\n"})
    shop.repo.write({"README.md": "# Half an edit\n"})
    await shop.accept(task)
    page = await page_for(maya, "/admin?tab=queues")
    outbox, merges = section(page, "Mail outbox"), section(page, "Merge queue")

    await button(outbox, "Retry").click()
    await expect(outbox).to_have_count(0)
    assert len(await mailpit.until()) == 1

    # The branch also follows by itself once the edit is gone, so the button is pressed before that.
    async with page.expect_response("**/merge/retry") as answer:
        await button(merges, "Retry").click()
    assert (await answer.value).ok
    shop.repo.git("restore", "README.md")
    await expect(merges).to_have_count(0)


@pytest.mark.full
async def test_every_tab_and_guest_page_fits_a_phone_in_chinese(crew, page_for):
    admin, _ = await with_trouble(crew)
    page = await page_for(admin, "/admin", locale="zh-CN", **PHONE)
    tabs = {
        "概览": "1 人申请加入",
        "成员": "最近活动",
        "加入方式": "Ann Lee",
        "服务商": "服务商",
        "预算": "每月",
        "队列": "一天内没有回答",
        "审计日志": "maya 更改了加入方式",
    }
    for tab, text in tabs.items():
        await open_tab(page, tab)
        await expect(page.get_by_role("tabpanel")).to_contain_text(text)
        await assert_accessible_in_both_themes(page)
        assert await page.evaluate(FITS), tab
    link = (await crew.operator.call("operator_pass"))["url"]
    for address, text in {"/waitlist": "申请加入 acme", link: "1 个请求失败"}.items():
        await page.goto(address)
        await expect(page.get_by_role("main")).to_contain_text(text)
        await assert_accessible_in_both_themes(page)
        assert await page.evaluate(FITS), address


async def test_the_operators_page_opens_only_with_the_operators_link(crew, page_for):
    page = await page_for(await crew.person("maya"), "/operator#1.forged")
    await expect(page.get_by_role("alert")).to_contain_text("This link has expired")
    await page.goto((await crew.operator.call("operator_pass"))["url"])
    await expect(section(page, "Workspaces")).to_contain_text("acme")
    await expect(section(page, "Nodes")).to_contain_text(f":{crew.port}")
