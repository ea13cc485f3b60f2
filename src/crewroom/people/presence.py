"""Who is online: each open connection is a row that its node keeps renewing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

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

    @asynccontextmanager
    async def present(self, key: str, workspace: str = EVERY_WORKSPACE) -> AsyncIterator[str]:
        connection = new_id("connection")
        self._keys[connection] = key
        try:
            await self._write({connection: key})
            self._node.signal(workspace, PRESENCE_MOVED, Done())
            yield connection
        finally:
            del self._keys[connection]
            with suppress(*CONNECTION_LOST):
                await self._node.pool.execute("DELETE FROM presence WHERE connection = $1", connection)
            self._node.signal(workspace, PRESENCE_MOVED, Done())

    async def renew(self) -> None:
        await self._write(self._keys)
        if await self._node.pool.fetch("DELETE FROM presence WHERE expires_at < now() RETURNING key"):
            self._node.signal(EVERY_WORKSPACE, PRESENCE_MOVED, Done())

    async def _write(self, keys: dict[str, str]) -> None:
        await self._node.pool.execute(
            """
            INSERT INTO presence (connection, key, expires_at)
            SELECT *, now() + $3 FROM unnest($1::text[], $2::text[])
            ON CONFLICT (connection) DO UPDATE SET expires_at = excluded.expires_at
            """,
            list(keys),
            list(keys.values()),
            LIFE,
        )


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
