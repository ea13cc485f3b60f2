"""The real Claude Code and Codex as colleagues: a real server and daemon, and a scripted model."""

import asyncio
import shlex
import shutil
from asyncio.subprocess import DEVNULL
from pathlib import Path

import pytest

from tests.computer.processes import PYTHON, running
from tests.computer.vendor_office import Office
from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import calls, fails, runs, says
from tests.support.vendor_engines import CODE_MODE_MODEL, sign_out


@pytest.fixture(params=["claude", "codex"])
async def office(crew, request):
    office = Office(crew, request.param)
    await office.open()
    return office


async def test_it_answers_a_mention_with_a_verb_and_the_folders_instructions(office):
    instructions = {"claude": "CLAUDE.md", "codex": "AGENTS.md"}[office.engine]
    (office.folder / instructions).write_text("The mascot is a heron.")
    await office.maya.post(await office.maya.room("plans"), "The zeppelin leaves on Friday.")

    async with office.maya.socket() as socket:
        turn = await office.ask(
            "when do we leave?",
            says("Let me look.", thinking="It may be in #plans.") + calls("chat_search", query="zeppelin"),
            says("On Friday.", input_tokens=300, output_tokens=7, cache_read_tokens=120),
        )
        assert "On Friday.".startswith(
            (await socket.next("turn.delta", key=turn["steps"][-1]["key"]))["text"]
        )

    first, second = office.requests
    assert first.offers("chat_search")
    assert "The mascot is a heron." in first.text
    assert "You love maps." in first.system
    assert "leaves on Friday" in second.last
    assert await office.answers() == ["On Friday."]
    steps = [(step["kind"], step["tool"], step["status"]) for step in turn["steps"][1:]]
    assert steps == [
        ("thinking", "", "ok"),
        ("text", "", "ok"),
        ("tool", "chat_search", "ok"),
        ("text", "", "ok"),
    ]
    assert await office.ledger() == (2, 400, 27)
    assert (await office.maya.call("ledger_summary"))["cache_read_tokens"] == 120


@pytest.mark.parametrize("office", ["codex"], indirect=True)
async def test_a_code_mode_model_is_offered_the_verbs_too(office):
    office.model = CODE_MODE_MODEL
    await office.maya.call("agent_update", agent="scout", model=office.model)
    await office.ask("find this needle", calls("chat_search", query="needle"), says("Found."))
    assert office.requests[0].offers("chat_search")
    assert "find this needle" in office.requests[1].last


async def test_a_person_allows_denies_and_always_allows_its_commands(office):
    await office.maya.call("agent_update", agent="scout", autonomy="manual")
    commands = ["touch allowed", "touch denied", "touch remembered", "touch unasked", "touch a; touch b"]
    message = await office.post("make files", *map(runs, commands), says("Some are made."))
    asked = [await office.decide(decision) for decision in ("allow", "deny", "always", "deny")]
    await office.maya.until_receipt(message, "answered")

    assert [each["detail"] for each in asked] == [*commands[:3], commands[4]]
    assert [each["kind"] for each in asked] == ["shell: touch"] * 3 + [""]
    assert {path.name for path in office.folder.iterdir()} == {"allowed", "remembered", "unasked"}


@pytest.mark.parametrize("kill", [False, pytest.param(True, marks=pytest.mark.full)])
async def test_it_resumes_after_a_restart_and_running_totals_are_booked_once(office, kill):
    first = await office.ask("remember it", says("Noted.", thinking="Osprey.", input_tokens=480))
    await office.crew.restart_computer(kill)
    await office.maya.call("agent_update", agent="scout", persona="You love trains.")
    second = await office.ask("and now?", says("Still here.", input_tokens=380))
    third = await office.ask("and again?", says("Yes.", input_tokens=50))

    assert "remember it" in office.requests[1].text
    assert "remember it" not in office.requests[1].last
    assert office.requests[2].system.count("You love trains.") == 1
    booked = [await office.ledger(turn=turn["id"]) for turn in (first, second, third)]
    assert booked == [(1, 480, 20), (1, 380, 20), (1, 50, 20)]


@pytest.mark.full
async def test_it_compacts_with_its_own_compaction(office):
    await office.ask("one", says("An early answer."))
    await office.ask("two", says("A later answer."))
    await office.crew.restart_computer()
    office.crew.model.script(office.model, [says("<summary>We spoke of herons.</summary>", input_tokens=33)])
    await office.maya.call("conversation_compact", agent="scout", room=office.room)
    await office.crew.model.until_asked(3)
    await office.ask("three", says("Last."))

    assert "We spoke of herons." in office.requests[-1].text
    assert "An early answer." not in office.requests[-1].text
    assert await office.answers() == ["An early answer.", "A later answer.", "Last."]
    assert await office.ledger() == (4, 333, 80)


async def test_a_stop_ends_a_tools_child_and_grandchild_and_the_next_turn_starts(office):
    family = office.folder / "family.py"
    family.write_text(
        "import os, time\nos.fork() or (os.setsid(), os.fork() and os._exit(0))\ntime.sleep(600)"
    )
    message = await office.post("run it", runs(shlex.join([PYTHON, "-S", str(family)])))
    await eventually(lambda: len(running(str(family))) >= 2)

    await office.maya.call("turn_stop", turn=(await office.maya.receipts(message))[0]["turn"])
    await office.maya.until_receipt(message, "cancelled")
    await office.ask("are you there?", says("Here."))
    assert running(str(family)) == []
    assert "run it" in office.requests[-1].text
    assert await office.ledger() == (2, 200, 40)


