"""Which agent gets a task, in which order, and what happens when it does not get on with it."""

import asyncio

import pytest

from tests.support.board import claim, deliver, record_of, until_task
from tests.support.clock import let_pass
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.model_server import calls, fails, runs, says


def never():
    return says("Hm").pausing_until(asyncio.Event())


async def test_the_scores_follow_the_formula_and_its_weights(crew):
    maya = await crew.person("maya")
    sql = await crew.external(maya, "sql", capabilities=["SQL", "python"], max_concurrent_tasks=4)
    web = await crew.external(maya, "web", capabilities=["react", "Python"])
    earlier = await maya.call("worklist_create", title="Earlier")
    await deliver(web, earlier)
    await maya.call("dispatch_accept", task=earlier["id"])
    await claim(sql, await maya.call("worklist_create", title="Busy"))
    task = await maya.call(
        "worklist_create", title="A Python endpoint", labels=["sql"], depends_on=[earlier["id"]]
    )

    async with sql.socket(), web.socket():
        await eventually(lambda: all_online(maya))
        found = await maya.call("routing_scores", task=task["id"])
        assert found["needs"] == ["python", "sql"]
        assert [(each["agent"], each["total"]) for each in found["scores"]] == [
            ("web", pytest.approx(0.4 * 0.5 + 0.25 * 1 + 0.2 * 2 / 3 + 0.15 * 1, abs=1e-4)),
            ("sql", pytest.approx(0.4 * 1 + 0.25 * 0.75 + 0.2 * 0.5 + 0.15 * 0, abs=1e-4)),
        ]

        await maya.call("routing_set", affinity_weight=0)
        await maya.call("worklist_update", task=task["id"], for_crew=True)
        await until_task(maya, task, assignee="sql", waits="unclaimed")
        (routed,) = [each for each in (await record_of(maya, task))["history"] if each["kind"] == "routed"]
        assert [each["agent"] for each in routed["details"]["scores"]] == ["sql", "web"]

        await let_pass(maya, seconds=301)
        await until_task(maya, task, retries=1)
        await let_pass(maya, seconds=5)
        await until_task(maya, task, assignee="web")
    zeros = {f"{name}_weight": 0 for name in ("capability", "load", "success")}
    assert (await maya.refused("routing_set", **zeros)).reason == "no_weights"
    assert (await maya.call("routing_get"))["load_weight"] == 0.25


async def all_online(maya):
    return all(agent["online"] for agent in (await maya.call("agent_list"))["agents"])


@pytest.mark.full
async def test_higher_priority_goes_first_and_interrupts_nothing(crew):
    maya, busy = await crew.person("maya"), asyncio.Event()
    script = [says("First.").pausing_until(busy), *[says("Done.")] * 3]
    await crew.agent(maya, "scout", script, max_concurrent_tasks=1)
    await maya.call("worklist_create", title="Running", priority=0, for_crew=True)
    await crew.model.until_asked()
    low = await maya.call("worklist_create", title="Low", priority=1, for_crew=True)
    moved_up = await maya.call("worklist_create", title="Moved up", priority=1, assignee="scout")
    urgent = await maya.call("worklist_create", title="Urgent", priority=9, for_crew=True)
    await maya.call("worklist_move", task=moved_up["id"], before=low["id"])

    await until_task(maya, urgent, waits="no_agent")
    await until_task(maya, moved_up, waits="at_capacity")
    busy.set()
    await until_task(maya, low, state="delivered")

    titles = ["Running", "Urgent", "Moved up", "Low"]
    assert [title in asked.last for title, asked in zip(titles, crew.model.requests, strict=True)] == [
        True
    ] * 4


async def test_a_task_waits_for_the_able_agent_and_a_dependant_gets_its_result(crew):
    maya, busy = await crew.person("maya"), asyncio.Event()
    script = [says("The table is avatars.").pausing_until(busy), says("Indexed."), says("Tested.")]
    await crew.agent(maya, "sql", script, capabilities=["sql"], max_concurrent_tasks=1)
    await crew.agent(maya, "idle", [])
    for_sql = {"for_crew": True, "capabilities": ["SQL"]}
    table = await maya.call("worklist_create", title="Table", **for_sql)
    index = await maya.call("worklist_create", title="Index", **for_sql)
    tests = await maya.call("worklist_create", title="Tests", depends_on=[table["id"]], **for_sql)

    await until_task(maya, index, waits="no_agent")
    busy.set()
    await until_task(maya, index, state="delivered", assignee="sql")
    assert (await maya.call("worklist_get", task=tests["id"]))["waits"]["code"] == "blocked"
    await maya.call("dispatch_accept", task=table["id"])

    await until_task(maya, tests, state="delivered")
    assert "The table is avatars." in crew.model.requests[-1].last


