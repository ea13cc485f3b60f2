"""A kill at any step of a merge leaves the branch green, loses no commit and lands nothing twice."""

import itertools
import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.support.crew import eventually
from tests.support.merging import NOTES, Shop
from tests.support.repos import CHECK

# `during` lets git go on with nobody to listen, and `fails` has it do its work and then report an error.
WRAPPER = """#!/bin/sh
if [ -e {trap} ]; then
    read -r daemon when nth pattern < {trap}
    case "$*" in $pattern)
        echo "$*" >> {calls}
        if [ "$(wc -l < {calls})" -eq "$nth" ] && rm {trap}; then
            [ $when = fails ] && {{ {git} "$@"; exit 128; }}
            kill -9 "$daemon"
        fi
    esac
fi
exec {git} "$@"
"""


class Trap:
    """A `git` on the daemon's PATH, which kills the daemon at one of its calls."""

    def __init__(self, crew):
        self.crew, self.folder = crew, crew.folder / "trap"
        self.folder.mkdir()
        self.trap, self.calls = self.folder / "set", self.folder / "calls"
        git = self.folder / "git"
        git.write_text(WRAPPER.format(trap=self.trap, calls=self.calls, git=shutil.which("git")))
        git.chmod(0o755)

    async def open_shop(self):
        await self.crew.start_computer({"HOME": str(self.folder), "PATH": f"{self.folder}:/usr/bin:/bin"})
        return await Shop.open(self.crew, check=CHECK)

    def set(self, when, nth=1, pattern="*"):
        self.calls.write_text("")
        self.trap.write_text(f"{self.crew.daemon.pid} {when} {nth} {pattern}\n")

    async def until_done(self, shop):
        """Whether it sprang. The daemon is started again if so."""

        async def settled():
            return not (await shop.status())["tasks"]

        async def sprung_or_settled():
            return not self.crew.daemon.is_running or await settled()

        await eventually(sprung_or_settled)
        with suppress(FileNotFoundError):
            self.trap.unlink()
            return False
        await self.crew.daemon.wait()
        assert_green(shop.repo)
        await self.crew.restart_computer()
        await eventually(settled)
        return True


def assert_green(repo):
    script = f'cd "$(mktemp -d -p .)" && git -C "$0" archive main | tar x && {CHECK}'
    subprocess.run(["sh", "-c", script, repo.path], cwd=repo.path.parent, check=True, capture_output=True)


async def assert_whole(shop):
    assert_green(shop.repo)
    assert shop.repo.status() == []
    # The clean-up after a task holds locks too, in passing.
    await eventually(lambda: not list((shop.repo.path / ".git").rglob("*.lock")))


async def land_a_pair(shop, trap, name, *point):
    """The second passes alone, and fails on top of the first."""
    good = await shop.ready(f"good {name}", {name: "x\n"})
    bad = await shop.ready(f"bad {name}", {f"tests/{name}.sh": f"test ! -e {name}\n"})
    before = shop.repo.log(format="%H")
    trap.set(*point)
    await shop.accept(good)
    await shop.accept(bad)

    sprang = await trap.until_done(shop)

    landed = await shop.until(good, state="closed", outcome="done")
    assert shop.repo.log(format="%H") == [landed["commit"], *before]
    (merge,) = (await shop.record(good))["merges"]
    assert (merge["check"]["commit"], merge["check"]["outcome"]) == (landed["commit"], "passed")
    (returned,) = (await shop.record(bad))["deliveries"]
    assert returned["returned"]["cause"] == "merge_check"
    assert returned["commit"] in shop.repo.refs("refs/crewroom/").values()
    await assert_whole(shop)
    return sprang


async def join_the_persons_commit(shop, trap, name, *point):
    shop.repo.write({name: "mine\n"})
    task = await shop.until(await shop.accepted(name, {name: "x\n"}), stage="landed")
    green = shop.repo.tip(shop.green)
    mine = shop.repo.commit({f"{name}.mine": "x\n"})
    trap.set(*point)
    shop.repo.write({name: None})
    await shop.retry()

    sprang = await trap.until_done(shop)

    await shop.until(task, state="closed", commit=green)
    assert shop.repo.log(format="%P")[0] == f"{mine} {green}"
    await assert_whole(shop)
    return sprang


async def test_a_kill_of_the_daemon_at_the_steps_that_matter_most(crew):
    trap = Trap(crew)
    shop = await trap.open_shop()
    for name, when, pattern in [
        ("green", "during", "update-ref */green *"),
        ("branch", "during", "merge --quiet *"),
    ]:
        assert await land_a_pair(shop, trap, name, when, 1, pattern), name


@pytest.mark.full
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("story", [land_a_pair, join_the_persons_commit])
async def test_a_kill_of_the_daemon_at_every_call_of_git(crew, story):
    """Git ends the call in which the daemon dies, so each kill also stands for one before the next call."""
    trap = Trap(crew)
    shop = await trap.open_shop()
    for nth in itertools.count(1):
        if not await story(shop, trap, f"call{nth}", "during", nth):
            break
    assert nth > 20
    shop.repo.git("fsck", "--no-dangling")


@pytest.mark.full
async def test_a_landing_that_git_reports_as_failed_is_not_lost_or_repeated(crew):
    trap = Trap(crew)
    shop = await trap.open_shop()
    task = await shop.ready("Add notes", NOTES)
    trap.set("fails", 1, "update-ref */green *")

    await shop.accept(task)

    await shop.until(task, state="closed", outcome="done")
    assert not trap.trap.exists()
    assert shop.repo.log() == ["Add notes", "Start the shop"]


async def test_the_server_restarts_in_the_middle_of_a_merge(crew):
    shop = await Shop.open(crew)
    shop.repo.write({"NOTES.md": "Mine.\n"})
    shop.hold_the_queues_checks()
    task = await shop.accepted("Add notes", NOTES)
    await shop.until_at_the_gate(task)

    await crew.stop_server()
    shop.let_checks_pass()
    await crew.start_server()
    await shop.until(task, stage="landed")
    await crew.stop_server()
    shop.repo.write({"NOTES.md": None})
    await eventually(lambda: shop.repo.read("NOTES.md"))
    await crew.start_server()

    await shop.until(task, state="closed", commit=shop.repo.tip())
    assert shop.repo.log() == ["Add notes", "Start the shop"]


@pytest.mark.full
async def test_after_a_power_cut_our_own_locks_are_cleared_and_the_persons_is_named(crew):
    shop = await Shop.open(crew)
    task = await shop.ready("Add notes", NOTES)
    ours, theirs = shop.repo.path / ".git" / f"{shop.green}.lock", shop.repo.path / ".git" / "index.lock"
    # As a fast-forward leaves it that has done the files and not yet the branch.
    shop.repo.write(NOTES)
    shop.repo.git("add", "NOTES.md")
    for lock in (ours, theirs):
        lock.touch()
        os.utime(lock, (0, 0))

    await shop.accept(task)

    assert str(theirs) in (await shop.until_needed("branch_behind", "git_busy"))["reason"]
    theirs.unlink()
    await shop.until(task, state="closed")
    await assert_whole(shop)