@pytest.mark.full
async def test_a_stop_hangs_up_on_the_model(office):
    async with office.maya.socket() as socket:
        message = await office.post("write an essay", says("Once upon a time").pausing_until(asyncio.Event()))
        await office.maya.call("turn_stop", turn=(await socket.next("turn.delta"))["turn"])
    await office.requests[0].hung_up.wait()
    await office.maya.until_receipt(message, "cancelled")
    await office.ask("shorter", says("The end.", input_tokens=5))

    assert await office.answers() == ["The end."]
    ledger = await office.maya.call("ledger_summary")
    assert (ledger["calls"], ledger["input_tokens"] >= 105, ledger["output_tokens"] > 20) == (2, True, True)
    # Codex tells nothing of a call that it cut off.
    assert ledger["estimated_calls"] == {"claude": 0, "codex": 1}[office.engine]


@pytest.mark.parametrize("office", ["claude", full("codex")], indirect=True)
async def test_a_held_answer_is_revised_in_the_same_conversation(office):
    async def after_a_change_of_mind(_):
        await office.maya.post(office.room, "Actually, make it Monday.")
        return says("Booked for Friday.")

    await office.ask("book Friday", after_a_change_of_mind, says("Booked for Monday."))
    assert "make it Monday" in office.requests[1].last
    assert await office.answers() == ["Booked for Monday."]
    assert await office.ledger() == (2, 200, 40)


async def test_a_lost_conversation_is_answered_in_a_fresh_one_briefed_from_the_room(office):
    await office.ask("the code word is osprey", says("Noted."))
    await office.crew.restart_computer()
    shutil.rmtree(office.home / {"claude": ".claude/projects", "codex": ".codex/sessions"}[office.engine])

    turn = await office.ask("what was it?", says("Osprey."))
    assert "the code word is osprey" in office.requests[1].last
    assert "what was it?" in office.requests[1].last
    assert "Started a new conversation" in [step["title"] for step in turn["steps"]]
    assert await office.answers() == ["Noted.", "Osprey."]


@pytest.mark.parametrize("office", ["claude", full("codex")], indirect=True)
async def test_a_path_in_a_message_stays_text_and_an_attachment_can_be_read(office):
    (office.crew.folder / "private.txt").write_text("swordfish")
    file = await office.maya.upload("the plan.txt", b"Leave at dawn.")

    def reads_the_attachment(request):
        path = next(line for line in request.last.splitlines() if line.endswith("the_plan.txt"))
        return runs(f"cat {path.removeprefix('- ')}")

    mention = f"@{office.crew.folder / 'private.txt'}"
    await office.ask(f"see {mention} ", reads_the_attachment, says("At dawn."), attachments=[file["id"]])
    assert mention in office.requests[0].last
    assert "swordfish" not in office.requests[1].text
    assert "Leave at dawn." in office.requests[1].last


@pytest.mark.full
async def test_the_resume_command_opens_the_conversation_in_a_terminal(office):
    await office.ask("the code word is osprey", says("Noted."))
    [conversation] = (await office.maya.call("conversation_list"))["conversations"]
    # The same command, told to print an answer where it would draw a screen.
    command = conversation["resume_command"].replace("&& claude", "&& claude --print")
    command = command.replace("&& codex", "&& codex exec --skip-git-repo-check")
    office.crew.model.script(office.model, [says("Osprey.")])

    async def resumed():
        terminal = await asyncio.create_subprocess_shell(
            f"{command} 'What was it?'", env=office.environment, cwd=Path("/"), stdin=DEVNULL
        )
        return await terminal.wait() == 0

    await eventually(resumed)
    assert "the code word is osprey" in office.requests[1].text
    await office.ask("back in the room", says("Welcome back."))
    assert await office.ledger() == (2, 200, 40)


async def test_failures_are_told_with_their_fix_and_never_posted(office):
    async def failure(*script):
        receipt = await office.maya.until_receipt(await office.post("hello?", *script), "failed")
        return receipt["code"], receipt["reason"]

    no_credit = {
        "claude": fails(400, "Your credit balance is too low to access the Anthropic API."),
        "codex": fails(429, type="insufficient_quota"),
    }
    code, reason = await failure(*[no_credit[office.engine]] * 5)
    assert (code, "Add credit" in reason) == ("no_credit", True)
    code, reason = await failure(*[fails(401)] * 5)
    assert (code, "Correct its key" in reason) == ("signed_out", True)

    await office.crew.stop_computer()
    await office.crew.until_computer(online=False)
    await office.crew.start_computer(sign_out(office.environment))
    code, reason = await failure()
    [computer] = (await office.maya.call("computer_list"))["computers"]
    [facts] = [engine for engine in computer["facts"]["engines"] if engine["name"] == office.engine]
    assert (code, facts["signed_in"], facts["problem"]) == ("signed_out", False, reason)
    assert "login` in a terminal" in reason
    assert await office.answers() == []
    assert await office.ledger() == (0, 0, 0)
