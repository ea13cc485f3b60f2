"""Booking calls, and reading the totals."""

import asyncio
import random
from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crewroom.models import ledger
from tests.support.model_server import says

MILLION = 1_000_000


@pytest.fixture
def book(crew, workspace):
    async def book(key, at=None, **fields):
        call = {
            "agent": "scout",
            "model": "claude-sonnet-4-6",
            "input_tokens": 100_000,
            "output_tokens": 1_000,
        }
        async with crew.node.change(workspace) as change:
            await ledger.book(
                change, key=key, purpose="answer", request=None, turn=None, engine="claude", **call | fields
            )
            if at:
                when = datetime.fromisoformat(at)
                await change.db.execute("UPDATE ledger SET created_at = $2 WHERE key = $1", key, when)

    return book


async def test_an_empty_ledger_totals_zero(maya):
    assert set((await maya.call("ledger_summary")).values()) == {0}
    assert (await maya.call("ledger_usage"))["rows"] == []


async def test_a_call_is_booked_once_at_its_list_price(crew, maya, book):
    for _ in range(2):
        await book("one", cache_read_tokens=60_000)
    summary = await maya.call("ledger_summary")
    assert (summary["calls"], summary["input_tokens"], summary["output_tokens"]) == (1, 100_000, 1_000)
    assert summary["cost"] == pytest.approx((40_000 * 3 + 60_000 * 0.3 + 1_000 * 15) / MILLION)
    outsider = await crew.person("eve", workspace="other")
    assert (await outsider.call("ledger_summary"))["calls"] == 0


async def test_a_call_with_no_known_price_is_unpriced_rather_than_free(maya, book):
    await book("unknown", model="my-own-model")
    await book("local", model="ollama/deepseek-r1:8b", provider_url="http://localhost:11434/v1")
    await book("absurd", model="", input_tokens=-5, output_tokens=2**70, cache_read_tokens=9)
    summary = await maya.call("ledger_summary")
    assert (summary["calls"], summary["unpriced_calls"], summary["cost"]) == (3, 3, 0)


async def test_any_period_in_any_time_zone_adds_up_to_its_calls(maya, book):
    """The days are those on which Havana's clocks go back to midnight."""
    dice, start = random.Random(1), datetime.fromisoformat("2025-10-31T00:00Z")
    minutes = sorted({*dice.sample(range(5 * 24 * 60), 40), 52 * 60 + 30, 53 * 60 + 30})
    calls = [
        (start + timedelta(minutes=minute), dice.choice(["scout", None]), dice.choice("ab"), minute + 1)
        for minute in minutes
    ]
    for at, agent, model, tokens in calls:
        await book(f"{at}", at.isoformat(), agent=agent, model=model, input_tokens=tokens)

    for zone in ["UTC", "Asia/Kathmandu", "America/Havana"] * 4:
        since, until = sorted(call[0] for call in dice.sample(calls, 2))
        expected = Counter()
        for at, agent, model, tokens in calls:
            if since <= at < until:
                expected[f"{at.astimezone(ZoneInfo(zone)).date()}", agent, model] += tokens
        period = {"since": since.isoformat(), "until": until.isoformat()}
        rows = (await maya.call("ledger_usage", **period, timezone=zone))["rows"]
        assert {(row["day"], row["agent"], row["model"]): row["input_tokens"] for row in rows} == expected
        assert (await maya.call("ledger_summary", **period))["input_tokens"] == expected.total()


async def test_calls_that_are_booked_at_once_all_count(maya, book):
    await asyncio.gather(*(book(f"call {number % 20}", input_tokens=1) for number in range(30)))
    summary = await maya.call("ledger_summary")
    assert (summary["calls"], summary["input_tokens"]) == (20, 20)


async def test_usage_is_broken_down_by_the_viewers_day_agent_and_model(maya, book):
    await book("a", at="2026-03-01T10:00Z")
    await book("b", at="2026-03-01T17:00Z")
    await book("c", at="2026-03-01T18:00Z", agent="sage", model="my-own-model")

    async def rows(**args):
        report = await maya.call("ledger_usage", **args)
        assert report["total"]["calls"] == sum(row["calls"] for row in report["rows"])
        return [(row["day"], row["agent"], row["calls"], row["unpriced_calls"]) for row in report["rows"]]

    assert await rows() == [("2026-03-01", "sage", 1, 1), ("2026-03-01", "scout", 2, 0)]
    assert await rows(timezone="Asia/Shanghai", agent="@Scout") == [
        ("2026-03-01", "scout", 1, 0),
        ("2026-03-02", "scout", 1, 0),
    ]
    assert await rows(since="2026-03-02T01:00+08:00", until="2026-03-01T18:00Z") == [
        ("2026-03-01", "scout", 1, 0)
    ]


async def test_a_bad_zone_or_time_is_refused(maya):
    for wrong in ({"timezone": "Mars/Olympus"}, {"timezone": "UTC+8"}, {"since": "0001-01-01T00:00+14:00"}):
        assert (await maya.refused("ledger_usage", **wrong)).status == 422


async def test_the_cost_of_a_private_request_is_not_shown_to_others(crew, maya, dm):
    crew.model.script("scout", [says("Between us.")])
    omar = await crew.person("omar")
    async with omar.socket() as socket:
        receipt = await maya.ask(dm, "a secret")
        assert await socket.next("ledger.booked") == {}
    request = (await maya.call("turn_get", turn=receipt["turn"]))["request"]
    for private in ({"turn": receipt["turn"]}, {"request": request}):
        assert (await maya.call("ledger_summary", **private))["calls"] == 1
        assert (await omar.refused("ledger_summary", **private)).status == 404


async def test_the_operator_sees_this_months_spend(crew, maya, book):
    await book("a")
    await book("b", agent=None)
    (figures,) = (await crew.operator.call("operator_overview"))["workspaces"]
    assert figures["month_tokens"] == 202_000
    assert figures["month_cost"] == pytest.approx((await maya.call("ledger_summary"))["cost"])
