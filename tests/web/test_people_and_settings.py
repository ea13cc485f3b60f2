import base64
import re

import pytest
from playwright.async_api import expect

from tests.support.crew import Client
from tests.web.browsing import button
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, fill, manage, row, section

ONE_PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


@pytest.mark.full
async def test_a_person_is_promoted_removed_and_restored(launch, page_for):
    maya, ben = await page_for(launch.maya, "/people"), await page_for(launch.ben, "/people")
    await expect(row(maya, "@ben").get_by_role("img", name="Online")).to_be_visible()
    await expect(ben.get_by_text("ask an admin for an invitation")).to_be_visible()
    await expect(ben.get_by_role("button", name=re.compile("Invite|Manage"))).to_have_count(0)

    await manage(maya, "本 Okafor", "Admin")
    await expect(button(ben, "Invite people")).to_be_visible()
    await expect(button(ben, "Manage Maya Chen")).to_have_count(0)
    await manage(maya, "Maya Chen", "Member")
    await button(maya, "Give it up").click()
    await expect(dialog(maya)).to_contain_text("A workspace needs an owner")
    await button(maya, "Cancel").click()

    await manage(maya, "本 Okafor", "Remove")
    await button(dialog(maya), "Remove").click()
    await expect(ben.get_by_role("heading", name="Sign in")).to_be_visible()
    await button(section(maya, "Former members"), "Restore").click()
    await expect(section(maya, "2 people")).to_contain_text("@ben")


@pytest.mark.full
async def test_an_invitation_is_listed_until_it_is_revoked(launch, page_for):
    maya = await page_for(launch.maya, "/people")
    await button(maya, "Invite people").click()
    await maya.get_by_role("radio", name="Admin").check()
    await maya.get_by_label("Good for").select_option("5")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Create link").click()
    await button(maya, "Done").click()
    await expect(row(maya, "For 5 more people")).to_contain_text("Admin")
    await assert_accessible_in_both_themes(maya)

    await button(maya, "Revoke").click()
    await expect(section(maya, "Invitation links")).to_contain_text("None are open")
    assert (await launch.maya.call("invitation_list"))["invitations"] == []


@pytest.mark.full
async def test_a_person_changes_their_profile_password_workspace_theme_and_language(launch, page_for):
    maya, ben = await page_for(launch.maya, "/settings"), await page_for(launch.ben, "/people")
    await fill(maya, {"Your name": "Maya C.", "What you do": "Ships things"})
    await button(maya, "Save profile").click()
    picture = {"name": "me.gif", "mimeType": "image/gif", "buffer": ONE_PIXEL}
    await maya.locator("input[type=file]").set_input_files(picture)
    await expect(row(ben, "Maya C.")).to_contain_text("Ships things")
    await expect(row(ben, "Maya C.").locator("img")).to_have_js_property("naturalWidth", 1)

    await fill(maya, {"New password": "correct horse"})
    await button(maya, "Set password").click()
    await expect(maya.get_by_label("Current password")).to_be_visible()
    assert (await launch.maya.call("session_get"))["has_password"]
    await assert_accessible_in_both_themes(maya)

    await maya.get_by_role("tab", name="Workspace").click()
    await fill(maya, {"Workspace name": "Acme Labs"})
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Rename").click()
    await expect(ben.get_by_role("navigation")).to_contain_text("Acme Labs")

    await maya.get_by_role("tab", name="Account").click()
    await maya.get_by_role("radio", name="Dark").check()
    await maya.get_by_role("radio", name="简体中文").click()
    await maya.reload()
    await expect(maya.get_by_role("radio", name="深色")).to_be_checked()


async def test_a_token_is_revoked_and_another_browser_is_signed_out(crew, launch, page_for):
    elsewhere = await page_for(launch.ben)
    ben = await page_for(launch.ben, "/settings?tab=access")
    await button(ben, "New token").click()
    await fill(ben, {"What is it for?": "Laptop"})
    await button(ben, "Create token").click()
    script = Client(crew, "ben", await dialog(ben).locator("code").inner_text())
    await button(ben, "Done").click()
    assert (await script.call("session_get"))["me"]["handle"] == "ben"
    await assert_accessible_in_both_themes(ben)

    await button(row(ben, "Laptop"), "Revoke").click()
    await button(dialog(ben), "Revoke").click()
    await expect(dialog(ben)).to_have_count(0)
    assert (await script.refused("session_get")).status == 401

    await button(section(ben, "Signed-in browsers"), "Sign out").click()
    await button(dialog(ben), "Sign out").click()
    await expect(elsewhere.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.full
async def test_a_provider_is_tested_keeps_its_key_through_an_edit_and_is_removed(crew, launch, page_for):
    crew.model.key = "dummy"
    await crew.agent(launch.maya, "scout", [])
    maya = await page_for(launch.maya, "/settings?tab=models")
    ben = await page_for(launch.ben, "/settings?tab=models")
    await button(maya, "Edit openai-chat").click()
    await fill(maya, {"Calls at once": "2"})
    await button(maya, "Save").click()
    await expect(dialog(maya)).to_have_count(0)
    assert (await launch.maya.call("provider_list"))["providers"][0]["max_concurrency"] == 2

    await button(maya, "Test").click()
    await expect(maya.get_by_role("list", name="Models")).to_have_text("scout")
    await assert_accessible_in_both_themes(maya)
    await expect(section(ben, "Providers").get_by_role("button")).to_have_text(["Test"])

    await button(maya, "Remove openai-chat").click()
    await button(dialog(maya), "Remove").click()
    await expect(section(ben, "Providers")).to_contain_text("Ask an admin")
    await ben.goto("/agents")
    await expect(row(ben, "@scout")).to_contain_text("Provider missing")
