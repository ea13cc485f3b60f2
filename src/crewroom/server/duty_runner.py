"""Takes up the duties that are due, and keeps their leases while they run."""

import asyncio
import logging
from collections import Counter, defaultdict
from contextlib import AbstractAsyncContextManager, suppress
from datetime import datetime
from functools import partial
from time import monotonic
from typing import NoReturn

from crewroom.kernel.calls import Node
from crewroom.kernel.database import CONNECTION_LOST, Db, transaction
from crewroom.kernel.duties import DUTIES_MOVED, HANDLERS, Duty, LeaseLost
from crewroom.kernel.events import Event
from crewroom.kernel.ids import new_id
from crewroom.kernel.outages import PASSING
from crewroom.server.workers import tried_again_later

_LEASE = "now() + interval '20 s'"
_LOOK_SECONDS = 5.0
_AT_ONCE = 20
# Some duties run for ever, so only those this young count against their workspace.
_YOUNG_SECONDS = 10
_AFTER_A_FAILURE = "now() + least(2 ^ least(failures, 9), 300) * interval '1 s'"
_log = logging.getLogger(__name__)


class DutyRunner:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._rung = asyncio.Event()
        self._moved: set[str] = set()
        self._running: dict[Duty, asyncio.Task[None]] = {}
        self._started: dict[Duty, float] = {}

    @property
    def running(self) -> int:
        return len(self._running)

    def hear(self, workspace: str, signal: Event | None) -> None:
        if signal and signal.type == DUTIES_MOVED.name:
            self._moved.add(workspace)
            self._rung.set()

    async def run(self) -> NoReturn:
        clock, renewed = asyncio.get_running_loop().time, 0.0
        try:
            while True:
                self._rung.clear()
                moved, self._moved, pause = self._moved, set(), 1.0
                with tried_again_later("Looking for duties"):
                    if clock() - renewed >= _LOOK_SECONDS:
                        moved, renewed = {duty.workspace for duty in self._running}, clock()
                    await self._renew(moved)
                    pause = await self._take_up_the_due()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(pause, renewed + _LOOK_SECONDS - clock())):
                        await self._rung.wait()
        finally:
            await self._hand_back()

    def _for_leases(self, workspace: str) -> AbstractAsyncContextManager[Db]:
        """Not from the workspace's share, where a flood would hold up every other's leases."""
        return transaction(self._node.pool, workspace, share="/duties")

    def _held(self) -> dict[str, list[Duty]]:
        held = defaultdict(list)
        for duty in self._running:
            held[duty.workspace].append(duty)
        return held

    async def _renew(self, workspaces: set[str]) -> None:
        for workspace, held in self._held().items():
            if workspace not in workspaces:
                continue
            async with self._for_leases(workspace) as db:
                # A row that is in use must not hold up the others, and is renewed next time.
                rows = await db.fetch(
                    f"""
                    WITH renewed AS (
                        UPDATE duties SET held_until = {_LEASE} WHERE fence IN (
                            SELECT fence FROM duties WHERE fence = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED
                        )
                    ) SELECT fence FROM duties WHERE fence = ANY ($1)
                    """,
                    [duty.fence for duty in held],
                )
            kept = {row["fence"] for row in rows}
            for duty in held:
                if duty.fence not in kept and duty in self._running:
                    self._running[duty].cancel()

    async def _take_up_the_due(self) -> float:
        """Returns how long until the next is due."""
        pause, lately = _LOOK_SECONDS, monotonic() - _YOUNG_SECONDS
        young = Counter(duty.workspace for duty, started in self._started.items() if started > lately)
        for workspace, kind, subject, seconds_left in await self._node.pool.fetch(
            "SELECT * FROM next_duties($1, $2)",
            _AT_ONCE,
            [each for each in young if young[each] >= _AT_ONCE],
            share="/duties",
        ):
            if seconds_left > 0:
                return min(pause, float(seconds_left))
            duty = Duty(self._node, workspace, kind, subject, new_id("fence"))
            if young[workspace] < _AT_ONCE and await self._lease(duty):
                young[workspace] += 1
                self._started[duty] = monotonic()
                self._running[duty] = task = asyncio.create_task(self._perform(duty))
                task.add_done_callback(partial(self._ended, duty))
            pause = 0.05
        return pause

    async def _lease(self, duty: Duty) -> bool:
        async with self._for_leases(duty.workspace) as db:
            return bool(
                await db.fetchval(
                    f"""
                    UPDATE duties SET due_at = NULL, fence = $3, held_until = {_LEASE}
                    WHERE (kind, subject) IN (
                        SELECT kind, subject FROM duties
                        WHERE (kind, subject) = ($1, $2) AND wakes_at <= now() FOR UPDATE SKIP LOCKED
                    ) RETURNING true
                    """,
                    *(duty.kind, duty.subject, duty.fence),
                )
            )

    def _ended(self, duty: Duty, _task: object) -> None:
        del self._running[duty], self._started[duty]
        self._rung.set()

    async def _perform(self, duty: Duty) -> None:
        with tried_again_later(f"Ending the duty {duty.kind}"):
            try:
                next_due = await HANDLERS[duty.kind](duty)
            except LeaseLost:
                return
            except Exception as error:
                self._count(duty, "failed")
                if isinstance(error, PASSING):
                    _log.warning("The duty %s failed (%s), and will be tried again.", duty.kind, error)
                else:
                    _log.exception("The duty %s failed, and will be tried again.", duty.kind)
                await self._release(duty, f"due_at = {_AFTER_A_FAILURE}, failures = failures + 1")
            else:
                self._count(duty, "done")
                await self._finish(duty, next_due)

    def _count(self, duty: Duty, outcome: str) -> None:
        self._node.tallies.duties[duty.kind, outcome].add(monotonic() - self._started[duty])

    async def _finish(self, duty: Duty, next_due: datetime | None) -> None:
        async with self._node.change(duty.workspace) as change:
            if next_due is None:
                await change.db.execute("DELETE FROM duties WHERE fence = $1 AND due_at IS NULL", duty.fence)
            await change.db.execute(
                "UPDATE duties SET due_at = least(due_at, $2), failures = 0, fence = NULL, held_until = NULL"
                " WHERE fence = $1",
                *(duty.fence, next_due),
            )

    async def _release(self, duty: Duty, assignments: str) -> None:
        async with self._node.change(duty.workspace) as change:
            await change.db.execute(
                f"UPDATE duties SET {assignments}, fence = NULL, held_until = NULL WHERE fence = $1",
                duty.fence,
            )

    async def _hand_back(self) -> None:
        """So that the next node need not wait for the leases to lapse."""
        running = dict(self._running)
        for task in running.values():
            task.cancel()
        with suppress(*CONNECTION_LOST):
            async with asyncio.timeout(3):
                await asyncio.gather(*running.values(), return_exceptions=True)
                for duty in running:
                    await self._release(duty, "due_at = now()")
