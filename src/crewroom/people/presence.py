"""Who is online: each open connection is a row that its node keeps renewing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from crewroom.kernel.batches import Batches
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.events import EVERY_WORKSPACE
from crewroom.kernel.ids import new_id
from crewroom.kernel.shapes import Done
from crewroom.people.shapes import PRESENCE_MOVED

LIFE = timedelta(seconds=30)


class Connections:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._keys: dict[str, str] = {}
        self._writes = Batches(self._write, most=1_000)

    @asynccontextmanager
    async def present(self, key: str, workspace: str = EVERY_WORKSPACE) -> AsyncIterator[str]:
        connection = new_id("connection")
        self._keys[connection] = key
        try:
            await self._writes.join(None, [connection])
            self._node.signal(workspace, PRESENCE_MOVED, Done())
            yield connection
        finally:
            del self._keys[connection]
            with suppress(*CONNECTION_LOST):
                await self._writes.join(None, [connection])
            self._node.signal(workspace, PRESENCE_MOVED, Done())

    async def renew(self) -> None:
        await self._writes.join(None, list(self._keys))
        if await self._node.pool.fetch("DELETE FROM presence WHERE expires_at < now() RETURNING key"):
            self._node.signal(EVERY_WORKSPACE, PRESENCE_MOVED, Done())

    async def _write(self, _key: None, batch: list[list[str]]) -> list[None]:
        """Makes these connections' rows say how they stand now."""
        named = {connection for connections in batch for connection in connections}
        still_open = [connection for connection in named if connection in self._keys]
        await self._node.pool.execute(
            """
            WITH closed AS (DELETE FROM presence WHERE connection = ANY ($4))
            INSERT INTO presence (connection, key, expires_at)
            SELECT *, now() + $3 FROM unnest($1::text[], $2::text[])
            ON CONFLICT (connection) DO UPDATE SET expires_at = excluded.expires_at
            """,
            still_open,
            [self._keys[connection] for connection in still_open],
            LIFE,
            list(named.difference(still_open)),
        )
        return [None] * len(batch)


async def is_present(change: Change, key: str) -> bool:
    return bool(
        await change.db.fetchval("SELECT true FROM presence WHERE key = $1 AND expires_at > now()", key)
    )


async def online_handles(change: Change) -> frozenset[str]:
    rows = await change.db.fetch(
        "SELECT handle FROM members WHERE active"
        " AND presence_key IN (SELECT key FROM presence WHERE expires_at > now())"
    )
    return frozenset(row["handle"] for row in rows)
