"""Skills, from an upload to what the managed engine and the vendors' real engines do with them."""

import io
import json
import re
import stat
import zipfile

import pytest

from tests.knowledge.skill_texts import text
from tests.knowledge.trio import ENGINES, Trio
from tests.support.computers import pair
from tests.support.model_server import calls, runs, says
from tests.support.vendor_engines import ACP_MODELS, acp_environment


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


async def uploaded(person, content):
    return (await person.upload("skills.zip", content))["id"]


def as_on_windows(content):
    return "\ufeff" + content.replace("\n", "\r\n")


async def test_every_engine_is_told_of_a_skill_and_gets_its_text_and_script_on_demand(crew):
    trio = await Trio().open(crew)
    maya, model = trio.maya, crew.model
    files = {
        "greet/SKILL.md": as_on_windows(text(more="allowed-tools: Bash\n")),
        "greet/scripts/greet": as_on_windows('#!/bin/sh\necho "Ahoy $((6 * 7))"; touch "$0.new"\n'),
    }
    await maya.call("skill_create", text=text(description="The workspace's own"))
    await maya.call("skill_create", text=text("blogging", "For the blog alone"), project="blog")
    await maya.call("skill_import", file=await uploaded(maya, zipped(files)), project="shop")
    copies = crew.home / "computer/skills"

    def folder(request):
        return re.search(rf"{copies}/\w+/.claude/skills", json.dumps(request.body))[0] + "/greet"

    for engine, loading in {
        "managed": calls("skill_load", name="Greet"),
        "claude": calls("Skill", skill="greet"),
        "codex": lambda request: runs(f"cat {folder(request)}/SKILL.md"),
    }.items():
        model.script(ENGINES[engine], [loading, lambda r: runs(f"{folder(r)}/scripts/greet"), says("Done.")])
    await trio.ask("greet them")

    for name in ENGINES.values():
        first, loaded, last = (json.dumps(each.body) for each in model.requests_to(name))
        assert first.count("Use when: greeting a #1 customer") == 1, name
        assert [each for each in ("Run scripts", "workspace's own", "blog alone") if each in first] == []
        assert "Run scripts/greet." in loaded
        assert "Ahoy 42" in last
        assert "Read-only file system" in last
    assert all("allowed-tools" not in each.read_text() for each in copies.rglob("SKILL.md"))
    assert [path for path in crew.folder.rglob("greet") if copies not in path.parents] == []


