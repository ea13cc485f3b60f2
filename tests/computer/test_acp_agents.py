"""The real Gemini CLI and OpenCode as colleagues: a real server and daemon, and a scripted model."""

import asyncio
import json
import os
import shutil
import sys
from asyncio.subprocess import DEVNULL
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from crewroom.computer.tools.way_out import PROGRAM as WAY_OUT
from tests.computer.acp_desk import Desk
from tests.computer.processes import running
from tests.support.crew import eventually
from tests.support.model_server import calls, fails, runs, says
from tests.support.vendor_engines import ACP_MODELS, KEY

VERSIONS = {"gemini": "0.72.0", "opencode": "1.19.5"}
# Not the link in .venv, which the sandbox hides if the checkout is under /tmp.
PYTHON = os.path.realpath(sys.executable)
TOO_SOON = "Read that result, then decide again"


@pytest.fixture(params=ACP_MODELS)
async def desk(crew, request):
    desk = Desk(crew, request.param)
    await desk.open()
    yield desk
    assert crew.model.strays == []


def tools(turn):
    return [(step["tool"], step["status"]) for step in turn["steps"] if step["kind"] == "tool"]


async def test_it_answers_a_mention_with_a_verb_and_an_approval_and_resumes_after_a_restart(desk):
    (desk.folder / {"gemini": "GEMINI.md", "opencode": "AGENTS.md"}[desk.agent]).write_text("We like herons.")
    (desk.folder / "private.txt").write_text("swordfish")
    await desk.maya.post(await desk.maya.room("plans"), "The zeppelin leaves on Friday.")

    async with desk.maya.socket() as socket:
        message = await desk.post(
            f"when do we leave? See @{desk.folder / 'private.txt'} and @private.txt ",
            says("Let me look.", thinking="It may be in #plans.") + calls("chat_search", query="zeppelin"),
            runs("touch allowed"),
            runs("touch denied"),
            says("On Friday.", input_tokens=300, output_tokens=7, cache_read_tokens=120),
        )
        asked = [await desk.decide("allow"), await desk.decide("deny")]
        turn = await desk.turn_of(message)
        assert (await socket.next("turn.delta", key=turn["steps"][-1]["key"]))["text"] in (
            "On ",
            "On Friday.",
        )

    first, second, *_ = desk.requests
    assert all(map(first.offers, ["chat_post", "chat_read", "chat_search"]))
    assert not any(map(first.offers, ["task", "invoke_agent", "question", "ask_user"]))
    assert "We like herons." in first.text and "You love maps." in first.text
    assert "@private.txt" in first.last and "swordfish" not in desk.requests[-1].text
    assert "leaves on Friday" in second.last
    assert [(each["detail"], each["kind"]) for each in asked] == [
        ("touch allowed", "shell: touch"),
        ("touch denied", "shell: touch"),
    ]
    assert (desk.folder / "allowed").exists() and not (desk.folder / "denied").exists()
    utterances = [step["utterance"] for step in turn["steps"][1:]]
    assert [utterances.index(each) for each in utterances] == [0, 0, 0, 3, 4, 5]
    if desk.agent == "opencode":
        last = await desk.maya.call("graph_node", turn=turn["id"], node=utterances[-1])
        assert last["spend"]["output_tokens"] == 7
    assert [step["kind"] for step in turn["steps"][1:]] == [
        "thinking",
        "text",
        "tool",
        "tool",
        "tool",
        "text",
    ]
    assert tools(turn) == [("chat_search", "ok"), ("shell", "ok"), ("shell", "error")]
    assert await desk.tokens() == (600, 67, 120)

    await desk.crew.restart_computer()
    await desk.maya.call("agent_update", agent="scout", persona="You love trains.")
    stale = desk.posts("Ready") + desk.posts("Deploying")
    turn = await desk.ask(
        "deploy", desk.overtaken_by("Do not deploy", stale), desk.posts("Stopped"), says("[pass]")
    )

    resumed, after_the_hold, _ = desk.requests[4:]
    assert "when do we leave?" in resumed.text and "when do we leave?" not in resumed.last
    assert resumed.text.count("You love trains.") == 1
    assert "Do not deploy" in after_the_hold.last and TOO_SOON in after_the_hold.text
    assert [step["tool"] for step in turn["steps"] if TOO_SOON in step["output"]] == ["chat_post"]
    assert await desk.answers() == ["On Friday.", "Stopped"]
    assert await desk.tokens() == (900, 127, 120)
    [computer] = (await desk.maya.call("computer_list"))["computers"]
    found = {
        each["command"]: each["version"] for each in computer["facts"]["engines"] if each["name"] == "acp"
    }
    assert found == VERSIONS | {"cursor": ""}
    starters = (await desk.maya.call("agent_suggest"))["agents"]
    assert {(each["engine"], each["command"]) for each in starters} == {("acp", name) for name in VERSIONS}


