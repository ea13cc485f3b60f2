"""Sanitised HTML as text to read. What a person would not see is left out, so the model does not see it."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

from crewroom.mail.incoming.safe_html import styles_in

_EMPTY = {"br", "hr", "img", "col", "wbr"}
_PARAGRAPHS = {"p", "blockquote", "pre", "table", "hr", "dl", *(f"h{level}" for level in range(1, 7))}
_LINES = {"div", "li", "tr", "ul", "ol", "dt", "dd", "center", "section", "article", "header", "footer"}
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_FILLER = re.compile("[\u200b\u034f\u00ad\ufeff\U000e0000-\U000e007f]")
_MOST_QUOTES = 10


@dataclass
class _Open:
    tag: str
    hidden: bool = False
    tiny: bool = False
    """Its font size is zero, which a tag inside it may undo."""
    quotes: int = 0
    verbatim: bool = False
    link: str = ""
    starts_at: int = 0
    items: int = 0


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open = [_Open("")]
        self._breaks = 0
        self._gap = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, around = {name: value or "" for name, value in attrs}, self._open[-1]
        styles = {
            name: value.lower().partition("!")[0].strip()
            for name, value in styles_in(given.get("style", "")).items()
        }
        opened = _Open(
            tag,
            hidden=around.hidden or "hidden" in given or _hides(styles),
            tiny=bool(_ZERO.fullmatch(styles["font-size"])) if "font-size" in styles else around.tiny,
            quotes=min(around.quotes + (tag == "blockquote"), _MOST_QUOTES),
            verbatim=around.verbatim or tag == "pre" or styles.get("white-space", "").startswith("pre"),
            link=given.get("href", ""),
            starts_at=len(self.pieces),
        )
        self._open.append(opened)
        if not opened.hidden:
            self._break_at(tag)
            if tag == "br":
                self._breaks = min(self._breaks + 1, 2)
            elif tag == "li":
                around.items += 1
                self._write(f"{around.items}." if around.tag == "ol" else "-")
                self._gap = " "
            elif tag in ("td", "th"):
                self._gap = " | "
            elif tag == "img" and given.get("alt", "").strip():
                self._write(f"[{' '.join(given['alt'].split())}]")
        if tag in _EMPTY:
            self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1].tag != tag:
            return
        closed = self._open[-1]
        if closed.link and len(self.pieces) > closed.starts_at:
            label = self.pieces[-1].rstrip("/")
            if closed.link.rstrip("/") not in (label, f"mailto:{label}", f"tel:{label}"):
                self.pieces.append(f" <{closed.link}>")
        if not self._open.pop().hidden:
            self._break_at(tag)

    def handle_data(self, data: str) -> None:
        around, data = self._open[-1], _FILLER.sub("", data)
        if around.hidden or around.tiny:
            return
        if around.verbatim:
            self._write(data.replace("\n", "\n" + "> " * around.quotes))
            return
        if data[:1].isspace():
            self._gap = self._gap or " "
        if words := " ".join(data.split()):
            self._write(words)
            self._gap = " " * data[-1].isspace()

    def _break_at(self, tag: str) -> None:
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else tag in _LINES)

    def _write(self, text: str) -> None:
        quoting = "> " * self._open[-1].quotes
        if not self.pieces:
            self.pieces.append(quoting)
        else:
            self.pieces.append("\n" * self._breaks + quoting if self._breaks else self._gap)
        self.pieces.append(text)
        self._breaks, self._gap = 0, ""


def _hides(styles: dict[str, str]) -> bool:
    clipped = styles.get("overflow") == "hidden"
    sizes = ["opacity", *(("height", "max-height", "width") if clipped else ())]
    return (
        styles.get("display") == "none"
        or styles.get("visibility") == "hidden"
        or any(_ZERO.fullmatch(styles.get(name, "")) for name in sizes)
    )


def text_of(sanitised_html: str) -> str:
    reader = _Reader()
    reader.feed(sanitised_html)
    reader.close()
    return "".join(reader.pieces).strip()
