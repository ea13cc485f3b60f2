import pytest
from playwright.async_api import expect

from tests.web.browsing import button, composer
from tests.web.crew_pages import assert_accessible_in_both_themes, fill


async def test_a_sign_in_link_works_once_and_a_used_one_says_what_to_do(crew, launch, new_page):
    link = await crew.sign_in_link(workspace="acme", member="maya")
    maya = await new_page(crew.url)
    for _ in range(2):
        await maya.goto(link)
        await expect(composer(maya)).to_be_visible()

    stranger = await new_page(crew.url)
    await stranger.goto(link)
    await expect(stranger.get_by_role("main")).to_contain_text("crewroom admin link")
    await assert_accessible_in_both_themes(stranger)
    await stranger.goto("/join")
    await expect(stranger.get_by_role("main")).to_contain_text("Ask whoever sent it")


@pytest.mark.full
async def test_signing_in_asks_for_the_workspace_only_when_needed_and_returns_to_the_page(
    crew, launch, new_page
):
    await launch.ben.call("session_password", password="correct horse")
    ben = await new_page(crew.url, locale="zh-CN")
    await ben.goto("/people")
    await fill(ben, {"用户名": " @Ben ", "密码": "wrong horse"})
    await button(ben, "登录").click()
    await expect(ben.get_by_role("alert")).to_contain_text("用户名和密码不匹配")
    await expect(ben.get_by_label("工作区")).to_have_count(0)
    await assert_accessible_in_both_themes(ben)

    await crew.person("olga", workspace="other")
    await button(ben, "English").click()
    await fill(ben, {"Handle": "ben", "Password": "correct horse"})
    await button(ben, "Sign in").click()
    await fill(ben, {"Workspace": "Acme"})
    await button(ben, "Sign in").click()
    await expect(ben.get_by_role("heading", level=1)).to_have_text("People")


@pytest.mark.full
async def test_a_taken_handle_keeps_the_invitation_and_what_was_typed(crew, launch, new_page):
    guest = await new_page(crew.url)
    await guest.goto((await launch.maya.call("invitation_create"))["url"])
    await fill(guest, {"Your name": "Ben Adler", "Password": "correct horse"})
    await button(guest, "Join").click()
    await expect(guest.get_by_role("alert")).to_contain_text("@ben is taken")

    await fill(guest, {"Handle": "adler", "Your name": "Benjamin Adler"})
    await button(guest, "Join").click()
    await expect(guest.get_by_role("navigation", name="Sidebar")).to_be_visible()
    newest = (await launch.maya.call("member_list"))["members"][-1]
    assert (newest["handle"], newest["name"]) == ("adler", "Benjamin Adler")


@pytest.mark.full
async def test_a_link_behind_a_misconfigured_proxy_names_that_cause_and_is_not_called_dead(
    crew, launch, new_page
):
    async def as_a_proxy_would(route):
        headers = route.request.headers | {"origin": "https://crew.example"}
        await route.fulfill(response=await route.fetch(headers=headers))

    maya = await new_page(crew.url)
    await maya.route("**/api/v1/session/preview", as_a_proxy_would, times=1)
    await maya.goto(await crew.sign_in_link(workspace="acme", member="maya"))
    await expect(maya.get_by_role("alert")).to_contain_text("--public-url")
    await button(maya, "Try again").click()
    await expect(composer(maya)).to_be_visible()
