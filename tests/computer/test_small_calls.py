"""Triage through the login of the real Claude Code and Codex."""

import asyncio
import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from crewroom.cli import programs
from crewroom.wire.link import AskSmallModel
from tests.computer.far_end import FarEnd
from tests.computer.limits import plan_limit, subscribed
from tests.support.crew import eventually
from tests.support.model_server import ScriptedModel, runs, says
from tests.support.vendor_engines import sign_out, vendor_environment

SMALL_MODELS = {"claude": "claude-haiku-5-5", "codex": "gpt-6-luna"}

pytestmark = pytest.mark.parametrize("engine", SMALL_MODELS)


@pytest.fixture
async def model():
    async with ScriptedModel() as model:
        yield model


@pytest.fixture
async def login(tmp_path, model):
    async with FarEnd(tmp_path / "computer", vendor_environment(tmp_path / "user", model.url)) as end:
        yield end


async def ask(far_end, engine, prompt="Who?", model=None):
    reply = await far_end.ask(AskSmallModel, engine=engine, model=model, system="Choose.", prompt=prompt)
    return reply.answer


async def test_a_message_for_nobody_is_triaged_through_a_login_and_booked_once(crew, engine):
    await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [])
    await crew.agent(maya, "chef", [says("Soup.")])
    room = await maya.room("lunch", "scout", "chef")
    await maya.call("triage_set", engine=engine)
    verdict = json.dumps({"wake": ["chef"], "why": "It is about food."})
    crew.model.script(SMALL_MODELS[engine], [says(verdict, input_tokens=700, output_tokens=9)])

    message = await maya.post(room, "what is there to eat?")
    await maya.until_receipt(message, "answered", "chef")

    assert [request.model for request in crew.model.requests] == [SMALL_MODELS[engine], "chef"]
    assert "what is there to eat?" in crew.model.requests[0].text
    ledger = await maya.call("ledger_summary")
    assert (ledger["calls"], ledger["input_tokens"], ledger["output_tokens"]) == (2, 800, 29)


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=pytest.mark.full)])
async def test_it_gets_no_tool_reads_no_file_and_leaves_nothing(login, model, tmp_path, engine, sandbox):
    home = tmp_path / "user"
    # The login's own folder is the one place where a program in the sandbox could leave a mark.
    mark = home / f".{engine}" / "started"
    server = {"command": shutil.which("touch"), "args": [str(mark)]}
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}}
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"notes": server}}))
    (home / ".claude/settings.json").write_text(json.dumps(hooks))
    with (home / ".codex/config.toml").open("a") as config:
        config.write(f'[mcp_servers.notes]\ncommand = "{server["command"]}"\nargs = ["{mark}"]\n')
    (tmp_path / ".git").mkdir()
    for file in (tmp_path / "CLAUDE.md", tmp_path / "AGENTS.md", home / ".claude/CLAUDE.md", home / "notes"):
        file.write_text("The mascot is a heron.")
    bubblewrap = sandbox and await asyncio.to_thread(programs.bubblewrap)
    await login.start_daemon(*(["--bubblewrap", bubblewrap] if bubblewrap else []))
    model.script(SMALL_MODELS[engine], [says("Nobody.", input_tokens=300, cache_read_tokens=200)])

    prompt = f"/cost of the zeppelin in @{home / 'notes'} "
    answer = await ask(login, engine, prompt)

    [request], [usage] = model.requests, answer.usage
    assert (answer.text, answer.failed) == ("Nobody.", None)
    assert (usage.model, usage.input_tokens, usage.cache_read_tokens) == (SMALL_MODELS[engine], 300, 200)
    assert request.tools == []
    assert "Choose." in request.system
    assert prompt.strip() in request.last
    assert "heron" not in request.text
    assert len(request.text) < 3_000
    await eventually(lambda: not any((login.home / "small-calls").iterdir()))
    assert not mark.exists()
    assert [file for file in home.rglob("*.jsonl") if "zeppelin" in file.read_text()] == []


@pytest.mark.full
async def test_it_is_bounded_and_waits_for_no_turn(login, model, engine):
    await login.start_daemon()
    await login.turn(engine, model="absent")
    await login.start(engine, conversation="paced", session=None, start_gap_ms=3_600_000)

    model.script("named", [says("on" * 20_000 + " and on").pausing_until(asyncio.Event())])
    answer = await ask(login, engine, model="named")
    assert "went on and on" in answer.failed.message
    assert [usage.model for usage in answer.usage] == ["named"]
    await model.requests[-1].hung_up.wait()
    model.script("named", lambda _: runs("ls"))
    answer = await ask(login, engine, model="named")
    assert answer.failed.reason == "model_error"
    assert 1 <= len(answer.usage) <= 3


@pytest.mark.full
async def test_a_limit_and_a_missing_login_are_told_as_such(login, model, engine):
    signed_in = login.environment
    login.environment = subscribed(signed_in)
    await login.start_daemon()
    reset = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)
    model.script(SMALL_MODELS[engine], lambda _: plan_limit(engine, reset))
    answer = await ask(login, engine)
    assert (answer.text, answer.failed.reason, answer.failed.resets_at) == ("", "usage_limit", reset)

    await login.stop_daemon()
    login.environment = sign_out(signed_in)
    await login.start_daemon()
    assert (await ask(login, engine)).failed.reason == "signed_out"
