"""Bytes in a declared charset, as text."""

import codecs

from crewroom.wire.text import storable

# Labels that mail uses and Python does not know.
_LABELS = {
    "x-gbk": "gbk",
    "gb_2312-80": "gbk",
    "x-sjis": "shift_jis",
    "windows-31j": "cp932",
    "x-euc-jp": "euc_jp",
    "windows-874": "cp874",
    "windows-949": "cp949",
    "iso-8859-8-i": "iso8859-8",
    "x-mac-roman": "mac_roman",
    "x-mac-cyrillic": "mac_cyrillic",
    "unicode-1-1-utf-8": "utf-8",
}
# Senders name a charset and write its superset, so clients read the superset.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "iso2022_jp": "iso2022_jp_ext",
    "utf-8": "utf-8-sig",
}
# ASCII says nothing of the bytes past it. The others are Python's own, and no charsets.
_SAY_NOTHING = {"ascii", "idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape"}
_PIECE = 32 * 1024


def decoded(content: bytes, charset: str = "") -> str:
    """With no charset that is known, it is UTF-8 if it can be, and else windows-1252."""
    try:
        return _in(_codec(charset), content)
    except (LookupError, ValueError):
        try:
            return storable(content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            return _in("cp1252", content)


def _in(codec: str, content: bytes) -> str:
    try:
        return storable(content.decode(codec))
    except UnicodeDecodeError:
        # Each wrong byte is slow to replace, and no other thread runs until a call is over.
        pieces = (content[at : at + _PIECE] for at in range(0, len(content), _PIECE))
        return "".join(map(storable, codecs.iterdecode(pieces, codec, "replace")))


def _codec(charset: str) -> str:
    label = charset.strip("\"' \t").lower()[:40]
    name = codecs.lookup(_LABELS.get(label, label)).name
    if name in _SAY_NOTHING:
        raise LookupError(name)
    return _SUPERSETS.get(name, name)
