"""The port on which mail is taken in. It is opened before the server loads, so a mistake shows at once."""

import socket
import ssl
from dataclasses import dataclass

from crewroom.kernel.settings import Settings


@dataclass(frozen=True)
class SmtpPort:
    listener: socket.socket
    tls: ssl.SSLContext | None


def tls_of(settings: Settings) -> ssl.SSLContext | None:
    if settings.smtp_certificate is None:
        if settings.smtp_key:
            raise ValueError("there is a key and no certificate")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    # With no password, OpenSSL would ask the terminal for one.
    context.load_cert_chain(settings.smtp_certificate, settings.smtp_key, password="")
    return context
