"""The worktree of a room that is bound to a project, and that of a reviewer."""

import pytest

from crewroom.wire.steps import Committed
from tests.computer.git.bench import Project, running_daemon
from tests.computer.processes import until
from tests.support.repos import Repo


async def test_reading_makes_no_commit_and_always_finds_the_landed_code(either_shop):
    shop, repo = either_shop, either_shop.repo
    repo.commit_to("feature", {"README.md": "# Feature\n"})
    first = await shop.turn("git switch -q --detach feature; cat README.md", "room")
    repo.commit({"README.md": "# Newer\n"})
    second = await shop.turn("cat README.md; git status -s", "room")

    assert (first.output, second.output) == ("# Feature\n", "# Newer\n")
    assert (first.committed.changed, second.committed.changed) == (False, False)
    assert list(repo.refs()) == ["refs/heads/feature", "refs/heads/main"]


async def test_a_change_moves_to_a_branch_that_a_task_or_a_follow_up_can_take(either_shop):
    shop = either_shop
    change = (await shop.turn("echo a >a", "room", branch="crewroom/chat-1")).committed
    await until(lambda: not (shop.folder("room") / "a").exists())
    unrelated = await shop.turn("git status -s; test ! -e a", "room", branch="crewroom/chat-2")
    question = await shop.turn("cat a", "room", branch="crewroom/chat-3", commit=change.commit)
    await shop.turn("echo b >b", branch="crewroom/chat-1")

    assert (change.changed, unrelated.committed.changed, unrelated.output) == (True, False, "")
    assert (question.output, question.committed.commit) == ("a\n", change.commit)
    assert list(shop.repo.refs("refs/heads/crewroom/")) == ["refs/heads/crewroom/chat-1"]
    assert shop.changed("crewroom/chat-1") == ["a", "b"]
    assert Repo(shop.folder()).git("branch", "--show-current") == "crewroom/chat-1"


@pytest.mark.full
async def test_a_task_follows_when_its_branch_is_replaced_by_a_later_one(shop):
    await shop.turn("echo a >a", branch="crewroom/chat-1")
    shop.repo.commit_to("crewroom/chat-2", {"b": "b\n"}, start="crewroom/chat-1")
    ended = await shop.turn("cat a b; git branch --show-current", branch="crewroom/chat-2")
    assert ended.output.split() == ["a", "b", "crewroom/chat-2"]


async def test_a_stopped_turn_reports_its_change_after_its_end(shop):
    order = await shop.start("echo a >a; sleep 600", "room")
    await until((shop.folder("room") / "a").exists)
    await shop.stop(order)

    committed = (await shop.daemon.next(order, Committed)).progress
    assert (committed.changed, shop.changed(committed.branch)) == (True, ["a"])


@pytest.mark.full
async def test_changes_outlive_a_killed_daemon_on_the_branch_of_their_own_turn(tmp_path):
    async with running_daemon(tmp_path) as daemon:
        shop = Project("shop", daemon, tmp_path / "shop")
        for name in ("retried", "dropped"):
            await shop.start("echo a >a; sleep 600", "room", name=name, branch=f"crewroom/{name}")
            await until((shop.folder(name) / "a").exists)
        daemon.process.kill()
    async with running_daemon(tmp_path) as shop.daemon:
        await shop.turn("echo b >b", "room", name="retried", branch="crewroom/retried")
        later = await shop.turn("test ! -e a", "room", name="dropped", branch="crewroom/later")

    assert (shop.changed("crewroom/retried"), shop.changed("crewroom/dropped")) == (["a", "b"], ["a"])
    assert not later.committed.changed


@pytest.mark.full
async def test_a_view_has_its_commit_and_delivers_nothing(shop):
    first = shop.repo.commit_to("crewroom/1-task", {"a": "first\n"})
    looked = await shop.turn("cat a; echo scribble >a; echo note >note", "view", commit=first)
    second = shop.repo.commit_to("crewroom/1-task", {"a": "second\n"})
    again = await shop.turn("cat a; git status -s", "view", commit=second)

    assert (looked.output, looked.committed, again.output) == ("first\n", None, "second\n")
    assert (shop.changed(), shop.saved("note")) == (["a"], ["note\n"])


@pytest.mark.full
async def test_a_commit_on_a_branch_of_the_agents_own_is_a_change_too(either_shop):
    ended = await either_shop.turn("git switch -qc mine; echo a >a; git add a; git commit -qm Mine", "room")
    assert (ended.committed.changed, either_shop.changed()) == (True, ["a"])
    assert Repo(either_shop.folder("room")).git("branch", "--show-current") == ""
