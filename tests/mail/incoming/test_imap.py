"""An agent that reads an existing mailbox, on a real IMAP server."""

import asyncio
import json
import time
from datetime import datetime

import pytest

from tests.support.clock import let_pass
from tests.support.crew import eventually
from tests.support.dovecot import Dovecot
from tests.support.incoming_mail import raw_mail, received, subjects
from tests.support.mailpit import running_mailpit, text_of
from tests.support.model_server import says
from tests.support.up import Up, free_port

ALLOWED = {"mail_private_hosts": "127.0.0.1, localhost", "mail_limit_mb": 1}


@pytest.fixture(scope="module")
async def dovecot():
    async with Dovecot.running() as server:
        yield server


@pytest.fixture
def box(dovecot, request, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    return dovecot.mailbox(f"{request.node.name[5:45]}@example.org")


@pytest.fixture
async def maya(crew):
    await crew.restart_server(**ALLOWED)
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", start=False)
    return maya


async def check(maya):
    return await maya.call("imap_check", agent="scout")


async def needs(maya, kind):
    return [item for item in (await maya.call("inbox_list"))["items"] if item["kind"] == kind]


async def test_a_mail_is_answered_through_the_mailboxs_server_and_the_copy_wakes_nobody(
    crew, maya, dovecot, box
):
    (logins := crew.folder / "logins").write_text(f"{box.address}:dummy")
    box.set_password("dummy")
    secured = (
        "--smtp-tls-cert",
        dovecot.certificate,
        "--smtp-tls-key",
        dovecot.key,
        "--smtp-auth-file",
        logins,
    )
    mailpit = await crew.extras.enter_async_context(running_mailpit(crew.folder, *secured))
    crew.model.script("scout", [says("On Friday.")])
    await crew.start_computer()
    outgoing = {"smtp_host": "127.0.0.1", "smtp_port": mailpit.port, "smtp_security": "starttls"}
    wrong = await maya.refused(
        "imap_set", agent="scout", **box.settings, **outgoing | {"smtp_host": "localhost"}
    )
    assert (wrong.reason, wrong.data["server"]) == ("bad_certificate", "smtp")
    await maya.call("imap_set", agent="scout", **box.settings, **outgoing)

    await box.receive(raw_mail("Launch", "When is it?", to=box.address, message_id="<ask@example.com>"))
    await check(maya)
    (draft,) = await eventually(lambda: needs(maya, "mail_draft"))
    assert await mailpit.mails() == []
    await maya.call(draft["actions"][0]["verb"], **draft["actions"][0]["args"])

    (reply,) = await mailpit.until(1)
    assert (reply["from"].addresses[0].addr_spec, reply["to"]) == (box.address, "ann@example.com")
    assert (reply["subject"], reply["in-reply-to"]) == ("Re: Launch", "<ask@example.com>")
    assert text_of(reply).startswith("On Friday.")

    await box.receive(reply.as_bytes())
    await check(maya)
    assert await subjects(maya) == ["Launch"]
    assert len(crew.model.requests) == 1


async def test_new_mail_is_taken_in_once_across_a_restart_and_stays_unread(crew, maya, box):
    await box.receive(raw_mail("Backlog"))
    await maya.call("imap_set", agent="scout", **box.settings)
    await box.receive(raw_mail("First", message_id=None))
    await box.receive(raw_mail("Moved in from the archive"), at=time.time() - 86_400)
    await check(maya)

    await crew.stop_server()
    await box.receive(raw_mail("While it was down"))
    await crew.start_server(**ALLOWED)
    await let_pass(maya, minutes=1)

    async def caught_up():
        return await subjects(maya) == ["First", "While it was down"]

    await eventually(caught_up)
    await check(maya)
    assert await caught_up()
    assert await box.unread() == 4


async def test_a_folder_that_is_numbered_anew_gives_only_what_is_new(maya, box):
    await box.run(lambda client: client.create("&XeVPXA-"))
    await maya.call("imap_set", agent="scout", **box.settings, folder="工作")
    await box.receive(known := raw_mail("Known"), "&XeVPXA-", at=time.time() + 5)
    await check(maya)

    await box.run(lambda client: (client.delete("&XeVPXA-"), client.create("&XeVPXA-")))
    await box.receive(raw_mail("New"), "&XeVPXA-", at=time.time() + 5)
    await box.receive(raw_mail("Backlog"), "&XeVPXA-", at=time.time() - 600)
    await box.receive(known, "&XeVPXA-", at=time.time() + 5)
    await check(maya)
    assert await subjects(maya) == ["Known", "New"]


async def test_a_set_up_that_would_not_work_or_be_safe_is_refused(crew, maya, dovecot, box):
    async def reason(who=maya, agent="scout", **changes):
        return (await who.refused("imap_set", agent=agent, **box.settings | changes)).reason

    assert await reason(password="wrong") == await reason(password="错的") == "login_refused"
    assert await reason(password="a\r\nA1 LOGOUT") == await reason(host="imap://a:993") == "bad_input"
    assert await reason(password=None) == "password_needed"
    assert await reason(host="localhost") == "bad_certificate"
    assert await reason(host="localhost", port=dovecot.port, security="starttls") == "bad_certificate"
    assert await reason(port=free_port()) == await reason(port=dovecot.port) == "unreachable"
    assert await reason(folder="Nowhere") == "no_such_folder"
    assert await reason(await crew.person("noah")) == "not_yours"
    assert await maya.call("imap_get", agent="scout") == {"account": None}

    await maya.call("imap_set", agent="scout", **box.settings)
    kept = box.settings | {"password": None, "port": dovecot.port, "security": "starttls"}
    assert "dummy" not in json.dumps(await maya.call("imap_set", agent="scout", **kept))
    assert await reason(password=None, host="localhost") == "password_needed"
    assert await reason(password=None, smtp_host="localhost") == "password_needed"
    await crew.agent(maya, "rival", start=False)
    assert await reason(agent="rival") == "mailbox_in_use"

    await crew.restart_server()
    assert await reason() == (await check(maya))["code"] == "private_host"
    assert await reason(security="none") == "no_tls"
    await maya.call("imap_remove", agent="scout")
    assert (await maya.refused("imap_check", agent="scout")).reason == "no_mailbox"


async def test_a_changed_password_and_a_large_mail_are_shown_and_nothing_is_lost(maya, box):
    await maya.call("imap_set", agent="scout", **box.settings)
    await box.receive(raw_mail("Video", "line\r\n" * 200_000))
    await box.receive(raw_mail("Small"))
    assert [each["subject"] for each in (await check(maya))["skipped"]] == ["Video"]
    assert [item["values"]["subject"] for item in await needs(maya, "mail_skipped")] == ["Video"]

    box.set_password("新的 dummy")
    await box.until_password_works()
    await box.receive(raw_mail("Meanwhile"))
    await check(maya)
    account = await check(maya)
    rest = datetime.fromisoformat(account["next_check_at"]) - datetime.fromisoformat(account["checked_at"])
    assert (account["state"], rest.total_seconds()) == ("failing", 120)
    assert [item["code"] for item in await needs(maya, "imap_failing")] == ["login_refused"]

    await maya.call("imap_set", agent="scout", **box.settings)
    assert (await check(maya))["state"] == "ok"
    assert await needs(maya, "imap_failing") == []
    assert await subjects(maya) == ["Small", "Meanwhile"]


async def test_only_the_top_verdict_of_the_named_provider_authenticates(maya, box):
    passed = "dkim=pass header.i=@example.com"
    verdicts = {
        "dkim": [f"mx.test 1;\r\n spf=none;\r\n {passed} (2048-bit; good)"],
        "dmarc": ["MX.test; dmarc=pass (p=NONE) header.from=example.com"],
        "another server": [f"mx.test.evil; {passed}"],
        "below": ["mx.test; dkim=none", f"mx.test; {passed}"],
        "another domain": ["mx.test; dkim=pass header.d=evil.test; dmarc=fail header.from=example.com"],
        "in a comment": [f"mx.test; spf=pass (of (x); {passed} ) smtp.mailfrom=evil.test"],
        "in quotes": [f'mx.test; spf=pass smtp.mailfrom="a; {passed} "@evil.test'],
    }
    await maya.call("imap_set", agent="scout", **box.settings)
    await box.receive(raw_mail("not named yet", authentication_results=f"mx.test; {passed}"))
    await check(maya)
    account = await maya.call("imap_set", agent="scout", **box.settings, authserv_id="mx.test")
    assert account["suggested_authserv_id"] == "mx.test"
    for subject, values in verdicts.items():
        on_top = "".join(f"Authentication-Results: {value}\r\n" for value in values)
        await box.receive(on_top.encode() + raw_mail(subject))
    await check(maya)

    mails = await received(maya)
    assert len(mails) == 1 + len(verdicts)
    assert [mail["subject"] for mail in mails if mail["authenticated"]] == ["dkim", "dmarc"]


async def test_the_password_is_forgotten_when_its_owner_is_removed(crew, maya, box):
    noah = await crew.person("noah")
    await crew.external(noah, "helper")
    await noah.call("imap_set", agent="helper", **box.settings)
    await maya.call("member_remove", member="noah")
    await maya.call("member_restore", member="noah")
    assert await (await crew.person("noah")).call("imap_get", agent="helper") == {"account": None}


@pytest.mark.full
async def test_up_reads_a_mailbox_and_sends_over_tls_through_a_kill(tmp_path, dovecot, box):
    secured = ("--smtp-tls-cert", dovecot.certificate, "--smtp-tls-key", dovecot.key, "--smtp-require-tls")
    settings = {"CREWROOM_MAIL_PRIVATE_HOSTS": "127.0.0.1", "SSL_CERT_FILE": str(dovecot.certificate)}
    with Up(tmp_path, env=settings | {"CREWROOM_BUILT_IN_COMPUTER": "off"}) as up:
        async with running_mailpit(tmp_path, *secured) as mailpit:
            await asyncio.to_thread(up.start)
            maya = up.token()
            up.call(maya, "agent_create", handle="scout", engine="external")
            outgoing = {"smtp_host": "127.0.0.1", "smtp_port": mailpit.port}
            up.call(maya, "imap_set", agent="scout", **box.settings, **outgoing)
            await box.receive(raw_mail(text="<b>Hi</b>", content_type="text/html"))
            assert up.call(maya, "imap_check", agent="scout")["state"] == "ok"
            up.call(maya, "mail_write", agent="scout", to=["ann@example.com"], subject="Out", text="Hi")
            assert [mail["subject"] for mail in await mailpit.until(1)] == ["Out"]
            assert "Traceback" not in up.stderr

        up.kill_everything()
        await asyncio.to_thread(up.start)
        up.call(maya, "imap_check", agent="scout")
        inbox = up.call(maya, "mail_list")["threads"]
        assert [(each["preview"], each["mails"]) for each in inbox if each["subject"] == "Hello"] == [
            ("Hi", 1)
        ]
        assert await box.unread() == 1
