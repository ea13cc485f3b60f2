"""Raw bytes as a letter. Nothing is refused for its form."""

import hashlib

from crewroom.mail.incoming import bodies, parts, reports, robots
from crewroom.mail.incoming.headers import Headers
from crewroom.mail.letters import Letter


def read(raw: bytes, envelope_sender: str | None = None) -> tuple[Letter, Headers]:
    """It blocks. The envelope's sender is empty if it was null, and None if it is not known."""
    root = parts.tree(raw)
    headers, body = root.headers, bodies.body_of(root)
    named = [*headers.addresses("from"), *headers.addresses("sender")]
    name, sender = named[0] if named else (headers.text("from"), envelope_sender or _return_path(headers))
    letter = Letter(
        sender=sender,
        sender_name=name,
        digest=_digest(headers, body),
        to=_addresses(headers, "to"),
        cc=_addresses(headers, "cc"),
        reply_to=next(iter(_addresses(headers, "reply-to")), None),
        subject=headers.text("subject"),
        text=body.text,
        html=body.html or None,
        attachments=tuple(body.attachments),
        message_id=next(iter(headers.message_ids("message-id")), None),
        in_reply_to=reports.about(root) or next(iter(headers.message_ids("in-reply-to")), None),
        references=tuple(headers.message_ids("references")),
        date=headers.date(),
        robot=robots.mark_of(headers, envelope_sender),
        undelivered=reports.undelivered(root),
    )
    return letter, headers


def _addresses(headers: Headers, name: str) -> tuple[str, ...]:
    return tuple(address for _, address in headers.addresses(name))


def _return_path(headers: Headers) -> str:
    return next(iter(_addresses(headers, "return-path")), "")


def _digest(headers: Headers, body: bodies.Body) -> str:
    """It leaves out the headers that each server on the way adds."""
    said = [
        headers.raw(name) for name in ("from", "to", "cc", "date", "subject", "message-id", "in-reply-to")
    ]
    pieces = [*said, body.text.encode(), *(each.content for each in body.attachments)]
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()
