"""What the model is shown: within its window, in pairs, and the same bytes until a compaction."""

import json
import re

import pytest

from crewroom.computer.engines.managed.schemas import trimmed
from tests.support.marks import full
from tests.support.model_server import calls, fails, runs, says

WINDOW = 8_000
TOO_LONG = fails(400, "This model's maximum context length is 8192 tokens.", code="context_length_exceeded")


def counted(request):
    """A provider's count, made otherwise than the engine's estimate: from the bytes that were sent."""
    return len(json.dumps(request.body, ensure_ascii=False).encode()) * 2 // 7


def is_compaction(request):
    return not request.tools


def history_of(crew):
    (file,) = crew.home.glob("computer/conversations/*/managed-*.jsonl")
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def working_through(replies):
    """A model that counts honestly, and writes notes when it is asked to."""
    replies = iter(replies)

    def answer(request):
        reply = says("So far all is well. " * 400) if is_compaction(request) else next(replies)
        return (reply(request) if callable(reply) else reply).using(input_tokens=counted(request))

    return answer


async def small_window(maya, api="openai-chat"):
    await maya.call("model_update", model=f"{api}/scout", context_window=WINDOW)
    await maya.call("agent_update", agent="scout", autonomy="full")


@pytest.mark.full
async def test_300_steps_never_exceed_a_window_of_8000_tokens_and_the_history_is_whole(crew, maya, dm):
    await small_window(maya)
    await maya.call("budget_default", steps=300)
    for number in range(40):
        await maya.call(
            "memory_create", scope="global", type="constraint", text=f"Rule {number}. " + "Be kind. " * 50
        )
    huge = {10: "seq 4000", 40: "yes 数据很多 | head -n 1500"}
    steps = [runs(huge[n]) if n in huge else calls("chat_search", query=f"step{n}") for n in range(300)]
    replies = [says(f"Steps {n} on.") + sum(steps[n + 1 : n + 5], steps[n]) for n in range(0, 300, 5)]
    crew.model.script("scout", working_through([*replies, says("All done.")]))

    receipt = await maya.ask(dm, "count the lighthouses")

    assert receipt["state"] == "answered", receipt
    assert max(map(counted, crew.model.requests)) < WINDOW - 1_000
    assert 3 <= sum(map(is_compaction, crew.model.requests)) <= 30
    assert "Rule 39" in crew.model.requests[0].text
    before = None
    for request in crew.model.requests:
        messages = request.body["messages"]
        asked = [call["id"] for message in messages for call in message.get("tool_calls", [])]
        assert asked == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
        if before and not is_compaction(request):
            assert json.dumps(request.body["tools"]) == json.dumps(before["tools"])
            assert json.dumps(messages[: len(before["messages"])]) == json.dumps(before["messages"])
        before = None if is_compaction(request) else request.body
        assert is_compaction(request) or "count the lighthouses" in request.text

    results = [entry["text"] for entry in history_of(crew) if entry["role"] == "tool"]
    assert len(results) == 300
    assert results[10].startswith("".join(f"{n}\n" for n in range(1, 1001)))
    shown = (await maya.call("turn_get", turn=receipt["turn"]))["steps"]
    assert sum(step["kind"] == "tool" and step["status"] == "ok" for step in shown) == 300


@pytest.mark.parametrize("api", ["anthropic", full("openai-responses")])
@pytest.mark.full
async def test_on_a_small_window_it_reads_on_in_a_preview_and_loads_the_tools_it_needs(crew, maya, api):
    def read_on(request):
        number, offset = re.search(r"history_read\(number=(\d+), offset=(\d+)\)", request.last).groups()
        return calls("history_read", number=int(number), offset=int(offset))

    replies = [runs("seq 1000 2000"), read_on, calls("tools_load", names=["crew"])]
    replies += [calls("tools_load", names=["chat_search"]) + calls("room_list"), says("Done."), says("Back.")]
    await crew.agent(maya, "scout", working_through(replies), api=api)
    await small_window(maya, api)
    dm = await maya.direct("scout")
    await maya.ask(dm, "count")

    first, previewed, paged, too_many, loaded = [each for each in crew.model.requests if each.tools]
    assert {"shell_run", "tools_load"} <= set(first.tools) and "chat_search" not in first.tools
    head = previewed.last.partition("\n[")[0]
    assert (head + paged.last).startswith("".join(f"{n}\n" for n in range(1000, 1300)))
    assert "2000\n" in previewed.last
    assert "by name" in too_many.last and too_many.tools == first.tools
    assert loaded.tools == [*first.tools, "chat_search"]
    assert dm in loaded.last
    assert all(counted(each) + each.body.get("max_tokens", 0) < WINDOW * 1.1 for each in crew.model.requests)


