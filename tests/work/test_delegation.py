"""An outside assistant hands work to the crew, and is told that it has finished only when it has."""

import asyncio
import json
import re

import pytest

from crewroom.work.delegation.waits import MOST_WAITS
from tests.support.assistants import Assistant, connect, sdk_session
from tests.support.board import deliver, until_task
from tests.support.crew import Crew, eventually
from tests.support.model_server import calls, fails, runs, says
from tests.support.repos import new_project
from tests.support.triage import picks, room_with_triage


def said(progress):
    return [(reply["author"], reply["text"]) for reply in progress["answer"]["replies"]]


def only_need(progress, kind):
    assert (progress["finished"], progress["status"], "answer" in progress) == (False, "needs_input", False)
    (need,) = progress["needs"]
    assert need["kind"] == kind, need
    return need


def seen_in(progress):
    return json.loads(re.search(r"\{.*\}", progress["next"])[0])["seen"]


async def test_the_answer_comes_whole_after_progress_a_dropped_wait_and_a_restart(crew):
    maya = await crew.person("maya")
    go_on = asyncio.Event()
    await crew.agent(maya, "scout", [says("@forge how many?")])
    await crew.agent(maya, "forge", [says("There are 12.").pausing_until(go_on)])
    await maya.room("dev", "scout", "forge")
    helper = await connect(maya)

    request = await helper.ask("count the tables", room="dev", agent="scout")
    await crew.model.until_asked(model="forge")
    early = await helper.wait(request, timeout_seconds=0)
    assert (early["finished"], early["status"], "answer" in early) == (False, "working", False)
    assert early["next"].startswith("NOT FINISHED") and "how many" not in json.dumps(early)

    for modern in (False, True):
        async with sdk_session(f"{crew.url}/mcp", helper.headers, modern) as session:
            news = asyncio.Queue()

            async def hear(_progress, _total, message, news=news):
                news.put_nowait(message)

            call = session.call_tool("crew_wait", {"request": request}, progress_callback=hear)
            waiting = asyncio.create_task(call)
            assert await news.get() == "@forge is working."
            waiting.cancel()

    waiting = asyncio.create_task(helper.wait(request))
    go_on.set()
    done = await waiting
    assert (done["finished"], done["status"]) == (True, "done")
    assert said(done) == [("scout", "@forge how many?"), ("forge", "There are 12.")]

    await crew.restart_server()
    (found,) = (await helper.call("crew_status"))["requests"]
    assert (found["request"], found["asked"], found["finished"]) == (request, "@scout count the tables", True)
    assert await helper.wait(request) == done
    asking = (await maya.read("dev"))[0]
    assert (asking["author"], asking["via"]) == ("maya", "Helper")
    assert 'from="maya" via="Helper"' in crew.model.requests[0].last
    assert (await maya.call("room_get", room="dev"))["unread"] == 3


