"""The server's ports, taken before anything slow starts."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from crewroom.cli.terminal import Problem
from crewroom.kernel.settings import Settings
from crewroom.mail.incoming.smtp_port import SmtpPort, tls_of
from crewroom.system.ports import allow_quick_restart


def listen(host: str, port: int, flag: str = "--port") -> socket.socket:
    if not 0 <= port <= 65535:
        raise Problem(f"There is no port {port}. Choose a {flag} up to 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    except OSError as error:
        raise _problem(host, port, flag, error) from error
    try:
        allow_quick_restart(listener)
        listener.bind((host, port))
        listener.listen(2048)
    except (OSError, TypeError) as error:
        listener.close()
        raise _problem(host, port, flag, error) from error
    return listener


@contextmanager
def listen_for_mail(settings: Settings) -> Iterator[SmtpPort | None]:
    if settings.smtp_port is None:
        yield None
        return
    if settings.smtp_port == settings.port:
        raise Problem(f"The web app has port {settings.port}. Choose another --smtp-port.")
    try:
        tls = tls_of(settings)
    except (OSError, ValueError) as error:
        raise Problem(
            f"The certificate for STARTTLS is not usable ({getattr(error, 'strerror', error)}). Set "
            "CREWROOM_SMTP_CERTIFICATE and CREWROOM_SMTP_KEY to PEM files with no passphrase."
        ) from None
    with listen(settings.host, settings.smtp_port, "--smtp-port") as listener:
        yield SmtpPort(listener, tls)


def _problem(host: str, port: int, flag: str, error: Exception) -> Problem:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return Problem(f"Port {port} is in use by another program. Stop that one, or choose another {flag}.")
    if code == errno.EACCES:
        return Problem(f"This user may not listen on port {port}. Choose another {flag}, above 1023.")
    return Problem(
        f"Cannot listen on {host} ({getattr(error, 'strerror', error)}). "
        "Give --host one of this machine's addresses, such as 127.0.0.1 or 0.0.0.0."
    )
