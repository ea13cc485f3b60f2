"""A mail's tree of MIME parts."""

import re
from dataclasses import dataclass, field, replace

from crewroom.mail.incoming import headers, transfer_encodings
from crewroom.mail.incoming.headers import Headers

MOST_PARTS = 200
MOST_DEPTH = 12
ALL_HEADERS_LIMIT = 2 * headers.BLOCK_LIMIT

_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,40}/[a-z0-9.+_-]{1,100}")
_FIRST_DELIMITER = re.compile(rb"^--([!-~]{1,200})[ \t\r]*+\ncontent-", re.MULTILINE | re.IGNORECASE)
_LEVELS_OF_AN_ENCODING = 4
_ENCLOSED = ("message/rfc822", "message/global")


@dataclass
class Part:
    headers: Headers
    media_type: str
    content: bytes | memoryview = b""
    """Empty for a multipart. A view, or else each level of nesting would copy all that it holds."""
    children: list["Part"] = field(default_factory=list)

    @property
    def charset(self) -> str:
        return self.headers.parameter("content-type", "charset").decode("latin-1")

    @property
    def name(self) -> str:
        given = self.headers.parameter_text
        return given("content-disposition", "filename") or given("content-type", "name")

    @property
    def is_enclosed_mail(self) -> bool:
        return self.media_type in _ENCLOSED

    def walk(self) -> list["Part"]:
        return [self, *(each for child in self.children for each in child.walk())]


def tree(raw: bytes) -> Part:
    """What lies past a limit stays whole, as one part that is not looked into."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    root = _Splitter().part(raw.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n"), 0, "text/plain")
    charset = next((each.charset for each in root.walk() if each.charset), "")
    for each in root.walk():
        each.headers = replace(each.headers, charset=each.charset or charset)
    return root


def _unread(content: bytes | memoryview) -> Part:
    named = Headers([("content-disposition", b"attachment; filename=unread-parts.txt")])
    return Part(named, "application/octet-stream", content)


class _Splitter:
    def __init__(self) -> None:
        self._parts_left = MOST_PARTS
        self._header_bytes_left = ALL_HEADERS_LIMIT

    def part(self, entity: bytes | memoryview, depth: int, default_type: str) -> Part:
        if depth > MOST_DEPTH:
            return _unread(entity)
        head, body = headers.split(entity)
        self._header_bytes_left -= len(entity) - len(body)
        declared = head.keyword("content-type")
        part = Part(head, declared if _MEDIA_TYPE.fullmatch(declared) else default_type)
        if part.media_type.startswith("multipart/"):
            part.children = self._children(part, body, depth + 1)
            if part.children:
                return part
            part.media_type = "text/plain"
        part.content = transfer_encodings.undone(body, head.keyword("content-transfer-encoding"))
        if part.is_enclosed_mail:
            # To undo an encoding is a pass over all that lies within, so it counts as several levels.
            levels = _LEVELS_OF_AN_ENCODING if isinstance(part.content, bytes) else 1
            part.children = [self.part(part.content, depth + levels, "text/plain")]
        return part

    def _children(self, parent: Part, body: memoryview, depth: int) -> list[Part]:
        boundary = parent.headers.parameter("content-type", "boundary")[:200]
        if not boundary or not re.search(re.escape(b"--" + boundary), body):
            if not (guessed := _FIRST_DELIMITER.search(body, 0, 64 * 1024)):
                return []
            boundary = guessed[1]
        default_type = "message/rfc822" if parent.media_type == "multipart/digest" else "text/plain"
        delimiter = rb"--%s(--)?[ \t\r]*+(?=\n|\Z)" % re.escape(boundary)
        first = re.match(delimiter, body)
        delimiters = re.finditer(rb"\n" + delimiter, body)
        children: list[Part] = []
        opening = first or next(delimiters, None)
        while opening and not opening[1]:
            if self._parts_left <= 0 or self._header_bytes_left <= 0:
                return [*children, _unread(body[opening.start() :])]
            self._parts_left -= 1
            closing = next(delimiters, None)
            entity = body[opening.end() + 1 : closing.start() if closing else None]
            children.append(
                self.part(entity[:-1] if bytes(entity[-1:]) == b"\r" else entity, depth, default_type)
            )
            opening = closing
        return children