async def test_who_may_write_a_skill_and_what_is_refused(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    await crew.agent(maya, "scout", start=False)
    await omar.call("agent_create", handle="mine", engine="claude")
    assert (await omar.refused("skill_create", text=text())).reason == "admins_only"
    assert (await omar.refused("skill_create", text=text(), agent="scout")).reason == "not_yours"
    await omar.call("skill_create", text=text("own"), agent="mine")

    files = {"all/greet/skill.md": text(), "all\\greet\\a.png": b"\x89\x00", "__MACOSX/._greet": ""}
    both = await uploaded(maya, zipped(files | {"all/翻译/SKILL.md": text("翻译")}))
    greet, _ = (await maya.call("skill_import", file=both))["skills"]
    assert (await maya.refused("skill_import", file=both)).reason == "skill_exists"
    await maya.call("skill_write", skill="greet", path="notes.md", text="Hi", base_version=1)
    stale = await maya.refused("skill_write", skill="greet", text=text(), base_version=1)
    assert stale.reason == "stale_version"
    assert (await omar.refused("skill_delete", skill="greet")).reason == "admins_only"
    listed = (await omar.call("skill_list"))["skills"]
    assert {each["name"]: each["may_change"] for each in listed} == {
        "greet": False,
        "own": True,
        "翻译": False,
    }
    assert (await omar.call("skill_get", skill="greet", path="a.png"))["text"] is None

    address = f"/api/v1/skills/{greet['id']}"
    export = zipfile.ZipFile(io.BytesIO((await crew.http.get(address, headers=omar.headers)).content))
    assert export.namelist() == ["greet/SKILL.md", "greet/a.png", "greet/notes.md"]
    assert export.read("greet/SKILL.md").decode() == text()
    rival = await crew.person("maya", "rival")
    assert (await crew.http.get(address, headers=rival.headers)).status_code == 404
    await maya.call("skill_import", file=both, replace=True)
    assert len((await maya.call("skill_get", skill=greet["id"]))["files"]) == 2

    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    fine = {"SKILL.md": text("new")}
    for content, cause in [
        (zipped(fine | {"../out": ""}), "not a path inside"),
        (zipped(fine | {"/out": ""}), "not a path inside"),
        (zipped(fine | {link: "../out"}), "is a link"),
        (zipped(fine | {"a": "", "A/b": ""}), "also a folder"),
        (zipped(fine | {"bomb": bytes(21_000_000)}), "20 MB"),
        (zipped(fine)[:-30], "damaged"),
        (zipped({"README.md": ""}), "no SKILL.md"),
        (zipped({"a/SKILL.md": text("new"), "b/SKILL.md": "# Hello"}), "In b/: SKILL.md has no front matter"),
        (text("../new").encode(), "letters, digits"),
        (text("new", "").encode(), "no description"),
        (text("new", more="a: [\n").encode(), "not valid YAML"),
        (text("new").encode("utf-16"), "not UTF-8"),
    ]:
        assert cause in (await maya.refused("skill_import", file=await uploaded(maya, content))).message
    assert len((await maya.call("skill_list"))["skills"]) == 3


@pytest.mark.full
async def test_skills_follow_edits_come_from_the_folder_too_and_stay_off_a_closed_computer(crew, tmp_path):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    await crew.agent(maya, "scout")
    laptop = await pair(crew, omar)
    await omar.call(
        "agent_create", handle="far", engine="managed", model="openai-chat/far", computer=laptop.id
    )
    for name in ("scout", "far"):
        crew.model.script(
            name, lambda r: says("Ok.") if "relative" in r.last or "no such" in r.last else load
        )
    load, dm, folder = calls("skill_load", name="greet"), await maya.direct("scout"), tmp_path / "work"
    for path, content in {
        ".claude/skills/greet/SKILL.md": text(body="From the folder."),
        ".agents/skills/deploy/SKILL.md": text("deploy", ">\n  Ship it\n  safely"),
        ".agents/skills/broken/SKILL.md": "No front matter",
        "../elsewhere/SKILL.md": text("outside"),
    }.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(content)
    (folder / ".agents/skills/outside").symlink_to(tmp_path / "elsewhere")
    await maya.call("room_folder", room=dm, folder=str(folder))

    async def loaded():
        receipt = await maya.ask(dm, "greet")
        steps = (await maya.call("turn_get", turn=receipt["turn"]))["steps"]
        assert any("broken: SKILL.md has no front matter" in step["output"] for step in steps)
        return crew.model.requests[-1].last

    await maya.call("skill_create", text=text(body="First."))
    assert (await loaded()).endswith("First.")
    assert "- deploy: Ship it safely" in crew.model.requests[-1].system
    assert "- outside" not in crew.model.requests[-1].system
    await maya.call("skill_write", skill="greet", text=text(body="Second."))
    assert (await loaded()).endswith("Second.")
    assert len(list((crew.home / "computer/skills/store").iterdir())) == 1

    many = {f"{n}/SKILL.md": text(f"chore-{n}", "Dull " * 200).replace(": ", ":\xa0") for n in range(99)}
    await maya.call("skill_import", file=await uploaded(maya, zipped(many)), agent="scout")
    load = calls("skill_load", name="customer")
    assert "- greet: Use when" in await loaded()
    assert len(crew.model.requests[-1].system.partition("Skills:")[2]) < 4_500
    load = calls("skill_load", name="greet")

    await omar.ask(await omar.direct("far"), "greet")
    assert "customer" not in crew.model.requests[-1].system
    assert (await omar.call("skill_list", agent="far"))["skills"][0]["withheld_from"] == ["far"]
    await maya.call("skill_delete", skill="greet")
    assert (await loaded()).endswith("From the folder.")


@pytest.mark.full
@pytest.mark.parametrize("command", ACP_MODELS)
async def test_an_acp_agent_is_given_the_folder_of_a_skill_and_reads_it_unasked(crew, command):
    maya, name = await crew.person("maya"), ACP_MODELS[command].removeprefix("scripted/")
    await crew.start_computer(acp_environment(crew.folder / "user", crew.model.url))
    agent = {"engine": "acp", "command": command, "model": ACP_MODELS[command], "autonomy": "manual"}
    await maya.call("agent_create", handle="scout", **agent)
    await maya.call("skill_create", text=text(), agent="scout")

    def reading(request):
        (folder,) = crew.home.glob("computer/skills/*/.claude/skills/greet")
        return (
            runs(f"cat {folder}/SKILL.md") if f"greet ({folder}): Use when" in request.text else says("No.")
        )

    crew.model.script(name, [reading, says("Read.")])
    await maya.ask(await maya.direct("scout"), "greet")
    assert "Run scripts/greet." in crew.model.requests[-1].last
