"""`crewroom computer pair`."""

import platform
import shlex
import time
from typing import Any
from urllib.parse import urlsplit

from crewroom.cli.client import Client, Refused
from crewroom.cli.computer.folder import PairedFolder, Pairing
from crewroom.cli.terminal import Problem, say
from crewroom.wire.addresses import is_loopback

_TRIES = 10
_PAUSE_SECONDS = 2


def pair(url: str, home: str | None) -> None:
    server, folder = _origin(url), PairedFolder(home)
    if server.startswith("http:") and not is_loopback(server):
        say(
            f"Warning: {server} is not encrypted. Anyone on the network between could read this computer's "
            "work, and run commands on it. Use https, a VPN or an SSH tunnel.\n"
        )
    with folder.claimed():
        if folder.is_paired:
            say(f"{folder.home.path} is paired already. Confirming the code replaces that pairing.\n")
        client = Client(server)
        started = _start(client)
        say(f"Open {server}/computers?code={started['code']}\nand confirm this code within 10 minutes:\n")
        print(started["code"], flush=True)
        paired = _wait(client, started["credential"])
        folder.keep(Pairing(server, started["credential"]))
    flag = f" --home {shlex.quote(str(folder.home.path))}" if home else ""
    say(
        f"\nPaired as {paired['name']}, owned by @{paired['owner']} in {paired['workspace']}. "
        "If that is not you, pair again.\n\n"
        f"Run it in this terminal:   crewroom computer run{flag}\n"
        f"Or keep it running:        crewroom computer install{flag}"
    )


def _origin(typed: str) -> str:
    """The address of any page of the web app will do."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"http://{typed}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if usable and "@" not in parts.netloc:
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise Problem("That is not a server's address. Give it as in `https://crew.example.com`.")


def _start(client: Client) -> Any:
    name = platform.node().removesuffix(".local")[:80].strip() or "computer"
    try:
        return client.call("pairing_start", name=name, platform=platform.system())
    except Refused as refusal:
        if refusal.status in (404, 422):
            raise Problem(f"{client.url} is too old to pair with this Crewroom. Upgrade it.") from refusal
        raise


def _wait(client: Client, credential: str) -> Any:
    failures = 0
    while True:
        try:
            if paired := client.call("pairing_wait", credential=credential)["paired"]:
                return paired
            failures = 0
        except Problem as problem:
            # The code outlives a restart of the server.
            failures += 1
            if failures == _TRIES or (isinstance(problem, Refused) and problem.status < 429):
                raise
            time.sleep(_PAUSE_SECONDS)
