"""A real `crewroom demo`. It blocks."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.up import Up, until


@contextmanager
def running_demo(folder, sandbox=True):
    (folder / "tmp").mkdir()
    # A real Crewroom's settings, which the demo must leave alone.
    env = {"CREWROOM_DATABASE_URL": "not for the demo", "CREWROOM_PORT": "1", "TMPDIR": str(folder / "tmp")}
    with Up(folder, env=env) as up:
        if not sandbox:
            (folder / "bin").mkdir()
            (folder / "bin/bwrap").symlink_to("/bin/false")
            up.env["PATH"] = f"{folder / 'bin'}:{up.env['PATH']}"
        up.spawn("demo", "--no-browser")
        until(lambda: up.link or up.process.poll() is not None, "the sign-in link")
        assert up.link, up.stderr
        up.port = urlsplit(up.link).port
        yield up
