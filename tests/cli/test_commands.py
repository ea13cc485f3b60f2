import json
import socket

import httpx2
import pytest

from crewroom.cli.home import Home
from crewroom.cli.verb_commands import call_verb
from tests.support.commands import refusal


@pytest.fixture(scope="module")
def maya(running):
    token = running.token("commands", "maya")
    running.token("commands", "leo")
    running.call(token, "room_create", name="ideas", members=[])
    return lambda *words, **options: running.run(*words, env={"CREWROOM_TOKEN": token}, **options)


def answer(done):
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_admin_token_prints_only_a_token_and_the_first_person_owns_the_workspace(running):
    done = running.run("admin", "token", "--workspace", "founded", "--member", "ada")
    assert len(done.stdout.split()) == 1
    created, listed = done.stderr.splitlines()
    assert created.startswith("Created the workspace founded") and listed.endswith(" founded.")
    second = running.run("admin", "token", "--workspace", "founded", "--member", "bo")
    assert second.stderr == "Created the person @bo in the workspace founded.\n"
    operator = Home(running.home).running().operator_credential
    known = running.call(operator, "operator_token", workspace="Founded", member="BO")
    assert known["created"] == []
    members = running.call(done.stdout.strip(), "member_list")["members"]
    assert {member["handle"]: member["role"] for member in members} == {"ada": "owner", "bo": "member"}


def test_admin_link_signs_in_once(running):
    done = running.run("admin", "link", "--workspace", "linked", "--member", "ada")
    assert "Created the workspace linked" in done.stderr
    code = done.stdout.strip().partition("#")[2]
    assert running.post(None, "session_redeem", code=code).status_code == 200
    assert running.post(None, "session_redeem", code=code).json()["reason"] == "dead_link"


def test_admin_commands_refuse_in_words(running, up):
    assert "member" in refusal(running.run("admin", "token", "--workspace", "acme", "--member", "no/good"))
    assert "--member" in refusal(running.run("admin", "token", "--workspace", "acme"))
    assert f"not running from {up.home}" in refusal(up.run("admin", "link"))


def test_a_person_posts_and_reads_from_the_terminal(maya):
    posted = answer(maya("chat", "post", "--room", "ideas", "--text", "- 你好, 100%"))
    answer(maya("chat", "post", "--room", "ideas", "--json", "-", stdin='{"text": "two\\nlines"}'))
    read = answer(maya("chat", "read", "--room", posted["room"], "--after", posted["seq"] - 1, "--limit", 2))
    assert [message["text"] for message in read["messages"]] == ["- 你好, 100%", "two\nlines"]


def test_lists_and_switches_become_flags(maya):
    room = answer(maya("room", "create", "--name", "secret", "--members", "leo", "maya", "--private"))
    assert (room["private"], sorted(room["members"])) == (True, ["leo", "maya"])


def test_a_repeated_idempotency_key_replays_the_answer(maya):
    words = ["room", "create", "--name", "once", "--idempotency-key", "first try"]
    assert answer(maya(*words)) == answer(maya(*words))
    assert "name_taken" in refusal(maya(*words[:4]))


def test_another_machine_names_the_server_and_the_token(running, up):
    token = running.token("remote", "maya")
    by_flag = up.run("--url", f"127.0.0.1:{running.port}/", "member", "list", "--token", f" {token}\n")
    by_variable = up.run("member", "list", env={"CREWROOM_URL": running.url, "CREWROOM_TOKEN": token})
    assert [member["handle"] for member in answer(by_flag)["members"]] == ["maya"]
    assert [member["handle"] for member in answer(by_variable)["members"]] == ["maya"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["chat", "post", "--room", "nowhere", "--text", "hi"], "no_such_room"),
        (["chat", "post", "--room", "ideas"], "text"),
        (["chat", "read", "--room", "ideas", "--limit", "many"], "--limit"),
        (["chat", "post", "--json", "[1"], "not valid JSON"),
        (["chat", "shout"], "post"),
        (["caht", "post"], "Did you mean `chat`?"),
        (["room", "list", "--token", "stale"], "signed_out"),
        (["--port", "8000"], "Name a command"),
    ],
)
def test_a_refusal_comes_in_words(maya, words, said):
    assert said in refusal(maya(*words))


@pytest.mark.parametrize(
    ("line", "status"), [("caht post", 2), ("chat shout", 2), ("agent ping", 2), ("agent ping nobody", 1)]
)
def test_the_exit_status_tells_a_mistyped_line_from_a_refusal(maya, line, status):
    assert maya(*line.split()).returncode == status


@pytest.mark.full
def test_a_missing_token_or_server_is_explained(running, up):
    assert "crewroom admin token" in refusal(running.run("room", "list"))
    assert "Start `crewroom up`" in refusal(up.run("room", "list"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot call Crewroom at {url}" in refusal(up.run("room", "list", "--url", url))


def test_every_verb_is_listed_and_has_help_for_each_of_its_fields(running, capsys, monkeypatch):
    document = httpx2.get(f"{running.url}/api/v1/openapi.json", trust_env=False).json()
    monkeypatch.setattr("crewroom.cli.client.Client.get", lambda *_: document)
    listed = running.run("verbs").stdout
    verbs = [each["post"] for each in document["paths"].values() if "x-risk" in each.get("post", {})]
    assert len(verbs) > 20
    for verb in verbs:
        words = verb["operationId"].replace("_", " ", 1).replace("_", "-").split()
        assert f"  {' '.join(words)} " in listed
        with pytest.raises(SystemExit, match="0"):
            call_verb([*words, "--url", running.url, "--help"])
        shown = capsys.readouterr().out
        schema = verb["requestBody"]["content"]["application/json"]["schema"]
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for field in schema.get("properties", {}):
            assert f"--{field.replace('_', '-')}" in shown, verb["operationId"]


@pytest.mark.full
def test_help_needs_no_server(up):
    assert "chat post" in up.run("chat", "--help").stdout


def test_help_is_a_word_too_and_a_group_alone_lists_its_commands(up):
    assert up.run("help", "admin", "backup").stdout.startswith("usage: crewroom admin backup")
    alone = up.run("admin")
    assert alone.returncode == 2 and "rotate-key" in alone.stderr
