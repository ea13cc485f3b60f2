"""A task that goes no further by itself is in someone's Needs me."""

import asyncio

import pytest

from crewroom.attention import upkeep
from tests.support.board import claim, deliver, record_of, until_task
from tests.support.clock import let_pass
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.model_server import runs, says
from tests.support.repos import CHECK, Repo, new_project


async def needs(person):
    return [(item["kind"], item["code"]) for item in (await person.call("inbox_list"))["items"]]


async def test_work_that_no_agent_can_start(crew):
    maya = await crew.person("maya")
    for_crew = await maya.call("worklist_create", title="Anyone", for_crew=True, priority=9)
    await until_task(maya, for_crew, waits="no_fit_agent")
    await crew.agent(maya, "scout", lambda _: says("Done."), start=False)
    assigned = await maya.call("worklist_create", title="Scout's", assignee="scout")
    await until_task(maya, assigned, waits="asleep")
    assert await needs(maya) == [("task_waiting", "no_fit_agent"), ("task_waiting", "asleep")]

    await crew.start_computer()

    for task in (for_crew, assigned):
        await until_task(maya, task, state="delivered")
    assert await needs(maya) == [("delivery", None)] * 2


async def test_an_external_agents_own_task_when_it_lapses_is_not_claimed_or_is_released(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    task = await maya.call("worklist_create", title="Write the notes", assignee="bot")
    await claim(bot, task)

    await let_pass(maya, seconds=301)
    await until_task(maya, task, state="open", assignee="bot")
    await let_pass(maya, seconds=6)
    await until_task(maya, task, waits="unclaimed")
    assert await needs(maya) == []
    await crew.turn_back_clock(maya, "tasks", "moved_at", 25)
    assert await needs(maya) == [("task_waiting", "unclaimed")]

    await bot.call("dispatch_release", task=task["id"], receipt=await claim(bot, task))
    assert await needs(maya) == [("task_halted", "released")]


async def test_the_task_of_a_person_who_has_gone(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    task = await maya.call("worklist_create", title="Write the notes", assignee=ben.handle)

    await maya.call("member_remove", member=ben.handle)

    await until_task(maya, task, halted=True)
    assert await needs(maya) == [("task_halted", "removed")]


async def test_a_delivery_by_the_person_who_asked_for_it(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")

    await deliver(ben, await ben.call("worklist_create", title="Write the notes"))

    assert (await needs(maya), await needs(ben)) == ([("delivery", None)], [])


async def test_a_private_task_whose_asker_has_left(crew):
    maya, ben, cleo = [await crew.person(name) for name in ("maya", "ben", "cleo")]
    bot = await crew.external(maya, "bot")
    room = await ben.room("board", cleo, bot, private=True)
    task = await ben.call("worklist_create", title="Buy it", message=(await ben.post(room, "Buy it"))["id"])
    await ben.call("room_leave", room=room)

    await deliver(bot, task)

    assert [await needs(each) for each in (maya, ben, cleo)] == [[], [], [("delivery", None)]]


async def test_dismissing_one_halt_does_not_hide_the_next(crew):
    maya = await crew.person("maya")
    first = await maya.call("worklist_create", title="First")
    second = await maya.call("worklist_create", title="Second", depends_on=[first["id"]])
    await maya.call("worklist_close", task=first["id"])
    (item,) = (await maya.call("inbox_list"))["items"]
    await maya.call("inbox_dismiss", items=[item["id"]])

    await maya.call("dispatch_retry", task=second["id"])
    await maya.call("worklist_reopen", task=first["id"])
    await maya.call("worklist_close", task=first["id"])

    assert await needs(maya) == [("task_halted", "dependency_cancelled")]


@pytest.mark.full
async def test_stop_during_a_check_wakes_nobody_afterwards(crew):
    maya, repo = await crew.person("maya"), Repo.create(crew.folder / "shop")
    gate = repo.path / ".git" / "gate"
    gate.touch()
    await new_project(
        crew, maya, repo=repo, review=False, check=f"until ! [ -e {gate} ]; do sleep .05; done; {CHECK}"
    )
    await crew.agent(maya, "author", [runs("echo hi > NOTES.md"), says("Added.")])
    task = await maya.call("worklist_create", title="Add notes", project="shop", assignee="author")
    task = await until_task(maya, task, stage="checking")

    await maya.call("request_stop", request=task["request"])

    await until_task(maya, task, state="delivered", stage="checking", waits="stopped")
    gate.unlink()
    await maya.call("dispatch_retry", task=task["id"])
    await until_task(maya, task, stage="ready")


async def test_only_the_silent_turn_in_a_tasks_room_is_ended(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "worker", [runs("sleep 600")], autonomy="full")
    await crew.agent(maya, "mute", [says("Hm").pausing_until(asyncio.Event())])
    task = await maya.call("worklist_create", title="Build it", assignee="worker")

    async def runs_its_tool():
        turns = (await record_of(maya, task))["turns"]
        steps = turns and (await maya.call("turn_get", turn=turns[0]["id"]))["steps"]
        return any(step["kind"] == "tool" for step in steps)

    await eventually(runs_its_tool)
    question = await maya.post(task["id"], "@mute any advice?")
    await crew.model.until_asked(2)

    async def has_failed():
        await let_pass(maya, seconds=301)
        return (await maya.receipts(question))[0]["code"] == "no_progress"

    await eventually(has_failed)
    assert [each["state"] for each in (await record_of(maya, task))["claims"]] == ["live"]


async def test_a_chore_that_fails_starves_none_after_it():
    done = []

    async def fail():
        raise RuntimeError("A bug.")

    async def work():
        done.append(True)

    with pytest.raises(RuntimeError, match="A bug"):
        await upkeep.each_by_itself([fail, work])
    assert done


@pytest.mark.full
async def test_work_for_another_computer_while_the_projects_own_sleeps_can_be_seen_and_stopped(crew):
    maya, repo = await crew.person("maya"), Repo.create(crew.folder / "shop")
    repo.add_remote()
    await new_project(crew, maya, repo=repo)
    await crew.stop_computer()
    await crew.until_computer(online=False)
    await crew.agent(maya, "far", [], start=False, computer=(await pair(crew, maya)).id)
    parts = [{"key": "a", "title": "A", "assignee": "far"}, {"key": "b", "title": "B", "assignee": "maya"}]
    made = await maya.call(
        "plan_propose", title="Two", tasks=parts, project="shop", room=await maya.room("app")
    )
    await maya.call("plan_approve", plan=made["plan"]["id"])

    task = await until_task(maya, made["tasks"][0], state="active", waits="asleep")
    assert await needs(maya) == [("asleep", "asleep")]
    await maya.call("request_stop", request=task["request"])

    await until_task(maya, task, state="open", waits="stopped")
    assert [each["state"] for each in (await record_of(maya, task))["claims"]] == ["stopped"]
