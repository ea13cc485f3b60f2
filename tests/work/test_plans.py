"""A lead splits a request into a plan, and a person decides on it."""

import json

import pytest

from tests.support.board import notices, record_of, until_task
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.model_server import calls, says
from tests.support.repos import new_project
from tests.support.vendor_engines import CODE_MODE_MODEL, MODELS, vendor_environment

PLAN = {
    "title": "Avatar upload",
    "interfaces": "POST /avatar takes `image`.",
    "tasks": [
        {"key": "tests", "title": "Test it", "files": ["test_avatar.py"], "depends_on": ["db"]},
        {"key": "db", "title": "Add the column", "files": ["schema.sql"], "criteria": ["It is nullable"]},
    ],
}


def with_tasks(*tasks):
    return PLAN | {"tasks": list(tasks)}


async def inbox_of(person):
    return [item for item in (await person.call("inbox_list"))["items"] if item["kind"] == "plan"]


async def test_a_request_becomes_a_plan_that_runs_once_approved_and_ends_in_one_report(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "lead", [calls("plan_propose", **PLAN), says("Two tasks.")])
    await crew.agent(maya, "dev", lambda _: says("Done."), capabilities=["sql", "test", "column"])
    room = await maya.room("app", "lead")
    asking = await maya.post(room, "add avatar upload")
    await maya.until_ended(asking)

    (item,) = await inbox_of(maya)
    plan = await maya.call("plan_get", plan=item["values"]["plan"])
    tests, db = plan["tasks"]
    assert [(each["state"], each["for_crew"]) for each in plan["tasks"]] == [("draft", True)] * 2
    assert (tests["depends_on"], plan["task_keys"]["db"], plan["asker"]) == ([db["id"]], db["id"], "maya")
    assert [each["id"] for each in await notices(maya, room, "plan")] == [plan["card"]]
    assert len(crew.model.requests) == 2

    await maya.call(item["actions"][0]["verb"], **item["actions"][0]["args"])
    await until_task(maya, db, state="delivered")
    assert "POST /avatar takes `image`." in crew.model.requests[-1].last
    assert "T-1: Test it (test_avatar.py)" in crew.model.requests[-1].last
    assert (await maya.call("worklist_get", task=tests["id"]))["state"] == "open"
    assert (await maya.call("request_get", request=plan["request"]))["max_turns"] == 24 + 2 * 10
    assert (await maya.refused("plan_approve", plan=plan["id"])).reason == "plan_decided"
    assert await inbox_of(maya) == []

    await maya.call("dispatch_accept", task=db["id"])
    await until_task(maya, tests, state="delivered")
    await maya.call("dispatch_accept", task=tests["id"])
    (message,) = await eventually(lambda: notices(maya, room, "report"))
    assert (message["thread"], message["author"]) == (asking["id"], "lead")
    assert "| T-2 Add the column | dev |" in message["text"]
    assert "| Planning |  |  |  |  | price unknown |" in message["text"]
    report = await maya.call("report_get", task=message["notice"]["values"]["task"])
    assert (report["title"], report["planning"]["calls"], report["total"]["calls"]) == ("Avatar upload", 2, 4)


