"""What goes to the server. Reports are kept until acknowledged; streamed text is only passed on."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from crewroom.computer.spool import Spool
from crewroom.wire.link import Ack, FromComputer, Report, Stream
from crewroom.wire.steps import Delta
from crewroom.wire.text import STEP_TEXT_LIMIT

COALESCE_SECONDS = 0.05
BACKLOG_THAT_DROPS_DELTAS = 500


class Outbox:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._unacknowledged: dict[str, deque[Report]] = {}
        for report in spool.left_over():
            self._unacknowledged.setdefault(report.turn, deque()).append(report)
        self._deltas: dict[tuple[str, str], Delta] = {}
        self._frames: asyncio.Queue[FromComputer] | None = None
        self._acknowledged = asyncio.Event()

    @property
    def turns(self) -> set[str]:
        return set(self._unacknowledged)

    @contextmanager
    def connected(self) -> Iterator[asyncio.Queue[FromComputer]]:
        """The frames for a new link, starting with every report that an earlier one may have lost."""
        frames = self._frames = asyncio.Queue[FromComputer]()
        for reports in self._unacknowledged.values():
            for report in reports:
                frames.put_nowait(report)
        try:
            yield frames
        finally:
            self._frames = None

    def send(self, frame: FromComputer) -> None:
        if self._frames is not None:
            self._frames.put_nowait(frame)

    def report(self, report: Report) -> None:
        # Text must not stream in after the step that completes it.
        self._flush_deltas()
        self._spool.add(report)
        self._unacknowledged.setdefault(report.turn, deque()).append(report)
        self.send(report)

    def acknowledge(self, ack: Ack) -> None:
        reports = self._unacknowledged.get(ack.turn)
        while reports and reports[0].number <= ack.number:
            reports.popleft()
        if not reports:
            self._unacknowledged.pop(ack.turn, None)
            self._spool.drop(ack.turn)
            self._acknowledged.set()

    async def until_acknowledged(self, turn: str) -> None:
        while turn in self._unacknowledged:
            self._acknowledged.clear()
            await self._acknowledged.wait()

    def stream(self, turn: str, delta: Delta) -> None:
        waiting = self._deltas.get((turn, delta.key))
        if waiting and len(waiting.text) + len(delta.text) <= STEP_TEXT_LIMIT:
            waiting.text += delta.text
            return
        if waiting:
            self._flush_deltas()
        if not self._deltas:
            asyncio.get_running_loop().call_later(COALESCE_SECONDS, self._flush_deltas)
        self._deltas[turn, delta.key] = delta

    def _flush_deltas(self) -> None:
        if self._frames is not None and self._frames.qsize() < BACKLOG_THAT_DROPS_DELTAS:
            for (turn, _), delta in self._deltas.items():
                self.send(Stream(turn=turn, delta=delta))
        self._deltas.clear()
