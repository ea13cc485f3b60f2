from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import expect

from tests.support.browsers import Browser
from tests.web.browsing import PHONE, assert_accessible, button, composer

ANDROID = (
    "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Mobile Safari/537.36"
)


async def scanned(page):
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()
    (found,) = zxingcpp.read_barcodes(Image.open(BytesIO(await page.screenshot())))
    return found.text


async def test_a_phone_signs_in_by_the_code_on_the_screen_and_is_signed_out_from_there(
    crew, launch, page_for, new_page
):
    address = f"http://crew.test:{crew.port}"
    await crew.restart_server(public_url=address)
    desktop = await page_for(launch.maya, "/settings?tab=phone", color_scheme="dark")
    await expect(desktop.get_by_text(f"{address} is plain HTTP")).to_be_visible()
    await button(desktop, "Show QR code").click()
    url = await scanned(desktop)
    await assert_accessible(desktop)

    phone, asked = await new_page(address, **PHONE, user_agent=ANDROID), []
    phone.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    await phone.goto(url)
    signing_in = phone.get_by_role("button", name="Sign in as")
    await expect(signing_in).to_be_visible()
    # Opening it, as a scanner's preview does, has not used it up.
    await phone.reload()
    await signing_in.tap()
    await expect(composer(phone)).to_be_visible()
    assert url.startswith(f"{address}/welcome#") and url.split("#")[1] not in f"{asked} {phone.url}"

    await expect(desktop.get_by_text("Chrome · Android has signed in, from 127.0.0.1.")).to_be_visible()
    await button(desktop, "Sign it out").click()
    await expect(phone.get_by_label("Handle")).to_be_visible()
    await expect(desktop.get_by_text("None yet.")).to_be_visible()
    await phone.goto(url)
    await expect(phone.get_by_text("show a new one in Settings → Phone")).to_be_visible()


@pytest.mark.full
async def test_loopback_is_explained_and_a_code_ends_with_its_time_or_its_dialog(crew, page_for):
    desktop = await page_for(await crew.person("maya"), None)
    await desktop.clock.install()
    await desktop.goto("/settings?tab=phone")
    await expect(desktop.get_by_text("A phone cannot reach this server.")).to_be_visible()
    await expect(desktop.get_by_text(f"tailscale serve --bg {crew.port}")).to_be_visible()
    await expect(button(desktop, "Show QR code")).to_have_count(0)
    await assert_accessible(desktop)

    await crew.restart_server(public_url="https://crew.test")
    await desktop.reload()
    await button(desktop, "Show QR code").click()
    await expect(desktop.get_by_text("tailscale")).to_have_count(0)
    first = await scanned(desktop)
    await desktop.clock.fast_forward("02:01")
    await button(desktop, "Show a new code").click()
    second = await scanned(desktop)
    assert second != first and second.startswith("https://crew.test/welcome#")
    code = second.split("#")[1]
    assert await Browser(crew).status("session_preview", code=code) == 200
    async with desktop.expect_response("**/phone/cancel"):
        await desktop.keyboard.press("Escape")
    assert await Browser(crew).status("session_preview", code=code) == 404
