"""Tells every node that a workspace's log grew, and carries passing signals.

It is only a doorbell: listeners also look by themselves now and then, so a lost ring costs a delay.
Nodes meet through the database. They ring through Valkey while all of them reach it, and else with NOTIFY.
"""

import asyncio
import json
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from cryptography.fernet import InvalidToken

from crewroom.kernel.events import EVENT_TYPES, Event
from crewroom.kernel.ids import new_id
from crewroom.kernel.lines import Line, PostgresLine
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.kernel.unsent_rings import UnsentRings

Listener = Callable[[str, Event | None], None]
"""Called with a workspace, and either a passing signal or None for "the log grew"."""

_GREET_SECONDS = 10
_FORGET_SECONDS = 35
# NOTIFY takes a lock on every commit's path, so a busy node gathers its rings.
_GATHER_SECONDS = 0.005
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Peer:
    greeted_at: float
    on_valkey: bool


class Doorbell:
    def __init__(self, settings: Settings, keys: Keys) -> None:
        self._keys, self._node = keys, new_id("node")
        self._postgres: Line = PostgresLine(settings.database_url)
        self._valkey: Line | None = None
        if settings.valkey_url:
            from crewroom.kernel.valkey_line import ValkeyLine

            self._valkey = ValkeyLine(settings.valkey_url, self._node)
        self._listeners: list[Listener] = []
        self._up: set[Line] = set()
        self._peers: dict[str, _Peer] = {}
        self._unsent = UnsentRings()
        self._heard: deque[str] = deque(maxlen=256)
        self._due = asyncio.Event()
        self._greet_at = 0.0

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def ring(self, workspace: str, signal: Event | None = None) -> None:
        self._deliver(workspace, signal)
        self._unsent.add(workspace, signal)
        if self._peers:
            self._due.set()

    @property
    def company(self) -> tuple[int, str]:
        """How many other nodes this one knows of, and what it rings them through."""
        return len(self._peers), self._lines()[0].name

    async def run(self) -> NoReturn:
        lines = [asyncio.create_task(self._keep(line)) for line in (self._postgres, self._valkey) if line]
        try:
            while True:
                self._due.clear()
                if time.monotonic() >= self._greet_at:
                    await self._greet()
                if await self._send_rings():
                    await asyncio.sleep(_GATHER_SECONDS)
                    continue
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._greet_at - time.monotonic()):
                        await self._due.wait()
        finally:
            try:
                await self._leave()
            finally:
                for task in lines:
                    task.cancel()
                await asyncio.wait(lines)

    async def _keep(self, line: Line) -> NoReturn:
        warned = False

        def connected() -> None:
            nonlocal warned
            if warned:
                _log.warning("The doorbell has %s again.", line.name)
            warned = False
            self._up.add(line)
            self._greet_soon()

        while True:
            try:
                await line.listen(self._hear, connected)
            except Exception as error:
                if not warned:
                    _log.warning("The doorbell cannot reach %s (%r), and will keep trying.", line.name, error)
                warned = True
            if line in self._up:
                self._up.remove(line)
                self._greet_soon()
            await asyncio.sleep(1)

    def _greet_soon(self) -> None:
        self._greet_at = 0
        self._due.set()

    async def _greet(self) -> None:
        now = time.monotonic()
        self._greet_at = now + _GREET_SECONDS
        if self._postgres in self._up:
            self._peers = {
                node: peer for node, peer in self._peers.items() if now - peer.greeted_at < _FORGET_SECONDS
            }
        if not (self._peers and self._up):
            self._unsent.drop_stale()
        await self._send([self._postgres], knows=list(self._peers), on_valkey=self._valkey in self._up)

    async def _leave(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._send_rings()
                if self._peers:
                    await self._send([self._postgres], leaves=True)

    def _lines(self) -> list[Line]:
        if self._valkey in self._up and self._valkey and all(peer.on_valkey for peer in self._peers.values()):
            return [self._valkey, self._postgres]
        return [self._postgres]

    async def _send_rings(self) -> bool:
        lines = self._lines()
        if not self._peers or self._up.isdisjoint(lines) or not (rings := self._unsent.take()):
            return False
        await self._send(
            lines,
            rings=[
                (workspace, signal and (signal.type, signal.data, signal.room, signal.only_for))
                for workspace, signal in rings
            ],
        )
        return True

    async def _send(self, lines: list[Line], **content: Any) -> None:
        # Signals hold private text, such as what an agent is writing.
        plain = json.dumps({"id": new_id("ring"), "node": self._node, **content}, ensure_ascii=False)
        frame = self._keys.seal(plain.encode(errors="replace")).decode()
        for line in lines:
            if line in self._up and await line.send(frame, list(self._peers)):
                return

    def _hear(self, frame: str) -> None:
        try:
            said = json.loads(self._keys.unseal(frame.encode()))
        except (InvalidToken, ValueError):
            return
        # What reached only some nodes through Valkey comes again through the database.
        if said["node"] == self._node or said["id"] in self._heard:
            return
        self._heard.append(said["id"])
        if "knows" in said:
            self._meet(said["node"], said["on_valkey"], knows_us=self._node in said["knows"])
        if "leaves" in said:
            self._peers.pop(said["node"], None)
        for workspace, signal in said.get("rings", ()):
            # During an upgrade, a newer node may send a kind that this one lacks.
            if signal is None or signal[0] in EVENT_TYPES:
                self._deliver(workspace, signal and Event(*signal))

    def _meet(self, node: str, on_valkey: bool, *, knows_us: bool) -> None:
        if not self._peers:
            # The rest goes out now, which covers the time in which the two did not know of each other.
            self._unsent.drop_stale()
        self._peers[node] = _Peer(time.monotonic(), on_valkey)
        self._due.set()
        if not knows_us:
            self._greet_soon()

    def _deliver(self, workspace: str, signal: Event | None) -> None:
        for listener in tuple(self._listeners):
            listener(workspace, signal)
