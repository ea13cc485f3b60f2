"""A measure and the floor, taken in alternating rounds so that both meet the same machine."""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median, quantiles

_FLOOR_WARM_UP = 20
_FLOOR_SAMPLES = 100


@dataclass(frozen=True)
class Comparison:
    floor_ms: float
    median_ms: float
    p95_ms: float
    ratio: float
    """The median of `ratios`."""
    ratios: list[float]
    """For each round, the measure's median over the floor's."""


def compare(floor: Callable[[], float], one_round: Callable[[], list[float]], rounds: int) -> Comparison:
    """Both give seconds."""
    floors, measures, ratios = list[float](), list[float](), list[float]()
    for _ in range(rounds):
        bare = [floor() for _ in range(_FLOOR_WARM_UP + _FLOOR_SAMPLES)][_FLOOR_WARM_UP:]
        measured = one_round()
        floors += bare
        measures += measured
        ratios.append(median(measured) / median(bare))
    return Comparison(
        floor_ms=median(floors) * 1_000,
        median_ms=median(measures) * 1_000,
        p95_ms=quantiles(measures, n=20, method="inclusive")[-1] * 1_000,
        ratio=median(ratios),
        ratios=ratios,
    )


def flags(module: str, description: str | None, *, rounds: int, most: int = 50) -> ArgumentParser:
    parser = ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("--rounds", type=int, choices=range(1, most + 1), default=rounds, metavar="N")
    parser.add_argument("--json", action="store_true")
    return parser
