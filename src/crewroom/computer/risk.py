"""How risky a tool call is, and how much an "always" for it would allow. Shared by every engine."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.reading_commands import only_reads
from crewroom.computer.tools.mounts import GUARDED_IN_GIT, is_private
from crewroom.system import paths as system_paths
from crewroom.system.paths import may_be_within
from crewroom.system.places import OWNERS_SETTINGS
from crewroom.system.shells import ENGINES_SPEAK_POSIX
from crewroom.wire.steps import Risk

TITLE_LIMIT = 200
# A longer kind would be shortened on the wire, and could then stand for another command.
KIND_LIMIT = 400
OUT_OF_REACH = "out of the sandbox's reach"
"""The kind of a call that the sandbox would make fail. The daemon refuses it, and asks nobody."""

# Outside quotes, nothing that chains, redirects, expands or escapes; inside double ones, no expansion.
SIMPLE_COMMAND = re.compile(r"""(?:[^;&|<>(){}$`\\'"#\n\r]|'[^']*'|"[^"$`\\]*")+""")
PLAIN_IN_ANY_SHELL = re.compile(r"[\w ./:=+-]+")
SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
WITH_SUBCOMMANDS = re.compile(r"git|gh|npm|pnpm|yarn|cargo|go|uv|pip3?|poetry|make|just|docker|kubectl|ruff")
WITHOUT_SUBCOMMANDS = re.compile(r"ls|pwd|cat|head|tail|wc|grep|rg|echo|date|mkdir|touch|pytest|mypy|tsc")
RUNS_ITS_ARGUMENTS = re.compile(
    r"run|exec|x|dlx|tool|compose|container|config|alias|api|submodule|bisect|rebase|clone|filter-branch"
)
FLAG_THAT_RUNS_OR_WRITES = re.compile(
    r"-O|--?(?:exec|toolexec|ext|pre\b|upload|receive|out|open|config|eval)"
)

# Editing one of these makes code run later, with no approval.
RUNS_CODE = {".git", ".claude", ".codex", ".agents", ".husky", ".githooks", ".vscode", ".idea", ".ssh"}
RUNS_CODE |= {".mcp.json", ".claude.json", ".envrc", ".gitconfig", ".gitmodules", ".npmrc", ".config"}
RUNS_CODE |= {".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile"}
RUNS_CODE |= {".gemini", ".cursor", ".opencode", "opencode.json", "opencode.jsonc"}


def one_line(text: str) -> str:
    line = " ".join(text[: TITLE_LIMIT * 10].split())
    return line if len(line) <= TITLE_LIMIT else line[: TITLE_LIMIT - 1] + "…"


def narrow_kind(kind: str) -> str:
    return kind if len(kind) <= KIND_LIMIT else ""


def shell_kind(command: str) -> str:
    """Empty unless it is one simple command. Any program that we do not know gets the exact command,
    since it may be an interpreter or a wrapper."""
    command = command.strip()
    if not SIMPLE_COMMAND.fullmatch(command):
        return ""
    program, *arguments = shlex.split(command)
    is_read_as_we_do = ENGINES_SPEAK_POSIX or PLAIN_IN_ANY_SHELL.fullmatch(command)
    if is_read_as_we_do and not any(FLAG_THAT_RUNS_OR_WRITES.match(argument) for argument in arguments):
        if WITHOUT_SUBCOMMANDS.fullmatch(program):
            return f"shell: {program}"
        subcommand = arguments[0] if arguments else ""
        if (
            WITH_SUBCOMMANDS.fullmatch(program)
            and SUBCOMMAND.fullmatch(subcommand)
            and not RUNS_ITS_ARGUMENTS.fullmatch(subcommand)
        ):
            return narrow_kind(f"shell: {program} {subcommand}")
    return narrow_kind(f"shell: {command}")


def unsandboxed_kind(command: str) -> str:
    """An "always" for a command in the sandbox must not let it out."""
    kind = shell_kind(command)
    return kind and narrow_kind(f"unsandboxed {kind}")


def command_risk(setup: Setup) -> Risk:
    """The risk of a command that may do anything. A sandbox is no help around what runs outside it."""
    around_code = any(path.is_relative_to(setup.folder) for path in (_owners_home(), *_our_code(setup)))
    return "normal" if setup.bubblewrap and not around_code else "dangerous"


