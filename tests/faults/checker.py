"""Judges a run by its history alone. Each promise yields a sentence for each time that it was broken."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from tests.faults.history import TAG, tags_in
from tests.faults.outcome import Outcome, colleague, workspace_of

ENDED = {"answered", "passed", "failed", "cancelled"}
# Any other failure blames the model or the engine for an outage.
FAIR_FAILURES = {"lapsed", "crowded_out"}


@dataclass(frozen=True)
class Finding:
    promise: str
    evidence: str

    def __str__(self):
        return f"{self.promise}: {self.evidence}"


def _named(message):
    return f"{message['who']}'s message {message['seq']} in {message['room']} ({message['text']!r})"


def _time(text):
    return datetime.fromisoformat(text).timestamp()


def _shown_when_written(history):
    """For each tag that an agent wrote, all that it had been shown when it last stood by it."""
    shown, by_tag = defaultdict(set), {}
    for entry in history.entries:
        if entry.kind == "model":
            shown[entry.who] |= set(entry.shown)
            by_tag[entry.wrote] = set(shown[entry.who])
        elif entry.kind == "call" and entry.verb in ("chat_post", "chat_read"):
            by_tag |= {tag: set(shown[entry.who]) for tag in tags_in(entry.args)}
            shown[entry.who] |= tags_in(entry.answer)
    return by_tag


def no_stale_word(history, end):
    shown = _shown_when_written(history)
    for message in end.said():
        if message["who"] not in end.agents or not (tag := TAG.search(message["text"])):
            continue
        for seq, earlier in sorted(end.rooms[message["room"]].items()):
            in_its_lane = message["thread"] in (earlier["thread"], earlier["id"])
            owed = seq < message["seq"] and in_its_lane and earlier["who"] != message["who"]
            if owed and earlier["kind"] == "message" and tags_in(earlier["text"]) - shown.get(tag[0], set()):
                yield f"{_named(message)} was stored, and its author had not been shown {_named(earlier)}."
                break


def no_lost_request(history, end):
    opened_by = {request["message"]: request for request in end.requests.values()}
    for message in end.said():
        turn = end.turns.get(message["turn"])
        request = end.requests.get(turn["request"]) if turn else opened_by.get(message["id"])
        with_a_receipt = {receipt["agent"] for receipt in request["receipts"]} if request else set()
        for handle in {mention["member"] for mention in message["mentions"]} - with_a_receipt:
            if colleague(message["who"], handle) in end.agents:
                yield f"{_named(message)} asks @{handle}, who has no receipt."
    for request in end.requests.values():
        for receipt in request["receipts"]:
            about = f"The receipt of @{receipt['agent']} for {request['id']} is {receipt['state']}"
            if receipt["state"] not in ENDED:
                yield f"{about} ({receipt['code']}), long after the last fault."
            elif receipt["state"] == "failed" and receipt["code"] not in FAIR_FAILURES:
                yield f"{about}, though its model never failed: {receipt['reason']}"
            elif receipt["state"] in ("answered", "passed") and request["message"] in end.messages:
                yield from _unearned(history, end, end.messages[request["message"]], receipt, about)


def _unearned(history, end, asking, receipt, about):
    who = colleague(asking["who"], receipt["agent"])
    shown = {tag for call in history.of("model", who=who) for tag in call.shown}
    if end.agents.get(who) == "managed" and tags_in(asking["text"]) - shown:
        yield f"{about}, and its model never saw {_named(asking)}."
    later = [each for seq, each in end.rooms[asking["room"]].items() if seq > asking["seq"]]
    if receipt["state"] == "answered" and not any(each["who"] == who for each in later):
        yield f"{about}, and no answer follows {_named(asking)}."


def no_runaway(history, end):
    allowed = max((call.args["turns"] for call in history.of("call", verb="budget_default")), default=0)
    go_aheads = Counter(call.args["request"] for call in history.of("call", verb="request_continue"))
    turns_of = Counter(turn["request"] for turn in end.turns.values())
    for request_id, turns in turns_of.items():
        if not (request := end.requests.get(request_id)):
            yield f"{turns} turns are charged to {request_id}, which nobody can see."
        elif turns > (budget := allowed * (1 + go_aheads[request_id])):
            yield f"{request_id} had {turns} turns, and people allowed it {budget}."
        elif turns != request["turns_used"]:
            yield f"{request_id} had {turns} turns, and was charged {request['turns_used']}."
    for call in history.of("model"):
        if call.n > end.start_of("idle"):
            yield f"The crew was idle, and the model of {call.who} was called (entry {call.n})."
        elif not any(
            (colleague(call.who, turn["agent"]), turn["room"]) == (call.who, call.room)
            and _time(turn["started_at"]) <= call.at
            for turn in end.turns.values()
        ):
            yield f"The model of {call.who} was called in {call.room} before any turn (entry {call.n})."
    # A call that was broken off is booked as an estimate, though it may never have reached the model.
    ledgers = [call.answer for call in end.audited("ledger_summary")]
    booked = sum(ledger["calls"] - ledger["estimated_calls"] for ledger in ledgers)
    # A node that is killed cannot book the call that it was making, but then nobody gets the reply.
    replies = sum(end.agents.get(message["who"]) == "managed" for message in end.said())
    if not replies <= booked <= history.count("model"):
        yield f"The ledger has {booked} whole calls, of {history.count('model')} made for {replies} messages."


def one_owner(history, end):
    granted = history.of("call", verb="dispatch_claim", status=200)
    for task, record in end.tasks.items():
        claims = sorted(record["claims"], key=lambda claim: claim["started_at"])
        for first, second in pairwise(claims):
            if not first["ended_at"] or _time(first["ended_at"]) > _time(second["started_at"]):
                yield f"On {task}, @{second['member']} got a claim while @{first['member']} had one."
        receipts = sum(call.args["task"] == task for call in granted)
        if receipts != (kept := sum(claim["message"] is None for claim in claims)):
            yield f"{receipts} receipts were given out for {task}, and its record has {kept} such claims."
        delivered = Counter(claim["member"] for claim in claims if claim["state"] == "delivered")
        for author in Counter(delivery["author"] for delivery in record["deliveries"]) - delivered:
            yield f"{task} has a delivery by @{author} that ended no live claim."
    by_receipt = {call.answer["receipt"]: call for call in granted}
    for delivery in history.of("call", verb="dispatch_deliver", status=200):
        claim = by_receipt[delivery.args["receipt"]]
        if delivery.sent_at > _time(claim.answer["expires_at"]):
            yield (
                f"{delivery.who} delivered {delivery.args['task']} (entry {delivery.n}) "
                f"after its claim (entry {claim.n}) had lapsed."
            )
    ended = set()
    for event in history.of("event", live=False):
        is_said = event.type == "message.posted" and event.data["kind"] == "message"
        if event.type == "turn.updated" and event.data["ended_at"]:
            ended.add((event.who, event.data["id"]))
        elif is_said and (event.who, event.data["turn"]) in ended:
            yield f"{event.data['turn']} posted {event.data['id']} after it had ended."


def a_green_branch(history, end):
    passed_at = {check.commit: check.n for check in reversed(history.of("check", passed=True))}
    looks = history.of("branch")
    known = set(looks[0].commits if looks else ())
    for before, look in pairwise(looks):
        if gone := set(before.commits) - set(look.commits):
            yield f"{min(gone)} was on the branch, and is no longer (entry {look.n})."
        for commit in set(look.commits) - known:
            known.add(commit)
            if passed_at.get(commit, look.n) >= look.n:
                yield f"{commit} was on the branch (entry {look.n}) before any check had passed on it."
    landed = looks[-1].commits if looks else {}
    for subject, times in Counter(landed.values()).items():
        if times > 1:
            yield f"{subject!r} landed {times} times."
    for task in (record["task"] for record in end.tasks.values()):
        if task["project"] and task["outcome"] == "done" and task["commit"] not in landed:
            yield f"{task['id']} is done, and its commit {task['commit']} is not on the branch."
    for look in history.of("folder"):
        if look.found != look.left:
            yield f"The person left {look.left} uncommitted, and found {look.found} (entry {look.n})."


def private_is_private(history, end):
    readers = {entry.tag: set(entry.readers) for entry in history.of("tag")}
    sightings = [
        *((call, {call.who}, tags_in(call.answer)) for call in history.of("call")),
        *((event, {event.who}, tags_in(event.data)) for event in history.of("event")),
        # What a model is shown, it may say to everyone in the room.
        *((call, set(call.readers), call.shown) for call in history.of("model")),
    ]
    for entry, witnesses, tags in sightings:
        for tag in tags:
            if not witnesses <= (allowed := readers.get(tag, set())):
                yield f"{tag} is for {sorted(allowed)}, and reached {entry.who} (entry {entry.n})."
    for call in history.of("call", status=200):
        for tag in tags_in(call.args):
            if call.who not in readers[tag]:
                yield f"{call.who} wrote {tag} where it has no place (entry {call.n})."


def nothing_lost(history, end):
    for call in history.of("call", verb="chat_post"):
        stored = [each for each in end.messages.values() if each["text"] == call.args["text"]]
        promised = [(call.answer["id"], call.answer["seq"])] if call.status == 200 else []
        if (found := [(each["id"], each["seq"]) for each in stored]) != promised:
            yield f"{call.who}'s post (entry {call.n}) was answered with {promised}, and stored as {found}."
    for text, times in Counter(each["text"] for each in end.said() if each["turn"]).items():
        if times > 1:
            yield f"The reply {text!r} is stored {times} times."
    for room, messages in end.rooms.items():
        if missing := set(range(1, max(messages) + 1)) - set(messages):
            yield f"{room} has no message {min(missing)}, and has later ones."
    kept = {(call.who, tag) for call in end.audited("memory_query") for tag in tags_in(call.answer)}
    for call in history.of("call", verb="memory_create", status=200):
        if any((call.who, tag) not in kept for tag in tags_in(call.args)):
            yield f"{call.who}'s memory (entry {call.n}) was acknowledged, and is gone."
    for call in history.of("call", verb="dispatch_deliver", status=200):
        deliveries = end.tasks.get(call.args["task"], {}).get("deliveries", [])
        if (times := sum(each["answer"] == call.args["answer"] for each in deliveries)) != 1:
            yield f"{call.who}'s delivery (entry {call.n}) was acknowledged, and is stored {times} times."
    for who in sorted({event.who for event in history.of("event")}):
        yield from _messages_astray(history, end, who)
        yield from _events_astray(history, end, who)


def _messages_astray(history, end, who):
    live = history.of("event", who=who, live=True)
    posted = Counter(each.data["id"] for each in live if each.type == "message.posted")
    for call in end.audited("chat_read"):
        for message in call.answer["messages"] if call.who == who else ():
            if (times := posted[message["id"]]) != 1:
                yield f"{who}'s socket brought {_named(end.messages[message['id']])} {times} times."
                return


def _events_astray(history, end, who):
    live, replayed = (history.of("event", who=who, live=live) for live in (True, False))
    for first, second in pairwise(live):
        if second.cursor <= first.cursor:
            yield f"{who} got cursor {second.cursor} after {first.cursor} (entry {second.n})."
    # Both were still being written to when they were closed.
    last = min(each[-1].cursor if each else 0 for each in (live, replayed))
    heard, logged = (
        {(each.cursor, each.type, json.dumps(each.data)) for each in events if each.cursor <= last}
        for events in (live, replayed)
    )
    if missed := logged - heard:
        yield f"{who} missed {len(missed)} events that the log has, the first being {min(missed)[:2]}."
    if phantoms := heard - logged:
        yield f"{who} got {len(phantoms)} events that the log lacks, the first being {min(phantoms)[:2]}."


def the_run_ends_well(history, end):
    for entry in history.of("stuck"):
        yield entry.why
    for call in history.of("call"):
        if 500 in call.troubles:
            yield f"{call.verb} was answered with 500, and not with 503 and a reason (entry {call.n})."


def exercise(history, end=None):
    """How often each thing happened that puts a promise to the test."""
    end = end or Outcome(history)
    calls = history.of("call")
    refusals = Counter(call.answer["reason"] for call in calls if call.status != 200)
    claims = [claim for record in end.tasks.values() for claim in record["claims"]]
    looks = history.of("branch")
    return {
        "messages": len(end.said()),
        "turns": len(end.turns),
        "holds": refusals["held"] + sum(turn["holds"] for turn in end.turns.values()),
        "pauses": sum(call.verb in ("request_continue", "request_stop") for call in calls),
        "lapses": sum(claim["state"] == "lapsed" for claim in claims),
        "late deliveries": refusals["stale_receipt"],
        "red checks": len(history.of("check", passed=False)),
        "merges": len(looks[-1].commits) - len(looks[0].commits) if looks else 0,
        "outsiders refused": refusals["no_such_room"],
        "faults": history.count("fault"),
        "calls hit": sum(_was_hit(history, call) for call in calls),
        "sockets hit": history.count("hang_up"),
        "turns lost": sum(turn["state"] == "lapsed" for turn in end.turns.values()),
    }


def _was_hit(history, call):
    struck, healed = history.of("fault"), history.of("healed")
    return (
        bool(call.troubles and struck and healed) and call.at > struck[0].at and call.sent_at < healed[-1].at
    )


def the_run_tests_something(history, end):
    for what, times in exercise(history, end).items():
        # Whether a fault takes a turn with it is a matter of timing.
        if not times and what != "turns lost":
            yield f"It had no {what}."
    if len({workspace_of(call.who) for call in history.of("call", verb="chat_post", status=200)}) < 2:
        yield "It had no second workspace."


PROMISES = {
    "No stale word": no_stale_word,
    "No lost request": no_lost_request,
    "No runaway": no_runaway,
    "One owner": one_owner,
    "A green branch": a_green_branch,
    "Private is private": private_is_private,
    "Nothing acknowledged is lost": nothing_lost,
}
ABOUT_THE_RUN = {"The run went wrong": the_run_ends_well, "The run was vacuous": the_run_tests_something}


def check(history):
    end = Outcome(history)
    # Without the audit, everything would look lost.
    rules = PROMISES | ABOUT_THE_RUN if history.of("phase", name="end") else ABOUT_THE_RUN
    return [Finding(name, evidence) for name, rule in rules.items() for evidence in rule(history, end)]
