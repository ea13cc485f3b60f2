"""Markdown as the HTML that Telegram accepts, in parts that each fit one message."""

import re
from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from typing import NamedTuple
from unicodedata import east_asian_width

from markdown_it.token import Token

from crewroom.bridges.markdown import DEEPEST, tokens_of

LONGEST = 4_096
"""In UTF-16 units, once the tags are taken out."""
# Telegram drops the entities past 100, links among them, and refuses a message whose markup is too long.
_MOST_ENTITIES = 100
_MOST_BYTES = 30_000
_WIDEST_COLUMN = 24

_STYLES = {"strong": "b", "em": "i", "s": "s"}
_QUOTE = "blockquote"
_WEB_ADDRESS = re.compile(r"https?://[\w-]+(\.[\w-]+)+([:/?#]\S{0,2000})?", re.ASCII)
_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_WORDS = re.compile(r"\S{1,200}\s?|\s")

Tags = tuple[str, ...]


class _Run(NamedTuple):
    text: str
    tags: Tags = ()
    """Outermost first, each with its attributes."""


def split(markdown: str) -> list[str]:
    tokens = tokens_of(markdown, without="autolink")
    runs = list(_blocks(tokens))
    # The parser drops what is nested too deeply, and a link with no text or address leaves nothing.
    if any(token.level >= DEEPEST - 1 for token in tokens) or not any(run.text.strip() for run in runs):
        runs = [_Run(markdown)]
    parts = [_Part()]
    for line in _lines(runs):
        if parts[-1].add(line):
            continue
        if (fresh := _Part()).add(line):
            parts.append(fresh)
            continue
        for word in (_Run(word, run.tags) for run in line for word in _WORDS.findall(run.text)):
            if not parts[-1].add([word]):
                parts.append(_Part())
                parts[-1].add([word])
    return [html for part in parts if (html := part.html())]


def _lines(runs: list[_Run]) -> Iterator[list[_Run]]:
    line: list[_Run] = []
    for run in runs:
        for piece in _LINES.findall(run.text):
            line.append(_Run(piece, run.tags))
            if piece.endswith("\n"):
                yield line
                line = []
    yield line


def _between(before: Tags, after: Tags) -> tuple[str, int]:
    """The markup that leads from one run to the next, and how many entities it opens."""
    kept = sum(before[:depth] == after[:depth] for depth in range(1, len(before) + 1))
    closing = "".join(f"</{tag.partition(' ')[0]}>" for tag in reversed(before[kept:]))
    return closing + "".join(f"<{tag}>" for tag in after[kept:]), len(after) - kept


class _Part:
    def __init__(self) -> None:
        self._runs: list[_Run] = []
        self._used = (0, 0, 0)

    def add(self, runs: list[_Run]) -> bool:
        """All of them, or none if they do not fit."""
        units, entities, size = self._used
        before = self._runs[-1].tags if self._runs else ()
        for text, tags in runs:
            markup, opened = _between(before, tags)
            units += len(text.encode("utf-16-le")) // 2
            entities += opened
            size += len((markup + escape(text, quote=False)).encode())
            before = tags
        if fits := units <= LONGEST and entities <= _MOST_ENTITIES and size <= _MOST_BYTES:
            self._runs += runs
            self._used = units, entities, size
        return fits

    def html(self) -> str:
        shown = [place for place, run in enumerate(self._runs) if run.text.strip()]
        if not shown:
            return ""
        *runs, last = self._runs[shown[0] : shown[-1] + 1]
        pieces: list[str] = []
        before: Tags = ()
        for text, tags in [*runs, _Run(last.text.rstrip(), last.tags), _Run("")]:
            pieces += _between(before, tags)[0], escape(text, quote=False)
            before = tags
        return "".join(pieces)


def _blocks(tokens: list[Token]) -> Iterator[_Run]:
    quotes, lists, gap = 0, 0, _Run("")
    table: list[list[str]] | None = None
    for place, token in enumerate(tokens):
        # Telegram has no quote within a quote.
        outer: Tags = (_QUOTE,) * (quotes > 0)
        runs: list[_Run] = []
        match token.type:
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
                gap = gap if quotes > (token.nesting > 0) else _Run(gap.text)
            case "bullet_list_open" | "ordered_list_open" | "bullet_list_close" | "ordered_list_close":
                lists += token.nesting
                gap = gap if lists or not gap.text else _Run("\n\n", gap.tags)
            case "list_item_open":
                yield gap if gap.text or not place else _Run("\n" * (tokens[place - 1].nesting < 0), outer)
                yield _Run(f"{'    ' * (lists - 1)}{f'{token.info}.' if token.info else '•'} ", outer)
                gap = _Run("")
            case "table_open":
                table = []
            case "tr_open" if table is not None:
                table.append([])
            case "inline" if table is not None:
                table[-1].append("".join(run.text for run in _inline(token, (), links=False)))
            case "table_close" if table is not None:
                runs, table = [_Run(_aligned(table), (*outer, "pre"))], None
            case "inline":
                runs = list(_inline(token, outer + ("b",) * (tokens[place - 1].type == "heading_open")))
            case "fence" | "code_block":
                language = re.match(r"[\w+#-]{1,30}", token.info.strip(), re.ASCII)
                named = (f'code class="language-{language[0]}"',) if language else ()
                runs = [_Run(token.content.removesuffix("\n"), (*outer, "pre", *named))]
            case "hr":
                runs = [_Run("———", outer)]
        if runs:
            yield gap
            yield from runs
            gap = _Run("\n" if lists else "\n\n", outer)


def _inline(parent: Token, outer: Tags, *, links: bool = True) -> Iterator[_Run]:
    """Code may be in nothing but a quote, and a link in no other link."""
    styles = dict.fromkeys(_STYLES.values(), 0)
    target = ""
    for token in parent.children or []:
        link = _link(target) if links else ()
        tags = tuple(dict.fromkeys([*outer, *link, *(tag for tag, depth in styles.items() if depth)]))
        if token.tag in _STYLES:
            styles[_STYLES[token.tag]] += token.nesting
        elif token.type == "link_open":
            target = str(token.attrs["href"])
        elif token.type == "link_close":
            if target and not link:
                yield _Run(f" ({target})", tags)
            target = ""
        elif token.type == "image":
            yield _Run(f"{token.content} ({token.attrs['src']})".strip(), tags)
        elif token.type == "code_inline" and not link:
            yield _Run(token.content, (*(tag for tag in outer if tag == _QUOTE), "code"))
        else:
            yield _Run("\n" if token.type.endswith("break") else token.content, tags)


def _link(target: str) -> Tags:
    return (f'a href="{escape(target)}"',) if _WEB_ADDRESS.fullmatch(target) else ()


def _width(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def _aligned(table: list[list[str]]) -> str:
    widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in zip_longest(*table, fillvalue="")]
    return "\n".join(
        " | ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)
        ).rstrip()
        for row in table
    )
