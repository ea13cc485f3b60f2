"""A task that is near due or stalled earns one nudge."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.board import claim, notices, record_of, until_task
from tests.support.clock import let_pass
from tests.support.crew import eventually
from tests.support.model_server import says


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).date().isoformat()


async def hours_later(person, hours):
    """Returns once each task that was due for a look has had it."""
    crew = person.crew
    for table, column in (("tasks", "moved_at"), ("task_history", "created_at"), ("messages", "created_at")):
        await crew.turn_back_clock(person, table, column, hours)
    workspace = (await person.call("session_get"))["workspace"]["id"]
    async with crew.node.change(workspace) as change:
        await change.db.execute("UPDATE duties SET due_at = due_at - make_interval(hours => $1)", hours)
    # Long enough for an agent whose turn has shown no sign of life to take up another.
    await let_pass(person, seconds=11)

    async def all_were_looked_at():
        async with crew.node.change(workspace) as change:
            return not await change.db.fetch(
                "SELECT FROM duties WHERE kind = 'nudge' AND (due_at <= now() OR held_until IS NOT NULL)"
            )

    await eventually(all_were_looked_at)


async def nudges(person):
    items = (await person.call("inbox_list"))["items"]
    return [(item["values"]["title"], item["code"]) for item in items if item["kind"] == "task_nudge"]


async def causes(person, task):
    history = (await record_of(person, task))["history"]
    return [entry["details"]["cause"] for entry in history if entry["kind"] == "nudged"]


async def test_a_task_that_is_near_due_nudges_whoever_can_move_it_once(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")

    async def create(title, due=None, **more):
        return await maya.call("worklist_create", title=title, due=due or in_days(1), **more)

    bens, bots = await create("Ben's", assignee="ben"), await create("Bot's", assignee="bot")
    await create("Long overdue", "0001-01-01")
    held = await create("Held", assignee="bot")
    await bot.call("dispatch_ask", task=held["id"], receipt=await claim(bot, held), question="Which?")
    closed = await create("Closed", assignee="ben")
    await maya.call("worklist_close", task=closed["id"])
    spared = [
        *(held, closed, await create("Far off", "9999-12-31", assignee="ben")),
        await create("Draft", assignee="ben", draft=True),
        await create("Blocked", assignee="ben", depends_on=[bens["id"]]),
    ]
    assert await nudges(ben) == []

    await hours_later(maya, 2)
    assert await nudges(ben) == [("Ben's", "due")]
    assert await nudges(maya) == [("Long overdue", "due"), ("Bot's", "due")]
    assert len(await notices(bot, bots["id"], "task_nudge")) == 1

    await ben.call("inbox_dismiss", items=[(await ben.call("inbox_list"))["items"][0]["id"]])
    await maya.call("worklist_update", task=bens["id"], priority=9)
    await hours_later(maya, 30)
    assert (await nudges(ben), await causes(maya, bens)) == ([], ["due"])

    await maya.call("worklist_update", task=bens["id"], due=in_days(0))
    await hours_later(maya, 2)
    assert await nudges(ben) == [("Ben's", "due")]
    await maya.call("worklist_update", task=bens["id"], assignee="maya")
    await hours_later(maya, 2)
    assert (await nudges(ben), await causes(maya, bens)) == ([], ["due", "due"])
    await hours_later(maya, 23)
    assert ("Ben's", "due") in await nudges(maya)
    assert [await causes(maya, task) for task in spared] == [[]] * len(spared)


async def test_work_that_stalls_nudges_again_only_after_it_has_moved(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    task = await maya.call("worklist_create", title="Started", assignee="ben")
    await maya.call("worklist_create", title="For later", assignee="ben")
    await claim(ben, task)

    await hours_later(maya, 71)
    assert await nudges(ben) == []
    await hours_later(maya, 2)
    assert (await nudges(ben), await nudges(maya)) == ([("Started", "stalled")], [])
    await hours_later(maya, 200)
    assert await causes(maya, task) == ["stalled"]

    await ben.post(task["id"], "Still on it.")
    assert await nudges(ben) == []
    await hours_later(maya, 73)
    assert await nudges(ben) == [("Started", "stalled")]


@pytest.mark.full
async def test_an_agent_is_woken_once_and_its_answer_is_no_delivery(crew):
    maya, first_is_done = await crew.person("maya"), asyncio.Event()
    script = [says("First done.").pausing_until(first_is_done), says("At risk."), says("Second done.")]
    await crew.agent(maya, "scout", script, max_concurrent_tasks=1)
    first = await maya.call("worklist_create", title="First", assignee="scout", due=in_days(0))
    await crew.model.until_asked(1)
    second = await maya.call("worklist_create", title="Second", assignee="scout", due=in_days(0))
    await until_task(maya, second, waits="at_capacity")

    await hours_later(maya, 2)

    async def answered():
        (notice,) = await notices(maya, second["id"], "task_nudge")
        return [each["state"] for each in await maya.receipts(notice)] == ["answered"]

    await eventually(answered)
    task = await until_task(maya, second, state="open", waits="at_capacity")
    assert [turn["request"] for turn in (await record_of(maya, task))["turns"]] == [task["request"]]
    assert "its one reminder" in str(crew.model.requests[1].body)
    assert (await causes(maya, first), await nudges(maya)) == ([], [])

    await maya.call("worklist_update", task=second["id"], due=in_days(1))
    await hours_later(maya, 25)
    assert await nudges(maya) == [("Second", "due")]
    assert len(crew.model.requests) == 2

    first_is_done.set()
    await until_task(maya, second, state="delivered")
    assert [each["answer"] for each in (await record_of(maya, second))["deliveries"]] == ["Second done."]
    assert await nudges(maya) == []