async def test_silence_times_out_and_another_agent_gets_the_task(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "a-mute", [never()])
    await crew.agent(maya, "b-able", [says("Done.")])
    task = await maya.call("worklist_create", title="Tidy up", for_crew=True)
    asked = await crew.model.until_asked()

    async def lapsed():
        await let_pass(maya, seconds=301)
        return (await record_of(maya, task))["claims"][0]["state"] == "lapsed"

    await maya.call("routing_set", backoff_seconds=3_600)
    await eventually(lapsed)
    await asked.hung_up.wait()
    assert (
        "no progress for 300 seconds"
        in (await until_task(maya, task, waits="backing_off"))["waits"]["reason"]
    )
    await let_pass(maya, hours=1)
    await until_task(maya, task, state="delivered", assignee="b-able")


@pytest.mark.full
async def test_a_long_tool_and_a_wait_for_approval_do_not_time_out(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "builder", [runs("until [ -e go ]; do sleep 0.05; done"), says("Built.")])
    await crew.agent(maya, "careful", [runs("touch x"), says("Touched.")], autonomy="manual")
    long = await maya.call("worklist_create", title="Build", assignee="builder")
    asking = await maya.call("worklist_create", title="Touch", assignee="careful")
    approval = await maya.until_approval()

    async def tool_runs():
        turns = (await record_of(maya, long))["turns"]
        steps = turns and (await maya.call("turn_get", turn=turns[0]["id"]))["steps"]
        return any(step["kind"] == "tool" and step["status"] == "running" for step in steps)

    await eventually(tool_runs)
    # Its lapse shows that the server has looked at them all.
    witness = await maya.call("worklist_create", title="Witness")
    await claim(await crew.external(maya, "bot"), witness)
    await let_pass(maya, hours=2)
    await until_task(maya, witness, state="open")

    await maya.call("approval_decide", approval=approval["id"], decision="allow")
    for folder in (crew.home / "computer" / "agents").iterdir():
        (folder / "go").touch()
    for task in (long, asking):
        await until_task(maya, task, state="delivered", retries=0)


async def test_a_task_goes_to_the_stand_in_during_a_usage_limit(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "spare", [says("Done.")])
    await crew.agent(maya, "scout", [fails(429, retry_after=3 * 3_600)], stand_in="spare")
    task = await maya.call("worklist_create", title="Tidy up", assignee="scout")
    await until_task(maya, task, state="delivered", assignee="spare", retries=0)


@pytest.mark.full
async def test_an_agent_claims_open_work_from_chat_and_may_give_it_up(crew):
    maya = await crew.person("maya")

    def scout(request):
        if "<commission" in request.text:
            assert request.offers("dispatch_release") and not request.offers("dispatch_claim")
            giving_up = calls("dispatch_release", task="T-1", reason="It needs a designer.")
            return giving_up if "<commission" in request.last else says("[pass]")
        assert not request.offers("dispatch_release")
        return calls("dispatch_claim", task="T-1") if "Find work" in request.last else says("I took T-1.")

    await crew.agent(maya, "scout", scout)
    task = await maya.call("worklist_create", title="Draw a logo")
    await maya.ask(await maya.direct("scout"), "Find work")

    halted = await until_task(maya, task, state="open", assignee=None, waits="released")
    assert "It needs a designer." in halted["waits"]["reason"]


async def test_stopping_a_request_halts_its_tasks_and_no_agent_can_restart_them(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "worker", [never(), says("Done.")], max_concurrent_tasks=1)
    orders = [calls("worklist_create", title=title, assignee="worker") for title in ("One", "Two")]
    await crew.agent(maya, "lead", [*orders, says("Handed out.")])
    room = await maya.room("dev", "lead")
    message = await maya.post(room, "@lead share this out")
    await maya.until_receipt(message, "answered", "lead")
    await crew.model.until_asked(model="worker")
    request = (await maya.call("chat_receipts", message=message["id"]))["request"]

    await maya.call("request_stop", request=request)

    one, two = (await maya.call("worklist_list"))["tasks"]
    assert [(each["state"], each["halted"], each["request"]) for each in (one, two)] == [
        ("open", True, request)
    ] * 2
    crew.model.script("lead", [calls("worklist_update", task="T-2", assignee="lead"), says("No luck.")])
    await maya.ask(room, "@lead take the second")
    assert "waits for a person" in crew.model.requests[-1].last
    await maya.call("request_retry", request=request)
    await until_task(maya, one, state="delivered")
    assert (await maya.call("worklist_get", task=two["id"]))["halted"]


async def test_an_agent_routes_nothing_to_a_computer_that_is_closed_to_its_asker(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    laptop = await pair(crew, maya, start=False)
    await crew.agent(maya, "dev", [], start=False, computer=laptop.id)
    marking = calls("worklist_update", task="T-1", for_crew=True, depends_on=["T-2"])
    await crew.agent(maya, "lead", [marking, says("Marked.")])
    for title in ("Read her mail", "First"):
        await ben.call("worklist_create", title=title)

    await ben.ask(await ben.direct("lead"), "Give T-1 to the crew")

    scores = (await maya.call("routing_scores", task="T-1"))["scores"]
    assert {each["agent"]: (each["ruled_out"] or {}).get("code") for each in scores} == {
        "lead": None,
        "dev": "not_allowed",
    }
