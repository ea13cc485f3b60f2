"""Whether a DKIM signature shows that a mail is from its From address, and was meant for its recipient."""

import asyncio
import logging
import re
from contextlib import suppress

import dkim
import dns.asyncresolver
import dns.exception
from dkim.util import InvalidTagValueList, parse_tag_value

from crewroom.kernel.calls import Node
from crewroom.mail import addresses
from crewroom.mail.incoming.headers import Headers
from crewroom.mail.incoming.threads import Threads
from crewroom.mail.incoming.vouching import is_aligned, only_domain

# The verifier's time grows faster than each of these, and it holds the interpreter meanwhile.
_MOST_SIGNATURES = 3
_SIGNATURE_LIMIT = 4_000
_KEY_LIMIT = 1_200
_MOST_LINES = 1_000_000
_LONG_BLANK = re.compile(rb"\s{40}")
# If unsigned, one of these could be added to a signed mail, and change what it asks or who is answered.
_MUST_BE_SIGNED = ("from", "subject", "reply-to")

_quiet = logging.Logger(__name__, logging.CRITICAL)


class KeyFinder:
    """All of a node's questions to DNS about senders' keys."""

    def __init__(self, _node: Node) -> None:
        self.resolver: dns.asyncresolver.Resolver | None = None
        self.patience = 5.0

    async def key(self, name: str) -> bytes | None:
        try:
            self.resolver = self.resolver or await asyncio.to_thread(dns.asyncresolver.Resolver)
            answer = await self.resolver.resolve(name, "TXT", lifetime=self.patience)
        except (dns.exception.DNSException, OSError, UnicodeError):
            return None
        record = b"".join(answer[0].strings)
        return record if len(record) <= _KEY_LIMIT else None


async def proven_for(node: Node, raw: bytes, headers: Headers, recipients: set[str]) -> set[str]:
    """Those of the recipients that a good signature names. Any other may have been sent a copy by a thief."""
    domain = only_domain(headers)
    signatures = [
        (index, tags)
        for index, value in enumerate(headers.all("dkim-signature"))
        if domain and (tags := _tags(value)) and _would_prove(tags, headers, domain)
    ]
    proven: set[str] = set()
    for index, tags in signatures[:_MOST_SIGNATURES]:
        named = {
            _mailbox(address)
            for name in {"to", "cc"} & _covered(tags)
            if len(headers.all(name)) == 1
            for _, address in headers.addresses(name)
        }
        if not (gained := {each for each in recipients if _mailbox(each) in named} - proven):
            continue
        name = f"{tags[b's'].decode('latin-1')}._domainkey.{tags[b'd'].decode('latin-1')}."
        key = await node.part(KeyFinder).key(name)
        if key is None:
            continue
        if await node.part(Threads).read(_verifies, raw, index, tags, key):
            proven |= gained
    return proven


def _mailbox(address: str) -> str:
    local, _, domain = addresses.key(address).rpartition("@")
    return f"{local.partition('+')[0]}@{domain}"


def _tags(value: bytes) -> dict[bytes, bytes]:
    if len(value) <= _SIGNATURE_LIMIT and not _LONG_BLANK.search(value):
        with suppress(InvalidTagValueList):
            return dict(parse_tag_value(value))
    return {}


def _covered(tags: dict[bytes, bytes]) -> set[str]:
    return {name.strip() for name in tags.get(b"h", b"").decode("latin-1").lower().split(":")}


def _would_prove(tags: dict[bytes, bytes], headers: Headers, domain: str) -> bool:
    return (
        tags.get(b"a") == b"rsa-sha256"
        and b"s" in tags
        # With a length, anyone may add to the body.
        and b"l" not in tags
        and is_aligned(tags.get(b"d", b"").decode("latin-1"), domain)
        and all(len(headers.all(name)) <= (name in _covered(tags)) for name in _MUST_BE_SIGNED)
        and len(headers.all("content-type")) <= 1
    )


def _verifies(raw: bytes, index: int, tags: dict[bytes, bytes], key: bytes) -> bool:
    head, body = [*re.split(rb"(?<=\n)\r?\n", raw, maxsplit=1), b""][:2]
    if len(head) > 2**17 or head.count(b"\n") > 2_000 or body.count(b"\n") > _MOST_LINES:
        return False
    try:
        verifier = dkim.DKIM(head, logger=_quiet)
        written = [value for name, value in verifier.headers if name.lower() == b"dkim-signature"][index]
        # It must be the very signature that was judged above, whatever the two parsers make of the headers.
        if _tags(re.sub(rb"\r?\n", b"", written).strip()) != tags or _LONG_BLANK.search(written):
            return False
        verifier.body = body.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        if tags.get(b"c", b"").endswith(b"/relaxed"):
            # It would do this too, but only after a step that is quadratic in a run of blanks.
            verifier.body = re.sub(rb"[ \t]{2,}", b" ", verifier.body)
        return bool(verifier.verify(index, dnsfunc=lambda _name, timeout: key))
    except Exception:  # A malformed signature or key raises errors that share no base class.
        return False
