"""What the pages read of a long history. It is counted, and not timed."""

import json
import secrets
from functools import partial
from itertools import product
from urllib.parse import urlsplit

from bench import pages, reads, year
from bench.year import AGENTS, NEEDLES, PEOPLE, Place
from crewroom.admin import installation
from crewroom.chat import gate
from crewroom.kernel.calls import Caller
from crewroom.kernel.verbs import VERBS
from crewroom.models import ledger

MESSAGES = 20_000
PAGES = {"History page": 600, "Sidebar": 300, "Board": 10, "Needs me": 1_000, "Usage page": 300}
PLANS = ("force_generic_plan", "force_custom_plan")
# Every table that has 2,000 rows or more here, with its indexes.
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relname ~ '^(messages|mentions|requests|receipts|turns|steps|ledger|events|gate_marks)'
"""
SCAN = r"""
    SELECT id FROM messages WHERE text ~ ('\m' || $1) AND room = coalesce($2, room)
    ORDER BY created_at DESC LIMIT 30
"""


async def old_workspace(crew, cluster_url):
    maya, *_ = [await crew.person(handle) for handle in PEOPLE]
    for handle in AGENTS:
        await crew.agent(maya, handle, start=False)
    busy, neglected = [await maya.room(name, *PEOPLE[1:], *AGENTS) for name in ("busy", "unread")]
    places = [Place(busy, 4, PEOPLE, AGENTS), Place(neglected, 3, PEOPLE, AGENTS, unread=True)]
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    as_superuser = urlsplit(cluster_url)._replace(path=urlsplit(crew.database_url).path).geturl()
    await year.fill(as_superuser, workspace, places, MESSAGES)
    return maya, workspace, await maya.call("room_get", room=busy)


def asking(*calls):
    async def ask(call):
        verbs = [(VERBS[name], arguments) for name, arguments in calls]
        answers = [await verb.run(call, verb.input.model_validate_json(json.dumps(it))) for verb, it in verbs]
        return [answer.model_dump(mode="json") for answer in answers]

    return ask


async def starting_a_turn(call, room):
    lane = gate.Lane.at_home(AGENTS[0], room)
    await gate.open_turn(call, lane)
    await gate.check(call, lane)


async def booking(call):
    charged = {"agent": "scout", "request": None, "turn": None, "input_tokens": 1, "output_tokens": 1}
    await ledger.book(
        call, key=secrets.token_hex(), purpose="turn", engine="acp", model="scripted/scout", **charged
    )


async def test_nothing_reads_all_of_a_long_history_with_any_plan(crew, cluster_url):
    maya, workspace, room = await old_workspace(crew, cluster_url)
    here = {"room": room["id"]}
    every_page = pages.calls_of_pages(room["id"], room["last_seq"])
    for page, calls in every_page.items():
        pages.check(page, [await maya.call(verb, **arguments) for verb, arguments in calls])
    for needle in NEEDLES.values():
        assert len((await maya.call("chat_search", query=needle))["messages"]) == 20
    (first,) = await maya.read(room["id"], after=0, limit=1)

    reads_at_most = {page: (asking(*every_page[page]), most) for page, most in PAGES.items()} | {
        "requests": (asking(("request_list", {"limit": 20}), ("request_list", here | {"limit": 20})), 200),
        "turns": (asking(("turn_list", {}), ("turn_list", here), ("agent_status", {"agent": "scout"})), 200),
        "the whole ledger": (asking(("ledger_summary", {})), 50),
        "booking": (booking, 10),
        "the operator's view": (installation.figures_of, 600),
        "the gate": (partial(starting_a_turn, room=room["id"]), 600),
        "a rare word": (asking(("chat_search", {"query": NEEDLES["a rare word"]})), 1_200),
        "a common word": (asking(("chat_search", {"query": reads.COMMON[0]})), 1_200),
    }

    async def rows_read(ask, plans):
        async with crew.node.change(workspace) as change:
            await change.db.execute(f"SET LOCAL plan_cache_mode = {plans}")
            before = await change.db.fetchval(ROWS_READ)
            await ask(change.by(Caller(workspace, "maya", "person", "owner")))
            return await change.db.fetchval(ROWS_READ) - before

    too_many = []
    for stage in ("as it was written", "with statistics"):
        for plans, (name, (ask, most)) in product(PLANS, reads_at_most.items()):
            if (rows := await rows_read(ask, plans)) > most:
                too_many.append(f"{name}, {stage}, {plans}: {rows}")
        async with year.as_owner(crew.database_url) as owner:
            await owner.execute("ANALYZE")
        # Without statistics, the planner takes these 2,000 turns for ten, and reads them all.
        reads_at_most["the graph"] = (
            asking(("graph_get", here), ("graph_get", here | {"thread": first["id"]})),
            600,
        )
        reads_at_most["the admin console"] = (asking(("admin_overview", {}), ("admin_queues", {})), 600)
    assert not too_many, "\n".join(too_many)

    # Each way of searching finds what a scan does: the first look, a longer one, and the index.
    async with crew.node.change(workspace) as change:
        for word, within in product(("baba", "bubu", "fovi", "pupapa"), (None, room["id"])):
            scanned = await change.db.fetch(SCAN, word, within)
            found = await maya.call("chat_search", query=word, room=within)
            assert [each["id"] for each in found["messages"]] == [row["id"] for row in scanned]
