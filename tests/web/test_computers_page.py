import pytest
from playwright.async_api import expect

from tests.support.computers import Machine, pair
from tests.support.crew import Client, eventually
from tests.support.model_server import says
from tests.web.browsing import PHONE, button, message, say, sidebar_link
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, fill, manage, receipts, section


def card(page, name):
    return section(page.get_by_role("main"), name)


async def test_a_computer_is_paired_sleeps_and_answers_the_waiting_message_on_its_return(crew, page_for):
    maya, laptop = await crew.person("maya"), Machine(crew, "laptop")
    page = await page_for(maya, "/computers")
    await button(page, "Add a computer").click()
    await expect(dialog(page)).to_contain_text(f"crewroom computer pair {crew.url}")
    pairing = await laptop.spawn("computer", "pair", crew.url)
    await fill(page, {"Code": "AAAA-AAAA"})
    await button(page, "Continue").click()
    await expect(dialog(page)).to_contain_text("This code is wrong, used or expired.")
    await expect(dialog(page).get_by_role("alert").locator("code")).to_have_text("crewroom computer pair")
    await fill(page, {"Code": (await eventually(lambda: pairing.stdout)).strip()})
    await button(page, "Continue").click()
    await fill(page, {"Name": "Blue"})
    await assert_accessible_in_both_themes(page)
    await button(page, "Pair").click()
    await expect(card(page, "Blue")).to_contain_text("Not started yet")
    await expect(page.get_by_role("main").get_by_role("heading", level=2)).to_have_text(["Blue", "Built-in"])
    assert await pairing.ended() == 0

    await laptop.start()
    await expect(card(page, "Blue")).to_contain_text("Online")
    await crew.agent(maya, "scout", [says("I am back.")], start=False, computer="Blue")
    await expect(card(page, "Blue")).to_contain_text("scout", ignore_case=True)
    await laptop.stop(kill=True)
    await expect(card(page, "Blue").get_by_text("Asleep").first).to_be_visible()
    await expect(card(page, "Blue")).to_contain_text("last seen")
    await assert_accessible_in_both_themes(page)

    await maya.room("dev", "scout")
    await sidebar_link(page, "dev").click()
    await say(page, "@scout are you there? ")
    await expect(receipts(page, "are you there?")).to_contain_text("asleep")
    await laptop.start()

    await expect(message(page, "I am back.")).to_have_count(1)
    await expect(page.get_by_text("Its computer is asleep")).to_have_count(0)


@pytest.mark.full
async def test_its_owner_shares_it_sees_it_copied_revokes_it_and_moves_an_agent_off(crew, page_for):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    laptop = await pair(crew, maya)
    await crew.agent(maya, "scout", start=False, computer=laptop.id, name="Scout")
    page, his = await page_for(maya, "/computers"), await page_for(ben, "/computers", **PHONE)
    await expect(card(his, "laptop")).to_contain_text("Scout")
    await expect(button(his, "Move Scout")).to_have_count(0)

    await manage(page, "laptop", "Settings")
    await page.get_by_label("Who may command its agents").select_option("Also some people")
    await page.get_by_role("checkbox", name="@ben").check()
    await fill(page, {"Turns at once": "2"})
    await assert_accessible_in_both_themes(page)
    await button(page, "Save").click()

    await expect(card(his, "laptop")).to_contain_text("@maya and @ben")
    await expect(card(his, "laptop")).to_contain_text("2 turns at once")
    assert await his.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await (await laptop.twin()).start()
    await expect(card(page, "laptop")).to_contain_text("A second machine connected as this computer")
    await manage(page, "laptop", "Revoke")
    await button(dialog(page), "Revoke").click()
    await expect(card(his, "laptop")).to_contain_text("Revoked")
    await button(page, "Move Scout").click()
    await button(dialog(page), "Move").click()

    await expect(card(his, "Built-in")).to_contain_text("Scout")
    await expect(card(page, "laptop")).to_have_count(0)


@pytest.mark.full
async def test_the_link_that_pairing_prints_opens_the_confirmation_in_chinese_too(crew, page_for):
    maya = await crew.person("maya")
    started = await Client(crew, None, "none").call("pairing_start", name="<b>vps</b>", platform="Linux")

    page = await page_for(maya, f"/computers?code={started['code']}", locale="zh-CN")

    await expect(dialog(page)).to_contain_text("<b>vps</b> · Linux · 127.0.0.1")
    await button(page, "配对").click()
    await expect(card(page, "<b>vps</b>")).to_contain_text("尚未启动")
    await expect(dialog(page)).to_have_count(0)
