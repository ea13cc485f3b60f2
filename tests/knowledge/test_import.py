import pytest

from tests.knowledge.entries import SAMPLE, preview, save, take, texts
from tests.support.repos import new_project


def typed(found):
    return [(each["entry"]["type"], each["entry"]["text"]) for each in found["candidates"]]


def skipped(found):
    return [(each["line"], each["code"]) for each in found["skipped"]]


async def test_a_claude_md_is_previewed_edited_and_saved_once(crew):
    maya = await crew.person("maya")
    there = await save(maya, "All money amounts are stored as integer cents")

    found = await preview(maya, SAMPLE)

    selectors = [text for _, text in typed(found) if "Selectors" in text]
    assert len(selectors) == 3 and selectors[0].startswith("Testing › Browser: **Selectors:** Find a control")
    assert [each for each in typed(found) if each[1] not in selectors] == [
        ("convention", "Money is integer cents."),
        ("constraint", "Never log a card number.\n- Not even the last eight digits."),
        ("constraint", "Don'ts: Edit a released migration"),
        ("constraint", "Don'ts: Push to `main`"),
        ("convention", "Testing: Run the tests with:\n```sh\n# not a heading\nmake test\n```"),
        ("convention", "Testing: The suite needs Docker."),
        ("convention", "Release steps:\n1. Tag it.\n2. Publish it."),
        ("glossary", "SKU: One thing that can be sold"),
        ("decision", "Architecture: We chose PostgreSQL as the record."),
        ("open_question", "Architecture: Should search move to its own service?"),
        ("status", "Architecture: [ ] Drop the old cart"),
        ("constraint", "数据库：禁止在循环里查询数据库"),
        ("convention", "数据库：表名用复数"),
        ("convention", "数据库：环境: 测试; 端口: 5433"),
    ]
    assert skipped(found) == [
        (1, "front_matter"),
        (8, "boilerplate"),
        (10, "file_reference"),
        (12, "links_only"),
        (19, "repeated"),
        (21, "comment"),
    ]
    assert [(each["line"], each["similar"][0]["id"]) for each in found["candidates"] if each["similar"]] == [
        (16, there["id"])
    ]
    pasted = await preview(maya, "\ufeff" + SAMPLE.replace("\n", " \r\n").replace("* ", "*\xa0"))
    assert (pasted["candidates"], skipped(pasted)) == (found["candidates"], skipped(found))

    entries = [each["entry"] for each in found["candidates"]]
    entries[0]["type"] = "constraint"
    spoiled = [*entries, {"type": "status", "text": " "}]
    assert "entries.17.text" in (await maya.refused("memory_import", scope="global", entries=spoiled)).message
    assert await texts(maya) == [there["text"]]
    async with maya.socket() as socket:
        assert await maya.call("memory_import", scope="global", entries=entries) == {"added": 17, "known": 0}
        await socket.next("memory.scope_updated")
    assert await texts(maya) == [*(each["text"] for each in reversed(entries)), there["text"]]
    (money,) = (await maya.call("memory_query", query="cent", type="constraint"))["memories"]
    await maya.call("memory_retire", memory=money["id"])

    again = await preview(maya, SAMPLE)
    assert again["candidates"] == [] and {(16, "retired"), (17, "known")} <= set(skipped(again))
    assert await maya.call("memory_import", scope="global", entries=entries) == {"added": 0, "known": 17}


async def test_a_private_import_and_export_are_its_members_alone(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    await take(omar, "- I work mornings", "private")

    assert "mornings" in (await omar.call("memory_export", scope="private"))["markdown"]
    for person, scope in ((omar, "global"), (maya, "global"), (maya, "private")):
        assert (await person.call("memory_export", scope=scope))["entries"] == 0
    for person, scope in ((omar, "global"), (maya, "private")):
        (candidate,) = (await preview(person, "- I work mornings", scope))["candidates"]
        assert candidate["similar"] == []


async def test_odd_markdown_keeps_its_meaning_or_is_refused_by_line(crew):
    maya = await crew.person("maya")
    items = "".join(
        f"- Push {'a very large file, ' * 6}to {branch}\n" for branch in ("main", "beta", "gamma")
    )

    for lead in ("Never do the following.", "**Never:**", "## Never"):
        found = typed(await preview(maya, f"{lead}\n{items}"))
        assert [(kind, "Never" in text) for kind, text in found] == [("constraint", True)] * 3, lead
    assert skipped(await preview(maya, f"- {'long ' * 900}\n\n<details>\n\n- @a/b.md\n")) == [
        (1, "too_long"),
        (3, "no_words"),
        (5, "file_reference"),
    ]
    assert typed(await preview(maya, "1.\tTabs\n\t- nested\n")) == [("convention", "Tabs\n- nested")]
    deep = await maya.refused("memory_preview", scope="global", markdown=f"Hi\n\n{'- ' * 30}x\n- lost?")
    assert (deep.reason, deep.data["line"]) == ("too_deep", 3)
    circle = [
        {"type": "status", "text": key, "key": key, "relations": [{"kind": "supersedes", "key": other}]}
        for key, other in ("ab", "ba")
    ]
    assert (await maya.refused("memory_import", scope="global", entries=circle)).reason == "bad_relation"


@pytest.mark.full
async def test_relations_reach_entries_that_are_here_already_and_lost_ones_are_named(crew):
    maya, abroad = await crew.person("maya"), await crew.person("maya", "rival")
    await new_project(crew, maya)
    wide, old = await save(maya, "Test everything"), await save(maya, "Node 18")
    await save(maya, "Test the cart", "shop", relations=[{"kind": "refines", "memory": wide["id"]}])
    shop = (await maya.call("memory_export", scope="shop"))["markdown"]
    assert [code for _, code in skipped(await preview(abroad, shop, "private"))] == ["lost_relation"]

    await take(abroad, (await maya.call("memory_export", scope="global"))["markdown"])
    await take(abroad, shop + "\nAdded by hand.\n", "private")
    await save(maya, "Node 22", relations=[{"kind": "supersedes", "memory": old["id"]}])
    await take(abroad, (await maya.call("memory_export", scope="global"))["markdown"])

    assert await texts(abroad) == ["Node 22", "Added by hand.", "Test the cart", "Test everything"]
    (cart,) = (await abroad.call("memory_query", query="cart"))["memories"]
    (related,) = (await abroad.call("memory_get", memory=cart["id"]))["related"]
    assert (related["kind"], related["memory"]["text"]) == ("refines", "Test everything")


@pytest.mark.full
async def test_a_scope_takes_fifty_thousand_entries_and_a_file_ten_thousand(crew):
    maya = await crew.person("maya")
    for batch in range(5):
        entries = [{"type": "status", "text": f"Rule {batch} {n}"} for n in range(10_000)]
        await maya.call("memory_import", scope="global", entries=entries)

    assert (
        await maya.refused("memory_create", scope="global", type="status", text="x")
    ).reason == "scope_full"
    assert (await maya.refused("memory_preview", scope="global", markdown="- x\n" * 10_001)).status == 413
    (newest,) = (await maya.call("memory_query", limit=1))["memories"]
    await maya.call("memory_retire", memory=newest["id"])
    await save(maya, "In its place")