@pytest.mark.full
async def test_edits_and_attachments_get_the_risk_of_their_place(desk):
    await desk.maya.call("agent_update", agent="scout", autonomy="auto")
    file = await desk.maya.upload("the plan.txt", b"Leave at dawn.")

    def reads_the_attachment(request):
        path = next(line for line in request.last.splitlines() if line.startswith("- /") and "plan" in line)
        return desk.reads(path.removeprefix("- "))

    edits = [desk.writes(desk.folder / name, "Dawn\n") for name in ("notes.md", "opencode.json")]
    message = await desk.post(
        "note it", reads_the_attachment, *edits, says("Noted."), attachments=[file["id"]]
    )
    asked = await desk.decide("deny")
    turn = await desk.turn_of(message)

    assert "Leave at dawn." in desk.requests[1].last
    assert (asked["risk"], asked["title"]) == ("dangerous", "Edit opencode.json")
    assert "+Dawn" in asked["detail"]
    assert [path.name for path in desk.folder.iterdir()] == ["notes.md"]
    assert tools(turn) == [("read", "ok"), ("edit", "ok"), ("edit", "error")]


@pytest.mark.full
async def test_what_its_owner_allows_is_asked_and_what_they_deny_stays_denied(desk):
    if desk.agent == "gemini":
        rule = '[[rule]]\ntoolName = "run_shell_command"\npriority = 100\n'
        rule += 'commandPrefix = "{}"\ndecision = "{}"\n'
        (desk.home / ".gemini/policies").mkdir(exist_ok=True)
        (desk.home / ".gemini/policies/mine.toml").write_text(
            rule.format("touch", "allow") + rule.format("mkdir", "deny")
        )
    else:
        desk.configure(
            permission={"*": "allow", "bash": {"*": "allow", "mkdir *": "deny"}},
            agent={"build": {"permission": {"bash": {"touch *": "allow"}}}},
        )

    message = await desk.post("make them", runs("mkdir forbidden"), runs("touch usual"), says("Neither."))
    assert (await desk.decide("deny"))["detail"] == "touch usual"
    await desk.turn_of(message)
    assert list(desk.folder.iterdir()) == []


@pytest.mark.full
async def test_its_owners_mcp_server_is_there_and_asks_first(desk):
    script = shutil.copy(Path(__file__).with_name("notes_server.py"), desk.home)
    program, *arguments = [PYTHON, str(script), str(desk.folder / "note")]
    if desk.agent == "gemini":
        desk.configure(mcpServers={"notes": {"command": program, "args": arguments}})
    else:
        desk.configure(mcp={"notes": {"type": "local", "command": [program, *arguments]}})

    tool = {"gemini": "mcp_notes_jot", "opencode": "notes_jot"}[desk.agent]
    message = await desk.post("jot it", calls(tool, text="Buy milk"), says("Noted."))
    asked = await desk.decide("allow")
    await desk.turn_of(message)
    assert (asked["risk"], "jot" in asked["kind"], "Buy milk" in asked["detail"]) == ("dangerous", True, True)
    assert (desk.folder / "note").read_text() == "Buy milk"


