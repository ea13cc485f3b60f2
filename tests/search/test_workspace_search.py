"""One search finds every kind, and only what its reader may read."""

import asyncio
import json
from itertools import product

import asyncpg

from bench import year
from crewroom.kernel.calls import Caller
from crewroom.search.shapes import SearchWorkspace
from crewroom.search.verbs import search_workspace
from tests.support.correspondents import deliver, letter, until_mail
from tests.support.model_server import calls, says

FILLER = "Nothing to see here. " * 500


async def found(member, query, **args):
    hits = (await member.call("workspace_search", query=query, **args))["hits"]
    return [(hit["kind"], hit["title"]) for hit in hits]


async def test_every_kind_is_found_in_either_language_with_its_excerpt_and_link(crew):
    await crew.restart_server(smtp=True)
    maya = await crew.person("maya")
    await crew.external(maya, "scout")
    room = await maya.room("launch")
    root = await maya.post(room, "Any news?")
    text = f"{FILLER}The Café's 退款政策 holds. {FILLER}"
    reply = await maya.post(room, text, thread=root["id"])
    task = await maya.call("worklist_create", title="Reword", description=text)
    entry = await maya.call("memory_create", scope="global", type="decision", text="Café: 退款政策 is final.")
    document = await maya.call("document_write", name="Terms", text=text, base_version=0)
    await deliver(crew, letter(text, "A question"))
    mail = await until_mail(maya, "received")

    for query in ("CAFE", "退款", "caf 政策"):
        answer = await maya.call("workspace_search", query=query)
        assert [(hit["kind"], hit["title"], hit["url"]) for hit in answer["hits"]] == [
            ("task", "T-1 Reword", f"/tasks/{task['id']}"),
            ("document", "Terms", f"/documents/{document['id']}"),
            ("memory", "decision", f"/memory?entry={entry['id']}"),
            ("mail", "A question", f"/mail/{mail['thread']}?at=1"),
            ("message", "launch", f"/rooms/{room}?at={reply['seq']}&thread={root['id']}"),
        ]
        assert all("退款政策" in hit["excerpt"] and len(hit["excerpt"]) < 310 for hit in answer["hits"])
    for nothing in ("cafe zebra", "", "' & | !", "%"):
        assert await found(maya, nothing) == []
    assert await found(maya, "cafe", author="maya") == [("message", "launch")]
    assert await found(maya, "t-1", kinds=["task"]) == [("task", "T-1 Reword")]

    await maya.call("worklist_update", task=task["id"], title="Zebra crossing")
    await maya.call("worklist_create", title="Newer", description="About the zebra.")
    await maya.call("document_update", name="Terms", new_name="Zebra terms")
    assert await found(maya, "reword") == []
    assert [title for _, title in await found(maya, "zebra")] == [
        "T-1 Zebra crossing",
        "T-2 Newer",
        "Zebra terms",
    ]
    assert (await maya.call("workspace_search", query="zebra", limit=1))["more"] == ["task"]


async def test_what_is_private_is_found_by_its_readers_alone_even_through_an_agent(crew):
    await crew.restart_server(smtp=True)
    maya, admin = await crew.person("maya"), await crew.person("olga")
    stranger = await crew.person("zed", "other")
    await maya.call("member_role", member="olga", role="admin")
    await crew.agent(maya, "scout", [says("[pass]")])
    secret = await maya.room("secret", "scout", private=True)
    said = await maya.post(secret, "@maya kumquat message")
    await maya.call("worklist_create", title="kumquat task", message=said["id"], draft=True)
    await maya.call("document_write", name="kumquat paper", text="Hush.", base_version=0, room=secret)
    await maya.call("memory_create", scope="private", type="status", text="kumquat diary")
    await deliver(crew, letter("kumquat letter"))
    await maya.until_ended({"id": (await until_mail(maya, "received"))["messages"][0]})

    assert {kind for kind, _ in await found(maya, "kumquat")} == {
        "task",
        "document",
        "memory",
        "mail",
        "message",
    }
    assert (
        await found(admin, "kumquat") == await found(admin, "T-1") == await found(stranger, "kumquat") == []
    )
    assert (await admin.refused("workspace_search", query="kumquat", room=secret)).status == 404

    # A reply has the stranger's subject, and `mail_read` asks for such a thread even with its guard lifted.
    await deliver(crew, letter("Away", "kumquat orders", Auto_Submitted="auto-replied"))
    await until_mail(maya, "received", 2)
    (robots,) = (await maya.call("mail_list", query="orders"))["threads"]
    await maya.call("mail_write", agent="scout", thread=robots["id"], text="Noted.", send=False)
    await maya.call("room_trust", room=robots["id"])

    async def kinds_in_a_turn(room):
        crew.model.script("scout", [calls("workspace_search", query="kumquat"), says("Done.")])
        await maya.ask(room, "@scout look around")
        return {hit["kind"] for hit in json.loads(crew.model.requests[-1].last)["hits"]}

    assert await kinds_in_a_turn(await maya.room("public", "scout")) == set()
    assert await kinds_in_a_turn(await maya.direct("scout")) == {"task", "document", "message"}


ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(tasks|documents|mails)'
"""
COPIES = 5_000


async def copy_often(change, table, changes):
    """Later rows that are like the table's first, but for `changes`, in which `n` counts them."""
    copy = f"jsonb_populate_record(first, jsonb_build_object('id', first.id || n, {changes}))"
    await change.db.execute(
        f"INSERT INTO {table} SELECT copy.* FROM {table} first, generate_series(2, {COPIES}) n, {copy} copy"
        " WHERE first.id NOT IN (SELECT id FROM mail_threads)"
    )


