import json
import re
from pathlib import Path

import pytest
from websockets.sync.client import connect

from crewroom.cli.demo.avatars import AVATARS
from tests.support.demo import Visitor, running_demo
from tests.support.up import PATIENCE, is_alive, until

CREW = ["scout", "sage", "forge", "relay", "pixel"]
WAITING = {"approval", "delivery", "invitation", "mail_draft", "task_question"}


@pytest.fixture
def demo(tmp_path, request):
    with running_demo(tmp_path, sandbox=getattr(request, "param", None) != "no sandbox") as up:
        yield up


@pytest.mark.full
def test_the_opening_fills_every_page_and_all_of_it_goes_at_the_end(demo):
    maya = Visitor(demo)
    assert maya.call("session_get")["demo"] is True
    assert all("scripted" in agent["model"] for agent in maya.call("agent_list")["agents"])

    until(lambda: len(maya.reads()) == 11, "the opening")
    opening = maya.reads()
    assert [author for author, _ in opening] == ["maya", *CREW, "ben", "scout", "maya", "scout", "sage"]
    *_, found, confirmed = (text for _, text in opening)
    assert "cents // people" in found
    assert "= $99.99" in confirmed
    assert "`add avatar upload`" in confirmed
    maya.waits_for("Follow the system's dark mode", stage="ready")
    maya.waits_for("Start a list of changes", state="on_hold")
    until(lambda: {each["kind"] for each in maya.call("inbox_list")["items"]} >= WAITING, "Needs me")

    rules = {each["text"] for each in maya.call("memory_query", scope="tipjar")["memories"]}
    assert {"Money is integer cents, never a float.", "Half a cent rounds up."} <= rules
    assert maya.call("document_read", name="How a bill is split")["version"] == 2
    assert [each["name"] for each in maya.call("skill_list")["skills"]] == ["release-notes"]
    assert maya.call("ledger_summary")["cost"] > 0

    def said_in_launch():
        return " ".join(each["text"] for each in maya.call("chat_read", room="launch")["messages"])

    until(lambda: "Write the launch post" in said_in_launch(), "the summary of the board")
    maya.decides(maya.call("room_get", room="launch")["id"], "allow")
    until(lambda: re.search(r"The release is \d+ bytes", said_in_launch()), "the release")

    def reply():
        (thread,) = maya.call("mail_list")["threads"]
        return maya.call("mail_get", thread=thread["id"])["mails"][-1]

    assert (reply()["state"], reply()["to"]) == ("draft", ["ann@example.com"])
    maya.call("mail_approve", mail=reply()["id"], version=reply()["version"])
    until(lambda: reply()["state"] == "sent", "the reply to leave")

    parts = demo.descendants()
    assert demo.stop() == 0
    assert not any(map(is_alive, parts))
    assert not maya.throwaway.exists()
    assert not (demo.folder / "home").exists()


@pytest.mark.full
def test_a_visitor_watches_two_more_requests_land(demo):
    maya = Visitor(demo)
    assert maya.sits_through_the_opening() == [("relay", 2), ("pixel", 1), ("sage", 1)]
    assert "ValueError" in maya.repo.read("tips.py")
    assert [author for author, _ in maya.asks("FIX IT", "allow")] == ["forge"]
    assert maya.asks("add avatar upload")[0][1].startswith("Four tasks.")
    (plan,) = maya.call("plan_list", state="proposed")["plans"]
    maya.call("plan_approve", plan=plan["id"])
    assert "divmod" not in maya.repo.read("tipjar.py")
    *independent, tests = (part.title for part in AVATARS.parts)
    maya.accepts("FIX IT", *independent, tests)
    assert maya.report_on("Avatar upload") == [("scout", 1), ("relay", 2), ("pixel", 1), ("sage", 1)]
    assert "413" in (maya.repo.path / "api.py").read_text()
    assert "divmod" in (maya.repo.path / "tipjar.py").read_text()

    headers = {"Authorization": f"Bearer {maya.token}"}
    with connect(
        f"ws://127.0.0.1:{demo.port}/api/v1/events", additional_headers=headers, proxy=None
    ) as events:
        ((_, honest),) = maya.asks("what is the capital of Peru?")
        assert honest.startswith("I am scripted")
        streamed = []
        while (event := json.loads(events.recv(PATIENCE)))["data"].get("text") != honest:
            streamed += [event["data"]["kind"]] if event["type"] == "turn.delta" else []
        assert set(streamed) == {"thinking", "text"}


@pytest.mark.full
@pytest.mark.parametrize("demo", ["no sandbox"], indirect=True)
def test_the_other_scenes_and_what_it_has_no_lines_for(demo):
    maya = Visitor(demo)
    assert not maya.call("computer_list")["computers"][0]["facts"]["sandbox"]
    maya.sits_through_the_opening()
    assert "landed already" in maya.asks("print a receipt")[0][1]
    assert "Ran 5 tests" in maya.asks("@sage run the tests")[0][1]
    assert "| `tips.py` | 4 |" in maya.asks("@scout show me around")[0][1]
    assert "$21.87 = $87.48" in maya.asks("@sage split $87.50 between 4")[0][1]
    assert maya.asks("@all count to 6") == list(zip([*CREW, "scout"], "123456", strict=True))

    assert maya.asks("Remember that a fix needs a test")[-1][1].startswith("Proposed.")
    (proposal,) = maya.call("memory_query", state="proposed")["memories"]
    assert proposal["text"] == "A fix needs a test"
    assert "already" in maya.asks("@pixel remember: a fix needs a test")[-1][1]

    asking = maya.waits_for("Start a list of changes", state="on_hold")
    maya.call("chat_post", room=asking["id"], text="Yes.")
    maya.accepts(asking["title"])
    assert "1.0" in maya.repo.read("CHANGES.md")

    assert "left everything as it was" in maya.asks("@forge fix it", "deny")[0][1]
    assert "nothing to undo" in maya.asks("@forge undo it", "allow")[0][1]
    maya.asks("@forge fix it", "allow")
    maya.accepts("Fix it")
    maya.asks("@forge undo it", "allow")
    maya.accepts("Undo it")
    assert "divmod" not in maya.repo.read("tipjar.py")

    dark = maya.waits_for("Follow the system's dark mode", stage="ready")
    maya.call("dispatch_return", task=dark["id"], reason="Make it purple.")
    logo = maya.call("worklist_update", task=maya.waits_for("Choose a logo")["id"], assignee="pixel")
    for task in (dark, logo):
        maya.waits_for(task["title"], stage="ready")
        answer = maya.call("dispatch_record", task=task["id"])["deliveries"][-1]["answer"]
        assert answer.startswith("I am scripted")


@pytest.mark.full
def test_it_stops_cleanly_while_the_first_plan_runs(demo):
    (throwaway,) = Path(demo.env["TMPDIR"]).glob("crewroom-demo-*")
    parts = demo.descendants()
    assert demo.stop() == 0
    assert "Traceback" not in demo.stderr
    assert not any(map(is_alive, parts))
    assert not throwaway.exists()
