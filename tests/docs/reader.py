"""Someone who has what the manual's examples assume, and types them."""

import asyncio
import json
import re
import subprocess
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.crew import eventually
from tests.support.manual import Block, page
from tests.support.model_server import ScriptedModel, calls, says
from tests.support.repos import CHECK, Repo
from tests.support.up import CREWROOM, PATIENCE, Up


@dataclass(frozen=True)
class Example:
    blocks: list[Block]
    run: object

    def __str__(self):
        return self.run.__name__


class Examples(list):
    def of(self, name, *holding):
        """Claims a page's blocks, each by some of its words. The function gets the reader, and then those."""

        def claim(run):
            self.append(Example([page(f"docs/{name}").block(words) for words in holding], run))

        return claim


class Reader:
    """Maya, the owner of `acme`, in the folder of her project `shop`."""

    def __init__(self, up, model):
        self.up, self.model = up, model
        self.home = Path(up.env["HOME"])
        self.repo = Repo.create(self.home / "shop")
        (up.folder / "bin").mkdir()
        (up.folder / "bin/crewroom").symlink_to(CREWROOM)
        up.env["PATH"] = f"{up.folder / 'bin'}:{up.env['PATH']}"
        up.env |= {"CREWROOM_PORT": str(up.port), "CREWROOM_NO_BROWSER": "true"}
        (self.home / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\n")

    @classmethod
    @asynccontextmanager
    async def arriving(cls, folder):
        """Nothing runs yet."""
        async with ScriptedModel() as model:
            with Up(folder) as up:
                yield cls(up, model)

    async def start(self):
        await asyncio.to_thread(self.up.start)
        self.up.env["CREWROOM_TOKEN"] = await asyncio.to_thread(self.up.token)
        # The first run in a browser makes this room.
        await self.call("room_create", name="general")

    async def hire(self):
        """The agent `scout`, and the project."""

        async def is_online():
            return any(each["online"] for each in (await self.call("computer_list"))["computers"])

        await eventually(is_online)
        await self.call("provider_create", name="api", api="openai-chat", base_url=f"{self.model.url}/v1")
        await self.call("agent_create", handle="scout", engine="managed", model="api/scout")
        await self.call("project_create", name="shop", path=str(self.repo.path), branch="main", check=CHECK)

    async def post(self, verb, /, **arguments):
        return await asyncio.to_thread(self.up.post, self.up.env["CREWROOM_TOKEN"], verb, **arguments)

    async def call(self, verb, /, **arguments):
        response = await self.post(verb, **arguments)
        assert response.is_success, response.text
        return response.json()

    async def has_scout_call(self, tool, **arguments):
        """What the tool answers."""
        self.model.script(
            "scout", lambda asked: calls(tool, **arguments) if "Now!" in asked.last else says("Done.")
        )
        before = len(self.model.requests)
        await self.call("crew_ask", agent="scout", text="Now!")
        return (await self.model.until_asked(before + 2)).last

    def script(self, block, swaps=None):
        """The block's commands, with the reader's own values where it has placeholders."""
        text = block.text
        if block.language == "console":
            text = "\n".join(re.findall(r"(?m)^\$ (.*)", text))
        for placeholder, value in (swaps or {}).items():
            assert placeholder in text, f"{block} has no {placeholder!r}"
            text = text.replace(placeholder, str(value))
        return text.replace("http://127.0.0.1:7420", self.up.url)

    async def types(self, block, swaps=None, status=0, **variables):
        """Returns all that the commands print."""
        done = await asyncio.to_thread(
            subprocess.run,
            ["bash", "-e", "-o", "pipefail", "-c", self.script(block, swaps)],
            cwd=self.repo.path,
            env=self.up.env | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=4 * PATIENCE,
        )
        assert done.returncode == status, f"{block}:\n{done.stdout}"
        return done.stdout

    @asynccontextmanager
    async def leaves_running(self, block, swaps=None, until="healthy", **variables):
        """A second terminal, for a block whose last command goes on until Ctrl-C."""
        with Up(self.up.folder / "terminal", program="bash", env=self.up.env | variables) as terminal:
            terminal.port = self.up.port
            # With a trap, the shell waits for the command to stop.
            terminal.spawn("-ec", f"trap : TERM\n{self.script(block, swaps)}")

            def is_ready():
                assert terminal.process.poll() is None, f"{block}:\n{terminal.stdout}{terminal.stderr}"
                return terminal.is_healthy() if until == "healthy" else until in terminal.stdout

            await eventually(is_ready, 4 * PATIENCE)
            yield terminal


def data(block):
    return json.loads(block.text)


def shape_fits(shown, real):
    """The real answer has every field that the example shows, with the same type."""
    if isinstance(shown, dict):
        return all(key in real and shape_fits(value, real[key]) for key, value in shown.items())
    if isinstance(shown, list):
        return all(shape_fits(shown[0], each) for each in real)
    return type(shown) is type(real)
