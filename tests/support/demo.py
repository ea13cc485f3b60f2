"""A real `crewroom demo`. It blocks."""

from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from crewroom.cli.demo.receipts import RECEIPTS
from tests.support.repos import Repo
from tests.support.up import Up, until

STATES = ["open", "on_hold", "delivered", "closed"]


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


class Visitor:
    def __init__(self, up):
        self.up = up
        (self.throwaway,) = Path(up.env["TMPDIR"]).glob("crewroom-demo-*")
        up.home = self.throwaway / "home"
        self.repo = Repo(self.throwaway / "tipjar")
        self.token = up.token("demo", "maya")

    def call(self, verb, **arguments):
        return self.up.call(self.token, verb, **arguments)

    def messages(self, after=0):
        return self.call("chat_read", room="tipjar", after=after)["messages"]

    def reads(self, after=0):
        return [(each["author"], each["text"]) for each in self.messages(after) if not each["notice"]]

    def asks(self, text, decision=None):
        """The replies, once every agent is done."""
        message = self.call("chat_post", room="tipjar", text=text)
        if decision:
            self.decides(message["room"], decision)
        until(lambda: self.reads(message["seq"]), "a reply")
        until(lambda: not self.call("request_list", room="tipjar", open=True)["requests"], "the crew")
        return self.reads(message["seq"])

    def decides(self, room, decision):
        def asked():
            return [each for each in self.call("approval_list")["approvals"] if each["room"] == room]

        (approval,) = until(asked, "an approval")
        self.call("approval_decide", approval=approval["id"], decision=decision)

    def waits_for(self, title, **fields):
        def reached():
            tasks = self.call("worklist_list", states=STATES)["tasks"]
            return [task for task in tasks if (fields | {"title": title}).items() <= task.items()]

        return until(reached, f"“{title}” to have {fields}")[0]

    def accepts(self, *titles):
        for title in titles:
            self.call("dispatch_accept", task=self.waits_for(title, stage="ready")["id"])
        for title in titles:
            self.waits_for(title, outcome="done")

    def sits_through_the_opening(self):
        for part in RECEIPTS.parts:
            self.waits_for(part.title)
            self.waits_for(part.title, outcome="done")
        return self.report_on(RECEIPTS.title)

    def report_on(self, title):
        """Each task's agent and rounds of review."""

        def posted():
            notices = [each["notice"] for each in self.messages() if each["notice"]]
            return [
                each for each in notices if (each["code"], each["values"].get("title")) == ("report", title)
            ]

        (notice,) = until(posted, f"the report on {title}")
        rows = self.call("report_get", task=notice["values"]["task"])["rows"]
        assert {row["commit"] for row in rows} <= set(self.repo.log(format="%H"))
        return [(row["agent"], row["review_rounds"]) for row in rows]
