"""Bubblewrap around a command: it reads most of the computer, and writes only to its own folders."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from crewroom.computer.tools import mounts, short_runs
from crewroom.computer.tools.mounts import Mount, PrivateGit
from crewroom.system.identity import CAN_SANDBOX

PROBE_SECONDS = 20

_START = ["--unshare-all", "--share-net", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
_START += ["--ro-bind", "/", "/"]


@dataclass(frozen=True)
class Sandbox:
    bubblewrap: Path
    folder: Path
    cache: Path
    readable: tuple[Path, ...] = ()
    hidden: Path | None = None
    """The other folders may lie inside this one, or around it."""
    extra: tuple[Mount, ...] = ()
    git: PrivateGit | None = None
    read_only: bool = False
    """Only the cache and /tmp can be written."""

    def wrap(self, command: list[str]) -> list[str]:
        """Reads the disk, so use a thread."""
        self.cache.mkdir(parents=True, exist_ok=True)
        hidden = self.hidden.resolve() if self.hidden else None
        covers = [*mounts.browsers(), *([Mount("--tmpfs", hidden)] if hidden else [])]
        wanted = [
            *mounts.system(),
            *mounts.pinning([cover.path for cover in covers], self.folder),
            *self.extra,
            Mount("--bind", self.folder),
            Mount("--bind", self.cache.resolve()),
            *(Mount("--ro-bind", path.resolve()) for path in self.readable),
            *(self.git.mounts(self.folder) if self.git else mounts.git(self.folder)),
            *mounts.KERNEL,
            *covers,
        ]
        if self.read_only:
            kept = [Mount("--bind", self.cache.resolve()), *self.extra]
            wanted = [
                mount._replace(how="--ro-bind") if mount.how == "--bind" and mount not in kept else mount
                for mount in wanted
            ]
        # Outer paths first, so that the rule for the most exact path is the one on top. The hidden folder
        # comes after all that is outside it, where a running command could yet swap a path for a link.
        wanted.sort(key=lambda mount: (bool(hidden and mount.path.is_relative_to(hidden)), mount.path.parts))
        sealed = ["--remount-ro", str(hidden)] if hidden else []
        arguments = [*_START, *_arguments(wanted), *sealed, "--chdir", str(self.folder)]
        return [str(self.bubblewrap), *arguments, "--", *command]

    @property
    def environment(self) -> dict[str, str]:
        """Points tools at places that they can write to."""
        cache = self.cache
        return {
            "TMPDIR": "/tmp",
            "XDG_CACHE_HOME": str(cache),
            "npm_config_cache": str(cache / "npm"),
            "BUN_INSTALL_CACHE_DIR": str(cache / "bun"),
            "UV_TOOL_DIR": str(cache / "uv-tools"),
            "GOMODCACHE": str(cache / "go-mod"),
        }


def _arguments(wanted: list[Mount]) -> list[str]:
    return [word for mount in wanted for word in mount.arguments]


async def probe(bubblewrap: Path | None) -> str:
    """Empty when the sandbox works on this computer; otherwise the cause and the fix."""
    if not CAN_SANDBOX:
        return "Crewroom's sandbox needs Linux, so shell commands count as dangerous on this computer."
    if bubblewrap is None:
        return "bubblewrap is not installed. Install it with the system's package manager, then restart."
    system = [*await asyncio.to_thread(mounts.system), *mounts.KERNEL]
    command = [str(bubblewrap), *_START, *_arguments(system), "--", "/bin/sh", "-c", "true"]
    ran = await short_runs.run(command, PROBE_SECONDS, with_errors=True)
    if ran is None:
        return f"bubblewrap did not start within {PROBE_SECONDS} seconds. Restart Crewroom to try again."
    if ran.succeeded:
        return ""
    said = " ".join(ran.output.decode(errors="replace").split())[:300]
    return (
        f"bubblewrap cannot run here ({said or 'it gave no reason'}). It needs unprivileged user namespaces: "
        "install the system's own bubblewrap package, or allow them, then restart."
    )
