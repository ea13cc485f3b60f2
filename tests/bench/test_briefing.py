import json
import subprocess
import sys

import asyncpg
import pytest

from bench.made_up_memory import Writer
from crewroom.knowledge.briefing import digests
from tests.knowledge.briefed_desk import Desk

ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relname LIKE 'memories%' OR relname LIKE 'memory_terms%'
"""


@pytest.mark.full
async def test_a_briefing_from_ten_thousand_entries_reads_a_bounded_part_with_any_plan(crew):
    """Counted, and not timed. A scan of one scope alone would read 4,000 entries or 60,000 terms."""
    maya, writer = await crew.person("maya"), Writer(seed=1)
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    entries = [entry for scope in writer.memory(10_000).values() for entry in scope]
    await maya.call("memory_import", scope="global", entries=entries)

    async def rows_read(plans):
        async with crew.node.change(workspace) as change:
            await change.db.execute(f"SET LOCAL plan_cache_mode = {plans}")
            before = await change.db.fetchval(ROWS_READ)
            stock = await digests.take_stock(change, ["global"])
            digest = await digests.of_memory(change, stock, writer.request())
            assert len(digest.items) + sum(digest.left_out.values()) == 10_000
            return await change.db.fetchval(ROWS_READ) - before

    owner = await asyncpg.connect(crew.database_url)
    crew.extras.push_async_callback(owner.close)
    for _ in ("as they were imported", "with statistics"):
        for plans in ("force_generic_plan", "force_custom_plan"):
            assert 0 < await rows_read(plans) < 1_200
        await owner.execute("ANALYZE memories, memory_terms")


async def test_a_turn_with_nothing_new_asks_the_database_about_memory_once(crew, monkeypatch):
    desk, queries = await Desk().open(crew), []
    entries = Writer(seed=1).memory(500)["global"]
    await desk.maya.call("memory_import", scope="global", entries=entries)
    assert "Left out" in (await desk.ask()).prompt
    execute = asyncpg.Connection._execute

    def noted(connection, query, *args, **options):
        queries.append(query)
        return execute(connection, query, *args, **options)

    monkeypatch.setattr(asyncpg.Connection, "_execute", noted)
    await desk.ask()
    # Looking for turns that are behind their room takes a query with or without memory.
    about_memory = [each for each in queries if "memor" in each or "briefed" in each or "notes" in each]
    assert len([each for each in about_memory if "looked_at <" not in each]) == 1


@pytest.mark.full
def test_the_measure_runs_and_its_exit_status_follows_its_figures(pytestconfig):
    command = [sys.executable, "-m", "bench.briefing", "--rounds", "1", "--json"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.stdout, done.stderr
    figures = json.loads(done.stdout)

    assert figures["entries"] == [100, 10_000]
    ratios = [figures[name]["ratio"] for name in ("digest", "first_turn", "later_turn")]
    assert done.returncode == (max(ratios) > 3)
