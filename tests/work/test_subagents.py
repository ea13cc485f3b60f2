"""Subagents, from spawning to the result, with the real daemon, gateway and sandbox."""

import asyncio
import json
import sys
from collections import Counter

import pytest

from tests.support.crew import eventually
from tests.support.model_server import Reply, calls, fails, runs, says
from tests.support.repos import CHECK, new_project
from tests.support.subagents import WAIT, by_title, held_until, part_of, provider, spawns
from tests.support.vendor_engines import MODELS, vendor_environment

needs_the_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")


async def subagents(member, room):
    return {each["title"]: each for each in (await member.call("subagent_list", room=room))["subagents"]}


async def until_states(member, room, **states):
    async def reached():
        found = await subagents(member, room)
        return all(found.get(title, {}).get("state") == state for title, state in states.items()) and found

    return await eventually(reached)


async def outputs(member, turn, tool):
    steps = (await member.call("turn_get", turn=turn))["steps"]
    return [step["output"] for step in steps if step["tool"].endswith(tool)]


async def with_scout(crew, script, **agent):
    """Maya, and her DM with an agent whose subagents get the model `small`."""
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", script, **agent)
    await maya.call("subagent_configure", models=["openai-chat/small"])
    return maya, await maya.direct("scout")


@pytest.mark.full
async def test_eight_subagents_fill_two_providers_limits_and_one_that_fails_is_continued(crew):
    maya = await crew.person("maya")
    limits = {"two": 2, "three": 3}
    for name, limit in limits.items():
        await provider(crew, maya, name, max_concurrency=limit)
    await maya.call("subagent_configure", models=["two/two", "three/three"])
    under_way, peak, go_on = Counter(), Counter(), asyncio.Event()

    async def work(request):
        under_way[request.model] += 1
        peak[request.model] = max(peak[request.model], under_way[request.model])
        await go_on.wait()
        under_way[request.model] -= 1
        part = part_of(request)
        if part != "part 7" or "Try once more." in request.last:
            return says(f"Found it in {part}.")
        return runs("echo remembered-$((6 * 7))") if len(request.heard) == 1 else fails(400, "It broke.")

    def continue_or_wait(request):
        taken = json.loads(request.last)
        if failed := [each["name"] for each in taken["results"] if each["failure"]]:
            return calls("subagent_continue", subagent=failed[0], text="Try once more.") + WAIT
        pytest.fail(f"Nothing failed: {taken}")

    for name in limits:
        crew.model.script(name, work)
    spawning = sum((spawns(f"part {number}") for number in range(8)), Reply())
    await crew.agent(maya, "scout", [spawning, WAIT, continue_or_wait, says("All eight are in.")])
    # The parent holds the computer's only place throughout.
    await maya.call("computer_update", computer="built-in", max_turns=1)
    room = await maya.direct("scout")

    asked = await maya.post(room, "Look into it", parallel=True)

    async def all_eight_ask():
        loads = (await maya.call("provider_load"))["loads"]
        return sum(each["running"] + each["waiting"] for each in loads) == 8 and under_way == limits

    await eventually(all_eight_ask)
    assert (await maya.call("worklist_list"))["tasks"] == []
    go_on.set()
    (receipt,) = await maya.until_ended(asked)

    assert peak == limits
    assert receipt["state"] == "answered"
    assert await maya.lines(room) == [("maya", "Look into it"), ("scout", "All eight are in.")]
    assert "work in parallel" in crew.model.requests_to("scout")[0].last
    waits = [json.loads(each) for each in await outputs(maya, receipt["turn"], "subagent_wait")]
    results = [result for each in waits for result in each["results"]]
    (failure,) = [each["failure"] for each in results if each["failure"]]
    assert (failure["kind"], failure["phase"]) == ("model_error", "model")
    assert "It broke" in failure["message"] and "subagent_continue" in failure["next"]
    found = sorted(each["text"] for each in results if each["state"] == "done")
    assert found == [f"Found it in part {number}." for number in range(8)]
    (continued,) = [each for each in crew.model.requests if each.model in limits and "once more" in each.last]
    assert "remembered-42" in continued.text
    assert not continued.offers("subagent_spawn") and not continued.offers("chat_post")
    (request,) = (await maya.call("request_list", room=room))["requests"]
    assert request["turns_used"] == 10
    assert (await maya.call("inbox_list"))["items"] == []
    forks = (await maya.call("graph_get", room=room))["forks"]
    assert [fork["join_turn"] for fork in forks] == [receipt["turn"]] * 9


