"""`crewroom server`, as real processes."""

from contextlib import ExitStack

from tests.support.nodes import Server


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
        for name in ("CREWROOM_DATABASE_URL", "CREWROOM_SECRET_KEY"):
            assert f"Set {name}" in one.run("server", env={name: ""}).stderr
        assert [node.stop() for node in nodes] == [0, 0]
        assert link not in one.stdout + one.stderr
        assert not one.home.exists()
