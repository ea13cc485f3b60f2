"""A member's private memory, looked for by everyone else through every verb, and in the database."""

import asyncio
import json
import logging

import asyncpg
import pytest

from crewroom.kernel.calls import Guest
from crewroom.server.registry import VERBS
from crewroom.server.tool_guide import CONNECTOR
from tests.support.assistants import connect
from tests.support.crew import Client
from tests.support.harmless_input import HARMLESS
from tests.support.model_server import says
from tests.support.turn_tokens import token_of_the_turn

SECRET = "zanzibar"
# Whoever looks knows how the entries begin, and so can search for them without saying the secret.
OPENING = "My next job interview is in"


async def confide(member):
    """Entries in every state, one of them related to a shared one. Returns their ids."""
    (shared,) = (await member.call("memory_query", scope="global"))["memories"]

    async def save(text, *relations):
        related = [{"kind": kind, "memory": entry["id"]} for kind, entry in relations]
        text = f"{OPENING} {text}"
        return await member.call(
            "memory_create", scope="private", type="constraint", text=text, relations=related
        )

    old, retired = await save(f"{SECRET} town"), await save(f"{SECRET} port")
    new = await save(SECRET, ("supersedes", old), ("contradicts", shared))
    await member.call("memory_update", memory=new["id"], text=f"{OPENING} {SECRET}.", reason=SECRET)
    await member.call("memory_retire", memory=retired["id"])
    return [new["id"], old["id"], retired["id"]]


def probes(verb, values, pointers):
    """The required arguments, alone and then with each that could point at the entries."""
    fields = verb.input.model_fields
    required = {name: values.get(name, "absent") for name in fields if fields[name].is_required()}
    yield required
    for name in fields.keys() & pointers.keys():
        for pointer in pointers[name]:
            yield required | {name: pointer}


async def test_no_verb_shows_an_owner_an_admin_or_an_agent_a_trace_of_it(crew, caplog):
    caplog.set_level(logging.INFO)
    owner, admin, maya = [await crew.person(handle) for handle in ("owner", "admin", "maya")]
    await owner.call("member_role", member="admin", role="admin")
    shared = await owner.call("memory_create", scope="global", type="status", text=f"{OPENING} March")
    ids = await confide(maya)
    room = await owner.room("dev", maya, admin)
    values = HARMLESS | {"room": room, "member": "maya", "members": ["maya"], "agent": "scout"}
    values |= {"memory": ids[0], "text": OPENING, "query": OPENING, "base_url": crew.model.url}
    pointers = {
        "memory": [*ids, shared["id"]],
        "relations": [[{"kind": "supersedes", "memory": ids[0]}]],
        "scope": ["private", "global"],
        "state": ["superseded", "retired"],
        "member": ["maya"],
        **{name: [OPENING] for name in ("query", "about")},
    }
    heard = []

    async def walk(looker):
        # These would cut the walk short. The last lines of the test remove her.
        skipped = ("member_remove", "agent_remove", "agent_reset", "session_end", "room_leave")
        for verb in VERBS.values():
            if verb.takes is not Guest and verb.name not in skipped:
                for args in probes(verb, values, pointers):
                    answer = await looker.send(verb.name, **args)
                    assert answer.status_code < 500 and answer.status_code != 401, (verb.name, answer.text)
                    heard.append(answer.text)
                    if token := answer.json().get("token"):
                        minted = Client(crew, None, token)
                        heard.append((await minted.send("memory_query", query=OPENING)).text)

    async def walk_at_mcp(assistant):
        for name in CONNECTOR:
            for args in probes(VERBS[name], values, pointers):
                heard.append((await assistant.rpc("tools/call", name=name, arguments=args)).text)
                assert "structuredContent" in heard[-1], (name, heard[-1])

    # Her own agent, in a turn in her own DM with it, is the nearest that any agent gets.
    finish = asyncio.Event()
    await owner.call(
        "provider_create", name="openai-chat", api="openai-chat", base_url=f"{crew.model.url}/v1"
    )
    await crew.agent(maya, "scout", [says("Done.").pausing_until(finish)], autonomy="full")
    dm = await maya.direct("scout")
    asked = await maya.post(dm, OPENING)
    await crew.model.until_asked(1)
    await walk(Client(crew, "scout", await token_of_the_turn(crew, maya, dm)))
    finish.set()
    await maya.until_ended(asked)
    assert SECRET in (await (await connect(maya)).call("memory_briefing"))["text"]
    await walk_at_mcp(await connect(maya, private_memory=False))
    await walk_at_mcp(await connect(owner))
    for looker in (await crew.external(owner, "bot"), admin, owner):
        async with looker.socket(after=0) as socket:
            await maya.call("memory_update", memory=ids[0], text=f"{OPENING} {SECRET}, {looker.handle}.")
            await maya.post(room, f"Hello {looker.handle}")
            await socket.next("message.posted", text=f"Hello {looker.handle}")
        assert "memory.private_changed" not in json.dumps(socket.frames)
        heard.append(json.dumps(socket.frames))
        await walk(looker)

    await owner.call("member_remove", member="maya")
    heard.append((await owner.send("memory_query", query=OPENING)).text)
    everything = "\n".join([*heard, caplog.text, *(request.text for request in crew.model.requests)])
    assert f"{OPENING} March" in everything
    assert [word for word in (SECRET, *ids) if word in everything] == []

    await owner.call("member_restore", member="maya")
    record = await (await crew.person("maya")).call("memory_get", memory=ids[0])
    assert (record["state"], record["version"], record["text"]) == (
        "active",
        5,
        f"{OPENING} {SECRET}, owner.",
    )