@needs_the_sandbox
async def test_subagents_share_their_parents_worktree_within_their_roles_and_files(crew):
    owner_began, other_tried = asyncio.Event(), asyncio.Event()

    def begin(_request):
        owner_began.set()
        return held_until(other_tried, calls("fs_write", path="tax.sh", content="rate=1\n"))(_request)

    def give_up(_request):
        other_tried.set()
        return says("It is not mine.")

    script = [
        spawns("tax", role="implementer", files=["tax.sh"], check="grep rate=2 tax.sh")
        + spawns("twin", role="implementer", files=["TAX.sh"])
        + spawns("other", role="implementer")
        + spawns("verify", role="verifier", depends_on=["T-2"]),
        calls("subagent_wait", subagents=["T-2"]) + calls("subagent_wait", subagents=["T-4"]),
        calls("subagent_continue", subagent="T-2") + calls("subagent_continue", subagent="T-4") + WAIT,
        says("Tax is in."),
    ]
    maya, _ = await with_scout(crew, script)
    _, repo = await new_project(crew, maya, review=False)
    small = by_title(
        tax=[begin, says("Done."), runs("echo rate=2 >tax.sh"), says("The rate is 2.")],
        other=[held_until(owner_began, calls("fs_write", path="tax.sh", content="")), give_up],
        verify=[
            runs(f"cat tax.sh; {CHECK}; touch mine") + runs("touch mine", unsandboxed=True),
            says("Holds."),
        ],
    )
    crew.model.script("small", small)

    task = await maya.call("worklist_create", title="Add tax", assignee="scout", project="shop")

    async def delivered():
        return (await maya.call("dispatch_record", task=task["id"]))["deliveries"]

    (delivery,) = await eventually(delivered)
    assert repo.git("diff", "--name-only", "main", task["branch"]) == "tax.sh"
    assert repo.read("tax.sh", task["branch"]) == "rate=2\n"
    assert "TAX.sh is owned by T-2" in (await outputs(maya, delivery["turn"], "subagent_spawn"))[1]
    waits = [json.loads(each) for each in await outputs(maya, delivery["turn"], "subagent_wait")]
    failures = [each["results"][0]["failure"] for each in waits[:2]]
    assert [(each["kind"], each["phase"]) for each in failures] == [
        ("check_failed", "check"),
        ("dependency_failed", "start"),
    ]
    record = await maya.call("dispatch_record", task=task["id"])
    report = await maya.call("report_get", task=task["id"])
    assert record["spend"]["calls"] == report["total"]["calls"] == len(crew.model.requests)
    last = {part_of(each): each for each in crew.model.requests_to("small")}
    assert "owned by the subagent T-2" in last["other"].last
    assert "The check ended with exit code 1" in last["tax"].text
    verifier = last["verify"]
    assert "The rate is 2." in verifier.heard[0] and not verifier.offers("fs_write")
    assert all(
        said in verifier.last for said in ("rate=2", "ok tests/", "Read-only file", "Your role cannot")
    )


