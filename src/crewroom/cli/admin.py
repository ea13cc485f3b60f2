"""The operator's door: whoever can read the home, or has the secret key, may let anyone in."""

import os
from typing import Any

from crewroom.cli.client import Client
from crewroom.cli.home import Home, Running
from crewroom.cli.terminal import Problem, say
from crewroom.kernel.secrets import Keys


def print_token(home: str | None, url: str | None, workspace: str, member: str) -> None:
    print(_let_in(operator_at(home, url), "operator_token", workspace, member)["token"])


def print_link(home: str | None, url: str | None, workspace: str | None, member: str | None) -> None:
    print(_let_in(operator_at(home, url), "operator_link", workspace, member)["url"])


def _let_in(operator: Client, verb: str, workspace: str | None, member: str | None) -> Any:
    """Says what was created, since a mistyped name is taken for a new one."""
    answer = operator.call(verb, workspace=workspace, member=member)
    if "workspace" in answer["created"]:
        say(f"Created the workspace {workspace}, which is empty, with @{member} as its owner.")
        say(f"The workspaces are now: {', '.join(answer['workspaces'])}.")
    elif answer["created"]:
        say(f"Created the person @{member} in the workspace {workspace or answer['workspaces'][0]}.")
    return answer


def operator_at(home: str | None, url: str | None) -> Client:
    if url is None:
        return _operator(_running(home))
    if not (key := os.environ.get("CREWROOM_SECRET_KEY")):
        raise Problem("With --url, set CREWROOM_SECRET_KEY to the key that the node runs with.")
    return Client(url, Keys(key).operator_credential)


def token_for(running: Running, workspace: str, member: str) -> str:
    return str(_operator(running).call("operator_token", workspace=workspace, member=member)["token"])


def sign_in_link(running: Running, workspace: str | None = None, member: str | None = None) -> str:
    return str(_operator(running).call("operator_link", workspace=workspace, member=member)["url"])


def _operator(running: Running) -> Client:
    return Client(running.url, running.operator_credential, local=True)


def _running(chosen: str | None) -> Running:
    home = Home(chosen)
    if running := home.running():
        return running
    raise Problem(
        f"Crewroom is not running from {home.path}. Start `crewroom up`, or name its --home. "
        "For a `crewroom server`, give its --url."
    )
