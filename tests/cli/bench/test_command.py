import json
import os
import pty
import re
import signal
import subprocess
import threading

import pytest

from crewroom.cli.bench.players import scripted_player
from crewroom.cli.scripted_model import Say, serve_script
from tests.support.commands import refusal
from tests.support.up import PATIENCE, until

PRICED_MODEL = "gpt-4o-mini"


class Maya:
    """She has three agents, one of them paused."""

    def __init__(self, up, model):
        self.up, self.model, self.token = up, model, up.token("games", "maya")
        self.call("provider_create", name="mine", api="openai-chat", base_url=model.base_url)
        for handle in ("scout", "小明", "idle"):
            self.call("agent_create", handle=handle, engine="managed", model=f"mine/{PRICED_MODEL}")
        self.call("agent_update", agent="idle", paused=True)

    def call(self, verb, **arguments):
        return self.up.call(self.token, verb, **arguments)

    def bench(self, *words):
        return self.up.run("bench", *words, env={"CREWROOM_TOKEN": self.token})

    def starts(self, *words, stdin=subprocess.DEVNULL):
        command = [self.up.program, "bench", *words, "--token", self.token]
        return subprocess.Popen(command, env=self.up.env, stdin=stdin, stdout=subprocess.PIPE, text=True)

    def left_behind(self):
        rooms = [room["name"] for room in self.call("room_list")["rooms"] if not room["archived"]]
        agents = [agent["handle"] for agent in self.call("agent_list")["agents"]]
        return [name for name in rooms + agents if "bench" in name] + self.call("queue_list")["entries"]


@pytest.fixture(scope="module")
def furnished(running):
    with serve_script([], None) as model:
        yield Maya(running, model)


@pytest.fixture
def maya(furnished):
    furnished.model.script = scripted_player(0, 0)
    return furnished


@pytest.mark.full
def test_a_scripted_game_needs_nothing_says_that_it_is_scripted_and_leaves_nothing(up):
    (scratch := up.folder / "tmp").mkdir()
    real = {"CREWROOM_DATABASE_URL": "not for a game", "CREWROOM_URL": "http://127.0.0.1:1"}
    done = up.run("bench", "chain", "--scripted", "--json", "--seed", 7, env=real | {"TMPDIR": str(scratch)})

    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert {"game": "chain", "scripted": True, "seed": 7, "passed": True}.items() <= report.items()
    assert (report["in_order"], report["messages"], report["model_calls"], report["cost"]) == (8, 8, 9, 0)
    assert "Warning" not in done.stderr and "Traceback" not in done.stderr
    assert not list(scratch.iterdir()) and not up.home.exists()


@pytest.mark.full
def test_a_game_on_ones_own_agents_says_what_it_may_cost_and_waits_for_a_yes(maya):
    before = maya.call("ledger_summary")
    unasked = maya.bench("counting", "--to", 3)
    assert "--yes" in refusal(unasked)
    assert "@scout, @小明, on their real models" in unasked.stderr and "about 4 turns" in unasked.stderr
    assert maya.call("ledger_summary") == before

    keyboard, terminal = pty.openpty()
    with maya.starts("counting", "--to", "3", stdin=terminal) as game:
        os.write(keyboard, b"y\n")
        printed, _ = game.communicate(timeout=PATIENCE)
    os.close(keyboard)
    os.close(terminal)
    assert game.returncode == 0
    rows = {line[:13].strip(): line[13:] for line in printed.splitlines()}
    assert (rows["In order"], rows["Model calls"]) == ("3/3", "4 (1.33 per message)")
    assert (rows["Models"], rows["Result"]) == (f"mine/{PRICED_MODEL}", "passed")
    spent = maya.call("ledger_summary")["cost"] - before["cost"]
    assert spent > 0 and rows["Cost"] == f"${spent:.4f} at list prices"
    assert re.search(r"a model call, that is (about|under) \$(?!0\.00)", maya.bench("chain").stderr)
    assert maya.left_behind() == []


@pytest.mark.full
def test_a_lost_game_is_reported_with_exit_status_1_and_its_words_stay_text(maya):
    maya.model.script = lambda request: Say("", "[pass]" if len(request["messages"]) > 2 else "1\x1b[2J")
    done = maya.bench("counting", "--yes", "--agents", "@Scout", "小明")

    assert done.returncode == 1
    assert done.stdout.split()[-1] == "FAILED"
    assert "The game failed. @scout said" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.full
def test_a_game_that_is_interrupted_is_called_off_and_cleared_up(maya):
    called, released = threading.Event(), threading.Event()

    def hang(_request):
        called.set()
        released.wait(PATIENCE)
        return Say("", "[pass]")

    maya.model.script = hang
    with maya.starts("chain", "--yes") as game:
        until(called.is_set, "a model call")
        assert len(maya.left_behind()) > 2
        game.terminate()
    released.set()
    assert game.returncode == 128 + signal.SIGINT
    assert maya.left_behind() == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["werewolf"], "takes 3 to 24 agents. You have 2 ready"),
        (["chain", "--agents", "scout", "@scout"], "You named 1"),
        (["chain", "--agents", "scout", "idle"], "@idle cannot play: It is paused"),
        (["chain", "--agents", "scout", "maya"], "a person, not an agent"),
        (["chain", "--scripted", "--agents", "scout"], "takes no --agents"),
        (["counting", "--to", "1000"], "from 2 to 200"),
        (["chess"], "werewolf"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_in_words(maya, words, said):
    assert said in refusal(maya.bench(*words))


def test_with_no_server_it_points_to_the_scripted_game(up):
    assert "--scripted" in refusal(up.run("bench", "chain"))
