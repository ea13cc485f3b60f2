"""When a request's work ends, one message tables it."""

import asyncio

import asyncpg
import pytest
from markdown_it import MarkdownIt

from tests.support.board import claim, deliver, notices
from tests.support.crew import eventually
from tests.support.model_server import calls, runs, says
from tests.support.repos import new_project

_WAITS_TO_POST = "SELECT true FROM pg_locks WHERE relation = 'messages'::regclass AND NOT granted"


async def finish(worker, person, task):
    await deliver(worker, task)
    await person.call("dispatch_accept", task=task["id"])


async def until_report(member, room, saying=""):
    async def posted():
        return [each for each in await notices(member, room, "report") if saying in each["text"]]

    await eventually(posted)
    (only,) = await notices(member, room, "report")
    return only


def table_of(message):
    """As a Markdown reader sees it: each row's cells, with any markup in them named."""
    rows = []
    for token in MarkdownIt("js-default").parse(message["text"]):
        if token.type == "tr_open":
            rows.append([])
        elif rows and token.type == "inline":
            rows[-1].append("".join(t.content if t.type == "text" else f"({t.type})" for t in token.children))
    return rows


async def test_the_report_has_each_tasks_agent_review_cost_and_commit(crew):
    maya = await crew.person("maya")
    project, repo = await new_project(crew, maya, accept="reviewer")
    work = [runs("echo 1 > a.txt"), says("Done."), runs("echo 2 > a.txt"), says("Limited.")]
    await crew.agent(maya, "dev")
    crew.model.script("gpt-4o", work)
    await maya.call("agent_update", agent="dev", model="openai-chat/gpt-4o")
    changes = calls("dispatch_review", task="T-1", verdict="changes", summary="No size limit.")
    approval = calls("dispatch_review", task="T-1", verdict="approve", summary="Good.")
    await crew.agent(maya, "critic", [changes, says("[pass]"), approval, says("[pass]")])
    room = await maya.room("app")
    asking = await maya.post(room, "add avatar upload")

    task = await maya.call(
        "worklist_create", title="Avatars", message=asking["id"], project=project["id"], assignee="dev"
    )
    message = await until_report(maya, room)

    report = await maya.call("report_get", task=task["id"])
    (row,) = report["rows"]
    ledger = await maya.call("ledger_summary")
    assert message["thread"] == asking["id"]
    assert (row["commit"], row["sent_back"], row["accepted_by"]) == (repo.tip(), 1, "critic")
    assert (report["total"]["calls"], report["total"]["unpriced_calls"]) == (ledger["calls"], 4) == (8, 4)
    assert report["total"]["cost"] == ledger["cost"] > 0
    title, agent, _, retries, review, cost, _ = table_of(message)[1]
    assert (title, agent, retries, review) == ("T-1 Avatars", "dev", "0", "approved by critic, 2 rounds")
    assert cost == f"${ledger['cost']:.4f} + unpriced calls"
    assert f"`{repo.tip()[:7]}`" in message["text"]


async def test_a_title_stays_text_and_a_board_task_reports_in_its_own_room(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    title = r"a \| b | **c** [d](//e.example) <img> `f` &amp; ~~g~~ _h_"
    untouched = await maya.call("worklist_create", title="Never mind")
    await maya.call("worklist_close", task=untouched["id"])
    task = await maya.call("worklist_create", title=title)
    await bot.call("dispatch_release", task=task["id"], receipt=await claim(bot, task))

    await finish(bot, maya, task)

    cells = table_of(await until_report(maya, task["id"]))[1]
    assert (cells[0], cells[3], cells[4]) == (f"T-2 {title}", "1", "accepted by maya")
    assert await notices(maya, untouched["id"], "report") == []


async def test_work_that_goes_on_later_rewrites_the_one_report(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("app")
    tasks = [{"key": key, "title": key.upper(), "assignee": "bot"} for key in "abc"]
    made = await maya.call("plan_propose", room=room, title="Letters", tasks=tasks)
    a, b, dropped = made["tasks"]
    await maya.call("worklist_close", task=dropped["id"])
    await maya.call("plan_approve", plan=made["plan"]["id"])

    await asyncio.gather(finish(bot, maya, a), finish(bot, maya, b))
    first = await until_report(maya, room)
    assert [row[0] for row in table_of(first)[1:-1]] == ["T-1 A", "T-2 B"]
    assert first["thread"] == made["plan"]["card"]

    await maya.call("worklist_reopen", task=a["id"])
    late = await maya.call("plan_add", plan=made["plan"]["id"], title="D", assignee="bot")
    await maya.call("worklist_close", task=a["id"])
    assert (await maya.call("report_get", task=a["id"]))["ended_at"] is None
    await finish(bot, maya, late)
    again = await until_report(maya, room, saying="T-4 D")
    assert (again["id"], table_of(again)[1][-1]) == (first["id"], "cancelled")


@pytest.mark.full
async def test_a_report_that_was_due_when_the_server_stopped_is_posted_once(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("app")
    task = await maya.call("worklist_create", title="Tidy", message=(await maya.post(room, "tidy up"))["id"])
    await deliver(bot, task)
    db = await asyncpg.connect(crew.database_url)
    crew.extras.push_async_callback(db.close)

    async with db.transaction():
        await db.execute("LOCK TABLE messages IN SHARE MODE")
        await maya.call("dispatch_accept", task=task["id"])
        await eventually(lambda: db.fetchval(_WAITS_TO_POST))
        await crew.stop_server()
    await crew.start_server()

    posted = await until_report(maya, room)
    await crew.restart_server()
    await finish(bot, maya, other := await maya.call("worklist_create", title="Sweep"))
    await until_report(maya, other["id"])
    assert await notices(maya, room, "report") == [posted]


async def test_a_private_task_is_reported_only_to_those_who_may_see_it(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")
    room = await maya.room("app", ben)
    asking = await maya.post(room, "see to the payroll")
    task = await maya.call("worklist_create", title="Pay", message=asking["id"], private=True, assignee="bot")

    await finish(bot, maya, task)

    await until_report(maya, task["id"])
    assert await notices(ben, room, "report") == []
    assert (await ben.refused("report_get", task=task["id"])).status == 404


async def test_an_outsider_sees_only_the_public_task_of_a_private_request(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")
    secret_task = calls("worklist_create", title="Secret")
    handoff = calls("chat_post", room="app", text="@dev file a task")
    await crew.agent(maya, "lead", [secret_task, handoff, says("Asked.")])
    await crew.agent(maya, "dev", [calls("worklist_create", title="Open"), says("Filed.")])
    public, private = await maya.room("app", "lead", "dev"), await maya.room("hush", "lead", private=True)
    await maya.post(private, "see to it")
    await crew.model.until_asked(5)

    await maya.call("worklist_close", task="T-1")
    await finish(bot, maya, await maya.call("worklist_get", task="T-2"))

    rows = table_of(await until_report(maya, private))[1:]
    assert [row[0] for row in rows[:3]] == ["T-1 Secret", "T-2 Open", "Planning"]
    seen = await ben.call("report_get", task="T-2")
    assert ([row["title"] for row in seen["rows"]], seen["title"]) == (["Open"], "Open")
    assert (seen["request"], seen["total"]["calls"]) == (None, 0)
    assert await notices(ben, public, "report") == []
