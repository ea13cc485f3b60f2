import pytest
from playwright.async_api import expect

from tests.support.crew import Client
from tests.support.model_server import says
from tests.web.browsing import PHONE, button, message, say, sidebar_link
from tests.web.crew_pages import (
    assert_accessible_in_both_themes,
    dialog,
    fill,
    manage,
    panel,
    receipts,
    row,
    section,
)
from tests.web.layout import too_wide


async def test_an_agent_is_created_edited_paused_and_removed(crew, launch, page_for):
    crew.model.script("vendor/tiny", [says("Back at work.")])
    await crew.start_computer(sandbox=False)
    maya = await page_for(launch.maya, "/agents")
    await button(maya, "New agent").click()
    await fill(maya, {"Name": "Code Owl", "Persona": "You hoot."})
    await button(maya, "Add a provider").click()
    adding = maya.get_by_role("dialog", name="Add a provider")
    await adding.get_by_role("radio", name="Ollama").check()
    await fill(adding, {"Address": f"{crew.model.url}/v1"})
    await button(adding, "Connect").click()
    await expect(maya.get_by_placeholder("Pick one")).to_be_visible()
    await expect(maya.get_by_role("listbox")).to_have_count(0)
    await maya.get_by_placeholder("Pick one").click()
    await maya.get_by_role("option", name="vendor/tiny").click()
    await maya.get_by_role("radio", name="Manual").check()
    await expect(dialog(maya)).to_contain_text("This computer has no sandbox")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Create agent").click()

    await button(panel(maya, "Profile"), "Edit").click()
    await expect(maya.get_by_role("radio", name="Managed")).to_be_checked()
    await expect(maya.get_by_role("radio", name="External")).to_have_count(0)
    await fill(maya, {"What it does": "Reviews at night"})
    await button(maya, "Save").click()
    await expect(row(maya.get_by_role("main"), "Code Owl")).to_contain_text("Reviews at night")
    (owl,) = (await launch.maya.call("agent_list"))["agents"]
    assert (owl["handle"], owl["model"], owl["autonomy"]) == ("code-owl", "ollama/vendor/tiny", "manual")

    await manage(maya, "Code Owl", "Pause")
    await expect(row(maya.get_by_role("main"), "Code Owl")).to_contain_text("Paused")
    await assert_accessible_in_both_themes(maya)
    await button(maya, "Message Code Owl").click()
    await say(maya, "are you there?")
    await expect(receipts(maya, "are you there?")).to_contain_text("It is paused.")
    await button(maya, "Code Owl is waiting").click()
    await button(maya, "Resume").click()
    await expect(message(maya, "Back at work.")).to_be_visible()

    await sidebar_link(maya, "Agents").click()
    await manage(maya, "Code Owl", "Remove")
    await button(dialog(maya), "Remove").click()
    await expect(maya.get_by_role("heading", name="No agents yet")).to_be_visible()


@pytest.mark.full
async def test_an_external_agent_gets_a_token_that_only_its_owner_sees(crew, launch, page_for):
    maya, ben = await page_for(launch.maya, "/agents"), await page_for(launch.ben, "/agents")
    await button(maya, "New agent").click()
    await fill(maya, {"Name": "Deploybot"})
    await maya.get_by_role("radio", name="External").check()
    await button(maya, "Create agent").click()
    await button(maya, "New token").click()
    await fill(maya, {"What is it for?": "CI"})
    await button(maya, "Create token").click()
    bot = Client(crew, "deploybot", await dialog(maya).locator("code").inner_text())
    await button(maya, "Done").click()
    await expect(section(maya, "How to connect")).to_contain_text(f"{crew.url}/mcp")
    await assert_accessible_in_both_themes(maya)

    await expect(row(ben, "Deploybot")).to_contain_text("Offline")
    async with bot.socket():
        await expect(row(ben, "Deploybot")).to_contain_text("Ready")
    await button(ben, "Deploybot").click()
    await expect(panel(ben, "Profile")).to_contain_text("Maya Chen")
    await expect(ben.get_by_role("button", name="Manage")).to_have_count(0)
    await expect(section(ben, "Tokens")).to_have_count(0)


