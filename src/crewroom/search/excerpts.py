"""The part of a text that shows why it was found."""

import re
import unicodedata
from functools import cache

from crewroom.chat import terms

_LEAD_IN = 60
_LENGTH = 300
_ACCENTED_LATIN = (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
_SPACE = re.compile(r"\s")


@cache
def _spellings(letter: str) -> str:
    accented = (each for each in map(chr, _ACCENTED_LATIN) if unicodedata.normalize("NFD", each)[0] == letter)
    return f"[{letter}{''.join(accented)}]"


def _pattern(query: str) -> str:
    # One term is enough to choose a place, and keeps the time linear. The longest says the most.
    term = max((term for term, _ in terms.wanted(query)), key=len, default="")
    return f"(?<![a-z0-9]){''.join(map(_spellings, term))}" if term.isascii() else re.escape(term)


def around(text: str, query: str) -> str:
    found = re.search(_pattern(query), text, re.IGNORECASE)
    start = 0
    if found and found.start() > _LENGTH // 2:
        start = found.start() - _LEAD_IN
        if space := _SPACE.search(text, start, found.start()):
            start = space.end()
    end = start + _LENGTH
    return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))
