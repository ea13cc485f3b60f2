"""A delivery in a project is checked, then reviewed by someone else, for a bounded number of rounds."""

import asyncio

import pytest

from tests.support.board import claim, record_of, until_task
from tests.support.model_server import calls, runs, says
from tests.support.repos import new_project


def verdict(kind, summary="Looked.", **finding):
    findings = [finding] if finding else []
    return [
        calls("dispatch_review", task="T-1", verdict=kind, summary=summary, findings=findings),
        says("[pass]"),
    ]


async def by_hand(author, repo, task, files):
    receipt = await claim(author, task)
    repo.commit_to(task["branch"], files)
    return await author.call("dispatch_deliver", task=task["id"], receipt=receipt, answer="Done.")


async def test_findings_go_back_to_the_author_and_an_approval_can_accept(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya, accept="reviewer")
    work = [runs("echo 'upload() { :; }' > upload.sh"), says("Added.")]
    mending = [runs("echo 'LIMIT=2' >> upload.sh"), says("Limited.")]
    await crew.agent(maya, "author", [*work, *mending])
    finding = {"path": "upload.sh", "line": 1, "text": "Nothing limits the size."}
    looks = [runs("cat upload.sh; echo scribble > upload.sh"), *verdict("changes", **finding)]
    await crew.agent(maya, "judge", [*looks, *verdict("approve")])

    task = await maya.call(
        "worklist_create", title="Add upload", criteria=["At most 2 MB"], project="shop", assignee="author"
    )
    closed = await until_task(maya, task, state="closed")

    first, looked, _, second, _ = crew.model.requests_to("judge")
    assert "+upload() { :; }" in first.last and "At most 2 MB" in first.last and "upload()" in looked.last
    assert "+LIMIT=2" in second.last and finding["text"] in second.last
    back = crew.model.requests_to("author")[2].last
    assert finding["text"] in back and 'path="upload.sh" line="1"' in back
    assert (repo.tip(), repo.read("upload.sh")) == (closed["commit"], "upload() { :; }\nLIMIT=2\n")
    record = await record_of(maya, task)
    assert [(each["verdict"], each["accepted_by"]) for each in record["deliveries"]] == [
        ("changes", None),
        ("approve", "judge"),
    ]
    assert record["spend"]["calls"] == len(crew.model.requests) == 9


@pytest.mark.full
async def test_rounds_are_bounded_and_then_a_person_decides(crew):
    maya = await crew.person("maya")
    await new_project(crew, maya, accept="reviewer", max_rounds=1)
    await crew.agent(maya, "author", [runs("touch a"), says("Done."), says("It is fine as it is.")])
    await crew.agent(maya, "judge", verdict("changes", "Not good.") * 2)
    task = await maya.call("worklist_create", title="Add a", project="shop", assignee="author")

    await until_task(maya, task, stage="ready", rounds=1)

    (item,) = (await maya.call("inbox_list"))["items"]
    assert (item["kind"], item["code"], item["reason"]) == ("delivery", "changes", "Not good.")
    assert len((await record_of(maya, task))["deliveries"]) == 2


async def test_a_red_check_goes_back_with_its_output_and_wakes_no_reviewer(crew):
    maya = await crew.person("maya")
    await new_project(crew, maya, max_rounds=1)
    await crew.agent(maya, "author", [runs("echo false > tests/new.sh"), says("All green."), says("Really.")])
    await crew.agent(maya, "judge", [])
    task = await maya.call("worklist_create", title="Add a test", project="shop", assignee="author")

    await until_task(maya, task, state="open", waits="out_of_rounds")

    assert "FAILED tests/new.sh" in crew.model.requests[-1].last
    assert crew.model.requests_to("judge") == []


async def test_only_the_reviewers_verdict_counts_and_no_verdict_accepts_nothing(crew):
    maya, thinking = await crew.person("maya"), asyncio.Event()
    _, repo = await new_project(crew, maya, accept="reviewer")
    author, friend = await crew.external(maya, "author"), await crew.external(maya, "friend")
    await crew.agent(maya, "judge", [says("Looks good to me, approved!").pausing_until(thinking)])
    task = await maya.call("worklist_create", title="Add a", project="shop")
    await by_hand(author, repo, task, {"a": "a\n"})
    await crew.model.until_asked()

    for member in (author, friend):
        approving = await member.refused("dispatch_review", task="T-1", verdict="approve", summary="Fine.")
        assert (approving.status, (await member.refused("dispatch_accept", task="T-1")).status) == (403, 403)
    thinking.set()

    await until_task(maya, task, state="delivered", stage="ready")
    assert [each["verdict"] for each in (await record_of(maya, task))["deliveries"]] == ["none"]


@pytest.mark.full
async def test_a_person_who_accepts_at_once_ends_the_review(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya)
    await crew.agent(maya, "judge", [says("Reading").pausing_until(asyncio.Event())])
    task = await maya.call("worklist_create", title="Add a", project="shop")
    await by_hand(await crew.external(maya, "author"), repo, task, {"a": "a\n"})
    asked = await crew.model.until_asked()

    await maya.call("dispatch_accept", task=task["id"])

    await asked.hung_up.wait()
    await until_task(maya, task, state="closed", outcome="done")
    assert repo.read("a") == "a\n"


@pytest.mark.full
async def test_a_project_may_name_an_external_reviewer(crew):
    maya = await crew.person("maya")
    author, judge = await crew.external(maya, "author"), await crew.external(maya, "judge")
    _, repo = await new_project(crew, maya, reviewer="judge")
    task = await maya.call("worklist_create", title="Add a", project="shop")
    async with judge.socket():
        await by_hand(author, repo, task, {"a": "a\n"})
        await until_task(maya, task, stage="reviewing")

        await judge.post(task["id"], "I am reading it.")
        (file,) = (await judge.call("dispatch_diff", task="T-1"))["files"]
        reviewed = await judge.call(
            "dispatch_review", task="T-1", verdict="changes", summary=f"No {file['path']}"
        )

    assert (reviewed["state"], reviewed["assignee"]) == ("open", "author")
    assert (await record_of(maya, task))["deliveries"][0]["returned"]["reason"] == "No a"


@pytest.mark.full
async def test_an_approval_accepts_nothing_that_was_amended_during_the_review(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(crew, maya, accept="reviewer")
    approves, ends = verdict("approve")

    async def amended_meanwhile(_):
        await maya.call("worklist_update", task="T-1", criteria=["Adds b too"])
        return approves

    await crew.agent(maya, "judge", [amended_meanwhile, ends])
    task = await maya.call("worklist_create", title="Add a", project="shop")
    await by_hand(await crew.external(maya, "author"), repo, task, {"a": "a\n"})

    await until_task(maya, task, state="delivered", stage="ready")
    assert [each["verdict"] for each in (await record_of(maya, task))["deliveries"]] == ["approve"]
