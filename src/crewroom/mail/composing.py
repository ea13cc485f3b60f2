"""An outgoing mail as it goes on the wire."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

from crewroom.kernel.files import File
from crewroom.mail import addresses
from crewroom.mail.shapes import Mail, MailProblem

_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")
_MOST_ANCESTORS = 20


@dataclass(frozen=True, slots=True)
class Parcel:
    mail: Mail
    sender: str
    reply_to: str | None
    recipients: list[str]
    """Those whom it has still to reach."""
    files: list[tuple[File, bytes]]


@dataclass(frozen=True, slots=True)
class Handover:
    """What one try came to. A recipient who is neither delivered to nor refused is still owed the mail."""

    delivered: list[str]
    refused: dict[str, str]
    problem: MailProblem | None = None
    is_final: bool = False
    """Trying again would not help."""


def header_text(text: str) -> str:
    # What follows "=?" would be decoded, and could hold a newline.
    return addresses.one_line(text).replace("=?", "= ?")


def on_the_wire(address: str) -> str:
    local, _, domain = address.rpartition("@")
    return f"{local}@{addresses.ascii_domain(domain.lower())}"


def threading_and_marks(mail: Mail) -> dict[str, str]:
    """What an agent wrote is marked as RFC 3834 asks, so that no robot answers it, nor any Crewroom."""
    # Some services replace the Message-ID. A reply repeats References, and so still finds its thread.
    headers = {"References": mail.message_id or ""}
    if ancestors := [*mail.ancestors]:
        del ancestors[1 : 1 - _MOST_ANCESTORS]
        headers |= {"In-Reply-To": ancestors[-1], "References": " ".join(ancestors)}
    if mail.author == mail.agent:
        headers["Auto-Submitted"] = "auto-replied" if mail.answers else "auto-generated"
        headers["X-Auto-Response-Suppress"] = "All"
    return headers


def as_mime(parcel: Parcel) -> bytes:
    mail, message = parcel.mail, EmailMessage(_POLICY)
    everyone = {
        "To": [*map(on_the_wire, mail.to)],
        "Cc": [*map(on_the_wire, mail.cc)],
        "Reply-To": [on_the_wire(parcel.reply_to)] if parcel.reply_to else [],
    }
    sender = on_the_wire(parcel.sender)
    message["From"] = _named(sender, header_text(mail.sender_name))
    for name, some in everyone.items():
        if some:
            message[name] = [*map(_named, some)]
    message["Subject"] = header_text(mail.subject)
    message["Date"] = format_datetime(datetime.now(UTC))
    # As they are, since Python would encode a long Message-ID, and no thread would then be found by it.
    for name, value in ({"Message-ID": mail.message_id or ""} | threading_and_marks(mail)).items():
        message.set_raw(name, value.replace(" ", "\r\n "))
    message.set_content(mail.text)
    for file, content in parcel.files:
        kind, _, subtype = file.media_type.partition("/")
        if kind in ("message", "multipart"):
            kind, subtype = "application", "octet-stream"
        message.add_attachment(content, maintype=kind, subtype=subtype, filename=header_text(file.name))
    return message.as_bytes(policy=_POLICY.clone(utf8=needs_utf8(parcel)))


def needs_utf8(parcel: Parcel) -> bool:
    everyone = [parcel.sender, parcel.reply_to or "", *parcel.mail.to, *parcel.mail.cc]
    return not all(on_the_wire(each).isascii() for each in everyone)


def _named(address: str, name: str = "") -> Address:
    local, _, domain = address.rpartition("@")
    return Address(name, local, domain)
