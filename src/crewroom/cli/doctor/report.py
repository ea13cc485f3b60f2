"""The findings, for a person to read."""

import os
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable

from crewroom import __version__
from crewroom.admin.checkup.findings import Diagnosis
from crewroom.cli.tables import one_line

_ORDER = [
    *("home", "disk", "settings", "server", "port", "database", "files", "valkey", "public_url"),
    *("providers", "agents", "mail", "mailboxes", "pairing", "engines", "logins", "sandbox", "git", "extras"),
]
_COLOURS = {"ok": 32, "skipped": 2, "warning": 33, "failed": 31}
_INDENT = 21


def in_order(findings: Iterable[Diagnosis]) -> list[Diagnosis]:
    """A newer node may have checks that this version does not know."""
    return sorted(findings, key=lambda each: [*_ORDER, each.check].index(each.check))


def as_text(findings: list[Diagnosis]) -> str:
    counts = Counter(each.state for each in findings)
    if counts["failed"] or counts["warning"]:
        verdict = f"Failed: {counts['failed']}. Warnings: {counts['warning']}."
    else:
        verdict = "Nothing is wrong."
    return "\n".join([f"Crewroom {__version__}\n", *map(_line, findings), f"\n{verdict}"])


def _line(finding: Diagnosis) -> str:
    state, message = f"{finding.state:9}", one_line(finding.message)
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns - _INDENT, 30)
        lines = textwrap.wrap(message, width, break_long_words=False, break_on_hyphens=False)
        message = f"\n{' ' * _INDENT}".join(lines)
        if not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb":
            state = f"\x1b[{_COLOURS[finding.state]}m{state}\x1b[0m"
    return f"{state}{one_line(finding.check):12}{message}"
