"""Undoes a part's Content-Transfer-Encoding, keeping what it can of a damaged one."""

import binascii
import re
import string

_NOT_BASE64 = bytes(set(range(256)) - set(f"{string.ascii_letters}{string.digits}+/=".encode()))
_MOST_MENDED = 100_000


def undone(content: memoryview, encoding: str) -> bytes | memoryview:
    if encoding == "base64":
        return from_base64(bytes(content))
    if encoding == "quoted-printable":
        # A relay may add blanks after the sign that joins two lines.
        return binascii.a2b_qp(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", content, count=_MOST_MENDED))
    return content


def from_base64(content: bytes) -> bytes:
    # Some senders pad each line, and the decoder would stop at the first.
    runs = content.translate(None, _NOT_BASE64).split(b"=", _MOST_MENDED)[:_MOST_MENDED]
    return b"".join(
        binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs if run
    )
