"""One row for every model call of every engine."""

import asyncio
from collections.abc import Awaitable, Callable

from crewroom.kernel.calls import Call, Change
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output
from crewroom.models import prices
from crewroom.models.ledger_totals import MEASURES, SO_FAR
from crewroom.models.tuning import Tuning

MOST_TOKENS = 10**12


class Booked(Output):
    """The ledger has grown. Everyone sees this, so it says nothing of who worked or where."""


class Charged(Output):
    turn: str
    utterance: str


LEDGER_BOOKED = EventType("ledger.booked", Booked)
TURN_CHARGED = EventType("turn.charged", Charged, local=True)

AccessCheck = Callable[[Call, str], Awaitable[object]]
ACCESS: dict[str, AccessCheck] = {}
"""For `request` and `turn`, the owning package's function that refuses one the caller may not see."""

_BOOK = f"""
    WITH booked AS (
        INSERT INTO ledger (key, purpose, agent, request_id, turn_id, engine, model, task_id, utterance,
            cost, estimated, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
            created_at, {SO_FAR})
        SELECT $1, $2, $3, $4, $5, $6, $7, $14, $15, this.*,
            greatest(now(), previous.created_at + interval '1 microsecond'),
            {", ".join(f"coalesce({name}_so_far, 0) + {added}" for name, added in MEASURES.items())}
        FROM (VALUES ($8::numeric, $9::boolean, $10::bigint, $11::bigint, $12::bigint, $13::bigint))
            this (cost, estimated, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens)
        LEFT JOIN (
            -- Under row-level security, a condition that calls `coalesce` itself cannot use an index.
            SELECT created_at, {SO_FAR} FROM ledger WHERE series = (SELECT md5(coalesce($3, '') || '/' || $7))
            ORDER BY created_at DESC LIMIT 1
        ) previous ON true
        ON CONFLICT (workspace_id, key) DO NOTHING RETURNING *
    )
    INSERT INTO monthly_spend AS old (month, agent, tokens, cost)
    SELECT date_trunc('month', created_at), coalesce(agent, ''), input_tokens + output_tokens,
        coalesce(cost, 0)
    FROM booked ON CONFLICT (workspace_id, month, agent) DO UPDATE
    SET tokens = old.tokens + excluded.tokens, cost = old.cost + excluded.cost RETURNING true
"""


async def book(
    change: Change,
    *,
    key: str,
    purpose: str,
    agent: str | None,
    request: str | None,
    turn: str | None,
    task: str | None = None,
    utterance: str = "",
    engine: str,
    model: str,
    input_tokens: int,
    output_tokens: int,
    cache_read_tokens: int = 0,
    cache_write_tokens: int = 0,
    provider_url: str | None = None,
    tuning: Tuning | None = None,
    estimated: bool = False,
) -> None:
    """Book a call, once per `key` in the workspace. `input_tokens` includes the cached part.

    With a `provider_url`, `model` is a `provider/model`.
    """
    reported = {
        "input_tokens": max(input_tokens, cache_read_tokens + cache_write_tokens),
        "output_tokens": output_tokens,
        "cache_read_tokens": cache_read_tokens,
        "cache_write_tokens": cache_write_tokens,
    }
    tokens = {kind: min(max(count, 0), MOST_TOKENS) for kind, count in reported.items()}
    makers_name = model.partition("/")[2] if provider_url else model
    cost = prices.cost_as_set(tuning, tokens) if tuning else None
    if cost is None:
        cost = await asyncio.to_thread(prices.cost, makers_name, provider_url, **tokens)
    # Each call's totals build on those of the one before it.
    await change.db.execute(
        "SELECT pg_advisory_xact_lock(hashtext(current_workspace()), hashtext('ledger ' || $1))", agent or ""
    )
    if await change.db.fetchval(
        _BOOK,
        *(key, purpose, agent, request, turn, engine, model, cost, estimated, *tokens.values(), task),
        utterance,
    ):
        await change.emit(LEDGER_BOOKED, Booked())
        if turn:
            await change.emit(TURN_CHARGED, Charged(turn=turn, utterance=utterance))