@pytest.mark.full
@pytest.mark.parametrize("desk", ["opencode"], indirect=True)
async def test_opencode_asks_once_about_another_folder_and_does_not_run_without_our_plugin(desk):
    other = desk.home / "other.txt"
    other.write_text("Elsewhere.")
    message = await desk.post("look", desk.reads(str(other)), runs(f"cat {other}"), says("Seen."))
    asked = [await desk.decide("deny"), await desk.decide("allow")]
    await desk.turn_of(message)
    assert [(each["tool"], each["risk"] == "safe") for each in asked] == [("read", False), ("shell", False)]
    assert "Elsewhere." not in desk.requests[1].last and "Elsewhere." in desk.requests[2].last

    await desk.restart_with(desk.environment | {"OPENCODE_PURE": "1"})
    receipt = await desk.maya.until_receipt(await desk.post("again", runs("touch unasked")), "failed")
    assert "did not load Crewroom's plugin" in receipt["reason"]


@pytest.mark.full
async def test_its_shell_is_in_the_sandbox_and_the_way_out_asks(desk):
    await desk.maya.call("agent_update", agent="scout", autonomy="auto")
    inside, outside = desk.home / "from-inside", desk.home / "from-outside"
    script = [runs("touch own"), runs(f"touch {inside}"), runs(f"{WAY_OUT} 'touch {outside}; echo left'")]
    message = await desk.post("make them", *script, says("Made."))
    asked = await desk.decide("allow")
    await desk.turn_of(message)

    assert (asked["risk"], asked["detail"]) == ("dangerous", f"touch {outside}; echo left")
    assert [path.exists() for path in (desk.folder / "own", inside, outside)] == [True, False, True]
    assert "left" in desk.requests[-1].last


@pytest.mark.full
async def test_a_mention_during_its_turn_is_answered_after_it(desk):
    overtaken = desk.overtaken_by("@scout and the time?", says("[pass]"))
    await desk.post("note this", overtaken, says("Noon."))
    await eventually(desk.answers)
    assert await desk.answers() == ["Noon."]
    assert ["and the time?" in request.last for request in desk.requests] == [False, True]


@pytest.mark.full
@pytest.mark.parametrize("desk", ["opencode"], indirect=True)
async def test_a_limit_that_opencode_would_sleep_through_is_a_wait_with_a_time(desk):
    message = await desk.post("hello?", fails(429, retry_after=3 * 3600))
    receipt = await desk.maya.until_receipt(message, "usage_limit")
    wait = datetime.fromisoformat(receipt["until"]) - datetime.now(UTC)
    assert (receipt["state"], round(wait / timedelta(hours=1))) == ("waiting", 3)


@pytest.mark.full
async def test_a_post_does_not_follow_a_read_in_one_reply_and_a_held_answer_is_revised(desk):
    reads = calls("chat_read", room=desk.room)
    await desk.ask("count", desk.posts("One") + desk.posts("Two") + reads, says("[pass]"))
    stale = desk.overtaken_by("Stop counting", reads + desk.posts("Three"))
    await desk.ask("go on", stale, reads, desk.posts("Stopped"), says("[pass]"))
    await desk.ask("book Friday", desk.overtaken_by("Make it Monday", says("Friday.")), says("Monday."))

    assert await desk.answers() == ["One", "Two", "Stopped", "Monday."]
    assert desk.requests[-1].text.count("You love maps.") == 1


@pytest.mark.full
async def test_a_stop_ends_a_command_a_question_or_a_model_call_and_the_next_turn_works(desk):
    message = await desk.post("wait", runs("sleep 600.25"))
    approval = await desk.decide("allow")
    await eventually(lambda: running("600.25"))
    await desk.maya.call("turn_stop", turn=approval["turn"])
    await desk.maya.until_receipt(message, "cancelled")

    message = await desk.post("make it", runs("touch never"))
    await desk.maya.call("turn_stop", turn=(await desk.maya.until_approval())["turn"])
    await desk.maya.until_receipt(message, "cancelled")

    async with desk.maya.socket() as socket:
        await desk.post("write an essay", says("Once upon a time").pausing_until(asyncio.Event()))
        await desk.maya.call("turn_stop", turn=(await socket.next("turn.delta"))["turn"])
    await asyncio.wait_for(desk.requests[-1].hung_up.wait(), 60)

    await desk.ask("are you there?", says("Here."))
    assert (running("600.25"), list(desk.folder.iterdir())) == ([], [])
    assert (await desk.answers())[-1] == "Here."
    # OpenCode counts a model call only once its tools have ended.
    assert sum((await desk.tokens())[:2]) == {"gemini": 360, "opencode": 120}[desk.agent]


