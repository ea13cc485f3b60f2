import zipfile

import pytest
from playwright.async_api import expect

from tests.knowledge.skill_texts import text
from tests.support.terminal import Terminal
from tests.web.browsing import button
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, row


@pytest.mark.full
async def test_a_folder_is_uploaded_edited_exported_and_brought_back_from_a_terminal(
    crew, page_for, tmp_path
):
    maya = await crew.person("maya")
    await maya.call("agent_create", handle="scout", engine="claude")
    (folder := tmp_path / "问候" / "assets").mkdir(parents=True)
    (folder / "logo.png").write_bytes(bytes(range(256)))
    (folder.parent / "SKILL.md").write_text(text())
    page = await page_for(maya, "/settings?tab=skills")
    await expect(page.get_by_text("None yet.")).to_be_visible()

    for attempt in range(2):
        await button(page, "Add a skill").click()
        await dialog(page).get_by_label("For", exact=True).select_option("@scout")
        async with page.expect_file_chooser() as chooser:
            await button(page, "Upload a folder").click()
        await (await chooser.value).set_files(folder.parent)
        if attempt:
            await expect(dialog(page)).to_contain_text("A skill named greet is there already")
            await assert_accessible_in_both_themes(page)
            await button(page, "Replace it").click()
        await expect(dialog(page)).to_have_count(0)
    await expect(row(page, "greeting a #1 customer")).to_contain_text("@scout")

    await button(page, "greet").click()
    await expect(page.get_by_label("SKILL.md")).to_have_value(text())
    await page.get_by_label("SKILL.md").fill("No front matter")
    await button(page, "Save").click()
    await expect(dialog(page)).to_contain_text("has no front matter")
    await page.get_by_label("SKILL.md").fill(text(description="Say hello"))
    await button(page, "New file").click()
    await page.get_by_label("Path").fill("scripts/greet")
    await page.keyboard.press("Enter")
    await page.get_by_label("scripts/greet").fill("echo hello")
    await maya.call("skill_write", skill="greet", path="notes.md", text="Meanwhile")
    await button(page, "Save").click()
    await button(page, "Save mine anyway").click()
    await expect(row(page, "Say hello")).to_be_visible()
    await expect(dialog(page)).to_have_count(0)

    async with page.expect_download() as download:
        await page.get_by_role("link", name="Export greet").click()
    with zipfile.ZipFile(await (await download.value).path()) as export:
        assert export.read("greet/assets/logo.png") == bytes(range(256))
        assert export.read("greet/scripts/greet") == b"echo hello"
        export.extractall(tmp_path / "exported")
        names = export.namelist()
    await button(page, "Delete greet").click()
    await button(dialog(page), "Delete").click()
    await expect(page.get_by_text("None yet.")).to_be_visible()

    terminal = Terminal(maya)
    assert await terminal.reads("skill", "import", tmp_path / "exported") == "greet: Say hello\n"
    await expect(row(page, "Say hello")).to_contain_text("Every agent")
    await terminal.reads("skill", "export", "greet")
    with zipfile.ZipFile(terminal.folder / "greet.zip") as export:
        assert export.namelist() == names
