"""3D avatars in Chromium, judged by the pixels that are drawn."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.model_server import calls, says
from tests.support.puppets import imported, motion, puppet
from tests.web.browsing import PHONE, assert_accessible, button, say

MOVING = {"reduced_motion": "no-preference"}
# Notes, for every frame that is drawn, where the red right hand and the green left one are, as shares of the
# canvas from its top left. `shirt` counts the texture's blue pixels, and `dark` those of hair and face.
WATCH = """(() => {
    const frames = (window.drawn = []);
    const copy = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    function note(canvas) {
        const { width, height } = Object.assign(copy.canvas, { width: canvas.width, height: canvas.height });
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        const found = { right: [], left: [], shirt: [], dark: [] };
        for (let at = 0; at < width * height; at++) {
            const [r, g, b, a] = data.subarray(at * 4, at * 4 + 4);
            const part = r > 4 * (g + b + 9) ? "right" : g > 4 * (r + b + 9) ? "left"
                : b > 200 && r < 90 ? "shirt" : r + g + b < 170 && "dark";
            if (part && a === 255) found[part].push(at);
        }
        const mean = (all, of) => all.reduce((sum, at) => sum + of(at), 0) / all.length;
        const middle = (all) =>
            ({ x: mean(all, (at) => at % width) / width, y: mean(all, (at) => at / width) / height });
        const { right, left, shirt, dark } = found;
        const digest = data.reduce((sum, value) => (sum * 31 + value) | 0);
        const counts = { shirt: shirt.length, dark: dark.length };
        frames.push({ right: middle(right), left: middle(left), ...counts, digest });
    }
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
        clear.call(this, mask);
        queueMicrotask(() => note(this.canvas));
    };
})()"""
UP, DOWN = "< 0.35", "> 0.5"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def panel(page):
    return page.get_by_role("region", name="3D avatar", exact=True)


async def watched(page_for, person, path, **options):
    page = await page_for(person, None, **options)
    await page.context.add_init_script(WATCH)
    await page.goto(path)
    return page


async def until_drawn(page, condition="true"):
    """Returns the first frame since the last look of which this holds."""
    look = f"() => window.drawn.splice(0).find((frame) => {condition})"
    return await (await page.wait_for_function(look)).json_value()


async def is_drawing(page):
    """Frames are 30 to a second, so several turns of the browser's own must bring one."""
    await page.evaluate(f"{TWO_FRAMES}.then(() => window.drawn.splice(0)).then(() => null)")
    for _ in range(3):
        await page.evaluate(TWO_FRAMES)
    return await page.evaluate("window.drawn.length > 0")


def at_rest(frame):
    """Facing us, with its arms down and its texture on."""
    right, left = frame["right"], frame["left"]
    return right["y"] > 0.5 < left["y"] and 0.2 < right["x"] < 0.5 < left["x"] < 0.8 and frame["shirt"] > 100


async def test_an_agents_wave_moves_the_arm_of_either_version(crew, page_for):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout")
    dm = await maya.direct("scout")
    for version in (1, 0):
        await imported(maya, puppet(version), name=f"v{version}")
    page, fetched = await page_for(maya, None, **MOVING), []
    page.on("request", lambda request: fetched.append(request.url))
    await page.context.add_init_script(WATCH)
    await page.goto(f"/rooms/{dm}?details=about")
    choice = page.get_by_role("combobox", name="3D avatar")
    await expect(choice).to_be_enabled()
    await expect(panel(page)).to_have_count(0)
    assert not [url for url in fetched if re.search("/stage-|/RoomFigure-|/figures/", url)]

    for name in ("v1", "v0"):
        await choice.select_option(label=name)
        await expect(page.get_by_role("img", name=f"{name}, a 3D avatar")).to_have_attribute(
            "aria-busy", "false"
        )
        await page.evaluate("void window.drawn.splice(0)")
        assert at_rest(await until_drawn(page))
        crew.model.script("scout", [calls("figure_play", motion="wave"), says("[pass]")])
        await say(page, f"wave, {name}")
        waving = await until_drawn(page, f"frame.right.y {UP}")
        assert waving["right"]["x"] < 0.5 and waving["left"]["y"] > 0.5
    await until_drawn(page, f"frame.right.y {DOWN}")
    assert [url for url in fetched if "/stage-" in url]
    assert all(url.removeprefix("blob:").startswith(crew.url) for url in fetched)

    assert await is_drawing(page)
    await page.evaluate("void Object.defineProperty(document, 'hidden', { value: true })")
    assert not await is_drawing(page)


