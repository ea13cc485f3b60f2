"""`crewroom init` and `crewroom reload`, against a running server."""

import json

import pytest

from tests.support.commands import refusal
from tests.support.model_server import says
from tests.support.repos import FILES, Repo
from tests.support.terminal import Terminal

SECRET = "sk-0123456789abcdef"
CREW = """\
providers:
  - name: mine
    api: openai-chat
    base_url: ${MODELS}/v1/
    api_key: ${KEY}
agents:
  - handle: scout
    engine: managed
    model: Mine/scout
    stand_in: no
    capabilities: [go, 1.10]
    max_concurrent_tasks: 3
  - handle: no
    engine: external
projects:
  - name: shop
    path: shop
    branch: main
    check: sh run_tests.sh
    review: off
routing:
  load_weight: 0.5
"""


async def at_a_terminal(crew):
    maya = await crew.person("maya")
    await crew.start_computer(sandbox=False)
    Repo.create(crew.folder / "shop")
    terminal = Terminal(maya)
    terminal.env |= {"MODELS": crew.model.url, "KEY": SECRET}
    return maya, terminal


async def reload(terminal, text, *words):
    (terminal.folder / "crewroom.yaml").write_text(text)
    done = await terminal.run("reload", *words)
    assert SECRET not in done.stdout + done.stderr
    return done


async def state(member):
    """The cursor rises with any change at all."""
    lists = [
        await member.call(verb) for verb in ("provider_list", "agent_list", "project_list", "routing_get")
    ]
    return [(await member.call("session_get"))["cursor"], *lists]


def words(done):
    assert done.returncode == 0, done.stderr
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


async def test_a_file_sets_up_a_working_crew_with_no_restart_and_only_once(crew):
    maya, terminal = await at_a_terminal(crew)
    empty = await state(maya)
    made = ["provider mine", "agent @scout", "agent @no", "project shop"]
    tried = await reload(terminal, CREW, "--dry-run")
    assert words(tried) == [*(f"would create {each}" for each in made), "would update routing load_weight"]
    assert await state(maya) == empty

    assert words(await reload(terminal, CREW))[:4] == [f"created {each}" for each in made]
    applied = await state(maya)
    scout, (project,) = applied[2]["agents"][0], applied[3]["projects"]
    assert (scout["capabilities"], scout["max_concurrent_tasks"], scout["stand_in"]) == (
        ["go", "1.10"],
        3,
        "no",
    )
    assert (project["path"], project["review"]) == (str(crew.folder / "shop"), False)
    assert json.loads((await reload(terminal, CREW, "--json")).stdout)["changes"] == []
    assert await state(maya) == applied

    crew.model.script("scout", [says("Here.")])
    assert (await maya.ask(await maya.direct("scout"), "Hello"))["state"] == "answered"
    assert crew.model.requests[0].headers["authorization"] == f"Bearer {SECRET}"


async def test_only_what_the_file_says_changes_and_nothing_is_deleted(crew):
    maya, terminal = await at_a_terminal(crew)
    await reload(terminal, CREW)
    await maya.call("agent_update", agent="scout", persona="Made in the app.")
    terminal.env["KEY"] = "another key"
    edited = CREW.replace("tasks: 3", "tasks: 1").replace("  - handle: no\n    engine: external\n", "")

    assert words(await reload(terminal, edited.replace("review: off", "review: on"))) == [
        "updated provider mine api_key",
        "updated agent @scout max_concurrent_tasks",
        "updated project shop review",
        "",
        "Not in crewroom.yaml, and left as they are:",
        "agents @no. To remove one: crewroom agent remove --agent HANDLE",
    ]
    assert [each["persona"] for each in (await maya.call("agent_list"))["agents"]] == ["Made in the app.", ""]


async def test_one_bad_line_is_named_and_the_last_good_state_stands(crew):
    maya, terminal = await at_a_terminal(crew)
    await reload(terminal, CREW)
    good = await state(maya)

    for old, new, said in [
        ("path: shop", "path: user", f"line 17: path: {crew.folder}/user is not a git repository"),
        ("branch: main", "branch: ${KEY}", f"line 18: branch: {crew.folder}/shop has no branch ${{KEY}}"),
        (
            "capabilities",
            "capabilites",
            "line 11: `capabilites` is not a key here. Did you mean `capabilities`?",
        ),
        ("load_weight", "load.weight", "line 22: This is not a key here. Did you mean `load_weight`?"),
        ("load_weight: 0.5", "load_weight: 0,5", "line 22: load_weight: it should be a valid number."),
        ("    engine: external\n", "", "line 13: This entry has no `engine`."),
        ("[go, 1.10]", "go", "line 11: `capabilities` must be a list"),
        ("handle: no", "handle: SCOUT", "line 13: agents: An earlier entry has the same handle."),
    ]:
        flawed = CREW.replace("tasks: 3", "tasks: 4").replace(old, new)
        assert f"crewroom.yaml, {said}" in refusal(await reload(terminal, flawed))
    assert await state(maya) == good


async def test_a_configuration_can_do_only_what_its_sender_could_do_by_hand(crew):
    maya, leo = await crew.person("maya"), await crew.person("leo")
    provider = {"name": "mine", "api": "openai-chat", "base_url": crew.model.url, "api_key": SECRET}
    theirs, own = ({"handle": handle, "engine": "external"} for handle in ("bot", "leos"))
    await maya.call("configuration_apply", providers=[provider], agents=[theirs])
    before = await state(maya)

    for reason, more in [
        ("admins_only", {"providers": [provider]}),
        ("admins_only", {"routing": {"retries": 9}}),
        ("not_yours", {"agents": [own, theirs | {"autonomy": "full"}]}),
        ("handle_taken", {"agents": [own, theirs | {"handle": "maya"}]}),
        ("not_your_computer", {"projects": [{"name": "x", "path": "/", "branch": "main", "check": "id"}]}),
    ]:
        assert (await leo.refused("configuration_apply", **{"agents": [own]} | more)).reason == reason
    assert await state(maya) == before
    applied = await leo.call("configuration_apply", agents=[theirs, own], routing={"retries": 2})
    assert [(each["action"], each["name"]) for each in applied["changes"]] == [("created", "leos")]


@pytest.mark.full
async def test_what_init_writes_applies_as_it_is_and_is_never_overwritten(crew):
    maya, terminal = await at_a_terminal(crew)
    await terminal.reads("init")
    assert (await terminal.reads("reload")).split() == [
        "created",
        "agent",
        "@builder",
        "created",
        "agent",
        "@reviewer",
    ]

    repo = Repo.create(crew.folder / "no: ${1.10} #店", FILES | {"Makefile": "test:\n"}, branch="1.10")
    terminal.folder = repo.path / "tests"
    await terminal.reads("init")
    written = (terminal.folder / "crewroom.yaml").read_text() + "# Mine.\n"
    (terminal.folder / "crewroom.yaml").write_text(written)
    assert "exists, and is left as it is" in refusal(await terminal.run("init"))
    assert (terminal.folder / "crewroom.yaml").read_text() == written

    await terminal.reads("reload")
    (project,) = (await maya.call("project_list"))["projects"]
    assert [project[key] for key in ("name", "path", "branch", "check")] == [
        *(repo.path.name, str(repo.path), "1.10", "make test")
    ]
