"""What a node has counted since it started. Plain numbers, since every call adds to them."""

from bisect import bisect_left
from collections import Counter, defaultdict

BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 120.0)


class Times:
    __slots__ = ("counts", "seconds")

    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS) + 1)
        self.seconds = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.seconds += seconds


class Tallies:
    """Every key is a word from the source, and never one that a user chose."""

    def __init__(self) -> None:
        self.calls: defaultdict[tuple[str, str, int], Times] = defaultdict(Times)
        """By door, verb and status."""
        self.loop_lag = Times()
        self.duties: defaultdict[tuple[str, str], Times] = defaultdict(Times)
        """By kind and outcome."""
        self.model_calls: defaultdict[tuple[str, str], Times] = defaultdict(Times)
        """By API and outcome."""
        self.model_tokens: Counter[str] = Counter()
        self.ended_turns: Counter[tuple[str, str]] = Counter()
        """By engine and state."""
