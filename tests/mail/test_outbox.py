"""How mail leaves, and what its owner sees when it does not."""

import asyncio
import base64
import json
import socket
from functools import partial

import pytest
from aiosmtpd.smtp import SMTP

from tests.support.certificates import self_signed
from tests.support.clock import let_pass
from tests.support.correspondents import (
    ANN,
    SCOUT,
    answer,
    deliver,
    letter,
    mails_of,
    needs,
    until_mail,
    with_mailpit,
)
from tests.support.crew import eventually
from tests.support.incoming_mail import raw_mail, send
from tests.support.mailpit import running_mailpit, text_of
from tests.support.marks import full


async def on_loopback(crew, start):
    listener = socket.create_server(("127.0.0.1", 0))
    crew.extras.callback((await start(sock=listener)).close)
    return listener.getsockname()[1]


async def owner_of_scout(crew):
    maya = await crew.person("maya")
    return maya, await crew.external(maya, "scout", autonomy="full")


async def hurried(maya, until):
    """Skips the waits between tries."""

    async def reached():
        await let_pass(maya, hours=4)
        return await until()

    return await eventually(reached)


class Choosy:
    """Answers each recipient as it is told to."""

    def __init__(self, **answers):
        self.answers, self.taken = answers, []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self.answers.get(address.partition("@")[0]):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.taken.append((envelope.mail_from, envelope.rcpt_tos))
        return "250 OK"

    async def url(self, crew):
        loop = asyncio.get_running_loop()
        port = await on_loopback(crew, partial(loop.create_server, partial(SMTP, self, hostname="choosy")))
        return f"smtp://127.0.0.1:{port}"


async def test_a_mail_with_no_way_out_says_so_and_outlasts_an_outage_and_restarts(crew):
    maya, scout = await owner_of_scout(crew)
    await scout.call("mail_send", to=[ANN], subject="Hi", text="Hello.")
    await until_mail(maya, "failed")
    (item,) = await needs(maya)
    assert (item["kind"], item["code"]) == ("mail_failed", "no_way_out")

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        await crew.restart_server(smtp_url=f"smtp://127.0.0.1:{closed.getsockname()[1]}")
        await maya.call("mail_retry", **item["actions"][0]["args"])
        assert await needs(maya) == []
        (item,) = await hurried(maya, lambda: needs(maya))
    assert item["code"] == "unreachable" and "is delayed" in item["title"]

    mailpit = await with_mailpit(crew)
    await hurried(maya, lambda: mails_of(maya, "sent"))
    assert [text_of(each) for each in await mailpit.mails()] == ["Hello."] and await needs(maya) == []


async def test_each_recipient_gets_it_once_whoever_else_is_refused_or_put_off(crew):
    server = Choosy(gone="550 No such user", busy="451 Greylisted")
    await crew.restart_server(smtp_url=await server.url(crew))
    maya = await crew.person("maya")
    helper = await crew.external(maya, "小助手", autonomy="full")
    await helper.call("mail_send", to=[ANN, "gone@example.com"], cc=["busy@example.com", ANN], text="Hello.")

    async def put_off():
        return [mail for mail in await mails_of(maya, "queued") if mail["problem"]]

    assert "451 Greylisted" in (await eventually(put_off))[0]["problem"]["message"]
    del server.answers["busy"]
    (mail,) = await hurried(maya, lambda: mails_of(maya, "failed"))
    assert mail["refused"] == {"gone@example.com": "550 No such user"}
    assert "gone@example.com (550 No such user)" in (await needs(maya))[0]["reason"]
    assert (await maya.refused("mail_edit", mail=mail["id"], version=1, text="x")).reason == "not_a_draft"

    server.answers.clear()
    await maya.call("mail_retry", mail=mail["id"])
    await until_mail(maya, "sent")
    # That server takes no other script.
    sender = f"{'小助手'.encode('idna').decode()}@acme.localhost"
    assert server.taken == [(sender, [each]) for each in (ANN, "busy@example.com", "gone@example.com")]

    await helper.call("mail_send", to=["安@example.com"], text="Hello.")
    mail = await until_mail(maya, "failed")
    mail = await maya.call("mail_edit", mail=mail["id"], version=1, to=["an@例子.example"])
    await maya.call("mail_approve", mail=mail["id"], version=mail["version"])
    await until_mail(maya, "sent", 2)
    assert server.taken[-1][1] == ["an@" + "例子.example".encode("idna").decode()]


