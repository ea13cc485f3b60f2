"""Reading the ledger."""

from datetime import UTC, date, datetime
from typing import Annotated

import asyncpg
from pydantic import AwareDatetime, Field, StringConstraints

from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput
from crewroom.kernel.shapes import Id, Input, Output
from crewroom.kernel.verbs import verb
from crewroom.models import ledger_totals
from crewroom.models.ledger import ACCESS

_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
Time = Annotated[AwareDatetime, Field(ge=_EARLIEST, le=_LATEST)]
# PostgreSQL would also take UTC+8, and read its sign backwards.
TimeZone = Annotated[str, StringConstraints(max_length=80, pattern=r"^[A-Za-z_]+(/[A-Za-z0-9_+-]+){0,2}$")]


class Totals(Output):
    calls: int
    input_tokens: int
    """All input, the cached part included."""
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    cache_hit_rate: float
    """The share of the input that providers read from their caches, from 0 to 1."""
    cost: float
    """In USD at the prices set or else at list prices, of the calls whose price is known."""
    unpriced_calls: int
    """Calls whose price is not known. They add nothing to `cost`, but need not have been free."""
    estimated_calls: int
    """Calls whose tokens the provider did not report, and which were worked out from the text's length."""


class Period(Input):
    since: Time | None = None
    until: Time | None = None
    """Calls at this very time are left out."""
    agent: Id | None = None
    """A handle."""


class SummarizeLedger(Period):
    request: Id | None = None
    turn: Id | None = None


@verb("ledger_summary", risk="safe", audience="members")
async def summarize(call: Call, args: SummarizeLedger) -> Totals:
    """Total the model calls of the workspace, or of one period, agent, request or turn."""
    for kind, named in (("request", args.request), ("turn", args.turn)):
        if named and kind in ACCESS:
            await ACCESS[kind](call, named)
    if args.request or args.turn:
        return Totals(**await ledger_totals.of_work(call, _period(args), args.request, args.turn))
    return Totals(**await ledger_totals.of_period(call, _period(args)))


class BreakDownLedger(Period):
    timezone: TimeZone = "UTC"
    """The IANA time zone in which days begin, such as Asia/Shanghai."""


class UsageRow(Totals):
    day: date
    agent: str | None
    """None for a call that the server made for no agent."""
    model: str


class UsageReport(Output):
    rows: list[UsageRow]
    """One for each day, agent and model that had a call, oldest first."""
    total: Totals


@verb("ledger_usage", risk="safe")
async def break_down(call: Call, args: BreakDownLedger) -> UsageReport:
    """Break the workspace's model calls down by day, agent and model."""
    try:
        await call.db.execute("SELECT now() AT TIME ZONE $1::text", args.timezone)
    except asyncpg.InvalidParameterValueError:
        raise BadInput(
            "bad_input", f"{args.timezone} is not a time zone. Use an IANA name, such as Europe/Paris."
        ) from None
    *rows, total = await ledger_totals.by_day(call, _period(args), args.timezone)
    return UsageReport(rows=[UsageRow(**row) for row in rows], total=Totals(**total))


def _period(args: Period) -> ledger_totals.Period:
    agent = args.agent and args.agent.strip().removeprefix("@")
    return args.since or _EARLIEST, args.until or _LATEST, agent
