"""Whatever a provider sends, the turn ends with a sentence, and the ledger stays true."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest

from crewroom.models import attempt, gateway
from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import calls, fails, raw, says


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(gateway, "RETRY_DELAYS", (0.01, 0.01, 0.01))


def events(*payloads):
    lines = [each if isinstance(each, str) else json.dumps(each) for each in payloads]
    return raw("".join(f"data: {line}\n\n" for line in lines).encode())


def delta(**fields):
    return {"choices": [{"delta": fields}]}


@pytest.mark.parametrize("api", ["openai-chat", full("openai-responses"), full("anthropic")])
async def test_each_failure_is_explained_and_only_begun_calls_are_booked(crew, maya, api, quick_retries):
    await crew.agent(maya, "scout", api=api)
    dm = await maya.direct("scout")
    elsewhere = {"location": f"{crew.model.url}/v1/models"}
    cases = [
        ([fails(401, "Incorrect API key: dummy")], "rejected the key", 0),
        ([fails(400, "The key dummy may not do that.")], "The key [the key] may not", 0),
        ([fails(404, "The model `scout` does not exist.")], "has no model named scout", 0),
        ([fails(429, "Out of quota.", code="insufficient_quota")], "no credit left", 0),
        ([raw(b"<h1>Bad gateway</h1>", status=502, content_type="text/html")] * 4, "HTTP 502.", 0),
        ([raw(b"<!doctype html><h1>Welcome</h1>", content_type="text/html")], "such as a web page", 0),
        ([raw(b"data: \xff\x00{[\n\n")], f"not the {api} API", 0),
        ([raw(b"", status=307, headers=elsewhere)], "Check its base URL", 0),
        ([raw(b"x" * 12_000_000)], "more than one answer may hold", 0),
        ([says("Half an answer").cut_short()], "broke off", 1),
        ([calls("room_create", name="half", members=[]).cut_short()], "broke off", 1),
        ([says("On " + "and on " * 150_000)], "more than one answer may hold", 1),
    ]
    for script, sentence, booked in cases:
        crew.model.script("scout", script)
        crew.model.requests.clear()
        receipt = await maya.ask(dm, "hello")
        assert receipt["state"] == "failed"
        assert sentence in receipt["reason"]
        assert "dummy" not in receipt["reason"]
        assert len(crew.model.requests) == len(script), sentence
        assert (await maya.call("ledger_summary", turn=receipt["turn"]))["calls"] == booked, sentence

    crew.model.script("scout", [fails(503), says("Back \x00 with \ud800 us\u2028now.")])
    assert (await maya.ask(dm, "still there?"))["state"] == "answered"
    assert [text for author, text in await maya.lines(dm) if author == "scout"] == [
        "Back � with � us\u2028now."
    ]
    assert not crew.model.listings

    # Through the client that the last call left.
    crew.model.script("scout", [says("Half an answer").cut_short()])
    assert "broke off" in (await maya.ask(dm, "again"))["reason"]


async def test_a_retry_waits_as_long_as_the_provider_asks(crew, maya, dm):
    crew.model.script("scout", [fails(429, retry_after=1), says("Now.")])
    receipt = await maya.ask(dm, "hello")
    steps = (await maya.call("turn_get", turn=receipt["turn"]))["steps"]
    assert "Trying again in 1 s." in steps[1]["output"]
    assert receipt["state"] == "answered"
    assert (await maya.call("ledger_summary"))["calls"] == 1


@pytest.mark.full
async def test_a_provider_that_is_silent_down_or_deleted(crew, maya, dm, quick_retries, monkeypatch):
    monkeypatch.setattr(attempt, "SILENCE_SECONDS", 0.2)
    crew.model.script("scout", [says("Never done").pausing_until(asyncio.Event())])
    assert "did not answer in time" in (await maya.ask(dm, "hello"))["reason"]

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        await maya.call("provider_update", provider="openai-chat", base_url=address, api_key=None)
        assert f"{address} cannot be reached" in (await maya.ask(dm, "hello"))["reason"]

    await maya.call("provider_delete", provider="openai-chat")
    assert "No provider is named openai-chat" in (await maya.ask(dm, "hello"))["reason"]
    assert (await maya.call("ledger_summary"))["calls"] == 1


async def test_loose_chat_streams_are_understood(crew, maya, dm):
    def call(arguments, **fields):
        return delta(tool_calls=[{"function": {"name": "room_list", "arguments": arguments}, **fields}])

    def running_total(text, tokens):
        return delta(content=text) | {"usage": {"prompt_tokens": 70, "completion_tokens": tokens}}

    crew.model.script(
        "scout",
        [
            events(delta(reasoning_content="Hm."), call("{oops"), "[DONE]"),
            events(call("", index=0, id="a"), call({}, index=0, id="b"), "[DONE]"),
            events(
                running_total("One ", 1), running_total("room.", 2), {"choices": [{"finish_reason": "stop"}]}
            ),
        ],
    )
    await maya.ask(dm, "how many rooms?")
    assert (await maya.lines(dm))[-1] == ("scout", "One room.")
    assert "bad_input" in crew.model.requests[1].last
    assert crew.model.requests[2].last.count(dm) == 2
    summary = await maya.call("ledger_summary")
    assert (summary["calls"], summary["estimated_calls"]) == (3, 2)
    assert summary["output_tokens"] == 4


@pytest.mark.full
async def test_responses_that_arrive_only_whole_are_understood(crew, maya):
    def whole(item):
        response = {"id": "r", "output": [item], "usage": {"input_tokens": 7, "output_tokens": 3}}
        return events(
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )

    script = [
        whole({"type": "function_call", "call_id": "c", "name": "room_list", "arguments": "{}"}),
        whole({"type": "message", "content": [{"type": "output_text", "text": "One room."}]}),
    ]
    await crew.agent(maya, "scout", script, api="openai-responses")
    dm = await maya.direct("scout")
    await maya.ask(dm, "how many rooms?")
    assert (await maya.lines(dm))[-1] == ("scout", "One room.")
    assert crew.model.requests[1].last.count(dm) == 1


async def test_a_reply_that_ran_out_of_tokens_while_thinking_is_not_taken_for_silence(crew, maya, dm):
    ran_out = {"choices": [{"delta": {}, "finish_reason": "length"}]}
    crew.model.script("scout", [events(delta(reasoning_content="Hm."), ran_out)])
    assert "limit of output tokens" in (await maya.ask(dm, "hello"))["reason"]


@pytest.mark.parametrize("api", ["openai-chat", full("openai-responses"), "anthropic"])
async def test_nothing_from_the_servers_environment_reaches_a_provider(crew, maya, api, monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID"):
        for vendor in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{vendor}_{name}", "from-environment")
            monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "x-extra: from-environment")
            monkeypatch.setenv(f"{vendor}_BASE_URL", f"{crew.model.url}/from-environment")
    await crew.agent(maya, "scout", [says("With a key."), says("Without.")], api=api)
    dm = await maya.direct("scout")
    await maya.ask(dm, "hello")
    await maya.call("provider_update", provider=api, api_key=None)
    await maya.ask(dm, "hello")

    keyed, keyless = crew.model.requests
    assert {"dummy", "Bearer dummy"} & set(keyed.headers.values())
    assert not {"authorization", "x-api-key"} & set(keyless.headers)
    assert "from-environment" not in str([keyed.headers, keyless.headers])


async def test_only_a_turn_may_use_the_gateway(crew, maya):
    await crew.agent(maya, "scout", [says("Free of charge.")], start=False)
    call = {"system": "", "messages": [{"role": "user", "text": "hi"}], "model": "openai-chat/scout"}
    for client in (maya, await crew.external(maya, "bot")):
        assert (await crew.http.post("/api/v1/gateway", json=call, headers=client.headers)).status_code == 403
    assert not crew.model.requests


async def test_a_call_that_is_stopped_before_its_first_byte_is_booked(crew, maya, dm):
    crew.model.script("scout", [lambda _: asyncio.Event().wait()])
    question = await maya.post(dm, "think hard")
    request = await crew.model.until_asked()
    async with maya.socket() as live:
        await maya.call("turn_stop", turn=(await maya.receipts(question))[0]["turn"])
        await live.next("ledger.booked")
    await eventually(request.hung_up.is_set)
    assert (await maya.call("ledger_summary"))["estimated_calls"] == 1


def test_a_server_loads_no_model_library_until_it_calls_a_model():
    program = "import sys, crewroom.server.serve; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "crewroom.models.gateway" in loaded.stdout.split()
    assert not {"pydantic_ai", "openai", "anthropic", "genai_prices"} & set(loaded.stdout.split())