async def test_a_person_imports_tries_and_places_a_figure(crew, page_for):
    maya = await crew.person("maya")
    room = await maya.room("stage")
    page = await watched(page_for, maya, "/settings?tab=figures")

    async def pick(files):
        chosen = [{"name": name, "mimeType": "", "buffer": bytes(each)} for name, each in files.items()]
        await page.locator("input[type=file]").set_input_files(chosen)

    await pick({"cut.vrm": bytes(puppet())[:999], "hail.vrma": motion()})
    await expect(page.get_by_role("alert")).to_contain_text("cut.vrm: This file is damaged: it is cut off")
    await expect(button(page, "Delete hail")).to_be_enabled()
    await expect(button(page, "Import")).to_be_enabled()
    await pick({"pip.vrm": puppet(0, title="<b>Pip</b>")})
    preview = page.get_by_role("dialog", name="<b>Pip</b>")
    await expect(preview).to_contain_text(re.compile("Ada Maker.*CC BY NC.*Only its author"))
    assert at_rest(await until_drawn(page))
    # With reduced motion, nothing moves by itself.
    assert not await is_drawing(page)
    await button(preview, "hail").click()
    assert (await until_drawn(page, f"frame.left.y {UP}"))["left"]["x"] > 0.5
    await assert_accessible(page)

    await maya.call("room_figure", room=room, figure="<b>Pip</b>")
    await page.goto(f"/rooms/{room}")
    await expect(panel(page)).to_contain_text("by Ada Maker")
    before = await panel(page).bounding_box()
    await panel(page).get_by_role("button", name="Move").press("Shift+ArrowLeft")
    await panel(page).get_by_role("button", name="Resize").press("ArrowDown")
    await panel(page).get_by_role("img").hover()
    await page.mouse.down()
    await page.mouse.move(before["x"] - 64 + before["width"] / 2, 2_000)
    await page.mouse.up()
    after = await panel(page).bounding_box()
    assert (after["x"], after["height"]) == pytest.approx((before["x"] - 64, before["height"] + 16), abs=1)
    assert before["y"] < after["y"] <= 800 - after["height"]
    await assert_accessible(page)
    await button(panel(page), "Hide the 3D avatar").click()
    await expect(page.locator("canvas")).to_have_count(0)
    await button(page, "3D avatar").click()
    assert await panel(page).bounding_box() == after


@pytest.mark.full
async def test_it_talks_while_its_agent_streams(crew, page_for):
    maya, finish = await crew.person("maya"), asyncio.Event()
    await crew.agent(maya, "scout", [says("Let me tell you all about it.").pausing_until(finish)])
    dm = await maya.direct("scout")
    await maya.call("room_figure", room=dm, figure=(await imported(maya, puppet()))["id"])
    page = await watched(page_for, maya, f"/rooms/{dm}")
    silent = await until_drawn(page)
    await maya.post(dm, "tell me")
    await until_drawn(page, f"frame.dark > {silent['dark'] + 8}")
    assert len(await maya.read(dm)) == 1
    finish.set()
    await until_drawn(page, f"frame.dark === {silent['dark']}")


@pytest.mark.full
@pytest.mark.parametrize("version", [0, 1])
async def test_toon_materials_are_drawn_and_every_gesture_moves_something(crew, page_for, version):
    maya = await crew.person("maya")
    room, model = await maya.room("stage"), await imported(maya, puppet(version, toon=True))
    await maya.call("room_figure", room=room, figure=model["id"])
    page = await watched(page_for, maya, f"/rooms/{room}")
    seen = [(await until_drawn(page, f"frame.right.y {DOWN}"))["digest"]]
    # With reduced motion each is one still picture, which only its gesture can bring.
    for gesture in model["motions"]:
        await maya.call("figure_play", room=room, motion=gesture)
        seen.append((await until_drawn(page, f"!{seen}.includes(frame.digest)"))["digest"])


async def test_the_page_fetches_no_address_even_if_the_server_let_one_through(crew, page_for):
    maya = await crew.person("maya")
    room, model = await maya.room("stage"), await imported(maya, puppet())
    await maya.call("room_figure", room=room, figure=model["id"])
    # On the app's own server, so that the loader has to stop it: the page's policy would not.
    texture, data = puppet(), puppet()
    texture.json["images"][0] = {"uri": f"{crew.url}/prying.png"}
    data.json["buffers"][0]["uri"] = f"{crew.url}/prying.bin"
    page, fetched, served = await page_for(maya, None), [], [texture, data]
    page.on("request", lambda request: fetched.append(request.url))
    await page.route("**/api/v1/figures/*", lambda route: route.fulfill(body=bytes(served.pop())))
    await page.goto(f"/rooms/{room}")
    await expect(panel(page).get_by_role("alert")).to_contain_text("never fetched")
    await button(panel(page), "Try again").click()
    await expect(panel(page).get_by_role("img")).to_have_attribute("aria-busy", "false")
    assert not served and not [url for url in fetched if "prying" in url]


async def test_a_phone_waits_to_be_asked_and_says_when_it_has_no_webgl(crew, page_for):
    maya = await crew.person("maya")
    room = await maya.room("stage")
    await maya.call("room_figure", room=room, figure=(await imported(maya, puppet()))["id"])
    page, fetched = await page_for(maya, None, locale="zh-CN", **PHONE), []
    page.on("request", lambda request: fetched.append(request.url))
    await page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    await page.goto(f"/rooms/{room}")
    await expect(button(page, "虚拟形象")).to_have_attribute("aria-pressed", "false")
    await button(page, "虚拟形象").tap()
    await expect(page.get_by_role("region", name="虚拟形象")).to_contain_text("没有虚拟形象所需的 WebGL 2")
    assert not [url for url in fetched if "/stage-" in url]
