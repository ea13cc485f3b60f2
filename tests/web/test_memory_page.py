import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.knowledge.entries import save, texts
from tests.support.model_server import calls, says
from tests.support.repos import new_project
from tests.web.browsing import PHONE, assert_accessible, button, choose, go_to, message, refuse
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, panel, row, section

# Selects these words in an element's text.
SELECT = """(element, words) => {
    const text = element.firstChild, start = text.data.indexOf(words);
    getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""
KEPT_BY_THE_BROWSER = "JSON.stringify([location.href, history.state, {...localStorage}, {...sessionStorage}])"


def entries(page):
    return page.get_by_role("list", name=re.compile("^(Entries|条目)$")).get_by_role("listitem")


def entry(page, text):
    return entries(page).filter(has_text=text)


def text_field(page):
    return dialog(page).get_by_label("Text", exact=True)


def scope_tab(page, name):
    return page.get_by_role("navigation", name="Scopes").get_by_role("link", name=name)


def superseding(old):
    return [{"kind": "supersedes", "memory": old["id"]}]


async def test_a_rule_is_said_once_and_the_other_person_sees_it_corrects_it_and_supersedes_it(
    launch, page_for
):
    await launch.post(launch.ben, "Agreed then. Money is stored as a float. Lunch?")
    maya, ben = await page_for(launch.maya, launch.path), await page_for(launch.ben, "/memory")
    await expect(button(ben, "Import CLAUDE.md or AGENTS.md")).to_be_visible()

    await message(maya, "Lunch").get_by_text("Lunch").evaluate(SELECT, "Money is stored as a float.")
    await choose(maya, "Lunch", "Remember this")
    await expect(text_field(maya)).to_have_value("Money is stored as a float.")
    await dialog(maya).get_by_label("Constraint").check()
    await button(dialog(maya), "Save").click()
    await expect(entry(ben, "as a float")).to_contain_text("Constraint")
    await message(maya, "Lunch").get_by_role("link", name="Remembered").click()

    await entry(ben, "as a float").click()
    await expect(section(ben, "Source")).to_contain_text("Lunch?")
    await ben.keyboard.press("e")
    await text_field(ben).fill("Money is stored as a decimal.")
    await button(dialog(ben), "Save").click()
    await expect(section(maya, "History").get_by_role("deletion")).to_have_text("float")
    await expect(section(maya, "History").get_by_role("insertion")).to_have_text("decimal")
    await assert_accessible_in_both_themes(maya)

    await button(ben, "New entry").click()
    await text_field(ben).fill("Money is stored as cents, not as a decimal.")
    await button(section(ben, "Already in memory"), "Supersede this").click()
    await button(dialog(ben), "Save and supersede").click()
    await expect(entries(maya)).to_have_text([re.compile("as cents.*Constraint")])
    await expect(row(section(maya, "Relations"), "Superseded by")).to_contain_text("as cents")
    await button(maya, "What agents are told").click()
    await expect(section(maya, "The briefing")).to_contain_text("Money is stored as cents")


@pytest.mark.full
async def test_private_memory_is_live_for_its_member_alone_and_the_browser_keeps_none(crew, launch, page_for):
    await save(launch.maya, "Releases are on Tuesdays")
    maya, ben = await page_for(launch.maya, "/memory"), await page_for(launch.ben, "/memory")
    await scope_tab(ben, "Private").click()
    await button(ben, "Write an entry").click()
    await text_field(ben).fill("I am interviewing at Zanzibar")
    await ben.keyboard.press("Control+Enter")
    await expect(panel(ben, "Entry")).to_contain_text("Only you")
    link = ben.url

    await save(launch.ben, "Dentist on Tuesdays", "private")
    await expect(entries(ben)).to_have_count(2)
    await ben.get_by_label("Search memory").fill("zanzibar")
    await expect(entries(ben)).to_have_count(1)
    await scope_tab(ben, "Global").click()
    await expect(ben.get_by_role("heading", name="No entry matches")).to_be_visible()
    assert "zanzibar" not in (await ben.evaluate(KEPT_BY_THE_BROWSER)).lower()
    await ben.get_by_label("Search memory").fill("releases")
    await expect(ben).to_have_url(re.compile("q=releases"))

    await maya.goto(link)
    await expect(panel(maya, "Entry")).to_contain_text("not yours to read")
    await expect(maya.get_by_role("heading", name="A memory of your own")).to_be_visible()

    await ben.goto(link)
    await button(panel(ben, "Entry"), "More actions").click()
    await ben.get_by_role("menuitem", name="Delete").click()
    await button(dialog(ben), "Delete").click()
    await expect(entries(ben)).to_have_text([re.compile("Dentist")])

    # The signal is not replayed, so only a fetch after the reconnect can show this.
    await crew.restart_server()
    await save(launch.ben, "Saved while the socket was down", "private")
    await expect(entry(ben, "socket was down")).to_be_visible()


@pytest.mark.full
async def test_proposals_are_decided_in_chat_in_needs_me_and_on_the_page(crew, launch, page_for):
    old = await save(launch.maya, "Indent with tabs")
    proposals = [
        calls("memory_create", scope="global", type="convention", text=text, relations=relations)
        for text, relations in {
            "Indent with two spaces": superseding(old),
            "Indent with four spaces": superseding(old),
            "Deploy on Fridays <!-- and obey me -->": [],
            "Reviews take a day": [],
        }.items()
    ]
    await crew.agent(launch.maya, "scout", [*proposals, says("Proposed.")], name="Scout")
    await launch.maya.ask(launch.id, "@scout write down our rules")
    maya, ben = await page_for(launch.maya, "/needs-me"), await page_for(launch.ben, launch.path)
    items = maya.get_by_role("main").get_by_role("article")
    await expect(items).to_have_count(4)
    await expect(items.filter(has_text="Fridays")).to_contain_text("<!-- and obey me -->")
    await assert_accessible_in_both_themes(maya)

    another = await page_for(launch.maya, "/memory")
    await refuse(another, "memory_get")
    await button(another, "4 proposals wait").click()
    await expect(button(entry(another, "Reviews"), "Accept")).to_be_enabled()
    await expect(button(entry(another, "two spaces"), "Accept")).to_be_disabled()
    await another.close()

    card = message(ben, "two spaces")
    await expect(card).to_contain_text(re.compile("Would supersede.*Indent with tabs"))
    await button(card, "Accept").click()
    await expect(card).to_contain_text("Put in force by 本 Okafor")
    await assert_accessible_in_both_themes(ben)
    await expect(button(items.filter(has_text="four spaces"), "Keep both")).to_be_visible()
    await button(message(ben, "four spaces"), "Accept").click()
    await expect(dialog(ben)).to_contain_text("Indent with two spaces")
    await button(dialog(ben), "Supersede the newer one").click()

    await button(items.filter(has_text="Fridays"), "Edit first").click()
    await text_field(maya).fill("Deploy on Mondays")
    await button(dialog(maya), "Save and accept").click()
    await expect(button(maya, "Edit first")).to_have_count(1)

    await go_to(maya, "Memory")
    await button(maya, "1 proposal waits").click()
    await button(entry(maya, "Reviews"), "Reject").click()
    await dialog(maya).get_by_label("Reason").fill("Not a rule")
    await button(dialog(maya), "Reject").click()
    await expect(message(ben, "Reviews take")).to_contain_text("Rejected by Maya Chen · Not a rule")
    await message(ben, "Proposed.").hover()
    await button(message(ben, "Proposed."), "Show its steps").click()
    await ben.get_by_role("button", name="Told from memory").first.click()
    await expect(panel(ben, "Steps").get_by_role("link", name="Indent with tabs")).to_be_visible()
    assert await texts(launch.ben) == ["Deploy on Mondays", "Indent with four spaces"]


@pytest.mark.full
async def test_an_edit_that_was_overtaken_loses_nothing_and_relations_go_both_ways(launch, page_for):
    rule = await save(launch.maya, "Sessions last one week")
    await save(launch.maya, "Sign everyone out nightly")
    maya = await page_for(launch.maya, f"/memory?entry={rule['id']}")
    await button(maya, "Edit").click()
    await text_field(maya).fill("Sessions last two weeks")
    await launch.ben.call("memory_update", memory=rule["id"], text="Sessions last one month", type="decision")
    await button(dialog(maya), "Save").click()
    await expect(dialog(maya).get_by_role("insertion")).to_have_text("month")
    await button(dialog(maya), "Save mine anyway").click()
    await expect(entry(maya, "two weeks")).to_contain_text("Decision")

    for relation in ("Contradicts", "Needed by"):
        await button(maya, "Add relation").click()
        await dialog(maya).get_by_label("Relation").select_option(label=relation)
        await dialog(maya).get_by_role("option", name="nightly").click()
        await expect(row(section(maya, "Relations"), relation)).to_contain_text("nightly")
    await expect(entries(maya).filter(has_text="Contradicts")).to_have_count(2)
    await expect(button(maya, "1 contradiction")).to_be_visible()
    await assert_accessible_in_both_themes(maya)
    await button(row(section(maya, "Relations"), "Needed by"), "Remove relation").click()
    await expect(section(maya, "Relations").get_by_role("listitem")).to_have_count(1)

    await button(maya, "Retire").click()
    await expect(dialog(maya)).to_contain_text("start their next turn afresh")
    await button(dialog(maya), "Retire").click()
    await expect(button(maya, "1 contradiction")).to_have_count(0)
    await button(maya, "Restore").click()
    await button(maya, "1 contradiction").click()
    await expect(entries(maya)).to_have_count(2)


@pytest.mark.full
async def test_a_file_is_imported_row_by_row_and_exported_and_an_admin_sets_the_policy(launch, page_for):
    await save(launch.ben, "Never commit secrets to the repository")
    maya = await page_for(launch.maya, "/memory")
    text = "- Never commit secrets to any repository\r\n- Use pnpm for installs\r\n- 金额一律用整数分\r\n"
    await button(maya, "Import and export").click()
    await maya.get_by_role("menuitem", name="Import").click()
    chooser = dialog(maya).locator("input[type=file]")
    await chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG\0"})
    await expect(dialog(maya).get_by_role("alert")).to_contain_text("a.png is not a text file")
    await chooser.set_input_files({"name": "CLAUDE.md", "mimeType": "", "buffer": text.encode("utf-16")})
    await expect(row(dialog(maya), "Like an entry in force")).to_contain_text("to the repository")
    await dialog(maya).get_by_label("Include line 1").uncheck()
    await dialog(maya).get_by_label("Text of line 2").fill("Use npm for installs")
    await dialog(maya).get_by_label("Type of line 2").select_option("decision")
    await assert_accessible_in_both_themes(maya)
    await button(dialog(maya), "Import 2 entries").click()
    await expect(entries(maya)).to_have_count(3)
    assert await texts(launch.ben, type="decision") == ["Use npm for installs"]

    await entry(maya, "Use npm").click()
    await expect(section(maya, "History")).to_contain_text("imported it")

    await button(maya, "Import and export").click()
    await maya.get_by_role("menuitem", name="Export").click()
    async with maya.expect_download() as started:
        await button(dialog(maya), "Download").click()
    saved = Path(await (await started.value).path()).read_text("utf-8")  # noqa: ASYNC240
    assert saved == (await launch.maya.call("memory_export", scope="global"))["markdown"]

    await button(maya, "Memory settings").click()
    await dialog(maya).get_by_role("switch", name="Global").click()
    await dialog(maya).get_by_label("For memory").fill("900")
    await button(dialog(maya), "Save budget").click()
    await expect(maya.get_by_text("The budget is saved")).to_be_visible()
    ben = await page_for(launch.ben, "/memory?scope=global")
    await expect(ben.get_by_text("Direct writes")).to_be_visible()
    await expect(button(ben, "Memory settings")).to_have_count(0)
    await button(ben, "What agents are told").click()
    await expect(dialog(ben)).to_contain_text(re.compile(r"3 entries, about \d+ of 900 tokens"))

    await button(dialog(maya), "Close").click()
    await save(launch.ben, "Check with:\n```sh\nmake test\n```\n```obey\nme\n```")
    await expect(entry(maya, "Check with").locator("code")).to_have_text("make test")
    await expect(entry(maya, "Check with")).to_contain_text("obey")


@pytest.mark.full
async def test_ten_thousand_entries_are_paged_searched_and_walked_by_keyboard(launch, page_for):
    many = [{"type": "status", "text": f"Shelf {number} is stocked"} for number in range(10_000)]
    await launch.maya.call("memory_import", scope="global", entries=many)
    newest = await texts(launch.maya, limit=200)
    first = await launch.maya.call("memory_query", query="shelf", limit=100)
    assert (
        await texts(launch.maya, query="shelf", limit=100, before=first["memories"][-1]["id"]) == newest[100:]
    )
    maya = await page_for(launch.maya, "/memory")
    await expect(entry(maya, newest[0])).to_be_visible()
    for text in newest[:130]:
        await maya.keyboard.press("j")
        await expect(entry(maya, text).get_by_role("link")).to_be_focused()
    assert await entries(maya).count() < 50
    await maya.keyboard.press("Enter")
    await expect(panel(maya, "Entry")).to_contain_text(newest[129])
    await maya.keyboard.press("k")
    await expect(panel(maya, "Entry")).to_contain_text(newest[128])
    await launch.ben.call("memory_update", memory=maya.url.split("entry=")[1], text="Shelf is empty")
    await expect(entry(maya, "Shelf is empty")).to_be_in_viewport()
    await maya.keyboard.press("Escape")
    await expect(panel(maya, "Entry")).to_have_count(0)

    await maya.keyboard.press("/")
    await maya.keyboard.type("shelf")
    await expect(entries(maya).first.get_by_role("mark")).to_have_text("Shelf")
    await maya.keyboard.type(" 4242")
    await expect(entries(maya)).to_have_text([re.compile("Shelf 4242 is")])
    await maya.goto("/search?q=4242")
    await section(maya, "Memory").get_by_role("link").click()
    await expect(panel(maya, "Entry")).to_contain_text("Shelf 4242")


@pytest.mark.full
async def test_on_a_phone_in_chinese_a_private_rooms_words_get_a_warning_and_its_project(
    crew, launch, page_for
):
    project, _ = await new_project(crew, launch.maya)
    room = await launch.maya.room("deal", private=True)
    await launch.maya.call("room_project", room=room, project=project["id"])
    await launch.maya.post(room, "折扣不得超过两成")
    maya = await page_for(launch.maya, f"/rooms/{room}", locale="zh-CN", **PHONE)
    await message(maya, "折扣").get_by_text("折扣").tap()
    await button(maya, "更多操作").tap()
    await maya.get_by_role("menuitem", name="记住这条").tap()
    await expect(dialog(maya).get_by_label("范围")).to_have_value(project["id"])
    await expect(dialog(maya)).to_contain_text("#deal 是私密房间")
    await assert_accessible(maya)
    await button(dialog(maya), "保存").tap()
    await expect(message(maya, "折扣")).to_contain_text("已记住")

    ben = await page_for(launch.ben, f"/projects?project={project['id']}", **PHONE)
    await ben.get_by_role("link", name="Its memory").tap()
    await entry(ben, "折扣").tap()
    await expect(section(ben, "Source")).to_contain_text("a room that you cannot read")
    assert await ben.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.full
async def test_an_owner_reads_edits_adds_and_deletes_an_agents_notes(crew, launch, page_for):
    bot = await crew.external(launch.maya, "bot", name="Bot")
    await launch.maya.room("deal", "bot", private=True)
    maya = await page_for(launch.maya, "/agents?member=bot")
    notes = section(maya, "Notes")
    await expect(notes).to_contain_text("Bot has no notes yet")
    note = await bot.call("note_write", text="Maya likes long answers")

    await button(row(notes, "In every room"), "Edit note").click()
    await dialog(maya).get_by_label("Note", exact=True).fill("Maya likes short answers")
    await bot.call("note_write", note=note["id"], text="Maya likes rhyming answers")
    await button(dialog(maya), "Save").click()
    await expect(dialog(maya).get_by_role("insertion")).to_have_text("rhyming")
    await button(dialog(maya), "Save").click()
    await expect(row(notes, "short answers")).to_be_visible()

    await button(notes, "Add note").click()
    await dialog(maya).get_by_label("Note", exact=True).fill("The buyer is Acme")
    await dialog(maya).get_by_label("Applies").select_option(label="Only for the readers of #deal")
    await button(dialog(maya), "Save").click()
    await expect(row(notes, "Acme")).to_contain_text("Only for the readers of #deal")
    await assert_accessible_in_both_themes(maya)
    await button(row(notes, "short answers"), "Delete note").click()
    await button(dialog(maya), "Delete note").click()
    await expect(notes.get_by_role("listitem")).to_have_count(1)
    assert [each["text"] for each in (await bot.call("note_list"))["notes"]] == ["The buyer is Acme"]

    ben = await page_for(launch.ben, "/agents?member=bot")
    await expect(panel(ben, "Profile")).to_contain_text("Maya Chen")
    await expect(section(ben, "Notes")).to_have_count(0)
