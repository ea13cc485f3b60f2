"""What one check found."""

from typing import Literal

from crewroom.kernel.shapes import Output

State = Literal["ok", "skipped", "warning", "failed"]


class Diagnosis(Output):
    check: str
    """Such as `database`, `providers` or `mail`. One check may have several findings."""
    state: State
    message: str
    """For a warning or a failure: the cause and the fix."""


class Checkup(Output):
    findings: list[Diagnosis]


def found(check: str, state: State, message: str) -> Diagnosis:
    return Diagnosis(check=check, state=state, message=message)
