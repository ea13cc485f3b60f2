"""The signed webhook, and the Cloudflare Worker that calls it."""

import asyncio
import json
from pathlib import Path

import pytest

from crewroom.cli import programs
from crewroom.kernel.rate_limits import Rate
from crewroom.mail.incoming import smtp_listener, webhook
from tests.support.incoming_mail import SCOUT, over_smtp, raw_mail, received, signed_headers, subjects

CHECKOUT = Path(__file__).parents[3]
# Calls the Worker with what Cloudflare's runtime gives it.
RUNTIME = """
const { default: worker } = await import(process.argv[1]);
const outcomes = [];
for (const { raw, env, ...envelope } of JSON.parse(process.argv[2])) {
  let outcome = "accepted";
  const setReject = (reason) => { outcome = `rejected: ${reason}`; };
  const message = { ...envelope, raw: new Blob([Buffer.from(raw, "hex")]).stream(), setReject };
  await worker.email(message, env).catch((error) => { outcome = `thrown: ${error.message}`; });
  outcomes.push(outcome);
}
console.log(JSON.stringify(outcomes));
"""


@pytest.fixture
async def maya(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", start=False)
    return maya


async def output_of(*command, **options):
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE, **options)
    return json.loads((await process.communicate())[0])


async def test_only_a_fresh_mail_with_the_current_secret_is_taken_in(crew, maya):
    await crew.external(await crew.person("olga", workspace="other"), "scout")
    assert (await (await crew.person("noah")).refused("mailhook_rotate")).reason == "admins_only"
    old, hook = await maya.call("mailhook_rotate"), await maya.call("mailhook_rotate")
    raw, secret = raw_mail(), hook["secret"]
    good = signed_headers(secret, raw)

    async def post(headers, body=raw, url=hook["url"]):
        response = await crew.http.post(url, content=body, headers=headers)
        return response.status_code, response.json().get("reason")

    assert await post({}) == await post(signed_headers(secret, raw, age=400)) == (401, "bad_timestamp")
    for wrong in (
        post(signed_headers(old["secret"], raw)),
        post(good, raw + b"more"),
        post(good | {"crewroom-recipient": "other@acme.localhost"}),
        post(good | {"crewroom-sender": "<>"}),
        post(good | {"crewroom-signature": b"\xff"}),
        post(good, url=hook["url"] + "%00"),
    ):
        assert await wrong == (401, "bad_signature")
    for address in ("maya@example.com", "scout@other.localhost", "\0", ""):
        assert await post(signed_headers(secret, raw, address)) == (404, "no_such_agent")
    assert await post(signed_headers(secret, b""), b"") == (422, "empty_mail")
    assert await post(good, bytes(25 * 2**20 + 1)) == (413, "too_large")
    assert await received(maya) == []

    assert await post(good) == await post(good) == (200, None)
    assert await subjects(maya) == ["Hello"]
    shown = await maya.call("mailhook_get")
    assert shown["last_mail_at"]
    assert secret not in json.dumps(shown)

    await maya.call("mailhook_remove")
    assert await post(good) == (401, "bad_signature")
    assert not (await maya.call("mailhook_get"))["active"]


async def test_the_worker_hands_mail_over_and_loses_none_in_silence(crew, maya):
    hook = await maya.call("mailhook_rotate")

    def event(raw, to="scout@example.com", sender="ann@example.com", url=hook["url"], secret=hook["secret"]):
        env = {"CREWROOM_WEBHOOK_URL": url, "CREWROOM_WEBHOOK_SECRET": secret}
        return {"raw": raw.hex(), "to": to, "from": sender, "env": env}

    events = [
        event(b"From: ann@example.com\r\nContent-Type: text/plain; charset=latin1\r\n\r\ncaf\xe9"),
        event(raw_mail(), to=SCOUT, sender=""),
        event(raw_mail(), to="没有@example.com"),
        event(raw_mail(), secret="stale"),
        event(raw_mail(), url=f"{crew.url}/api/v1/mailhook/wrong"),
    ]
    worker = (CHECKOUT / "deploy/cloudflare-email-worker/worker.mjs").as_uri()
    outcomes = await output_of(
        *("node", "--input-type=module", "--eval", RUNTIME, worker, json.dumps(events)),
        env={"PATH": await asyncio.to_thread(programs.path_with_node)},
    )

    assert [each.partition(":")[0] for each in outcomes] == ["accepted"] * 2 + ["rejected"] + ["thrown"] * 2
    assert [(mail["text"], mail["set_aside"]) for mail in await received(maya)] == [
        ("café", None),
        ("Are you there?", "robot"),
    ]


async def test_past_the_rate_each_way_in_says_to_try_later(crew, maya, monkeypatch):
    monkeypatch.setattr(webhook, "POSTS", Rate("mails", burst=1, per_second=0.001))
    monkeypatch.setattr(smtp_listener, "RECIPIENTS", Rate("recipients", burst=2, per_second=0.001))
    await crew.restart_server(smtp=True)
    hook, raw = await maya.call("mailhook_rotate"), raw_mail()
    headers = signed_headers(hook["secret"], raw)
    answers = [await crew.http.post(hook["url"], content=raw, headers=headers) for _ in range(2)]
    assert [each.status_code for each in answers] == [200, 429] and answers[1].headers["retry-after"]

    def talk(client):
        client.mail("ann@example.com")
        return [client.rcpt(each)[0] for each in ("nobody@acme.localhost", SCOUT, SCOUT)]

    assert await over_smtp(crew.smtp_port, talk) == [550, 250, 450]
