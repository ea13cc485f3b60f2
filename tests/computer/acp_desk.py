"""An agent on an ACP engine, real or a stand-in."""

import json
import sys
from pathlib import Path

from tests.support.model_server import calls
from tests.support.vendor_engines import ACP_MODELS, acp_environment


class Desk:
    """Maya's room with a working folder, and @scout, who must ask before anything that is not safe."""

    def __init__(self, crew, agent):
        self.crew, self.agent = crew, agent
        self.model = ACP_MODELS[agent].removeprefix("scripted/")
        self.home, self.folder = crew.folder / "user", crew.folder / "Maya's code"
        self.environment = acp_environment(self.home, crew.model.url)
        self.requests = crew.model.requests

    async def open(self):
        self.folder.mkdir()
        await self.crew.start_computer(self.environment)
        self.maya = await self.crew.person("maya")
        agent = {
            "engine": "acp",
            "command": self.agent,
            "model": ACP_MODELS[self.agent],
            "autonomy": "manual",
        }
        await self.maya.call("agent_create", handle="scout", persona="You love maps.", **agent)
        self.room = await self.maya.room("launch", "scout")
        await self.maya.call("room_folder", room=self.room, folder=str(self.folder))

    async def restart_with(self, environment):
        await self.crew.stop_computer()
        await self.crew.until_computer(online=False)
        await self.crew.start_computer(environment)

    def configure(self, **settings):
        name = {"gemini": ".gemini/settings.json", "opencode": ".config/opencode/opencode.json"}[self.agent]
        (self.home / name).write_text(json.dumps(json.loads((self.home / name).read_text()) | settings))

    async def post(self, text, *script, **args):
        self.crew.model.script(self.model, script)
        return await self.maya.post(self.room, f"@scout {text}", **args)

    async def turn_of(self, message, state="answered"):
        receipt = await self.maya.until_receipt(message, state)
        return await self.maya.call("turn_get", turn=receipt["turn"])

    async def ask(self, text, *script, **args):
        return await self.turn_of(await self.post(text, *script, **args))

    async def decide(self, decision):
        approval = await self.maya.until_approval()
        await self.maya.call("approval_decide", approval=approval["id"], decision=decision)
        return approval

    async def answers(self):
        return [text for author, text in await self.maya.lines(self.room) if author == "scout"]

    async def tokens(self):
        summary = await self.maya.call("ledger_summary")
        return summary["input_tokens"], summary["output_tokens"], summary["cache_read_tokens"]

    def posts(self, text):
        return calls("chat_post", room=self.room, text=text)

    def overtaken_by(self, text, reply):
        async def think(_):
            await self.maya.post(self.room, text)
            return reply

        return think

    def writes(self, path, content):
        if self.agent == "gemini":
            return calls("write_file", file_path=str(path), content=content)
        return calls("write", filePath=str(path), content=content)

    def reads(self, path):
        return calls("read_file", file_path=path) if self.agent == "gemini" else calls("read", filePath=path)


def install(home, name):
    program = home / ".local" / "bin" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f"#!{sys.executable} -IS\n{Path(__file__).with_name('acp_stand_in.py').read_text()}")
    program.chmod(0o755)
