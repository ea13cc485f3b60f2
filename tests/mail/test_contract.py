"""Mail through a real `crewroom up`, as an outside program would use it."""

import asyncio

import pytest

from tests.support.crew import eventually
from tests.support.incoming_mail import over_smtp, raw_mail
from tests.support.mailpit import running_mailpit, text_of
from tests.support.model_server import says
from tests.support.up import Up, free_port


@pytest.mark.full
async def test_a_reply_leaves_at_once_at_full_autonomy_and_else_after_approval(crew, tmp_path):
    mailpit, port = await crew.extras.enter_async_context(running_mailpit(tmp_path)), free_port()
    with Up(tmp_path / "up", env={"CREWROOM_SMTP_URL": mailpit.url}) as up:
        await asyncio.to_thread(up.start, "up", "--no-browser", "--port", up.port, "--smtp-port", port)
        maya = up.token()

        def call(verb, **arguments):
            return asyncio.to_thread(up.call, maya, verb, **arguments)

        await call(
            "provider_create", name="p", api="openai-chat", base_url=f"{crew.model.url}/v1", api_key="x"
        )
        for autonomy in ("auto", "full"):
            crew.model.script(autonomy, [says(f"At {autonomy}.")])
            await call(
                "agent_create", handle=autonomy, engine="managed", model=f"p/{autonomy}", autonomy=autonomy
            )
        raw, both = raw_mail(message_id="<1@example.com>"), ["auto@acme.localhost", "full@acme.localhost"]
        await over_smtp(port, lambda client: client.sendmail("ann@example.com", both, raw))

        async def drafts():
            return [item for item in (await call("inbox_list"))["items"] if item["kind"] == "mail_draft"]

        (draft,) = await eventually(drafts)
        assert [text_of(each) for each in await mailpit.until()] == ["At full."]
        await call(draft["actions"][0]["verb"], **draft["actions"][0]["args"])
        replies = await mailpit.until(2)
        assert [(text_of(each), each["In-Reply-To"]) for each in replies] == [
            (text, "<1@example.com>") for text in ("At full.", "At auto.")
        ]
        assert "Traceback" not in up.stderr
