import re

import pytest
from playwright.async_api import expect

from tests.support.model_server import calls, runs, says
from tests.support.vendor_engines import MODELS, vendor_environment
from tests.web.browsing import PHONE, button, composer, go_to, message, say, sidebar_link
from tests.web.crew_pages import (
    approval,
    assert_accessible_in_both_themes,
    dialog,
    fill,
    receipts,
    row,
    section,
)


async def set_up(crew, new_page):
    maya = await new_page(crew.url)
    await maya.goto(await crew.sign_in_link())
    await maya.get_by_label("Your name").fill("Maya Chen")
    await expect(maya.get_by_label("Handle")).to_have_value("maya")
    return maya


async def test_from_first_run_to_a_second_person_approving_an_agents_command(crew, new_page):
    project = crew.folder / "user" / "tipjar"
    (project / ".git").mkdir(parents=True)
    (project / "README.md").write_text("Tipjar splits tips.\n")
    crew.model.key = "right-key"
    crew.model.script(
        "gpt-9",
        [
            says("It is a tip calculator."),
            runs("cp README.md NOTES.md", unsandboxed=True),
            says("The notes are in place."),
        ],
    )
    crew.model.script("gpt-9-mini", [])
    await crew.start_computer()

    maya = await set_up(crew, new_page)
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Create workspace").click()

    await expect(row(maya, "Claude Code")).to_contain_text("npm install -g")
    await maya.get_by_role("radio", name="Custom").check()
    await fill(maya, {"Address": f"{crew.model.url}/v1/", "API key (optional)": "wrong-key"})
    await button(maya, "Connect").click()
    await expect(maya.get_by_role("alert")).to_have_text("The provider rejected the key. Enter a valid one.")
    await assert_accessible_in_both_themes(maya)
    await fill(maya, {"API key (optional)": "right-key"})
    await button(maya, "Connect").click()
    await maya.get_by_role("option", name="gpt-9", exact=True).click()
    await expect(maya.get_by_text("the small model gpt-9-mini will pick who answers")).to_be_visible()
    await expect(row(maya, "Scout")).to_be_visible()
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Add this crew").click()

    await expect(maya.get_by_role("option", name="tipjar")).to_contain_text("Repository")
    await assert_accessible_in_both_themes(maya)
    await maya.get_by_role("option", name="tipjar").click()
    await button(maya, "Use this folder").click()

    await expect(composer(maya)).to_have_value(re.compile("^@scout Give me a short tour"))
    await expect(composer(maya)).to_be_focused()
    owner = await crew.person("maya", workspace="maya-s-crew")
    assert (await owner.call("triage_get"))["small_model"]["model"].endswith("/gpt-9-mini")
    await maya.keyboard.press("Enter")
    await expect(message(maya, "It is a tip calculator.")).to_be_visible()

    await go_to(maya, "People")
    await button(maya, "Invite people").click()
    await button(maya, "Create link").click()
    invitation = await dialog(maya).get_by_text("/join#").inner_text()
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Done").click()
    await sidebar_link(maya, "general").click()

    ben = await new_page(crew.url)
    await ben.goto(invitation)
    await expect(ben.get_by_role("heading")).to_contain_text("Join Maya")
    await fill(ben, {"Your name": "Ben Okafor", "Password": "correct horse"})
    await assert_accessible_in_both_themes(ben)
    await button(ben, "Join").click()
    await say(ben, "@forge start a notes file")

    for page in (maya, ben):
        await expect(approval(page, "Forge")).to_contain_text("cp README.md NOTES.md")
    await assert_accessible_in_both_themes(ben)
    assert not (project / "NOTES.md").exists()
    await button(ben, "Allow once").click()

    for page in (maya, ben):
        await expect(message(page, "The notes are in place.")).to_be_visible()
        await expect(receipts(page, "start a notes file")).to_have_text("Forge answered")
        await expect(approval(page, "Forge")).to_have_count(0)
    assert (project / "NOTES.md").read_text() == "Tipjar splits tips.\n"


@pytest.mark.full
async def test_installed_engines_get_a_crew_with_no_key_typed(crew, new_page):
    maya = await set_up(crew, new_page)
    await button(maya, "Create workspace").click()
    await expect(maya.get_by_text("Looking for Claude Code and Codex")).to_be_visible()

    await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
    await expect(row(section(maya, "Engines"), "Codex")).to_contain_text("Ready")
    await expect(row(maya, "Forge")).to_contain_text("Codex")
    await expect(maya.get_by_text("Claude Code’s small model will pick who answers")).to_be_visible()
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Add this crew").click()
    await button(maya, "Skip").click()
    await expect(composer(maya)).to_have_value(re.compile("^@scout Introduce the crew"))

    notes = crew.folder / "user" / "project" / "crew.md"
    notes.parent.mkdir()
    writing = calls("Write", file_path=str(notes), content="Scout\nForge\n")
    crew.model.script(MODELS["claude"], [writing, says("We are three.")])
    owner = await crew.person("maya", workspace="maya-s-crew")
    assert (await owner.call("triage_get"))["small_model"]["engine"] == "claude"
    await owner.call("agent_update", agent="scout", model=MODELS["claude"], autonomy="manual")
    await owner.call("room_folder", room="general", folder=str(notes.parent))
    await composer(maya).press("Enter")
    change = maya.get_by_role("group", name="Scout wants to change files")
    await expect(change).to_contain_text("+Scout+Forge")
    await maya.set_viewport_size(PHONE["viewport"])
    await assert_accessible_in_both_themes(maya)
    await button(change, "Deny").click()
    await button(message(maya, "We are three."), "Scout").click()
    assert not notes.exists()
    await expect(section(maya, "Conversation in this room")).to_contain_text("claude --resume")


@pytest.mark.full
async def test_with_neither_engine_nor_key_the_chat_works_and_says_what_to_add(crew, new_page):
    await crew.start_computer()
    maya = await set_up(crew, new_page)
    await button(maya, "Create workspace").click()
    await button(maya, "Look again").click()
    await expect(maya.get_by_text("The list of engines is up to date")).to_be_visible()
    await maya.get_by_role("link", name="chat without agents").click()

    await say(maya, "Anyone here?")
    await sidebar_link(maya, "Agents").click()
    await expect(maya.get_by_role("heading", name="No agents yet")).to_be_visible()
    await assert_accessible_in_both_themes(maya)
    await maya.get_by_role("link", name="Get a starter crew").click()
    await expect(section(maya, "Or connect a model")).to_be_visible()
