"""A real `crewroom server` process, with the methods of `Up`. They block.

with Server(tmp_path / "a", database_url, env={"CREWROOM_VALKEY_URL": valkey.url}) as node:
    node.start()
    maya = node.token("acme", "maya")
"""

from tests.support.crew import SECRET_KEY
from tests.support.up import Up, until


class Server(Up):
    def __init__(self, folder, database_url, *, env=None, **options):
        shared = {"CREWROOM_DATABASE_URL": database_url, "CREWROOM_SECRET_KEY": SECRET_KEY}
        shared["CREWROOM_DRAIN_NOTICE_SECONDS"] = "0"
        super().__init__(folder, env=shared | (env or {}), **options)

    def spawn(self, *words):
        super().spawn(*(words or ("server", "--port", self.port)))

    def start(self, *words):
        self.spawn(*words)
        return self.until_ready()

    def until_ready(self):
        until(lambda: "is serving" in self.stderr or self.process.poll() is not None, "the node")
        assert self.process.poll() is None, self.stderr
        return self

    def token(self, workspace="acme", member="maya"):
        done = self.run("admin", "token", "--url", self.url, "--workspace", workspace, "--member", member)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()
