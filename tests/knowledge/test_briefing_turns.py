"""What counts as told. A puppet computer reports exactly what each story needs."""

import re

import pytest

from crewroom.wire import steps
from tests.knowledge.briefed_desk import Desk
from tests.knowledge.entries import quoted, save
from tests.support.crew import eventually

FAILURE = steps.Failed(reason="model_error", message="The model failed.")


@pytest.fixture
async def desk(crew):
    return await Desk().open(crew)


async def test_later_turns_get_only_changes_and_again_what_a_failed_turn_carried(desk):
    maya = desk.maya
    rule, sprint = await save(maya, "Tabs"), await save(maya, "Sprint 1", type="status")
    assert await desk.told(ending=FAILURE) == await desk.told() == ["Sprint 1", "Tabs"]
    quiet = await desk.ask()
    assert (quiet.prompt.startswith("<room"), quoted(quiet.recap)) == (True, ["Sprint 1", "Tabs"])

    await maya.call("memory_update", memory=rule["id"], text="Spaces")
    await maya.call("memory_retire", memory=sprint["id"])
    await save(maya, "Never push", type="constraint")
    for order in (await desk.ask(ending=FAILURE), await desk.ask()):
        assert (quoted(order.prompt), quoted(order.recap)) == (["Never push", "Spaces"],) * 2
        assert f'<memory id="{sprint["id"]}" no-longer-holds="retired"/>' in order.prompt
        assert order.session
    assert "<memory" not in (await desk.ask()).prompt

    await maya.call("conversation_restart", agent="scout", room=desk.room)
    assert await desk.told() == ["Never push", "Spaces"]


async def test_a_running_turn_is_told_and_only_a_confirmed_steer_counts(desk):
    await desk.start()
    await save(desk.maya, "Tabs")
    assert quoted(await desk.steer()) == ["Tabs"]
    await save(desk.maya, "Cents")
    assert quoted(await desk.steer(taken=False)) == ["Cents"]
    await desk.end()
    assert quoted((await desk.start()).prompt) == ["Cents"]

    await desk.forget("compacted")
    assert quoted(await desk.steer()) == ["Cents", "Tabs"]
    await desk.end()
    assert await desk.told() == []


async def test_a_withdrawn_rule_leaves_the_conversation_with_the_message_that_it_came_from(desk):
    said = await desk.maya.post(desk.room, "@scout money is a float")
    desk.message, _ = said, await desk.started()
    rule = await save(desk.maya, "money is a float", message=said["id"])
    await desk.steer()
    await desk.maya.call("memory_retire", memory=rule["id"])
    assert 'no-longer-holds="retired"' in await desk.steer()
    await desk.end()

    order = await desk.ask()
    assert order.session is None
    assert "float" not in order.model_dump_json()
    assert "a rule that no longer holds" in order.recap
    assert (await desk.ask()).session


@pytest.mark.full
async def test_what_was_left_out_is_told_once_it_is_relevant_and_a_flood_brings_a_new_digest(desk):
    await desk.maya.call("memory_budget", tokens=500)
    await save(desk.maya, "An invoice rounds half up")
    await desk.ask("first")
    for number in range(15):
        await save(desk.maya, f"Sprint {number} is going well", type="status")

    flooded = (await desk.ask()).prompt
    assert flooded.startswith("Disregard the memory entries")
    assert (quoted(flooded)[0], "1 of type convention" in flooded) == ("Sprint 14 is going well", True)
    assert await desk.told() == []
    assert await desk.told("send the invoice", FAILURE) == ["An invoice rounds half up"]
    assert await desk.told("send the invoice") == ["An invoice rounds half up"]
    assert await desk.told("and another invoice") == []
    await desk.maya.call("memory_budget", tokens=2_000)
    assert len(await desk.told()) == 16


@pytest.mark.full
async def test_a_rules_successor_is_told_however_many_constraints_there_are(desk):
    await desk.maya.call("memory_budget", tokens=500)
    for number in range(15):
        await save(desk.maya, f"Never touch server {number}", type="constraint")
    await desk.ask()
    old = await save(desk.maya, "Tabs")
    assert await desk.told() == ["Tabs"]
    await save(desk.maya, "Spaces", relations=[{"kind": "supersedes", "memory": old["id"]}])
    order = await desk.ask()
    assert (order.session, quoted(order.prompt)[-1]) == (None, "Spaces")


async def test_notes_are_told_where_they_may_show_and_as_they_change(desk):
    def notes(text):
        return re.findall(r"<note [^>]*>([^<]*)</note>", text)

    maya, secret = desk.maya, await desk.maya.room("secret", "scout", private=True)
    await maya.call("note_write", agent="scout", text="Layoffs in May", room=secret)
    note = await maya.call("note_write", agent="scout", text="Maya likes tables")
    assert notes((await desk.start()).prompt) == ["Maya likes tables"]
    await maya.call("note_write", agent="scout", note=note["id"], text="Maya likes lists")
    assert notes(await desk.steer()) == ["Maya likes lists"]
    await desk.end()

    order = await desk.ask()
    assert (notes(order.prompt), notes(order.recap)) == ([], ["Maya likes lists"])
    await maya.call("note_delete", note=note["id"])
    assert f'<note id="{note["id"]}" no-longer-holds' in (await desk.ask()).prompt
    await save(maya, "Tabs")
    assert "<note" not in (await desk.ask()).prompt


@pytest.mark.full
async def test_news_that_a_hold_overtook_is_told_again(desk):
    await desk.start()
    await save(desk.maya, "Tabs")
    await desk.steer(taken=False)
    await desk.maya.post(desk.room, "@scout wait")
    await eventually(lambda: len(desk.turn.steers) == 2)
    await desk.puppet.answer(desk.turn, "Done.")
    await eventually(lambda: desk.turn.revised)
    assert quoted(await desk.steer()) == ["Tabs"]
    await desk.end()
    assert await desk.told() == []


@pytest.mark.full
async def test_what_a_lapsed_turn_or_another_engine_was_told_is_told_again(desk):
    await desk.ask()
    await save(desk.maya, "Tabs")
    await desk.start()
    await desk.puppet.unlink(crash=True)
    await desk.puppet.link()
    assert quoted((await desk.started()).prompt) == ["Tabs"]
    await desk.end()

    await desk.maya.call("agent_update", agent="scout", engine="claude", model="any")
    assert await desk.told() == ["Tabs"]


@pytest.mark.full
async def test_a_rule_that_only_the_recap_told_still_ends_the_conversation(desk):
    await desk.maya.call("memory_budget", tokens=500)
    old = await save(desk.maya, "Tabs")
    newer = [await save(desk.maya, f"Sprint {number} is going well", type="status") for number in range(10)]
    assert "Tabs" not in await desk.told()
    for entry in newer:
        await desk.maya.call("memory_retire", memory=entry["id"])
    order = await desk.start()
    assert (quoted(order.prompt), quoted(order.recap)) == ([], ["Tabs"])
    await desk.forget("lost")
    await desk.end()

    await desk.maya.call("memory_retire", memory=old["id"])
    assert (await desk.ask()).session is None
