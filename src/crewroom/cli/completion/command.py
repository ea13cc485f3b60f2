"""`crewroom completion`.

With `--line`, it reads a command line up to the cursor from stdin. It answers with what that word is
(`words`, `files` or `folders`), and then a line for each word: the word, a tab, and what it means.
"""

import sys
from importlib.resources import files

from crewroom.cli.completion.offers import offer_for

_SUFFIXES = {"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "ps1"}
_LONGEST_LINE = 2**16


def completion(shell: str, line: bool) -> None:
    if not line:
        print(files(__package__).joinpath(f"crewroom.{_SUFFIXES[shell]}").read_text("utf-8"), end="")
        return
    offer = offer_for(sys.stdin.buffer.read(_LONGEST_LINE).decode(errors="replace").rstrip("\r\n"))
    # As bytes, since bash on Windows would keep a carriage return as part of each word.
    lines = [offer.kind, *(f"{word}\t{' '.join(about.split())}" for word, about in offer.words.items())]
    sys.stdout.buffer.write("".join(f"{each}\n" for each in lines).encode())
