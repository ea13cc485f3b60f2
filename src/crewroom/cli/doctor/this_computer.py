"""What agents find on this machine, and whether its server lets it in."""

import asyncio
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from crewroom.admin.checkup.findings import Diagnosis, found
from crewroom.cli import programs
from crewroom.cli.computer.folder import PairedFolder
from crewroom.cli.home import Home
from crewroom.computer import link
from crewroom.computer.engines.acp.known import KNOWN
from crewroom.computer.engines.claude.launch import CLAUDE
from crewroom.computer.engines.codex.launch import CODEX
from crewroom.computer.git.examining import OLDEST_GIT
from crewroom.computer.inspection import inspect_computer
from crewroom.computer.site import Site
from crewroom.system import identity, shells
from crewroom.system import programs as installed
from crewroom.system.processes import how_to_add
from crewroom.wire.link import EngineFacts

_TITLES = {"claude": CLAUDE.title, "codex": CODEX.title} | {name: each.title for name, each in KNOWN.items()}
# Each with a module that shows it is installed, and what it is for.
_EXTRAS = {
    "browser": ("playwright", "agents to use a browser"),
    "control": ("comtypes" if identity.NAME == "windows" else "Xlib", "agents to use this desktop"),
    "desktop": ("PySide6", "the desktop window"),
    "office": ("docx", "agents to read and write Office files and PDFs"),
    "s3": ("obstore", "files in S3"),
    "valkey": ("valkey", "Valkey between nodes"),
}


def pairing(folder: PairedFolder) -> Iterator[Diagnosis]:
    if not folder.is_paired:
        return
    paired = folder.pairing()
    if why := asyncio.run(link.objection(Site(paired.server, paired.credential, folder.path))):
        yield found("pairing", "failed", why)
    elif folder.is_running:
        yield found("pairing", "ok", f"This computer is running, and {paired.server} lets it in.")
    else:
        why = f"{paired.server} lets this computer in, but it is not running. Run `crewroom computer run`."
        yield found("pairing", "warning", why)


def engines_and_sandbox(home: Home) -> Iterator[Diagnosis]:
    # Asking for it would fetch it.
    at_hand = installed.find("bwrap") or programs.is_fetched(programs.BUBBLEWRAP)
    facts = asyncio.run(
        inspect_computer(Site("", "", home.path, bubblewrap=programs.bubblewrap() if at_hand else None))
    )
    vendors = [each for each in facts.engines if each.name != "managed"]
    for engine in vendors:
        if engine.installed:
            yield from _of_an_engine(engine)
    if not any(each.installed for each in vendors):
        how = " ".join(f"For {each.title}, run `npm install -g {each.package}`." for each in (CLAUDE, CODEX))
        yield found("engines", "skipped", f"There is only the managed engine, which needs a provider. {how}")
    if facts.sandbox:
        yield found("sandbox", "ok", "Agents' commands run in bubblewrap.")
    elif not identity.CAN_SANDBOX:
        yield found("sandbox", "skipped", facts.sandbox_problem)
    elif not at_hand:
        yield found("sandbox", "skipped", "bubblewrap will be fetched at the first start.")
    else:
        yield found("sandbox", "warning", facts.sandbox_problem)


def _of_an_engine(engine: EngineFacts) -> Iterator[Diagnosis]:
    """Only warnings, since no agent may need it. One that does fails the check of the agents."""
    title = _TITLES[engine.command or engine.name]
    if engine.problem and engine.signed_in is not False:
        yield found("engines", "warning", engine.problem)
        return
    yield found("engines", "ok", f"{title} {engine.version}".strip())
    if engine.signed_in is None:
        yield found("logins", "skipped", f"{title} does not say whether it is signed in until a turn runs.")
    elif engine.signed_in:
        yield found("logins", "ok", f"{title} is signed in.")
    else:
        yield found("logins", "warning", engine.problem)


def git() -> Iterator[Diagnosis]:
    wanted = f"Projects need git {'.'.join(map(str, OLDEST_GIT))} or later"
    if not shells.find():
        yield found("git", "failed", "Agents have no shell. Install Git for Windows, whose bash they use.")
    if not (program := installed.command("git")):
        yield found("git", "warning", f"{wanted}, and there is none on PATH. Install it.")
        return
    said = subprocess.run([*program, "version"], capture_output=True, stdin=subprocess.DEVNULL).stdout
    version = re.search(rb"(\d+)\.(\d+)[\d.]*", said)
    if not version:
        yield found("git", "warning", f"{wanted}, and {program[0]} does not run. Install it again.")
    elif (int(version[1]), int(version[2])) < OLDEST_GIT:
        yield found("git", "warning", f"{wanted}, and this is {version[0].decode()}. Upgrade it.")
    else:
        yield found("git", "ok", f"git {version[0].decode()}")


def extras() -> Iterator[Diagnosis]:
    here = [extra for extra, (module, _) in _EXTRAS.items() if find_spec(module)]
    if here:
        yield found("extras", "ok", f"Installed: {', '.join(here)}.")
    for extra, (_, use) in _EXTRAS.items():
        if extra not in here:
            yield found("extras", "skipped", f"For {use}, run: {how_to_add(extra)}")
    if "browser" in here and not _has_chromium():
        fetch = f"{sys.executable} -m playwright install chromium"
        how = f"Install it with the system's package manager, or with `{fetch}`."
        yield found("extras", "warning", f"Agents' browser needs Chromium. {how}")


def _has_chromium() -> bool:
    if any(map(installed.find, installed.CHROMIUMS)):
        return True
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()
