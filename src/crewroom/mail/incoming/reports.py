"""What a delivery report says (RFC 3464): which mail it is about, and whom that did not reach."""

import re

from crewroom.mail.incoming import headers
from crewroom.mail.incoming.parts import Part

_STATUSES = ("message/delivery-status", "message/global-delivery-status")
_RETURNED = ("message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers")
_STATUS_LIMIT = 64 * 1024
_MOST_RECIPIENTS = 100


def about(root: Part) -> str | None:
    """The Message-ID of the mail that it returns. Many servers name it nowhere else."""
    if root.media_type == "multipart/report":
        for part in root.children:
            if part.media_type in _RETURNED:
                return next(iter(headers.split(part.content)[0].message_ids("message-id")), None)
    return None


def undelivered(root: Part) -> dict[str, str]:
    """Each address for which a server gave up, with its words. A mail that is only delayed has none."""
    status = next((part.content for part in root.children if part.media_type in _STATUSES), b"")
    failed = {}
    for block in re.split(rb"\n\r?\n", bytes(status[:_STATUS_LIMIT]))[: _MOST_RECIPIENTS + 1]:
        fields, _ = headers.split(block)
        if fields.keyword("action") == "failed":
            words = _without_type(fields.text("diagnostic-code")) or fields.text("status")
            for name in ("original-recipient", "final-recipient"):
                if address := _without_type(fields.text(name)).strip("<>"):
                    failed[address] = words
    return failed


def _without_type(value: str) -> str:
    return value.split(";", 1)[-1].strip()
