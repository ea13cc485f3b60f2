import asyncio
import base64
import shutil
from io import BytesIO
from urllib.parse import urlsplit

import zxingcpp
from PIL import Image
from playwright.async_api import expect

from crewroom.cli import programs
from tests.support.app_push import Fcm
from tests.support.browsers import Browser
from tests.web.browsing import assert_accessible, button, message
from tests.web.phone_app import IN_APP, MOBILE, NativeSide

CAMERA = """
const lens = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
const held = new Image();
window.holdUp = (picture) => { held.src = picture; };
setInterval(() => {
    lens.getContext("2d").fillRect(0, 0, 640, 480);
    if (held.naturalWidth) lens.getContext("2d").drawImage(held, 140, 60, 360, 360);
}, 100);
navigator.mediaDevices.getUserMedia = async () => (window.filming = lens.captureStream());
"""
WATCH_SOCKET = """
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        window.socketClosed = new Promise((done) => this.addEventListener("close", () => setTimeout(done)));
    }
};
"""


async def hold_up(page, text):
    picture, code = BytesIO(), zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode)
    pixels = memoryview(code.to_image(scale=6))
    Image.frombytes("L", pixels.shape[::-1], bytes(pixels)).save(picture, "PNG")
    await page.evaluate("holdUp", f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}")


async def first_screen(new_page, crew, **options):
    """The names under .test lead to `crew`, and any other nowhere."""
    node = shutil.which("node", path=await asyncio.to_thread(programs.path_with_node))
    build = await asyncio.create_subprocess_exec(node, "scripts/build.js", cwd=MOBILE)
    assert await build.wait() == 0

    async def get(options):
        url = urlsplit(options["url"])
        if not url.netloc.endswith(".test"):
            raise ConnectionError("Unable to resolve host")
        answer = await crew.http.get(url.path, headers={"host": url.netloc})
        return {"status": answer.status_code, "data": answer.text}

    page = await new_page("https://localhost", **IN_APP | options)
    await page.route(
        "**", lambda route: route.fulfill(path=MOBILE / "www" / route.request.url.split("/")[-1])
    )
    answers = {"Server.state": {"origin": "https://old.example", "failed": True}, "Server.open": {}}
    native = await NativeSide(page, answers | {"CapacitorHttp.get": get, "App.minimizeApp": {}}).attach()
    await page.add_init_script(f"{{{CAMERA}}}")
    await page.goto("/index.html")
    return page, native


async def test_the_first_screen_says_what_is_wrong_with_an_address_and_scans_a_code(crew, new_page):
    await crew.restart_server(public_url="https://crew.test")
    await crew.person("maya")
    page, native = await first_screen(new_page, crew)
    await expect(page.get_by_role("alert")).to_contain_text("old.example cannot be reached")
    await expect(button(page, "Try old.example again")).to_be_visible()
    await assert_accessible(page)
    for typed, said in [
        ("javascript://crew.test/%0aalert(1)", "not a server’s address"),
        ("http://192.168.1.20:7420", "needs HTTPS"),
        ("crew.test@other.test", "not a server’s address"),
        ("127.0.0.1:7420", "is the phone itself"),
        ("gone.example", "gone.example cannot be reached"),
        ("other.test", "must set --public-url"),
    ]:
        await page.get_by_role("textbox").fill(typed)
        await button(page, "Connect").tap()
        await expect(page.get_by_role("alert")).to_contain_text(said)
    await page.get_by_role("textbox").fill(" Crew.test/board ")
    await button(page, "Connect").tap()
    assert await native.called("Server.open") == {"origin": "https://crew.test", "path": "/"}

    await button(page, "Scan the QR code").tap()
    await hold_up(page, "https://example.com/menu")
    await expect(page.get_by_role("status")).to_contain_text("not a code from Crewroom")
    url = (await (await Browser.of(crew, "maya")).call("phone_code"))["url"]
    await hold_up(page, url)
    opened = await native.called("Server.open")
    assert opened["origin"] + opened["path"] == url and url.split("#")[1] not in str(native.calls)
    assert not await page.evaluate("filming.active")


async def test_in_the_app_a_push_is_registered_its_tap_opens_the_room_and_back_goes_back(
    crew, launch, page_for
):
    google = Fcm(crew)
    await crew.restart_server(**await google.start())
    phones, permission = [google.phone()], {"receive": "prompt"}

    async def allow(_):
        permission["receive"] = "granted"

    async def register(_):
        await native.emit("PushNotifications.registration", {"value": phones[-1].token})

    page = await page_for(launch.maya, None, **IN_APP)
    push = {"checkPermissions": permission, "requestPermissions": allow, "register": register}
    push |= {"createChannel": {}, "getDeliveredNotifications": {"notifications": []}}
    answers = {f"PushNotifications.{method}": answer for method, answer in push.items()}
    answers |= {
        "Server.state": {"canPush": True},
        "Server.choose": {},
        "App.minimizeApp": {},
        "SystemBars.setStyle": {},
    }
    native = await NativeSide(page, answers).attach()
    await page.add_init_script(WATCH_SOCKET)
    await page.goto("/settings?tab=notifications")
    await page.get_by_role("switch", name="Notify me on this device").tap()
    await expect(page.get_by_text("Not notified yet")).to_be_visible()

    # The service gives it another token while it is in the background.
    phones.append(google.phone())
    async with page.expect_response("**/push/subscribe"):
        await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await launch.post(launch.ben, "@maya ready to ship?")
    sent = await phones[-1].next()
    channel = await native.called("PushNotifications.createChannel")
    assert sent["android"]["notification"]["channel_id"] == channel["id"]
    await native.emit(
        "PushNotifications.pushNotificationActionPerformed", {"notification": {"data": sent["data"]}}
    )
    await expect(message(page, "ready to ship?")).to_be_visible()

    await native.emit("App.backButton", {"canGoBack": True})
    await page.get_by_role("tab", name="Phone").tap()
    await button(page, "Change server").tap()
    await expect(page.get_by_role("dialog")).to_be_visible()
    await native.emit("App.backButton", {"canGoBack": False})
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert "App.minimizeApp" not in dict(native.calls)
    await native.emit("App.backButton", {"canGoBack": False})
    await native.called("App.minimizeApp")

    async def answer_after_the_socket_has_closed(route):
        answer = await route.fetch()
        await page.evaluate("socketClosed")
        await route.fulfill(response=answer)

    loads = []
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request.url))
    await page.route("**/session/end", answer_after_the_socket_has_closed)
    await button(page, "Change server").tap()
    await button(page, "Sign out and change").tap()
    await native.called("Server.choose")
    assert (await launch.maya.call("push_get"))["devices"] == []
    assert loads == []
