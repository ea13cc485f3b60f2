import asyncio
import base64
import re

import pytest
from playwright.async_api import expect

from tests.support.crew import eventually
from tests.web.browsing import HAND_OVER, button, composer, history, message, say, sidebar_link, unsent, write


async def test_drafts_survive_a_reload_for_each_room_and_thread(launch, page_for):
    root = await launch.post(launch.ben, "Thoughts?")
    await launch.maya.call("room_create", name="other", members=[])
    maya = await page_for(launch.maya, f"{launch.path}?thread={root['id']}")
    reply = maya.get_by_role("textbox", name="Reply…")
    await reply.fill("half a reply")
    await composer(maya).fill("half a message")

    await maya.reload()
    await expect(reply).to_have_value("half a reply")
    await expect(composer(maya)).to_have_value("half a message")
    await sidebar_link(maya, "other").click()
    await expect(composer(maya)).to_have_value("")
    await expect(sidebar_link(maya, "launch").get_by_label("Has a draft")).to_be_visible()


@pytest.mark.full
async def test_messages_written_without_a_connection_arrive_once_and_in_order_after_a_reload(
    launch, page_for
):
    maya = await page_for(launch.maya, None)
    line = await Line.to(maya)
    await maya.goto(launch.path)
    await expect(maya.get_by_text("Welcome to #launch")).to_be_visible()
    await line.cut()

    async def store_it_and_lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await maya.route("**/chat/post", store_it_and_lose_the_answer)
    await maya.route("**/chat/read", lambda route: route.abort())
    for text in ("one", "two", "three"):
        await write(maya, text)
    await expect(unsent(maya)).to_contain_text(["one", "two", "three"])
    await expect(unsent(maya).first).to_contain_text("may have it already")
    assert await eventually(launch.texts) == ["one"]

    await maya.unroute_all(behavior="wait")
    line.mend()
    await maya.reload()
    await expect(history(maya).get_by_role("article", name="Maya Chen")).to_contain_text(
        ["one", "two", "three"]
    )
    await expect(history(maya).get_by_role("article")).to_have_count(3)
    assert await launch.texts() == ["one", "two", "three"]


async def test_a_tab_that_was_cut_off_ends_up_equal_to_a_fresh_one(launch, page_for):
    kept, doomed = await launch.post(launch.ben, "kept"), await launch.post(launch.ben, "doomed")
    maya = await page_for(launch.maya, None)
    line = await Line.to(maya)
    await maya.goto(launch.path)
    await expect(message(maya, "doomed")).to_be_visible()
    await say(maya, "back in a minute")
    await line.cut()
    await expect(maya.get_by_text("Reconnecting…")).to_be_visible()

    await launch.ben.call("chat_edit", message=kept["id"], text="kept, and edited")
    await launch.ben.call("chat_react", message=kept["id"], emoji="🎉")
    await launch.ben.call("chat_delete", message=doomed["id"])
    await launch.ben.call("room_update", room=launch.id, topic="Friday")
    await launch.ben.call("member_update", name="Benjamin")
    secret = await launch.ben.call("room_create", name="secret", members=["maya"], private=True)
    await launch.ben.call("chat_post", room=secret["id"], text="@maya psst")

    line.mend()
    await expect(maya.get_by_text("Reconnecting…")).to_be_hidden()
    await expect(sidebar_link(maya, "secret").get_by_label("1 mention")).to_be_visible()
    fresh = await page_for(launch.maya, launch.path)
    await expect(message(fresh, "kept, and edited")).to_be_visible()
    for part in ("navigation", "region"):
        assert await maya.get_by_role(part).inner_text() == await fresh.get_by_role(part).inner_text()
    await expect(maya.get_by_role("main")).to_contain_text("Friday")


async def test_a_refused_message_is_kept_with_its_reason(launch, page_for):
    maya = await page_for(launch.maya, launch.path)
    archived = asyncio.Event()

    async def hold(route):
        await archived.wait()
        await route.continue_()

    await maya.route("**/chat/post", hold)
    await write(maya, "worth keeping")
    await write(maya, "never mind")
    await launch.ben.call("room_update", room=launch.id, archived=True)
    archived.set()
    await expect(unsent(maya).get_by_role("alert")).to_contain_text(["#launch is archived"] * 2)

    await maya.reload()
    await button(message(maya, "never mind"), "Discard").click()
    await button(maya, "Bring it back").click()
    await expect(composer(maya)).to_be_visible()
    await button(maya, "Send again").click()
    await expect(unsent(maya)).to_have_count(0)
    assert await launch.texts() == ["worth keeping"]


PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


async def test_files_are_chosen_pasted_and_dropped_and_enter_waits_for_them(launch, page_for):
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, launch.path)
    entered = asyncio.Event()

    async def hold(route):
        await entered.wait()
        await route.continue_()

    async with maya.expect_file_chooser() as chooser:
        await button(maya, "Attach files").click()
    await (await chooser.value).set_files({"name": "dot.gif", "mimeType": "image/gif", "buffer": PIXEL})
    await composer(maya).evaluate(HAND_OVER, ["paste", "笔记.txt", "pasted"])
    await expect(
        maya.get_by_role("list", name="Attachments").get_by_text(re.compile(r"^\d+ B$"))
    ).to_have_count(2)
    await maya.route("**/files?name=*", hold)
    await history(maya).evaluate(HAND_OVER, ["drop", "evil.svg", "<svg onload='throw 1'/>"])
    await expect(maya.get_by_role("progressbar", name="Uploading")).to_be_visible()
    await write(maya, "three files")
    entered.set()

    files = message(ben, "three files")
    await expect(files.get_by_role("link", name="evil.svg")).to_be_visible()
    async with ben.expect_download() as download:
        await files.get_by_role("link", name="笔记.txt").click()
    assert (await (await download.value).path()).read_text() == "pasted"
    await button(files, "dot.gif").click()
    await expect(ben.get_by_role("dialog", name="dot.gif").get_by_role("img")).to_have_js_property(
        "naturalWidth", 1
    )


async def test_a_text_too_long_for_a_message_can_go_as_a_file(launch, page_for):
    maya = await page_for(launch.maya, launch.path)
    await write(maya, "log line " * 8000)
    await expect(maya.get_by_text("at most 64,000 characters")).to_be_visible()
    await button(maya, "Attach it as a file").click()
    await button(maya, "Send").click()
    await expect(message(maya, "message.txt")).to_contain_text("70.3 KB")


class Line:
    """The page's event socket, passed through to the server unless it is cut."""

    @classmethod
    async def to(cls, page):
        line = cls()
        line.is_cut, line.ends = False, []
        await page.route_web_socket(re.compile("/events"), line._opened)
        return line

    async def _opened(self, socket):
        if self.is_cut:
            await socket.close(code=1011)
        else:
            self.ends += [socket, socket.connect_to_server()]

    async def cut(self):
        self.is_cut = True
        while self.ends:
            await self.ends.pop().close(code=4000)

    def mend(self):
        self.is_cut = False
