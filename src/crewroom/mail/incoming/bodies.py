"""What a mail client would show of a tree of parts: the text, the HTML and the attachments."""

import mimetypes
import re
from dataclasses import dataclass, field
from html import escape

from crewroom.mail.incoming import flowed, html_process
from crewroom.mail.incoming.charsets import decoded
from crewroom.mail.incoming.parts import Part
from crewroom.mail.letters import Enclosure

TEXT_LIMIT = 1_000_000
"""In bytes, for all the plain text of one mail. A part that passes it is attached whole."""
HTML_LIMIT = 5_000_000
"""Likewise, for all its HTML."""
_NAME_LIMIT = 120
_READ_AS_TEXT = {
    "text/plain",
    "text/rfc822-headers",
    "message/delivery-status",
    "message/disposition-notification",
}
_META_CHARSET = re.compile(rb"<meta[^>]{0,200}charset\s?=\s?[\"']?([\w-]{1,40})", re.IGNORECASE)
_MEDIA_TYPES = mimetypes.MimeTypes()


@dataclass(frozen=True)
class Body:
    text: str
    html: str
    """Sanitised. Empty if the mail is plain text."""
    attachments: list[Enclosure]


@dataclass
class _Passage:
    plain: str = ""
    html: str = ""


@dataclass
class _Gatherer:
    attachments: list[Enclosure] = field(default_factory=list)
    bytes_left: dict[str, int] = field(default_factory=lambda: {"text": TEXT_LIMIT, "html": HTML_LIMIT})

    def passages(self, part: Part) -> list[_Passage]:
        if part.is_enclosed_mail:
            return self._forwarded(part)
        if part.media_type == "multipart/alternative":
            return self._alternatives(part)
        if part.children:
            return [each for child in part.children for each in self.passages(child)]
        if part.name or part.headers.keyword("content-disposition") == "attachment":
            self._attach(part)
        elif part.media_type == "text/html":
            named = _META_CHARSET.search(part.content, 0, 4_096)
            charset = part.charset or (named[1].decode() if named else "")
            return [_Passage(html=decoded(self._within_limit(part, "html"), charset))]
        elif part.media_type in _READ_AS_TEXT:
            return [_Passage(plain=self._plain(part))]
        else:
            self._attach(part)
        return []

    def _alternatives(self, part: Part) -> list[_Passage]:
        """The last of each kind is the one that its sender prefers."""
        chosen = _Passage()
        for child in part.children:
            passages = self.passages(child)
            if html := "".join(each.html for each in passages):
                chosen.html = html
            if plain := "\n\n".join(each.plain for each in passages if each.plain):
                chosen.plain = plain
        return [chosen]

    def _forwarded(self, part: Part) -> list[_Passage]:
        (inner,) = part.children
        # Each level of forwarding holds all those within it, so only the outermost is kept as a file.
        if part.content:
            self._attach(part, part.name or f"{inner.headers.text('subject') or 'forwarded'}.eml")
        for each in inner.walk():
            if each.is_enclosed_mail:
                each.content = b""
        lines = [
            f"{name}: {value[:500]}"
            for name in ("From", "Date", "Subject", "To", "Cc")
            if (value := inner.headers.text(name.lower()))
        ]
        return [_Passage("\n".join(["---------- Forwarded mail ----------", *lines])), *self.passages(inner)]

    def _within_limit(self, part: Part, kind: str) -> bytes:
        content = bytes(part.content[: self.bytes_left[kind]])
        self.bytes_left[kind] -= len(content)
        if len(content) < len(part.content):
            self._attach(part, f"whole-{kind}.txt")
        return content

    def _plain(self, part: Part) -> str:
        text = (
            decoded(self._within_limit(part, "text"), part.charset).replace("\r\n", "\n").replace("\r", "\n")
        )
        if part.headers.parameter("content-type", "format").lower() == b"flowed":
            delete_space = part.headers.parameter("content-type", "delsp").lower() == b"yes"
            text = flowed.unwrapped(text, delete_space=delete_space)
        return text.rstrip().lstrip("\n")

    def _attach(self, part: Part, name: str = "") -> None:
        content_id = part.headers.text("content-id").strip("<>")[:200] or None
        self.attachments.append(
            Enclosure(_file_name(name or part.name, part.media_type), bytes(part.content), content_id)
        )


def _file_name(given: str, media_type: str) -> str:
    """With no folder, and with an ending, by which its type is known from here on."""
    name = re.split(r"[/\\]", given)[-1].strip(". ") or "attachment"
    stem, dot, ending = name.rpartition(".")
    if not dot or len(ending) > 20:
        known = None if media_type == "application/octet-stream" else _MEDIA_TYPES.guess_extension(media_type)
        return name[:_NAME_LIMIT] + (
            known or {"text/calendar": ".ics", "image/webp": ".webp"}.get(media_type, "")
        )
    return f"{stem[:_NAME_LIMIT]}.{ending}"


def body_of(root: Part) -> Body:
    gatherer = _Gatherer()
    passages = gatherer.passages(root)
    rich = [each for each in passages if each.html]
    for passage, (html, text) in zip(rich, html_process.read([each.html for each in rich]), strict=True):
        passage.html, passage.plain = html, passage.plain or text[:TEXT_LIMIT]
    shown = [
        each.html or f'<div style="white-space:pre-wrap">{escape(each.plain)}</div>'
        for each in passages
        if each.html or each.plain
    ]
    return Body(
        "\n\n".join(each.plain for each in passages if each.plain),
        "<br>".join(shown) if any(each.html for each in passages) else "",
        gatherer.attachments,
    )
