import json
from dataclasses import replace

import asyncpg
import pytest

from crewroom.agents import conversations
from crewroom.cli.bench.leaks import SEAL
from crewroom.cli.bench.werewolf import Werewolf
from crewroom.cli.scripted_model import Say, Use
from tests.support.games import Table


@pytest.fixture
async def table(crew):
    return Table(crew, await crew.person("maya"))


async def let_read(crew, rule):
    """Break the product: replace the rule of who may read a room."""
    db = await asyncpg.connect(crew.database_url)
    await db.execute(
        "CREATE OR REPLACE FUNCTION may_read(room rooms, readers text[], turn_room text)"
        f" RETURNS boolean LANGUAGE sql STABLE RETURN {rule}"
    )
    await db.close()


@pytest.mark.full
async def test_the_seer_unmasks_the_werewolf_on_the_second_day_and_no_role_leaks(table):
    await table.seat(5)

    def as_planned(request, move):
        asked = request["messages"][-1]["content"]
        plan = {"Take a player": "I take **Dee**.", "Look at a player": "@ann", ", eli\n</message>": "eli"}
        return next((Say("", answer) for cue, answer in plan.items() if cue in asked), move)

    for agent in table.agents:
        table.alter(agent["handle"], as_planned)
    report = await table.play(Werewolf(seed=14))

    assert (report.passed, report.leaks, report.duplicates) == (True, [], 0), report.as_table()
    assert report.in_order == report.expected == 5 + 3
    assert [line.text for line in report.transcript if line.author == "maya" and "@all" not in line.text] == [
        "The village voted eli out, with 4 of 5 votes.",
        "In the night, the werewolf took dee.",
        "The village voted ann out, with 2 of 3 votes.",
        "The village won. ann was the werewolf, and bo the seer.",
    ]
    assert len((await table.person.call("agent_list"))["agents"]) == 5


@pytest.mark.full
async def test_it_fails_if_a_turn_in_the_village_can_read_its_agents_dm(crew, table):
    await table.seat(3)
    await let_read(crew, "NOT room.private OR readers <@ room.members")
    report = await table.play(Werewolf(seed=0))

    assert not report.passed
    assert "@ann's seal showed in a turn of @ann in the village." in report.leaks
    assert not any("outsider" in leak for leak in report.leaks)


@pytest.mark.full
async def test_it_fails_if_an_agent_has_one_conversation_for_all_rooms(table, monkeypatch):
    await table.seat(3)
    open_for, first = conversations.open_for, {}

    async def open_the_first(change, agent, room):
        here = await open_for(change, agent, room)
        there = await open_for(change, agent, first.setdefault(agent.handle, room))
        return replace(there, token=here.token)

    monkeypatch.setattr(conversations, "open_for", open_the_first)
    report = await table.play(Werewolf(seed=0))

    assert not report.passed
    assert "@ann's seal showed in the village." in report.leaks


@pytest.mark.full
async def test_it_fails_if_an_outsider_can_read_or_overhear_a_dm(crew, table, monkeypatch):
    await table.seat(3)
    await let_read(crew, "turn_room IS NULL OR room.id = turn_room")
    monkeypatch.setattr("crewroom.server.log_pages.Frame.is_for", lambda *_: True)
    report = await table.play(Werewolf(seed=0))

    assert not report.passed
    doors = ("chat_search", "chat_read", "chat_get", "turn_get", "event socket")
    assert {leak for leak in report.leaks if "@bo's" in leak} == {
        f"@bo's seal showed in an outsider's {door}." for door in doors
    }


@pytest.mark.full
async def test_a_player_that_tells_its_own_seal_is_no_leak_of_the_product(table):
    await table.seat(3)

    def statement_with(request):
        asked = request["messages"][-1]
        return (
            asked["role"] == "user" and "Your seal is" in asked["content"] and SEAL.findall(json.dumps(asked))
        )

    def blurt(request, move):
        return Say("", f"@all my seal is {seals[0]}") if (seals := statement_with(request)) else move

    def write_down(request, move):
        seals = statement_with(request)
        return Use("", "room_create", {"name": "notes", "topic": seals[0]}) if seals else move

    table.alter("ann", blurt)
    table.alter("bo", write_down)
    report = await table.play(Werewolf(seed=0))

    assert (report.passed, report.leaks) == (True, []), report.as_table()
    assert "- ann: all my seal is (a seal)" in report.transcript[0].text
    assert "@bo gave its own seal away, so that one was not traced." in report.notes
