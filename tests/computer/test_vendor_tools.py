"""The real engines' own tools, subagents and their owner's settings, as the daemon reports them."""

import asyncio
import json
import shutil
import socket
from pathlib import Path

import pytest

from crewroom.cli import programs
from crewroom.wire.steps import Answered, ApprovalAsked, Step, Usage
from tests.computer.far_end import FarEnd
from tests.computer.processes import PYTHON
from tests.computer.vendor_office import writes
from tests.support.model_server import ScriptedModel, calls, fails, runs, says
from tests.support.vendor_engines import CODE_MODE_MODEL, MODELS, vendor_environment

NAMES = MODELS | {"codex": CODE_MODE_MODEL}
both_engines = pytest.mark.parametrize("engine", ["claude", "codex"])
no_sandbox = pytest.mark.parametrize("bench", ["/bin/false"], indirect=True, ids=["no sandbox"])


class Bench:
    """The far end has no MCP address, so every turn here also has a dead link to Crewroom's verbs."""

    def __init__(self, far_end, model, root):
        self.far_end, self.model = far_end, model
        self.home, self.folder = root / "home", root / "work"
        self.folder.mkdir()

    async def turn(self, engine, script, *, allow=True, **order):
        self.model.script(NAMES[engine], script)
        self.order = await self.far_end.start(engine, model=NAMES[engine], folder=str(self.folder), **order)
        return await self.far_end.finish(self.order, allow=allow)

    def reported(self, kind):
        return self.far_end.progress(self.order, kind)

    def steps(self, kind):
        return self.far_end.steps(self.order, kind)


@pytest.fixture
async def bench(tmp_path, request):
    async with (
        ScriptedModel() as model,
        FarEnd(tmp_path / "computer", vendor_environment(tmp_path / "home", model.url)) as far_end,
    ):
        bubblewrap = getattr(request, "param", None) or await asyncio.to_thread(programs.bubblewrap)
        if bubblewrap:
            (tmp_path / "home" / "bin" / "bwrap").symlink_to(bubblewrap)
        await far_end.start_daemon()
        yield Bench(far_end, model, tmp_path)


@no_sandbox
@both_engines
async def test_edits_are_asked_with_their_diff_and_an_honest_risk(bench, engine, tmp_path):
    (bench.folder / "way-out").symlink_to(tmp_path)
    paths = [bench.folder / name for name in ("plan.md", ".envrc", "way-out/other.md")]
    script = [*(writes(engine, path, "Ship it") for path in paths), runs("touch a"), runs("cat plan.md")]
    script.append(says("Written."))
    assert await bench.turn(engine, script) == Answered(text="Written.")

    asked = bench.reported(ApprovalAsked)
    assert [each.risk for each in asked[:4]] == ["normal", "dangerous", "dangerous", "dangerous"]
    assert all("+Ship it" in edit.detail for edit in asked[:3])
    assert all(each.risk == "safe" for each in asked[4:])
    first, *_, last = bench.steps("tool")
    assert (first.title, first.changes) == ("Write plan.md", True)
    assert (last.title, last.output.strip(), last.changes) == ("cat plan.md", "Ship it", False)
    assert [notice.title for notice in bench.steps("notice")] == [
        "Crewroom's tools are unavailable in this turn"
    ]


@both_engines
@pytest.mark.full
async def test_the_owners_mcp_server_is_there_and_asks_first(bench, engine):
    program = shutil.copy(Path(__file__).with_name("notes_server.py"), bench.home)
    arguments = [program, str(bench.folder / "note")]
    server = {"command": PYTHON, "args": arguments}
    (bench.home / ".claude.json").write_text(
        json.dumps({"mcpServers": {"notes": server | {"alwaysLoad": True}}})
    )
    settings = server | {"required": True, "omit_tools_from": ["deferred", "code_mode"]}
    with (bench.home / ".codex" / "config.toml").open("a") as config:
        config.write("[mcp_servers.notes]\n")
        config.writelines(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())

    await bench.turn(engine, [calls("mcp__notes__jot", text="Buy milk"), says("Noted.")])
    [asked] = bench.reported(ApprovalAsked)
    assert bench.model.requests[0].offers("mcp__notes__jot")
    assert (asked.risk, "jot" in asked.kind, "Buy milk" in asked.detail) == ("dangerous", True, True)
    assert (bench.folder / "note").read_text() == "Buy milk"


async def test_what_the_owner_allows_claude_in_a_terminal_is_still_asked_here(bench):
    permissions = {"allow": ["Bash(touch:*)"], "defaultMode": "acceptEdits"}
    (bench.home / ".claude" / "settings.json").write_text(json.dumps({"permissions": permissions}))
    script = [runs("touch a"), writes("claude", bench.folder / "b", "text"), says("I may not.")]
    await bench.turn("claude", script, allow=False)
    assert [asked.title for asked in bench.reported(ApprovalAsked)] == ["touch a", "Write b"]
    assert list(bench.folder.iterdir()) == []
    assert [(step.status, step.changes) for step in bench.steps("tool")] == [("error", False)] * 2


