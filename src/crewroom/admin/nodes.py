"""Which nodes run: each keeps renewing a row."""

import socket
from datetime import UTC, datetime

from crewroom import __version__
from crewroom.admin.sightings import Sightings
from crewroom.kernel.calls import Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.shapes import Output

BEAT_SECONDS = 20

_ALIVE = f"seen_at > now() - interval '{3 * BEAT_SECONDS} s'"


class RunningNode(Output):
    name: str
    """Its machine's name and its port."""
    version: str
    started_at: datetime
    seen_at: datetime


class Heartbeat:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._row = (
            new_id("node"),
            f"{socket.gethostname()}:{node.settings.port}",
            __version__,
            datetime.now(UTC),
        )

    async def beat(self) -> None:
        await self._node.pool.execute(
            f"""
            WITH gone AS (DELETE FROM nodes WHERE id <> $1 AND (NOT {_ALIVE} OR name = $2 AND seen_at < $4))
            INSERT INTO nodes VALUES ($1, $2, $3, $4, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()
            """,
            *self._row,
        )
        await self._node.part(Sightings).save_all()


async def running(node: Node) -> list[RunningNode]:
    rows = await node.pool.fetch(
        f"SELECT name, version, started_at, seen_at FROM nodes WHERE {_ALIVE} ORDER BY started_at"
    )
    return [RunningNode(**row) for row in rows]
