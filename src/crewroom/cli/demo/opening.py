"""What Maya and Ben ask of the crew while the visitor arrives."""

from collections.abc import Callable
from contextlib import suppress

from crewroom.cli.client import Client, Json
from crewroom.cli.demo import launch, lore, odd_jobs, post
from crewroom.cli.demo.receipts import RECEIPTS
from crewroom.cli.demo.waiting import until
from crewroom.cli.terminal import Problem

_WHO = "@all who does what here?"
_TIPS = f"Let people add a tip, and print a receipt. {lore.ROUNDING}"
_WHY = (
    "A customer split $100 three ways, and we came up a cent short. "
    f"[[{lore.SPECIFICATION}]] says that cannot happen. Can someone find out why?"
)


def play(maya: Client, ben: Client, room: str, smtp_port: int, settled: Callable[[], None]) -> None:
    # The visitor may step in, or stop the demo. Whatever is left shows on the board.
    with suppress(Problem, OSError):
        _asks(maya, room, _WHO)
        said = _asks(ben, room, _TIPS)
        ben.call("memory_create", scope="tipjar", type="decision", text=lore.ROUNDING, message=said["id"])
        plans = ben.call("plan_list", state="proposed")["plans"]
        plans = [each["id"] for each in plans if each["title"] == RECEIPTS.title]
        for plan in plans:
            ben.call("plan_approve", plan=plan)
        maya.call("chat_post", room=room, text=_WHY)
        for part in (odd_jobs.TO_ACCEPT, odd_jobs.TO_ANSWER):
            maya.call("worklist_create", **part.terms, project="tipjar", for_crew=True)
        launch.set_going(maya)
        post.write_in(smtp_port)
        for plan in plans:
            _see_it_through(ben, plan)
    settled()


def _asks(person: Client, room: str, text: str) -> Json:
    said: Json = person.call("chat_post", room=room, text=text)

    def is_answered() -> bool:
        requests = person.call("request_list", room=room, open=True)["requests"]
        return all(each["message"] != said["id"] for each in requests)

    until(is_answered, "The demo's crew did not answer")
    return said


def _see_it_through(ben: Client, plan: str) -> None:
    """Accepts each task of the plan as it passes review."""

    def has_ended() -> bool:
        tasks = ben.call("plan_get", plan=plan)["tasks"]
        for task in tasks:
            if task["stage"] == "ready":
                ben.call("dispatch_accept", task=task["id"])
        return all(task["state"] == "closed" for task in tasks)

    until(has_ended, "The demo's plan did not land", seconds=900)
