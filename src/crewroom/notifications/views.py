"""What people are looking at. A tab says so on its event socket, and it holds for as long as that does."""

import asyncio
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.shapes import Id, Input

NEEDS_ME = "needs_me"

# A flood is slowed and not dropped, since the last frame must count.
_PAUSE_SECONDS = 0.05
_LONGEST_FRAME = 1_000


class Looking(Input):
    type: Literal["looking"]
    room: Id | None = None
    thread: Id | None = None
    needs_me: bool = False


async def hear(visit: Visit, connection: str, frame: str) -> None:
    """A socket has no way to refuse, so any other frame is ignored."""
    if visit.caller.kind != "person" or len(frame) > _LONGEST_FRAME:
        return
    with suppress(ValidationError):
        looking = Looking.model_validate_json(frame)
        places = [each for each in (looking.room, looking.thread, looking.needs_me and NEEDS_ME) if each]
        async with visit.call() as call:
            await call.db.execute(
                """
                INSERT INTO push_views (connection, member, places)
                SELECT connection, $2, $3 FROM presence WHERE connection = $1 FOR KEY SHARE
                ON CONFLICT (connection) DO UPDATE SET places = excluded.places
                """,
                *(connection, call.caller.handle, places),
            )
        await asyncio.sleep(_PAUSE_SECONDS)


async def in_sight(call: Call) -> set[str]:
    """The ids of rooms and threads, and `NEEDS_ME`."""
    rows = await call.db.fetch(
        "SELECT unnest(places) FROM push_views JOIN presence USING (connection)"
        " WHERE member = $1 AND expires_at > now()",
        call.caller.handle,
    )
    return {place for (place,) in rows}
