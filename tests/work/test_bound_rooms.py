"""In a room that is bound to a project, agents read the code, and what they change becomes a task."""

import asyncio
import re

import pytest

from tests.support.board import record_of, until_task
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.model_server import runs, says
from tests.support.repos import Repo, new_project
from tests.support.vendor_engines import MODELS, vendor_environment


async def bound_room(crew, script, **settings):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya, review=False, **settings)
    await crew.agent(maya, "scout", script, autonomy="full")
    room = await maya.room("shop", "scout")
    await maya.call("room_project", room=room, project="shop")
    return maya, room, repo


async def tasks_of(person):
    return (await person.call("worklist_list"))["tasks"]


async def test_a_question_makes_no_task_and_a_change_lands_as_one(crew):
    script = [runs("cat README.md"), says("A shop."), runs("echo red > colour"), says("It is red now.")]
    maya, room, repo = await bound_room(crew, script)

    await maya.ask(room, "@scout what is this?")
    assert "# Shop" in crew.model.requests[1].last and await tasks_of(maya) == []
    asking = await maya.post(room, "@scout make the button red\nIt is hard to find.")
    await maya.until_ended(asking)

    (task,) = await tasks_of(maya)
    assert (task["title"], task["creator"], task["assignee"]) == ("Make the button red", "maya", "scout")
    assert (await maya.read(room))[-1]["notice"] == {"code": "task", "values": {"task": task["id"]}}
    await until_task(maya, task, stage="ready")
    record = await record_of(maya, task)
    assert [each["description"] for each in record["commissions"]] == [asking["text"]]
    (delivery,) = record["deliveries"]
    assert (delivery["answer"], delivery["check"]["outcome"]) == ("It is red now.", "passed")
    assert (record["spend"]["calls"], repo.read("colour"), repo.status()) == (2, None, [])

    await maya.call("dispatch_accept", task=task["id"])
    await until_task(maya, task, state="closed")
    assert (repo.read("colour"), repo.log(format="%an")[0]) == ("red\n", "scout")
    await eventually(lambda: list(repo.refs("refs/heads/")) == ["refs/heads/main"])
    assert delivery["commit"] in repo.refs("refs/crewroom/").values()


@pytest.mark.full
async def test_a_follow_up_joins_the_change_that_has_not_landed(crew):
    script = [runs("echo red > colour"), says("Red."), runs("cat colour"), says("Still red.")]
    script += [
        runs("sed -i s/red/blue/ colour"),
        says("Blue."),
        runs("sed -i s/blue/navy/ colour"),
        says("Navy."),
    ]
    script += [runs("ls; echo hi > greeting"), says("Greeted.")]
    maya, room, repo = await bound_room(crew, script)
    sam = await crew.person("sam")
    await maya.call("room_invite", room=room, members=["sam"])

    await maya.ask(room, "@scout make it red")
    (task,) = await tasks_of(maya)
    await until_task(maya, task, stage="ready")
    await maya.call("dispatch_worktree", task=task["id"])
    await maya.ask(room, "@scout which colour is it?")
    await maya.ask(room, "@scout make it blue instead")
    await until_task(maya, task, stage="ready")
    opened = await maya.call("dispatch_worktree", task=task["id"])
    assert (Repo(opened["path"]).path / "colour").read_text() == "blue\n"
    await maya.call("dispatch_return", task=task["id"], reason="Darker.")
    await until_task(maya, task, stage="ready")

    record = await record_of(maya, task)
    assert [(each["answer"], repo.read("colour", each["commit"])) for each in record["deliveries"]] == [
        ("Red.", "red\n"),
        ("Blue.", "blue\n"),
        ("Navy.", "navy\n"),
    ]
    assert record["commissions"][-1]["description"] == "@scout make it red\n\n@scout make it blue instead"

    await sam.ask(room, "@scout add a greeting")
    other = await until_task(sam, {"id": "T-2"}, stage="ready", creator="sam")
    assert repo.read("colour", other["branch"]) is None and repo.read("greeting", other["branch"]) == "hi\n"


@pytest.mark.full
async def test_a_change_is_kept_when_its_turn_passes_or_is_stopped(crew):
    script = [runs("echo half > work"), says("Nearly").pausing_until(asyncio.Event())]
    script += [runs("echo done >> work"), says("[pass]")]
    maya, room, repo = await bound_room(crew, script)

    asking = await maya.post(room, "@scout do the work")
    await crew.model.until_asked(2)
    await maya.call("turn_stop", turn=(await maya.receipts(asking))[0]["turn"])
    (task,) = await eventually(lambda: tasks_of(maya))
    assert (task["state"], task["waits"]["code"]) == ("draft", "cut_short")
    assert repo.read("work", task["branch"]) == "half\n"

    assert (await maya.ask(room, "@scout go on"))["state"] == "passed"
    task = await until_task(maya, task, stage="ready")
    assert repo.read("work", task["branch"]) == "half\ndone\n" and len(await tasks_of(maya)) == 1


