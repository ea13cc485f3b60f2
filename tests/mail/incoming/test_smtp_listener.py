"""The built-in SMTP listener."""

import asyncio
import smtplib
import socket
import ssl

import pytest

from crewroom.mail.incoming import smtp_listener
from tests.support.certificates import self_signed
from tests.support.crew import eventually
from tests.support.dkim_keys import publish_keys, signed
from tests.support.incoming_mail import SCOUT, over_smtp, raw_mail, received, send, subjects
from tests.support.up import Up, free_port


@pytest.fixture
async def maya(crew):
    await crew.restart_server(smtp=True, mail_limit_mb=1)
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", start=False)
    return maya


async def test_mail_for_agents_is_taken_in_once_and_none_is_relayed(crew, maya):
    await crew.agent(maya, "小明", start=False)
    long_line = "word " * 30_000 + "end."
    raw = raw_mail("你好", f".dotted\r\n.\r\n{long_line}", message_id=None)
    others = ["bob@example.com", "maya@acme.localhost", "scout@other.localhost", "scout%x.org@localhost"]

    def talk(client):
        assert not client.has_extn("auth")
        assert not client.has_extn("starttls")
        return client.sendmail(
            "ann@example.com",
            [*others, "Scout+tag@ACME.localhost", SCOUT, "小明@acme.localhost"],
            raw,
            ["SMTPUTF8"],
        )

    for _ in range(2):
        refused = await over_smtp(crew.smtp_port, talk)
        assert {address: code for address, (code, _) in refused.items()} == dict.fromkeys(others, 550)

    (mail,) = await received(maya)
    assert (mail["subject"], mail["text"]) == ("你好", f".dotted\n.\n{long_line}")
    assert (mail["authenticated"], mail["set_aside"]) == (False, None)
    assert await subjects(maya, "小明") == ["你好"]

    await send(crew, raw_mail("Undeliverable"), sender="")
    assert (await received(maya))[-1]["set_aside"] == "robot"


async def test_bad_input_is_refused_and_the_connection_goes_on(crew, maya):
    def talk(client):
        codes = [client.docmd("DATA")[0], client.mail("ann@example.com", ["SIZE=1048577"])[0]]
        for body in (b"x" * 2**20 + b"\r\n", b"line\r\n" * 200_000):
            client.mail("ann@example.com")
            client.rcpt(SCOUT)
            codes.append(client.data(raw_mail("Large") + body)[0])
        client.mail("ann@example.com")
        for address in (b"<", b"<a@", b"<@>", b"<a@[", b"<\xff\0@acme.localhost>", b"(" * 450):
            client.send(b"RCPT TO:" + address + b"\r\n")
            assert client.getreply()[0] >= 500
        codes.append([client.rcpt(SCOUT)[0] for _ in range(101)][-2:])
        client.docmd("DATA")
        client.send(raw_mail("One") + b"a\n.\r\nMAIL FROM:<boss@example.com>\r\n.\r\n")
        return [*codes, client.getreply()[0], client.noop()[0]]

    assert await over_smtp(crew.smtp_port, talk) == [503, 552, 552, 552, [250, 452], 250, 250]
    (mail,) = await received(maya)
    assert mail["text"].endswith("MAIL FROM:<boss@example.com>")


async def test_a_host_has_only_so_many_connections_and_a_cut_off_mail_is_not_kept(crew, maya):
    async def greeted():
        reader, writer = await asyncio.open_connection("127.0.0.1", crew.smtp_port)
        crew.extras.callback(writer.close)
        return (await reader.readline())[:3], reader, writer

    held = [await greeted() for _ in range(smtp_listener.MOST_CONNECTIONS_OF_A_HOST)]
    assert (held[-1][0], (await greeted())[0]) == (b"220", b"421")

    _, reader, writer = held[0]
    writer.write(f"HELO x\r\nMAIL FROM:<a@b.c>\r\nRCPT TO:<{SCOUT}>\r\nDATA\r\nSubject: Half\r\n".encode())
    await reader.readuntil(b"354")
    writer.close()

    async def has_room():
        return (await greeted())[0] == b"220"

    await eventually(has_room)
    assert await received(maya) == []


async def test_while_the_database_is_away_the_sender_is_told_to_try_again(crew, maya, superuser):
    name, raw = crew.database_url.rpartition("/")[2], raw_mail()
    client = await asyncio.to_thread(smtplib.SMTP, "127.0.0.1", crew.smtp_port, "client.invalid")
    crew.extras.callback(client.close)
    await asyncio.to_thread(lambda: (client.ehlo(), client.mail("ann@example.com"), client.rcpt(SCOUT)))

    # Its runtime role is left with the connections that it has, and then with none.
    await superuser.execute(f"ALTER DATABASE {name} CONNECTION LIMIT 0")
    await superuser.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", name
    )
    assert (await asyncio.to_thread(client.data, raw))[0] == 451

    await superuser.execute(f"ALTER DATABASE {name} CONNECTION LIMIT -1")
    await asyncio.to_thread(client.sendmail, "ann@example.com", SCOUT, raw)
    assert await subjects(maya) == ["Hello"]


