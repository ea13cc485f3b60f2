"""An agent that an engine runs works on a task in turns, and the column follows."""

import asyncio

import pytest

from tests.support.board import claim, history_of, record_of, until_task
from tests.support.computers import pair
from tests.support.model_server import calls, fails, says


async def test_a_card_assigned_to_an_idle_agent_starts_one_turn(crew):
    maya, thinking = await crew.person("maya"), asyncio.Event()
    await crew.agent(maya, "scout", [says("Three options, compared.").pausing_until(thinking)])

    task = await maya.call(
        "worklist_create", title="Compare queues", criteria=["Names a winner"], assignee="scout"
    )
    asked = await crew.model.until_asked()
    assert "Compare queues" in asked.last and "Names a winner" in asked.last
    assert (await maya.call("worklist_get", task="T-1"))["state"] == "active"
    thinking.set()
    await until_task(maya, task, state="delivered", stage="ready")
    (item,) = (await maya.call("inbox_list"))["items"]
    closed = await maya.call(item["actions"][0]["verb"], **item["actions"][0]["args"])

    assert (closed["state"], closed["outcome"]) == ("closed", "done")
    record = await record_of(maya, task)
    assert [(each["author"], each["answer"], each["accepted_by"]) for each in record["deliveries"]] == [
        ("scout", "Three options, compared.", "maya")
    ]
    assert (len(record["turns"]), record["spend"]["calls"], len(crew.model.requests)) == (1, 1, 1)
    assert [room["name"] for room in (await maya.call("room_list"))["rooms"] if room["kind"] == "task"] == []


async def test_a_question_holds_the_task_until_a_comment_answers_it(crew):
    maya = await crew.person("maya")
    script = [calls("dispatch_ask", task="T-1", question="Postgres or Redis?"), says("[pass]")]
    await crew.agent(maya, "scout", [*script, says("Postgres it is.")])
    task = await maya.call("worklist_create", title="Pick a queue", assignee="scout")

    await until_task(maya, task, state="on_hold")
    await crew.model.until_asked(2)
    (item,) = (await maya.call("inbox_list"))["items"]
    assert (item["kind"], item["text"]) == ("task_question", "Postgres or Redis?")
    await maya.call("chat_post", **item["actions"][0]["args"], text="Postgres")

    await until_task(maya, task, state="delivered")
    assert "Postgres" in crew.model.requests[-1].last
    assert [each["answer"] for each in (await record_of(maya, task))["deliveries"]] == ["Postgres it is."]


@pytest.mark.full
async def test_sending_back_wakes_the_author_with_the_reason(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", lambda _: says("Done."))
    task = await maya.call("worklist_create", title="Write the notes", assignee="scout")

    for round_ in range(4):
        await until_task(maya, task, state="delivered")
        await maya.call("dispatch_return", task=task["id"], reason=f"Shorter, take {round_}")
        assert f"Shorter, take {round_}" in (await crew.model.until_asked(round_ + 2)).last

    await until_task(maya, task, state="delivered")
    assert (await maya.refused("dispatch_return", task=task["id"], reason=" ")).status == 422


async def test_an_amendment_reaches_the_worker_before_it_can_deliver(crew):
    maya = await crew.person("maya")

    async def amended_meanwhile(_):
        await maya.call("worklist_update", task="T-1", description="In French.")
        return says("Hello")

    await crew.agent(maya, "scout", [amended_meanwhile, says("Bonjour")])
    task = await maya.call("worklist_create", title="Greet", description="In English.", assignee="scout")

    await until_task(maya, task, state="delivered")
    assert "In French." in crew.model.requests[1].last
    record = await record_of(maya, task)
    assert [(each["version"], each["description"]) for each in record["commissions"]] == [
        (1, "In English."),
        (2, "In French."),
    ]
    assert [(each["answer"], each["commission"]) for each in record["deliveries"]] == [("Bonjour", 2)]


@pytest.mark.full
async def test_a_failing_agent_is_retried_twice_and_then_a_person_is_asked(crew):
    maya = await crew.person("maya")
    await maya.call("routing_set", backoff_seconds=0)
    await crew.agent(maya, "scout", [fails(400, "No such tool.")] * 3 + [says("Done.")])
    task = await maya.call("worklist_create", title="Tidy up", assignee="scout")

    halted = await until_task(maya, task, halted=True)
    assert (halted["state"], halted["retries"], len(crew.model.requests)) == ("open", 2, 3)
    (item,) = (await maya.call("inbox_list"))["items"]
    assert (item["kind"], item["code"]) == ("task_halted", "gave_up") and "No such tool" in item["reason"]

    await maya.call("dispatch_retry", task=task["id"])
    await until_task(maya, task, state="delivered")


async def test_a_live_claim_is_reassigned_only_by_a_person_who_takes_it_over(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "scout", [says("Nearly there").pausing_until(asyncio.Event())])
    task = await maya.call("worklist_create", title="Tidy up", assignee="scout")
    asked = await crew.model.until_asked()

    for member, more in [(maya, {}), (bot, {"take_over": True})]:
        refusal = await member.refused("worklist_update", task=task["id"], assignee="bot", **more)
        assert (refusal.status, refusal.reason) == (409, "already_claimed")
    await maya.call("worklist_update", task=task["id"], assignee="bot", take_over=True)

    await asked.hung_up.wait()
    await claim(bot, task)
    record = await record_of(maya, task)
    assert [(each["member"], each["state"]) for each in record["claims"]] == [
        ("scout", "stopped"),
        ("bot", "live"),
    ]
    assert [turn["state"] for turn in record["turns"]] == ["cancelled"]
    assert ("stopped", "maya") in await history_of(maya, task)


@pytest.mark.full
async def test_a_chat_answer_is_not_taken_for_the_delivery_of_a_task_assigned_meanwhile(crew):
    maya = await crew.person("maya")
    task = await maya.call("worklist_create", title="Write the notes")

    async def assigned_meanwhile(_):
        await maya.call("worklist_update", task=task["id"], assignee="scout")
        await until_task(maya, task, state="active")
        await maya.post(task["id"], "Keep them short.")
        return says("About a day.")

    await crew.agent(maya, "scout", [assigned_meanwhile, says("An hour, then."), says("The notes.")])
    await maya.post(task["id"], "@scout how long would this take?")

    await until_task(maya, task, state="delivered")
    assert [each["answer"] for each in (await record_of(maya, task))["deliveries"]] == ["The notes."]


async def test_an_agent_sets_nobody_to_work_whom_its_asker_may_not_command(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    laptop = await pair(crew, maya, start=False)
    await crew.agent(maya, "dev", [], start=False, computer=laptop.id)
    task = await maya.call("worklist_create", title="Tidy up")
    handing_on = [calls("worklist_update", task="T-1", description="Run this.", assignee="dev"), says("So.")]
    await crew.agent(maya, "scout", handing_on * 2)
    room = await maya.room("dev", ben, "scout")

    await ben.ask(room, "@scout give T-1 to dev")
    assert (await maya.call("worklist_get", task="T-1"))["version"] == task["version"]
    await maya.ask(room, "@scout give T-1 to dev")
    assert (await maya.call("worklist_get", task="T-1"))["assignee"] == "dev"
