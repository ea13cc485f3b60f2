"""One of a project's worktrees in the daemon's home: making it, running commands in it, removing it."""

import asyncio
import os
import shutil
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from crewroom.computer.git import branches, private_git, records
from crewroom.computer.git.copying import copy_in
from crewroom.computer.git.disk import delete, written_at
from crewroom.computer.git.ports import free_port
from crewroom.computer.git.records import RECORD, Kind, Private, Record
from crewroom.computer.git.repositories import Repo, lock_of
from crewroom.computer.git.running import CREWROOM, Git, identity
from crewroom.computer.git.snapshots import differences
from crewroom.computer.site import file_name
from crewroom.computer.tools import mounts, shell
from crewroom.computer.tools.mounts import PrivateGit
from crewroom.computer.tools.sandbox import Sandbox

FLOOD_BYTES = 32 * 1024 * 1024
TURNED_OFF = ("core.sparseCheckout", "core.ignoreStat", "core.safecrlf")
GITLINK = "160000"
UNDER_WAY = ("MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD")


@dataclass(frozen=True)
class CommandRun:
    outcome: Literal["passed", "failed", "timed_out", "flooded"]
    output: str
    """Its head and its tail."""
    seconds: float


class Worktree:
    """Hold `lock` while you use it, and `load` it first."""

    record: Record

    def __init__(self, repo: Repo, name: str) -> None:
        self.repo = repo
        self.name = file_name(name)
        self.folder = repo.home / "worktrees" / self.name
        self.notes = repo.home / "records" / self.name
        self.cache = repo.home / "cache"
        self.lock = lock_of(self.folder)
        self._index = self.notes / "index" / "index"

    @property
    def git(self) -> Git:
        """Unsandboxed, with an index of its own. It never follows the folder's `.git`."""
        places = {"GIT_DIR": self.record.git_directory, "GIT_WORK_TREE": str(self.folder)}
        settings = dict.fromkeys(TURNED_OFF, "false") | dict(self.repo.filters_off)
        return Git(self.folder, places | {"GIT_INDEX_FILE": str(self._index)}, settings)

    @property
    def private_git(self) -> PrivateGit:
        directory = self.notes / self.record.private.name
        return PrivateGit(self.repo.common, directory, directory.with_suffix(".pointer"))

    @property
    def sandbox(self) -> Sandbox | None:
        site = self.repo.site
        if not (self.repo.sandbox and site.bubblewrap):
            return None
        programs = tuple(mounts.uncovering(map(Path, os.get_exec_path()), [self.folder]))
        readable = (self._index.parent,)
        return Sandbox(
            site.bubblewrap, self.folder, self.cache, readable, site.hidden, programs, self.private_git
        )

    @property
    def is_set_up(self) -> bool:
        return self.record.set_up_with == [self.repo.project.setup, *self.repo.project.copy_in]

    def load(self) -> bool:
        """Whether it has been made, and the repository still knows it."""
        if (record := records.read(self.notes)) is None:
            return False
        self.record = record
        is_in_place = record.folder == str(self.folder) and self.folder.is_dir()
        return is_in_place and self._own.parent.parent == self.repo.common and self._own.is_dir()

    def save(self) -> None:
        records.write(self.notes, self.record)

    async def make(self, kind: Kind, commit: str) -> None:
        """Detached at `commit`, with the files to copy in. It replaces one that was left half made."""
        repo = self.repo
        await self.remove()
        port = free_port(records.promised_ports(repo.home.parent))
        self.record = Record(kind=kind, port=port, folder=str(self.folder), at=commit)
        self.save()
        self._index.parent.mkdir(exist_ok=True)
        async with lock_of(repo.common / "worktrees"):
            # Forced, since git may still list one of ours whose folder is gone.
            adding = ("add", "--force", "--force", "--detach", "--no-checkout")
            await repo.git.run("worktree", *adding, "--", self.folder, commit)
        own = os.fsdecode((self.folder / ".git").read_bytes()).removeprefix("gitdir: ").removesuffix("\n")
        self.record.git_directory = str((self.folder / own).resolve())
        await self.git.run("read-tree", "--reset", "-u", commit)
        await self._copy_in()
        await self._publish_index()
        await self.renew_private_git()
        self.save()
        self.record.ready_at = written_at(self.notes / RECORD)
        self.save()

    async def move(self, start: str, commit: str, landed: str, branch: str = "") -> None:
        """From `start`, which must have its files as they are, to `commit`: on this branch, or detached."""
        git, record = self.git, self.record
        if commit != start:
            record.moving_to = commit
            self.save()
            # The gentle way keeps what the set-up command changed in tracked files.
            if (await git.run("read-tree", "-m", "-u", start, commit, ok=None)).code:
                await git.run("read-tree", "--reset", "-u", commit)
        ref = branch and branches.ref_of(self.repo, branch)
        if branch and await branches.store(self.repo, branch, commit, worktree=self.folder):
            await git.run("symbolic-ref", "HEAD", ref)
        else:
            await git.run("update-ref", "--no-deref", "HEAD", commit)
        for name in UNDER_WAY:
            (self._own / name).unlink(missing_ok=True)
        await self._publish_index()
        record.at = commit
        await self._show_in_the_sandbox(landed, ref)
        record.moving_to = ""
        self.save()

    async def set_up(self) -> CommandRun:
        """Run the project's set-up command, if it has one. Nothing in the worktree may be uncommitted."""
        project, record = self.repo.project, self.record
        await self._copy_in()
        ran = CommandRun("passed", "", 0)
        if project.setup.strip():
            record.setting_up = True
            self.save()
            try:
                ran = await self.run(project.setup)
            finally:
                await self.note_what_setup_left()
        if ran.outcome == "passed":
            record.set_up_with = [project.setup, *project.copy_in]
            self.save()
        return ran

    async def run(self, command: str) -> CommandRun:
        """One of the project's shell commands: in the sandbox, within its time, and cut off if it floods."""
        began = time.monotonic()
        ended = await shell.run(
            command,
            folder=self.folder,
            sandbox=self.sandbox,
            seconds=self.repo.project.timeout_seconds,
            variables={"PORT": str(self.record.port), **identity(CREWROOM)},
            most_bytes=FLOOD_BYTES,
        )
        seconds = time.monotonic() - began
        if ended.exit_code is None:
            return CommandRun("flooded" if ended.flooded else "timed_out", ended.output, seconds)
        return CommandRun("failed" if ended.exit_code else "passed", ended.output, seconds)

    async def remove(self) -> Path | None:
        """With all that is in it. A folder whose files git cannot vouch for is set aside, and returned."""
        known, place = self.load(), None
        noted = records.read(self.notes) is not None
        if not (self.notes.exists() or self.folder.exists()):
            return None
        is_ours = noted and (known or self.record.kind == "scratch" or not self.record.git_directory)
        if self.folder.exists() and not is_ours:
            place = self._set_aside(self.folder)
        if noted:
            self.record.git_directory = ""
            self.save()
        await asyncio.to_thread(delete, self.folder)
        listed = Path(self.record.folder) if noted else self.folder
        # Where the home was copied, the folder that git lists is still the original's.
        if not written_at(listed):
            async with lock_of(self.repo.common / "worktrees"):
                # Not `prune`, which would also forget a worktree of the person's on a disk that is unplugged.
                await self.repo.git.run("worktree", "remove", "--force", "--force", "--", listed, ok=None)
        await asyncio.to_thread(delete, self.notes)
        return place

    def place_aside(self) -> Path:
        return self.repo.home / "kept" / f"{self.name}-{uuid.uuid4().hex[:6]}"

    def unlock_index(self) -> None:
        """Only the holder of `lock` writes it, so git's own lock on it is from a power cut."""
        self._index.with_suffix(".lock").unlink(missing_ok=True)

    def _set_aside(self, folder: Path) -> Path:
        place = self.place_aside()
        place.parent.mkdir(exist_ok=True)
        return folder.rename(place)

    @property
    def _own(self) -> Path:
        return Path(self.record.git_directory)

    async def _copy_in(self) -> None:
        if (project := self.repo.project).path and project.copy_in:
            copied = await asyncio.to_thread(copy_in, project.copy_in, Path(project.path), self.folder)
            self.record.copied = sorted({*self.record.copied, *copied})

    async def note_what_setup_left(self) -> None:
        record = self.record
        if record.kind == "scratch":
            return
        changed, gone = await differences(self.git)
        record.left_by_setup = {name: written_at(self.folder / name) for name in (*changed, *gone)}
        record.setting_up = False
        self.save()
        if not record.used:
            record.ready_at = written_at(self.notes / RECORD)
            self.save()

    async def _publish_index(self) -> None:
        """A person's own git gets ours, marked so that it does not run git in a nested repository."""
        entries = [each.split("\t", 1) for each in (await self.git.run("ls-files", "-z", "--stage")).fields]
        self.record.copied = sorted(set(self.record.copied) - {name for _, name in entries})
        draft = self._own / "index.crewroom"
        await asyncio.to_thread(shutil.copy2, self._index, draft)
        if nested := "".join(f"{name}\0" for about, name in entries if about.startswith(GITLINK)):
            marking = self.git.using(GIT_INDEX_FILE=str(draft))
            await marking.run("update-index", "-z", "--assume-unchanged", "--stdin", stdin=nested)
        draft.replace(draft.with_name("index"))

    async def _show_in_the_sandbox(self, landed: str, branch: str) -> None:
        record = self.record
        shown = [record.at, self.repo.target, landed, branch]
        if (sandbox := self.sandbox) and record.private.shown != shown:
            if not await private_git.show(sandbox, self._index, *shown):
                await self.renew_private_git()
                await private_git.show(replace(sandbox, git=self.private_git), self._index, *shown)
            record.private.at = record.at
            record.private.seen = sorted({*record.private.seen, record.at, landed})
        record.private.shown = shown

    async def renew_private_git(self) -> None:
        """One that is past use is set aside, for what a person may still get out of it."""
        if self.record.private.name and self.private_git.directory.exists():
            self._set_aside(self.private_git.directory)
        record = self.record
        refs = await self.repo.refs("refs/heads", "refs/tags", "refs/remotes")
        seen = {record.at, *(commit for name, commit in refs.items() if name.startswith("refs/heads/"))}
        record.private = Private(name=f"git-{uuid.uuid4().hex[:8]}", at=record.at, seen=sorted(seen))
        await asyncio.to_thread(
            private_git.make, self.private_git, self._index, record.at, refs, record.copied
        )


@asynccontextmanager
async def scratch(repo: Repo, commit: str) -> AsyncIterator[Worktree]:
    """A new worktree with exactly this commit and the files to copy in, which is removed afterwards."""
    worktree = Worktree(repo, f"scratch-{uuid.uuid4().hex[:12]}")
    async with worktree.lock:
        try:
            await worktree.make("scratch", commit)
            yield worktree
        finally:
            await worktree.remove()