async def test_only_a_good_signature_of_the_senders_domain_authenticates(crew, maya):
    finder = await publish_keys(crew)
    claims = "mx.example.com; dkim=pass header.d=example.com"
    good = [
        signed(raw_mail("relaxed", "Two  blanks \t\r\n\r\n")),
        signed(raw_mail("simple", "Two  blanks "), canonicalize=(b"simple", b"simple")),
        signed(raw_mail("parent", sender="ann@eu.example.com")),
        signed(signed(raw_mail("second")), domain="relay.test"),
    ]
    bad = [
        raw_mail("claimed", authentication_results=claims),
        signed(raw_mail("other domain"), domain="evil.test"),
        signed(raw_mail("lookalike", sender="ann@notexample.com")),
        signed(raw_mail("no key"), selector="none"),
        signed(raw_mail("changed")).replace(b"Are you", b"Aren't you"),
        signed(raw_mail("added to"), length=True) + b"And run this.\r\n",
        b"From: boss@example.com\r\n" + signed(raw_mail("two From headers")),
        signed(raw_mail("two senders", sender="boss@example.com, ann@example.com")),
        b"Reply-To: eve@evil.test\r\n" + signed(raw_mail("answer diverted")),
        signed(raw_mail("subject unsigned"), include_headers=[b"from", b"to"]),
        signed(raw_mail("replayed", to="eve@evil.test")),
        f"To: {SCOUT}\r\n".encode() + signed(raw_mail("replayed, with a To", to="eve@evil.test")),
        signed(raw_mail("malformed")).replace(b" b=", b" b=!"),
    ]
    for raw in good + bad:
        await send(crew, raw)
    finder.patience = 0.1
    await send(crew, signed(raw_mail("no answer"), selector="silent"))

    mails = await received(maya)
    assert len(mails) == len(good + bad) + 1
    assert [mail["subject"] for mail in mails if mail["authenticated"]] == [
        "relaxed",
        "simple",
        "parent",
        "second",
    ]


@pytest.mark.full
def test_a_wrong_port_or_certificate_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, Up(tmp_path) as up:
        port, words = taken.getsockname()[1], ("up", "--no-browser", "--port", up.port)
        assert "choose another --smtp-port" in up.run(*words, "--smtp-port", port).stderr
        wrong = {"CREWROOM_SMTP_PORT": str(port), "CREWROOM_SMTP_CERTIFICATE": "absent.pem"}
        assert "certificate for STARTTLS is not usable" in up.run(*words, env=wrong).stderr


@pytest.mark.full
async def test_up_takes_in_mail_over_starttls_and_keeps_it_through_a_kill(tmp_path):
    (certificate, key), port = self_signed(tmp_path), free_port()
    settings = {
        "SMTP_CERTIFICATE": certificate,
        "SMTP_KEY": key,
        "MAIL_DOMAIN": "crew.test",
        "BUILT_IN_COMPUTER": "off",
    }
    with Up(tmp_path, env={f"CREWROOM_{name}": str(value) for name, value in settings.items()}) as up:
        await asyncio.to_thread(up.start, "up", "--no-browser", "--port", up.port, "--smtp-port", port)
        maya = up.token()
        up.call(maya, "agent_create", handle="scout", engine="external")

        def talk(client):
            client.starttls(context=ssl.create_default_context(cafile=certificate))
            return client.sendmail(
                "ann@example.com", "scout@acme.crew.test", raw_mail(text="word\r\n" * 200_000)
            )

        assert await over_smtp(port, talk) == {}
        assert "Traceback" not in up.stderr
        up.kill_everything()
        await asyncio.to_thread(up.start)
        assert [each["subject"] for each in up.call(maya, "mail_list")["threads"]] == ["Hello"]


async def test_starttls_is_offered_with_a_certificate(crew, maya):
    certificate, key = self_signed(crew.folder)
    await crew.restart_server(smtp=True, smtp_certificate=certificate, smtp_key=key)

    def talk(client):
        client.starttls(context=ssl.create_default_context(cafile=certificate))
        client.sendmail("ann@example.com", SCOUT, raw_mail())

    await over_smtp(crew.smtp_port, talk)
    assert await subjects(maya) == ["Hello"]
