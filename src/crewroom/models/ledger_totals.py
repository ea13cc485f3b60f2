"""Totals of the ledger for any period, at a cost that does not depend on how many calls it had."""

from datetime import datetime

import asyncpg

from crewroom.kernel.calls import Change

# What one call adds to each total.
MEASURES = {
    "calls": "1",
    "unpriced_calls": "(cost IS NULL)::integer",
    "estimated_calls": "estimated::integer",
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_tokens": "cache_read_tokens",
    "cache_write_tokens": "cache_write_tokens",
    "cost": "coalesce(cost, 0)",
}
SO_FAR = ", ".join(f"{name}_so_far" for name in MEASURES)

_SUMS = ", ".join(f"coalesce(sum({name}), 0) AS {name}" for name in MEASURES)
_TOTALS = f"{_SUMS}, coalesce(sum(cache_read_tokens) / nullif(sum(input_tokens), 0), 0) AS cache_hit_rate"
_EACH_CALL = ", ".join(f"{added} AS {name}" for name, added in MEASURES.items())
_OF_THE_AGENT = "($3::text IS NULL OR lower(agent) = lower($3))"


def _last_call_before(time: str, series: str) -> str:
    return f"""LATERAL (
        SELECT series, agent, model, created_at, {SO_FAR} FROM ledger
        WHERE series = {series} AND created_at < {time} ORDER BY created_at DESC LIMIT 1
    )"""


def _stretches(start: str) -> str:
    """Steps back through each series, from the last call of one stretch to the last before its `start`."""
    grown = ", ".join(
        f"{name}_so_far - coalesce(lag({name}_so_far) OVER in_order, 0) AS {name}" for name in MEASURES
    )
    return f"""
        WITH RECURSIVE every_series AS (
            (SELECT series FROM ledger ORDER BY series LIMIT 1)
            UNION ALL
            SELECT next.series FROM every_series previous, LATERAL (
                SELECT series FROM ledger WHERE series > previous.series ORDER BY series LIMIT 1
            ) next
        ), ends AS (
            SELECT last.* FROM every_series each, {_last_call_before("$2", "each.series")} last
            WHERE {_OF_THE_AGENT}
            UNION ALL
            SELECT earlier.* FROM ends later, {_last_call_before(start, "later.series")} earlier
            WHERE later.created_at >= $1
        ), stretches AS (
            SELECT agent, model, created_at, {grown} FROM ends
            WINDOW in_order AS (PARTITION BY series ORDER BY created_at)
        )
    """


# Where clocks go back at midnight, a day can seem to start after its first calls.
_START_OF_ITS_DAY = "greatest($1, least(later.created_at, date_trunc('day', later.created_at, $4::text)))"
_OF_A_PERIOD = f"{_stretches('$1')} SELECT {_TOTALS} FROM stretches WHERE created_at >= $1"
_BY_DAY = f"""
    {_stretches(_START_OF_ITS_DAY)}
    SELECT (created_at AT TIME ZONE $4)::date AS day, agent, model, {_TOTALS}
    FROM stretches WHERE created_at >= $1
    GROUP BY GROUPING SETS ((day, agent, model), ()) ORDER BY day NULLS LAST, agent, model
"""

Period = tuple[datetime, datetime, str | None]
"""Since, until, and an agent's handle."""


async def of_period(change: Change, period: Period) -> asyncpg.Record:
    (row,) = await change.db.fetch(_OF_A_PERIOD, *period)
    return row


async def by_day(change: Change, period: Period, timezone: str) -> list[asyncpg.Record]:
    """A row for each day, agent and model, and then one for them all."""
    return await change.db.fetch(_BY_DAY, *period, timezone)


async def of_work(change: Change, period: Period, request: str | None, turn: str | None) -> asyncpg.Record:
    """A request's or a turn's calls are few, and are simply added up."""
    index = "turn_id = $5" if turn else "request_id = $4"
    (row,) = await change.db.fetch(
        f"""
        SELECT {_TOTALS} FROM (
            SELECT {_EACH_CALL}, agent, created_at, request_id, turn_id FROM ledger WHERE {index} OFFSET 0
        ) each
        WHERE created_at >= $1 AND created_at < $2 AND {_OF_THE_AGENT}
            AND ($4::text IS NULL OR request_id = $4) AND ($5::text IS NULL OR turn_id = $5)
        """,
        *(*period, request, turn),
    )
    return row
