"""The `browser_*` tools, with a real Chromium in the real sandbox, against servers on loopback."""

import base64
import re
from contextlib import suppress

import psutil
import pytest

from crewroom.computer.tools.browser import session
from tests.computer.browser.conftest import PRIVATE
from tests.support.crew import eventually

SHOP = """<title>Shop</title><form action="/ordered">
<label>Name <input name="name"></label>
<label>Tea <select name="tea"><option>Green<option>Black</select></label>
</form><a href="/prices">Prices</a><a href="/help" target="_blank">Help</a>
<button onclick="this.textContent = prompt('Which code?')">Coupon</button><script>missing()</script>"""

PRYING = """<p>Trying</p><img src="URL/image"><iframe src="URL/frame"></iframe><img src="/detour"><script>
const ended = (thing) => new Promise((done) => { thing.onerror = thing.onmessage = thing.onopen = done; });
const script = new Blob(["fetch('URL/worker').finally(() => postMessage(0))"]);
Promise.allSettled([
  fetch("URL/fetch", { mode: "no-cors" }), fetch("http://LITERAL/fetch", { mode: "no-cors" }),
  ended(new WebSocket("ws://LITERAL/socket")), ended(new Worker(URL_.createObjectURL(script))),
]).then(() => document.body.append("Finished"));
</script><button onclick="open('URL/popup')">Popup</button>"""


def ref(result, label):
    return re.search(rf'"{label}".*?\[ref=(\w+)\]', result.text)[1]