async def test_a_long_history_is_not_read_through_and_hits_cost_no_query_each(crew, monkeypatch):
    await crew.restart_server(smtp=True)
    maya = await crew.person("maya")
    await crew.external(maya, "scout")
    await maya.call("worklist_create", title="Needle", draft=True)
    await maya.call("document_write", name="First", text="Needle", base_version=0)
    await deliver(crew, letter("Needle"))
    await until_mail(maya, "received")
    workspace = (await maya.call("session_get"))["workspace"]["id"]
    async with crew.node.change(workspace) as change:
        await copy_often(change, "rooms", "'name_key', n")
        await copy_often(change, "tasks", "'number', n, 'title_terms', 'hay', 'terms', 'hay'")
        await copy_often(change, "documents", "'name_key', n, 'terms', 'hay', 'updated_at', now()")
        await copy_often(change, "mails", "'terms', 'hay'")
        await change.db.execute(
            "INSERT INTO document_versions SELECT copy.* FROM document_versions first, documents,"
            " jsonb_populate_record(first, jsonb_build_object('document', id)) copy"
            " WHERE id <> first.document"
        )
    async with year.as_owner(crew.database_url) as owner:
        await owner.execute("ANALYZE tasks, documents, mails")

    for plans, (query, hits) in product(
        ("force_custom_plan", "force_generic_plan"), [("needle", 3), ("hay", 15)]
    ):
        async with crew.node.change(workspace) as change:
            await change.db.execute(f"SET LOCAL plan_cache_mode = {plans}")
            before = await change.db.fetchval(ROWS_READ)
            call = change.by(Caller(workspace, "maya", "person", "owner"))
            assert len((await search_workspace(call, SearchWorkspace(query=query))).hits) == hits
            assert await change.db.fetchval(ROWS_READ) - before < COPIES, (plans, query)

    queries, execute = [], asyncpg.Connection._execute

    def noted(connection, query, *args, **options):
        if asyncio.current_task() is test:
            queries.append(query)
        return execute(connection, query, *args, **options)

    async def queries_for(limit):
        async with crew.node.change(workspace) as change:
            queries.clear()
            call = change.by(Caller(workspace, "maya", "person", "owner"))
            assert (
                len((await search_workspace(call, SearchWorkspace(query="hay", limit=limit))).hits)
                == 3 * limit
            )
            return len(queries)

    test = asyncio.current_task()
    monkeypatch.setattr(asyncpg.Connection, "_execute", noted)
    assert await queries_for(50) == await queries_for(2) > 0


async def test_a_message_is_found_behind_any_number_of_mails_with_its_words(crew):
    await crew.restart_server(smtp=True)
    maya = await crew.person("maya")
    await crew.external(maya, "scout")
    await maya.post(await maya.room("billing"), "Where is the invoice?")
    await deliver(crew, letter("Your invoice"))
    mail = await until_mail(maya, "received")
    async with crew.node.change((await maya.call("session_get"))["workspace"]["id"]) as change:
        await change.db.execute(
            "INSERT INTO messages (id, room, seq, author, text, nonce, terms)"
            " SELECT id || n, room, seq + n, author, text, nonce || n, terms"
            " FROM messages, generate_series(100, 1200) n WHERE id = $1",
            mail["messages"][0],
        )
    assert await found(maya, "invoice", kinds=["message"]) == [("message", "billing")]
