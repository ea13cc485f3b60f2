"""The model that a conversation last ran on, which a vendor's engine holds on to when it resumes."""

import asyncio
import contextlib

from crewroom.computer.engines.base import Setup


class LastModel:
    def __init__(self, setup: Setup) -> None:
        self.name = ""
        self._record = setup.state / "last-model"

    async def load(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.name = await asyncio.to_thread(self._record.read_text, "utf-8", errors="replace")

    async def note(self, name: str) -> None:
        if name != self.name:
            self.name = name
            await asyncio.to_thread(self._record.write_text, name, "utf-8", errors="replace")