@pytest.mark.full
async def test_a_waiting_parent_hears_a_person_and_passes_it_on_and_stopping_it_stops_its_subagents(crew):
    sent, never = asyncio.Event(), asyncio.Event()

    def wait_again(_request):
        sent.set()
        return WAIT

    def tell_once_steered(request):
        if "Use euros" not in request.text:
            return WAIT
        crew.model.script("scout", [wait_again])
        return calls("subagent_send", subagent="T-1", text="In euros, please.")

    maya, room = await with_scout(crew, [spawns("price") + spawns("later", depends_on=["T-1"]) + WAIT])
    crew.model.script("small", [held_until(sent, says("12 dollars.")), held_until(never, says("Never."))])
    await maya.call(
        "skill_create", text="---\nname: pricing\ndescription: How we set prices.\n---\nRound up."
    )
    asked = await maya.post(room, "Price it")
    await crew.model.until_asked(model="small")
    crew.model.script("scout", tell_once_steered)

    await maya.post(room, "Use euros")
    revising = await crew.model.until_asked(2, model="small")
    assert "In euros, please." in revising.last
    assert revising.system.count("How we set prices.") == 1
    found = await until_states(maya, room, price="running", later="waiting")
    await maya.call("turn_stop", turn=found["price"]["parent_turn"])

    found = await until_states(maya, room, price="cancelled", later="cancelled")
    await asyncio.wait_for(revising.hung_up.wait(), 60)
    assert found["price"]["failure"]["message"] == "Its parent was stopped."
    assert [each["state"] for each in await maya.until_ended(asked)] == ["cancelled"]
    assert (await maya.refused("subagent_continue", subagent="T-1")).reason == "parent_ended"
    assert (await maya.refused("worklist_reopen", task="T-1")).reason == "is_a_subagent"

    crew.model.script("small", [says("11 euros.")])
    crew.model.script("scout", [calls("subagent_continue", subagent="T-1") + WAIT, says("It is 11 euros.")])
    assert (await maya.ask(room, "Go on"))["state"] == "answered"
    assert "12 dollars." in crew.model.requests_to("small")[-1].text
    assert "11 euros." in crew.model.requests_to("scout")[-1].last


@pytest.mark.full
async def test_a_subagent_asks_in_its_parents_room_and_is_as_private_and_an_early_answer_is_held(crew):
    script = [spawns("secret", role="implementer"), says("Done already."), WAIT, says("Done now.")]
    maya, room = await with_scout(crew, script, autonomy="manual")
    omar = await crew.person("omar")
    crew.model.script("small", [runs("touch a"), runs("touch b"), says("Touched, @maya.")])

    asked = await maya.post(room, "Go")
    approval = await maya.until_approval()
    (subagent,) = (await subagents(maya, room)).values()

    assert (approval["room"], approval["turn"]) == (room, subagent["turn"])
    assert [each["kind"] for each in (await maya.call("inbox_list"))["items"]] == ["approval"]
    for verb, more in (("subagent_cancel", {}), ("subagent_continue", {}), ("subagent_send", {"text": "Hi"})):
        assert (await omar.refused(verb, subagent=subagent["id"], **more)).reason == "no_such_subagent"
    assert (await omar.refused("chat_read", room=subagent["id"])).reason == "no_such_room"
    assert "not taken the results" in (await crew.model.until_asked(3, model="scout")).last
    await maya.call("approval_decide", approval=approval["id"], decision="always")
    await maya.until_ended(asked)
    assert (await maya.lines(room))[1:] == [("scout", "Done now.")]
    assert (await maya.call("inbox_list"))["items"] == []


