"""Where a browser may be sent with a code."""

import re
from typing import Literal
from urllib.parse import urlencode, urlsplit

from crewroom.people.oauth import protocol
from crewroom.wire.addresses import LOOPBACK_NAMES

Destination = Literal["site", "this_computer", "app"]

LONGEST = 1_000

# Only what RFC 3986 allows, so that a browser and this module cannot read different hosts from it.
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/[\w.~:/?\[\]@!$&'()*+,;=%-]*", re.ASCII)
_AUTHORITY = re.compile(r"([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?", re.ASCII)
# A browser or a system acts on these itself, so no app can be waiting behind one.
_NO_APPS = re.compile(
    r"javascript|vbscript|data|blob|file|filesystem|about|view-source|jar|resource|content|intent|res|mhtml"
    r"|wss?|s?ftps?|smb|nfs|afp|ssh|telnet|ldaps?|gopher|mailto|tel|sms|shell|search(-ms)?|edge|devtools"
    r"|(ms|chrome|moz|microsoft|safari|x-apple)(-.*)?"
)


def destination(uri: str) -> Destination | None:
    """None for an address that is never redirected to."""
    if len(uri) > LONGEST or not _URI.fullmatch(uri):
        return None
    try:
        parts = urlsplit(uri)
        if parts.port == 0 or "@" in parts.netloc or _NO_APPS.fullmatch(parts.scheme):
            return None
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return "app"
    if not _AUTHORITY.fullmatch(parts.netloc):
        return None
    if parts.hostname in LOOPBACK_NAMES:
        return "this_computer"
    return "site" if parts.scheme == "https" else None


def comparable(uri: str) -> str:
    """A program takes whichever port is free, so a loopback address is compared without it."""
    if destination(uri) != "this_computer":
        return uri
    authority = urlsplit(uri).netloc
    return uri.replace(authority, re.sub(r":[0-9]+$", "", authority), 1)


def is_listed(uri: str, listed: list[str]) -> bool:
    return destination(uri) is not None and comparable(uri) in map(comparable, listed)


def place(uri: str) -> str:
    """What a person can judge it by. For a web page, that is its origin."""
    parts = urlsplit(uri)
    if destination(uri) == "app":
        return f"{parts.scheme}://{parts.netloc}"
    return protocol.origin(parts.scheme, parts.hostname or "", parts.port)


def with_fields(uri: str, fields: dict[str, str]) -> str:
    return f"{uri}{'&' if '?' in uri else '?'}{urlencode(fields)}"
