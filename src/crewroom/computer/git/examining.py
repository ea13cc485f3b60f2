"""Whether a folder can be a project, and what would suit it."""

import asyncio
import os
import re
from pathlib import Path

from crewroom.computer.folders import BadFolder, find_folder
from crewroom.computer.git.running import Git
from crewroom.system.shells import PYTHON
from crewroom.wire.git import Problem
from crewroom.wire.projects import MOST_BRANCHES, Examine, Examined, without_secrets

OLDEST_GIT = (2, 38)
_BRANCHES_NAMED = 12
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_USUALLY_COPIED = (".env", ".env.local")
# The first file that is there decides: its check, and its set-up.
_HABITS = {
    "bin/test": ("bin/test", ""),
    "pnpm-lock.yaml": ("pnpm test", "pnpm install --frozen-lockfile"),
    "yarn.lock": ("yarn test", "yarn install --frozen-lockfile"),
    "bun.lock": ("bun test", "bun install --frozen-lockfile"),
    "package-lock.json": ("npm test", "npm ci"),
    "uv.lock": ("uv run pytest", "uv sync"),
    "poetry.lock": ("poetry run pytest", "poetry install"),
    "Cargo.toml": ("cargo test", ""),
    "go.mod": ("go test ./...", ""),
    "pyproject.toml": (f"{PYTHON} -m pytest", ""),
    "pytest.ini": (f"{PYTHON} -m pytest", ""),
    "package.json": ("npm test", "npm install --no-package-lock"),
    "Gemfile": ("bundle exec rake test", "bundle install"),
    "mix.exs": ("mix test", "mix deps.get"),
    "gradlew": ("./gradlew test", ""),
    "pom.xml": ("mvn test", ""),
    "Makefile": ("make test", ""),
}


async def examine(order: Examine) -> Examined | Problem:
    try:
        folder = await asyncio.to_thread(find_folder, order.path)
    except BadFolder as problem:
        return Problem(code="bad_folder", message=str(problem))
    if why_not := await _why_git_will_not_do(folder) or await _why_no_repository(folder):
        return why_not
    branches = await _branches(folder)
    if not branches:
        return Problem(
            code="no_commit", message=f"{folder} has no commit on any branch. Make a first commit."
        )
    branch = order.branch or await _likeliest(folder, branches)
    if branch not in branches:
        named = ", ".join(branches[:_BRANCHES_NAMED]) + (", and more" if branches[_BRANCHES_NAMED:] else "")
        return Problem(code="no_such_branch", message=f"{folder} has no branch {branch}. It has {named}.")
    there = await _lines(folder, "ls-tree", "--name-only", f"refs/heads/{branch}", "--", *_HABITS)
    check, setup = next((habit for name, habit in _HABITS.items() if name in there), ("", ""))
    ignored = await _lines(folder, "check-ignore", "--", *_USUALLY_COPIED)
    return Examined(
        path=str(folder),
        branch=branch,
        branches=branches[:MOST_BRANCHES],
        remote=await _remote(folder, branch),
        check=check,
        setup=setup,
        copy_in=[name for name in ignored if (folder / name).is_file()],
        missing=[each for each in order.commits if not await _lines(folder, "cat-file", "-t", each)],
    )


async def _why_git_will_not_do(folder: Path) -> Problem | None:
    version = await Git(folder).text("version")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_GIT:
        return None
    return Problem(code="git_too_old", message=f"The computer has {version}. A project needs 2.38 or later.")


async def _why_no_repository(folder: Path) -> Problem | None:
    ran = await Git(folder).run("rev-parse", "--show-toplevel", ok=None)
    top = os.fsdecode(ran.output.removesuffix(b"\n"))
    if ran.code == 0 and Path(top) == folder:
        return None
    if ran.code == 0:
        return Problem(
            code="subfolder", message=f"{folder} is inside the repository {top}. Pick that folder."
        )
    if await _lines(folder, "rev-parse", "--git-dir"):
        message = f"{folder} holds git's own data, and no files to work on. Pick a clone of the repository."
        return Problem(code="not_a_repository", message=message)
    if "not a git repository" in ran.errors:
        message = f"{folder} is not a git repository. Pick one, or run `git init` there and commit."
        return Problem(code="not_a_repository", message=message)
    return Problem(code="git_failed", message=f"Git cannot open {folder}: {ran.errors}")


async def _branches(folder: Path) -> list[str]:
    """The person's own, the latest first."""
    listing = ("for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads")
    return [name for name in await _lines(folder, *listing) if not name.startswith(("crewroom/", "-"))]


async def _likeliest(folder: Path, branches: list[str]) -> str:
    default = await _lines(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
    current = await _lines(folder, "branch", "--show-current")
    candidates = [*(name.removeprefix("origin/") for name in default), *_USUAL_BRANCHES, *current]
    return next((name for name in candidates if name in branches), branches[0])


async def _remote(folder: Path, branch: str) -> str | None:
    remotes = await _lines(folder, "remote")
    upstream = await _lines(folder, "config", "--get", f"branch.{branch}.remote")
    for name in [*upstream, "origin", *remotes]:
        for address in await _lines(folder, "config", "--get", f"remote.{name}.url"):
            return _for_others(address, folder)
    return None


def _for_others(address: str, folder: Path) -> str:
    is_a_path = ":" not in address.partition("/")[0] or Path(address).is_absolute()
    return os.path.normpath(folder / address) if is_a_path else without_secrets(address)


async def _lines(folder: Path, *arguments: str) -> list[str]:
    """None at all if git fails."""
    ran = await Git(folder).run(*arguments, ok=None)
    return [] if ran.code else ran.text.splitlines()
