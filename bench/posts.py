"""Posts per second from 32 senders, and one sender's latency, beside the floor."""

import random
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from statistics import median

from bench.plain_http import PlainHttp
from bench.rounds import compare
from bench.senders import Sender, answered_in
from bench.stage import Stage, staged
from bench.table import Row

SENDERS = 32
_ROUND_SECONDS = 2
_SAMPLES = 200
_POST = "/api/v1/chat/post"


def measure(rounds: int) -> Iterator[Row]:
    with staged(CREWROOM_RATE_LIMITS="off") as stage:
        # What a socket costs is another part's measure.
        stage.events.close()
        handles = [f"sender{number}" for number in range(SENDERS)]
        tokens = stage.tokens_of(handles)
        texts = _texts()

        def senders(rooms: list[str]) -> list[Sender]:
            return [
                Sender(stage.up.port, _POST, token, [{"room": room, "text": text} for text in texts])
                for token, room in zip(tokens, cycle(rooms))
            ]

        def room(name: str, *members: str) -> str:
            return str(stage.person.call("room_create", name=name, members=members)["id"])

        stage.person.call("agent_create", handle="scout", engine="external")
        crewed = room("crewed", "scout", *handles)
        stage.person.call("room_update", room=crewed, lead_answers=False)
        keyed = [replace(each, keyed=True) for each in senders([room("keyed", *handles)])]
        for name, target, load in [
            ("to one room", 0.6, senders([room("one", *handles)])),
            ("to 32 rooms", 0.6, senders([room(handle, handle) for handle in handles])),
            ("with idempotency keys", 0, keyed),
            ("to a room with an agent", 0, senders([crewed])),
        ]:
            yield _throughput(stage, f"Posts per second, 32 senders, {name}", target, load, rounds)
        yield _latency(stage, tokens[0], room("alone", handles[0]), texts, rounds)


def _texts() -> list[str]:
    """Of 4 to 20 words, so that the search index has real work."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 8))) for _ in range(5_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(chance.choices(words, weights, k=chance.randint(4, 20))) for _ in range(500)]


def _throughput(stage: Stage, name: str, target: float, load: list[Sender], rounds: int) -> Row:
    bare = [replace(each, port=stage.floor.port, path="/") for each in load]
    rooms = {each.bodies[0]["room"] for each in load}
    floors, rates, acknowledged = [], [], 0
    for _ in range(1 + rounds):
        count, seconds = answered_in(_ROUND_SECONDS, bare)
        floors.append(count / seconds)
        count, seconds = answered_in(_ROUND_SECONDS, load)
        rates.append(count / seconds)
        acknowledged += count
    stored = sum(stage.person.call("room_get", room=room)["last_seq"] for room in rooms)
    if stored != acknowledged:
        raise SystemExit(f"{acknowledged} posts were acknowledged, and {stored} are stored.")
    # The first round warms both up.
    ratio = median(rate / floor for rate, floor in zip(rates[1:], floors[1:], strict=True))
    detail = f"{median(rates[1:]):,.0f} against {median(floors[1:]):,.0f} a second"
    return Row(name, ratio, "of the floor", "at least", target, detail)


def _latency(stage: Stage, token: str, room: str, texts: list[str], rounds: int) -> Row:
    with closing(PlainHttp(stage.up.port, token)) as sender:

        def one_post(text: str) -> float:
            began = time.perf_counter()
            sender.post(_POST, {"room": room, "text": text})
            return time.perf_counter() - began

        result = compare(stage.floor, lambda: [*map(one_post, texts[:_SAMPLES])], rounds)
    detail = f"{result.median_ms:.2f} ms against {result.floor_ms:.2f} ms"
    return Row("One sender's median latency", result.ratio, "floors", "at most", 3, detail)
