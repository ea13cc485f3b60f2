"""Waiting for the demo's crew."""

import time
from collections.abc import Callable
from typing import Any

from crewroom.cli.terminal import Problem


def until(condition: Callable[[], Any], failure: str, seconds: int = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise Problem(f"{failure} within {seconds} seconds. Look for the cause above, and try again.")
        time.sleep(0.15)
    return result
