"""Signing in through a real OIDC provider's process, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.support.browsers import Browser
from tests.support.sign_in_providers import RealProvider, ScriptedGitHub, offer
from tests.web.browsing import PHONE, button
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, fill, section
from tests.web.provider_page import BEN, authorize, kept_on_this_machine


@pytest.fixture(scope="module")
def keycloak():
    with RealProvider.running() as provider:
        provider.register(**BEN)
        yield provider


@pytest.mark.full
async def test_joining_linking_and_signing_in_through_a_provider(crew, keycloak, new_page):
    await offer(crew, keycloak.variables(crew.url))
    maya = await crew.person("maya")
    page = await kept_on_this_machine(await new_page(crew.url))

    await page.goto((await maya.call("invitation_create"))["url"])
    await button(page, "Continue with Keycloak").click()
    await authorize(page, "b-1")
    await expect(page.get_by_label("Your name")).to_have_value("Ben Adler")
    await expect(page.get_by_label("Handle", exact=True)).to_have_value("ben")
    await button(page, "Join").click()
    await expect(page.get_by_role("navigation", name="Sidebar")).to_be_visible()

    await page.context.clear_cookies()
    keycloak.register("x-1", email=BEN["email"], email_verified=False)
    await page.goto("/settings?tab=account")
    await button(page, "Continue with Keycloak").click()
    await authorize(page, "x-1")
    await expect(page.get_by_role("alert")).to_contain_text("Verify it there")
    await page.get_by_role("link", name="Back to sign-in").click()
    await button(page, "Continue with Keycloak").click()
    await authorize(page, "b-1")
    linked = section(page, "Linked accounts")
    await expect(linked).to_contain_text(BEN["email"])

    await button(linked, "Unlink Keycloak").click()
    await expect(dialog(page)).to_contain_text("You have no other way to sign in")
    await button(dialog(page), "Unlink anyway").click()
    await button(linked, "Link Keycloak").click()
    await authorize(page, "x-1")
    await expect(button(linked, "Unlink Keycloak")).to_be_visible()
    assert await Browser(crew).sign_in("keycloak", keycloak, {"sub": "x-1"}) == "ben"


@pytest.mark.full
async def test_declining_a_foreign_answer_and_choosing_a_workspace_in_chinese(crew, keycloak, new_page):
    await offer(crew, keycloak.variables(crew.url, join="acme"))
    await crew.person("ben")
    await (await Browser.of(crew, "adler", "rival")).link("keycloak", keycloak, BEN)
    page = await kept_on_this_machine(await new_page(crew.url, locale="zh-CN", **PHONE))
    go = button(page, "使用 Keycloak 继续")

    foreign = await Browser(crew).visit("keycloak", keycloak, BEN)
    await page.goto(f"/sign-in/keycloak?code={foreign['code']}&state={foreign['state']}")
    await expect(page.get_by_role("alert")).to_contain_text("其他浏览器")

    await page.goto(crew.url.replace("127.0.0.1", "localhost") + "/sign-in")
    await go.click()
    await expect(page.get_by_role("alert")).to_contain_text(crew.url)

    await page.goto("/sign-in?next=//other.example")
    await assert_accessible_in_both_themes(page)
    await go.click()
    await button(page, "Deny").click()
    await expect(page.get_by_role("alert")).to_contain_text("取消或未获允许")
    await page.get_by_role("link", name="返回登录").click()

    await go.click()
    await authorize(page, "b-1")
    await expect(page.get_by_role("listitem")).to_contain_text(["@adler", "你还不是成员"])
    await assert_accessible_in_both_themes(page)
    await button(page, "acme").click()
    await expect(page.get_by_label("用户名", exact=True)).to_have_value("ben2")
    await fill(page, {"用户名": "ben"})
    await button(page, "加入").click()
    await expect(page.get_by_role("alert")).to_contain_text("已被")
    await fill(page, {"用户名": "本"})
    await button(page, "加入").click()
    await page.wait_for_url(lambda url: url.startswith(crew.url) and "sign-in" not in url)


@pytest.mark.full
async def test_a_code_that_looks_like_a_number_arrives_as_it_was_sent(crew, page_for):
    with ScriptedGitHub() as github:
        await offer(crew, github.variables())
        page = await page_for(await crew.person("maya"), "/settings")
        github.instead["/login/oauth/authorize"] = 200, b""

        await button(page, "Link GitHub").click()
        await page.wait_for_url(f"{github.url}/**")
        answer = await github.authorize(page.url, {"id": 7, "login": "mchen"})
        await page.goto("/sign-in/github?code={code}&state={state}".format_map(answer))

        await expect(section(page, "Linked accounts")).to_contain_text("mchen")


@pytest.mark.full
async def test_a_page_that_waits_for_a_sign_in_goes_on_after_a_link_is_opened_in_another_tab(crew, new_page):
    await crew.person("maya")
    page = await new_page(crew.url)
    await page.goto("/people")
    await expect(button(page, "Sign in")).to_be_visible()

    other = await page.context.new_page()
    await other.goto(await crew.sign_in_link())
    await expect(other.get_by_role("navigation", name="Sidebar")).to_be_visible()
    await page.evaluate("dispatchEvent(new Event('focus'))")

    await expect(page.get_by_role("heading", level=1)).to_have_text("People")
