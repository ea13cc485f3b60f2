"""A newcomer who has only the README: every command, and every name to click, is taken from it."""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support import manual
from tests.support.crew import eventually
from tests.support.installs import CHECKOUT, fresh_clone, run
from tests.support.model_server import ScriptedModel, calls, runs, says
from tests.support.repos import CHECK, Repo
from tests.support.up import Up
from tests.web.browsing import composer, write

PATIENCE = 1500
MODEL = "gpt-9"
# How this machine reaches packages, and those that it already has.
MIRROR_VARIABLES = re.compile(r"(?i)pip_|uv_|npm_config_|ssl_|node_extra_ca|crewroom_conda|\w+_proxy$")
MIRROR_FILES = [".config/pip", ".config/uv", ".pip", ".npmrc", ".npm", ".cache/pip", ".cache/uv"]

pytestmark = [pytest.mark.full, pytest.mark.timeout(2 * PATIENCE)]


async def test_from_a_fresh_clone_in_english(tmp_path, new_page):
    readme = manual.page(manual.ENGLISH)
    clone = fresh_clone(tmp_path / "a clone")
    async with started(readme.block("bin/start"), clone, tmp_path) as (link, home):
        await reach_a_merged_change(readme, await new_page(link), link, home)
    assert run("git", "status", "--short", folder=clone) == ""


async def test_from_a_wheel_in_chinese(tmp_path, new_page):
    readme = manual.page(manual.CHINESE)
    (building,) = [span for span in readme.spans if "uv build" in span]
    await asyncio.to_thread(run, "sh", "-c", f"{building} --out-dir '{tmp_path}/dist'", folder=CHECKOUT)
    async with started(readme.block(".whl"), tmp_path / "dist", tmp_path) as (link, home):
        await reach_a_merged_change(readme, await new_page(link, locale="zh-CN"), link, home)


@asynccontextmanager
async def started(block, folder, scratch):
    """Types the block as a new user. Gives the link that it prints, and that user's home."""
    mirrors = {name: value for name, value in os.environ.items() if MIRROR_VARIABLES.match(name)}
    with Up(scratch, program="/bin/sh", env=mirrors) as up:
        up.env |= {"CREWROOM_PORT": str(up.port), "CREWROOM_NO_BROWSER": "true"}
        home = Path(up.env["HOME"])
        for name in MIRROR_FILES:
            if (Path.home() / name).exists():
                (home / name).parent.mkdir(exist_ok=True)
                (home / name).symlink_to(Path.home() / name)

        def link():
            assert up.process.poll() is None, up.stdout + up.stderr
            return re.search(rf"(?m)^({re.escape(up.url)}\S+)\n", up.stdout)

        # With a trap, the shell waits for Crewroom to stop.
        up.spawn("-ec", f"trap : TERM; cd '{folder}'\n{block.text}")
        yield (await eventually(link, PATIENCE))[1], home


def crew_member(request):
    if "Review this delivery" in request.last:
        task = re.search(r'<commission id="(T-\d+)"', request.last)[1]
        return calls("dispatch_review", task=task, verdict="approve", summary="It is what was asked.")
    if "<room id=" in request.last:
        return runs("echo '# Changes' > CHANGELOG.md")
    return says("Done.")


async def reach_a_merged_change(readme, page, link, home):
    repo = Repo.create(home / "shop")
    repo.write({"notes.txt": "Half a thought\n"})
    start = repo.tip()
    page.set_default_timeout(120_000)
    async with ScriptedModel() as model:
        model.script(MODEL, crew_member)
        # What only the reader knows, by the English step that asks for it.
        typed = {"Your name": "Maya Chen", "Address": f"{model.url}/v1", "Check": CHECK}
        picked_after = {"Pick a model": MODEL, "Make it a project instead": "shop"}

        await page.goto(link)
        for english, name in zip(manual.page(manual.ENGLISH).steps, readme.steps, strict=True):
            if name.startswith("@"):
                await write(page, name)
                await expect(composer(page)).to_have_value("")
            elif english in typed:
                await page.get_by_label(name, exact=True).fill(typed[english])
            elif english == "Pick a model":
                await expect(page.get_by_role("heading", name=name)).to_be_visible()
            else:
                await control(page, name).click()
            if english in picked_after:
                await page.get_by_role("option", name=picked_after[english]).click()
        await eventually(lambda: repo.tip() != start and (repo.path / "CHANGELOG.md").exists())

    assert repo.read("CHANGELOG.md") == "# Changes\n"
    assert repo.log(format="%an") == ["forge", "Maya"]
    assert "Reviewed-by: sage" in repo.log(format="%B")
    assert repo.status() == ["?? notes.txt"]


def control(page, name):
    """A count or a key may follow its name."""
    named = re.compile(rf"^{re.escape(name)}($|[ ,，]\s*(\d|\w$))")
    by_role = [page.get_by_role(role, name=named) for role in ("button", "link", "radio")]
    return by_role[0].or_(by_role[1]).or_(by_role[2]).first