@pytest.mark.full
async def test_a_new_agent_is_online_even_if_its_presence_overtakes_the_news_of_it(crew, launch, page_for):
    await crew.start_computer()
    maya = await page_for(launch.maya, None)

    def relay(line):
        # Presence that names nobody known yet has no effect, just as if it never came.
        line.connect_to_server().on_message(lambda frame: "presence.changed" in frame or line.send(frame))

    await maya.route_web_socket("**/api/v1/events*", relay)
    await maya.goto("/agents")
    await expect(sidebar_link(maya, "launch")).to_have_text("launch")
    await launch.post(launch.ben, "The socket is open once this counts as unread.")
    await expect(sidebar_link(maya, "launch")).to_have_text("launch1")
    await crew.agent(launch.maya, "scout", name="Scout")
    await expect(button(maya.get_by_role("navigation"), "Online Scout")).to_be_visible()


@pytest.mark.full
async def test_a_rooms_folder_is_picked_from_the_keyboard_and_a_wrong_path_is_explained(
    crew, launch, page_for
):
    project = crew.folder / "user" / "code" / "my app"
    project.mkdir(parents=True)
    await crew.start_computer()
    maya = await page_for(launch.maya, f"{launch.path}?details=about")
    ben = await page_for(launch.ben, f"{launch.path}?details=about")
    await button(maya, "Choose a folder").click()
    await expect(dialog(maya)).to_contain_text("whole home folder")
    await fill(maya, {"Path": "~/nowhere"})
    await button(maya, "Use this folder").click()
    await expect(dialog(maya).get_by_role("alert")).to_contain_text("There is no folder at ~/nowhere")

    await fill(maya, {"Path": "~/code/MY"})
    await expect(dialog(maya).get_by_role("option")).to_have_text(["my app"])
    await maya.keyboard.press("Enter")
    await expect(maya.get_by_label("Path")).to_have_value(f"{project}/")
    await expect(dialog(maya)).not_to_contain_text("whole home folder")
    await maya.keyboard.press("Enter")
    await expect(section(ben, "Working folder")).to_contain_text(str(project))
    await expect(button(ben, "Change folder")).to_have_count(0)
    await button(maya, "Use none").click()
    await expect(section(ben, "Working folder")).to_contain_text("None yet")


@pytest.mark.full
async def test_usage_is_charted_as_it_is_booked_and_unpriced_calls_are_not_called_free(
    crew, launch, page_for
):
    await crew.agent(launch.maya, "scout", [says("Hi.", input_tokens=3000)], name="Scout")
    await crew.agent(launch.maya, "sage", name="Sage", api="anthropic")
    await launch.maya.call("agent_update", agent="sage", model="anthropic/claude-sonnet-4-6")
    crew.model.script("claude-sonnet-4-6", [says("Hi.", input_tokens=100_000, output_tokens=10_000)])
    maya = await page_for(launch.maya, "/usage")
    await expect(maya.get_by_role("heading", name="No model calls in this range")).to_be_visible()

    await launch.maya.ask(await launch.maya.direct("sage"), "hello")
    await expect(row(section(maya, "By agent"), "Sage")).to_contain_text("$0.45")
    await crew.turn_back_clock(launch.maya, "ledger", "created_at", hours=24 * 10)
    await launch.maya.ask(await launch.maya.direct("scout"), "hello")
    await expect(row(section(maya, "By agent"), "Scout")).to_contain_text("Unpriced")
    await expect(maya.get_by_role("definition").first).to_have_text("$0.45+")
    await expect(maya.get_by_role("row")).to_have_count(3)
    await assert_accessible_in_both_themes(maya)

    await maya.get_by_role("radio", name="Tokens").check()
    await expect(row(section(maya, "By model"), "sonnet")).to_contain_text("110K")
    await maya.get_by_role("radio", name="7 days").check()
    await expect(maya.get_by_role("row")).to_have_count(2)


@pytest.mark.full
async def test_long_names_make_no_page_wider_than_a_phone(crew, launch, page_for):
    long = "W" * 40
    await crew.agent(launch.maya, long, [says("Hi.")], name=long * 2, title=long * 4, persona=long * 9)
    turn = (await launch.maya.ask(await launch.maya.direct(long), "hello"))["turn"]
    await launch.maya.call("invitation_create")
    maya = await page_for(launch.maya, None, **PHONE)
    paths = ["/start", "/agents", f"/agents?member={long}", f"/agents?turn={turn}", "/people", "/usage"]
    for path in [*paths, *(f"/settings?tab={tab}" for tab in ("account", "access", "models"))]:
        await maya.goto(path, wait_until="networkidle")
        await expect(maya.get_by_role("heading").first).to_be_visible()
        assert await too_wide(maya) == [], path