async def test_only_a_normal_call_of_its_own_request_is_allowed_and_only_with_leave(crew):
    maya = await crew.person("maya")
    script = [runs("touch a"), runs("touch b", unsandboxed=True), runs("touch c"), says("Done.")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    helper, other = await connect(maya), await connect(maya, "Other", may_approve=True)
    request = await helper.ask("tidy up")

    async def allow(assistant, need):
        return await assistant.refused("crew_respond", request=request, action="allow", need=need["id"])

    need = only_need(first := await helper.wait(request), "approval")
    assert (need["risk"], need["actions"]) == ("normal", ["deny"])
    assert (await allow(helper, need), await allow(other, need)) == ("may_not_approve", "not_yours")
    await maya.call("connection_update", connection=helper.connection, may_approve=True)
    assert only_need(await helper.wait(request), "approval")["actions"] == ["allow", "deny"]
    assert await helper.refused("crew_respond", request=request, action="always") == "bad_input"
    assert await helper.refused("crew_respond", request=request, action="allow") == "which_need"
    waiting = asyncio.create_task(helper.wait(request, seen=seen_in(first)))
    await helper.call("crew_respond", request=request, action="allow", need=need["id"])

    dangerous = only_need(await waiting, "approval")
    assert (dangerous["risk"], dangerous["actions"]) == ("dangerous", ["deny"])
    assert await allow(helper, need) == "not_waiting"
    for anyone in (helper, Assistant(crew, maya.token)):
        assert await allow(anyone, dangerous) == "needs_a_person"
    sam = await connect(await crew.person("sam"), may_approve=True)
    assert await sam.refused("crew_respond", request=request, action="deny") == "no_such_request"
    await helper.call("crew_respond", request=request, action="deny", text="Stay inside.")
    assert "Stay inside." in (await crew.model.until_asked(3)).last

    only_need(await helper.wait(request), "approval")
    await helper.call("crew_respond", request=request, action="cancel")
    stopped = await helper.wait(request)
    assert (stopped["status"], stopped["answer"]["problems"]) == ("cancelled", ["@scout: Stopped by @maya."])
    assert (await maya.call("rule_list"))["rules"] == []


@pytest.mark.full
async def test_planned_work_finishes_when_its_last_task_has_closed(crew):
    maya = await crew.person("maya")
    parts = [
        {"key": "a", "title": "Draft", "assignee": "forge"},
        {"key": "b", "title": "Polish", "assignee": "forge", "depends_on": ["a"]},
    ]
    later = calls("worklist_create", title="For later")
    await crew.agent(
        maya, "scout", [calls("plan_propose", title="Notes", tasks=parts) + later, says("Planned.")]
    )
    asks = calls("dispatch_ask", task="T-1", question="Which tone?")
    await crew.agent(maya, "forge", [asks, says("[pass]"), says("Drafted."), says("Polished.")])
    helper = await connect(maya, may_approve=True)
    request = await helper.ask("write the notes", agent="scout")
    await crew.model.until_asked(2)

    assert only_need(now := await helper.wait(request), "plan")["actions"] == []
    (plan,) = (await maya.call("plan_list"))["plans"]
    await maya.call("plan_approve", plan=plan["id"])
    assert (
        only_need(now := await helper.wait(request, seen=seen_in(now)), "question")["detail"] == "Which tone?"
    )

    async def at_rest():
        return "@forge is working." not in (await helper.wait(request))["activity"]

    await eventually(at_rest)
    await helper.call("crew_respond", request=request, action="answer", text="Plain.")
    for task, delivered in [("T-1", "Drafted."), ("T-2", "Polished.")]:
        assert only_need(await helper.wait(request), "delivery")["detail"] == delivered
        await maya.call("dispatch_accept", task=task)

    done = await helper.wait(request)
    assert (done["status"], said(done)) == ("done", [("scout", "Planned.")])
    assert [(each["title"], each["state"], each.get("delivery")) for each in done["answer"]["tasks"]] == [
        ("Draft", "closed", "Drafted."),
        ("Polish", "closed", "Polished."),
        ("For later", "open", None),
    ]
    assert "Report: Notes" in done["answer"]["report"]


async def test_an_external_agent_is_waited_for_and_a_revoked_connection_is_not(crew):
    maya = await crew.person("maya")
    helper = await connect(maya)
    assert await helper.refused("crew_ask", text="hello") == "no_agents"
    bot = await crew.external(maya, "bot")
    quiet = await maya.room("quiet")
    assert await helper.refused("crew_ask", text="hello", room="quiet") == "nobody_woke"
    assert await helper.refused("crew_ask", text="x" * 64_000, room="quiet", agent="bot") == "too_large"
    assert await maya.read(quiet) == []

    request = await helper.ask("```\nls\n```", room="quiet", agent="bot")
    assert "offline" in only_need(await helper.wait(request), "blocked")["text"]
    assert await bot.lines(quiet) == [("maya", "@bot\n\n```\nls\n```")]
    await bot.post(quiet, "Two files.")
    assert said(await helper.wait(request)) == [("bot", "Two files.")]

    second = await helper.ask("Which?", follow_up=request)
    await bot.call("request_pass", message=(await bot.read(quiet))[-1]["id"])
    assert ((passed := await helper.wait(second))["status"], said(passed)) == ("unanswered", [])

    third = await helper.ask("Well?", follow_up=request)
    async with sdk_session(f"{crew.url}/mcp", helper.headers) as session:

        async def revoke(*_progress):
            await maya.send("connection_revoke", connection=helper.connection)

        arguments = {"request": third, "seen": seen_in(await helper.wait(third))}
        cut = await session.call_tool("crew_wait", arguments, progress_callback=revoke)
    assert cut.structured_content["reason"] == "signed_out"
    assert (await maya.call("crew_status", request=third))["requests"][0]["status"] == "needs_input"


@pytest.mark.full
async def test_a_change_to_a_project_has_finished_when_it_has_landed(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya, review=False)
    script = [
        runs("echo red > colour"),
        says("Red."),
        says("A shop."),
        runs("echo blue > colour"),
        says("Blue."),
    ]
    await crew.agent(maya, "scout", script, autonomy="full")
    helper = await connect(maya)

    first = await helper.ask("make it red", project="shop")
    only_need(await helper.wait(first), "delivery")
    aside = await helper.wait(await helper.ask("what is this?", project="shop"))
    assert (aside["status"], said(aside), "tasks" in aside["answer"]) == (
        "done",
        [("scout", "A shop.")],
        False,
    )
    budget = await maya.call("request_budget", request=first, turns=1)
    second = await helper.ask("no, blue", project="shop")
    assert only_need(await helper.wait(second), "delivery")["detail"] == "Blue."
    assert (await maya.call("request_get", request=first))["max_turns"] == budget["max_turns"]
    await maya.call("dispatch_accept", task="T-1")

    for request in (second, first):
        (task,) = (await helper.wait(request))["answer"]["tasks"]
        assert (
            repo.read("colour") == "blue\n" and task["commit"] == repo.refs("refs/heads/")["refs/heads/main"]
        )
    assert [room["private"] for room in (await maya.call("room_list"))["rooms"] if room["project"]] == [True]


@pytest.mark.full
async def test_triage_failure_a_pause_and_a_sleeping_computer_each_read_as_what_they_are(crew):
    maya = await crew.person("maya")
    decide = asyncio.Event()
    await room_with_triage(crew, maya, [picks(why="Small talk.").pausing_until(decide)])
    helper = await connect(maya)

    request = await helper.ask("lunch?", room="dev")
    assert (await helper.wait(request, timeout_seconds=0))["status"] == "working"
    decide.set()
    nobody = await helper.wait(request)
    assert (nobody["status"], nobody["answer"]["problems"]) == (
        "unanswered",
        ["Nobody was woken. Small talk."],
    )

    crew.model.script("scout", [fails(401, "Bad key."), says("@forge over to you")])
    assert (await helper.wait(await helper.ask("try", agent="scout")))["status"] == "failed"

    await maya.call("budget_default", turns=1)
    request = await helper.ask("again", agent="scout", room="dev")
    assert only_need(await helper.wait(request), "paused")["actions"] == []
    await crew.stop_computer()
    await crew.until_computer(online=False)
    await maya.call("request_continue", request=request)
    assert "asleep" in only_need(await helper.wait(request), "blocked")["text"]
    await helper.call("crew_respond", request=request, action="cancel")
    assert (await helper.wait(request))["status"] == "cancelled"


@pytest.mark.full
async def test_a_follow_up_that_joins_a_turn_waits_for_what_that_turn_hands_on(crew):
    maya = await crew.person("maya")
    go_on, forge_may = asyncio.Event(), asyncio.Event()
    script = [says("Ten.").pausing_until(go_on), says("@forge check the views")]
    await crew.agent(maya, "scout", script)
    await crew.agent(maya, "forge", [says("x" * 63_990).pausing_until(forge_may)])
    await maya.room("dev", "scout", "forge")
    helper = await connect(maya)

    first = await helper.ask("count tables", room="dev", agent="scout")
    await crew.model.until_asked()
    second = await helper.ask("and views", follow_up=first)
    go_on.set()
    await crew.model.until_asked(model="forge")
    assert not (await helper.wait(second, timeout_seconds=0))["finished"]
    forge_may.set()

    answer = (await helper.wait(second))["answer"]
    assert answer["shortened"] and answer["replies"][0]["text"] == "@forge check the views"
    assert 63_900 < sum(len(reply["text"]) for reply in answer["replies"]) <= 64_000


@pytest.mark.full
async def test_a_task_that_the_agent_takes_from_the_board_is_waited_for(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", _claims_then_works)
    task = await maya.call("worklist_create", title="Old chore")
    helper = await connect(maya)

    request = await helper.ask("do T-1")
    only_need(await helper.wait(request), "delivery")
    await until_task(maya, task, stage="ready")
    await maya.call("dispatch_accept", task=task["id"])
    assert (await helper.wait(request))["answer"]["tasks"][0]["delivery"] == "Done."


@pytest.mark.full
async def test_work_behind_someone_elses_unaccepted_task_is_not_called_working(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    earlier = await maya.call("worklist_create", title="Schema", assignee="bot")
    await deliver(bot, earlier)
    await until_task(maya, earlier, stage="ready")
    after = calls("worklist_create", title="Queries", assignee="scout", depends_on=["T-1"])
    await crew.agent(maya, "scout", [after, says("Queued."), says("Written.")])
    helper = await connect(maya)

    request = await helper.ask("write the queries", agent="scout")
    now = await helper.wait(request)
    assert "waits for a person" in only_need(now, "blocked")["text"]
    await crew.model.until_asked(2)
    await maya.call("dispatch_accept", task="T-1")
    only_need(await helper.wait(request, seen=seen_in(now)), "delivery")


@pytest.mark.full
async def test_a_task_for_an_external_agent_that_is_offline_is_not_called_working(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "scout", [calls("worklist_create", title="Chore", assignee="bot"), says("Given.")])
    helper = await connect(maya)

    request = await helper.ask("hand it on", agent="scout")
    assert "offline" in only_need(await helper.wait(request), "blocked")["text"]

    async def is_working():
        return (await helper.wait(request, timeout_seconds=0))["status"] == "working"

    async with bot.socket():
        await eventually(is_working)


def _claims_then_works(asked):
    return calls("dispatch_claim", task="T-1") if "do T-1" in asked.last else says("Done.")


@pytest.mark.full
async def test_an_agents_own_token_delegates_too_and_allows_nothing(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("touch a"), says("Left it.")], autonomy="manual")
    boss = Assistant(crew, (await crew.external(maya, "boss")).token)
    await maya.room("dev", "scout", "boss")

    request = await boss.ask("tidy up", room="dev")
    need = only_need(await boss.wait(request), "approval")
    assert (
        await boss.refused("crew_respond", request=request, action="allow", need=need["id"]) == "people_only"
    )
    await boss.call("crew_respond", request=request, action="deny")
    assert said(await boss.wait(request)) == [("scout", "Left it.")]


@pytest.mark.full
@pytest.mark.parametrize("modern", [False, True])
async def test_many_waits_hold_no_database_connection_and_dropped_ones_make_room(crew, modern):
    maya = await crew.person("maya")
    await crew.external(maya, "bot")
    helper = await connect(maya)
    request = await helper.ask("hello")
    arguments = {"request": request, "seen": seen_in(await helper.wait(request)), "timeout_seconds": 300}

    async with sdk_session(f"{crew.url}/mcp", helper.headers, modern) as session:
        heard = [asyncio.Event() for _ in range(MOST_WAITS)]

        async def wait(event):
            async def hear(*_progress):
                event.set()

            await session.call_tool("crew_wait", arguments, progress_callback=hear)

        waits = [asyncio.create_task(wait(event)) for event in heard]
        await asyncio.gather(*(event.wait() for event in heard))
        assert await helper.refused("crew_wait", request=request) == "too_many_waits"
        assert (await maya.call("room_list"))["rooms"]
        for each in waits:
            each.cancel()

    async def has_room():
        return (await maya.send("crew_wait", request=request)).status_code == 200

    await eventually(has_room, patience=20)


@pytest.mark.full
async def test_a_wait_on_another_node_hears_of_the_answer(crew, tmp_path):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    helper = await connect(maya)
    request = await helper.ask("hello")
    arguments = {"request": request, "seen": seen_in(await helper.wait(request))}
    dm, answered = await maya.direct("bot"), asyncio.Event()

    async def answer(*_progress):
        if not answered.is_set():
            answered.set()
            await bot.read(dm)
            await bot.post(dm, "Hi.")

    async with (
        Crew.running(crew.database_url, tmp_path / "other") as other,
        sdk_session(f"{other.url}/mcp", helper.headers) as session,
    ):
        result = await session.call_tool("crew_wait", arguments, progress_callback=answer)
    assert said(result.structured_content) == [("bot", "Hi.")]


@pytest.mark.full
async def test_a_plan_that_a_person_trims_sends_by_hand_or_rejects_still_finishes(crew):
    maya = await crew.person("maya")
    forge = await crew.external(maya, "forge")
    parts = [{"key": key, "title": key, "assignee": "forge"} for key in "ab"]
    await crew.agent(maya, "scout", [calls("plan_propose", title="Notes", tasks=parts), says("Planned.")] * 2)
    helper = await connect(maya)

    first = await helper.ask("plan it", agent="scout")
    only_need(await helper.wait(first), "plan")
    await maya.call("worklist_close", task="T-2")
    await deliver(forge, await maya.call("dispatch_send", task="T-1"))
    await maya.call("dispatch_accept", task="T-1")
    done = await helper.wait(first)
    assert (done["status"], [task["task"] for task in done["answer"]["tasks"]]) == ("done", ["T-1"])

    second = await helper.ask("plan more", agent="scout")
    only_need(await helper.wait(second), "plan")
    await maya.call("plan_reject", plan=(await maya.call("plan_list"))["plans"][0]["id"], reason="Later.")
    refused = await helper.wait(second)
    assert refused["status"] == "incomplete"
    assert refused["answer"]["problems"] == ["The plan was rejected: Notes. Later."]


@pytest.mark.full
async def test_a_server_that_stops_tells_its_waiters_to_call_again(crew):
    maya = await crew.person("maya")
    await crew.external(maya, "bot")
    helper = await connect(maya)
    request = await helper.ask("hello")
    arguments = {"request": request, "seen": seen_in(await helper.wait(request))}
    waits = asyncio.Event()

    async def hear(*_progress):
        waits.set()

    async with sdk_session(f"{crew.url}/mcp", helper.headers) as session:
        await session.list_tools()
        waiting = asyncio.create_task(session.call_tool("crew_wait", arguments, progress_callback=hear))
        await waits.wait()
        await crew.restart_server()
        assert (await waiting).structured_content["next"].startswith("NOT FINISHED")
