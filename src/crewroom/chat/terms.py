"""Search terms: words, and overlapping pairs of characters for scripts that are written without spaces."""

import re
import unicodedata
from collections.abc import Iterable

from crewroom.kernel.files import File
from crewroom.people.handles import folded

# Thai, kana, Han (with its extensions) and Hangul.
UNSPACED = (
    "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
)

_INDIC = "\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(f"([{UNSPACED}]+)|((?:[^\\W_{UNSPACED}]|[{_INDIC}])+)")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
# Normalising takes quadratic time on a long run of combining marks, so it is given short pieces.
_PIECE = re.compile(r".{1,200}(?:\s|\Z)|.{1,200}", re.DOTALL)
_LONGEST_WORD = 100
_MOST_QUERY_TERMS = 100
# The same terms as `_tokens` gives, and much quicker.
_ASCII_WORD = re.compile(f"([a-z0-9]{{1,{_LONGEST_WORD}}})[a-z0-9]*")


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", folded(text))))


def _tokens(text: str) -> list[tuple[str, str]]:
    plain = "".join(map(_without_accents, _PIECE.findall(text)))
    return [(run, word[:_LONGEST_WORD]) for run, word in _TOKEN.findall(plain)]


def of_text(text: str) -> list[str]:
    """In the order in which they first appear."""
    if text.isascii():
        return list(dict.fromkeys(_ASCII_WORD.findall(text.lower())))
    found: list[str] = []
    for run, word in _tokens(text):
        # A run's last character stands alone, so that every character starts some term.
        found += [word] if word else (run[at : at + 2] for at in range(len(run)))
    return list(dict.fromkeys(found))


def of_message(text: str, attachments: Iterable[File]) -> list[str]:
    return of_text(" ".join([text, *(file.name for file in attachments)]))


def as_tsvector(text: str) -> str:
    """The value for a column. No term has a quote or a backslash."""
    return " ".join(f"'{term}'" for term in of_text(text))


def wanted(typed: str) -> list[tuple[str, bool]]:
    """Each term to look for, and whether it may be a beginning, as a word of three letters or more may."""
    found: list[tuple[str, bool]] = []
    for run, word in _tokens(typed):
        if len(run) > 1:
            found += ((run[at : at + 2], False) for at in range(len(run) - 1))
        else:
            found.append((run or word, bool(run) or (len(word) > 2 and word.isalpha())))
    return list(dict.fromkeys(found))[:_MOST_QUERY_TERMS]


def query_for(typed: str) -> str:
    """A tsquery for messages that have every word."""
    return " & ".join(f"'{term}'" + ":*" * begins for term, begins in wanted(typed))
