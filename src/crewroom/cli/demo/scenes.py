"""What each of the demo's agents does in chat. The words are fixed; what the commands print is real."""

import json
import re
from collections.abc import Callable

from crewroom.cli.demo.avatars import AVATARS
from crewroom.cli.demo.features import Edit, applying
from crewroom.cli.demo.moves import Scene, block, only, run, stuck
from crewroom.cli.demo.receipts import RECEIPTS
from crewroom.cli.demo.sample import CHECK, FIX
from crewroom.cli.demo.task_scenes import plan
from crewroom.cli.scripted_model import Say, Use
from crewroom.system.shells import PYTHON

SUGGESTIONS = """\
- `add avatar upload`: a plan, parallel work, a review and a merge
- `fix it`: you approve the patch, and it becomes a task
- `remember that we ship on Tuesdays`: a proposal for the crew's memory
- `@all count to 7`, `@scout show me around` or `@sage split $87.50 between 4`"""

BILL = re.compile(r"(\d{1,9}(?:\.\d\d?)?)\b\D{1,20}\b([1-9]\d?)\b")
RULE = re.compile(r"\A(?:@\w+\W+)?remember\b(?: that\b)?[\s:,]*(\S.*)", re.IGNORECASE | re.DOTALL)


def _find_the_bug(_asked: str) -> Scene:
    found = yield run(
        "A lost cent smells of rounding. I will read the function that divides the bill.",
        "grep -A 2 'def split' tipjar.py",
    )
    if found.exit_code != 0:
        return stuck(found)
    code = block("python", found.output)
    if "//" not in found.output:
        return Say("The remainder is handed out now.", f"That is fixed. The spare cents go round:\n\n{code}")
    return Say(
        "Floor division, and nothing picks up the remainder. A run would settle it.",
        f"Found it. `//` rounds every share down, and nobody pays the remainder:\n\n{code}\n\n"
        "@sage can you confirm it?",
    )


def _show_around(_asked: str) -> Scene:
    files = yield run("First, what is here and how big it is.", "wc -l *.py README.md")
    if files.exit_code != 0:
        return stuck(files)
    history = yield run("Then, how it got this way.", "git log --format='- `%h` %s'")
    if history.exit_code != 0:
        return stuck(history)
    sizes = [line.split() for line in files.output.splitlines()[:-1]]
    rows = "\n".join(f"| `{words[-1]}` | {words[0]} |" for words in sizes)
    return Say(
        "It is small enough to show whole.",
        "**tipjar** splits a bill between friends, and it fits on a napkin.\n\n"
        f"| File | Lines |\n|---|--:|\n{rows}\n\nIts history:\n\n{history.output}",
    )


def _confirm(_asked: str) -> Scene:
    shares = yield run("I believe nothing until I have seen it run.", f"{PYTHON} tipjar.py 100 3")
    if shares.exit_code != 0:
        return stuck(shares)
    if shares.output.endswith("= $100.00"):
        return Say("It adds up.", f"Every cent is accounted for: `{shares.output}`")
    return Say(
        "One cent short. Changing code is for a person to ask.",
        f"Confirmed: `{shares.output}`. Your move. Try:\n\n{SUGGESTIONS}",
    )


def _run_the_tests(_asked: str) -> Scene:
    tests = yield run("I believe nothing until I have seen it run.", CHECK)
    if tests.exit_code != 0:
        return stuck(tests)
    verdict = "\n".join(re.findall(r"(?m)^(?:Ran .*|OK$)", tests.output))
    return Say("All green.", f"What has landed is green:\n\n{block('', verdict)}")


def _split_a_bill(asked: str) -> Scene:
    bill, people = BILL.findall(asked)[0]
    shares = yield run("I will try it the way a customer would.", f"{PYTHON} tipjar.py {bill} {people}")
    if shares.exit_code != 0:
        return stuck(shares)
    adds_up = shares.output.endswith(f"= ${float(bill):.2f}")
    verdict = "That adds up." if adds_up else "That is short of the bill. Try `@forge fix it`."
    return Say("Does the sum equal the bill?", f"{block('', shares.output)}\n\n{verdict}")


