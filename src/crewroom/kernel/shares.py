"""Divides the database's connections, so that no workspace can take them all."""

import asyncio
from collections import deque
from contextvars import ContextVar
from dataclasses import dataclass, field

MOST_FOR_CALLS = 5
LONGEST_WAIT_SECONDS = 60

NODE = "/node"
"""Work for no one workspace. Any share that starts with a slash may take the last connection."""

_first_in_line = ContextVar("first_in_line", default=False)


class Crowded(TimeoutError):
    """No connection came free."""


def go_first() -> None:
    """For this task and those it starts. A workspace's calls must not hold up its turns' leases."""
    _first_in_line.set(True)


@dataclass(slots=True)
class _Share:
    held: int = 0
    first: deque[asyncio.Future[None]] = field(default_factory=deque)
    others: deque[asyncio.Future[None]] = field(default_factory=deque)


class Shares:
    """The more a share holds, the more must be free before it gets another."""

    def __init__(self, size: int) -> None:
        self.free = size
        self._shares: dict[str, _Share] = {}

    def waiting(self, name: str) -> int:
        share = self._shares.get(name)
        return len(share.first) + len(share.others) if share else 0

    @property
    def all_waiting(self) -> int:
        return sum(map(self.waiting, self._shares))

    async def take(self, name: str) -> None:
        share = self._shares.get(name) or self._shares.setdefault(name, _Share())
        first = _first_in_line.get()
        if self._has_room(name, share, first):
            share.held += 1
            self.free -= 1
            return
        line = share.first if first else share.others
        line.append(granted := asyncio.get_running_loop().create_future())
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await granted
        except BaseException as error:
            if granted in line:
                line.remove(granted)
                self._forget_if_unused(name)
            elif not granted.cancelled() and granted.exception() is None:
                self.give_back(name)
            if isinstance(error, TimeoutError):
                raise Crowded("no connection came free") from None
            raise

    def give_back(self, name: str) -> None:
        # To the back, so that shares which hold as many take turns.
        share = self._shares[name] = self._shares.pop(name)
        share.held -= 1
        self.free += 1
        while ready := [each for each in self._shares if self._next_line(each)]:
            neediest = min(ready, key=lambda each: self._shares[each].held)
            line = self._next_line(neediest)
            if line and not (granted := line.popleft()).done():
                self._shares[neediest].held += 1
                self.free -= 1
                granted.set_result(None)
            self._forget_if_unused(neediest)
        self._forget_if_unused(name)

    def turn_away(self, cause: str) -> None:
        for name, share in list(self._shares.items()):
            for line in (share.first, share.others):
                while line:
                    if not (granted := line.popleft()).done():
                        granted.set_exception(ConnectionError(cause))
            self._forget_if_unused(name)

    def _next_line(self, name: str) -> deque[asyncio.Future[None]] | None:
        share = self._shares[name]
        line = share.first or share.others
        return line if line and self._has_room(name, share, bool(share.first)) else None

    def _has_room(self, name: str, share: _Share, first: bool) -> bool:
        spare = self.free if name.startswith("/") else self.free - 1
        return share.held < 2 * spare and (first or share.held < MOST_FOR_CALLS)

    def _forget_if_unused(self, name: str) -> None:
        if (share := self._shares.get(name)) and not (share.held or share.first or share.others):
            del self._shares[name]
