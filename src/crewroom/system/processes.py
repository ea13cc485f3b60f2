"""Starting a process, and what it needs around it."""

import io
import shlex
import subprocess
import sys
from typing import Any

APART: dict[str, Any]
"""Options of `Popen` that keep this terminal's Ctrl-C from a process, and give it no window."""
NEEDED_VARIABLES: set[str]
"""Without these, programs do not find the system's own parts or their user's folders."""

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
    NEEDED_VARIABLES = {
        *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS", "PSMODULEPATH", "TEMP", "TMP"),
        *("USERNAME", "USERDOMAIN", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA"),
        *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432", "COMMONPROGRAMFILES"),
        *("COMPUTERNAME", "NUMBER_OF_PROCESSORS", "PROCESSOR_ARCHITECTURE"),
    }
else:
    APART = {"start_new_session": True}
    NEEDED_VARIABLES = set()


def python(*arguments: str) -> list[str]:
    """A command for this interpreter."""
    if sys.platform == "win32":
        return [sys.executable, "-X", "utf8", *arguments]
    return [sys.executable, *arguments]


def how_to_add(extra: str) -> str:
    """A command for a person. A bare `pip` may be another Python's, and would fetch a `crewroom` for it."""
    words = [sys.executable, "-m", "pip", "install", f"crewroom[{extra}]"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def excuse(text: str) -> list[str]:
    """A command that stands in for one that cannot run, and fails as a shell would."""
    return python("-I", "-c", "import sys; print(sys.argv[1], file=sys.stderr); sys.exit(127)", text)


def speak_utf8() -> None:
    """Results hold text in any script, which an ASCII locale or a code page could not print."""
    streams = [sys.stdout, sys.stderr, sys.stdin] if sys.platform == "win32" else [sys.stdout]
    for stream in streams:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        # A carriage return would become part of a token that a script reads.
        sys.stdout.reconfigure(newline="\n")
