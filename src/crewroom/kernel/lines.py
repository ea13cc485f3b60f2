"""What the doorbell rings through, and the line that every node has: PostgreSQL's LISTEN and NOTIFY."""

import asyncio
from collections.abc import Callable
from typing import NoReturn, Protocol

import asyncpg

_CHANNEL = "crewroom"
# A payload must stay under 8,000 bytes.
_PIECE = 7_900
_PATIENCE_SECONDS = 10


class Line(Protocol):
    name: str

    async def listen(self, hear: Callable[[str], None], connected: Callable[[], None]) -> NoReturn:
        """Connects, and raises when the connection is lost."""

    async def send(self, frame: str, nodes: list[str]) -> bool:
        """ASCII of any length. Says whether it went out to all of these nodes."""


class PostgresLine:
    name = "the database"

    def __init__(self, url: str) -> None:
        self._url = url
        self._db: asyncpg.Connection[asyncpg.Record] | None = None

    async def listen(self, hear: Callable[[str], None], connected: Callable[[], None]) -> NoReturn:
        pieces: list[str] = []
        lost = asyncio.Event()

        def take(_db: object, _pid: int, _channel: str, payload: object) -> None:
            # One transaction's notifications arrive together and in order.
            place, _, piece = str(payload).partition(" ")
            number, _, last = place.partition("/")
            if number == "0":
                pieces.clear()
            pieces.append(piece)
            if number == last:
                frame = "".join(pieces)
                pieces.clear()
                hear(frame)

        db = await asyncpg.connect(
            self._url,
            timeout=_PATIENCE_SECONDS,
            command_timeout=_PATIENCE_SECONDS,
            server_settings={"synchronous_commit": "off", "application_name": "crewroom doorbell"},
        )
        try:
            db.add_termination_listener(lambda _db: lost.set())
            await db.add_listener(_CHANNEL, take)
            self._db = db
            connected()
            await lost.wait()
            raise ConnectionError("the connection ended")
        finally:
            self._db = None
            db.terminate()

    async def send(self, frame: str, nodes: list[str]) -> bool:
        if (db := self._db) is None:
            return False
        starts = range(0, len(frame), _PIECE)
        pieces = [f"{number}/{len(starts) - 1} {frame[at : at + _PIECE]}" for number, at in enumerate(starts)]
        try:
            await db.execute("SELECT pg_notify($1, piece) FROM unnest($2::text[]) piece", _CHANNEL, pieces)
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError):
            db.terminate()
            return False
        return True
