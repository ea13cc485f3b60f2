"""A managed agent at work: the real server, daemon and shell, with only the model scripted."""

import asyncio
import sys

import pytest

from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import calls, fails, runs, says

REAL_NAMES = {"openai-chat": "gpt-4o", "openai-responses": "gpt-5.5", "anthropic": "claude-sonnet-4-6"}


async def steps(person, receipt):
    return (await person.call("turn_get", turn=receipt["turn"]))["steps"]


async def test_it_answers_calls_a_verb_asks_for_approval_resumes_and_is_booked(crew, maya, api, tmp_path):
    name, model = REAL_NAMES[api], crew.model
    await crew.agent(maya, "scout", api=api, autonomy="manual", persona="You love lighthouses.")
    await maya.call("agent_update", agent="scout", model=f"{api.upper()}/{name}")
    room = await maya.room("launch", "scout")
    (project := tmp_path / "project").mkdir()
    await maya.call("room_folder", room=room, folder=str(project))
    model.script(
        name,
        [
            says("Let me look.", thinking="A search will do.") + calls("room_list"),
            runs("echo $((6 * 7)) | tee answer"),
            says("It is 42.", input_tokens=300, output_tokens=5, cache_read_tokens=200),
            says("I said 42."),
        ],
    )

    question = await maya.post(room, "@scout what is six times seven?")
    approval = await maya.until_approval()
    assert approval["detail"] == "echo $((6 * 7)) | tee answer"
    assert not (project / "answer").exists()
    await maya.call("approval_decide", approval=approval["id"], decision="allow")
    receipt = await maya.until_receipt(question, "answered")

    assert (await maya.lines(room))[-1] == ("scout", "It is 42.")
    assert (project / "answer").read_text() == "42\n"
    asked, after_verb, after_shell = model.requests
    assert (asked.api, asked.model) == (api, name)
    assert "lighthouses" in asked.system
    assert "six times seven" in asked.last
    assert {"shell_run", "chat_post", "room_list"} <= set(asked.tools)
    assert "provider_create" not in asked.tools
    assert room in after_verb.last
    assert "42\n[exit code 0]" in after_shell.last
    shown = [(step["kind"], step["tool"], step["status"]) for step in await steps(maya, receipt)]
    assert shown[1:] == [
        ("thinking", "", "ok"),
        ("text", "", "ok"),
        ("tool", "room_list", "ok"),
        ("tool", "shell_run", "ok"),
        ("text", "", "ok"),
    ]

    await crew.restart_computer(kill=True)
    await maya.ask(room, "@scout what did you say?")
    assert (await maya.lines(room))[-1] == ("scout", "I said 42.")
    resumed = model.requests[-1]
    assert "42\n[exit code 0]" in resumed.text
    assert "six times seven" not in resumed.last
    assert ("A search will do." if api == "openai-chat" else "scripted-signature") in resumed.text
    assert ("cache_control" in str(resumed.body)) == (api == "anthropic")

    turn = await maya.call("ledger_summary", turn=receipt["turn"])
    assert (turn["calls"], turn["input_tokens"], turn["output_tokens"]) == (3, 500, 45)
    assert (turn["cache_read_tokens"], turn["unpriced_calls"], turn["estimated_calls"]) == (200, 0, 0)
    assert 0 < turn["cost"] < 0.01
    assert (await maya.call("ledger_summary"))["calls"] == 4


@pytest.mark.parametrize("api", ["openai-chat", full("openai-responses"), "anthropic"])
async def test_a_reply_streams_and_a_stop_hangs_up_and_books_the_call_once(crew, maya, api):
    script = [says("Once upon a time").pausing_until(asyncio.Event()), says("Here again.")]
    await crew.agent(maya, "scout", script, api=api)
    dm = await maya.direct("scout")
    async with maya.socket() as socket:
        question = await maya.post(dm, "tell a story")
        delta = await socket.next("turn.delta")
        assert delta["text"] == "Once "
        await maya.call("turn_stop", turn=delta["turn"])
        await socket.next("ledger.booked")
    await eventually(crew.model.requests[0].hung_up.is_set)
    await maya.until_receipt(question, "cancelled")

    assert (await maya.ask(dm, "hello?"))["state"] == "answered"
    stopped = await maya.call("ledger_summary", turn=delta["turn"])
    assert (stopped["calls"], stopped["estimated_calls"]) == (1, 1)
    assert stopped["input_tokens"] > 0
    assert (await maya.call("ledger_summary"))["calls"] == 2


@pytest.mark.full
async def test_a_stop_during_a_command_leaves_no_call_without_a_result(crew, maya, dm):
    crew.model.script("scout", [runs("touch began; sleep 600") + runs("touch second"), says("Stopped.")])
    await maya.call("agent_update", agent="scout", autonomy="full")
    question = await maya.post(dm, "wait a while")
    (began,) = await eventually(lambda: list(crew.home.glob("computer/agents/*/began")))
    await maya.call("turn_stop", turn=(await maya.receipts(question))[0]["turn"])

    assert (await maya.ask(dm, "what happened?"))["state"] == "answered"
    messages = crew.model.requests[-1].body["messages"]
    assert [each["role"] for each in messages] == ["system", "user", "assistant", "tool", "tool", "user"]
    assert "stopped before this call ended" in messages[3]["content"]
    assert not began.with_name("second").exists()


