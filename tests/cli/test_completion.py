"""Tab completion: what is offered, and that each shell puts it on the line."""

import json
import os
import pty
import select
import subprocess
import sys

import pytest

from crewroom.cli import command_line, programs
from crewroom.cli.completion.offers import offer_for
from crewroom.cli.places import cache_folder
from tests.support.up import CREWROOM, PATIENCE

# What is typed before Tab, and the words that the command then gets.
TYPED = {
    "doct": "doctor",
    "admin rot": "admin rotate-key",
    "up --pub": "up --public-url",
    "task list --state open on": "task list --state open on_hold",
    "task wait --until=de": "task wait --until=delivered",
    "chat post --text 'a b' --thr": "chat post --text a b --thread",
    "agent create --engine cod": "agent create --engine codex",
    "admin verify ba": "admin verify backup.tar",
}


@pytest.fixture
def shell_home(tmp_path):
    """The folder that a shell starts in, and its variables."""
    (tmp_path / "backup.tar").touch()
    variables = {"HOME": str(tmp_path), "PATH": f"{CREWROOM.parent}:/usr/bin:/bin", "LANG": "C.UTF-8"}
    return {"cwd": tmp_path, "env": variables | {"TERM": "dumb", "CREWROOM_CACHE_DIR": str(cache_folder())}}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("crewroom c", "calendar chat completion computer context"),
        ("crewroom computer ", "pair run list revoke"),
        ("crewroom memory ", "import export query"),
        ("crewroom memory import --", "--dry-run --scope"),
        ("crewroom memory query --", "--scope --idempotency-key"),
        ("crewroom --url http://x room create --no", "--no-private"),
        ("crewroom completion ", "bash zsh fish powershell"),
        ("crewroom task list --state open --", "--assignee"),
        ("crewroom --v", "--version"),
        ("crewroom help admin t", "token"),
    ],
)
def test_commands_verbs_flags_and_choices_are_offered(line, offered):
    words = offer_for(line).words
    assert set(offered.split()) <= words.keys()
    assert all(word.startswith(line.rpartition(" ")[2]) for word in words)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "",
            "crewroom",
            "crewroom up --port ",
            "crewroom --url ",
            "crewroom nothing ",
            "crewroom chat no --",
        ),
        *(
            "crewroom chat post --text 'open --",
            "crewroom completion --li",
            "crewroom admin no ",
            "crewroom \\",
        ),
    ],
)
def test_nothing_is_offered_where_nothing_fits(line):
    assert (offer_for(line).kind, offer_for(line).words) == ("words", {})


def test_paths_are_left_to_the_shell():
    kinds = [offer_for(f"crewroom {line}").kind for line in ("up --home ", "up --home=/s", "skill import ")]
    assert kinds == ["folders", "folders", "files"]


def test_every_command_and_argument_has_help():
    def lacking(parser):
        own = [f"{parser.prog} {each.dest}" for each in parser._actions if not (each.help or each.choices)]
        return own + [each for command in parser.commands.values() for each in lacking(command)]

    assert lacking(command_line.parser()) == []


def test_a_tab_loads_no_library_once_the_verbs_are_known(shell_home):
    offer_for("crewroom chat ")
    probe = "import sys; from crewroom.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    words = [sys.executable, "-c", probe, "completion", "bash", "--line"]
    done = subprocess.run(words, input="crewroom chat po", capture_output=True, text=True, **shell_home)
    assert done.stdout.startswith("words\npost\t")
    assert not {"pydantic", "httpx2", "asyncio", "asyncpg"} & set(done.stderr.split())


@pytest.mark.parametrize(("shell", "bare"), [("bash", "--norc"), ("zsh", "-f")])
def test_a_person_presses_tab(shell_home, shell, bare):
    setup = f'eval "$(crewroom completion {shell})"'
    # After the Tab, Ctrl-A goes to the start of the line, to have it written down instead of run.
    keys = [setup, *(f"crewroom {typed}\t\x01echo >>lines " for typed in TYPED), "exit", ""]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [shell, bare], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True, **shell_home
    ) as process:
        try:
            os.write(ours, "\n".join(keys).encode())
            while process.poll() is None:
                if select.select([ours], [], [], 0.1)[0]:
                    os.read(ours, 65_536)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    written = (shell_home["cwd"] / "lines").read_text().splitlines()
    assert written == [f"crewroom {words}" for words in TYPED.values()]


def test_fish(shell_home):
    script = "crewroom completion fish | source; for line in $argv; complete -C $line; end"
    words = ["fish", "--no-config", "-c", script, *(f"crewroom {typed}" for typed in TYPED)]
    done = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, **shell_home)
    offered = [line.partition("\t")[0] for line in done.stdout.splitlines()]
    assert offered == [words.split()[-1] for words in TYPED.values()], done.stderr


@pytest.mark.full
def test_powershell(shell_home):
    script = """
        crewroom completion powershell | Out-String | Invoke-Expression
        foreach ($line in $env:LINES_TYPED | ConvertFrom-Json) {
            (TabExpansion2 $line $line.Length).CompletionMatches.CompletionText -join ' '
        }
    """
    lines = [f"crewroom {typed}" for typed in [*TYPED, "completion "]]
    quiet = {
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    }
    shell_home["env"] |= quiet | {"LINES_TYPED": json.dumps(lines)}
    shell_home["env"]["DOTNET_ROOT"] = str(
        (folder := programs.fetched(programs.POWERSHELL)).parent / "lib/dotnet"
    )
    shell_home["env"]["PATH"] += f":{folder}"
    done = subprocess.run(
        [folder / "pwsh", "-NoProfile", "-Command", script],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **shell_home,
    )
    offered = done.stdout.replace("./", "").splitlines()
    assert offered == [*(words.split()[-1] for words in TYPED.values()), "bash zsh fish powershell"], (
        done.stderr
    )
