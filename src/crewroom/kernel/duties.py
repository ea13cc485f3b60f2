"""Work that is due at a time, and that one node at a time does under a lease."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NoReturn

from crewroom.kernel import events
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.events import Event, EventType
from crewroom.kernel.shapes import Done

DUTIES_MOVED = EventType("duties.moved", Done, passing=True, internal=True)

_BATCH = 200
_LOOK_ANYWAY_SECONDS = 5


class LeaseLost(Exception):
    """The duty was called off, or another node has it now."""


@dataclass(frozen=True, slots=True)
class Duty:
    node: Node
    workspace: str
    kind: str
    subject: str
    fence: str

    @asynccontextmanager
    async def change(self) -> AsyncIterator[Change]:
        """A transaction that a late holder cannot open."""
        async with self.node.change(self.workspace) as change:
            if not await change.db.fetchval(
                "SELECT true FROM duties WHERE fence = $1 FOR KEY SHARE", self.fence
            ):
                raise LeaseLost
            yield change

    async def follow_log(self, take: Callable[[Change, list[Event]], Awaitable[None]]) -> NoReturn:
        """Hand over each event since the duty was first scheduled. The cursor commits with `take`."""
        assert self.kind in _FOLLOWERS, (
            "Its handler must say `follows_log`, or retention would not wait for it."
        )
        rung = asyncio.Event()

        def hear(workspace: str, signal: Event | None) -> None:
            if workspace == self.workspace and signal is None:
                rung.set()

        with self.node.doorbell.listening(hear):
            while True:
                rung.clear()
                if await self._take_batch(take) < _BATCH:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LOOK_ANYWAY_SECONDS):
                            await rung.wait()

    async def _take_batch(self, take: Callable[[Change, list[Event]], Awaitable[None]]) -> int:
        async with self.change() as change:
            cursor = await change.db.fetchval("SELECT cursor FROM duties WHERE fence = $1", self.fence)
            if batch := await events.read(change.db, cursor, _BATCH):
                await take(change, batch)
                await change.db.execute(
                    "UPDATE duties SET cursor = $2 WHERE fence = $1", self.fence, batch[-1].cursor
                )
        return len(batch)


Handler = Callable[[Duty], Awaitable[datetime | None]]
HANDLERS: dict[str, Handler] = {}
_FOLLOWERS: set[str] = set()


def handler(kind: str, *, follows_log: bool = False) -> Callable[[Handler], Handler]:
    """Register what does a kind of duty. It returns when it is next due, or None if it is done.

    It may run early or twice, so it reads from its own tables what is due. It may also run for ever.
    """

    def register(run: Handler) -> Handler:
        HANDLERS[kind] = run
        if follows_log:
            _FOLLOWERS.add(kind)
        return run

    return register


async def schedule(change: Change, kind: str, subject: str = "", *, at: datetime | None = None) -> None:
    """Have it run no later than `at`, which is now by default. If it is running, it runs again."""
    await change.db.execute(
        """
        INSERT INTO duties AS old (kind, subject, due_at, cursor)
        VALUES ($1, $2, coalesce($3, now()), coalesce((SELECT last FROM event_counters), 0))
        ON CONFLICT (workspace_id, kind, subject) DO UPDATE SET due_at = least(old.due_at, excluded.due_at)
        """,
        *(kind, subject, at),
    )
    await change.emit(DUTIES_MOVED, Done())


async def call_off(change: Change, kind: str, subject: str = "") -> None:
    """Forget it, with its cursor. If it is running, it is stopped."""
    await change.db.execute("DELETE FROM duties WHERE (kind, subject) = ($1, $2)", kind, subject)
    await change.emit(DUTIES_MOVED, Done())


async def followers_cursors(change: Change) -> list[int]:
    """How far each duty that follows the log has read. A kind that only a newer node knows may be one."""
    rows = await change.db.fetch(
        "SELECT cursor FROM duties WHERE kind <> ALL ($1)", HANDLERS.keys() - _FOLLOWERS
    )
    return [row["cursor"] for row in rows]