@pytest.mark.full
async def test_it_compacts_or_says_that_it_cannot_and_a_lost_conversation_is_briefed_afresh(desk):
    await desk.ask("the code word is osprey", says("An early answer."))
    desk.crew.model.script(desk.model, [says("We spoke of herons.")])
    async with desk.maya.socket() as socket:
        await desk.maya.call("conversation_compact", agent="scout", room=desk.room)
        ended = await socket.next(
            "turn.updated", state={"gemini": "failed", "opencode": "answered"}[desk.agent]
        )
    await desk.ask("and now?", says("Later."))
    if desk.agent == "gemini":
        assert "Gemini CLI cannot be told to compact" in json.dumps(ended)
    else:
        assert "We spoke of herons." in desk.requests[-1].text

    await desk.crew.restart_computer()
    shutil.rmtree(desk.home / {"gemini": ".gemini/tmp", "opencode": ".local/share/opencode"}[desk.agent])
    turn = await desk.ask("what was it?", says("Osprey."))
    assert "the code word is osprey" in desk.requests[-1].last and "You love maps." in desk.requests[-1].text
    assert "Started a new conversation" in [step["title"] for step in turn["steps"]]
    assert await desk.answers() == ["An early answer.", "Later.", "Osprey."]


@pytest.mark.full
async def test_the_resume_command_opens_the_conversation_in_a_terminal(desk):
    await desk.ask("the code word is osprey", says("Noted."))
    [conversation] = (await desk.maya.call("conversation_list"))["conversations"]
    # The same command, told to print an answer where it would draw a screen.
    command = conversation["resume_command"].replace("&& opencode", "&& opencode run")
    command += {"gemini": " --skip-trust --prompt", "opencode": ""}[desk.agent]
    desk.crew.model.script(desk.model, lambda _: says("Osprey."))
    terminal = await asyncio.create_subprocess_shell(
        f"{command} 'What was it?'", env=desk.environment, cwd="/", stdin=DEVNULL
    )
    assert await terminal.wait() == 0
    assert "the code word is osprey" in desk.requests[-1].text and "What was it?" in desk.requests[-1].last


@pytest.mark.full
async def test_failures_are_told_with_their_fix_and_never_posted(desk):
    async def failure(*script):
        receipt = await desk.maya.until_receipt(await desk.post("hello?", *script), "failed")
        return receipt["code"], receipt["reason"]

    code, reason = await failure(*[fails(401)] * 9)
    assert (code, "Correct its key" in reason) == ("signed_out", True)
    code, reason = await failure(*[fails(400, "No such knob.")] * 9)
    assert (code, "No such knob." in reason) == ("model_error", True)

    if desk.agent == "gemini":
        await desk.restart_with({name: value for name, value in desk.environment.items() if value != KEY})
        assert await failure() == (
            "signed_out",
            "Gemini CLI is not signed in on this computer. Run `gemini` in a terminal there.",
        )
        await desk.restart_with(desk.environment)
    else:
        await desk.maya.call("agent_update", agent="scout", model="scripted/absent")
        code, reason = await failure()
        assert (code, "cannot use the model `scripted/absent`" in reason) == ("model_error", True)
        await desk.maya.call("agent_update", agent="scout", model=ACP_MODELS["opencode"])

    message = await desk.post("hello?", *[fails(429, retry_after=0)] * 20)
    await desk.maya.until_receipt(message, "usage_limit")
    assert await desk.answers() == []
    assert await desk.tokens() == (0, 0, 0)
