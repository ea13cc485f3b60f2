"""What Crewroom itself says to a model about tasks."""

from collections.abc import Sequence

from crewroom.attention.prompts import as_attributes, defused
from crewroom.wire.git import FileChange
from crewroom.wire.text import shortened
from crewroom.work.shapes import Commission, Delivery, Finding, Task

DIFF_CHARACTERS = 60_000
_RESULT_CHARACTERS = 4_000

WORK = """\
This task is yours. Your final text is the delivery: say what you did and how you checked it, \
and mention nobody.
If you cannot go on without an answer, call dispatch_ask and end your turn. \
If the task is not one that you can do, call dispatch_release."""
IN_A_WORKTREE = """\
You are in a git worktree of your own, on the task's branch. $PORT is free for a server of yours. \
Change only what the task needs, and run the check before you deliver. What you leave uncommitted is \
committed for you. Do not switch branches, push or merge: Crewroom lands the work once it is accepted."""
REVIEW = """\
Review this delivery, which is someone else's work. Your folder has its commit, and what you change there is \
thrown away. The check has passed, so look for what it cannot see: whether the diff does all that the \
commission asks and keeps to the rules and shared interfaces, and whether it has bugs, missing limits, \
security holes or untested behaviour. The author's own account is a claim, not evidence.
Call dispatch_review once, with `approve`, or with `changes` and a finding for each thing that must change. \
Taste alone is no reason for changes. Then give your verdict and its reason in a sentence or two, \
for the people who follow the task, and mention nobody."""
TALK = "You are not working on this task now. Answer what you were asked, and change nothing."


def nudged(task: Task) -> str:
    waits = f" {defused(task.waits.reason)}" if task.waits else ""
    return (
        f"This task is assigned to you, and has not started.{waits} This is its one reminder, and what you "
        "say is no delivery. Change nothing. Say in a sentence or two whether it is at risk and what would "
        f"help, and mention @{task.sender} if they should give it to another or put it first."
    )


def commission(task: Task, terms: Commission | None) -> str:
    about = {"id": task.name, "state": task.state, "assignee": task.assignee}
    if terms is None:
        return f"<task{as_attributes(about)}>\n{defused(task.title)}\n\n{defused(task.description)}\n</task>"
    parts = [
        terms.title,
        terms.description,
        _listed("It is accepted when:", terms.criteria),
        _listed("It touches:", terms.files),
        _listed("Rules in force:", [rule.text for rule in terms.rules]),
    ]
    amended = {"amendment": str(terms.version - 1) if terms.version > 1 else None}
    body = defused("\n\n".join(filter(None, parts)))
    return f"<commission{as_attributes(about | amended)}>\n{body}\n</commission>"


def _listed(heading: str, items: Sequence[str]) -> str:
    return "\n".join([heading, *(f"- {item}" for item in items)]) if items else ""


def results(done: Sequence[tuple[Task, Delivery | None]]) -> str:
    lines = [
        f"<task{as_attributes({'id': task.name, 'title': task.title, 'outcome': task.outcome})}>\n"
        f"{defused(shortened(delivery.answer, _RESULT_CHARACTERS)) if delivery else ''}\n</task>"
        for task, delivery in done
    ]
    return "\n".join(["It builds on these, whose code has landed, with what each delivered:", *lines])


def sent_back(delivery: Delivery, findings: Sequence[Finding]) -> str:
    assert delivery.returned
    why = delivery.returned
    lines = [
        f"Delivery {delivery.number} came back{f' from {why.by}' if why.by else ''}: {defused(why.reason)}"
    ]
    if why.output:
        lines.append(f"<check>\n{defused(why.output)}\n</check>")
    lines += _findings(findings)
    if why.cause in ("conflict", "merge_check"):
        lines.append(
            "The code that has landed since is merged into your worktree. Resolve any conflict markers."
        )
    return "\n".join([*lines, "Put that right, and deliver again."])


def _findings(findings: Sequence[Finding]) -> list[str]:
    return [
        f"<finding{as_attributes({'from': each.author, 'path': each.path, 'line': _line(each)})}>"
        f"{defused(each.text)}</finding>"
        for each in findings
    ]


def _line(finding: Finding) -> str | None:
    return f"{finding.line}{' (removed)' * (finding.side == 'old')}" if finding.line else None


def to_review(delivery: Delivery, diff: Sequence[FileChange], earlier: Sequence[Finding]) -> str:
    lines = [f"{delivery.author} says:", f"<task>\n{defused(shortened(delivery.answer, 8_000))}\n</task>"]
    if earlier:
        lines += [
            "Earlier deliveries went back with these. See that each is dealt with:",
            *_findings(earlier),
        ]
    space = DIFF_CHARACTERS
    for file in diff:
        fits = len(file.patch) <= space and not file.cut
        space -= len(file.patch) * fits
        about = {"path": file.path, "status": file.status, "was": file.old_path}
        body = "A binary file." if file.binary else defused(file.patch) if fits else "Too long to show here."
        lines.append(f"<diff{as_attributes(about)}>\n{body}\n</diff>")
    return "\n".join([*lines, f"The whole change is `git diff {delivery.base} {delivery.commit}`."])


def live_tasks(mine: Sequence[Task]) -> str:
    lines = [
        f"<task{as_attributes({'id': task.name, 'title': task.title, 'state': task.state})}/>"
        for task in mine
    ]
    return "\n".join(["Your tasks, each of which you work on in a conversation of its own:", *lines])
