"""The world outside the demo: a customer who writes in, and a mail server that sends nothing on."""

import smtplib
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from crewroom.cli.scripted_model import Say

SUBJECT = "Can we add a tip?"
REPLY = Say(
    "Tips are being built now. A person reads this before it leaves.",
    "Hello Ann,\n\nYes: version 1.0 adds a tip as a percentage, and prints a receipt with the total. "
    "It comes out this week.\n\nScout, for tipjar",
)
_QUESTION = (
    "Hello,\n\nOur supper club splits its bills with tipjar. Is there a way to add a tip first?\n\nAnn"
)


def write_in(smtp_port: int) -> None:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Ann Lee <ann@example.com>", "scout@demo.localhost", SUBJECT
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.com")
    mail.set_content(_QUESTION)
    with smtplib.SMTP("127.0.0.1", smtp_port, "example.com") as server:
        server.send_message(mail)


@contextmanager
def dead_end() -> Iterator[str]:
    """Its URL."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Agreeing) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"smtp://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


class _Agreeing(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.wfile.write(b"220 demo\r\n")
        for line in self.rfile:
            if line.upper() == b"DATA\r\n":
                self.wfile.write(b"354 Go on\r\n")
                while self.rfile.readline() not in (b".\r\n", b""):
                    pass
            self.wfile.write(b"221 Bye\r\n" if line.upper() == b"QUIT\r\n" else b"250 OK\r\n")
