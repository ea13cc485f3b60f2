"""An approval's risk is honest, and its "always" is narrow."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crewroom
from crewroom.computer.engines.base import Setup
from crewroom.computer.risk import OUT_OF_REACH, edit_risk, read_risk, shell_kind, shell_risk
from crewroom.computer.tools.way_out import PROGRAM, command_in


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    root = tmp_path_factory.mktemp("risk")
    (root / "work" / ".git").mkdir(parents=True)
    (root / "work" / "way-out").symlink_to(root)
    (root / "work" / "hooks").symlink_to(".git/hooks")
    return Setup("http://server", "token", root / "work", root / "state", root / "files", None, "")


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("git status", "git status"),
        ("  git  status --short\n", "git status"),
        ("git commit -m 'a; b' -m \"c | d\"", "git commit"),
        ("npm test -- --watch=false", "npm test"),
        ("ls -la *.py", "ls"),
    ],
)
def test_always_covers_a_program_and_its_subcommand(command, kind):
    assert shell_kind(command) == f"shell: {kind}"


@pytest.mark.parametrize(
    "command",
    [
        *(
            "sh run.sh",
            "bash -c 'ls'",
            "python3.12 tool.py",
            "env git status",
            "sudo ls",
            "xargs rm",
            "node x",
        ),
        *(
            "A=1 git status",
            "./git status",
            "git -c core.pager=x log",
            "git fetch --upload-pack=x",
            "rm -r out",
        ),
        *("uv run pytest", "npm exec x", "docker run x", "rg --pre x y", "find . -delete", "git config a b"),
    ],
)
def test_always_covers_only_the_exact_command_of_anything_that_can_run_more(command):
    assert shell_kind(command) == f"shell: {command}"


@pytest.mark.parametrize(
    "command",
    [
        *(
            "git status; rm x",
            "git status && x",
            "git log | sh",
            "git status\nrm x",
            "ls &",
            "ls > x",
            "ls < x",
        ),
        *("ls $(x)", "ls `x`", 'ls "$(x)"', "ls $X", "ls <(x)", "ls 'open", "ls \\' ; x #'", "", " "),
        "rm " + "x" * 600,
    ],
)
def test_there_is_no_always_for_more_than_one_plain_command(command):
    assert shell_kind(command) == ""


@pytest.mark.parametrize(
    "command",
    [
        *(
            "ls -la",
            "pwd && git status --short",
            "sed -n '1,80p' src/a.py",
            "rg -n 'a|b' -g '*.py' | head -20",
        ),
        *("nl -ba a.py | sed -n 5,9p", "find . -name '*.md' -maxdepth 2", "cat ../files/report.txt"),
    ],
)
def test_reading_inside_the_folder_is_safe(command, setup):
    assert shell_risk(command, setup.folder, setup)[0] == "safe"


@pytest.mark.parametrize(
    "command",
    [
        *("cat ../secret", "cat way-out/secret", "cat ~/secret", "cat */secret", "ls /", "cat $HOME/x"),
        *("cat a > b", "cat a; rm a", "cat a & rm a", "sed -i s/a/b/ a", "sed -n 'w b' a", "sort -o b a"),
        *("find . -delete", "find -L .", "grep -R x .", "grep -f../secret a", "rg --pre=sh x", "tail -f a"),
        *(
            "git diff --output=x",
            "git push",
            "git -c a=b status",
            "./ls",
            "A=1 ls",
            "ls\nrm a",
            "cat {..,x}/s",
        ),
    ],
)
def test_any_other_command_is_dangerous(command, setup):
    assert shell_risk(command, setup.folder, setup)[0] == "dangerous"


def test_where_a_command_starts_counts(setup):
    assert shell_risk("ls", setup.folder.parent, setup) == ("dangerous", "")
    assert shell_risk("git status", setup.folder / "no-repository", setup)[0] == "dangerous"


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"'\"\\;|&#~ \t\n\x0b=-", "cat", "git", "sed", "x"])).map("".join))
def test_any_text_gets_a_verdict(setup, command):
    risk, kind = shell_risk(command, setup.folder, setup)
    assert risk == "dangerous" or command.strip(" \t\n\x0b'\"")[0] in "cgs"
    assert kind == "" or kind.startswith("shell: ")


@pytest.mark.parametrize(
    "path",
    ["../a", "way-out/a", "~/a", ".git/config", "hooks/pre-commit", "a/.CLAUDE/settings.json", ".mcp.json"],
)
def test_an_edit_is_dangerous_outside_the_folder_or_where_it_makes_code_run(path, setup):
    assert edit_risk(["src/a.py", ".gitignore"], setup) == ("normal", "edit: its folder")
    assert edit_risk(["src/a.py", path], setup) == ("dangerous", "")
    assert edit_risk([path], setup)[1].startswith("edit: /")


def test_crewrooms_home_is_no_part_of_a_folder_around_it(setup):
    around = replace(setup, hidden=setup.folder / "crewroom")
    assert read_risk("a.txt", around)[0] == "safe"
    assert read_risk("crewroom/secret", around)[0] == "dangerous"
    assert edit_risk(["crewroom/secret"], around)[0] == "dangerous"
    assert shell_risk("grep -r key .", around.folder, around)[0] == "dangerous"
    assert edit_risk(["a.txt"], replace(setup, hidden=setup.folder.parent))[0] == "normal"


def test_in_the_sandbox_nobody_is_asked_for_what_would_fail(setup):
    boxed = replace(setup, bubblewrap=Path("/usr/bin/bwrap"), hidden=setup.folder.parent)
    assert shell_risk("make > log", boxed.folder, boxed) == ("normal", "")
    assert edit_risk(["a.py", "/tmp/scratch.py"], boxed)[0] == "normal"
    assert edit_risk([".mcp.json"], boxed) == ("dangerous", f"edit: {boxed.folder}/.mcp.json")
    for path in ("/etc/motd", "~/a", "way-out/a", "hooks/pre-commit", ".git/config"):
        assert edit_risk(["a.py", path], boxed)[1] == OUT_OF_REACH
    assert read_risk("../secret", boxed)[1] == OUT_OF_REACH
    assert read_risk("/etc/motd", boxed) == ("dangerous", f"read: {Path('/etc/motd').resolve()}")


def test_a_sandbox_around_the_owners_home_or_crewrooms_code_earns_no_trust(setup, monkeypatch):
    monkeypatch.setenv("HOME", str(setup.folder))
    home = replace(setup, bubblewrap=Path("/usr/bin/bwrap"))
    checkout = replace(home, folder=Path(crewroom.__file__).resolve().parents[1])
    assert [shell_risk("make", each.folder, each)[0] for each in (home, checkout)] == ["dangerous"] * 2
    assert [edit_risk(["notes.md"], each)[0] for each in (home, checkout)] == ["normal"] * 2
    assert edit_risk([".local/bin/ls"], home)[1] == OUT_OF_REACH
    assert edit_risk(["crewroom/computer/keeper.py"], checkout)[0] == "dangerous"


def test_the_way_out_takes_one_literal_command_and_nothing_else():
    assert command_in(rf"{PROGRAM} 'echo '\''$a'\''; ls'") == "echo '$a'; ls"
    assert command_in(f' {PROGRAM} "git push"\n') == "git push"
    for rest in ("git push", "'a' 'b'", "'a'; ls", '"$(id)"', "'a' > log", "'a\0'", f"'{'a' * 20_000}'"):
        assert command_in(f"{PROGRAM} {rest}") is None


def test_where_an_engine_may_use_powershell_only_plain_commands_share_an_always(setup, monkeypatch):
    monkeypatch.setattr("crewroom.computer.risk.ENGINES_SPEAK_POSIX", False)
    # PowerShell takes a curly quote for a straight one.
    two_commands = "echo 'a’; del notes.txt; ‘b'"
    assert shell_kind(two_commands) == f"shell: {two_commands}"
    assert shell_kind("git status --short") == "shell: git status"
    assert shell_risk("cat env:PATH", setup.folder, setup)[0] == "dangerous"


def test_on_a_mac_another_spelling_of_crewrooms_home_is_still_not_the_agents_own(setup, monkeypatch):
    monkeypatch.setattr("crewroom.system.paths.sys", SimpleNamespace(platform="darwin"))
    around = replace(setup, hidden=setup.folder / "Crewroom")
    assert read_risk("crewroom/secret-key", around)[0] == "dangerous"
    assert read_risk("notes.txt", around)[0] == "safe"
