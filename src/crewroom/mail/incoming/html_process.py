"""Reads HTML in a process of its own. A little crafted HTML can cost a parser minutes and gigabytes."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from html import unescape

from crewroom.system import limits
from crewroom.system.processes import APART, python

_RESULT_LIMIT = 10_000_000
_PROCESSOR_SECONDS = 3
_MEMORY_LIMIT = 512 * 2**20
_PATIENCE = 60


def read(sources: list[str]) -> list[tuple[str, str]]:
    """Each as sanitised HTML and as text. Past a limit, only as the text between its tags."""
    if not sources:
        return []
    with suppress(subprocess.SubprocessError):
        answer = subprocess.run(
            python("-P", "-m", __name__),
            input=json.dumps(sources).encode(),
            capture_output=True,
            timeout=_PATIENCE,
            check=True,
            # Ctrl-C in the server's terminal must not pass for HTML that cannot be read.
            **APART,
        )
        return [(html, text) for html, text in json.loads(answer.stdout)]
    return [("", _without_tags(source)) for source in sources]


def _without_tags(source: str) -> str:
    # Python refuses to read a number of thousands of digits.
    text = re.sub(r"<[^>]*+>?|&#\d{9,}+", " ", source)
    return " ".join(unescape(text).split())


def _answer() -> None:
    limits.bound_processor_time(_PROCESSOR_SECONDS)
    limits.bound_memory(_MEMORY_LIMIT, with_mappings=True)
    from crewroom.mail.incoming.html_text import text_of
    from crewroom.mail.incoming.safe_html import sanitised

    cleaned = [sanitised(source) for source in json.load(sys.stdin)]
    if sum(map(len, cleaned)) > _RESULT_LIMIT:
        sys.exit(1)
    json.dump([(html, text_of(html)) for html in cleaned], sys.stdout)


if __name__ == "__main__":
    _answer()
