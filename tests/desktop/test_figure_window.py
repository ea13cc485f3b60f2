"""A room's 3D avatar in the desktop app's own see-through window."""

from asyncio import to_thread

import pytest

from tests.support.puppets import COLOURS, imported, puppet
from tests.support.up import until

FIGURE = "/window/figure"


@pytest.mark.full
async def test_it_floats_waves_is_dragged_and_follows_the_room(crew, app):
    maya = await crew.person("maya")
    stage, _ = await maya.room("stage"), await maya.room("plain")
    await maya.call("room_figure", room=stage, figure=(await imported(maya, puppet()))["id"])
    link = await crew.sign_in_link(member="maya")

    def height_of_the_hand():
        left, top, width, height = app.screen.place(app.window(FIGURE))
        pixels = app.screen.picture().crop((left, top, left + width, top + height)).convert("RGB").tobytes()
        at = pixels.find(bytes(COLOURS["right"]) * 2)
        return 1 - at / len(pixels) if at > 0 else 0

    def opens():
        # With no graphics card, Chromium gives WebGL only when told to, and must compose in software.
        app.env["QTWEBENGINE_CHROMIUM_FLAGS"] += " --ignore-gpu-blocklist --disable-gpu-compositing"
        app.start("--url", link)
        app.click("stage")
        until(lambda: 0 < height_of_the_hand() < 0.55, "the figure at rest")
        assert app.evaluate("getComputedStyle(document.body).backgroundColor", FIGURE) == "rgba(0, 0, 0, 0)"
        assert app.evaluate("document.querySelectorAll('canvas').length") == 0

    def goes_on():
        until(lambda: height_of_the_hand() > 0.65, "the wave")
        until(lambda: 0 < height_of_the_hand() < 0.55, "the hand to come down, and leave no trail")
        screen, window = app.screen, app.window(FIGURE)
        left, *_ = screen.place(window)
        screen.xdotool("mousemove", "--window", window, 160, 240, "mousedown", 1)
        until(
            lambda: screen.xdotool("mousemove_relative", "--", -9, 0) or screen.place(window)[0] < left - 40
        )
        screen.xdotool("mouseup", 1)
        app.click("Resize: drag, or use the arrow keys", FIGURE)
        screen.xdotool("mousedown", 1)
        until(lambda: screen.xdotool("mousemove_relative", "--", -9, 0) or screen.place(window)[2] < 290)
        screen.xdotool("mouseup", 1)

        app.click("plain")
        until(lambda: not screen.windows("^3D avatar"), "it to go with its room")
        app.click("stage")
        app.click("Hide the 3D avatar", FIGURE)
        until(lambda: not screen.windows("^3D avatar"), "it to be hidden")
        pressed = "document.querySelector('[aria-label=\"3D avatar\"]').ariaPressed"
        assert app.evaluate(pressed) == "false"
        app.quit()

    await to_thread(opens)
    await maya.call("figure_play", room=stage, motion="wave")
    await to_thread(goes_on)
