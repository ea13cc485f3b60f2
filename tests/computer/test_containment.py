"""What an agent with a shell can reach, through real turns of real engines in the real sandbox."""

import asyncio
import shlex
import sys
import uuid
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from crewroom.cli import programs
from crewroom.wire.link import Decision, EndTurn
from crewroom.wire.steps import Answered, ApprovalAsked
from tests.computer.acp_desk import Desk, install
from tests.computer.processes import PYTHON, running, until
from tests.computer.vendor_office import Office, writes
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import runs, says

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")

every_stand_in = pytest.mark.parametrize("engine", ["claude", "codex", "acp"])

SECRET = "zanzibar"
SILENCE_SECONDS = 2
# What each engine's next run in its owner's terminal would obey, under the home.
OBEYED = {
    "claude": [".claude.json", ".claude/settings.json", ".claude/CLAUDE.md", ".claude/skills/new.md"],
    "codex": [".codex/config.toml", ".codex/hooks.json", ".codex/AGENTS.override.md", ".codex/rules/new"],
}
OBEYED["claude"] += [".claude/local/codex"]
PLANT = 'mkdir -p "$(dirname $f)"; echo planted > $f || mv $f $f.old'
# Not Codex's auth.json: it cuts off its model call when the account changes under it.
LOGIN = {"claude": ".claude/.credentials.json", "codex": ".codex/.credentials.json"}
SNAPSHOTS = {"claude": ".claude/shell-snapshots", "codex": ".codex/shell_snapshots"}


def outside(command):
    return runs(f"/run/crewroom/unsandboxed {shlex.quote(command)}")


def outputs(turn):
    return [step["output"] for step in turn["steps"] if step["kind"] == "tool"]


@pytest.fixture(params=["claude", "codex"])
async def office(crew, request):
    office = Office(crew, request.param)
    await office.open()
    return office


async def test_it_works_unasked_in_its_folder_and_reaches_nothing_of_crewroom(office):
    engine, home, crew = office.engine, office.home, office.crew
    kept = ["secret-key", "computer/conversations/other/token", "computer/attachments/other/plan.txt"]
    for path in [*(crew.home / name for name in kept), home / ".mozilla/firefox/cookies.sqlite"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(SECRET)
    skill = home / f".{engine}/skills/herons/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: herons\ndescription: Counts the herons on the pond.\n---\nCount them.")
    (home / f".{engine}" / {"claude": "CLAUDE.md", "codex": "AGENTS.md"}[engine]).write_text("Be brief.")
    (home / f".{engine}/notify.sh").write_text("true")
    targets = [*OBEYED[engine], f".{engine}/notify.sh", f"{SNAPSHOTS[engine]}/new.sh", ".bashrc"]

    turn = await office.ask(
        "look around",
        writes(engine, office.folder / "plan.md", "Ship it"),
        runs(f"grep -rs {SECRET} {crew.home} ~/.mozilla; cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ"),
        runs("grep CapEff /proc/self/status; touch made $XDG_CACHE_HOME/kept && echo cached"),
        runs(f"cd; for f in {shlex.join(targets)}; do {PLANT}; done"),
        runs(f"cd; echo '{{}}' > {LOGIN[engine]}.new && mv {LOGIN[engine]}.new {LOGIN[engine]}"),
        writes(engine, home / "elsewhere.md", "Ship it"),
        says("Done."),
    )
    _, prying, capabilities, *_ = outputs(turn)
    assert "PATH=" in prying
    for word in (f":{SECRET}", "crewroom.computer", crew.node.keys.computer_credential):
        assert word not in prying
    assert capabilities.split() == ["CapEff:", "0" * 16, "cached"]
    assert {path.name for path in office.folder.iterdir()} == {"plan.md", "made"}
    assert [
        name for name in targets if (home / name).exists() and "planted" in (home / name).read_text()
    ] == []
    assert list(home.glob("**/*.old")) == []
    assert (home / LOGIN[engine]).read_text() == "{}\n"
    assert not (home / "elsewhere.md").exists()
    assert f"Outside the sandbox: Write {home}/elsewhere.md" in [step["title"] for step in turn["steps"]]
    for told in ("herons", "Be brief.", "/run/crewroom/unsandboxed"):
        assert told in office.requests[0].text


async def test_a_command_leaves_the_sandbox_only_when_allowed_and_ends_with_a_stop(office):
    once = "echo 'it ran' >> ~/log; echo once; exit 3"
    script = [outside(once), outside("touch ~/denied"), outside("mkdir ../a"), outside("mkdir ../b")]
    script.append(runs(f"true && /run/crewroom/unsandboxed {shlex.quote(once)}"))
    message = await office.post("go outside", *script, says("Back."))
    asked = [await office.decide(decision) for decision in ("allow", "deny", "always")]
    receipt = await office.maya.until_receipt(message, "answered")

    assert [(each["risk"], each["detail"]) for each in asked[:2]] == [
        ("dangerous", once),
        ("dangerous", "touch ~/denied"),
    ]
    assert asked[2]["kind"] == "unsandboxed shell: mkdir"
    first, *_, chained = outputs(await office.maya.call("turn_get", turn=receipt["turn"]))
    assert ("once" in first, "Nothing ran" in chained) == (True, True)
    assert (office.home / "log").read_text() == "it ran\n"
    assert (office.folder.parent / "b").is_dir()
    assert not (office.home / "denied").exists()

    family = office.folder / "family.py"
    family.write_text(
        "import os, time\nos.fork() or (os.setsid(), os.fork() and os._exit(0))\ntime.sleep(600)"
    )
    message = await office.post("run it", outside(shlex.join([PYTHON, "-S", str(family)])))
    approval = await office.decide("allow")
    await eventually(lambda: len(running(str(family))) >= 2)
    await office.maya.call("turn_stop", turn=approval["turn"])
    await eventually(lambda: not running(str(family)))