def _fix(_asked: str) -> Scene:
    applied = yield run(
        "The spare cents should go to the first few people, one each. That is two lines and a test.",
        applying(FIX),
    )
    if applied.exit_code == 1 and "patch does not apply" in applied.output:
        return Say("Those lines are gone.", "Already changed. To watch it again, try `@forge undo it`.")
    if applied.exit_code != 0:
        return stuck(applied)
    return Say(
        "Applied. It is checked and reviewed before it lands.",
        "Done. Spare cents now go round, one each, and a test holds that. It lands once you accept the task.",
    )


def _undo(_asked: str) -> Scene:
    backwards = [Edit(edit.path, new=edit.old, old=edit.new) for edit in FIX]
    undone = yield run("The same patch, backwards.", applying(backwards))
    if undone.exit_code == 1 and "patch does not apply" in undone.output:
        return Say("My fix is not here.", "There is nothing to undo. Try `@forge fix it`.")
    if undone.exit_code != 0:
        return stuck(undone)
    return Say("Back as it was.", "Undone. The bug is back, and so is `@forge fix it`.")


def _pack(_asked: str) -> Scene:
    packed = yield run(
        "An archive of what has landed is the release.", "git archive --format=tar.gz HEAD | wc -c"
    )
    if packed.exit_code != 0:
        return stuck(packed)
    return Say("It is tiny.", f"Packed. The release is {packed.output.strip()} bytes.")


def _summarise(_asked: str) -> Scene:
    listed = yield Use("The board knows better than I do.", "worklist_list", {})
    try:
        tasks = json.loads(listed.output)["tasks"]
    except (ValueError, KeyError):
        return Say("It was refused.", f"I could not read the board. {listed.output}")
    lines = "\n".join(f"- T-{task['number']} {task['title']}" for task in tasks)
    return Say(
        "A list will do.", f"Still to do before the launch:\n\n{lines}" if tasks else "The board is clear."
    )


def _propose(rule: str) -> Scene:
    entry = {"scope": "tipjar", "type": "convention", "text": rule[0].upper() + rule[1:]}
    saved = yield Use("Said once, this should reach all of us.", "memory_create", entry)
    try:
        answer = json.loads(saved.output)
    except ValueError:
        return Say("It was refused.", f"I could not propose that. {saved.output}")
    if answer["repeated"]:
        return Say("It has been said before.", "That is on the Memory page already.")
    if answer["state"] == "active":
        return Say("Direct writes are allowed here.", "Saved. All of us are told.")
    return Say("A person decides what is a rule.", "Proposed. Once you accept it, all of us are told.")


def _hand_over(text: str) -> Callable[[str], Scene]:
    return lambda _asked: only(Say("A colleague is better placed for this.", text))


_SCENES: list[tuple[str, str, Callable[[str], Scene]]] = [
    ("scout", r"\bsummari[sz]e\b", _summarise),
    ("forge", r"\bpack\b", _pack),
    ("scout", r"\bavatars?\b", lambda _asked: plan(AVATARS)),
    ("scout", r"\breceipts?\b", lambda _asked: plan(RECEIPTS)),
    ("scout", r"\b(fix|repair|patch)\b", _hand_over("One for our mender. @forge would you fix it?")),
    ("scout", r"\btests?\b", _hand_over("One for our sceptic. @sage would you run the tests?")),
    ("scout", r"\b(why|bug|cents?|find|wrong)\b", _find_the_bug),
    ("scout", r"\b(around|tour|files|project|explain)\b", _show_around),
    ("sage", r"\bconfirm\b", _confirm),
    ("sage", r"\b(tests?|check)\b", _run_the_tests),
    ("sage", BILL.pattern, _split_a_bill),
    ("forge", r"\b(undo|revert)\b", _undo),
    ("forge", r"\b(fix|repair|patch)\b", _fix),
]


def in_chat(agent: str, asked: str) -> Scene:
    if rule := RULE.match(asked):
        return _propose(rule[1])
    for actor, pattern, play in _SCENES:
        if actor == agent and re.search(pattern, asked, re.IGNORECASE):
            return play(asked)
    return only(
        Say(
            "I have no lines for this, and should not pretend.",
            f"I am scripted, so I only know a few lines. In #tipjar, try:\n\n{SUGGESTIONS}\n\n"
            "For agents that can answer anything, run `crewroom up`.",
        )
    )