def chromiums():
    """The agent's, which are below a keeper. The web app's tests may have left theirs in this process."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if any(word.endswith("keeper.py") for word in child.cmdline()):
                found += [each for each in child.children(recursive=True) if "chrom" in each.name()]
    return found


async def test_an_agent_fills_a_form_downloads_a_file_and_is_kept_from_private_addresses(agent, news, router):
    async def act(action, label=None, **arguments):
        return await agent.call(
            "browser_act", action=action, ref=ref(page, label) if label else "", **arguments
        )

    news.serve("/ordered?name=%E7%8E%9B%E9%9B%85&tea=Black", "<h1>Thank you</h1>")
    news.serve("/prices", "tea,42", content_disposition='attachment; filename="../prices.csv"')
    page = await agent.call(
        "browser_open", url=news.serve("/", SHOP, content_type="text/html; charset=utf-8")
    )
    assert "Uncaught error: missing is not defined" in page.text
    assert "(prompt) waits for accept or dismiss: Which code?" in (await act("click", "Coupon")).text
    assert 'button "TEA5"' in (await act("accept", text="TEA5")).text
    await act("click", "Prices")
    (download,) = (agent.folder / "downloads").iterdir()
    assert download.read_text() == "tea,42"
    await act("select", "Tea", text="Black")
    await act("type", "Name", text="玛雅")
    assert 'heading "Thank you"' in (await act("press", text="Enter")).text
    (image,) = (await agent.call("browser_screenshot", save_as="thanks.png")).images
    assert base64.b64decode(image.data) == (agent.folder / "thanks.png").read_bytes()
    assert (agent.folder / "thanks.png").read_bytes().startswith(b"\x89PNG")

    literal = f"{PRIVATE}:{router.port}"
    prying = PRYING.replace("URL/", f"{router.url}/").replace("URL_", "URL").replace("LITERAL", literal)
    detour = news.serve("/detour", status=302, location=router.serve("/admin", "<h1>Router</h1>"))
    opened = await agent.call("browser_open", url=news.serve("/prying", prying))
    page = await act("wait", text="Finished")
    assert page.ok
    for name in (router.host, literal):
        assert f"Blocked the private address {name}" in opened.text + page.text
    await act("click", "Popup")
    assert not (await agent.call("browser_open", url=detour)).ok
    assert (router.connections, agent.asked) == (0, [])

    assert "denied" in (await agent.call("browser_open", url=router.url)).text
    agent.allows.add(f"fetch: {router.host}")
    assert 'heading "Router"' in (await agent.call("browser_open", url=detour, allow=[router.host])).text
    assert chromiums()
    await agent.bench.close()
    assert not chromiums()


@pytest.mark.full
async def test_files_of_the_folder_are_pages_and_no_other_file_is(agent, news, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    (site := agent.folder / "我的 site").mkdir()
    (site / "link.txt").symlink_to(secret)
    (site / "app.js").write_text("document.body.append('你好, ', await (await fetch('link.txt')).text())")
    (site / "index.html").write_text(
        f'<script type="module" src="app.js"></script><iframe src="{secret.as_uri()}"></iframe>'
        f'<a href="{secret.as_uri()}">Out</a>'
    )
    for url in ("我的 site", (site / "index.html").as_uri()):
        assert (await agent.call("browser_open", url=url)).ok
        page = await agent.call("browser_act", action="wait", text="你好, There is no such file")
        assert (page.ok, "swordfish" in page.text) == (True, False)
    assert "swordfish" not in (await agent.call("browser_act", action="click", ref=ref(page, "Out"))).text
    for url, cause in [
        (secret.as_uri(), "out of your working folder"),
        ("我的 site/link.txt", "out of your working folder"),
        (f"view-source:{secret.as_uri()}", "not a web address"),
        ("chrome://version", "not a web address"),
        ("missing.html", "no file missing.html"),
    ]:
        assert cause in (await agent.call("browser_open", url=url)).text


@pytest.mark.full
async def test_tabs_long_pages_uploads_mistakes_and_an_idle_browser(agent, news, monkeypatch):
    async def act(action, **arguments):
        return await agent.call("browser_act", action=action, **arguments)

    monkeypatch.setattr(session, "_WATCH_SECONDS", 0.1)
    assert "Use browser_open" in (await act("back")).text
    news.serve("/help", "".join(f"<p>Advice number {number}</p>" for number in range(1_000)))
    shop = await agent.call("browser_open", url=news.serve("/", SHOP))
    await act("click", ref=ref(shop, "Help"))
    page = await act("wait", text="number 999")
    assert f"Tab 2 (current): {news.url}/help" in page.text
    assert len(page.text) < 8_500
    offset = int(re.search(r"offset=(\d+)", page.text)[1])
    last = int(re.findall(r"number (\d+)", page.text)[-1])
    assert f"number {last + 1}\n" in (await agent.call("browser_read", offset=offset)).text
    assert (await agent.call("browser_read", find="NUMBER 777")).text.count("Advice") == 1
    assert (await act("scroll", text="bottom")).ok
    assert "Title: Shop" in (await act("tab", text="1")).text
    for mistake, cause in [
        (act("tab", text="7"), "from 1 to 2"),
        (act("click", ref="e9999"), "newest snapshot"),
        (act("click", ref="e1 >> text=Help"), "newest snapshot"),
        (act("press", text="Launch"), "Unknown key"),
        (act("accept"), "No dialog"),
        (act("upload", ref="e1", text="../state"), "out of your working folder"),
    ]:
        result = await mistake
        assert (result.ok, cause in result.text) == (False, True), result.text

    (agent.folder / "note.txt").write_text("hello")
    show = "this.files[0].text().then((text) => document.body.append(text))"
    form = f'<input type="file" aria-label="File" onchange="{show}">'
    page = await agent.call("browser_open", url=news.serve("/upload", form))
    await act("upload", ref=ref(page, "File"), text="note.txt")
    assert (await act("wait", text="hello")).ok
    assert "Title: Shop" in (await act("back")).text
    assert "Tab" not in (await act("close_tab")).text
    nagging = news.serve("/nagging", r"<script>for (;;) alert('\ud800')</script>")
    assert "waits for accept" in (await agent.call("browser_open", url=nagging)).text
    assert "Title: Shop" in (await agent.call("browser_open", url=news.url)).text

    monkeypatch.setattr(session, "IDLE_SECONDS", 0)
    await eventually(lambda: not chromiums())
    monkeypatch.setattr(session, "IDLE_SECONDS", 300)
    assert "closed while idle" in (await agent.call("browser_read")).text
    assert "Title: Shop" in (await agent.call("browser_open", url=news.url)).text