async def dump(db):
    tables = await db.fetch(
        "SELECT relname FROM pg_class WHERE relkind IN ('r', 'v') AND relnamespace = 'public'::regnamespace"
        " AND has_table_privilege(oid, 'SELECT')"
    )
    return {
        name: sorted(row[0] for row in await db.fetch(f"SELECT t::text FROM {name} t")) for (name,) in tables
    }


async def test_sql_as_the_runtime_role_sees_the_same_rows_with_and_without_it(crew, cluster_url):
    owner, maya = await crew.person("owner"), await crew.person("maya")
    await owner.call("memory_create", scope="global", type="status", text=f"{OPENING} March")
    session = await maya.call("session_get")
    workspace = session["workspace"]["id"]
    async with crew.node.change(workspace) as change:
        before = await dump(change.db)

    await confide(maya)

    superuser = await asyncpg.connect(cluster_url, database=crew.database_url.rpartition("/")[2])
    try:
        assert SECRET in json.dumps(await dump(superuser))
        lock = await superuser.fetchval("SELECT lock FROM memories WHERE scope = 'private'")
        await superuser.execute("ANALYZE")
    finally:
        await superuser.close()
    for guess in ("", "maya", session["me"]["id"], f"{workspace}/maya", lock.hex(), f"\\x{lock.hex()}"):
        async with crew.node.change(workspace) as change:
            await change.db.execute("SELECT set_config('crewroom.private_key', $1, true)", guess)
            assert await dump(change.db) == before
            assert await change.db.execute("DELETE FROM memories WHERE scope = 'private'") == "DELETE 0"
    async with crew.node.change(workspace) as change:
        assert not await change.db.fetch("SELECT FROM pg_stats WHERE tablename LIKE 'memor%'")
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with crew.node.change(workspace) as change:
            await change.db.execute("UPDATE memories SET scope = 'private', lock = $1", lock)


async def test_a_namesake_in_another_workspace_has_a_private_memory_of_their_own(crew):
    maya, namesake = await crew.person("maya"), await crew.person("maya", "rival")
    mine = await maya.call("memory_create", scope="private", type="status", text=SECRET)

    assert (await namesake.call("memory_query"))["memories"] == []
    assert (await namesake.refused("memory_delete", memory=mine["id"])).status == 404
    await maya.call("memory_delete", memory=mine["id"])
    assert (await maya.call("memory_query", query=SECRET))["memories"] == []
