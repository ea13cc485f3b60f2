"""Whether the mailbox's own server found a mail to be from its From address (RFC 8601)."""

import re

from crewroom.mail.incoming.headers import Headers

_TOKEN = re.compile(r'\\.|["();]|[^\\"();]+', re.DOTALL)


def only_domain(headers: Headers) -> str | None:
    """The domain of the From address, if there is exactly one."""
    senders = headers.addresses("from")
    if len(headers.all("from")) != 1 or len(senders) != 1:
        return None
    return senders[0][1].rpartition("@")[2]


def is_aligned(signer: str, domain: str) -> bool:
    """A domain speaks for itself and for those under it."""
    return "." in signer and f".{domain}".endswith(f".{signer.lower()}")


def authserv_id(headers: Headers) -> str:
    """Who claims to have written the top Authentication-Results header."""
    words = _clauses(headers)[0]
    return words[0] if words and re.fullmatch(r"[a-z0-9._-]{1,253}", words[0]) else ""


def is_vouched_for(headers: Headers, trusted_id: str) -> bool:
    """Only the top header counts: any below it may have come with the mail."""
    domain = only_domain(headers)
    if not domain or not trusted_id or authserv_id(headers) != trusted_id:
        return False
    for verdict, *words in filter(None, _clauses(headers)[1:]):
        properties = dict(word.partition("=")[::2] for word in reversed(words))
        signer = properties.get("header.d") or properties.get("header.i", "").rpartition("@")[2]
        if verdict == "dkim=pass" and is_aligned(signer, domain):
            return True
        if verdict == "dmarc=pass" and properties.get("header.from") == domain:
            return True
    return False


def _clauses(headers: Headers) -> list[list[str]]:
    """Without comments and quoted text, in which a server repeats what the sender said."""
    kept: list[str] = []
    depth, quoted = 0, False
    for token in _TOKEN.findall(headers.raw("authentication-results").decode("latin-1").lower()):
        if token == '"' and not depth:
            quoted = not quoted
        elif token in "()" and not quoted:
            depth += 1 if token == "(" else -1
            kept.append(" ")
            if depth < 0:
                return [[]]
        elif not depth and not quoted and not token.startswith("\\"):
            kept.append(token)
    return [clause.split() for clause in "".join(kept).split(";")]