@pytest.mark.parametrize("scheme", ["smtp", full("smtps")])
async def test_a_password_goes_over_tls_to_a_server_that_proves_who_it_is(crew, monkeypatch, scheme):
    certificate, key = self_signed(crew.folder)
    (passwords := crew.folder / "passwords").write_text("crew:dummy@pass\n")
    flags = ["--smtp-tls-cert", certificate, "--smtp-tls-key", key, "--smtp-auth-file", passwords]
    required = "--smtp-require-starttls" if scheme == "smtp" else "--smtp-require-tls"
    mailpit = await crew.extras.enter_async_context(running_mailpit(crew.folder, *flags, required))
    await crew.restart_server(smtp_url=f"{scheme}://crew:wrong-one@127.0.0.1:{mailpit.port}")
    maya, scout = await owner_of_scout(crew)
    await scout.call("mail_send", to=[ANN], text="Hello.")

    async def problem():
        return (await mails_of(maya))[0]["problem"]

    assert "certificate" in (await eventually(problem))["message"]
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    (mail,) = await hurried(maya, lambda: mails_of(maya, "failed"))
    assert mail["problem"]["code"] == "sign_in" and "wrong-one" not in json.dumps(mail)

    await crew.restart_server(smtp_url=f"{scheme}://crew:dummy%40pass@127.0.0.1:{mailpit.port}")
    await maya.call("mail_retry", mail=mail["id"])
    assert text_of((await mailpit.until())[0]) == "Hello."


async def test_no_header_takes_a_newline_from_anyones_text(crew):
    mailpit = await with_mailpit(crew)
    maya, scout = await owner_of_scout(crew)
    encoded = "=?utf-8?q?a=0D=0AX-Evil:_1?="
    await maya.call("agent_update", agent="scout", name=f'S", <eve@example.org> {encoded}')
    file = await maya.upload(f'"; {encoded}.eml', b"X-Evil: 1")
    breaks = "".join(f"a{each}X-Evil: 1" for each in ["\r\n", *"\r\n\v\f\x1c\x85\u2028\u2029"])
    for subject in (breaks, encoded, "长" * 300):
        await maya.call(
            "mail_write", agent="scout", to=[ANN], subject=subject, text="a\n.\nb", attachments=[file["id"]]
        )
    long_id = f"<{'x' * 200}@example.com>"
    await deliver(crew, letter(subject=encoded, Message_ID=long_id, References="<a@b> junk <a\x0bb@c>"))
    await answer(scout, "Hello.")

    for mail in await mailpit.until(4):
        assert not any(part["X-Evil"] for part in mail.walk())
        assert [each.addr_spec for each in mail["From"].addresses] == [SCOUT]
        assert len(mail["Subject"].splitlines()) == 1
        if mail["In-Reply-To"]:
            assert dict(mail.raw_items())["In-Reply-To"].strip() == long_id
        else:
            assert text_of(mail) == "a\n.\nb" and mail["Auto-Submitted"] is None
    for address in (
        f"{ANN}\r\nBcc: eve@example.org",
        f"{ANN}, eve@example.org",
        f"{encoded}@example.org",
        "ann",
    ):
        assert (await scout.refused("mail_send", to=[address], text="Hello.")).status == 422