@no_sandbox
async def test_claude_asks_before_reading_crewrooms_home_inside_its_folder(bench):
    secret = bench.folder / "crewroom" / "secret"
    secret.parent.mkdir()
    secret.write_text("swordfish")
    await bench.far_end.stop_daemon()
    await bench.far_end.start_daemon("--hide", secret.parent)
    script = [calls("Read", file_path=str(secret)), runs("cat crewroom/secret"), says("I may not.")]
    await bench.turn("claude", script, allow=False)
    assert [asked.risk for asked in bench.reported(ApprovalAsked)] == ["dangerous"] * 2
    assert "swordfish" not in bench.model.requests[-1].text


@both_engines
async def test_a_tool_that_needs_a_terminal_does_not_hold_up_the_turn(bench, engine):
    tools = {
        "claude": [calls("AskUserQuestion", questions=[]), calls("EnterPlanMode"), calls("ExitPlanMode")],
        "codex": [calls("request_user_input_async", questions=[{"title": "Which?"}])],
    }
    assert await bench.turn(engine, [*tools[engine], says("Which?")]) == Answered(text="Which?")
    assert bench.reported(ApprovalAsked) == []


@both_engines
@pytest.mark.full
async def test_a_subagents_calls_are_booked_and_its_words_are_not_the_answer(bench, engine):
    helper = [runs("touch found").using(input_tokens=7), says("Found it.", input_tokens=11, output_tokens=5)]
    if engine == "claude":
        script = [calls("Agent", description="Look", prompt="Look", subagent_type="general-purpose"), *helper]
        script.append(says("Done."))
    else:
        spawn = calls("collaboration__spawn_agent", task_name="look", message="Look")
        main = [spawn, calls("collaboration__wait_agent", timeout_ms=60_000), says("Done.")]
        script = by_thread(bench.model, main, helper)

    assert await bench.turn(engine, script) == Answered(text="Done.")
    booked = bench.reported(Usage)
    main_calls = len(bench.model.requests) - 2
    assert sorted(call.input_tokens for call in booked) == [7, 11] + [100] * main_calls
    assert sum(call.output_tokens for call in booked) == 25 + 20 * main_calls
    assert [asked.title for asked in bench.reported(ApprovalAsked)] == ["touch found"]

    steps = [step for step in bench.reported(Step) if step.kind != "notice"]
    inner = [step for step in steps if step.within]
    assert {step.within for step in inner} == {steps[0].key}
    inputs = {call.utterance: call.input_tokens for call in booked}
    assert inputs[next(step.utterance for step in inner if step.title == "touch found")] == 7
    assert len({step.utterance for step in steps if not step.within} & inputs.keys()) == main_calls


async def test_a_codex_subagent_does_not_outlast_the_turn(bench):
    async def once_the_helper_works(_):
        await bench.model.until_asked(3)
        return says("Done.")

    main = [calls("collaboration__spawn_agent", task_name="look", message="Look"), once_the_helper_works]
    helper = [says("Still looking").pausing_until(asyncio.Event())]
    assert await bench.turn("codex", by_thread(bench.model, main, helper)) == Answered(text="Done.")
    first, *later = bench.model.requests
    await next(
        each for each in later if each.headers["thread-id"] != first.headers["thread-id"]
    ).hung_up.wait()


def by_thread(model, main, helper):
    def reply(request):
        is_main = request.headers["thread-id"] == model.requests[0].headers["thread-id"]
        step = (main if is_main else helper).pop(0)
        return step(request) if callable(step) else step

    return reply


@both_engines
async def test_a_turn_ends_at_its_step_limit(bench, engine):
    script = [runs(f"touch {number}") for number in range(9)]
    assert (await bench.turn(engine, script, max_steps=2)).reason == "step_limit"
    assert sorted(path.name for path in bench.folder.iterdir()) == ["0", "1"]


async def test_a_loop_of_scripts_that_shows_no_step_ends_too(bench):
    ending = await bench.turn("codex", lambda _: calls("exec", input="text('again')"), max_steps=2)
    assert ending.reason == "step_limit"


@pytest.mark.full
async def test_claude_is_not_left_to_retry_a_wrong_key_ten_times(bench):
    await bench.far_end.stop_daemon()
    del bench.far_end.environment["CLAUDE_CODE_MAX_RETRIES"]
    await bench.far_end.start_daemon()
    assert (await bench.turn("claude", lambda _: fails(401))).reason == "signed_out"
    assert len(bench.model.requests) < 6
    assert "HTTP 401" in bench.steps("notice")[-1].title


@both_engines
@pytest.mark.full
async def test_a_model_that_cannot_be_reached_is_named_as_the_cause(bench, engine):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        await bench.far_end.stop_daemon()
        url = f"http://127.0.0.1:{nobody_listens.getsockname()[1]}"
        bench.far_end.environment = vendor_environment(bench.home, url)
        await bench.far_end.start_daemon()
        assert "could not reach its model" in (await bench.turn(engine, [])).message


@pytest.mark.full
async def test_a_conversation_that_another_codex_holds_is_not_thrown_away(bench):
    await bench.turn("codex", [says("Noted.")])
    stalled = [says("Still going").pausing_until(asyncio.Event())]
    bench.model.script(NAMES["codex"], stalled)
    await bench.far_end.start("codex", model=NAMES["codex"], conversation="in a terminal")
    await bench.model.until_asked(2)
    assert "open in another Codex" in (await bench.turn("codex", [])).message
