"""Raw mails, ways to hand them in, and what a mailbox then holds."""

import asyncio
import hmac
import smtplib
import time
from urllib.parse import quote

from crewroom.kernel.ids import new_id

SCOUT = "scout@acme.localhost"


def raw_mail(subject="Hello", text="Are you there?", **headers):
    """`reply_to="x"` is the header Reply-To, and `sender` is From. A header that is None is left out."""
    fields = {
        "from": headers.pop("sender", "Ann <ann@example.com>"),
        "to": SCOUT,
        "subject": subject,
        "message_id": f"<{new_id('test')}@example.com>",
        **headers,
    }
    lines = [
        f"{name.replace('_', '-').title()}: {value}" for name, value in fields.items() if value is not None
    ]
    return "\r\n".join([*lines, "", text, ""]).encode()


async def over_smtp(port, talk):
    """Runs `talk` with a client that has said hello, and returns its result."""

    def connected():
        with smtplib.SMTP("127.0.0.1", port, "client.invalid", timeout=90) as client:
            client.ehlo()
            return talk(client)

    return await asyncio.to_thread(connected)


async def send(crew, raw, to=SCOUT, sender="ann@example.com"):
    """To a server that was started with `smtp=True`."""
    return await over_smtp(crew.smtp_port, lambda client: client.sendmail(sender, to, raw))


def signed_headers(secret, raw, to=SCOUT, age=0):
    timestamp, recipient = str(int(time.time()) - age), quote(to)
    signature = hmac.new(secret.encode(), f"{timestamp}\n{recipient}\n\n".encode() + raw, "sha256")
    return {
        "crewroom-timestamp": timestamp,
        "crewroom-recipient": recipient,
        "crewroom-signature": signature.hexdigest(),
    }


async def received(owner, agent="scout"):
    """The mails that the agent has been sent, oldest first."""
    threads = (await owner.call("mail_list", agent=agent, folder="all", limit=200))["threads"]
    mails = [mail for each in threads for mail in (await owner.call("mail_get", thread=each["id"]))["mails"]]
    return sorted(
        (mail for mail in mails if mail["state"] == "received"), key=lambda mail: mail["created_at"]
    )


async def subjects(owner, agent="scout"):
    return [mail["subject"] for mail in await received(owner, agent)]
