"""An agent on a vendor's real engine."""

from tests.support.model_server import calls, runs
from tests.support.vendor_engines import MODELS, vendor_environment


class Office:
    """Maya and the agent @scout, in a room that has a working folder."""

    def __init__(self, crew, engine):
        self.crew, self.engine, self.model = crew, engine, MODELS[engine]
        self.home, self.folder = crew.folder / "user", crew.folder / "Maya's code"
        self.environment = vendor_environment(self.home, crew.model.url)
        self.requests = crew.model.requests

    async def open(self):
        self.folder.mkdir()
        await self.crew.start_computer(self.environment)
        self.maya = await self.crew.person("maya")
        await self.maya.call(
            "agent_create", handle="scout", engine=self.engine, model=self.model, persona="You love maps."
        )
        self.room = await self.maya.room("launch", "scout")
        await self.maya.call("room_folder", room=self.room, folder=str(self.folder))

    async def post(self, text, *script, **args):
        self.crew.model.script(self.model, script)
        return await self.maya.post(self.room, f"@scout {text}", **args)

    async def ask(self, text, *script, **args):
        """Return the record of the turn, which must end in an answer."""
        receipt = await self.maya.until_receipt(await self.post(text, *script, **args), "answered")
        return await self.maya.call("turn_get", turn=receipt["turn"])

    async def decide(self, decision):
        approval = await self.maya.until_approval()
        await self.maya.call("approval_decide", approval=approval["id"], decision=decision)
        return approval

    async def answers(self):
        messages = await self.maya.read(self.room)
        return [each["text"] for each in messages if each["author"] == "scout" and not each["notice"]]

    async def ledger(self, **args):
        summary = await self.maya.call("ledger_summary", **args)
        return summary["calls"], summary["input_tokens"], summary["output_tokens"]


def writes(engine, path, text):
    if engine == "claude":
        return calls("Write", file_path=str(path), content=text)
    return runs(f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\nEND")
