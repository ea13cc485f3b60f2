"""What higher packages tell a turn while it runs.

A source numbers its changes with a rising mark, and a turn whose mark is lower is behind. Such turns are
looked for whenever `WORK_MOVED` is emitted, so a change that races with a turn's start is not missed.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from crewroom.agents.shapes import Turn
from crewroom.kernel.calls import Change

# Further changes wait until the model has seen these, and then come as one.
MOST_WAITING = 5


@dataclass(frozen=True)
class News:
    mark: int
    text: str
    """Empty if nothing up to the mark concerns this turn."""
    receipt: Any = None
    """JSON for the source's `shown`."""


@dataclass(frozen=True)
class Source:
    name: str
    latest: str
    """SQL on a row of `turns`: the mark that it should have reached. Null if none concerns it."""
    tell: Callable[[Change, Turn, int], Awaitable[News]]
    """What has happened after a mark. It runs under the room's lock."""
    at_start: str = "0"
    """SQL on a row of `turns`: the mark that its first prompt covered, unless `covered` was called."""
    shown: Callable[[Change, Turn, News], Awaitable[None]] | None = None
    """Runs once the engine confirms that the model has the text."""
    missed: Callable[[Change, Turn], Awaitable[News | None]] | None = None
    """What the turn must be shown before it answers. The answer is held for it."""

    @property
    def reached(self) -> str:
        return f"coalesce((SELECT max(mark) {self._its_steers}), {self.at_start})"

    @property
    def behind(self) -> str:
        waiting = f"SELECT count(*) {self._its_steers} AND pending"
        return f"({self.latest}) > {self.reached} AND ({waiting}) < {MOST_WAITING}"

    @property
    def _its_steers(self) -> str:
        return f"FROM steers WHERE steers.turn = turns.id AND source = '{self.name}'"


_SOURCES: dict[str, Source] = {}


def register(source: Source) -> None:
    _SOURCES[source.name] = source


def behind() -> str:
    """A condition on `turns`."""
    sources = " OR ".join(f"({source.behind})" for source in _SOURCES.values()) or "false"
    return f"(NOT turns.guarded AND ({sources}))"


async def covered(change: Change, turn: Turn, source: str, mark: int) -> None:
    """For a contributor to a briefing: the turn's first prompt has everything up to this mark."""
    await _store(change, turn, source, News(mark, ""))


async def prepare(change: Change, turn: Turn) -> None:
    for source in _SOURCES.values():
        for (since,) in await change.db.fetch(
            f"SELECT {source.reached} FROM turns WHERE id = $1 AND {source.behind}", turn.id
        ):
            await _store(change, turn, source.name, await source.tell(change, turn, since))


async def _store(change: Change, turn: Turn, source: str, news: News) -> None:
    await change.db.execute(
        "INSERT INTO steers (turn, number, text, after, pending, source, mark, receipt)"
        " SELECT $1, count(*) + 1, $2, 0, $2 <> '', $3, $4, $5 FROM steers WHERE turn = $1",
        *(turn.id, news.text, source, news.mark, news.receipt),
    )


async def confirm(change: Change, turn: Turn, source: str, news: News) -> None:
    if shown := _SOURCES[source].shown:
        await shown(change, turn, news)


async def missed(change: Change, turn: Turn) -> dict[str, News]:
    """By source."""
    if turn.guarded:
        return {}
    found = {name: await each.missed(change, turn) for name, each in _SOURCES.items() if each.missed}
    return {name: news for name, news in found.items() if news}


async def take_back(change: Change, turn: Turn) -> None:
    """The turn is behind again from the first news that it was not shown, and so is told it again."""
    await change.db.execute(
        "UPDATE steers SET mark = NULL WHERE turn = $1 AND number >= (SELECT min(number) FROM steers unseen"
        " WHERE unseen.turn = $1 AND unseen.source = steers.source AND unseen.pending)",
        turn.id,
    )
