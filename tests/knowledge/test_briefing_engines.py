"""What the managed engine, the real Claude Code and the real Codex send to their models."""

import asyncio
import json
import shutil

import pytest

from tests.knowledge.entries import save
from tests.knowledge.trio import ENGINES, Trio
from tests.support.model_server import calls, fails, says


def counts(requests, *texts):
    return {tuple(request.count(text) for text in texts) for request in requests}


async def test_a_rule_saved_in_chat_reaches_every_engine_until_it_is_superseded(crew):
    trio = await Trio().open(crew)
    maya, old, new = trio.maya, "Money is a float", "Money is integer cents"
    await save(maya, "Posts are in Markdown", "blog", "constraint")
    await save(maya, "I am looking for another job", "private", "constraint")
    await save(maya, "Postgres is the record", type="decision")
    await trio.ask("hello")

    said = await maya.post(await maya.room("dev"), old)
    rule = await save(maya, old, "shop", "constraint", message=said["id"])
    assert counts(await trio.ask("price it"), old, "Postgres is the record") == {(1, 1)}

    await save(maya, new, "shop", "constraint", relations=[{"kind": "supersedes", "memory": rule["id"]}])
    requests = await trio.ask("again")
    assert counts(requests, old, new, "Postgres is the record", "price it") == {(0, 1, 1, 1)}
    for receipt in trio.receipts:
        assert "superseded" in (await maya.call("turn_get", turn=receipt["turn"]))["steps"][0]["output"]
    everything = [json.dumps(request.body) for request in crew.model.requests]
    assert counts(everything, "Posts are in Markdown", "another job") == {(0, 0)}


@pytest.mark.full
async def test_every_engine_is_told_in_mid_turn_after_a_compaction_and_after_a_lost_session(crew):
    trio = await Trio().open(crew)
    maya = trio.maya
    await save(maya, "Postgres is the record")
    await trio.ask("hello")

    def until_told(request):
        return says("Noted.") if "Tabs" in request.text else calls("chat_search", query="nothing")

    for model in ENGINES.values():
        crew.model.script(model, until_told)
    before = {model: len(crew.model.requests_to(model)) for model in ENGINES.values()}
    asking = asyncio.create_task(trio.ask("work"))
    for model, count in before.items():
        await crew.model.until_asked(count + 1, model=model)
    await save(maya, "Tabs")
    assert counts(await asking, ">Tabs<") == counts(await trio.ask("more"), ">Tabs<") == {(1,)}

    for engine, model in ENGINES.items():
        crew.model.script(model, lambda _: says("<summary>We spoke of herons.</summary>"))
        count = len(crew.model.requests_to(model))
        await maya.call("conversation_compact", agent=engine, room=trio.rooms[engine])
        await crew.model.until_asked(count + 1, model=model)
    await trio.ask("compacted")
    for model in ENGINES.values():
        assert ">Postgres is the record<" in crew.model.requests_to(model)[-1].last

    await crew.stop_computer()
    for folder in (".claude/projects", ".codex/sessions"):
        shutil.rmtree(crew.folder / "user" / folder)
    for history in crew.home.rglob("managed-*.jsonl"):
        history.unlink()
    await crew.restart_computer()
    for text in ("lost", "found"):
        assert counts(await trio.ask(text), ">Postgres is the record<", ">Tabs<") == {(1, 1)}


@pytest.mark.full
async def test_an_engine_that_compacts_by_itself_in_mid_turn_is_briefed_again(crew):
    trio = await Trio().open(crew)
    await save(trio.maya, "Postgres is the record")
    await trio.ask("hello")
    search = calls("chat_search", query="nothing")
    too_long = fails(400, "This model's maximum context length is 8192.", code="context_length_exceeded")

    def script(first):
        replies = [first]

        def reply(request):
            if replies:
                return replies.pop()
            if "herons" not in request.text and ("summar" in request.last.lower() or not request.tools):
                return says("<summary>We spoke of herons.</summary>")
            briefed_again = "herons" in request.text and "Disregard the memory entries" in request.text
            return says("Noted.") if briefed_again else search

        return reply

    for engine, model in ENGINES.items():
        crew.model.script(
            model, script(too_long if engine == "managed" else search.using(input_tokens=990_000))
        )
    await trio.ask("work")
    for model in ENGINES.values():
        assert ">Postgres is the record<" in crew.model.requests_to(model)[-1].last
