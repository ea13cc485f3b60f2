"""Reading a delivery's diff, and answering it."""

import pytest
from playwright.async_api import expect

from tests.support.board import claim, record_of, until_task
from tests.support.model_server import calls, runs, says
from tests.support.repos import FILES, Repo, new_project
from tests.web import browsing
from tests.web.browsing import PHONE, button
from tests.web.crew_pages import assert_accessible_in_both_themes, dialog, row, section
from tests.web.needs_me import item, press_on

BEFORE = '''"""Stores what people upload."""

LIMIT = 10


def store(name, data):
    # Small files only.
    return write(name, data, limit=LIMIT)
'''
EDITS = "sed -i 's/LIMIT = 10/LIMIT = 2500/' upload.py; mv README.md SHOP.md; printf 'a\\0b' > logo.png"


def diff(page):
    return section(page, "Diff")


def remark(page, text):
    return diff(page).get_by_role("article").filter(has_text=text)


def file_header(page, name):
    return diff(page).get_by_role("button", name=name).and_(page.locator("[aria-expanded]"))


async def delivered_by_hand(crew, maya, files):
    """The task, once a colleague's commit of these files is ready to be accepted."""
    ravi = await crew.person("ravi")
    project, repo = await new_project(crew, maya, review=False)
    task = await maya.call("worklist_create", title="Generate the client", project=project["id"])
    await claim(ravi, task)
    repo.git("switch", "-q", "-c", task["branch"])
    repo.commit(files)
    repo.git("switch", "-q", "main")
    await ravi.call("dispatch_deliver", task=task["id"], answer="Generated.")
    return await until_task(maya, task, stage="ready")


async def test_a_line_comment_goes_back_to_the_author_and_the_fix_lands(crew, page_for):
    maya = await crew.person("maya")
    repo = Repo.create(crew.folder / "shop", FILES | {"upload.py": BEFORE})
    project, _ = await new_project(crew, maya, repo=repo)
    fix = "sed -i 's/2500/25/' upload.py"
    await crew.agent(
        maya, "scout", [runs(EDITS), says("Raised the limit."), runs(fix), says("Now 25.")], name="Scout"
    )
    findings = [
        {"text": "Say which unit this is.", "path": "upload.py", "line": 3},
        {"text": "This is far from the change.", "path": "upload.py", "line": 80},
        {"text": "No test covers it."},
    ]
    approves = {"task": "T-1", "verdict": "approve", "summary": "It does what was asked."}
    reviews = [calls("dispatch_review", **approves, findings=findings), says("[pass]")]
    await crew.agent(
        maya, "sage", [*reviews, calls("dispatch_review", **approves), says("[pass]")], name="Sage"
    )
    page = await page_for(maya, "/needs-me")
    task = await maya.call(
        "worklist_create",
        title="Allow larger uploads",
        description="Photos from a phone are refused.",
        criteria=["A 20 MB photo is stored"],
        project=project["id"],
        assignee="scout",
    )

    await until_task(maya, task, stage="ready")
    await expect(page.locator("article[data-ready]")).to_contain_text("Sage approved it: It does what")
    await page.keyboard.press("Enter")
    await expect(diff(page).locator("ins")).to_have_text(["2500"])
    await expect(diff(page).locator(".hljs-string").first).to_have_text('"""Stores what people upload."""')
    for words in ("README.md → SHOP.md", "a binary file", "The check passed.", "No test covers it."):
        await expect(diff(page)).to_contain_text(words)
    await expect(remark(page, "far from the change")).to_contain_text("upload.py:80")

    await button(diff(page), "Comment on added line 3").click()
    await page.keyboard.type("2500 is too much. Make it 25.")
    await page.reload()
    await button(diff(page), "Add comment").click()
    await expect(remark(page, "Make it 25.")).to_be_visible()
    await page.keyboard.press("k")
    await expect(button(diff(page), "Comment on removed line 3")).to_be_focused()
    await page.keyboard.type("cSecond thoughts")
    await page.keyboard.press("Control+Enter")
    await button(remark(page, "Second thoughts"), "Remove comment").click()
    await expect(remark(page, "Second thoughts")).to_have_count(0)
    await page.keyboard.press("s")
    await expect(page.get_by_role("radio", name="Split")).to_be_checked()
    await assert_accessible_in_both_themes(page)
    await file_header(page, "SHOP.md").focus()
    await page.keyboard.press("v")

    await button(page, "Accept").click()
    await expect(dialog(page)).to_contain_text("gets your comment only if you send the task back")
    await page.keyboard.press("Escape")
    await button(page, "Send back").click()
    await expect(dialog(page)).to_contain_text("All 4 comments on its changes go with it.")
    await dialog(page).get_by_label("What should change?").fill("One number is off.")
    await button(dialog(page), "Send back").click()
    await expect(diff(page).locator("ins")).to_have_text(["25"])
    prompt = next(each.last for each in crew.model.requests if "One number is off." in each.last)
    assert 'path="upload.py" line="3">2500 is too much. Make it 25.' in prompt
    assert "Second thoughts" not in prompt
    await expect(row(diff(page), "Make it 25.")).to_contain_text("upload.py:3")
    await expect(file_header(page, "SHOP.md")).to_have_attribute("aria-expanded", "false")

    await page.get_by_label("Delivery", exact=True).select_option("1")
    await expect(remark(page, "Make it 25.")).to_be_visible()
    await expect(button(diff(page), "Comment on added line 3")).to_have_count(0)
    await page.get_by_role("link", name="Overview").click()
    await button(page, "Accept").click()
    await until_task(maya, task, state="closed")
    await expect(section(page, "Where it stands")).to_contain_text(f"It landed on main as {repo.tip()[:8]}")
    assert "LIMIT = 25\n" in repo.read("upload.py")
    await expect(section(page, "Record")).to_contain_text("2 deliveries")
    await browsing.assert_accessible(page)
    await page.get_by_role("link", name="History").click()
    await expect(row(page, "maya sent it back.")).to_contain_text("One number is off.")
    await browsing.assert_accessible(page)
    await section(page, "Turns").get_by_role("button", name="Scout").first.click()
    await expect(page.get_by_role("complementary", name="Steps")).to_contain_text("woken for a task")