@pytest.mark.full
async def test_a_models_mistakes_come_back_to_it_as_results(crew, maya, dm):
    mistakes = {
        "There is no such tool": calls("provider_list"),
        "no_such_room": calls("chat_read", room="nowhere"),
        "bad_input": calls("chat_read", rooom="typo"),
        "Nothing was run": calls("shell_run", cmd="ls"),
        "no NUL": runs("echo \x00"),
    }
    crew.model.script("scout", [*mistakes.values(), says("Sorry.")])
    assert (await maya.ask(dm, "try things"))["state"] == "answered"
    for told, request in zip(mistakes, crew.model.requests[1:], strict=True):
        assert told in request.last


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
async def test_a_rule_for_a_sandboxed_command_does_not_cover_it_unsandboxed(crew, maya, dm):
    secret = crew.home / "secret"
    secret.write_text("hunter2")
    peek = f"cat {secret}"
    crew.model.script("scout", [runs(peek), runs(peek), runs(peek, unsandboxed=True), says("I could not.")])
    await maya.call("agent_update", agent="scout", autonomy="manual")
    question = await maya.post(dm, "peek")

    first = await maya.until_approval()
    await maya.call("approval_decide", approval=first["id"], decision="always")
    second = await maya.until_approval()
    assert (first["risk"], first["kind"]) == ("normal", "shell: cat")
    assert (second["risk"], second["kind"]) == ("dangerous", "unsandboxed shell: cat")
    await maya.call("approval_decide", approval=second["id"], decision="deny", note="Not that file.")
    await maya.until_receipt(question, "answered")
    assert "Not that file." in crew.model.requests[-1].last
    assert crew.model.requests[-1].text.count("No such file") == 2
    assert "hunter2" not in crew.model.requests[-1].text


async def test_with_no_sandbox_an_auto_agent_asks_before_any_command(crew, maya):
    await crew.start_computer(sandbox=False)
    await crew.agent(maya, "scout", [runs("ls"), says("Done.")])
    await maya.post(await maya.direct("scout"), "look around")
    assert (await maya.until_approval())["risk"] == "dangerous"


async def test_compacting_shows_the_model_notes_in_place_of_the_conversation(crew, maya, dm):
    crew.model.script("scout", [says("Noted, mauve."), says("Maya picked a colour."), says("I recall.")])
    await maya.ask(dm, "my colour is mauve")
    await maya.call("conversation_compact", agent="scout", room=dm)
    assert "my colour is mauve" in (await crew.model.until_asked(2)).last
    await maya.ask(dm, "remember?")

    assert "Maya picked a colour." in crew.model.requests[-1].text
    assert "mauve" not in crew.model.requests[-1].text
    assert [text for author, text in await maya.lines(dm) if author == "scout"] == [
        "Noted, mauve.",
        "I recall.",
    ]
    assert (await maya.call("ledger_summary"))["calls"] == 3


async def test_a_lost_conversation_is_begun_again_from_the_room(crew, maya, dm):
    crew.model.script("scout", [says("Noted."), says("Mauve.")])
    await maya.ask(dm, "my colour is mauve")
    (history,) = crew.home.glob("computer/conversations/*/*.jsonl")
    history.unlink()
    await crew.restart_computer()
    assert (await maya.ask(dm, "which colour?"))["state"] == "answered"
    assert "my colour is mauve" in crew.model.requests[-1].last


@pytest.mark.full
async def test_a_conversation_moves_to_another_api_without_the_old_signatures(crew, maya):
    script = [says("Looking.", thinking="Hm.") + calls("room_list"), says("One room."), says("Still one.")]
    await crew.agent(maya, "scout", script, api="anthropic")
    await crew.agent(maya, "other", api="openai-responses")
    dm = await maya.direct("scout")
    await maya.ask(dm, "how many rooms?")
    await maya.call("agent_update", agent="scout", model="openai-responses/scout")
    await maya.ask(dm, "and now?")

    moved = crew.model.requests[-1]
    assert moved.api == "openai-responses"
    assert "Looking." in moved.text
    assert "scripted-signature" not in moved.text


async def test_a_risky_verb_waits_for_a_person(crew, maya, dm):
    await maya.call("agent_update", agent="scout", autonomy="manual")
    crew.model.script("scout", [calls("room_create", name="计划", members=["maya"]), says("Made it.")])
    question = await maya.post(dm, "make a room")
    approval = await maya.until_approval()
    assert approval["tool"] == "room_create"
    await maya.call("approval_decide", approval=approval["id"], decision="allow")
    await maya.until_receipt(question, "answered")
    assert "计划" in [room["name"] for room in (await maya.call("room_list"))["rooms"]]


@pytest.mark.full
async def test_a_model_call_is_repeated_after_a_restart_of_the_server(crew, maya):
    await crew.agent(maya, "scout", [fails(429, retry_after=50), says("Done.")])
    dm = await maya.direct("scout")
    message = await maya.post(dm, "go")
    await maya.until_receipt(message, "usage_limit")

    await crew.restart_server()

    receipt = await maya.until_receipt(message, "answered")
    assert await maya.lines(dm) == [("maya", "go"), ("scout", "Done.")]
    first, second = crew.model.requests
    assert first.text == second.text
    assert any("repeated when the server is back" in step["output"] for step in await steps(maya, receipt))


@pytest.mark.full
async def test_a_call_that_a_restart_cuts_off_midway_is_booked_and_repeated(crew, maya):
    await crew.agent(maya, "scout", [says("Half said.").pausing_until(asyncio.Event()), says("Done.")])
    async with maya.socket() as socket:
        message = await maya.post(await maya.direct("scout"), "go")
        await socket.next("turn.delta")

    await crew.restart_server()

    await maya.until_receipt(message, "answered")
    assert (await maya.call("ledger_summary"))["calls"] == 2
