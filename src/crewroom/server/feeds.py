"""Fans a workspace's events out to this node's sockets: read once, encoded once, filtered for each."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NoReturn

from crewroom.chat import rooms
from crewroom.kernel import events
from crewroom.kernel.batches import Batches
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.events import EVENT_TYPES, EVERY_WORKSPACE, Event
from crewroom.people import presence, tokens
from crewroom.people.shapes import (
    PRESENCE_CHANGED,
    PRESENCE_MOVED,
    PRESENCES_CHANGED,
    TOKENS_REVOKED,
    Presence,
    Presences,
)
from crewroom.server.log_pages import Frame, Page, page_after
from crewroom.server.subscribers import CURSOR_GONE, SIGNED_OUT, TOO_SLOW, Subscriber

_MOST_SIGNALS = 2_000
_LOOK_ANYWAY_SECONDS = 5
# Everyone is told of everyone, so without these two a crowd that arrives would cost its square in frames.
_MOST_PRESENCE_FRAMES = 2_000
_PRESENCE_REST_PER_SOCKET = 0.001
_REPLAYS_AT_ONCE = 2
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Arrival:
    """How things stood when a socket arrived."""

    member_id: str
    cursor: int
    online: frozenset[str]


class Feed:
    def __init__(self, node: Node, workspace: str, first: Arrival) -> None:
        self._node, self._workspace, self._online = node, workspace, first.online
        self.cursor = first.cursor
        """Of the last event that was handed out."""
        self.subscribers: set[Subscriber] = set()
        self._checked: set[Subscriber] = set()
        self._check_all_at = 0.0
        self._signals: deque[Event] = deque(maxlen=_MOST_SIGNALS)
        self._revoked = False
        self._rung, self._moved = asyncio.Event(), asyncio.Event()
        self._pages = Batches(self._read_page, most=10_000)
        self._replays = asyncio.Semaphore(_REPLAYS_AT_ONCE)
        self._tasks = [
            asyncio.create_task(_whenever(self._rung, self._forward)),
            asyncio.create_task(_whenever(self._moved, self._look_at_members)),
        ]

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def hear(self, signal: Event | None) -> None:
        if signal is None:
            self._rung.set()
        elif signal.type == PRESENCE_MOVED.name:
            self._moved.set()
        elif signal.type == TOKENS_REVOKED.name:
            self._revoked = True
            self._rung.set()
        elif not EVENT_TYPES[signal.type].internal:
            self._signals.append(signal)
            self._rung.set()

    def page_after(self, cursor: int) -> Awaitable[Page | None]:
        """Sockets that come back together mostly have the same cursor, and share one reading."""
        return self._pages.join(cursor, None)

    async def _read_page(self, cursor: int, sockets: list[None]) -> list[Page | None]:
        async with self._replays:
            return [await page_after(self._node, self._workspace, cursor)] * len(sockets)

    async def _forward(self) -> None:
        if self._revoked:
            self._revoked = False
            async with self._node.change(self._workspace) as change:
                await _sign_out_the_revoked(change, set(self.subscribers))
        page = await page_after(self._node, self._workspace, self.cursor)
        # Signals go first: streamed text that followed its own stored step would be shown twice.
        self._deliver(await self._take_signals())
        if page is None:
            await self._start_again()
            return
        self._deliver(page.frames)
        self.cursor = page.through
        if page.more:
            self._rung.set()

    async def _take_signals(self) -> list[Frame]:
        signals, readers = list(self._signals), {}
        self._signals.clear()
        if room_ids := {signal.room for signal in signals if signal.room}:
            async with self._node.change(self._workspace) as change:
                readers = await rooms.private_readers(change, room_ids)
        return [Frame.of(signal, readers.get(signal.room or "")) for signal in signals]

    async def _start_again(self) -> None:
        """The database was put back to an earlier time under this node."""
        async with self._node.change(self._workspace) as change:
            self.cursor = await events.last_cursor(change.db)
        for subscriber in self.subscribers:
            subscriber.close(CURSOR_GONE)

    def _deliver(self, frames: list[Frame]) -> None:
        for frame in frames:
            for_all, encoded = frame.only_for is None and frame.readers is None, frame.encoded()
            for subscriber in self.subscribers:
                if for_all or frame.is_for(subscriber.caller):
                    subscriber.push(frame, encoded)

    async def _look_at_members(self) -> None:
        here, now = set(self.subscribers), asyncio.get_running_loop().time()
        if now >= self._check_all_at:
            self._checked, self._check_all_at = set(), now + _LOOK_ANYWAY_SECONDS
        async with self._node.change(self._workspace) as change:
            await _sign_out_the_revoked(change, here - self._checked)
            online = await presence.online_handles(change)
        self._checked = here
        self._tell_of_presence(online)
        await asyncio.sleep(min(len(self.subscribers) * _PRESENCE_REST_PER_SOCKET, _LOOK_ANYWAY_SECONDS))

    def _tell_of_presence(self, online: frozenset[str]) -> None:
        changed, self._online = online ^ self._online, online
        if len(changed) > 1 and len(changed) * len(self.subscribers) > _MOST_PRESENCE_FRAMES:
            many = Presences(online=sorted(changed & online), offline=sorted(changed - online))
            self._deliver([Frame.of(Event(PRESENCES_CHANGED.name, many.model_dump_json()))])
            return
        for handle in changed:
            one = Presence(member=handle, online=handle in online)
            frame = Frame.of(Event(PRESENCE_CHANGED.name, one.model_dump_json()))
            encoded = frame.encoded()
            for subscriber in self.subscribers:
                if subscriber.caller.handle != handle:
                    subscriber.push(frame, encoded)


async def _whenever(rung: asyncio.Event, look: Callable[[], Awaitable[None]]) -> NoReturn:
    while True:
        rung.clear()
        try:
            await look()
        except Exception as error:
            _log.warning("Could not read the event log (%r), and will try again.", error)
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOK_ANYWAY_SECONDS):
                await rung.wait()


async def _sign_out_the_revoked(change: Change, subscribers: set[Subscriber]) -> None:
    if hashes := list({each.token_hash for each in subscribers}):
        valid = await tokens.still_valid(change, hashes)
        for subscriber in subscribers:
            if subscriber.token_hash not in valid:
                subscriber.close(SIGNED_OUT)


class Feeds:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._feeds: dict[str, Feed] = {}
        self._arrivals = Batches(self._look_up, most=1_000)
        self.dropped = 0
        """How many sockets were closed for being too slow."""

    @property
    def sockets(self) -> int:
        return sum(len(feed.subscribers) for feed in self._feeds.values())

    def hear(self, workspace: str, signal: Event | None) -> None:
        for feed in self._feeds.values() if workspace == EVERY_WORKSPACE else [self._feeds.get(workspace)]:
            if feed:
                feed.hear(signal)

    def arrival(self, subscriber: Subscriber) -> Awaitable[Arrival]:
        return self._arrivals.join(subscriber.caller.workspace, subscriber.caller.handle)

    async def _look_up(self, workspace: str, handles: list[str]) -> list[Arrival]:
        async with self._node.change(workspace) as change:
            rows = await change.db.fetch("SELECT handle, id FROM members WHERE handle = ANY ($1)", handles)
            cursor, online = await events.last_cursor(change.db), await presence.online_handles(change)
        ids = {row["handle"]: row["id"] for row in rows}
        return [Arrival(ids[handle], cursor, online) for handle in handles]

    @contextmanager
    def subscribed(self, subscriber: Subscriber, arrival: Arrival) -> Iterator[Feed]:
        workspace = subscriber.caller.workspace
        if workspace not in self._feeds:
            self._feeds[workspace] = Feed(self._node, workspace, arrival)
        feed = self._feeds[workspace]
        feed.subscribers.add(subscriber)
        try:
            yield feed
        finally:
            self.dropped += subscriber.closing.done() and subscriber.closing.result().code == TOO_SLOW.code
            feed.subscribers.remove(subscriber)
            if not feed.subscribers:
                self._feeds.pop(workspace).stop()
