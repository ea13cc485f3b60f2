import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx2
import psutil
import pytest

from crewroom.cli.postgres import private_cluster
from tests.support.commands import refusal, sql
from tests.support.up import Up, is_alive, until

SECRET_KEY = "a secret key of more than thirty-two characters"


def computer_of(up):
    for child in psutil.Process(up.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if is_alive(child) and "crewroom.computer" in child.cmdline():
                return child
    return None


def is_online(up, token):
    return any(computer["online"] for computer in up.call(token, "computer_list")["computers"])


def texts(up, token, room):
    return [message["text"] for message in up.call(token, "chat_read", room=room, limit=200)["messages"]]


def test_it_prints_a_link_and_keeps_its_home_private(running):
    assert running.link.startswith(f"{running.url}/")
    assert running.link.split() == [running.link]
    page = httpx2.get(running.link, trust_env=False)
    assert (page.status_code, page.headers["content-type"].split(";")[0]) == (200, "text/html")
    assert running.home.stat().st_mode & 0o777 == 0o700
    assert (running.home / "secret-key").stat().st_mode & 0o777 == 0o600


def test_with_the_built_in_computer_off_no_agent_can_run_on_the_server(tmp_path):
    with Up(tmp_path, env={"CREWROOM_BUILT_IN_COMPUTER": "off"}) as up:
        up.start()
        maya = up.token()
        placing = httpx2.post(
            f"{up.url}/api/v1/agent/create",
            json={"handle": "scout", "engine": "claude"},
            headers={"authorization": f"Bearer {maya}"},
            trust_env=False,
        )

        assert (placing.status_code, placing.json()["reason"]) == (409, "built_in_off")
        assert up.call(maya, "computer_list")["computers"] == []
        assert computer_of(up) is None


def test_a_second_up_on_one_home_says_where_the_first_is(running):
    said = refusal(running.run("up", "--port", running.port))
    assert "already running" in said
    assert running.url in said
    assert running.token("still-here", "maya")


@pytest.mark.full
def test_a_signal_stops_everything_and_the_home_can_then_be_moved(up):
    up.start()
    maya = up.token()
    room = up.call(maya, "room_create", name="ideas", members=[])["id"]
    for how in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        up.call(maya, "chat_post", room=room, text=how.name)
        until(lambda: is_online(up, maya), "the built-in computer")
        parts = up.descendants()
        assert up.stop(how) == 0
        assert not any(map(is_alive, parts))
        assert "Traceback" not in up.stderr
        up.home = up.home.rename(up.folder / f"moved after {how.name}")
        up.start()
    assert texts(up, maya, room) == ["SIGTERM", "SIGINT", "SIGHUP"]


@pytest.mark.full
def test_a_signal_during_the_first_start_leaves_a_home_that_starts(up):
    up.spawn()
    until(lambda: "Creating the database" in up.stderr)
    assert up.stop() == 0
    assert "Traceback" not in up.stderr
    assert up.start().token()


@pytest.mark.full
def test_what_was_acknowledged_survives_sigkill(up):
    up.start()
    maya = up.token()
    room = up.call(maya, "room_create", name="ideas", members=[])["id"]
    acknowledged = []

    def post_until_it_dies():
        with pytest.raises(httpx2.TransportError):
            for number in count():
                acknowledged.append(up.call(maya, "chat_post", room=room, text=f"post {number}")["text"])

    with ThreadPoolExecutor() as threads:
        posting = threads.submit(post_until_it_dies)
        until(lambda: len(acknowledged) >= 10 or posting.done())
        up.kill_everything()
        posting.result()
    assert "not running" in refusal(up.run("admin", "link"))
    up.start()
    assert texts(up, maya, room)[: len(acknowledged)] == acknowledged

    until(lambda: is_online(up, maya), "the built-in computer")
    parts = up.descendants()
    up.process.kill()
    up.process.wait()
    until(lambda: not any(map(is_alive, parts)), "the parts to notice that `up` is gone")
    assert texts(up.start(), maya, room)[: len(acknowledged)] == acknowledged


@pytest.mark.full
def test_a_database_or_a_computer_that_dies_is_started_again(up):
    up.start()
    maya = up.token()
    until(lambda: is_online(up, maya), "the built-in computer")
    first = computer_of(up)
    first.kill()
    until(lambda: computer_of(up) not in (None, first) and is_online(up, maya), "another computer")

    for process in up.descendants():
        if process.ppid() == up.process.pid and process.name() == "postgres":
            process.kill()
    until(lambda: "PostgreSQL is back" in up.stderr)
    until(lambda: up.post(maya, "room_list").status_code == 200, "the server to reconnect")
    assert up.call(maya, "room_create", name="after", members=[])["id"]
    assert up.stop() == 0


@pytest.mark.full
def test_two_nodes_share_a_database_as_a_role_that_is_no_superuser(tmp_path):
    with private_cluster(tmp_path / "external") as superuser:
        sql(superuser, "CREATE ROLE team LOGIN CREATEROLE PASSWORD 'team-password'")
        sql(superuser, "CREATE DATABASE chat OWNER team")
        url = f"postgresql://team:team-password@{superuser.split('@')[1].removesuffix('postgres')}chat"
        env = {"CREWROOM_DATABASE_URL": url, "CREWROOM_SECRET_KEY": SECRET_KEY}
        env |= {"CREWROOM_GITHUB_CLIENT_ID": "dummy", "CREWROOM_GITHUB_CLIENT_SECRET": "client-secret"}
        with Up(tmp_path / "one", env=env) as one, Up(tmp_path / "two", env=env) as two:
            with ThreadPoolExecutor() as threads:
                list(threads.map(Up.start, [one, two]))
            del one.env["CREWROOM_SECRET_KEY"]
            maya = one.token()
            room = one.call(maya, "room_create", name="ideas", members=[])["id"]
            two.call(maya, "chat_post", room=room, text="through the other node")

            assert texts(one, maya, room) == ["through the other node"]
            assert not (one.home / "postgres").exists()
            inherited = str(until(lambda: computer_of(two)).environ())
            assert str(two.folder / "user") in inherited
            assert SECRET_KEY not in inherited
            assert "team-password" not in inherited
            assert "client-secret" not in inherited + two.stderr
            assert f"GitHub must allow {two.url}/sign-in/github" in two.stderr

            other_key = {"CREWROOM_SECRET_KEY": SECRET_KEY.upper()}
            two.stop()
            assert "another secret key" in refusal(two.run("up", "--port", two.port, env=other_key))


@pytest.mark.full
def test_variables_stand_in_for_flags_and_the_browser_gets_the_link(up):
    opened = up.folder / "opened"
    browser = up.folder / "browser"
    browser.write_text(f"#!/bin/sh\necho \"$1\" > '{opened}'\n")
    browser.chmod(0o755)
    public_url = f"http://localhost:{up.port}"
    up.env |= {
        "CREWROOM_PORT": str(up.port),
        "CREWROOM_PUBLIC_URL": f"{public_url}/",
        "BROWSER": str(browser),
    }
    up.start("up")
    assert up.link.startswith(f"{public_url}/welcome")
    assert until(lambda: opened.exists() and opened.read_text().strip()) == up.link


def test_a_taken_port_is_refused_before_any_database_is_made(up):
    with socket.create_server(("127.0.0.1", up.port)):
        assert f"Port {up.port} is in use" in refusal(up.run("up", "--port", up.port))
    assert not (up.home / "postgres").exists()


@pytest.mark.parametrize(
    ("flags", "env", "said"),
    [
        (["--port", "http"], {}, "--port is not usable"),
        ([], {"CREWROOM_PORT": "70000"}, "CREWROOM_PORT is not usable"),
        (["--public-url", "chat"], {}, "--public-url is not usable"),
        ([], {"CREWROOM_SECRET_KEY": "hunter2"}, "at least 32 characters"),
        ([], {"CREWROOM_NO_BROWSER": "perhaps"}, "CREWROOM_NO_BROWSER is not usable"),
        (["--home", "stdout/home"], {}, "Give --home a folder"),
        ([], {"CREWROOM_GITHUB_CLIENT_SECRET": "hunter2"}, "set CREWROOM_GITHUB_CLIENT_ID too"),
        (["--prot", "1"], {}, "--prot"),
        ([], {"CREWROOM_DATABASE_URL": "mysql://me:hunter2@"}, "CREWROOM_DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_named(up, flags, env, said):
    (up.folder / "stdout").touch()
    done = up.run("up", *flags, env={"CREWROOM_PORT": str(up.port)} | env)
    assert said in refusal(done)
    assert "hunter2" not in done.stderr


def test_a_database_that_does_not_answer_is_named(up):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"CREWROOM_DATABASE_URL": f"postgresql://me@127.0.0.1:{closed.getsockname()[1]}/chat"}
        assert "Cannot connect to the database" in refusal(up.run("up", "--port", up.port, env=env))


def test_a_first_start_without_a_network_says_what_it_needs(up):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{closed.getsockname()[1]}/conda-forge"
        env = {"CREWROOM_CACHE_DIR": str(up.folder / "cache"), "CREWROOM_CONDA_CHANNEL": mirror}
        said = refusal(up.run("up", "--port", up.port, env=env))
    assert "Cannot fetch PostgreSQL" in said
    assert "Check the network" in said


def test_help_loads_no_library():
    probe = "import sys; from crewroom.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    assert "crewroom chat post" in done.stdout
    assert not {"pydantic", "httpx2", "asyncio", "asyncpg"} & set(done.stderr.split())
