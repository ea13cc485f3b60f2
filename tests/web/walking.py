"""The demo's pages, and a walk through them."""

import asyncio
import re
from pathlib import Path
from urllib.parse import urlsplit

from crewroom.cli.demo.lore import SPECIFICATION
from tests.support.up import PATIENCE, until
from tests.web.browsing import PHONE, inaccessible
from tests.web.layout import too_small, too_wide

SOURCE = Path(__file__).parents[2] / "web/src"
SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 740}}

# The browser is idle only once the app has drawn all that it has. After a key, it may never say so.
AT_REST = """async () => {
    await new Promise(requestAnimationFrame);
    await new Promise((idle) => requestIdleCallback(idle, { timeout: 500 }));
    return !!document.querySelector("h1") && !document.querySelector("[role=status] > .animate-spin");
}"""


def named_in(file, constant):
    return re.findall(r'"(\w+)"', re.search(rf"{constant} = \[[^]]+", (SOURCE / file).read_text("utf-8"))[0])


def for_members(maya):
    def with_each(address, file, constant):
        return [address + each for each in named_in(f"features/{file}.ts", constant)]

    maya.sits_through_the_opening()
    styling = maya.waits_for("Follow the system's dark mode", stage="ready")["id"]
    tip = maya.waits_for("Work out the tip")["id"]
    report = next(each for each in maya.messages() if each["notice"] and each["notice"]["code"] == "report")
    room = f"/rooms/{report['room']}"
    (mail,) = until(lambda: maya.call("mail_list")["threads"], "the customer's mail")
    document = maya.call("document_read", name=SPECIFICATION)["id"]
    return [
        "/",
        "/rooms",
        room,
        f"{room}?thread={report['thread'] or report['id']}",
        f"{room}?details=about",
        f"{room}?details=members",
        f"{room}?member=scout",
        f"{room}?turn={maya.call('turn_list')['turns'][0]['id']}",
        f"{room}?workbench=true",
        "/search?q=tip",
        "/needs-me",
        "/board",
        f"/tasks/{styling}",
        *with_each(f"/tasks/{tip}?view=", "task/address", "VIEWS"),
        f"/plans/{maya.call('plan_list')['plans'][0]['id']}",
        *with_each("/calendar?view=", "calendar/address", "VIEWS"),
        "/documents",
        f"/documents/{document}",
        *with_each(f"/documents/{document}?view=", "documents/address", "VIEWS"),
        "/mail",
        f"/mail/{mail['id']}",
        "/memory",
        "/agents",
        "/people",
        "/computers",
        "/projects",
        f"/projects?project={maya.call('project_list')['projects'][0]['id']}",
        "/usage",
        *with_each("/settings?tab=", "settings/tabs", "TABS"),
        *with_each("/admin?tab=", "admin/tabs", "TABS"),
        "/start",
        "/start?step=folder",
        "/consent",
    ]


class Walk:
    """Goes from page to page within the app, and gathers what is wrong with each."""

    def __init__(self, page, by_touch):
        self.page, self.by_touch = page, by_touch
        self.faults, self.pending, self.ended = [], set(), 0
        page.on("request", lambda request: self.pending.add(request))
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._end)

    def _end(self, request):
        self.pending.discard(request)
        self.ended += 1

    async def go(self, address):
        await self.page.evaluate("(address) => history.pushState({}, '', address)", address)
        await self.settle()

    async def settle(self):
        """What has just arrived may ask for more, so the page must twice be found with nothing new."""
        async with asyncio.timeout(PATIENCE):
            calm = 0
            while calm < 2:
                ended = self.ended
                rests = await self.page.evaluate(AT_REST)
                calm = calm + 1 if rests and not self.pending and self.ended == ended else 0

    async def check(self, address):
        await self.go(address)
        found = await inaccessible(self.page)
        found += [f"too wide: {each}" for each in await too_wide(self.page)]
        if self.by_touch:
            found += [f"too small: {each}" for each in await too_small(self.page)]
        if address != "/" and urlsplit(self.page.url).path != urlsplit(address).path:
            found.append(f"it led to {self.page.url}")
        self.faults += [f"{address} {each}" for each in found]
