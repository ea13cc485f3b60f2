import pytest

from tests.support.model_server import calls, runs, says


async def test_a_verb_above_an_agents_autonomy_waits_for_a_person(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    script = [calls("room_create", name="one"), calls("room_create", name="two"), says("Done.")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    message = await maya.post(await maya.room("dev", "scout", bot), "@scout make rooms")

    first = await maya.until_approval()
    await maya.until_receipt(message, "approval")
    assert '"one"' in first["detail"]
    assert (await bot.refused("approval_decide", approval=first["id"], decision="allow")).status == 403
    await maya.call("approval_decide", approval=first["id"], decision="deny", note="Not that name.")
    assert (await maya.refused("approval_decide", approval=first["id"], decision="allow")).status == 409
    await maya.call("approval_decide", approval=(await maya.until_approval())["id"], decision="allow")

    await maya.until_ended(message)
    assert [room["name"] for room in (await maya.call("room_list"))["rooms"]] == ["dev", "two"]
    assert "Not that name." in crew.model.requests[1].last


async def test_always_covers_that_kind_in_that_room_until_it_is_revoked(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", autonomy="manual")
    dm, room = await maya.direct("scout"), await maya.room("dev", "scout")

    async def run(where, command):
        crew.model.script("scout", [runs(command), says("Ran it.")])
        return await maya.post(where, "@scout go")

    async def answer(message, decision):
        await maya.call("approval_decide", approval=(await maya.until_approval())["id"], decision=decision)
        await maya.until_ended(message)

    await answer(await run(dm, "touch one"), "always")
    await maya.until_ended(await run(dm, "touch two"))
    await answer(await run(dm, "touch three; rm one"), "deny")
    await answer(await run(room, "touch four"), "deny")
    (rule,) = (await maya.call("rule_list"))["rules"]
    await maya.call("rule_revoke", rule=rule["id"])
    await answer(await run(dm, "touch five"), "deny")

    made = {path.name for path in crew.home.rglob("*")} & {"one", "two", "three", "four", "five"}
    assert made == {"one", "two"}


async def test_stopping_a_turn_withdraws_its_approval(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("touch x")], autonomy="manual")
    await maya.post(await maya.direct("scout"), "go")
    approval = await maya.until_approval()

    await maya.call("turn_stop", turn=approval["turn"])

    turn = await maya.call("turn_get", turn=approval["turn"])
    assert [each["state"] for each in turn["approvals"]] == ["withdrawn"]
    assert "running" not in [step["status"] for step in turn["steps"]]


async def test_with_no_person_to_ask_the_call_is_denied_rather_than_left_waiting(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "scout", [runs("touch x"), says("I may not.")], autonomy="manual")

    await bot.until_receipt(await bot.post(await bot.direct("scout"), "go"), "answered", "scout")

    assert "no person in this room" in crew.model.requests[1].last


@pytest.mark.full
async def test_an_approval_is_denied_when_the_last_person_leaves_its_room(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("touch x"), says("I may not.")], autonomy="manual")
    room = await maya.room("plans", "scout", private=True)
    await maya.post(room, "go")
    await maya.until_approval()

    await maya.call("room_leave", room=room)

    await crew.model.until_asked(2)
    assert "no person in this room" in crew.model.requests[1].last


@pytest.mark.full
async def test_a_verb_that_waits_through_a_restart_is_asked_once_and_done_once(crew):
    maya = await crew.person("maya")
    script = [calls("worklist_create", title="Later"), says("I will.")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    asked = await maya.post(await maya.direct("scout"), "Add a task")
    approval = await maya.until_approval()

    await crew.restart_server()
    await maya.call("approval_decide", approval=approval["id"], decision="allow")

    await maya.until_receipt(asked, "answered")
    assert [task["title"] for task in (await maya.call("worklist_list"))["tasks"]] == ["Later"]
