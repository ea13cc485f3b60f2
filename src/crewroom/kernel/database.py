"""Connections, always as the runtime role, which sees only the workspace that a transaction names."""

import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

import asyncpg

from crewroom.kernel.outages import CONNECTION_LOST as CONNECTION_LOST
from crewroom.kernel.pool import ANSWER_SECONDS
from crewroom.kernel.pool import Db as Db
from crewroom.kernel.pool import Pool as Pool

POOL_SIZE = 10
# A node that freezes or vanishes in a transaction would otherwise keep its locks from all the others.
LONGEST_IDLE_SECONDS = 20


async def open_pool(url: str, role: str) -> Pool:
    connections = await asyncpg.create_pool(
        url,
        timeout=ANSWER_SECONDS * 1.5,
        min_size=2,
        max_size=POOL_SIZE,
        init=_speak_json,
        reset=_keep_as_is,
        server_settings={
            "role": role,
            "jit": "off",
            "timezone": "UTC",
            "application_name": "crewroom",
            "idle_in_transaction_session_timeout": f"{LONGEST_IDLE_SECONDS}s",
        },
    )
    return Pool(connections, url)


async def _speak_json(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    await connection.set_type_codec("jsonb", encoder=json.dumps, decoder=json.loads, schema="pg_catalog")


async def _keep_as_is(_connection: Any) -> None:
    """Nothing outlives a transaction here, so the pool's usual reset would be a wasted round trip."""


@asynccontextmanager
async def transaction(pool: Pool, workspace: str, *, share: str | None = None) -> AsyncIterator[Db]:
    async with pool.lent(share or workspace) as db:
        try:
            # Two statements in one round trip cannot take parameters.
            await db.execute(f"BEGIN; SET LOCAL crewroom.workspace = {_literal(workspace)}")
            yield db
        except BaseException:
            # A lost connection has rolled back by itself, and must not hide a cancellation.
            with suppress(*CONNECTION_LOST):
                await db.execute("ROLLBACK")
            raise
        if await db.execute("COMMIT") != "COMMIT":
            raise RuntimeError("A transaction went on after a failed statement, and was rolled back.")


def assignments(columns: Iterable[str], *fixed: str, first: int = 2) -> str:
    """What follows SET: the `fixed` ones as they are, and each column from a parameter, from $`first` on."""
    return ", ".join([*fixed, *(f'"{column}" = ${place}' for place, column in enumerate(columns, first))])


def _literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
