"""The READMEs and the pages of docs/, read as a renderer reads them."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from tests.support.installs import CHECKOUT

ENGLISH, CHINESE = "README.md", "README.zh-CN.md"


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


class Page:
    def __init__(self, name):
        self.name, self.path = name, CHECKOUT / name
        self.text = self.path.read_text("utf-8")
        self._tokens = MarkdownIt().enable("table").parse(self.text)
        self._inline = [child for token in self._tokens for child in token.children or []]

    @property
    def blocks(self):
        fences = [token for token in self._tokens if token.type in ("fence", "code_block")]
        return [Block(self.name, each.map[0] + 1, each.info, each.content) for each in fences]

    def block(self, holding):
        """The one block that has these words."""
        found = [each for each in self.blocks if holding in each.text]
        assert len(found) == 1, f"{self.name} has {len(found)} blocks with {holding!r}"
        return found[0]

    @property
    def spans(self):
        """What is in backticks."""
        return [token.content for token in self._inline if token.type == "code_inline"]

    @property
    def links(self):
        places = (token.attrs.get("href") or token.attrs.get("src") for token in self._inline)
        return [place for place in places if place]

    @property
    def anchors(self):
        """As GitHub makes them of headings."""
        pairs = zip(self._tokens, self._tokens[1:], strict=False)
        titles = (title.children for opening, title in pairs if opening.type == "heading_open")
        words = ("".join(part.content for part in title) for title in titles)
        return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in words}

    @property
    def steps(self):
        """In the numbered list, in order: each name in bold, and each message that starts with a mention."""
        (numbered,) = re.findall(r"(?ms)^1\. .*?\n\n", self.text)
        return [bold or message for bold, message in re.findall(r"\*\*(.+?)\*\*|`(@.+?)`", numbered)]


@cache
def page(name):
    return Page(name)


def pages():
    chapters = sorted(f"docs/{path.name}" for path in (CHECKOUT / "docs").glob("*.md"))
    return [page(name) for name in (ENGLISH, CHINESE, *chapters)]
