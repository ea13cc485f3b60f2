"""A project changes, moves or ends, and its tasks and worktrees follow."""

import shutil

import pytest

from tests.support.board import claim, deliver, record_of, until_task
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.repos import Repo, new_project


async def worktree_of(member, task):
    return Repo((await member.call("dispatch_worktree", task=task["id"]))["path"])


async def delivered_by_hand(person, title):
    task = await person.call("worklist_create", title=title, project="shop")
    (await worktree_of(person, task)).write({"colour": "red\n"})
    await deliver(person, task)
    return await until_task(person, task, stage="ready")


@pytest.mark.full
async def test_new_rules_amend_open_tasks_and_no_change_strands_their_work(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya, review=False)
    repo.commit_to("release", {"VERSION": "1\n"})
    room = await maya.room("shop")
    await maya.call("room_project", room=room, project="shop")
    task = await delivered_by_hand(maya, "Paint it")

    await maya.call("project_update", project="shop", setup="true", max_rounds=1)
    await maya.call("project_update", project="shop", check="make lint")
    first, amended = (await record_of(maya, task))["commissions"]
    assert "make lint" in amended["rules"][0]["text"] and "make lint" not in str(first)

    stranger = Repo.create(crew.folder / "stranger")
    for change in [{"branch": "release"}, {"path": str(stranger.path)}, {"archived": True}]:
        refusal = await maya.refused("project_update", project="shop", **change)
        assert (refusal.status, refusal.reason) == (409, "project_busy") and "T-1" in refusal.message
    copy = shutil.copytree(repo.path, crew.folder / "copy")
    assert (await maya.call("project_update", project="shop", path=str(copy)))["path"] == str(copy)

    await maya.call("worklist_close", task=task["id"])
    await maya.call("project_update", project="shop", branch="release", archived=True)
    assert (await maya.call("room_get", room=room))["project"] is None
    assert (await maya.call("project_list"))["projects"] == []
    assert (await maya.refused("worklist_create", title="More", project="shop")).reason == "archived"
    await maya.call("project_update", project="shop", archived=False)
    await maya.call("worklist_create", title="More", project="shop")


@pytest.mark.full
async def test_when_its_computer_is_revoked_its_tasks_wait_until_an_admin_moves_it(crew):
    maya, sam = await crew.person("maya"), await crew.person("sam")
    laptop = await pair(crew, sam)
    await new_project(crew, sam, computer=laptop.id, review=False)
    delivered = await delivered_by_hand(sam, "Paint it")
    begun = await sam.call("worklist_create", title="Size it", project="shop")
    await claim(sam, begun)
    await crew.start_computer()
    elsewhere = {
        "project": "shop",
        "computer": "built-in",
        "path": str(Repo.create(crew.folder / "new").path),
    }
    assert (await maya.refused("project_update", **elsewhere)).status == 403

    await sam.call("computer_revoke", computer=laptop.id)
    for task in (delivered, begun):
        await until_task(sam, task, halted=True, waits="computer_revoked")
    assert (await sam.refused("worklist_create", title="More", project="shop")).reason == "revoked"

    await maya.call("project_update", **elsewhere)
    for task in (delivered, begun):
        await until_task(sam, task, state="open", halted=False)
    assert "old computer" in (await record_of(sam, delivered))["deliveries"][0]["returned"]["reason"]


async def test_a_worktree_is_for_the_claimant_and_goes_once_its_work_is_saved(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    _, repo = await new_project(crew, maya)
    dropped, kept = [await maya.call("worklist_create", title=title, project="shop") for title in "AB"]
    assert (await bot.refused("dispatch_worktree", task="T-1")).reason == "not_claimed"
    await claim(bot, dropped)

    opened = await bot.call("dispatch_worktree", task="T-1")
    assert opened == await maya.call("dispatch_worktree", task="T-1")
    worktree, other = Repo(opened["path"]), await worktree_of(maya, kept)
    assert worktree.git("branch", "--show-current") == opened["branch"] == dropped["branch"]
    worktree.write({"notes.txt": "An idea.\n", ".env": "KEY=1\n"})
    await maya.call("worklist_close", task="T-1")

    async def cleaned():
        cleanup = await maya.call("cleanup_get", project="shop")
        return cleanup["ended_at"] and not cleanup["running"] and cleanup

    cleanup = await eventually(cleaned)
    (ref,), (folder,) = cleanup["saved"], cleanup["set_aside"]
    assert repo.read("notes.txt", ref) == "An idea.\n" and (Repo(folder).path / ".env").exists()
    assert (cleanup["removed"], worktree.path.exists(), other.path.exists()) == (1, False, True)
    assert f"refs/heads/{dropped['branch']}" in repo.refs()
    history = (await record_of(maya, dropped))["history"]
    assert [entry["details"]["place"] for entry in history if entry["kind"] == "saved"] == [ref, folder]
    assert (await maya.refused("dispatch_worktree", task="T-1")).reason == "closed"

    assert (await maya.call("cleanup_run", project="shop"))["running"]
    assert (await eventually(cleaned)).items() >= {"removed": 0, "saved": [ref]}.items()
