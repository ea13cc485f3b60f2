"""How soon a mention reaches a warm agent's model, and what a greeting costs in a room of twelve."""

import json
import re
import secrets
import sys
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from bench.rounds import compare, flags
from bench.stage import Stage, staged
from crewroom.cli.scripted_model import Json, Say, serve_script
from crewroom.cli.tables import as_json, table

MOST_FLOORS = 50
AGENTS = [f"agent{number}" for number in range(1, 13)]
SMALL_MODEL = "small"

_WARM_UP = 2
_SAMPLES = 10
_REST_SECONDS = 0.1
# Longer than the server's sweep, which would start any turn that was still owed.
_QUIET_SECONDS = 3


@dataclass
class Model:
    """Answers at once, and notes when each call arrived."""

    calls: list[tuple[str, float]] = field(default_factory=list)

    def answer(self, request: Json) -> Say:
        self.calls.append((request["model"], time.perf_counter()))
        if request["model"] != SMALL_MODEL:
            return Say("", "Here I am.")
        offered = re.findall(r'<member handle="([^"]+)"', request["messages"][-1]["content"])
        return Say("", json.dumps({"wake": offered[:1], "why": "A greeting."}))


def main() -> None:
    options = flags("bench.attention", __doc__, rounds=7).parse_args()

    model = Model()
    with serve_script([], model.answer) as server, staged() as stage:
        _furnish(stage, server.base_url)
        wake = compare(stage.floor, lambda: _time_mentions(stage, model), options.rounds)
        greeting = _greet(stage, model)
    quick = wake.ratio <= MOST_FLOORS
    frugal = greeting["triage_calls"] == 1 and greeting["turns"] <= 1 and greeting["turn_calls"] <= 1
    rows = [
        ("Floor", f"{wake.floor_ms:.2f} ms"),
        ("Post to model call", f"{wake.median_ms:.1f} ms (95th percentile {wake.p95_ms:.1f} ms)"),
        ("Ratio by round", " ".join(f"{ratio:.1f}" for ratio in wake.ratios)),
        ("Ratio", f"{wake.ratio:.1f}, at most {MOST_FLOORS}: {_verdict(quick)}"),
        (
            "Greeting twelve",
            f"triage calls {greeting['triage_calls']}, turns {greeting['turns']}, "
            f"calls in turns {greeting['turn_calls']}: {_verdict(frugal)}",
        ),
    ]
    whole = {"wake": asdict(wake), "greeting": greeting, "passed": quick and frugal}
    print(as_json(whole) if options.json else table(rows))
    sys.exit(not whole["passed"])


def _furnish(stage: Stage, base_url: str) -> None:
    call = stage.person.call
    call("provider_create", name="scripted", api="openai-chat", base_url=base_url)
    for handle in AGENTS:
        call("agent_create", handle=handle, engine="managed", model=f"scripted/{handle}")
    call("triage_set", engine="managed", model=f"scripted/{SMALL_MODEL}")


def _time_mentions(stage: Stage, model: Model) -> list[float]:
    """In a new room, so that every round's conversation is as long as the others'."""
    room, times = _new_room(stage), []
    for _ in range(_WARM_UP + _SAMPLES):
        model.calls.clear()
        began = time.perf_counter()
        until_answered(stage, stage.person.call("chat_post", room=room, text=f"@{AGENTS[0]} are you there?"))
        ((_, arrived),) = model.calls
        times.append(arrived - began)
        time.sleep(_REST_SECONDS)
    return times[_WARM_UP:]


def _greet(stage: Stage, model: Model) -> dict[str, int]:
    room = _new_room(stage)
    model.calls.clear()
    until_answered(stage, stage.person.call("chat_post", room=room, text="Good morning, everyone!"))
    time.sleep(_QUIET_SECONDS)
    triage_calls = sum(name == SMALL_MODEL for name, _ in model.calls)
    return {
        "agents": len(AGENTS),
        "triage_calls": triage_calls,
        "turns": len(stage.person.call("turn_list", room=room)["turns"]),
        "turn_calls": len(model.calls) - triage_calls,
    }


def _new_room(stage: Stage) -> str:
    return str(stage.person.call("room_create", name=secrets.token_hex(4), members=AGENTS)["id"])


def until_answered(stage: Stage, message: Json) -> None:
    def is_over(request: Any) -> bool:
        deciding = request["triage"] and request["triage"]["state"] == "deciding"
        under_way = any(each["state"] in ("queued", "working", "waiting") for each in request["receipts"])
        return request["message"] == message["id"] and not (deciding or under_way)

    request = stage.next_event("request.updated", is_over)
    if {receipt["state"] for receipt in request["receipts"]} != {"answered"}:
        sys.exit(f"A post was not answered: {as_json(request)}")


def _verdict(passed: bool) -> str:
    return "passed" if passed else "FAILED"


if __name__ == "__main__":
    main()