@pytest.mark.full
async def test_on_a_phone_in_chinese_a_long_line_wraps_and_takes_a_comment(crew, page_for):
    maya = await crew.person("maya")
    long_line = "const rows = [" + "1234, " * 1_000 + "'the end'];\n"
    task = await delivered_by_hand(crew, maya, {"src/api/generated/rows.js": long_line, "README.md": None})
    page = await page_for(maya, "/tasks/T-1?view=changes", locale="zh-CN", color_scheme="dark", **PHONE)
    changes = section(page, "差异")

    await button(page, "改动的文件").tap()
    await dialog(page).get_by_role("button", name="rows.js").tap()
    await button(changes, "评论新增的第 1 行").tap()
    await page.keyboard.insert_text("请换行")
    await browsing.assert_accessible(page)
    await button(changes, "添加评论").tap()
    await expect(changes.get_by_role("article")).to_contain_text("请换行")
    await expect(changes).not_to_contain_text("the end")
    await changes.get_by_role("button", name="显示其余").tap()
    await expect(changes).to_contain_text("the end")
    assert await changes.evaluate("each => each.scrollWidth <= innerWidth")

    (finding,) = (await record_of(maya, task))["findings"]
    assert (finding["path"], finding["line"], finding["side"]) == ("src/api/generated/rows.js", 1, "new")
    await page.get_by_role("link", name="概览").tap()
    await expect(section(page, "交付内容")).to_contain_text("检查已通过。")
    await browsing.assert_accessible(page)


@pytest.mark.full
async def test_a_huge_diff_draws_only_what_is_in_view_and_says_what_is_missing(crew, page_for):
    maya = await crew.person("maya")
    files = {f"gen/m{n:04}.py": "".join(f"value_{row} = {n}\n" for row in range(30)) for n in range(1_005)}
    await delivered_by_hand(crew, maya, files | {"a.txt": "A long file.\n" * 100_000})
    page = await page_for(maya, "/tasks/T-1?view=changes")

    await expect(diff(page)).to_contain_text("6 more files changed, and are not shown.")
    await file_header(page, "a.txt").click()
    await diff(page).evaluate("each => each.scrollTo(0, 30_000)")
    await expect(file_header(page, "a.txt")).to_be_in_viewport()
    await page.keyboard.press("n")
    await expect(file_header(page, "gen/m0000.py")).to_be_focused()
    await expect(diff(page)).to_contain_text("is cut off here")
    await page.get_by_role("list", name="Changed files").get_by_role("button", name="m0900.py").click()
    await expect(diff(page).get_by_text("value_3 = 900")).to_be_in_viewport()
    assert await diff(page).locator("[data-line]").count() < 200
    await browsing.assert_accessible(page)


@pytest.mark.full
async def test_a_red_check_shows_its_output_and_no_change_closes_as_such(crew, page_for):
    maya = await crew.person("maya")
    project, _ = await new_project(crew, maya, review=False, max_rounds=0)
    breaks, mends = "sed -i 's/[*]/+/' shop.sh", "sed -i 's/+/*/' shop.sh"
    await crew.agent(maya, "scout", [runs(breaks), says("Faster."), runs(mends), says("It was fine.")])
    task = await maya.call("worklist_create", title="Speed it up", project=project["id"], assignee="scout")
    page = await page_for(maya, "/tasks/T-1")

    await until_task(maya, task, halted=True)
    await expect(page.get_by_role("group", name="Output")).to_contain_text("FAILED tests/total.sh")
    await browsing.assert_accessible(page)
    await button(page, "Try again").click()
    await until_task(maya, task, stage="ready")
    await expect(page.get_by_text("T-1 is back with scout: the check failed.")).to_be_visible()
    await page.get_by_role("link", name="Changes", exact=True).click()
    await expect(page.get_by_label("Delivery", exact=True)).to_have_value("2")
    await expect(page.get_by_text("It changes no code.", exact=True)).to_be_visible()
    await browsing.assert_accessible(page)
    await button(page, "Close with no change").click()
    await until_task(maya, task, outcome="no_change")


@pytest.mark.full
async def test_needs_me_names_the_files_in_the_way_until_they_are_gone(crew, page_for):
    maya = await crew.person("maya")
    task = await delivered_by_hand(crew, maya, {"README.md": "# The shop\n"})
    repo = Repo(crew.folder / "shop")
    repo.write({"README.md": "# Mine\n"})
    page = await page_for(maya, "/needs-me", locale="zh-CN")

    await press_on(page, "ravi 交付了 T-1", "a")
    await expect(item(page, "shop 的 main 分支无法跟进")).to_contain_text("README.md")
    await browsing.assert_accessible(page)
    await button(page, "重试").click()
    await expect(page.get_by_text("正在重试。")).to_be_visible()
    await expect(item(page, "shop 的 main 分支无法跟进")).to_contain_text("README.md")
    await page.goto(page.url.replace("/needs-me", "/tasks/T-1"))
    await page.get_by_role("link", name="查看受阻原因").click()
    await expect(page.get_by_role("listitem").filter(has_text="README.md")).to_be_visible()
    await page.get_by_role("link", name="待我处理").click()
    repo.git("stash")
    await expect(page.get_by_role("heading", name="没有需要你处理的事")).to_be_visible()
    await until_task(maya, task, state="closed")
