"""A computer with a screen, a form on it, and an agent whose model the test plays one call at a time.

desk = await Desk(crew).open()
scout = await desk.agent()
tree = await scout.looks("tree")
await scout.acts("click", ref=tree.ref('push button "Save"'))
"""

import asyncio
import base64
import io
import json
import re
from pathlib import Path

from PIL import Image

from tests.support.crew import PATIENCE, eventually
from tests.support.model_server import calls, says
from tests.support.screen import GTK_PYTHON, Screen

SIGN = "^Desktop in use$"


class Shown:
    """What the product sent the model after a call."""

    def __init__(self, request):
        # Some APIs put a result that has a picture into JSON.
        self.request, self.text = request, re.sub(r'/9j/[\w+/=]+|\\(?=")', "", request.last)

    def ref(self, words):
        found = re.search(rf"\[(\w+)\] {re.escape(words)}", self.text)
        assert found, self.text
        return found[1]

    @property
    def refusal(self):
        found = re.search(r'"reason": ?"(\w+)"', self.text)
        return found and found[1]

    @property
    def picture(self):
        """The last one that came as an image, in any API's way of saying so."""
        as_image = r'(?:data:image/jpeg;base64,|"data": ")(/9j/[\w+/=]+)'
        return Image.open(
            io.BytesIO(base64.b64decode(re.findall(as_image, json.dumps(self.request.body))[-1]))
        )


class Puppet:
    def __init__(self, desk, handle, model):
        self.desk, self.handle, self.room, self.message = desk, handle, None, None
        self._requests, self._replies = asyncio.Queue(), asyncio.Queue()
        desk.crew.model.script(model, self._think)

    async def _think(self, request):
        self._requests.put_nowait(request)
        return await self._replies.get()

    async def wakes(self):
        """The turn's first request."""
        self._requests, self._replies = asyncio.Queue(), asyncio.Queue()
        self.room = self.room or await self.desk.maya.direct(self.handle)
        self.message = await self.desk.maya.post(self.room, "Fill in the order form")
        return (await self.shown()).request

    def replies(self, reply):
        self._replies.put_nowait(reply)

    def starts(self, tool, **arguments):
        self.replies(calls(tool, **arguments))

    async def shown(self):
        async with asyncio.timeout(PATIENCE):
            return Shown(await self._requests.get())

    async def looks(self, what, **arguments):
        self.starts("desktop_observe", what=what, **arguments)
        return await self.shown()

    async def tries(self, action, **arguments):
        self.starts("desktop_act", action=action, **arguments)
        return await self.shown()

    async def acts(self, action, **arguments):
        shown = await self.tries(action, **arguments)
        assert "Done: " in shown.text, shown.text
        return shown

    async def finishes(self):
        self.replies(says("Done."))
        return await self.desk.maya.until_receipt(self.message, "answered")


class Form:
    def __init__(self, folder, window):
        self.folder, self.window = folder, window

    @property
    def state(self):
        return json.loads((self.folder / "state.json").read_text())

    @property
    def saved(self):
        return json.loads((self.folder / "saved.json").read_text())


class Desk:
    def __init__(self, crew, size=(1280, 800)):
        self.crew, self.screen = crew, Screen(crew.folder / "screen", size)

    async def open(self, environment=None):
        await asyncio.to_thread(self.crew.extras.enter_context, self.screen)
        plain = {"HOME": str(self.crew.folder / "user"), "PATH": "/usr/bin:/bin"}
        starting = self.crew.start_computer((environment or plain) | self.screen.environment)
        self.form, _ = await asyncio.gather(self.show("Order form"), starting)
        # Before the screen goes, which would stop a turn that still has it.
        self.crew.extras.push_async_callback(self.crew.stop_computer)
        self.maya = await self.crew.person("maya")
        await self.maya.call("computer_update", desktop_control=True)
        return self

    async def show(self, title):
        (folder := self.crew.folder / title).mkdir()
        self.screen.start(
            GTK_PYTHON, "-W", "ignore", Path(__file__).with_name("order_form.py"), title, folder
        )
        await eventually((folder / "state.json").exists)
        window = await asyncio.to_thread(self.screen.window, re.escape(title))
        await eventually(lambda: self.screen.xdotool("getactivewindow") == window)
        return Form(folder, window)

    async def agent(self, handle="scout", autonomy="full", wake=True):
        await self.crew.agent(self.maya, handle, autonomy=autonomy)
        puppet = Puppet(self, handle, handle)
        if wake:
            await puppet.wakes()
        return puppet

    async def until_sign(self, shown):
        await eventually(lambda: bool(self.screen.windows(SIGN)) == shown)
