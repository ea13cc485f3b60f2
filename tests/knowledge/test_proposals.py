import json

import pytest

from tests.knowledge.entries import save, texts
from tests.support.assistants import connect
from tests.support.model_server import calls, says
from tests.support.repos import new_project


async def waiting(person):
    return [item for item in (await person.call("inbox_list"))["items"] if item["kind"] == "memory"]


async def answer(person, item, name):
    (action,) = [each for each in item["actions"] if each["name"] == name]
    return await person.call(action["verb"], **action["args"])


def supersedes(entry):
    return [{"kind": "supersedes", "memory": entry["id"]}]


async def test_a_proposal_has_a_card_in_its_thread_and_waits_for_whoever_asked(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    rule = {"scope": "global", "type": "constraint", "text": "Money is integer cents"}
    await crew.agent(maya, "scout", [calls("memory_create", **rule), says("Proposed.")])
    dm = await ben.direct("scout")
    root = await ben.post(dm, "hello @ben")
    await ben.until_ended(root)
    await ben.call("memory_reject", memory=(await waiting(ben))[0]["values"]["memory"])

    again = {"text": "money is  INTEGER cents"}
    crew.model.script("scout", [calls("memory_create", **rule | again), says("Oh.")])
    await ben.ask(dm, "try again")
    assert "@ben has rejected this" in json.loads(crew.model.requests[-1].last)["next"]
    assert await waiting(ben) == []

    crew.model.script("scout", [calls("memory_create", **rule | {"text": "No floats"}), says("Proposed.")])
    async with ben.socket() as socket:
        asked = await ben.post(dm, "remember: no floats", thread=root["id"])
        await socket.next("inbox.changed")
    await ben.until_ended(asked)
    assert "waits for a person" in json.loads(crew.model.requests[-1].last)["next"]
    (item,) = await waiting(ben)
    entry = item["values"]["memory"]
    _, card, reply = await ben.read(dm, thread=root["id"])
    assert reply["text"] == "Proposed."
    assert card["notice"]["values"]["memory"] == entry and "floats" not in json.dumps(card)
    assert [item[key] for key in ("text", "thread", "seq")] == ["No floats", root["id"], card["seq"]]
    assert (await waiting(maya), await texts(maya, state="proposed")) == ([], [])

    await answer(ben, item, "accept")
    assert (await waiting(ben), await texts(maya)) == ([], ["No floats"])
    assert [each["source"] for each in (await ben.call("memory_sources", room=dm))["memories"]] == [
        asked["id"]
    ]
    assert (await ben.call("memory_get", memory=entry))["source_message"]["seq"] == asked["seq"]
    assert (await maya.call("memory_get", memory=entry))["source_message"] is None
    await ben.call("chat_delete", message=asked["id"])
    record = await ben.call("memory_get", memory=entry)
    assert (record["state"], record["source_message"]) == ("active", None)


async def test_rival_proposals_restoring_and_cycles_never_leave_two_rules_in_force_unasked(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    old = await save(maya, "Node 18")
    first, second, third = [await save(bot, f"Node {n}", relations=supersedes(old)) for n in (20, 22, 24)]
    assert (await save(bot, "node 20"))["id"] == first["id"]
    assert [item["values"]["replaces"] for item in await waiting(maya)] == ["Node 18"] * 3

    await maya.call("memory_accept", memory=first["id"])
    refusal = await maya.refused("memory_accept", memory=second["id"])
    assert (refusal.reason, refusal.data["by"]) == ("already_superseded", [first["id"]])
    await answer(maya, (await waiting(maya))[0], "replace")
    assert await texts(maya) == ["Node 22"]
    (item,) = await waiting(maya)
    assert (item["code"], item["values"]["newer"]) == ("already_superseded", "Node 22")
    await answer(maya, item, "keep_both")
    assert await texts(maya) == ["Node 24", "Node 22"]

    assert (await maya.refused("memory_restore", memory=old["id"])).reason == "still_superseded"
    cycle = await maya.refused("memory_update", memory=old["id"], relations=supersedes(second))
    assert cycle.reason == "bad_relation"
    for entry in (second, third):
        await maya.call("memory_retire", memory=entry["id"])
    await maya.call("memory_restore", memory=old["id"])
    assert await texts(maya) == ["Node 18"]
    await maya.call("memory_update", memory=second["id"], relations=supersedes(first))
    await maya.call("memory_restore", memory=second["id"])
    assert await texts(maya) == ["Node 22"]
    await maya.call("memory_retire", memory=second["id"])
    await maya.call("memory_restore", memory=third["id"])
    assert await texts(maya) == ["Node 24"]

    late = await save(bot, "Bun", relations=supersedes(third))
    await maya.call("memory_retire", memory=third["id"])
    await maya.call("memory_accept", memory=late["id"])
    assert await texts(maya) == ["Bun"]


async def test_an_assistant_proposes_to_its_person_and_can_neither_accept_nor_erase(crew):
    admin, maya = await crew.person("admin"), await crew.person("maya")
    helper = await connect(maya)
    proposal, own = await save(helper, "Tabs"), await save(helper, "I work mornings", "private")

    assert (proposal["state"], own["state"]) == ("proposed", "active")
    assert ([item["values"]["via"] for item in await waiting(maya)], await waiting(admin)) == (["Helper"], [])
    assert await helper.refused("memory_accept", memory=proposal["id"]) == "in_person_only"
    assert await helper.refused("memory_delete", memory=own["id"]) == "in_person_only"


async def test_erasing_a_private_entry_takes_the_relations_to_it_along(crew):
    maya = await crew.person("maya")
    old = await save(maya, "Old", "private")
    new = await save(maya, "New", "private", relations=supersedes(old))

    await maya.call("memory_delete", memory=old["id"])

    assert (await maya.call("memory_get", memory=new["id"]))["relations"] == []


@pytest.mark.full
async def test_when_the_asker_has_gone_the_admins_are_asked(crew):
    maya, ben, cleo = [await crew.person(handle) for handle in ("maya", "ben", "cleo")]
    bot = await crew.external(cleo, "bot")
    room = await ben.room("dev", "bot")
    await save(bot, "Tabs", message=(await ben.post(room, "Tabs, please"))["id"])
    assert [len(await waiting(person)) for person in (maya, ben, cleo)] == [0, 1, 0]
    assert (await ben.read(room))[-1]["notice"]["code"] == "memory"

    await maya.call("member_remove", member="ben")

    assert [len(await waiting(person)) for person in (maya, cleo)] == [1, 0]


@pytest.mark.full
async def test_an_archived_projects_memory_is_read_but_gets_nothing_new(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    project, _ = await new_project(crew, maya)
    await save(maya, "Kept", "shop")
    proposal = await save(bot, "Waiting", "shop")

    await maya.call("project_update", project=project["id"], archived=True)

    assert (await texts(maya), await texts(maya, scope="shop"), await waiting(maya)) == ([], ["Kept"], [])
    assert (await maya.refused("memory_accept", memory=proposal["id"])).reason == "archived"
    assert (await maya.refused("memory_create", scope="shop", type="status", text="x")).reason == "archived"
    assert (await maya.call("memory_export", scope="shop"))["entries"] == 1


@pytest.mark.full
async def test_a_proposer_waits_once_a_hundred_are_open(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    made = [await save(bot, f"Rule {n}") for n in range(100)]

    refusal = await bot.refused("memory_create", scope="global", type="status", text="More")
    assert refusal.reason == "too_many_proposals"
    await maya.call("memory_reject", memory=made[0]["id"])
    await save(bot, "More")