@pytest.mark.full
async def test_a_held_turn_and_one_whose_computer_died_each_make_one_task(crew):
    async def interrupted(_):
        await maya.post(room, "And be brief.")
        return says("Done, at great length.")

    script = [runs("echo one > work"), says("Nearly").pausing_until(asyncio.Event())]
    script += [runs("echo two >> work"), interrupted, runs("echo three >> work"), says("Done.")]
    maya, room, repo = await bound_room(crew, script)
    await maya.call("room_update", room=room, lead_answers=False)

    asking = await maya.post(room, "@scout do the work")
    await crew.model.until_asked(2)
    await crew.restart_computer(kill=True)
    await maya.until_ended(asking)

    (task,) = await tasks_of(maya)
    await until_task(maya, task, stage="ready")
    (delivery,) = (await record_of(maya, task))["deliveries"]
    assert (delivery["answer"], repo.read("work", delivery["commit"])) == ("Done.", "one\ntwo\nthree\n")


@pytest.mark.full
async def test_an_agent_elsewhere_needs_a_remote_and_a_stranger_gets_only_a_draft(crew):
    maya, sam = await crew.person("maya"), await crew.person("sam")
    laptop = await pair(crew, maya)
    _, repo = await new_project(crew, maya, computer=laptop.id, review=False)
    script = [
        says("I cannot see it."),
        runs("echo red > colour"),
        says("Red."),
        runs("echo 1 > size"),
        says("Big."),
    ]
    await crew.agent(maya, "scout", script, autonomy="full")
    room = await maya.room("shop", "scout", "sam")
    assert (await sam.refused("room_project", room=room, project="shop")).status == 403
    await maya.call("room_project", room=room, project="shop")

    await maya.ask(room, "@scout what is this?")
    assert "no git remote" in crew.model.requests[0].last
    await maya.call("project_update", project="shop", remote=str(repo.add_remote().path))
    await maya.ask(room, "@scout make it red")
    await sam.ask(room, "@scout make it big")

    await until_task(maya, {"id": "T-1"}, stage="ready")
    (delivery,) = (await record_of(maya, {"id": "T-1"}))["deliveries"]
    assert repo.read("colour", delivery["commit"]) == "red\n"
    assert "Change nothing" in crew.model.requests[3].last
    await until_task(maya, {"id": "T-2"}, state="draft", waits="needs_sending")
    assert (await sam.refused("dispatch_send", task="T-2")).status == 403


@pytest.mark.full
async def test_a_follow_up_is_handed_to_the_turn_that_is_reworking_the_change(crew):
    reworking = asyncio.Event()

    def merges(asked):
        return runs("git merge -q --no-edit " + re.search(r"as commit (\w+)", asked.last)[1])

    script = [runs("echo red > colour"), says("Red."), says("Reworked.").pausing_until(reworking)]
    script += [runs("echo 1 > size"), says("Big."), merges, says("Red and big.")]
    maya, room, repo = await bound_room(crew, script)
    await maya.ask(room, "@scout make it red")
    task = await until_task(maya, {"id": "T-1"}, stage="ready")
    await maya.call("dispatch_return", task="T-1", reason="Look again.")
    await crew.model.until_asked(3)

    await maya.ask(room, "@scout and make it big")
    reworking.set()

    await until_task(maya, task, stage="ready")
    assert {"colour", "size"} <= set(repo.files(task["branch"])) and len(await tasks_of(maya)) == 1


@pytest.mark.full
async def test_a_private_change_outlives_its_agent_and_stays_private(crew):
    script = [runs("echo half > work"), says("Nearly").pausing_until(asyncio.Event())]
    maya, _, repo = await bound_room(crew, script)
    sam, direct = await crew.person("sam"), await maya.direct("scout")
    await maya.call("room_project", room=direct, project="shop")
    sketch = await maya.upload("sketch.txt", b"A box.")

    await maya.post(direct, "--force $(reboot) " + "long " * 30, attachments=[sketch["id"]])
    await crew.model.until_asked(2)
    await maya.call("agent_remove", agent="scout")

    (task,) = await eventually(lambda: tasks_of(maya))
    assert task["title"].startswith("--force $(reboot) long") and task["title"].endswith(" long…")
    assert repo.log(task["branch"])[0] == task["title"] and repo.read("work", task["branch"]) == "half\n"
    assert [file["name"] for file in task["attachments"]] == ["sketch.txt"] and await tasks_of(sam) == []


@pytest.mark.full
@pytest.mark.parametrize("engine", MODELS)
async def test_a_vendors_engine_moves_into_the_project_and_keeps_its_conversation_there(crew, engine):
    maya = await crew.person("maya")
    await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
    _, repo = await new_project(crew, maya, review=False)
    script = [says("Hello."), runs("echo red > colour"), says("It is scarlet."), runs("echo dark >> colour")]
    crew.model.script(MODELS[engine], [*script, says("Darker.")])
    await maya.call("agent_create", handle="scout", engine=engine, model=MODELS[engine])
    room = await maya.direct("scout")

    await maya.ask(room, "hello")
    await maya.call("room_project", room=room, project="shop")
    await maya.ask(room, "make it red")
    await maya.ask(room, "darker, please")

    (task,) = await tasks_of(maya)
    task = await until_task(maya, task, stage="ready")
    assert repo.read("colour", task["branch"]) == "red\ndark\n"
    assert repo.git("diff", "--name-only", "main", task["branch"]) == "colour"
    assert "echo red" in str(crew.model.requests[-1].body)
