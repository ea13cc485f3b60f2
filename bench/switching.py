"""From a click on a room to its painted messages, with 100,000 in the room against 100."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import Page

from bench import year
from bench.chromium import chromium, signed_in
from bench.old_workspace import OldWorkspace, with_a_crew
from bench.pairs import of_rounds
from bench.table import Row
from bench.year import AGENTS, PEOPLE, Place

SIZES = (100, 100_000)
MOST_TIMES = 1.5

_SAMPLES = 2
_REST_MS = 400
_MARK = "UPDATE read_marks SET seq = last_seq * $2::float FROM rooms WHERE id = room AND room = $1"
# The clock stops after the frame in which a message is in view.
_SWITCH = """(room) => new Promise((resolve) => {
    const inView = (message) => {
        const { top, bottom } = message.getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
    };
    const look = () => [...document.querySelectorAll("main article")].some(inView)
        ? setTimeout(() => resolve((performance.now() - began) / 1000)) : requestAnimationFrame(look);
    const began = performance.now();
    document.querySelector(`nav a[href$="${room}"]`).click();
    requestAnimationFrame(look);
})"""


def measure(rounds: int) -> Iterator[Row]:
    with with_a_crew() as workspace:
        with workspace.client() as maya:
            lobby, *rooms = (
                maya.call("room_create", name=f"room-{size}", members=PEOPLE[1:] + AGENTS)["id"]
                for size in (0, *SIZES)
            )
        places = [
            Place(room, size // SIZES[0], PEOPLE, AGENTS) for room, size in zip(rooms, SIZES, strict=True)
        ]
        workspace.age(places, sum(SIZES), tasks=False)
        with chromium() as browser:
            reader = Reader(workspace, signed_in(browser, workspace.up), lobby)
            reader.visit_twice(rooms[0], 1)
            rows = [
                row
                for state, read in (("read", 1), ("unread", 0.3))
                for row in _rows(reader, rooms, state, read, rounds)
            ]
    yield from rows


class Reader:
    def __init__(self, workspace: OldWorkspace, page: Page, lobby: str) -> None:
        self._url, self._page, self._lobby = workspace.database_url, page, lobby

    def visit_twice(self, room: str, read: float) -> tuple[float, float]:
        """From an empty room, in a tab that has just loaded: cold, and then warm."""
        # No verb moves a read mark back, and Playwright has this thread's event loop.
        with ThreadPoolExecutor() as aside:
            aside.submit(asyncio.run, self._mark(room, read)).result()
        self._page.goto(f"/rooms/{self._lobby}")
        return self._visit(room), self._visit(room)

    async def _mark(self, room: str, read: float) -> None:
        async with year.as_owner(self._url) as db:
            await db.execute(_MARK, room, read)

    def _visit(self, room: str) -> float:
        self._page.locator(f'nav a[href$="{self._lobby}"][aria-current=page]').wait_for()
        self._page.wait_for_timeout(_REST_MS)
        took: float = self._page.evaluate(_SWITCH, room)
        self._page.wait_for_timeout(_REST_MS)
        self._page.locator(f'nav a[href$="{self._lobby}"]').click()
        return took


def _rows(reader: Reader, rooms: list[str], state: str, read: float, rounds: int) -> Iterator[Row]:
    taken = [
        [[reader.visit_twice(room, read) for room in rooms] for _ in range(_SAMPLES)] for _ in range(rounds)
    ]
    for visit, name in enumerate(("cold", "warm")):
        took = of_rounds([[(few[visit], many[visit]) for few, many in samples] for samples in taken])
        measure = f"Switching to a room of 100,000, {state} and {name}"
        yield Row(measure, took.ratio, "times that of 100", "at most", MOST_TIMES, f"{took}")
