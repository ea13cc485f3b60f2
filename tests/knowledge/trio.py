"""An agent on each engine."""

import asyncio
import json

from tests.support.model_server import says
from tests.support.repos import new_project
from tests.support.vendor_engines import MODELS, vendor_environment

ENGINES = {"managed": "managed"} | MODELS


class Trio:
    """One agent on each engine, named after it, and each in a room of its own that is bound to the shop."""

    async def open(self, crew):
        self.crew, self.maya = crew, await crew.person("maya")
        await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
        await crew.agent(self.maya, "managed")
        for name in ("shop", "blog"):
            await new_project(crew, self.maya, name)
        self.rooms = {}
        for engine, model in ENGINES.items():
            if engine != "managed":
                await self.maya.call("agent_create", handle=engine, engine=engine, model=model)
            crew.model.script(model, lambda _: says("Noted."))
            self.rooms[engine] = await self.maya.room(f"with-{engine}", engine)
            await self.maya.call("room_project", room=self.rooms[engine], project="shop")
        return self

    async def ask(self, text):
        """The whole of each engine's last request, as JSON."""
        asked = [self.maya.ask(room, f"@{engine} {text}") for engine, room in self.rooms.items()]
        self.receipts = await asyncio.gather(*asked)
        assert {receipt["state"] for receipt in self.receipts} == {"answered"}
        return [json.dumps(self.crew.model.requests_to(model)[-1].body) for model in ENGINES.values()]
