"""Two measures taken in turn, so that both meet the same machine."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Pair:
    first_ms: float
    second_ms: float
    ratio: float
    """The second over the first, as the median of the rounds."""

    def __str__(self) -> str:
        return f"{self.first_ms:.1f} ms and {self.second_ms:.1f} ms"


def in_turn(first: Callable[[], float], second: Callable[[], float], rounds: int, samples: int) -> Pair:
    """Both give seconds. One more round comes first, to warm both up."""
    taken = [[(first(), second()) for _ in range(samples)] for _ in range(rounds + 1)]
    return of_rounds(taken[1:])


def of_rounds(rounds: list[list[tuple[float, float]]]) -> Pair:
    medians = [[median(times) for times in zip(*pairs, strict=True)] for pairs in rounds]
    return Pair(
        first_ms=median(first for first, _ in medians) * 1_000,
        second_ms=median(second for _, second in medians) * 1_000,
        ratio=median(second / first for first, second in medians),
    )
