"""A stretch of a workspace's log, read once and encoded once for any number of sockets."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from websockets import frames as wire

from crewroom.kernel.calls import Caller, Node
from crewroom.kernel.events import Event

_MOST_EVENTS = 200
_MOST_BYTES = 256 * 1024


class Frame(NamedTuple):
    text: str
    size: int
    """Of the memory that it takes."""
    cursor: int | None
    only_for: str | None
    readers: frozenset[str] | None
    """Set for a private room's."""

    @classmethod
    def of(cls, event: Event, readers: frozenset[str] | None = None) -> "Frame":
        text = event.frame()
        return cls(text, sys.getsizeof(text), event.cursor, event.only_for, readers)

    def encoded(self) -> bytes:
        return wire.Frame(wire.Opcode.TEXT, self.text.encode()).serialize(mask=False)

    def is_for(self, caller: Caller) -> bool:
        return self.only_for in (None, caller.handle) and (
            self.readers is None or self.readers.issuperset(caller.readers)
        )


@dataclass(frozen=True, slots=True)
class Page:
    frames: list[Frame]
    through: int
    more: bool


async def page_after(node: Node, workspace: str, after: int) -> Page | None:
    """None unless `after` is 0 or the cursor of an event that is kept, since anything else hides a gap."""
    rows = await node.pool.fetch(
        "SELECT * FROM page_of_log($1, $2, $3, $4)",
        workspace,
        after,
        _MOST_EVENTS,
        _MOST_BYTES,
        share=workspace,
    )
    if after and (not rows or rows.pop(0)["cursor"] != after):
        return None
    readers = {row["room"]: frozenset(row["readers"]) for row in rows if row["readers"] is not None}
    frames = [Frame.of(Event(*row[:6]), readers.get(row["room"])) for row in rows]
    more = len(rows) >= _MOST_EVENTS or sum(len(row["data"].encode()) for row in rows) >= _MOST_BYTES
    return Page(frames, rows[-1]["cursor"] if rows else after, more)
