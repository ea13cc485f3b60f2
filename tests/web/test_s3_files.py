"""Pictures and downloads in the browser, with the files in S3."""

import base64

import pytest
from playwright.async_api import expect

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


@pytest.mark.full
async def test_a_picture_shows_from_its_link_and_files_are_saved_under_their_names(crew, s3, page_for):
    await crew.restart_server(**s3.settings())
    maya = await crew.person("maya")
    room = await maya.room("ideas")
    files = [await maya.upload("dot.png", PNG), await maya.upload("报告.html", b"<script>throw 1</script>")]
    await maya.post(room, "Two files", attachments=[file["id"] for file in files])
    page = await page_for(maya, None)

    async with page.expect_response(lambda answer: answer.url.startswith(s3.url) and answer.ok):
        await page.goto(f"/rooms/{room}")
    picture = page.get_by_role("img", name="dot.png")
    await expect(picture).to_have_js_property("naturalWidth", 1)

    async with page.expect_download() as saving:
        await page.get_by_role("link", name="报告.html").click()
    assert (await saving.value).suggested_filename == "报告.html"
    await picture.click()
    async with page.expect_download() as saving:
        await page.get_by_role("dialog").get_by_role("link").click()
    assert (await saving.value).suggested_filename == "dot.png"
