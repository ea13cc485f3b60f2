"""The failures that are no fault of the call, and pass."""

import errno

import asyncpg

from crewroom.kernel.refusals import Refusal, TooFast, Unavailable
from crewroom.kernel.shares import Crowded

CONNECTION_LOST = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.InterfaceError,
    asyncpg.OperatorInterventionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.ReadOnlySQLTransactionError,
    # Raised between the server's last words and the end of the connection.
    asyncpg.InternalClientError,
)
"""The database is gone, full or read-only. Whoever meets one of these tries again later."""
PASSING = (*CONNECTION_LOST, asyncpg.DeadlockDetectedError)
"""For work in the background, which no caller would repeat. A deadlock's loser was rolled back whole."""


def crowded() -> TooFast:
    return TooFast(
        "crowded", "This workspace has too many calls waiting. Try again in a moment.", retry_after=2
    )


def refusal_for(error: BaseException) -> Refusal:
    if isinstance(error, Crowded):
        return crowded()
    if isinstance(error, asyncpg.DiskFullError) or (
        isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    ):
        return Unavailable(
            "disk_full", "The server's disk is full. Ask whoever runs it to free some space.", retry_after=5
        )
    if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
        return Unavailable(
            "read_only",
            "The database is read-only, so nothing can be saved. Try again in a moment.",
            retry_after=2,
        )
    return Unavailable("unavailable", "The database is not answering. Try again in a moment.", retry_after=2)
