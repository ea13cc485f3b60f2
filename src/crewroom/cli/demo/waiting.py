"""Waiting for the demo's crew."""

import time
from collections.abc import Callable
from typing import Any

from crewroom.cli.terminal import Problem

_PATIENCE_SECONDS = 120


def until(condition: Callable[[], Any], failure: str) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise Problem(
                f"{failure} within {_PATIENCE_SECONDS} seconds. Look for the cause above, and try again."
            )
        time.sleep(0.15)
    return result
