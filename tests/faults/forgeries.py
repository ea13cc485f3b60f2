"""Ways to change a good history into what a broken server would have left, to see the checker notice."""

from tests.faults.history import tags_in
from tests.faults.outcome import Outcome

FORGERIES = []


def breaks(promise, evidence):
    return lambda forge: FORGERIES.append((promise, evidence, forge))


def _receipts(end):
    return [receipt for request in end.requests.values() for receipt in request["receipts"]]


@breaks("No stale word", "had not been shown")
def hide_the_room_from_the_models(history):
    for call in history.of("model"):
        call.shown = []


@breaks("No lost request", "long after the last fault")
def leave_a_receipt_open(history):
    _receipts(Outcome(history))[0]["state"] = "working"


@breaks("No lost request", "who has no receipt")
def drop_the_receipts(history):
    for request in Outcome(history).requests.values():
        request["receipts"] = []


@breaks("No runaway", "The crew was idle")
def call_the_model_at_the_end(history):
    call = history.of("model")[0]
    history.add("model", who=call.who, room=call.room, readers=call.readers, shown=[], wrote=None)


@breaks("No runaway", "people allowed it")
def lower_the_budget(history):
    history.of("call", verb="budget_default")[0].args["turns"] = 1


@breaks("One owner", "got a claim while")
def keep_every_claim_alive(history):
    for record in Outcome(history).tasks.values():
        for claim in record["claims"]:
            claim["ended_at"] = None


@breaks("One owner", "had lapsed")
def take_a_late_delivery(history):
    history.of("call", verb="dispatch_deliver", status=409)[0].status = 200


@breaks("A green branch", "before any check had passed")
def fail_the_check_of_what_landed(history):
    for check in history.of("check", commit=next(iter(history.of("branch")[-1].commits))):
        check.passed = False


@breaks("A green branch", "uncommitted")
def remove_an_untracked_file(history):
    del history.of("folder")[-1].found["scratch.txt"]


@breaks("Private is private", "reached acme/maya")
def show_the_admin_a_private_memory(history):
    memory = history.of("call", who="acme/noor", verb="memory_create")[0].answer
    history.of("call", who="acme/maya", verb="memory_query")[0].answer["memories"].append(memory)


@breaks("Private is private", "reached zenith/bolt")
def send_an_event_to_the_other_workspace(history):
    posted = history.of("event", who="acme/bolt", type="message.posted")
    next(event for event in posted if tags_in(event.data)).who = "zenith/bolt"


@breaks("Nothing acknowledged is lost", "stored as []")
def lose_a_post(history):
    post = history.of("call", verb="chat_post", status=200)[0].answer
    for call in Outcome(history).audited("chat_read"):
        call.answer["messages"] = [each for each in call.answer["messages"] if each["id"] != post["id"]]


@breaks("Nothing acknowledged is lost", "missed 1 events")
def skip_an_event(history):
    history.of("event", live=True, type="task.updated")[0].live = None


@breaks("Nothing acknowledged is lost", "got cursor")
def send_an_event_again(history):
    first = history.of("event", live=True)[0]
    history.add("event", who=first.who, live=True, cursor=first.cursor, type=first.type, data=first.data)


@breaks("The run was vacuous", "no calls hit")
def let_every_fault_miss(history):
    for call in history.of("call"):
        call.troubles = []
