"""Reads Markdown in time and memory that follow its length, whatever an agent wrote."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

DEEPEST = 20
_MOST_BRACKETS = 1_000
_MOST_CELLS = 20_000


def tokens_of(markdown: str, *, without: str) -> list[Token]:
    """What a rule that is off would have read stays as it was written."""
    # Each use of a reference would repeat its address, however long.
    parser = MarkdownIt("js-default", {"maxNesting": DEEPEST}).disable([without, "reference"])
    if markdown.count("[") > _MOST_BRACKETS:
        parser.disable(["link", "image"])
    # A short row is filled up to the width of its table.
    lines = markdown.splitlines()
    if len(lines) * max((line.count("|") for line in lines), default=0) > _MOST_CELLS:
        parser.disable("table")
    return parser.parse(markdown)
