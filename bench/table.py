"""A row of the benchmark's table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Row:
    measure: str
    result: float
    unit: str
    bound: Literal["at least", "at most"]
    target: float
    """A row that is only for information has 0."""
    detail: str
    """The times or rates behind the result."""

    @property
    def is_met(self) -> bool:
        return self.result >= self.target if self.bound == "at least" else self.result <= self.target

    def __str__(self) -> str:
        if not self.target:
            return f"       {self.measure}: {self.result:.3g} {self.unit} ({self.detail})"
        verdict = "met   " if self.is_met else "MISSED"
        result = f"{self.result:.3g} {self.unit}, {self.bound} {self.target:g}"
        return f"{verdict} {self.measure}: {result} ({self.detail})"