@pytest.mark.full
async def test_a_middling_window_lists_whole_groups_and_a_large_one_everything(crew, maya, dm):
    crew.model.script("scout", lambda _: says("Hello."))
    for window in (32_000, 200_000):
        await maya.call("model_update", model="openai-chat/scout", context_window=window)
        await maya.ask(dm, "hello")
    telling = {"fs_search", "browser_open", "plan_propose", "tools_load"}
    assert [telling - set(each.tools) for each in crew.model.requests] == [{"plan_propose"}, {"tools_load"}]


@pytest.mark.full
async def test_the_view_and_the_loaded_tools_outlast_a_restart(crew, maya, dm):
    await small_window(maya)
    crew.model.script(
        "scout", [calls("tools_load", names=["chat_read"]), says("Mauve it is."), says("A colour.")]
    )
    await maya.ask(dm, "my colour is mauve")
    await maya.call("conversation_compact", agent="scout", room=dm)
    await crew.model.until_asked(3)
    crew.model.script("scout", lambda _: says("Yes."))
    await maya.ask(dm, "there?")
    await crew.restart_computer(kill=True)
    await maya.ask(dm, "still?")

    before, after = (each.body for each in crew.model.requests[-2:])
    assert (after["tools"], after["messages"][:-2]) == (before["tools"], before["messages"])
    assert "mauve" not in json.dumps(after) and "my colour is mauve" in history_of(crew)[0]["text"]


async def test_a_window_that_nobody_set_is_learned_from_the_providers_refusal(crew, maya, dm):
    crew.model.script("scout", [says("Read it.")])
    await maya.ask(dm, "a log: " + "line " * 10_000)
    crew.model.script("scout", lambda asked: TOO_LONG if counted(asked) > 8_192 else says("It fits."))
    assert (await maya.ask(dm, "and the verdict?"))["state"] == "answered"
    _, refused, *after = crew.model.requests
    assert counted(refused) > 8_192 > max(map(counted, after))
    assert "and the verdict?" in after[-1].last

    crew.model.script("scout", lambda _: TOO_LONG)
    assert "too long for scout" in (await maya.ask(dm, "once more"))["reason"]


@pytest.mark.full
async def test_a_provider_that_counts_more_tokens_is_sent_less(crew, maya, dm):
    def dense(request):
        return counted(request) * 7 // 4

    def answer(request):
        going_on = request.tools and len(crew.model.requests) < 25
        return (runs("yes word | head -n 150") if going_on else says("Notes.")).using(
            input_tokens=dense(request)
        )

    await small_window(maya)
    crew.model.script("scout", answer)
    assert (await maya.ask(dm, "go"))["state"] == "answered"
    assert WINDOW / 2 < max(map(dense, crew.model.requests)) < WINDOW


@pytest.mark.full
async def test_instructions_that_cannot_fit_fail_before_anything_is_sent(crew, maya, dm):
    await small_window(maya)
    await maya.call("agent_update", agent="scout", persona="灯" * 7_500)
    assert "context window of 8,000" in (await maya.ask(dm, "hello"))["reason"]
    assert not crew.model.requests


def test_a_schema_loses_its_noise_and_keeps_its_meaning():
    def nullable(**more):
        return {"anyOf": [{"type": "string", "maxLength": 200}, {"type": "null"}], "default": None, **more}

    fields = {"title": nullable(title="Title"), "due": nullable(description="Null clears it."), "any": True}
    assert trimmed({"title": "Task", "properties": fields})["properties"] == {
        "title": {"type": "string"},
        "due": {"anyOf": [{"type": "string"}, {"type": "null"}], "description": "Null clears it."},
        "any": True,
    }
