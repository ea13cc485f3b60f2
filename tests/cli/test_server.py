"""`crewroom server`, as real processes."""

from contextlib import ExitStack

import httpx2
import pytest

from tests.support.nodes import Server
from tests.support.up import PLAIN_HTTP


def test_nodes_start_together_on_an_empty_database_and_the_key_alone_lets_someone_in(tmp_path, database_url):
    with ExitStack() as stack:
        one, other = nodes = [stack.enter_context(Server(tmp_path / name, database_url)) for name in "ab"]
        for node in nodes:
            node.spawn()
        for node in nodes:
            node.until_ready()

        link = one.run("admin", "link", "--url", one.url).stdout.strip()
        assert link.startswith(f"{one.url}/")
        maya = one.token()
        room = other.call(maya, "room_create", name="ideas", members=[])["id"]
        assert one.call(maya, "chat_post", room=room, text="Hello")["seq"] == 1
        assert (
            one.post(maya, "agent_create", handle="scout", engine="claude").json()["reason"] == "built_in_off"
        )

        wrong = one.run("admin", "link", "--url", one.url, env={"CREWROOM_SECRET_KEY": "x" * 32})
        assert wrong.returncode and "secret key" in wrong.stderr
        assert [node.stop() for node in nodes] == [0, 0]
        assert link not in one.stdout + one.stderr
        assert "must all share that folder, or use S3" in one.stderr


@pytest.mark.full
@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"DATABASE_URL": ""}, "Set CREWROOM_DATABASE_URL"),
        ({"SECRET_KEY": ""}, "Set CREWROOM_SECRET_KEY"),
        ({"SECRET_KEY": "short"}, "CREWROOM_SECRET_KEY is not usable"),
        ({"VALKEY_URL": "http://127.0.0.1:1"}, "CREWROOM_VALKEY_URL is not usable"),
        ({"VALKEY_URL": "valkey://:hunter2@127.0.0.1:port"}, "CREWROOM_VALKEY_URL is not usable"),
        ({"S3_BUCKET": ""}, "Set CREWROOM_S3_BUCKET"),
        ({"S3_SECRET_ACCESS_KEY": ""}, "Set CREWROOM_S3_ACCESS_KEY_ID and"),
        ({"S3_SECRET_ACCESS_KEY": "hunter2"}, "refused this server (SignatureDoesNotMatch)"),
        (
            {"S3_BUCKET": "", "S3_ENDPOINT": "", "S3_ACCESS_KEY_ID": "", "HOME": "/dev/null"},
            "Cannot keep files",
        ),
    ],
)
def test_a_wrong_setting_is_named_at_start(tmp_path, database_url, s3, wrong, told):
    node = Server(tmp_path, database_url, env=s3.env() | {f"CREWROOM_{name}": wrong[name] for name in wrong})
    done = node.run("server", "--port", node.port)
    assert (done.returncode, told in done.stderr) == (1, True), done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


@pytest.mark.full
def test_a_homes_files_move_to_s3_and_then_a_node_needs_no_home(tmp_path, database_url, s3):
    def request(method, node, path, **options):
        options |= {"headers": {"Authorization": f"Bearer {maya}"}, "follow_redirects": True, **PLAIN_HTTP}
        return httpx2.request(method, f"{node.url}/api/v1/files{path}", **options)

    bucket = s3.env()
    # Another program's settings, which must not redirect this one.
    others = {"AWS_ENDPOINT_URL_S3": "http://127.0.0.1:1", "AWS_SESSION_TOKEN": "dummy"}
    with (
        Server(tmp_path / "old", database_url) as old,
        Server(tmp_path / "new", database_url, env=bucket | others | {"CREWROOM_HOME": "/dev/null"}) as new,
    ):
        maya = old.start().token()
        new.start()
        file = request("POST", old, "?name=a.txt", content=b"Old words").json()["id"]
        assert "copy-files" in request("GET", new, f"/{file}").json()["message"]

        for told in ("copied: 1. Already in the bucket: 0", "copied: 0. Already in the bucket: 1"):
            assert told in old.run("admin", "copy-files", env=bucket).stdout
        moved = request("GET", new, f"/{file}")
        assert (moved.content, moved.headers["content-disposition"]) == (
            b"Old words",
            'attachment; filename="a.txt"',
        )

        file = request("POST", new, "?name=b.txt", content=b"New words").json()["id"]
        assert request("GET", new, f"/{file}").content == b"New words"
        assert "Several nodes need S3" in request("GET", old, f"/{file}").json()["message"]
