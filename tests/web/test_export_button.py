import zipfile

import pytest
from playwright.async_api import expect

from tests.web.browsing import button
from tests.web.crew_pages import assert_accessible_in_both_themes


@pytest.mark.full
async def test_an_owner_downloads_an_export_and_others_are_told_who_can(crew, page_for):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await maya.post(await maya.room("dev"), "Worth keeping")
    page = await page_for(maya, "/settings?tab=workspace")

    async with page.expect_download() as started:
        await button(page, "Download an export").click()
    download = await started.value

    assert download.suggested_filename == "acme-export.zip"
    with zipfile.ZipFile(await download.path()) as export:
        assert b"Worth keeping" in export.read("messages.jsonl")
    await assert_accessible_in_both_themes(page)
    his = await page_for(ben, "/settings?tab=workspace")
    await expect(his.get_by_text("Only an owner can export")).to_be_visible()
