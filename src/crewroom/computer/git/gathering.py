"""Finds all that was done in a worktree, by a command in a sandbox or by anyone outside, as one commit."""

import logging
from dataclasses import dataclass

from crewroom.computer.git import history, private_git, snapshots
from crewroom.computer.git.private_git import Heads
from crewroom.computer.git.running import CREWROOM, GitProblem
from crewroom.computer.git.worktrees import Worktree
from crewroom.wire.git import Author

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gathered:
    commit: str
    """Has the files as they are. No ref need reach it yet."""
    left_behind: str | None
    """The branch's tip, if a command in the sandbox switched away from it."""
    on_branch: bool
    """Whether the real worktree has the branch checked out, or is detached if none was named."""
    others: tuple[str, ...]
    """To be saved unless `commit` has them."""
    was_uncommitted: bool


async def gather(worktree: Worktree, subject: str, author: Author = CREWROOM, branch: str = "") -> Gathered:
    """`branch` is the full name of the one that it should be on, if any."""
    repo, record = worktree.repo, worktree.record
    inside, outside = await _inside(worktree, branch), await _outside(worktree, branch)
    moved = [
        head for head, was in [(inside.head, record.private.at), (outside.head, record.at)] if head != was
    ]
    starts = [*filter(None, moved)] or [record.at]
    parents = await history.independent(repo, [*starts, inside.merging, outside.merging])
    tree = await snapshots.take(worktree.git, parents[0], record.copied, record.left_by_setup)
    if await _has_a_copied_file(worktree, parents):
        parents = [record.at]
    commit = parents[0]
    if parents[1:] or tree != await repo.git.text("rev-parse", f"{commit}^{{tree}}"):
        commit = await history.commit_tree(repo, tree, parents, subject, author)
    others = {*inside.commits, *filter(None, [outside.head]), record.at} - {commit, *record.private.seen}
    left_behind = None if inside.on_branch else inside.branch
    return Gathered(commit, left_behind, outside.on_branch, tuple(others), commit != parents[0])


async def keep(worktree: Worktree, gathered: Gathered) -> list[str]:
    """Save whatever of it no ref reaches, and return the new refs."""
    commits = [gathered.commit, *gathered.others]
    saved = await history.save(worktree.repo, worktree.name, commits)
    worktree.record.private.seen = sorted({*worktree.record.private.seen, *commits})
    worktree.save()
    return saved


async def _inside(worktree: Worktree, branch: str) -> Heads:
    private = worktree.record.private
    if (sandbox := worktree.sandbox) is None:
        return Heads()
    try:
        heads = await private_git.look(sandbox, branch)
        if new := sorted(set(heads.commits) - set(private.seen)):
            await private_git.fetch(sandbox, worktree.repo.git, new)
    except GitProblem as problem:
        # The files are still there, and they are what gets delivered.
        log.warning("The commits made in %s cannot be taken over: %s", worktree.folder, problem)
        await worktree.renew_private_git()
        worktree.save()
        return Heads()
    if new or heads.merging or (heads.head, heads.on_branch) != (private.at, True):
        private.shown = []
    return heads


async def _outside(worktree: Worktree, branch: str) -> Heads:
    git = worktree.git
    found = (await git.text("cat-file", "--batch-check=%(objectname)", stdin="HEAD\nMERGE_HEAD\n")).split(
        "\n"
    )
    head, merging = (None if " " in line else line for line in found)
    on_branch = (await git.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))).text == branch
    return Heads(head, merging, on_branch)


async def _has_a_copied_file(worktree: Worktree, commits: list[str]) -> bool:
    """A branch's history may be pushed, so it is not enough that its last commit is free of them."""
    record = worktree.record
    if not record.copied or commits == [record.at]:
        return False
    landed = await worktree.repo.landed_tip()
    new = await worktree.repo.git.text("rev-list", *commits, "--not", record.at, landed)
    listing = ("diff-tree", "--stdin", "-r", "-z", "-m", "--root", "--no-commit-id", "--name-only")
    return not set(record.copied).isdisjoint((await worktree.repo.git.run(*listing, stdin=f"{new}\n")).fields)