def shell_risk(command: str, start: Path, setup: Setup) -> tuple[Risk, str]:
    """The risk of an engine running `command` in `start`, and its kind."""
    exposed = home_inside_folder(setup) and not setup.bubblewrap
    if ENGINES_SPEAK_POSIX and not exposed and only_reads(command, start, [setup.folder, *setup.readable]):
        return "safe", shell_kind(command)
    return command_risk(setup), shell_kind(command) if _is_own(start, setup) else ""


def read_risk(path: str, setup: Setup) -> tuple[Risk, str]:
    """The risk of reading `path`, and its kind."""
    target = resolved(path, setup.folder)
    if (
        _is_own(target, setup)
        or any(map(target.is_relative_to, setup.readable))
        or _is_scratch(target, setup)
    ):
        return "safe", "read: its folder"
    if setup.bubblewrap and setup.hidden and target.is_relative_to(setup.hidden):
        return "dangerous", OUT_OF_REACH
    return "dangerous", narrow_kind(f"read: {target}")


def edit_risk(paths: Iterable[str], setup: Setup) -> tuple[Risk, str]:
    """The risk of changing all of `paths`, and its kind."""
    return change_risk({resolved(path, setup.folder) for path in paths}, setup)


def change_risk(paths: set[Path], setup: Setup) -> tuple[Risk, str]:
    """The same for paths that are taken as they are. Moving a folder changes all that is in it."""
    guarded = [_owners_home() / ".profile", *_our_code(setup)]
    targets = paths | {each for each in guarded if not paths.isdisjoint(each.parents)}
    lasting = {target for target in targets if not _is_scratch(target, setup)}
    if targets and all(_is_own(target, setup) and not _runs_code(target, setup) for target in lasting):
        return "normal", "edit: its folder"
    if setup.bubblewrap and any(_is_read_only(target, setup) for target in lasting):
        return "dangerous", OUT_OF_REACH
    return "dangerous", narrow_kind(f"edit: {targets.pop()}") if len(targets) == 1 else ""


def resolved(path: str, folder: Path) -> Path:
    return system_paths.resolved(folder / Path(path).expanduser(), folder)


def home_inside_folder(setup: Setup) -> Path | None:
    """Crewroom's home holds its secrets, so it is never part of a working folder that lies around it."""
    return setup.hidden if setup.hidden and setup.hidden.is_relative_to(setup.folder) else None


def _is_own(target: Path, setup: Setup) -> bool:
    home = home_inside_folder(setup)
    return target.is_relative_to(setup.folder) and not (home and may_be_within(target, home))


def _is_scratch(target: Path, setup: Setup) -> bool:
    """In the sandbox's own cache or /tmp, and not in a real folder that shows through there."""
    real = [setup.folder, _owners_home(), *filter(None, [setup.hidden])]
    in_tmp = is_private(target) and not any(target.is_relative_to(folder) for folder in real)
    return bool(setup.bubblewrap) and (in_tmp or target.is_relative_to(setup.cache))


def _is_read_only(target: Path, setup: Setup) -> bool:
    if not _is_own(target, setup):
        return True
    git = setup.folder / ".git"
    if target == git or any(target.is_relative_to(git / name) for name in GUARDED_IN_GIT):
        return True
    return _is_owners_setting(target, setup)


def _runs_code(target: Path, setup: Setup) -> bool:
    return (
        any(part.lower() in RUNS_CODE for part in target.relative_to(setup.folder).parts)
        or any(may_be_within(target, path) for path in _our_code(setup) if path.is_relative_to(setup.folder))
        or _is_owners_setting(target, setup)
        or bool(system_paths.objection(str(target)))
    )


def _is_owners_setting(target: Path, setup: Setup) -> bool:
    """In a dot folder of the owner's home, such as an engine's login folder, seen from a folder around it."""
    home = _owners_home()
    if not (home.is_relative_to(setup.folder) and may_be_within(target, home)):
        return False
    is_dotted = "/".join(target.parts[len(home.parts) :]).startswith(".")
    return is_dotted or any(may_be_within(target, home / name) for name in OWNERS_SETTINGS)


def _owners_home() -> Path:
    return Path.home().resolve()


def _our_code(setup: Setup) -> list[Path]:
    """What the daemon runs to start a sandbox."""
    paths = [Path(__file__).parents[1], Path(sys.prefix), *filter(None, [setup.bubblewrap])]
    return [path.resolve() for path in paths]
