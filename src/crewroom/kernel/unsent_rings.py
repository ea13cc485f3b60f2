"""The rings that a node has yet to send to the others."""

import time
from collections import deque

from crewroom.kernel.events import Event

Ring = tuple[str, Event | None]

_STALE_SECONDS = 5
_MOST_SIGNALS = 10_000
_CHARACTERS_AT_ONCE = 256_000


class UnsentRings:
    def __init__(self) -> None:
        self._signals: deque[tuple[float, str, Event]] = deque(maxlen=_MOST_SIGNALS)
        self._nudges: dict[Ring, float] = {}

    def add(self, workspace: str, signal: Event | None) -> None:
        """A ring that only says "look again" is sent once for many. Streamed text may rightly repeat."""
        if signal is None or signal.data == "{}":
            self._nudges[workspace, signal] = time.monotonic()
        else:
            self._signals.append((time.monotonic(), workspace, signal))

    def drop_stale(self) -> None:
        oldest = time.monotonic() - _STALE_SECONDS
        self._nudges = {ring: at for ring, at in self._nudges.items() if at > oldest}
        while self._signals and self._signals[0][0] <= oldest:
            self._signals.popleft()

    def take(self) -> list[Ring]:
        """Signals come first, since streamed text must not follow the step that stores it."""
        rings: list[Ring] = []
        room = _CHARACTERS_AT_ONCE
        while self._signals and room > 0:
            _, workspace, signal = self._signals.popleft()
            rings.append((workspace, signal))
            room -= len(signal.data)
        rings += self._nudges
        self._nudges.clear()
        return rings