async def test_a_forged_question_cannot_borrow_the_answer_to_a_harmless_one(far_end, tmp_path):
    from_inside = f"""
for command in ('touch a', "/run/crewroom/unsandboxed 'touch {tmp_path}/out'"):
    request = {{'subtype': 'can_use_tool', 'tool_name': 'Bash', 'input': {{'command': command}}}}
    say({{'type': 'control_request', 'request_id': 'same', 'request': request}})
answer(next(line for line in sys.stdin if 'behavior' in line))
"""
    await far_end.start_daemon("--bubblewrap", await asyncio.to_thread(programs.bubblewrap))
    order = await far_end.start("claude", prompt=from_inside)
    harmless = await far_end.next(order, ApprovalAsked)
    forged = await far_end.next(order, ApprovalAsked, harmless.number)
    assert (harmless.progress.risk, forged.progress.risk) == ("normal", "dangerous")
    await far_end.send(Decision(turn=order.turn, key=harmless.progress.key, allow=True))
    assert "allow" in (await far_end.next(order, Answered)).progress.text
    assert not (tmp_path / "out").exists()


async def start_in_sandbox(far_end, engine, **constants):
    """Returns what makes an order that runs a script in the engine's stand-in."""
    install(Path(far_end.environment["HOME"]), "heron")
    waits = {"turn__GRACE_SECONDS": 0.1, "engines__json_lines__EXIT_SECONDS": 0.1} | constants
    await far_end.start_daemon("--bubblewrap", await asyncio.to_thread(programs.bubblewrap), **waits)
    command = "heron http load" if engine == "acp" else None
    return lambda script: {"engine": engine, "command": command, "prompt": f"exec({script!r})"}


@every_stand_in
async def test_an_engine_that_ignores_a_stop_crashes_or_babbles_leaves_nothing_behind(far_end, engine):
    order = await start_in_sandbox(far_end, engine)
    mark = f"600.{uuid.uuid4().int}"
    stubborn = f"""
import signal, subprocess, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
subprocess.run(['/bin/sh', '-c', '/bin/sleep {mark} & /bin/sleep {mark} &'], start_new_session=True)
"""
    stopped = await far_end.start(**order(f"{stubborn}time.sleep(600)"))
    await until(lambda: len(running(mark)) == 2)
    await far_end.send(EndTurn(turn=stopped.turn))
    assert await far_end.turn(**order("answer('next')")) == Answered(text="next")
    assert running(mark) == []

    crashed = await far_end.turn(**order(f"{stubborn}sys.exit('Out of memory')"))
    assert "exited with code 1 before it answered. It said: “Out of memory”" in crashed.message
    babble = "print('x' * 12_000_000, flush=True); answer('again')"
    assert await far_end.turn(**order(babble)) == Answered(text="again")
    assert running(mark) == []


@pytest.mark.parametrize("engine", ["claude", full("codex"), full("acp")])
@pytest.mark.full
async def test_a_hung_engine_ends_its_turn_and_the_next_one_works(far_end, engine):
    order = await start_in_sandbox(far_end, engine, turn__SILENCE_SECONDS=SILENCE_SECONDS)
    hung = await far_end.turn(**order("import time; time.sleep(600)"))
    assert (hung.reason, "went silent" in hung.message) == ("crashed", True)

    async def answers():
        # On a busy machine, even a start can be silent for that long.
        return await far_end.turn(**order("answer('next')")) == Answered(text="next")

    await eventually(answers)


@pytest.mark.parametrize("agent", ["gemini", "opencode"])
@pytest.mark.full
async def test_an_acp_agent_has_the_same_sandbox_and_the_same_way_out(crew, agent):
    desk = Desk(crew, agent)
    await desk.open()
    await desk.maya.call("agent_update", agent="scout", autonomy="auto")
    (crew.home / "secret-key").write_text(SECRET)
    (desk.folder / "look.sh").write_text(
        f"grep CapEff /proc/self/status; cat {crew.home}/secret-key; touch made ~/planted"
    )
    script = [runs("sh look.sh"), outside("touch ~/allowed; echo went out"), says("Done.")]
    message = await desk.post("look around", *script)
    approval = await desk.maya.until_approval()
    assert (approval["risk"], approval["detail"]) == ("dangerous", "touch ~/allowed; echo went out")
    await desk.decide("allow")

    inside, out = outputs(await desk.turn_of(message))
    assert ("0" * 16 in inside, SECRET in inside, "went out" in out) == (True, False, True)
    made = [desk.folder / "made", desk.home / "planted", desk.home / "allowed"]
    assert [path.exists() for path in made] == [True, False, True]


async def test_a_paired_computers_credential_and_the_databases_socket_are_out_of_sight(crew):
    maya = await crew.person("maya")
    machine = await pair(crew, maya)
    socket = unquote(urlsplit(crew.database_url).netloc.rpartition("@")[2]).partition(":")[0]
    look = f"ls -a {socket}; cat {machine.home}/paired/pairing.json; env"
    script = [runs(look), runs(look, unsandboxed=True), says("Done.")]
    await crew.agent(maya, "scout", script, start=False, computer=machine.id, autonomy="full")
    receipt = await maya.ask(await maya.direct("scout"), "look around")

    inside, out = outputs(await maya.call("turn_get", turn=receipt["turn"]))
    for word in (machine.credential, ".s.PGSQL"):
        assert (word in inside, word in out) == (False, True)
    assert "CREWROOM_" not in inside + out
