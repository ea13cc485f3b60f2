"""Pages at 1,000,000 messages and steps against 100,000, and search against a scan."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import asyncpg

from bench import pages
from bench.old_workspace import OldWorkspace, usual_rooms, with_a_crew
from bench.pairs import in_turn
from bench.plain_http import PlainHttp
from bench.table import Row
from bench.year import AGENTS, NEEDLES

SIZES = (100_000, 1_000_000)
MOST_TIMES = 2
FASTER_THAN_A_SCAN = 50
# The most common word, the beginning of many, and the most common pair of characters.
COMMON = ("baba", "bab", "一一")

_PAGE_SAMPLES = 20
_SEARCH_SAMPLES = 3
_FOUND = 30
_SCAN = f"SELECT id FROM messages WHERE text ILIKE '%' || $1 || '%' ORDER BY created_at DESC LIMIT {_FOUND}"


def measure(rounds: int) -> Iterator[Row]:
    with with_a_crew() as small, with_a_crew() as large:
        with ThreadPoolExecutor() as both:
            list(both.map(_age, (small, large), SIZES))
        yield from compare(small, large, rounds)


def _age(workspace: OldWorkspace, messages: int) -> None:
    with workspace.client() as maya:
        places = usual_rooms(maya)
    workspace.age(places, messages)
    # An open request, so that the dispatcher and the upkeep have work as they do in a busy crew.
    with workspace.client() as maya:
        maya.call("agent_update", agent=AGENTS[0], paused=True)
        maya.call("chat_post", room="room-2", text=f"@{AGENTS[0]} when you are back")


def compare(small: OldWorkspace, large: OldWorkspace, rounds: int) -> Iterator[Row]:
    with small.client() as few, large.client() as many:
        at_few, at_many = _pages(few), _pages(many)
        for page in at_few:
            took = in_turn(at_few[page], at_many[page], rounds, _PAGE_SAMPLES)
            yield Row(
                f"{page} at 1,000,000", took.ratio, "times that at 100,000", "at most", MOST_TIMES, f"{took}"
            )
        for word in COMMON:
            at_few_too, at_many_too = (partial(_search, client, word) for client in (few, many))
            took = in_turn(at_few_too, at_many_too, rounds, _PAGE_SAMPLES)
            name = f"Search for the common {word} at 1,000,000"
            yield Row(name, took.ratio, "times that at 100,000", "at most", MOST_TIMES, f"{took}")
    for name, needle in NEEDLES.items():
        yield _against_a_scan(large, name, needle, rounds)


def _pages(maya: PlainHttp) -> dict[str, Callable[[], float]]:
    room = maya.call("room_get", room="room-0")

    def draw(page: str, calls: pages.Calls) -> float:
        began = time.perf_counter()
        answers = [maya.call(verb, **arguments) for verb, arguments in calls]
        took = time.perf_counter() - began
        pages.check(page, answers)
        return took

    every = pages.calls_of_pages(room["id"], room["last_seq"])
    return {page: partial(draw, page, calls) for page, calls in every.items()}


def _search(maya: PlainHttp, query: str, expected: list[str] | None = None) -> float:
    began = time.perf_counter()
    found = [each["id"] for each in maya.call("chat_search", query=query, limit=_FOUND)["messages"]]
    took = time.perf_counter() - began
    if not (found == expected if expected else len(found) == _FOUND):
        raise AssertionError(f"A search for {query} found {found}.")
    return took


def _against_a_scan(workspace: OldWorkspace, name: str, needle: str, rounds: int) -> Row:
    """The scan has every advantage: no HTTP, no check of access, and both cores."""
    with asyncio.Runner() as loop, workspace.client() as maya:
        db = loop.run(asyncpg.connect(workspace.database_url))

        def scan() -> float:
            began = time.perf_counter()
            loop.run(db.fetch(_SCAN, needle))
            return time.perf_counter() - began

        expected = [row["id"] for row in loop.run(db.fetch(_SCAN, needle))]
        took = in_turn(partial(_search, maya, needle, expected), scan, rounds, _SEARCH_SAMPLES)
        loop.run(db.close())
    return Row(
        f"Search for {name}", took.ratio, "times faster than ILIKE", "at least", FASTER_THAN_A_SCAN, f"{took}"
    )
