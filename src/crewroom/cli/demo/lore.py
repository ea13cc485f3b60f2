"""What the demo's team has written down: memory, a document, a skill and an agent's note."""

from crewroom.cli.client import Client

SPECIFICATION = "How a bill is split"
ROUNDING = "Half a cent rounds up."

_FIRST_DRAFT = """\
# How a bill is split

tipjar takes a bill and a number of people, and says what each of them pays.

## Shares

- Everyone pays the same.

## Examples

| Bill | People | Shares |
|--:|--:|---|
| $90.00 | 3 | $30.00 + $30.00 + $30.00 |
"""
_WITH_SPARE_CENTS = (
    _FIRST_DRAFT.replace(
        "the same.\n",
        "the same, to within a cent.\n"
        "- Spare cents go to the first few people, one each.\n"
        "- The shares add up to the bill.\n",
    )
    + "| $100.00 | 3 | $33.34 + $33.33 + $33.33 |\n"
)
_SKILL = """\
---
name: release-notes
description: Write tipjar's release notes. Use when asked what has changed for its users.
---

1. Run `git log --format=%s` to see what has landed.
2. Keep only what someone splitting a bill would notice.
3. Write one line for each, the newest first.
"""


def write_down(maya: Client, ben: Client) -> None:
    floats = _remember(ben, "tipjar", "constraint", "Money is a float, rounded to two places.")
    maya.call(
        "memory_create",
        scope="tipjar",
        type="constraint",
        text="Money is integer cents, never a float.",
        relations=[{"kind": "supersedes", "memory": floats}],
    )
    _remember(maya, "global", "convention", "Every fix comes with a test that failed before it.")
    _remember(ben, "tipjar", "decision", "SQLite is the record, and only a new migration changes its schema.")
    _remember(ben, "tipjar", "glossary", "A **share** is what one person pays of a bill.")
    _remember(maya, "tipjar", "open_question", "Do we split in currencies that have no cents, such as yen?")
    _remember(maya, "private", "status", "I am planning a surprise dinner for Ben after the launch.")
    maya.call("note_write", agent="scout", project="tipjar", text="The arithmetic is all in `tipjar.py`.")

    maya.call("skill_create", text=_SKILL)

    maya.call("document_write", name=SPECIFICATION, text=_FIRST_DRAFT, base_version=0)
    ben.call(
        "document_write",
        name=SPECIFICATION,
        text=_WITH_SPARE_CENTS,
        base_version=1,
        summary="Say who pays the spare cents",
    )


def _remember(person: Client, scope: str, kind: str, text: str) -> str:
    entry: str = person.call("memory_create", scope=scope, type=kind, text=text)["id"]
    return entry