async def test_a_lead_is_told_what_is_wrong_and_the_last_good_plan_stands(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("app", bot)
    good = await bot.call("plan_propose", room=room, **PLAN)
    a, b = {"key": "a", "title": "A"}, {"key": "b", "title": "B"}

    for tasks, reason, cause in [
        ([a | {"depends_on": ["b"]}, b | {"depends_on": ["a"]}], "dependency_cycle", "a → b → a"),
        ([a | {"depends_on": ["a"]}], "dependency_cycle", "a → a"),
        ([a, b | {"depends_on": ["c"]}], "unknown_key", "`b` depends on `c`"),
        ([a, a], "repeated_key", "`a`"),
        ([a, b | {"assignee": "nobody"}], "no_such_member", "`b`: "),
        ([a, b | {"files": ["../x"]}], "bad_input", "tasks.1.files.0"),
        ([a | {"key": f"k{n}"} for n in range(51)], "bad_input", "at most 50"),
    ]:
        refusal = await bot.refused("plan_propose", replaces=good["plan"]["id"], **with_tasks(*tasks))
        assert refusal.reason == reason and cause in refusal.message

    assert await maya.call("plan_get", plan=good["plan"]["id"]) == good["plan"] | {"tasks": good["tasks"]}
    assert (await bot.refused("plan_propose", **PLAN)).reason == "no_room"
    assert (await bot.refused("plan_approve", plan=good["plan"]["id"])).status == 403
    assert (await bot.refused("dispatch_send", task="T-1")).status == 403


@pytest.mark.full
async def test_a_reply_to_the_card_wakes_its_lead_whose_new_proposal_replaces_the_old(crew):
    maya = await crew.person("maya")
    again = with_tasks({"key": "db", "title": "Add two columns"}, {"key": "ui", "title": "Show it"})
    await crew.agent(maya, "other", [])
    script = [calls("plan_propose", **PLAN), says("Look."), calls("plan_propose", **again), says("Changed.")]
    await crew.agent(maya, "lead", script)
    room = await maya.room("app", "other", "lead")
    await maya.ask(room, "@lead add avatar upload")
    (first,) = (await maya.call("plan_list", state="proposed"))["plans"]

    assert (await maya.ask(room, "No tests, and show it", thread=first["card"]))["agent"] == "lead"

    plan = await maya.call("plan_get", plan=first["id"])
    assert [(each["number"], each["title"]) for each in plan["tasks"]] == [
        (2, "Add two columns"),
        (3, "Show it"),
    ]
    assert (await maya.call("worklist_get", task="T-1"))["outcome"] == "cancelled"
    assert len(await notices(maya, room, "plan")) == len(await inbox_of(maya)) == 1
    assert (await maya.refused("plan_approve", plan=plan["id"], revision=1)).reason == "newer_revision"
    assert (await maya.call("report_get", task="T-2"))["planning"]["calls"] == 4


async def test_what_an_agent_changes_is_not_approved_unseen_and_a_rivals_plan_replaces_nothing(crew):
    maya = await crew.person("maya")
    bot, rival = await crew.external(maya, "bot"), await crew.external(maya, "rival")
    asking = await maya.post(await maya.room("app", bot, rival), "@bot @rival each make a plan")
    plan = (await bot.call("plan_propose", message=asking["id"], **PLAN))["plan"]["id"]
    assert (await rival.call("plan_propose", message=asking["id"], **PLAN))["plan"]["id"] != plan
    assert (await rival.refused("plan_add", plan=plan, title="Mine")).reason == "not_yours"
    assert (await bot.refused("worklist_update", task="T-1", description="And more")).reason == "in_a_plan"

    await bot.call("plan_add", plan=plan, title="And this")
    assert (await maya.refused("plan_approve", plan=plan, revision=1)).reason == "newer_revision"
    await bot.call("plan_update", plan=plan, interfaces="Another", base_version=1)
    assert (await maya.refused("plan_approve", plan=plan, revision=2)).reason == "newer_revision"
    await maya.call("plan_add", plan=plan, title="Her own")
    await rival.call("document_write", name="Avatar upload interfaces", text="Mine", base_version=2)
    assert (await maya.refused("plan_approve", plan=plan, revision=3)).reason == "newer_revision"
    approved = await maya.call("plan_approve", plan=plan, revision=4)
    assert (len(approved["tasks"]), approved["interfaces"]) == (4, "Mine")


async def test_one_task_needs_no_plan(crew):
    maya = await crew.person("maya")
    room = await maya.room("app")

    made = await maya.call("plan_propose", room=room, **with_tasks({"key": "a", "title": "Fix the typo"}))

    (task,) = made["tasks"]
    assert (made["plan"], task["plan"], task["state"], task["for_crew"]) == (None, None, "open", True)
    assert task["description"] == PLAN["interfaces"]
    assert [each["notice"]["code"] for each in await maya.read(room)] == ["task"]


async def test_only_a_requests_first_plan_runs_unasked_so_no_agent_raises_its_own_budget(crew):
    maya = await crew.person("maya")
    await maya.call("routing_set", plans_run_unasked=True)
    bot = await crew.external(maya, "bot")
    asking = await maya.post(await maya.room("app", bot), "@bot add avatar upload")

    made = [await bot.call("plan_propose", message=asking["id"], **PLAN) for _ in range(3)]

    assert [each["plan"]["state"] for each in made] == ["approved", "proposed", "proposed"]
    assert [each["state"] for each in made[0]["tasks"]] == ["open", "open"]
    running = made[0]["plan"]
    assert (await bot.refused("plan_add", plan=running["id"], title="More")).status == 403
    assert (await maya.call("request_get", request=running["request"]))["max_turns"] == 44
    added = await maya.call("plan_add", plan=running["id"], title="More", depends_on=["T-1"])
    assert (added["state"], added["blocked_by"]) == ("open", [made[0]["tasks"][0]["id"]])
    assert (await maya.call("request_get", request=running["request"]))["max_turns"] == 54


async def test_a_program_that_has_missed_new_interfaces_is_shown_them_before_it_delivers(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    made = await maya.call("plan_propose", room=await maya.room("app", bot), **PLAN)
    plan, (_, db) = made["plan"]["id"], made["tasks"]
    await maya.call("plan_update", plan=plan, interfaces="PUT /avatar", base_version=1)
    await maya.call("plan_approve", plan=plan)
    claimed = await bot.call("dispatch_claim", task=db["id"])
    (interfaces,) = claimed["documents"]
    assert (await bot.call("document_read", name=interfaces["id"]))["text"] == "PUT /avatar"

    assert (await bot.refused("plan_update", plan=plan, interfaces="Anything goes")).status == 403
    stale = await maya.refused("plan_update", plan=plan, title="Lost", interfaces="GET /", base_version=1)
    assert (stale.reason, "+PUT /avatar" in stale.data["diff"]) == ("stale_version", True)
    saved = await maya.call("plan_update", plan=plan, interfaces="PATCH /avatar", base_version=2)
    assert saved["title"] == PLAN["title"]

    delivery = {"task": db["id"], "receipt": claimed["receipt"], "answer": "Done."}
    held = await bot.refused("dispatch_deliver", **delivery)
    assert (held.reason, "+PATCH /avatar" in held.data["documents"][0]["diff"]) == ("document_changed", True)
    await bot.call("dispatch_deliver", **delivery)
    record = await record_of(maya, db)
    assert [each["documents"] for each in record["commissions"]] == [[interfaces]]
    assert (interfaces["version"], record["documents"][0]["built_on"]) == (2, 3)


async def test_a_plan_that_waits_falls_with_its_request_its_message_or_its_last_task(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("app", bot)

    async def without_its_tasks(plan):
        await maya.call("worklist_close", task=plan["task_keys"]["db"])
        (left,) = (await maya.call("plan_get", plan=plan["id"]))["tasks"]
        assert left["depends_on"] == []
        await maya.call("worklist_close", task=left["id"])

    deleted = "The message was deleted."
    for end, reason in [
        (lambda plan: maya.call("plan_reject", plan=plan["id"], reason="Not now"), "Not now"),
        (lambda plan: maya.call("request_stop", request=plan["request"]), "Stopped by @maya."),
        (lambda plan: maya.call("chat_delete", message=plan["card"]), deleted),
        (without_its_tasks, "All its tasks were removed."),
        (lambda plan: maya.call("chat_delete", message=plan["origin"]["message"]), deleted),
    ]:
        asking = await maya.post(room, "@bot add avatar upload")
        plan = (await bot.call("plan_propose", message=asking["id"], **PLAN))["plan"]
        await end(plan)
        now = await maya.call("plan_get", plan=plan["id"])
        assert (now["state"], now["reason"]) == ("rejected", reason)
        assert (await maya.call("worklist_list"))["tasks"] == await inbox_of(maya) == []

    assert (await bot.refused("plan_propose", message=asking["id"], **PLAN)).reason == "deleted"


async def test_a_private_rooms_plan_is_hidden_from_others_and_given_to_no_outsider(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot, _ = await crew.external(ben, "bot"), await crew.external(maya, "spy")
    room = await ben.room("secret", bot, private=True)

    for outsider in "maya", "spy":
        tasks = [PLAN["tasks"][0], PLAN["tasks"][1] | {"assignee": outsider}]
        assert (await bot.refused("plan_propose", room=room, **with_tasks(*tasks))).reason == "private"
    made = await bot.call("plan_propose", room=room, **PLAN)

    for verb in "plan_get", "plan_update", "plan_approve", "plan_reject":
        assert (await maya.refused(verb, plan=made["plan"]["id"])).reason == "no_such_plan"
    assert (await maya.refused("report_get", task=made["tasks"][0]["id"])).status == 404
    assert (await maya.call("plan_list"))["plans"] == (await maya.call("worklist_list"))["tasks"] == []
    assert (len(await inbox_of(maya)), len(await inbox_of(ben))) == (0, 1)


async def test_a_plan_reaches_no_computer_that_its_asker_or_its_approver_may_not_command(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    laptop = await pair(crew, maya, start=False)
    await crew.agent(maya, "dev", [], start=False, computer=laptop.id)
    bot = await crew.external(maya, "bot")
    room = await maya.room("app", ben, bot)
    for_dev = with_tasks(PLAN["tasks"][0], PLAN["tasks"][1] | {"assignee": "dev"})

    asking = await ben.post(room, "@bot add avatar upload")
    assert (await bot.refused("plan_propose", message=asking["id"], **for_dev)).reason == "not_allowed"
    plan = (await maya.call("plan_propose", room=room, **for_dev))["plan"]["id"]
    assert (await ben.refused("plan_approve", plan=plan)).reason == "not_allowed"
    assert [each["state"] for each in (await ben.call("plan_get", plan=plan))["tasks"]] == ["draft"] * 2
    await maya.call("plan_approve", plan=plan)
    refusal = await ben.refused("plan_update", plan=plan, interfaces="Mine", base_version=1)
    assert refusal.reason == "not_allowed"


@pytest.mark.full
async def test_a_lead_is_told_of_the_crew_only_in_a_projects_room(crew):
    maya = await crew.person("maya")
    project, _ = await new_project(crew, maya)
    await crew.agent(maya, "lead", lambda _: says("Hello."))
    await crew.external(maya, "bot", capabilities=["sql", "react"])
    plain, bound = await maya.room("talk", "lead"), await maya.room("app", "lead")
    await maya.call("room_project", room=bound, project=project["id"])

    await maya.ask(plain, "hello")
    await maya.ask(bound, "hello")

    in_plain, in_bound = crew.model.requests
    assert in_plain.offers("plan_propose") and "plan_propose" not in in_plain.text
    assert '<member handle="bot" engine="external" capabilities="sql, react"/>' in in_bound.last
    assert "Make a small change yourself" in in_bound.last


@pytest.mark.parametrize(("engine", "model"), [("claude", MODELS["claude"]), ("codex", CODE_MODE_MODEL)])
async def test_a_real_engine_shows_its_model_the_whole_schema_and_proposes(crew, engine, model):
    maya = await crew.person("maya")
    await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
    crew.model.script(model, [calls("plan_propose", **PLAN), says("Two tasks.")])
    await maya.call("agent_create", handle="lead", engine=engine, model=model)

    assert (await maya.ask(await maya.room("app", "lead"), "add avatar upload"))["state"] == "answered"

    shown = json.dumps(next(each for each in crew.model.requests if each.offers("plan_propose")).body)
    for said in "call it again with the whole plan", "must agree on", "must land before it starts":
        assert said in shown
    assert len(await inbox_of(maya)) == 1
