"""What a briefing costs with 10,000 entries in memory, against what it costs with 100."""

import secrets
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench.attention import Model, until_answered
from bench.made_up_memory import PROJECTS, Writer
from bench.rounds import flags
from bench.stage import Stage, staged
from crewroom.cli.scripted_model import serve_script
from crewroom.cli.tables import as_json, table
from tests.support.repos import Repo

FEW, MANY = 100, 10_000
MOST_TIMES = 3

_WARM_UP = 2
_SAMPLES = 8
_REST_SECONDS = 0.05


class Team:
    """A workspace on a server and a cluster of its own, or a scan of the larger would slow the smaller."""

    def __init__(self, stage: Stage, model: Model, model_url: str, repos: list[Repo], size: int) -> None:
        self._stage, self._model, self._call = stage, model, stage.person.call
        self._call("provider_create", name="scripted", api="openai-chat", base_url=model_url)
        self._call("agent_create", handle="scout", engine="managed", model="scripted/scout")
        for repo in repos:
            self._call(
                "project_create", name=repo.path.name, path=str(repo.path), branch="main", check="true"
            )
        for scope, entries in Writer(seed=size).memory(size).items():
            self._call("memory_import", scope=scope, entries=entries)
        self.in_force = sum(sum(each["in_force"].values()) for each in self._call("memory_scopes")["scopes"])

    def digest(self, request: str) -> float:
        began = time.perf_counter()
        self._call("memory_briefing", scope=PROJECTS[0], about=request)
        return time.perf_counter() - began

    def first_turn(self, request: str) -> float:
        self._room = self._call("room_create", name=secrets.token_hex(4), members=["scout"])["id"]
        return self.later_turn(request)

    def later_turn(self, request: str) -> float:
        self._model.calls.clear()
        began = time.perf_counter()
        until_answered(self._stage, self._call("chat_post", room=self._room, text=f"@scout {request}"))
        ((_, arrived),) = self._model.calls
        time.sleep(_REST_SECONDS)
        return arrived - began


Measure = Callable[[Team, str], float]
_MEASURES: dict[str, Measure] = {
    "digest": Team.digest,
    "first_turn": Team.first_turn,
    "later_turn": Team.later_turn,
}


def main() -> None:
    options = flags("bench.briefing", __doc__, rounds=5).parse_args()

    model = Model()
    with (
        tempfile.TemporaryDirectory(prefix="crewroom-bench-") as folder,
        serve_script([], model.answer) as server,
        staged() as one,
        staged() as other,
    ):
        few, many = (
            Team(stage, model, server.base_url, _repos(Path(folder, str(size))), size)
            for stage, size in ((one, FEW), (other, MANY))
        )
        figures = {name: _compare(few, many, measure, options.rounds) for name, measure in _MEASURES.items()}
    passed = all(each["ratio"] <= MOST_TIMES for each in figures.values())
    rows = [
        ("Entries", f"{few.in_force:,} and {many.in_force:,}"),
        *(
            (name, "{few_ms:.1f} ms and {many_ms:.1f} ms: {ratio:.2f} times".format_map(each))
            for name, each in figures.items()
        ),
        ("Bound", f"{MOST_TIMES} times: {'passed' if passed else 'FAILED'}"),
    ]
    whole = {"entries": [few.in_force, many.in_force], **figures, "passed": passed}
    print(as_json(whole) if options.json else table(rows))
    sys.exit(not passed)


def _repos(folder: Path) -> list[Repo]:
    return [Repo.create(folder / name) for name in PROJECTS]


def _compare(few: Team, many: Team, measure: Measure, rounds: int) -> dict[str, float]:
    """Each request goes to both in turn, so that both meet the same machine."""
    writer, medians = Writer(seed=0), []
    for _ in range(rounds):
        requests = [writer.request() for _ in range(_WARM_UP + _SAMPLES)]
        pairs = [(measure(few, request), measure(many, request)) for request in requests][_WARM_UP:]
        medians.append([median(times) for times in zip(*pairs, strict=True)])
    return {
        "few_ms": median(small for small, _ in medians) * 1_000,
        "many_ms": median(large for _, large in medians) * 1_000,
        "ratio": median(large / small for small, large in medians),
    }


if __name__ == "__main__":
    main()
