"""Brings a worktree to what a checkout asks for, and commits what was done there. Hold its lock."""

from contextlib import suppress

from crewroom.computer.git import branches, history, remotes
from crewroom.computer.git.gathering import Gathered, gather, keep
from crewroom.computer.git.repositories import Repo
from crewroom.computer.git.running import GitProblem
from crewroom.computer.git.worktrees import Worktree
from crewroom.wire.git import Checkout

CATCHING_UP = "Merge the landed code"


async def landed_for(repo: Repo, checkout: Checkout) -> str:
    """On another computer a task has what was shared for it: the remote may be ahead of the project."""
    is_shared = repo.project.path is None and checkout.kind != "room"
    return (is_shared and await repo.commit_of(repo.green)) or await repo.landed_tip()


async def reopen(worktree: Worktree) -> bool:
    """Load it, and mend a move or a set-up that was cut off. False if it has to be made."""
    if not worktree.load():
        return False
    worktree.unlock_index()
    if worktree.record.setting_up:
        await worktree.note_what_setup_left()
    if wanted := worktree.record.moving_to:
        gathered = await gather(worktree, "Save the files of a move that was cut off")
        await keep(worktree, gathered)
        await worktree.git.run("update-ref", "--no-deref", "HEAD", gathered.commit)
        await worktree.move(gathered.commit, wanted, await worktree.repo.landed_tip())
    return True


async def prepare(worktree: Worktree, checkout: Checkout, landed: str) -> None:
    repo = worktree.repo
    if checkout.kind == "task":
        start = await task_tip(worktree, checkout, landed, ask_remote=False) or checkout.commit or landed
        if not worktree.load():
            await worktree.make("task", start)
            await worktree.move(start, start, landed, checkout.branch)
        return
    exists = await reopen(worktree)
    if exists and (cut_off := worktree.record.unsettled) and cut_off.kind == "room":
        await commit_room(worktree, cut_off, landed)
    begun = await branches.tip(repo, checkout.branch) if checkout.kind == "room" else None
    start = begun or checkout.commit or landed
    if start == checkout.commit and not await repo.commit_of(start):
        await remotes.fetch_commit(repo, start)
    if not exists:
        await worktree.make(checkout.kind, start)
        await worktree.move(start, start, landed)
    elif worktree.record.unsettled or worktree.record.at != start:
        await refresh(worktree, start, landed)


async def refresh(worktree: Worktree, commit: str, landed: str) -> None:
    """Replace its files. Whatever is in them and on no branch is saved first."""
    gathered = await gather(worktree, f"Save what was left in the worktree {worktree.name}")
    await keep(worktree, gathered)
    worktree.record.unsettled = None
    await worktree.move(gathered.commit, commit, landed)


async def commit_room(worktree: Worktree, checkout: Checkout, landed: str) -> str:
    """A change goes to the checkout's branch. With none, it returns the commit that the turn began at."""
    repo, record = worktree.repo, worktree.record
    gathered = await gather(worktree, checkout.subject, checkout.author)
    commit = gathered.commit if await _is_a_change(worktree, checkout, gathered) else record.at
    if commit != record.at:
        await branches.store(repo, checkout.branch, commit)
    if gathered.others or gathered.commit != record.at or not (gathered.on_branch and record.private.shown):
        await keep(worktree, gathered)
        await worktree.move(gathered.commit, commit, landed)
    record.unsettled = None
    worktree.save()
    return commit


async def _is_a_change(worktree: Worktree, checkout: Checkout, gathered: Gathered) -> bool:
    """To check out an old commit or somebody's branch is only to read it."""
    git, start, commit = worktree.repo.git, worktree.record.at, gathered.commit
    if commit == start or await git.holds("diff-tree", "--quiet", "-r", start, commit):
        return False
    # The same change, made elsewhere in the same second, is the same commit, and already on a branch.
    if gathered.was_uncommitted:
        return True
    if await git.text("rev-list", "-1", commit, "--not", start, "--branches", "--remotes", "--tags"):
        return True
    # Where there is no sandbox, a branch that the agent makes is a real one.
    its_own = (
        "--fixed-strings",
        f"--committer=<{checkout.author.email}>",
        f"--max-age={worktree.record.begun_at}",
    )
    return bool(await git.text("rev-list", "-1", *its_own, commit, "--not", start))


async def task_tip(worktree: Worktree, checkout: Checkout, landed: str, *, ask_remote: bool) -> str | None:
    """The task's branch, with all that its worktree holds and all that another computer has pushed."""
    repo, branch = worktree.repo, checkout.branch
    exists = await reopen(worktree)
    ours = await commit_task(worktree, checkout, landed) if exists else await branches.tip(repo, branch)
    theirs = None
    if repo.project.path is None:
        theirs = await remotes.fetch_branch(repo, branch)
    elif repo.project.remote and (ask_remote or await remotes.is_shared(repo, branch)):
        # The project's own computer works on while the remote is out of reach.
        with suppress(GitProblem):
            theirs = await remotes.fetch_branch(repo, branch)
    return await _take_in(worktree, checkout, landed, ours, theirs)


async def commit_task(worktree: Worktree, checkout: Checkout, landed: str) -> str:
    repo = worktree.repo
    gathered = await gather(
        worktree, checkout.subject, checkout.author, branches.ref_of(repo, checkout.branch)
    )
    commit = gathered.commit
    elsewhere = None if gathered.on_branch else await branches.tip(repo, checkout.branch)
    for other in filter(None, [gathered.left_behind, elsewhere]):
        commit = (await history.join(repo, commit, other, branches.JOINING)).commit
    await worktree.move(gathered.commit, commit, landed, checkout.branch)
    worktree.record.unsettled = None
    await keep(worktree, gathered)
    return commit


async def catch_up(worktree: Worktree, checkout: Checkout, landed: str) -> list[str]:
    """Merge the landed code into a task that has just been prepared, and name the files in conflict."""
    repo, at = worktree.repo, worktree.record.at
    joined = await history.join(repo, at, landed, CATCHING_UP)
    if joined.commit != at:
        await worktree.move(at, joined.commit, landed, checkout.branch)
    return list(joined.conflicts)


async def push(worktree: Worktree, checkout: Checkout, landed: str, ours: str) -> str:
    """Put the branch on the remote, with whatever was pushed there meanwhile."""
    theirs = await remotes.fetch_branch(worktree.repo, checkout.branch)
    commit = await _take_in(worktree, checkout, landed, ours, theirs) or ours
    await remotes.push_branch(worktree.repo, checkout.branch, commit, theirs)
    return commit


async def _take_in(
    worktree: Worktree, checkout: Checkout, landed: str, ours: str | None, theirs: str | None
) -> str | None:
    repo, branch = worktree.repo, checkout.branch
    if theirs is None:
        return ours
    commit = await remotes.reconcile(repo, branch, ours, theirs) or theirs
    if commit != ours and checkout.kind == "task" and worktree.load():
        await worktree.move(worktree.record.at, commit, landed, branch)
    elif commit != ours:
        await branches.store(repo, branch, commit)
    await remotes.agree(repo, branch, theirs)
    return commit
