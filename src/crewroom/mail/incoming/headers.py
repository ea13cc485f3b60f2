"""A block of headers, read in linear time. The standard parser is quadratic on some, and raises on others."""

import binascii
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import groupby
from urllib.parse import unquote_to_bytes

from crewroom.mail.addresses import one_line
from crewroom.mail.incoming import transfer_encodings
from crewroom.mail.incoming.charsets import decoded

MOST_HEADERS = 1_000
BLOCK_LIMIT = 256 * 1024
VALUE_LIMIT = 32 * 1024
_TEXT_LIMIT = 2_000

_FIELD = re.compile(rb"([!-9;-~]{1,200})[ \t]{0,20}:(.*+(?:\n[ \t].*+)*+)\n?")
_BLANK_LINE = re.compile(rb"^\r?\n", re.MULTILINE)
_ENCODED_WORD = re.compile(rb"=\?([^?\s]{1,60})\?([bq])\?([^?]*+)\?=", re.IGNORECASE)
_PARAMETER = re.compile(
    rb'[;\s]([\w-]{1,40})(?:\*(\d{1,3}))?(\*?)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"?|([^;]*+))', re.DOTALL
)
_ADDRESS_TOKEN = re.compile(
    rb'=\?[^?\s@<>]{1,60}\?[bqBQ]\?[^?@<>]*+\?=|"(?:[^"\\]|\\.)*+"|<[^<>]*+>|\([^()]*+\)'
    rb'|[^"<(,;:=\\]++|\\?.',
    re.DOTALL,
)
_ADDRESS = re.compile(r'(?:[^\s"(),:;<>@\[\]\\]{1,200}|"[^"\\<>@]{1,200}")@[\w.-]{1,253}')
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")


