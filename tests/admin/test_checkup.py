"""What a running node finds when it checks itself."""

import asyncio
import ssl

import pytest

from tests.support.certificates import self_signed
from tests.support.computers import Relay, pair
from tests.support.doctor import checkup
from tests.support.dovecot import Dovecot
from tests.support.mailpit import running_mailpit
from tests.support.seaweed import Seaweed
from tests.support.up import free_port
from tests.support.valkey import Valkey


async def test_providers_and_agents_are_tried_with_no_model_call_and_no_secret(crew):
    maya, zoe = await crew.person("maya"), await crew.person("zoe", "rival")
    bare = await checkup(crew)
    assert [bare.states(each) for each in ("providers", "agents", "mail")] == [["skipped"]] * 3
    assert "fsync" in bare.said("database", "warning")
    assert (await maya.refused("operator_checkup")).reason == "operator_only"

    crew.model.key = "dummy"
    await crew.agent(maya, "scout", [])
    await maya.call("agent_create", handle="cody", engine="codex")
    await maya.call("agent_create", handle="idle", engine="claude")
    await maya.call("agent_update", agent="idle", paused=True)
    laptop = await pair(crew, maya, start=False)
    await maya.call("agent_create", handle="far", engine="claude", computer=laptop.id)
    for name, url in (
        ("stale", f"{crew.model.url}/v1"),
        ("gone", f"http://127.0.0.1:{free_port()}/in-the-path"),
    ):
        await zoe.call("provider_create", name=name, api="openai-chat", base_url=url, api_key="wrong-secret")

    found = await checkup(crew)

    assert found.said("providers", "ok").startswith("In acme: openai-chat answers.")
    assert found.states("providers") == ["ok", "failed", "failed"]
    assert "In rival: The provider gone" in found.text
    assert found.said("agents", "ok") == "In acme: @scout: Ready on built-in."
    assert "@cody: On built-in. Codex is not installed" in found.said("agents", "failed")
    assert "crewroom computer run" in found.said("agents", "warning")
    assert not any(word in found.text for word in ("wrong-secret", "in-the-path", "@idle"))
    assert crew.model.requests == []

    await maya.call("provider_delete", provider="openai-chat")
    assert "@scout: No provider is named openai-chat" in (await checkup(crew)).text


async def proxy(crew, edit=lambda head: head, tls=None):
    """It passes on each request, with its head edited."""

    async def join(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", crew.port)
        far_writer.write(edit(head))
        writer.write(answer := await far_reader.readuntil(b"\r\n\r\n"))
        length = answer.lower().partition(b"content-length:")[2].split()[0]
        writer.write(await far_reader.readexactly(int(length)))
        far_writer.close()
        writer.close()

    server = await asyncio.start_server(join, "127.0.0.1", 0, ssl=tls)
    crew.extras.callback(server.close)
    return f"{'https' if tls else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_the_public_url_must_lead_here_with_its_sockets(crew):
    async def with_url(url, state):
        crew.settings.public_url = url and type(crew.settings.resend_url)(url)
        return (await checkup(crew)).said("public_url", state)

    relay = await crew.extras.enter_async_context(Relay(crew.port))
    assert relay.url in await with_url(relay.url, "ok")
    relay.cut()
    assert "does not answer from here" in await with_url(relay.url, "warning")
    no_upgrades = await proxy(crew, lambda head: head.replace(b"Upgrade", b"X-Dropped"))
    assert "takes no WebSocket" in await with_url(no_upgrades, "failed")
    other_host = await proxy(crew, lambda head: head.replace(b"Host: 127.0.0.1", b"Host: backend"))
    assert "HTTP 403" in await with_url(other_host, "failed")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(*self_signed(crew.folder))
    assert "certificate" in await with_url(await proxy(crew, tls=tls), "failed")


async def test_mail_and_valkey_are_signed_in_to_and_nothing_is_sent(crew):
    (logins := crew.folder / "logins").write_text("crew:right-secret")
    flags = ("--smtp-auth-file", logins, "--smtp-auth-allow-insecure")
    mailpit = await crew.extras.enter_async_context(running_mailpit(crew.folder, *flags))
    valkey = crew.extras.enter_context(await asyncio.to_thread(Valkey(password="right-secret").start))
    smtp_url = f"smtp://crew:right-secret@127.0.0.1:{mailpit.port}"

    await crew.restart_server(smtp_url=smtp_url, valkey_url=valkey.url)
    right = await checkup(crew)
    assert (right.states("mail"), right.states("valkey")) == (["ok"], ["ok"])

    await crew.restart_server(
        smtp_url=smtp_url.replace("right", "wrong"), valkey_url=valkey.url.replace("right", "wrong")
    )
    wrong = await checkup(crew)
    assert "did not accept the sign-in" in wrong.said("mail", "failed")
    assert "refused the password" in wrong.said("valkey", "failed")
    assert "-secret" not in right.text + wrong.text
    assert await mailpit.mails() == []

    await crew.restart_server(smtp=True)
    assert "no way out" in (await checkup(crew)).said("mail", "warning")


@pytest.mark.full
async def test_a_mailbox_is_reported_as_its_last_look_found_it(crew, monkeypatch):
    dovecot = await crew.extras.enter_async_context(Dovecot.running())
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    await crew.restart_server(mail_private_hosts="127.0.0.1")
    maya, box = await crew.person("maya"), dovecot.mailbox("help@example.org")
    await crew.external(maya, "scout")
    await maya.call("imap_set", agent="scout", **box.settings)
    assert "@scout" in (await checkup(crew)).said("mailboxes", "ok")

    box.set_password("changed")
    await box.until_password_works()
    problem = (await maya.call("imap_check", agent="scout"))["problem"]
    assert problem in (await checkup(crew)).said("mailboxes", "failed")


@pytest.mark.full
async def test_a_bucket_is_only_read(crew):
    s3 = crew.extras.enter_context(await asyncio.to_thread(Seaweed(crew.folder / "s3").start))
    await crew.restart_server(**s3.settings())
    assert (await checkup(crew)).states("files") == ["ok"]
    assert [each["path"] for each in s3.bucket().list().collect()] == ["ready"]
    for wrong in ({"s3_secret_access_key": "wrong-secret"}, {"s3_bucket": "absent"}):
        await crew.restart_server(**s3.settings() | wrong)
        assert "CREWROOM_S3_" in (await checkup(crew)).said("files", "failed")
