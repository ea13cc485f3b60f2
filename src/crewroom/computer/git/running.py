"""The one way in which the daemon runs git."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from crewroom.computer.environment import allowed_environment
from crewroom.system.process_tree import ProcessGroup
from crewroom.wire.git import Author, Problem

SECONDS = 10 * 60.0
OUTPUT_BYTES = 64 * 1024 * 1024
ERROR_BYTES = 8_000
GRACE_SECONDS = 2.0
FETCH_TRIES = 10
RETRY_SECONDS = 0.2
TRY_AGAIN = "Put that right on the computer, then try again."
_KILLED = -9

CREWROOM = Author(name="Crewroom", email="crewroom@crewroom.invalid")

# Whatever the person has set, nothing runs on the side and nothing waits for an answer.
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.splitIndex": "false",
    "core.longpaths": "true",
    "core.quotePath": "false",
    "diff.suppressBlankEmpty": "false",
    "color.ui": "false",
    "commit.gpgSign": "false",
    "push.gpgSign": "false",
    "log.showSignature": "false",
    "merge.verifySignatures": "false",
    "merge.autoStash": "false",
    "rerere.enabled": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "submodule.recurse": "false",
    "fetch.recurseSubmodules": "false",
    "push.recurseSubmodules": "no",
    "push.followTags": "false",
    "protocol.ext.allow": "never",
}
_UNATTENDED = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_EDITOR": "true",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
}
# How the person's own git finds its settings and signs in to a remote.
_PERSONAL = ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_SSH", "GIT_SSH_COMMAND"]
_PERSONAL += ["SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "GH_TOKEN", "GITHUB_TOKEN"]


class GitProblem(Exception):
    """Ends an order or a turn. `message` has the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.problem = Problem(code=code, message=message)


@dataclass(frozen=True)
class Ran:
    code: int
    output: bytes
    errors: str
    cut: bool
    """The output passed its limit, so the command was stopped."""

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace").strip()

    @property
    def fields(self) -> list[str]:
        """The output of `-z`. A name that is not UTF-8 still opens its file, and can be given back to git."""
        return [os.fsdecode(each) for each in self.output.split(b"\0")[:-1]]


@dataclass(frozen=True)
class Git:
    """Put `--end-of-options` or `--` before any argument that came from outside, and a message on stdin."""

    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)

    def using(self, **environment: str) -> Self:
        return replace(self, environment={**self.environment, **environment})

    def setting(self, settings: Mapping[str, str]) -> Self:
        return replace(self, settings={**self.settings, **settings})

    def by(self, author: Author) -> Self:
        return self.using(GIT_AUTHOR_NAME=author.name, GIT_AUTHOR_EMAIL=author.email)

    async def text(self, *arguments: str | Path, stdin: str | bytes = b"") -> str:
        return (await self.run(*arguments, stdin=stdin)).text

    async def holds(self, *arguments: str | Path) -> bool:
        """For a command that answers no with exit code 1."""
        return (await self.run(*arguments, ok=(0, 1))).code == 0

    async def run(
        self,
        *arguments: str | Path,
        stdin: str | bytes = b"",
        ok: Sequence[int] | None = (0,),
        seconds: float = SECONDS,
        cut_at: int | None = None,
        fix: str = TRY_AGAIN,
    ) -> Ran:
        """Raises `GitProblem` on an exit code that is not `ok` (None takes any), or if it has no end.

        With `cut_at`, output beyond that many bytes is dropped, and is no problem.
        """
        settings = {**_SETTINGS, **self.settings}
        environment = allowed_environment(names=_PERSONAL) | _UNATTENDED | identity(CREWROOM)
        environment |= {**self.environment, "GIT_CONFIG_COUNT": str(len(settings))}
        for number, (key, value) in enumerate(settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        name = f"`git {arguments[0]}`"
        for _ in range(FETCH_TRIES):
            ran = await run_briefly(
                ["git", *arguments], name, self.folder, environment, stdin, seconds, cut_at
            )
            # A fetch reads every worktree's HEAD, and fails on one that is being added or removed just then.
            if not (ran.code and arguments[0] == "fetch" and "worktrees/" in ran.errors):
                break
            await asyncio.sleep(RETRY_SECONDS)
        if not ran.cut and ok is not None and ran.code not in ok:
            said = " ".join((ran.errors or ran.text[:ERROR_BYTES]).split()) or f"exit code {ran.code}"
            raise GitProblem("git_failed", f"{name} failed. It said: “{said}” {fix}")
        return ran


def identity(author: Author) -> dict[str, str]:
    return {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", author.name), ("EMAIL", author.email))
    }


async def run_briefly(
    command: Sequence[str | Path],
    name: str,
    folder: Path,
    environment: Mapping[str, str],
    stdin: str | bytes = b"",
    seconds: float = SECONDS,
    cut_at: int | None = None,
) -> Ran:
    """In a process group and not a `ProcessTree`, whose keeper takes far longer to start than git to run."""
    try:
        group = await ProcessGroup.start(command, folder=folder, environment=environment)
    except (OSError, ValueError) as error:
        if isinstance(error, FileNotFoundError) and error.filename == "git":
            raise GitProblem("git_missing", "Git is not installed on the computer. Install it.") from None
        raise GitProblem("git_failed", f"{name} could not start: {error}. {TRY_AGAIN}") from None
    process = group.process
    assert process.stdin and process.stdout and process.stderr
    limit = OUTPUT_BYTES if cut_at is None else cut_at
    errors = asyncio.create_task(_tail(process.stderr))
    try:
        process.stdin.write(os.fsencode(stdin))
        process.stdin.close()
        async with asyncio.timeout(seconds):
            output = await process.stdout.readexactly(limit + 1)
    except asyncio.IncompleteReadError as everything:
        output = everything.partial
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await process.wait()
    except TimeoutError:
        late = f"{name} did not end within {seconds:.0f} seconds, and was stopped. Try again."
        raise GitProblem("git_timed_out", late) from None
    finally:
        await _end(group)
        await asyncio.wait([errors], timeout=GRACE_SECONDS)
        errors.cancel()
    if len(output) > limit and cut_at is None:
        raise GitProblem("git_failed", f"{name} had more to say than Crewroom can take. {TRY_AGAIN}")
    code = _KILLED if process.returncode is None else process.returncode
    return Ran(code, output[:limit], errors.result() if errors.done() else "", len(output) > limit)


async def _tail(stream: asyncio.StreamReader) -> str:
    kept = b""
    while chunk := await stream.read(1 << 16):
        kept = (kept + chunk)[-ERROR_BYTES:]
    return kept.decode(errors="replace").strip()


async def _end(group: ProcessGroup) -> None:
    """Gently first, since git then removes its lock files."""
    process = group.process
    assert process.stdout
    for by_force in (False, True):
        if process.returncode is not None and process.stdout.at_eof():
            return
        group.stop(by_force=by_force)
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS):
                await _tail(process.stdout)
                await process.wait()
