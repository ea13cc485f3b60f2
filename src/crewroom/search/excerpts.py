"""The part of a text that shows why it was found."""

import re
import unicodedata
from functools import lru_cache

from crewroom.chat import terms

_LEAD_IN = 60
_LENGTH = 300
_ACCENTED_LATIN = (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
_SPACE = re.compile(r"\s")


@lru_cache(maxsize=1_000)
def _spellings(letter: str) -> str:
    """Both cases are spelled out, since what PostgreSQL takes for the other case depends on its locale."""
    cases = {each for each in (letter, letter.upper()) if len(each) == 1}
    accented = (each for each in map(chr, _ACCENTED_LATIN) if unicodedata.normalize("NFD", each)[0] in cases)
    return f"[{''.join([*cases, *accented])}]"


def pattern(query: str) -> str:
    """Python and PostgreSQL read it alike, as a term has only letters and digits."""
    # One term is enough to choose a place, and keeps the time linear. The longest says the most.
    term = max((term for term, _ in terms.wanted(query)), key=len, default="")
    return "(?:^|[^a-zA-Z0-9])" * term.isascii() + f"({''.join(map(_spellings, term))})"


def enough_of(column: str, its_pattern: str) -> str:
    """SQL for as much of a long text as `around` needs, so that the rest stays in the database."""
    return f"substr({column}, greatest(regexp_instr({column}, {its_pattern}) - {_LENGTH}, 1), {3 * _LENGTH})"


def around(text: str, query: str) -> str:
    found = re.search(pattern(query), text, re.IGNORECASE)
    start = 0
    if found and found.start(1) > _LENGTH // 2:
        start = found.start(1) - _LEAD_IN
        if space := _SPACE.search(text, start, found.start(1)):
            start = space.end()
    end = start + _LENGTH
    return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))
