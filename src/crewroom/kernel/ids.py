"""Opaque ids."""

import base64
import secrets
import time

TASK = "task"
MAIL = "mail"
POD = "pod"
SUBAGENT = f"{TASK}_sub"


def new_id(prefix: str) -> str:
    """Time comes first so that new rows land together at the end of an index."""
    raw = (time.time_ns() // 1_000_000).to_bytes(6, "big") + secrets.token_bytes(7)
    return f"{prefix}_{base64.b32hexencode(raw).decode().rstrip('=').lower()}"


def is_task(room: str) -> bool:
    """A task has a room of its own, with the same id."""
    return room.startswith(f"{TASK}_")


def is_mail(room: str) -> bool:
    """A mail thread is a room too."""
    return room.startswith(f"{MAIL}_")


def is_pod(computer: str) -> bool:
    return computer.startswith(f"{POD}_")


def is_subagent(room: str) -> bool:
    """A subagent is a task, and its id says so, which spares every other turn a query."""
    return room.startswith(f"{SUBAGENT}_")


def of_a_subagent(column: str) -> str:
    """The same in SQL."""
    return f"({column} ^@ '{SUBAGENT}_')"
