"""Opens a pull request through GitHub's API, and waits for it to be merged."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from crewroom.computer.environment import allowed_environment
from crewroom.computer.git import publishing
from crewroom.computer.git.repositories import Repo
from crewroom.computer.git.running import GitProblem, run_briefly
from crewroom.system import programs
from crewroom.wire.addresses import is_loopback
from crewroom.wire.forges import Forge
from crewroom.wire.git import CommitId
from crewroom.wire.merging import AwaitMerge, Merged, Propose, Proposed
from crewroom.wire.text import shortened

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60.0
REQUEST_SECONDS = 30.0

_UNREACHABLE = "forge_unreachable"
_HEADERS = {"accept": "application/vnd.github+json", "x-github-api-version": "2022-11-28"}
# How `gh` finds its login.
_GH_NEEDS = ("GH_CONFIG_DIR", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")

Shape = TypeVar("Shape")


class _PullRequest(BaseModel):
    number: int
    state: str
    merged_at: str | None = None
    merge_commit_sha: CommitId | None = None


class _GitHub:
    def __init__(self, forge: Forge, token: str) -> None:
        self.forge, self._token = forge, token
        hosted = forge.host == "github.com" or forge.host.endswith(".ghe.com")
        api = f"https://api.{forge.host}" if hosted else f"{forge.scheme}://{forge.host}/api/v3"
        self._pulls = f"{api}/repos/{forge.path}/pulls"

    @classmethod
    async def of(cls, repo: Repo) -> Self:
        forge = Forge.of(repo.project.remote)
        if forge is None or forge.path.count("/") != 1:
            raise GitProblem(
                "not_github", "Pull requests need a remote on GitHub. Change how the project publishes."
            )
        return cls(forge, await _token(repo, forge.host))

    async def ask(self, shape: type[Shape], method: str, path: str = "", **request: Any) -> Shape:
        import httpx2

        headers = _HEADERS | {"authorization": f"Bearer {self._token}"}
        host = self.forge.host
        try:
            async with httpx2.AsyncClient(
                timeout=REQUEST_SECONDS, follow_redirects=True, trust_env=not is_loopback(self._pulls)
            ) as http:
                answer = await http.request(method, self._pulls + path, headers=headers, **request)
        except httpx2.HTTPError as error:
            raise GitProblem(
                _UNREACHABLE, f"{host} did not answer ({type(error).__name__}). Retry."
            ) from None
        if answer.is_success:
            with suppress(ValidationError):
                return TypeAdapter(shape).validate_json(answer.content)
        said = f"{host} answered {answer.status_code}: “{shortened(' '.join(answer.text.split()), 600)}”"
        limited = "retry-after" in answer.headers or answer.headers.get("x-ratelimit-remaining") == "0"
        if answer.is_server_error or answer.status_code == 429 or limited:
            raise GitProblem(_UNREACHABLE, f"{said} Retry later.")
        raise GitProblem(
            "forge_refused", f"{said} See that the computer's login may open pull requests there, then retry."
        )


async def _token(repo: Repo, host: str) -> str:
    """A variable's token goes only to the host that it is meant for."""
    names = ["GH_TOKEN", "GITHUB_TOKEN"] if host == "github.com" else []
    names += ["GH_ENTERPRISE_TOKEN"] if host == os.environ.get("GH_HOST") else []
    for token in filter(None, (os.environ.get(name, "").strip() for name in names)):
        return token
    if gh := programs.find("gh"):
        asking = [str(gh), "auth", "token", f"--hostname={host}"]
        environment = allowed_environment(names=_GH_NEEDS) | {"GH_NO_UPDATE_NOTIFIER": "1"}
        ran = await run_briefly(asking, "`gh`", repo.site.home, environment, seconds=REQUEST_SECONDS)
        if ran.code == 0 and ran.text:
            return ran.text
    raise GitProblem(
        "forge_sign_in",
        f"The project's computer is not signed in to {host}. Run `gh auth login` there, then retry.",
    )


async def propose(repo: Repo, order: Propose) -> Proposed:
    github = await _GitHub.of(repo)
    await publishing.push_for_review(repo, order.commit, order.branch)
    owner, base = github.forge.path.partition("/")[0], repo.project.branch
    wanted = {"state": "open", "head": f"{owner}:{order.branch}", "base": base}
    text = {"title": order.title, "body": order.body}
    if already := await github.ask(list[_PullRequest], "GET", params=wanted):
        pull = await github.ask(_PullRequest, "PATCH", f"/{already[0].number}", json=text)
    else:
        pull = await github.ask(_PullRequest, "POST", json=text | {"head": order.branch, "base": base})
    return Proposed(number=pull.number)


async def await_merge(order: AwaitMerge, opening: Callable[[], Awaitable[Repo]]) -> Merged:
    pause = FIRST_PAUSE_SECONDS
    while True:
        repo = await opening()
        try:
            pull = await (await _GitHub.of(repo)).ask(_PullRequest, "GET", f"/{order.number}")
        except GitProblem as failure:
            if failure.problem.code != _UNREACHABLE:
                raise
        else:
            if pull.state == "closed":
                return await _fetched(repo, pull)
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, LONGEST_PAUSE_SECONDS)


async def _fetched(repo: Repo, pull: _PullRequest) -> Merged:
    if not (pull.merged_at and pull.merge_commit_sha):
        raise GitProblem(
            "pull_request_closed",
            "Its pull request was closed without being merged. Retry to open another, or send it back.",
        )
    tip, commit = await publishing.fetch_target(repo), pull.merge_commit_sha
    if not (await repo.commit_of(commit) and await repo.is_ancestor(commit, tip)):
        raise GitProblem(
            "pull_request_closed",
            f"Its pull request was merged, but not into {repo.project.branch}. Retry to open another.",
        )
    return Merged(commit=commit)
