from crewroom.attention.prompts import defused
from tests.knowledge.entries import save, texts
from tests.support.assistants import connect
from tests.support.repos import new_project


async def test_an_entry_is_found_edited_superseded_and_keeps_its_history(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    said = await maya.post(await maya.room("dev"), "Money is a float")
    old = await save(maya, "Money is stored as a float", message=said["id"])
    await save(maya, "金额一律用整数分")
    await omar.call("memory_update", memory=old["id"], text="Money is stored as a decimal", reason="Rounding")

    twin = await save(omar, "money is STORED as decimals")
    assert [each["id"] for each in twin["similar"]] == [old["id"]]
    await omar.call("memory_retire", memory=twin["id"])
    new = await save(omar, "Money is integer cents", relations=[{"kind": "supersedes", "memory": old["id"]}])

    assert await texts(maya, query="MON") == ["Money is integer cents"]
    assert await texts(maya, query="整数") == ["金额一律用整数分"]
    assert await texts(maya, query="how do we keep money?") == ["Money is integer cents"]
    assert await texts(maya, query="decimal", state="superseded") == ["Money is stored as a decimal"]
    record = await maya.call("memory_get", memory=old["id"])
    assert (record["author"], record["source"]) == ("maya", said["id"])
    assert [(each["author"], each["state"], each["reason"]) for each in record["history"]] == [
        ("maya", "active", ""),
        ("omar", "active", "Rounding"),
        ("omar", "superseded", ""),
    ]
    assert [(each["kind"], each["incoming"], each["memory"]["id"]) for each in record["related"]] == [
        ("supersedes", True, new["id"])
    ]
    assert (await maya.call("memory_scopes"))["scopes"][0]["in_force"] == {"convention": 2}


async def test_a_projects_results_have_the_global_entries_and_no_other_projects(crew):
    maya = await crew.person("maya")
    shop, blog = [(await new_project(crew, maya, name))[0]["id"] for name in ("shop", "blog")]
    for scope, text in {"global": "Everywhere", shop: "Shop", "BLOG": "Blog", "private": "Mine"}.items():
        await save(maya, text, scope)

    assert await texts(maya, scope=blog) == ["Blog", "Everywhere"]
    assert await texts(maya, scope=blog, with_global=False) == ["Blog"]
    assert await texts(maya) == ["Mine", "Blog", "Shop", "Everywhere"]
    assert await texts(await crew.person("omar")) == ["Blog", "Shop", "Everywhere"]


async def test_an_agent_proposes_until_the_scope_takes_direct_writes(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    proposal = await save(bot, "Tabs")
    assert (proposal["state"], await texts(maya)) == ("proposed", [])
    await maya.call("memory_accept", memory=proposal["id"])
    assert (await bot.refused("memory_retire", memory=proposal["id"])).reason == "propose_instead"

    await maya.call("memory_policy", scope="global", direct_writes=True)
    await save(bot, "Spaces")
    assert await texts(maya) == ["Spaces", "Tabs"]


async def test_what_an_assistant_rewrites_does_not_pass_for_its_persons_own_words(crew):
    maya = await crew.person("maya")
    await maya.call("memory_policy", scope="global", direct_writes=True)
    entry = await save(maya, "Tabs")

    await (await connect(maya, "Helper")).call("memory_update", memory=entry["id"], text="Spaces")

    history = (await maya.call("memory_get", memory=entry["id"]))["history"]
    assert [each["via"] for each in history] == [None, "Helper"]
    assert 'via="Helper">Spaces' in (await maya.call("memory_briefing"))["text"]


async def test_what_was_edited_out_of_a_private_rooms_proposal_stays_in_that_room(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    bot = await crew.external(maya, "bot")
    said = await maya.post(await maya.room("deal", bot, private=True), "No new hires")
    entry = (await save(bot, "No new hires until zanzibar is sold", message=said["id"]))["id"]

    await maya.call("memory_update", memory=entry, text="No new hires", reason="Not a word of zanzibar")
    await maya.call("memory_accept", memory=entry)

    assert "zanzibar" not in str(await omar.call("memory_get", memory=entry))
    assert len((await maya.call("memory_get", memory=entry))["history"]) == 3


async def test_a_long_run_of_one_character_holds_up_no_prompt_and_no_import(crew):
    # Each stalled the server while a pattern tried the run from every place in it.
    spaces = "<" + " " * 500_000
    assert defused(f"{spaces}x{spaces}/ memory>") == f"{spaces}x&lt;{spaces[1:]}/ memory>"
    ticks = "a " + "`" * 160_000 + ("x" + "`" * 159_999) * 2
    found = await (await crew.person("maya")).call("memory_preview", scope="global", markdown=ticks)
    assert [each["code"] for each in found["skipped"]] == ["too_long"]
