"""What one event socket has still to send, and why it may be closed."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from crewroom.kernel.calls import Caller
from crewroom.server.log_pages import Frame

WRITE_NOW = "crewroom.write_now"
"""In a socket's scope: writes encoded frames if there is room for them, and says whether it did."""

_BACKLOG_BYTES = 4 * 1024 * 1024


class Closing(NamedTuple):
    code: int
    reason: str = ""


SIGNED_OUT = Closing(4401)
TOO_SLOW = Closing(4408, "too_slow: connect again with your last cursor.")
CURSOR_GONE = Closing(4410, "cursor_gone: reload what you hold, from the cursor that session_get gives.")


@dataclass(eq=False, slots=True)
class Subscriber:
    caller: Caller
    token_hash: bytes
    write_now: Callable[[bytes], bool]
    sent: int = 0
    """The cursor of the last event that it has, or had no right to."""
    replaying: bool = False
    """Its socket reads from the log itself, at its own pace."""
    overflowed: bool = False
    """Live frames were let go while it was replaying, so the log has more for it."""
    closing: asyncio.Future[Closing] = field(default_factory=asyncio.Future)
    _frames: deque[Frame] = field(default_factory=deque)
    _bytes: int = 0
    _waiter: asyncio.Future[None] | None = None

    def push(self, frame: Frame, encoded: bytes) -> None:
        if frame.cursor and frame.cursor <= self.sent:
            return
        idle = self._waiter is not None and not self._waiter.done() and not self.closing.done()
        # Waking a task for each of a thousand sockets would take longer than the writes do.
        if idle and self.write_now(encoded):
            self.sent = frame.cursor or self.sent
        else:
            self._queue(frame)

    def _queue(self, frame: Frame) -> None:
        if self._bytes > _BACKLOG_BYTES:
            self._frames.clear()
            self._bytes, self.overflowed = 0, True
            if not self.replaying:
                self.close(TOO_SLOW)
        if self.closing.done():
            return
        self._frames.append(frame)
        self._bytes += frame.size
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def pop(self) -> Frame | None:
        if not self._frames:
            return None
        frame = self._frames.popleft()
        self._bytes -= frame.size
        return frame

    def pushed(self) -> asyncio.Future[None]:
        self._waiter = self.closing.get_loop().create_future()
        return self._waiter

    def close(self, closing: Closing) -> None:
        if not self.closing.done():
            self.closing.set_result(closing)
