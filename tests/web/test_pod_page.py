"""An agent's pod in the web app. The API's address is a closed port on loopback."""

import pytest
from playwright.async_api import expect

from tests.support.kubernetes import unreachable_cluster
from tests.web.browsing import assert_accessible, button


@pytest.mark.full
async def test_a_person_gives_an_agent_a_pod_and_sees_why_it_cannot_start(crew, page_for):
    await crew.restart_server(**unreachable_cluster(crew.folder))
    maya = await crew.person("maya")
    await maya.call("agent_create", handle="scout", name="Scout", engine="claude")
    page = await page_for(maya, "/agents?member=scout")
    dialog = page.get_by_role("dialog")
    await button(page, "Edit").click()
    await dialog.get_by_label("Computer", exact=True).select_option(label="A pod of its own")
    await expect(dialog).to_contain_text("Its pod starts when it is asked")
    await button(dialog, "Save").click()
    await expect(dialog).to_be_hidden()

    await page.goto("/computers")
    card = page.get_by_role("region", name="pod-scout")
    await expect(card).to_contain_text("It starts by itself")
    await button(card, "Manage pod-scout").click()
    await page.get_by_role("menuitem", name="Engine keys").click()
    await dialog.get_by_label("Variable").fill("ANTHROPIC_API_KEY")
    await dialog.get_by_label("Value").fill("dummy")
    await button(dialog, "Save").click()
    await expect(button(dialog, "Remove ANTHROPIC_API_KEY")).to_be_visible()
    await assert_accessible(page)
    await page.keyboard.press("Escape")

    await maya.post(await maya.direct("scout"), "Hello?")
    await expect(card).to_contain_text("Kubernetes is not answering")
    await expect(button(card, "Try now")).to_be_visible()
    await assert_accessible(page)

    await maya.call("agent_remove", agent="scout")
    await expect(card).to_contain_text("Its agent has left")
    await button(card, "Manage pod-scout").click()
    await page.get_by_role("menuitem", name="Delete with its files").click()
    await button(dialog, "Delete with its files").click()
    await expect(card).to_contain_text("Deleting")
