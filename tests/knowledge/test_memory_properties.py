"""Seeded random histories: the counts stay true, and an export comes back as it was."""

import asyncio
import random
from collections import Counter
from typing import get_args

import pytest

from crewroom.knowledge.memory.shapes import MemoryState, MemoryType, RelationKind
from tests.knowledge.entries import take
from tests.support.marks import full

AWKWARD = [
    *(
        "\n",
        "\n\n",
        "\n  ",
        "\t",
        " ",
        "\n- ",
        "* ",
        "1. ",
        "\n# ",
        "\n## Status\n",
        "```",
        "\n---\n",
        "> " * 50,
    ),
    *("<!--", "-->", "\n<!-- crewroom: state=retired -->", "\n<!-- crewroom memory export -->", "@a/b.md"),
    *("|", "\\", "&amp;", "金额", "👍", "\u2028", "\x0c", "\ufeff", "word", "[a](b)"),
]


async def everything(person, scope, states):
    found = []
    for state in states:
        page = await person.call("memory_query", scope=scope, state=state, limit=200)
        assert not page["more"]
        found += page["memories"]
    return found


def by_text(entries):
    text = {each["id"]: each["text"] for each in entries}
    return {
        each["text"]: (
            each["type"],
            each["state"],
            [(to["kind"], text[to["memory"]]) for to in each["relations"]],
        )
        for each in entries
    }


async def meddle(dice, person, agent, scope, steps, at_once):
    ids = []

    def text():
        around = [dice.choices(AWKWARD, k=dice.randrange(4)) for _ in range(2)]
        return "".join([*around[0], str(dice.getrandbits(40)), *around[1]])

    async def step():
        kind = dice.choice(get_args(MemoryType))
        related = [
            {"kind": dice.choice(["supersedes", *get_args(RelationKind)]), "memory": each}
            for each in dice.sample(ids, min(len(ids), dice.randrange(3)))
        ]
        new = {"scope": scope, "type": kind, "text": text(), "relations": related}
        old = {"memory": dice.choice(ids or ["absent"])}
        member, verb, args = dice.choice(
            [
                *[(person, "memory_create", new)] * 3,
                (agent, "memory_create", new),
                (person, "memory_import", {"scope": scope, "entries": [{"type": kind, "text": text()}]}),
                (person, "memory_update", old | {"type": kind, "text": text()}),
                (person, "memory_update", old | {"relations": related}),
                (person, "memory_accept", old | {"supersede_newer": dice.random() < 0.5}),
                *((person, f"memory_{name}", old) for name in ("retire", "restore", "reject", "delete")),
            ]
        )
        answer = await member.send(verb, **args)
        assert answer.status_code < 500
        return answer.json().get("id") if verb == "memory_create" else None

    for _ in range(steps // at_once):
        ids += filter(None, await asyncio.gather(*(step() for _ in range(at_once))))


@pytest.mark.parametrize(
    ("seed", "scope", "steps", "at_once"),
    [(0, "global", 140, 1), *(full(seed, ("global", "private")[seed % 2], 400, 4) for seed in range(1, 9))],
)
async def test_after_any_history_the_counts_are_true_and_an_export_round_trips(
    crew, seed, scope, steps, at_once
):
    maya, abroad = await crew.person("maya"), await crew.person("maya", "rival")
    await meddle(random.Random(seed), maya, await crew.external(maya, "bot"), scope, steps, at_once)
    ever_in_force = ["active", "superseded", "retired"]
    ours = await everything(maya, scope, ever_in_force)
    assert len(ours) > steps / 20 and {each["state"] for each in ours} == set(ever_in_force)

    markdown = (await maya.call("memory_export", scope=scope, with_retired=True))["markdown"]
    await take(abroad, markdown.replace("\n", "\r\n"), scope)

    assert by_text(await everything(abroad, scope, get_args(MemoryState))) == by_text(ours)
    assert (await take(maya, markdown, scope))["added"] == (await take(abroad, markdown, scope))["added"] == 0
    for person in (maya, abroad):
        (counted,) = [
            each for each in (await person.call("memory_scopes"))["scopes"] if each["scope"] == scope
        ]
        assert counted["in_force"] == Counter(each["type"] for each in ours if each["state"] == "active")
