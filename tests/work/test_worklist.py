"""The board's own verbs."""

import asyncio

import pytest

from tests.support.board import claim, deliver, record_of, until_task
from tests.support.model_server import calls, says


async def titles(member, **filters):
    return [task["title"] for task in (await member.call("worklist_list", **filters))["tasks"]]


async def test_a_draft_is_free_to_change_and_a_sent_task_is_amended(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")
    task = await maya.call("worklist_create", title="  Avatar\nupload ", draft=True)
    assert (task["title"], task["state"]) == ("Avatar upload", "draft")
    assert (await bot.refused("dispatch_claim", task=task["id"])).reason == "not_open"

    await maya.call("worklist_update", task="t1", criteria=["PNG only"])
    await maya.call("dispatch_send", task="1")
    await ben.call("worklist_update", task="T-1", priority=9, labels=["ui", "UI"], due="2031-02-28")
    await ben.call(
        "worklist_update", task="T-1", title="Avatar upload", criteria=["PNG only", "At most 2 MB"]
    )
    await claim(bot, task)
    assert (await bot.refused("worklist_update", task="T-1", criteria=[])).reason == "own_commission"

    record = await record_of(maya, task)
    assert [(each["author"], each["criteria"]) for each in record["commissions"]] == [
        ("maya", ["PNG only"]),
        ("ben", ["PNG only", "At most 2 MB"]),
    ]
    assert (record["task"]["labels"], record["task"]["due"]) == (["ui"], "2031-02-28")
    assert (await ben.call("worklist_update", task="T-1", due=None))["due"] is None


async def test_filters_and_order(crew):
    maya = await crew.person("maya")
    await crew.person("ben")
    parent = await maya.call("worklist_create", title="Parent", labels=["Bug"], description="100% wrong")
    await maya.call("worklist_create", title="Child", parent=parent["id"], assignee="BEN")
    done = await maya.call("worklist_create", title="Done")
    await maya.call("worklist_close", task=done["id"], outcome="done")

    assert await titles(maya) == ["Parent", "Child"]
    assert await titles(maya, label="bug") == await titles(maya, query="0% W") == ["Parent"]
    assert await titles(maya, assignee="ben") == await titles(maya, parent="T-1") == ["Child"]
    assert await titles(maya, states=["closed"]) == ["Done"]
    assert await titles(maya, states=["closed", "open"], offset=1) == ["Child", "Done"]
    assert (await maya.call("worklist_list", limit=1))["more"]

    await maya.call("worklist_reopen", task=done["id"])
    # Each move halves a gap, until no number is left in it.
    for number in range(60):
        moving, follower = ("T-3", "T-2") if number % 2 == 0 else ("T-2", "T-3")
        await maya.call("worklist_move", task=moving, before=follower)
        assert await titles(maya) == [
            "Parent",
            *(["Done", "Child"] if moving == "T-3" else ["Child", "Done"]),
        ]
    await maya.call("worklist_move", task="T-1")
    assert await titles(maya) == ["Child", "Done", "Parent"]


async def test_a_cycle_is_refused_by_name_and_the_last_good_state_stands(crew):
    maya = await crew.person("maya")
    await maya.call("worklist_create", title="One")
    await maya.call("worklist_create", title="Two", depends_on=["T-1"], parent="T-1")
    await maya.call("worklist_create", title="Three", depends_on=["T-2"], parent="T-2")

    refusal = await maya.refused("worklist_update", task="T-1", title="Changed", depends_on=["T-3"])
    assert (refusal.status, refusal.reason) == (422, "dependency_cycle")
    assert "T-1 → T-3" in refusal.message and "T-3 → T-2" in refusal.message
    assert (
        await maya.refused("worklist_update", task="T-1", depends_on=["T-1"])
    ).reason == "dependency_cycle"
    assert (await maya.refused("worklist_update", task="T-1", parent="T-3")).reason == "subtask_cycle"
    assert await titles(maya) == ["One", "Two", "Three"]

    for _ in range(5):
        a, b = [(await maya.call("worklist_create", title="Racing"))["id"] for _ in range(2)]
        answers = await asyncio.gather(
            maya.send("worklist_update", task=a, depends_on=[b]),
            maya.send("worklist_update", task=b, depends_on=[a]),
        )
        assert sorted(answer.status_code for answer in answers) == [200, 422]


async def test_bad_fields_are_refused_with_their_cause(crew):
    maya = await crew.person("maya")
    for fields, status, word in [
        ({"title": " \n"}, 422, "title"),
        ({"priority": 10}, 422, "priority"),
        ({"files": ["../secrets"]}, 422, "inside the repository"),
        ({"files": ["/etc/passwd"]}, 422, "inside the repository"),
        ({"due": "31/02/2031"}, 422, "due"),
        ({"depends_on": ["T-9"]}, 404, "no such task"),
        ({"assignee": "nobody"}, 404, "nobody"),
        ({"project": "nowhere"}, 404, "no such project"),
    ]:
        refusal = await maya.refused("worklist_create", **{"title": "Fine"} | fields)
        assert refusal.status == status and word in refusal.message, fields
    assert await titles(maya) == []


async def test_cancelling_a_dependency_asks_before_its_dependant_starts(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    first = await maya.call("worklist_create", title="Migration")
    second = await maya.call("worklist_create", title="Tests", depends_on=[first["id"]], assignee="bot")
    receipt = await claim(bot, first)
    assert (await bot.refused("worklist_close", task=first["id"])).status == 403

    await maya.call("worklist_close", task=first["id"])

    late = await bot.refused("dispatch_deliver", task=first["id"], receipt=receipt, answer="Done.")
    assert late.reason == "stale_receipt"
    await until_task(maya, second, halted=True, waits="dependency_cancelled")
    await maya.call("dispatch_retry", task=second["id"])
    await deliver(bot, second)
    assert (
        await maya.refused("worklist_close", task=second["id"], outcome="done")
    ).reason == "needs_accepting"


@pytest.mark.full
async def test_a_message_becomes_a_task_whose_agent_gets_its_file(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Read it.")])
    room = await maya.room("dev")
    file = await maya.upload("crash.log", b"boom")
    message = await maya.post(room, "This crashes", attachments=[file["id"]])

    task = await maya.call("worklist_create", title="Fix the crash", message=message["id"], assignee="scout")

    assert (await maya.read(room))[-1]["notice"] == {"code": "task", "values": {"task": task["id"]}}
    assert task["origin"]["message"] == message["id"]
    assert "crash.log" in (await crew.model.until_asked()).last
    assert [path.read_bytes() for path in (crew.home / "computer" / "attachments").rglob("*.log")] == [
        b"boom"
    ]


@pytest.mark.parametrize("made_by", ["a person", "an agent"])
async def test_what_is_asked_in_private_stays_private(crew, made_by):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await crew.agent(
        maya, "scout", [calls("worklist_create", title="Zanzibar", private=False), says("Noted.")]
    )
    public = await maya.room("dev", "scout", "ben")
    async with ben.socket() as socket:
        if made_by == "a person":
            message = await maya.post(await maya.room("board", private=True), "Buy it")
            await maya.call("worklist_create", title="Zanzibar", message=message["id"])
        else:
            await maya.ask(await maya.direct("scout"), "Make a task")
        (task,) = (await maya.call("worklist_list"))["tasks"]
        crew.model.script("scout", lambda _: says("Fine."))
        await maya.call("worklist_update", task=task["id"], assignee="scout")
        await until_task(maya, task, state="delivered")
        await ben.ask(public, "@scout what are you up to?")
        await ben.post(public, "the end")
        await socket.next("message.posted", text="the end")

    assert "Zanzibar" not in str(socket.frames) + crew.model.requests[-1].text
    assert await titles(ben) == [] and (await ben.refused("worklist_get", task="T-1")).status == 404
    assert (await maya.refused("worklist_share", task="T-1", room=public)).reason == "private_task"
    await maya.ask(await maya.direct("scout"), "And here?")
    assert "Zanzibar" in crew.model.requests[-1].last


async def test_a_parent_counts_its_subtasks_and_says_when_that_changes(crew):
    maya = await crew.person("maya")
    parent, other = [await maya.call("worklist_create", title=title) for title in ("Parent", "Other")]

    async with maya.socket() as socket:
        for title in ("Done", "Cancelled", "Moved"):
            await maya.call("worklist_create", title=title, parent=parent["id"])
        await socket.next("task.updated", id=parent["id"], subtasks=3, subtasks_done=0)
        await maya.call("worklist_close", task="T-3", outcome="done")
        await socket.next("task.updated", id=parent["id"], subtasks=3, subtasks_done=1)
        await maya.call("worklist_close", task="T-4")
        await maya.call("worklist_update", task="T-5", parent=other["id"])
        await socket.next("task.updated", id=parent["id"], subtasks=1, subtasks_done=1)
        await maya.call("worklist_reopen", task="T-3")
        await socket.next("task.updated", id=parent["id"], subtasks=1, subtasks_done=0)

    assert (await maya.call("worklist_get", task=other["id"]))["subtasks"] == 1