@pytest.mark.full
async def test_models_are_inherited_spread_or_closed_and_a_switch_takes_the_tools_away(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout")
    room, never = await maya.direct("scout"), asyncio.Event()
    for name in ("a", "b"):
        await provider(crew, maya, name)
        crew.model.script(name, held_until(never, says("Never.")))

    async def spawned(*terms):
        turn = [sum((spawns("part", **each) for each in terms), calls("subagent_providers")), says("[pass]")]

        def reply(request):
            return never.wait() if "You are a subagent" in request.system else turn.pop(0)

        crew.model.script("scout", reply)
        receipt = await maya.ask(room, "Go")
        answers = [json.loads(each) for each in await outputs(maya, receipt["turn"], "subagent_spawn")]
        return [each.get("model") or each["reason"] for each in answers]

    assert await spawned({}) == ["openai-chat/scout"]
    await maya.call("subagent_configure", models=["a/a", "B/b"])
    assert await spawned({}, {}, {"model": "b"}) == ["a/a", "a/a", "b/b"]
    await maya.call("subagent_configure", choice="spread")
    assert await spawned({}, {}, {}) == ["a/a", "b/b", "a/a"]
    await maya.call("provider_update", provider="a", closed_to_subagents=True)
    assert await spawned({}, {"model": "a/a"}, {"model": "a"}) == [
        "b/b",
        "provider_closed",
        "provider_closed",
    ]
    listed = crew.model.requests_to("scout")[-1].last
    assert '"name":"b"' in listed and '"name":"a"' not in listed
    assert {each["state"] for each in (await maya.call("subagent_list", room=room))["subagents"]} == {
        "cancelled"
    }

    await maya.call("subagent_configure", enabled=False)
    crew.model.script("scout", [says("Alone.")])
    await maya.ask(room, "Go")
    assert [name for name in crew.model.requests_to("scout")[-1].tools if "subagent" in name] == []


@pytest.mark.full
async def test_only_the_budget_caps_them_and_a_usage_limit_fails_one_without_resting_its_agent(crew):
    script = [spawns("one") + spawns("two") + calls("subagent_wait", subagents=["T-2"]) + WAIT, says("Half.")]
    maya, room = await with_scout(crew, script)
    await maya.call("budget_default", turns=2)
    crew.model.script("small", by_title(one=[fails(429, retry_after=3_600)], two=[says("Two.")]))

    asked = await maya.post(room, "Go")

    async def paused():
        return [each for each in (await maya.call("request_list", room=room))["requests"] if each["paused"]]

    (request,) = await eventually(paused)
    await maya.call("request_continue", request=request["id"])
    assert [each["state"] for each in await maya.until_ended(asked)] == ["answered"]
    found = await until_states(maya, room, one="failed", two="done")
    assert found["one"]["failure"]["kind"] == "usage_limit"


@pytest.mark.full
@pytest.mark.parametrize("engine", ["claude", "codex"])
async def test_a_vendors_engine_has_subagents_on_the_listed_models(crew, engine):
    maya = await crew.person("maya")
    await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
    await provider(crew, maya, "cheap")
    await maya.call("subagent_configure", models=["cheap/small"])
    await maya.call("agent_create", handle="scout", engine=engine, model=MODELS[engine])
    crew.model.script(MODELS[engine], [runs("echo 42 >answer"), spawns("look"), WAIT, says("It is 42.")])
    crew.model.script("small", [runs("cat answer"), lambda request: says(f"I saw {request.last[:2]}.")])

    receipt = await maya.ask(await maya.direct("scout"), "Go")

    assert receipt["state"] == "answered"
    assert "I saw 42." in crew.model.requests_to(MODELS[engine])[-1].last


@pytest.mark.full
async def test_after_its_computer_dies_the_parents_next_turn_continues_a_subagent(crew):
    maya, room = await with_scout(crew, [spawns("dig") + WAIT])
    crew.model.script("small", [runs("echo found-$((6 * 7))"), held_until(asyncio.Event(), says("Never."))])
    asked = await maya.post(room, "Dig")
    await crew.model.until_asked(2, model="small")
    crew.model.script("scout", [calls("subagent_continue", subagent="T-1") + WAIT, says("Dug.")])
    crew.model.script("small", [says("It is 42.")])

    await crew.restart_computer(kill=True)

    assert [each["state"] for each in await maya.until_ended(asked)] == ["answered"]
    assert "found-42" in crew.model.requests_to("small")[-1].text
    assert "It is 42." in crew.model.requests_to("scout")[-1].last