async def test_resend_is_tried_again_with_the_same_key_and_its_refusal_is_shown(crew):
    seen = []
    answers = [
        (429, {"name": "rate_limit_exceeded", "message": "Too many requests."}),
        (200, {"id": "49a3999c"}),
        (403, {"name": "validation_error", "message": "The domain is not verified."}),
    ]

    async def resend(reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        seen.append((first, headers, json.loads(await reader.readexactly(int(headers["content-length"])))))
        status, body = answers.pop(0)
        writer.write(f"HTTP/1.1 {status} -\r\nconnection: close\r\n\r\n{json.dumps(body)}".encode())
        writer.close()

    port = await on_loopback(crew, partial(asyncio.start_server, resend))
    await crew.restart_server(smtp=True, resend_api_key="re_dummy", resend_url=f"http://127.0.0.1:{port}")
    maya, scout = await owner_of_scout(crew)
    asked = await deliver(crew, letter())
    thread = (await mails_of(maya))[0]["thread"]
    assert "Hello." in (await scout.call("mail_read", thread=thread))["text"]
    file = await scout.upload("a.txt", b"abc")
    await scout.call("mail_send", thread=thread, text="Hi.", attachments=[file["id"]])
    await hurried(maya, lambda: mails_of(maya, "sent"))

    assert seen[0] == seen[1]
    line, headers, body = seen[0]
    assert line.startswith("POST /emails ") and headers["authorization"] == "Bearer re_dummy"
    assert 0 < len(headers["idempotency-key"]) <= 256
    assert [body[each] for each in ("from", "to", "subject")] == [f'"scout" <{SCOUT}>', [ANN], "Re: Hello"]
    assert body["headers"]["In-Reply-To"] == asked["Message-ID"]
    assert base64.b64decode(body["attachments"][0]["content"]) == b"abc"

    await scout.call("mail_send", to=[ANN], subject="New", text="Hello.")
    failed = await until_mail(maya, "failed")
    assert "The domain is not verified." in failed["problem"]["message"]
    assert seen[2][1]["idempotency-key"] != headers["idempotency-key"]
    # As after a service that gave it another Message-ID.
    references = f"{seen[2][2]['headers']['References']} <theirs@example.net>"
    await deliver(crew, letter(In_Reply_To="<theirs@example.net>", References=references))
    assert (await mails_of(maya))[-1]["thread"] == failed["thread"]


def report(message_id, action, address):
    """As Postfix writes one, which names the mail only in the headers that it returns."""
    parts = {
        "text/plain": "I am sorry.",
        "message/delivery-status": f"Reporting-MTA: dns; mx\r\n\r\nFinal-Recipient: rfc822; {address}\r\n"
        f"Action: {action}\r\nStatus: 5.1.1\r\nDiagnostic-Code: smtp; 550 No such\r\n user\r\n",
        "text/rfc822-headers": f"Message-ID: {message_id}\r\n",
    }
    body = "".join(f"--b\r\nContent-Type: {kind}\r\n\r\n{text}\r\n" for kind, text in parts.items())
    return raw_mail(
        "Undelivered", f"{body}--b--", sender="daemon@mx.example", content_type="multipart/report; boundary=b"
    )


async def test_a_bounce_fails_the_mail_for_that_recipient_alone(crew):
    server = Choosy()
    await crew.restart_server(smtp=True, smtp_url=await server.url(crew))
    maya, scout = await owner_of_scout(crew)
    await scout.call("mail_send", to=[ANN, "gone@example.com"], text="Hello.")
    sent = await until_mail(maya, "sent")
    await send(crew, report(sent["message_id"], "delayed", ANN), sender="")
    await send(crew, report("<another@example.com>", "failed", ANN), sender="")
    assert await needs(maya) == []

    await send(crew, report(sent["message_id"], "failed", "Gone@example.com"), sender="")
    (item,) = await needs(maya)
    assert item["kind"] == "mail_failed" and "gone@example.com (550 No such user)" in item["reason"]
    assert (await mails_of(maya))[-1]["thread"] == sent["thread"]
    await maya.call("mail_retry", mail=sent["id"])
    await until_mail(maya, "sent")
    assert server.taken[1:] == [(SCOUT, ["gone@example.com"])]