@dataclass(frozen=True)
class Headers:
    fields: list[tuple[str, bytes]]
    """In order, with lower-case names and unfolded values."""
    charset: str = ""
    """For bytes past ASCII that are not UTF-8: old programs write headers in the body's charset."""

    def all(self, name: str) -> list[bytes]:
        return [value for each, value in self.fields if each == name]

    def raw(self, name: str) -> bytes:
        return next(iter(self.all(name)), b"")

    def keyword(self, name: str) -> str:
        """Such as the `text/plain` of a Content-Type."""
        return keyword_of(self.raw(name))

    def text(self, name: str) -> str:
        return self._words(self.raw(name))

    def parameter(self, name: str, wanted: str) -> bytes:
        return self._parameter(name, wanted)[0]

    def parameter_text(self, name: str, wanted: str) -> str:
        value, charset = self._parameter(name, wanted)
        return one_line(decoded(value, charset), _TEXT_LIMIT) if charset else self._words(value)

    def _parameter(self, name: str, wanted: str) -> tuple[bytes, str]:
        """Its value and charset. RFC 2231 splits it into numbered pieces, and escapes those with a star."""
        plain, charset = None, b""
        pieces: dict[int, bytes] = {}
        for key, number, escaped, quoted, bare in _PARAMETER.findall(self.raw(name)):
            if key.decode().lower() != wanted:
                continue
            value = re.sub(rb'\\(["\\])', rb"\1", quoted) or bare.strip()
            if escaped and not int(number or 0) and value.count(b"'") >= 2:
                charset, _language, value = value.split(b"'", 2)
            if number or escaped:
                pieces.setdefault(int(number or 0), unquote_to_bytes(value) if escaped else value)
            elif plain is None:
                plain = value
        return b"".join(pieces[each] for each in sorted(pieces)) or plain or b"", charset.decode("latin-1")

    def addresses(self, name: str) -> list[tuple[str, str]]:
        """Each as a name and an address. Names are decoded last, so that none can pose as an address."""
        entries: list[list[bytes]] = [[]]
        for token in _ADDRESS_TOKEN.findall(b",".join(self.all(name))[:VALUE_LIMIT]):
            if token in (b",", b";"):
                entries.append([])
            elif token == b":":
                entries[-1].clear()
            else:
                entries[-1].append(token)
        return [found for entry in entries if (found := self._mailbox(entry))]

    def _mailbox(self, tokens: list[bytes]) -> tuple[str, str] | None:
        angled = [token for token in tokens if token.startswith(b"<") and token.endswith(b">")]
        comments = [token[1:-1] for token in tokens if token.startswith(b"(")]
        rest = [token for token in tokens if not token.startswith((b"<", b"("))]
        if angled:
            address = angled[-1][1:-1].rpartition(b":")[2]
            name = b"".join(
                re.sub(rb"\\(.)", rb"\1", token[1:-1]) if token.startswith(b'"') else token for token in rest
            )
        else:
            address, name = b"".join(rest), b" ".join(comments)
        local, _, domain = self._plain(address).strip().rpartition("@")
        whole = f"{local}@{domain.lower().rstrip('.')}"
        usable = _ADDRESS.fullmatch(whole) and whole.isprintable() and len(whole) <= 254
        return (self._words(name)[:200], whole) if usable else None

    def message_ids(self, name: str) -> list[str]:
        value = self.raw(name).decode("latin-1")
        # Some programs leave the brackets out.
        return _MESSAGE_ID.findall(value) or _MESSAGE_ID.findall(f"<{value}>" if "@" in value else "")

    def date(self) -> datetime | None:
        try:
            written = parsedate_to_datetime(self.text("date")[:100])
            return (written if written.tzinfo else written.replace(tzinfo=UTC)).astimezone(UTC)
        except (ValueError, OverflowError, IndexError):
            return None

    def _words(self, value: bytes) -> str:
        """RFC 2047. Neighbours are joined before they are decoded, as some senders cut a character in two."""
        pieces: list[tuple[bytes, bytes]] = []
        end = 0
        for word in _ENCODED_WORD.finditer(value):
            if (between := value[end : word.start()]).strip():
                pieces.append((b"", between))
            content = (
                transfer_encodings.from_base64(word[3])
                if word[2] in b"bB"
                else binascii.a2b_qp(word[3], header=True)
            )
            pieces.append((word[1].lower().partition(b"*")[0], content))
            end = word.end()
        pieces.append((b"", value[end:]))
        text = []
        for charset, run in groupby(pieces, key=lambda piece: piece[0]):
            content = b"".join(piece for _, piece in run)
            text.append(decoded(content, charset.decode("latin-1")) if charset else self._plain(content))
        return one_line("".join(text), _TEXT_LIMIT)

    def _plain(self, content: bytes) -> str:
        try:
            return content.decode()
        except UnicodeDecodeError:
            return decoded(content, self.charset)


def keyword_of(value: bytes) -> str:
    return re.split(r"[;,(\s]", value.decode("ascii", "replace").lower().strip('"'), maxsplit=1)[0]


def split(whole: bytes | memoryview) -> tuple[Headers, memoryview]:
    """A stray line between headers is skipped. One after the last header starts the body."""
    blank = _BLANK_LINE.search(whole, 0, BLOCK_LIMIT)
    entity = bytes(whole[: blank.start() if blank else BLOCK_LIMIT])
    end = len(entity)
    fields: list[tuple[str, bytes]] = []
    at = after_last = 0
    for _ in range(MOST_HEADERS):
        if field := _FIELD.match(entity, at):
            value = field[2].replace(b"\r", b"").replace(b"\n", b"").replace(b"\0", b"").strip()
            fields.append((field[1].decode().lower(), value[:VALUE_LIMIT]))
            at = after_last = field.end()
        elif blank and at < end and (fields or entity.startswith(b"From ", at)):
            at = entity.index(b"\n", at) + 1
        else:
            break
    return Headers(fields), memoryview(whole)[blank.end() if blank and after_last == end else after_last :]
