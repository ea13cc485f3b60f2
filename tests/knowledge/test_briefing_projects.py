"""Memory in projects and tasks."""

import json

from tests.knowledge.entries import quoted, save
from tests.support.board import record_of, until_task
from tests.support.model_server import calls, says
from tests.support.repos import new_project


async def test_a_projects_memory_is_in_no_briefing_or_result_of_another(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", lambda _: says("Noted."))
    for name in ("shop", "blog"):
        await new_project(crew, maya, name, review=False)
        await save(maya, f"Rule of the {name}", name)
    await save(maya, "Rule for all")
    room = await maya.room("dev", "scout")
    await maya.call("room_project", room=room, project="shop")
    await maya.ask(room, "@scout hello")
    assert quoted(crew.model.requests[-1].text) == ["Rule for all", "Rule of the shop"]
    of_the_shop = await maya.call("worklist_create", title="Price it", project="shop", assignee="maya")

    looking = calls("memory_query", query="rule") + calls("dispatch_record", task=of_the_shop["id"])
    crew.model.script("scout", [looking, says("Noted."), says("Written.")])
    await maya.call("room_project", room=room, project="blog")
    receipt = await maya.ask(room, "@scout and here?")
    await until_task(
        maya,
        await maya.call("worklist_create", title="Write", project="blog", assignee="scout"),
        state="delivered",
    )

    _, rebound, results, in_the_task = crew.model.requests
    assert quoted(rebound.text) == quoted(in_the_task.text) == ["Rule for all", "Rule of the blog"]
    assert (results.last.count("Rule for all"), results.last.count("Rule of the blog")) == (2, 1)
    assert in_the_task.text.count("Rule of the blog") == 1
    assert "Rule of the shop" not in json.dumps([each.body for each in (rebound, results, in_the_task)])
    assert "no longer bound" in (await maya.call("turn_get", turn=receipt["turn"]))["steps"][0]["output"]


async def test_a_commission_keeps_the_versions_in_force_and_a_claim_brings_the_live_ones(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    tabs, money = await save(maya, "Tabs"), await save(maya, "Money is a float", type="constraint")
    await save(maya, "Mine", "private")
    task = await maya.call("worklist_create", title="Price it", assignee="bot")
    await maya.call("memory_update", memory=tabs["id"], text="Spaces")
    await save(maya, "Cents", relations=[{"kind": "supersedes", "memory": money["id"]}])
    await maya.call("worklist_update", task=task["id"], title="Price it")

    record = await record_of(maya, task)
    (commission,) = record["commissions"]
    versions = [{"id": money["id"], "version": 1}, {"id": tabs["id"], "version": 1}]
    assert commission["memory"] == {"revision": 2, "entries": versions, "left_out": 0}
    assert [(each["text"], each["since"]) for each in record["memories"]] == [
        ("Money is a float", "superseded"),
        ("Tabs", "edited"),
    ]
    assert quoted((await bot.call("dispatch_claim", task=task["id"]))["briefing"]) == ["Cents", "Spaces"]

    await maya.call("worklist_update", task=task["id"], title="Price it all")
    record = await record_of(maya, task)
    assert record["history"][-1]["details"]["changed"] == ["title"]
    assert [each["text"] for each in record["memories"] if not each["since"]] == ["Cents", "Spaces"]
