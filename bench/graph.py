"""What Chromium spends on one more step in a graph of 2,000, against a graph of 200."""

import asyncio
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from statistics import median

import asyncpg
from playwright.sync_api import Browser

from bench.chromium import chromium, signed_in
from bench.rounds import flags
from bench.stage import Stage, staged
from crewroom.cli.scripted_model import Json, Use, serve_script
from crewroom.cli.tables import as_json, table

SIZES = (200, 2_000)
MOST_RATIO = 2

_STEPS_PER_ROUND = 10

# The steps so far are put straight into the database. Those that are measured come from the real engine.
_EARLIER_STEPS = """
    INSERT INTO steps (workspace_id, turn, key, position, kind, tool, title, input, output, status, changes,
        utterance)
    SELECT workspace_id, id, 'step' || n, n + 1, 'tool', 'shell_run', 'make part' || n, '{}', 'Done.', 'ok',
        false, 'utterance' || n
    FROM turns, generate_series(1, $2::integer) n WHERE id = $1
"""
# It waits on mutations, since polling would be counted as the page's work.
_UNTIL_DRAWN = """(text) => new Promise((resolve) => {
    const look = () => {
        const node = document.querySelector("[data-active]");
        if (!node?.textContent.includes(text) || !node.querySelector("[aria-label=Done]")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(resolve));
    };
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    look();
})"""


class Model:
    """Makes one more tool call each time that it is let."""

    def __init__(self) -> None:
        self.gates: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(0))
        self.let: defaultdict[str, int] = defaultdict(int)

    def answer(self, request: Json) -> Use:
        self.gates[request["model"]].acquire()
        return Use(f"Step {self.let[request['model']]}.", "room_list", {})


def main() -> None:
    options = flags("bench.graph", __doc__, rounds=7, most=15).parse_args()

    model = Model()
    with serve_script([], model.answer) as server, staged() as stage:
        stage.person.call("provider_create", name="scripted", api="openai-chat", base_url=server.base_url)
        turns = [_long_turn(stage, size) for size in SIZES]
        with chromium() as browser:
            rounds = [_watch(stage, browser, model, turn) for turn in turns]
            # The first round warms the browser up.
            _, *measured = [[each() for each in rounds] for _ in range(options.rounds + 1)]
    small, large = (median(times) for times in zip(*measured, strict=True))
    ratio = median(of_large / of_small for of_small, of_large in measured)
    verdict = "passed" if ratio <= MOST_RATIO else "FAILED"
    rows = [
        (f"A step added to {SIZES[0]:,}", f"{small:.1f} ms"),
        (f"A step added to {SIZES[1]:,}", f"{large:.1f} ms"),
        ("Ratio", f"{ratio:.2f}, at most {MOST_RATIO}: {verdict}"),
    ]
    print(as_json({"small_ms": small, "large_ms": large, "ratio": ratio}) if options.json else table(rows))
    sys.exit(ratio > MOST_RATIO)


def _long_turn(stage: Stage, size: int) -> Json:
    handle = f"agent{size}"
    stage.person.call("agent_create", handle=handle, engine="managed", model=f"scripted/{handle}")
    room = stage.person.call("room_create", name=f"room{size}", members=[handle])["id"]
    stage.person.call("chat_post", room=room, text=f"@{handle} build it")
    turn: Json = stage.next_event("turn.updated", lambda turn: turn["room"] == room)

    async def lengthen() -> None:
        db = await asyncpg.connect(stage.database_url)
        await db.execute(_EARLIER_STEPS, turn["id"], size)
        await db.close()

    asyncio.run(lengthen())
    return turn


def _watch(stage: Stage, browser: Browser, model: Model, turn: Json) -> Callable[[], float]:
    """Returns what runs a round: the main thread's processor time for a step, in ms, over the whole page."""
    page = signed_in(browser, stage.up)
    page.goto(f"/rooms/{turn['room']}?turn={turn['id']}")
    page.get_by_role("radio", name="Graph").check()
    page.evaluate(_UNTIL_DRAWN, "make part")
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        metrics = meter.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    def one_round() -> float:
        before = spent()
        for _ in range(_STEPS_PER_ROUND):
            model.let[turn["agent"]] += 1
            model.gates[turn["agent"]].release()
            page.evaluate(_UNTIL_DRAWN, f"Step {model.let[turn['agent']]}.")
        return (spent() - before) * 1_000 / _STEPS_PER_ROUND

    return one_round


if __name__ == "__main__":
    main()
