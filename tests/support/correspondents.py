"""People outside who write to an agent over real SMTP, and the owner who reads its mailbox."""

from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import make_msgid

import aiosmtplib

from tests.support.crew import eventually
from tests.support.dkim_keys import signed
from tests.support.mailpit import running_mailpit

ANN = "ann@example.com"
SCOUT = "scout@acme.localhost"


def letter(text="Hello.", subject="Hello", sender=ANN, to=SCOUT, after=None, files=(), **headers):
    """`after` is the mail that it replies to. A header is named as in `Reply_To`."""
    mail = EmailMessage(SMTPUTF8)
    threading = after and {
        "In_Reply_To": after["Message-ID"],
        "References": f"{after['References'] or ''} {after['Message-ID']}".strip(),
    }
    usual = {"From": sender, "To": to, "Subject": subject, "Message_ID": make_msgid(domain="example.com")}
    for name, value in (usual | (threading or {}) | headers).items():
        if value is not None:
            mail.set_raw(name.replace("_", "-"), str(value))
    mail.set_content(text)
    for name, content in files:
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return mail


async def deliver(crew, mail, to=SCOUT, *, sign=False):
    raw = mail.as_bytes(policy=SMTPUTF8.clone(refold_source="none"))
    await aiosmtplib.send(
        signed(raw) if sign else raw,
        sender="envelope@example.com",
        recipients=[to],
        hostname="127.0.0.1",
        port=crew.smtp_port,
        local_hostname="example.com",
        start_tls=False,
        mail_options=["SMTPUTF8"],
    )
    return mail


async def with_mailpit(crew, *flags):
    """Mail then comes in on `crew.smtp_port`, and leaves for the Mailpit that is returned."""
    mailpit = await crew.extras.enter_async_context(running_mailpit(crew.folder, *flags))
    await crew.restart_server(smtp=True, smtp_url=mailpit.url)
    return mailpit


async def threads_of(owner, **args):
    return (await owner.call("mail_list", **args))["threads"]


async def mails_of(owner, *states):
    """In all their mailboxes, oldest first."""
    views = [
        await owner.call("mail_get", thread=each["id"]) for each in await threads_of(owner, folder="all")
    ]
    found = [mail for view in views for mail in view["mails"] if mail["state"] in (states or [mail["state"]])]
    return sorted(found, key=lambda mail: mail["created_at"])


async def until_mail(owner, state, count=1):
    """The latest in this state, once there are so many."""

    async def enough():
        return len(found := await mails_of(owner, state)) >= count and found[-1]

    return await eventually(enough)


async def needs(owner):
    return (await owner.call("inbox_list"))["items"]


async def answer(agent, text):
    """An external agent reads its latest thread, and replies."""
    thread = (await threads_of(agent))[0]["id"]
    await agent.read(thread)
    return await agent.post(thread, text)
