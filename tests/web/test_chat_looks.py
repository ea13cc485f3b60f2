import pytest
from playwright.async_api import expect

from tests.support.marks import full
from tests.support.model_server import runs, says
from tests.web.browsing import PHONE, assert_accessible, button, composer, message, sidebar_link, thread_panel

FIRST_SCREEN_BYTES = 300_000
RICH = """@maya see [the plan](https://example.com) and `this`:
- [x] done
> quoted

| a | b |
|---|---|
| 1 | 2 |

```python
def total(cents: int) -> str:  # a comment
    return f"{cents / 100}" + "only"
```"""


async def test_the_first_screen_loads_under_300_kb_of_script(launch, page_for):
    await launch.post(launch.ben, "**Hello**")
    maya = await page_for(launch.maya, None)
    scripts = []
    maya.on("response", lambda response: response.url.endswith(".js") and scripts.append(response))
    await maya.goto(launch.path, wait_until="networkidle")
    await expect(message(maya, "Hello")).to_be_visible()

    sent = sum([(await script.request.sizes())["responseBodySize"] for script in scripts])
    assert 100_000 < sent < FIRST_SCREEN_BYTES


@pytest.mark.parametrize(("color_scheme", "locale"), [("light", "en-US"), full("dark", "zh-CN")])
async def test_axe_finds_nothing_serious_in_the_chat(launch, page_for, color_scheme, locale):
    file = await launch.ben.call("file_upload", name="plan.md", content="plan")
    root = await launch.post(launch.ben, RICH, attachments=[file["id"]])
    await launch.post(launch.ben, "a reply for @ben", thread=root["id"])
    await launch.maya.call("chat_react", message=root["id"], emoji="👍")
    await launch.maya.call("chat_pin", message=root["id"])
    direct = await launch.ben.call("room_direct", member="maya")
    await launch.ben.call("chat_post", room=direct["id"], text="unread")
    path = f"{launch.path}?thread={root['id']}&at=2"
    maya = await page_for(launch.maya, path, color_scheme=color_scheme, locale=locale)

    await expect(thread_panel(maya).locator(".hljs-comment")).to_be_visible()
    await composer(maya).press_sequentially("@")
    await expect(maya.get_by_role("listbox")).to_be_visible()
    await message(maya, "the plan").hover(position={"x": 20, "y": 20})
    await assert_accessible(maya)

    await maya.keyboard.press("Control+k")
    await expect(maya.get_by_role("combobox")).to_be_focused()
    await assert_accessible(maya)

    await maya.goto(f"{launch.path}?details=about")
    await expect(maya.get_by_role("tabpanel")).to_be_visible()
    await message(maya, "the plan").press("r")
    await expect(maya.get_by_role("listbox")).to_be_visible()
    await assert_accessible(maya)

    await maya.goto("/search?q=plan")
    await expect(maya.get_by_role("mark").first).to_be_visible()
    await assert_accessible(maya)


@pytest.mark.full
async def test_language_and_theme_are_chosen_once_and_kept(launch, page_for):
    maya = await page_for(launch.maya, launch.path)
    await composer(maya).fill("a draft")
    for choice in ("Dark", "简体中文"):
        await button(maya, "Maya Chen: account and preferences").click()
        await maya.get_by_role("menuitemradio", name=choice).click()
    await expect(maya.get_by_role("textbox", name="发消息给 #launch")).to_have_value("a draft")

    await maya.reload()
    await expect(maya.locator("html")).to_have_attribute("lang", "zh-CN")
    await expect(maya.locator("html")).to_have_css("color-scheme", "dark")
    await button(maya, "新建房间").click()
    await maya.keyboard.type("launch\n")
    await expect(maya.get_by_role("alert")).to_contain_text("已被使用")


@pytest.mark.full
async def test_the_chat_works_by_touch_at_phone_width(launch, page_for):
    await launch.post(launch.ben, f"wide {'x' * 200}\n```\n{'y' * 200}\n```")
    await launch.post(launch.ben, "Lunch?")
    maya = await page_for(launch.maya, "/rooms", **PHONE)
    # The second time, the room is open already.
    for _ in range(2):
        await button(maya, "Open sidebar").tap()
        await sidebar_link(maya, "launch").tap()
        await expect(maya.get_by_role("navigation")).to_be_hidden()

    await message(maya, "Lunch?").tap()
    await button(maya, "React with 👍").tap()
    await expect(button(maya, "👍 1: Maya Chen")).to_be_visible()
    assert await maya.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await assert_accessible(maya)

    await button(maya, "Reply in thread").tap()
    await maya.get_by_role("textbox", name="Reply…").fill("Noodles")
    await button(maya, "Send").tap()
    await expect(thread_panel(maya)).to_contain_text("1 reply")
    await maya.go_back()
    await expect(message(maya, "Lunch?")).to_contain_text("1 reply")


@pytest.mark.full
async def test_a_demo_says_that_it_is_scripted_and_a_notice_is_in_the_readers_language(
    crew, launch, page_for
):
    await crew.restart_server(demo=True)
    await crew.agent(launch.maya, "scout", [runs("touch done"), says("[pass]")], autonomy="full")
    ben = await page_for(launch.ben, launch.path, locale="zh-CN")
    await expect(ben.get_by_text("脚本模型")).to_be_visible()

    await launch.post(launch.maya, "@scout tidy up")
    await expect(message(ben, "scout 进行了 1 次可能产生改动的工具调用")).to_be_visible()
