"""One limit on a provider's calls for all nodes. A call's place is a lease, kept only if there is a limit."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from crewroom.kernel.calls import Change, Node
from crewroom.kernel.events import Event, EventType
from crewroom.kernel.ids import new_id
from crewroom.kernel.outages import PASSING
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Output
from crewroom.models.providers import Endpoint

RENEW_SECONDS = 5
_EXPIRY = "now() + interval '30 s'"

WAITING_TURNS = (
    "(SELECT turn FROM provider_calls WHERE NOT running AND turn IS NOT NULL AND expires_at > now())"
)
LOADS = """
    SELECT providers.id AS provider, count(*) FILTER (WHERE running) AS running,
        count(*) FILTER (WHERE NOT running) AS waiting
    FROM providers LEFT JOIN provider_calls ON provider = providers.id AND expires_at > now()
    WHERE {} GROUP BY providers.id
"""

# Triage, which has no turn, goes first: it is brief, and gives up if it is kept waiting.
_LET_IN = """
    UPDATE provider_calls SET running = true WHERE NOT running AND id IN (
        SELECT id FROM provider_calls WHERE provider = $1 ORDER BY running DESC, turn IS NOT NULL, place
        LIMIT (SELECT max_concurrency FROM providers WHERE id = $1)
    ) RETURNING id
"""

_log = logging.getLogger(__name__)


class ProviderLoad(Output):
    provider: str
    running: int
    waiting: int


class Admitted(Output):
    call: str


LOAD_CHANGED = EventType("provider.load", ProviderLoad, passing=True)
_ADMITTED = EventType("provider.admitted", Admitted, passing=True, internal=True)

Watcher = Callable[[Change, bool], Awaitable[None]]
"""Told when a call begins to wait, and when it no longer does. It may refuse the call then."""


@asynccontextmanager
async def held(
    node: Node, workspace: str, provider: Endpoint, turn: str | None = None, watch: Watcher | None = None
) -> AsyncIterator[None]:
    if provider.max_concurrency is None:
        yield
        return
    place = _Place(node, workspace, provider, turn)
    try:
        await place.take(watch)
        renewing = asyncio.create_task(place.keep())
        try:
            yield
        finally:
            renewing.cancel()
    finally:
        leaving = asyncio.create_task(place.leave())
        try:
            await asyncio.shield(leaving)
        finally:
            await leaving


async def move_up(change: Change, provider: str) -> None:
    """Let in as many calls as the limit allows."""
    await _lock(change, provider)
    await change.db.execute("DELETE FROM provider_calls WHERE provider = $1 AND expires_at < now()", provider)
    for row in await change.db.fetch(_LET_IN, provider):
        await change.emit(_ADMITTED, Admitted(call=row["id"]))
    for load in await change.db.fetch(LOADS.format("providers.id = $1"), provider):
        await change.emit(LOAD_CHANGED, ProviderLoad(**load))


async def _lock(change: Change, provider: str) -> bool:
    return bool(await change.db.fetchval("SELECT true FROM providers WHERE id = $1 FOR UPDATE", provider))


class _Place:
    def __init__(self, node: Node, workspace: str, provider: Endpoint, turn: str | None) -> None:
        self._node, self._workspace, self._provider, self._turn = node, workspace, provider, turn
        self._id = new_id("call")
        self._admitted = asyncio.Event()

    async def take(self, watch: Watcher | None) -> None:
        with self._node.doorbell.listening(self._hear):
            if await self._renew(running=False):
                return
            await self._tell(watch, waiting=True)
            while not self._admitted.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(RENEW_SECONDS):
                        await self._admitted.wait()
                if await self._renew(running=False):
                    break
                self._admitted.clear()
        await self._tell(watch, waiting=False)

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            with suppress(NotFound, *PASSING):
                await self._renew(running=True)

    async def leave(self) -> None:
        try:
            async with self._node.change(self._workspace) as change:
                await _lock(change, self._provider.id)
                await change.db.execute("DELETE FROM provider_calls WHERE id = $1", self._id)
                await move_up(change, self._provider.id)
        except PASSING:
            _log.warning("A call's place at %s could not be given back, and will lapse.", self._provider.name)

    async def _renew(self, *, running: bool) -> bool:
        """Join the line, or stay in it. Says whether the call may run."""
        async with self._node.change(self._workspace) as change:
            if not await _lock(change, self._provider.id):
                message = f"The provider {self._provider.name} was removed. Pick another model."
                raise NotFound("no_such_provider", message)
            await change.db.execute(
                "INSERT INTO provider_calls (id, provider, turn, running, expires_at)"
                f" VALUES ($1, $2, $3, $4, {_EXPIRY})"
                f" ON CONFLICT (workspace_id, id) DO UPDATE SET expires_at = {_EXPIRY}",
                *(self._id, self._provider.id, self._turn, running),
            )
            await move_up(change, self._provider.id)
            return bool(
                await change.db.fetchval("SELECT running FROM provider_calls WHERE id = $1", self._id)
            )

    async def _tell(self, watch: Watcher | None, *, waiting: bool) -> None:
        if watch:
            async with self._node.change(self._workspace) as change:
                await watch(change, waiting)

    def _hear(self, _workspace: str, signal: Event | None) -> None:
        if signal and signal.type == _ADMITTED.name and self._id in signal.data:
            self._admitted.set()
