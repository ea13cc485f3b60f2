"""Starts a vendor's engine with its whole process in the sandbox, on a computer that has one."""

import asyncio
import os
import shutil
import sys
from asyncio.subprocess import PIPE
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.tools import mounts, way_out
from crewroom.computer.tools.mounts import Mount
from crewroom.system.process_tree import ProcessTree

CODE_FOLDERS = {".git", "bin", "hooks", "local", "node_modules", "packages", "scripts"}
CODE_SUFFIXES = {".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".toml", ".md"}
# An agent without MCP runs our command line.
CREWROOM = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[3]]
# The session bus starts programs for whoever asks, outside the sandbox.
DESKTOP = {"DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"}


@dataclass(frozen=True)
class Login:
    """What an engine keeps in its owner's home."""

    folders: tuple[Path, ...] = ()
    """Writable, so that it can renew its login and save its conversations. Made if missing."""
    guarded: Mapping[Path, str | None] = field(default_factory=dict)
    """Read-only, since the owner's terminal obeys them. A missing one is made: this text, or a folder."""
    private: tuple[Path, ...] = ()
    """Each process gets these empty: folders of sockets, or of scripts that a running session reads."""


async def start_contained(
    command: Sequence[str], setup: Setup, environment: Mapping[str, str], login: Login
) -> ProcessTree:
    """Start `command` in `setup.folder`, with three pipes. It can read `setup.state`, but not write there."""
    environment = {**environment, **setup.variables}
    if setup.bubblewrap:
        command, environment = await asyncio.to_thread(_wrapped, command, setup, environment, login)
    return await ProcessTree.start(
        command, folder=setup.folder, environment=environment, stdin=PIPE, stderr=PIPE
    )


def _wrapped(
    command: Sequence[str], setup: Setup, environment: Mapping[str, str], login: Login
) -> tuple[list[str], dict[str, str]]:
    for folder in login.folders:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folders = [folder.resolve() for folder in login.folders]
    scripts = {path: None for folder in folders for path in folder.iterdir() if _is_code(path)}
    needed = [Path.home(), *CREWROOM, *_installation(command[0], environment)]
    extra = (
        *mounts.uncovering(needed, [setup.folder, *folders]),
        *(Mount("--bind", folder) for folder in folders),
        *mounts.guarding({**scripts, **login.guarded}),
        *mounts.emptying(login.private),
        way_out.mount(setup),
    )
    sandbox = setup.sandbox(setup.state, extra=extra)
    kept = {name: value for name, value in environment.items() if name not in DESKTOP}
    return sandbox.wrap(list(command)), kept | sandbox.environment


def _is_code(path: Path) -> bool:
    """People keep their hooks, status lines and profiles beside the settings that name them."""
    if path.is_dir():
        return path.name in CODE_FOLDERS
    return path.suffix in CODE_SUFFIXES or (path.is_file() and os.access(path, os.X_OK))


def _installation(program: str, environment: Mapping[str, str]) -> list[Path]:
    """The folders that hold the programs on PATH, and this one's packages and interpreter."""
    folders = [Path(folder) for folder in os.get_exec_path(environment)]
    for name in (program, "node"):
        if found := shutil.which(name, path=environment.get("PATH")):
            real = Path(found).resolve()
            packages = [parent for parent in real.parents if parent.name == "node_modules"]
            folders += [Path(found).parent, packages[-1] if packages else real.parent]
    return folders + [folder.parent for folder in folders if (folder.parent / "pyvenv.cfg").exists()]
