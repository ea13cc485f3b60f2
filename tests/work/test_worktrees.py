"""A task in a project, from the card to its collected diff, with real engines in the real sandbox."""

import asyncio
import sys

import pytest

from tests.computer.git.meddling import meddling, untouchable
from tests.support.board import record_of, until_task
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import calls, runs, says
from tests.support.repos import new_project
from tests.support.vendor_engines import ACP_MODELS, MODELS, acp_environment, vendor_environment


async def collected(member, task, number=1):
    async def reached():
        record = await record_of(member, task)
        assert not record["task"]["halted"], record["task"]["waits"]
        found = record["deliveries"][number - 1 :]
        return found and found[0]["base"] and found[0]

    return await eventually(reached)


async def steps_of(member, task):
    turns = (await record_of(member, task))["turns"]
    steps = [(await member.call("turn_get", turn=turn["id"]))["steps"] for turn in turns]
    return [step for of_a_turn in steps for step in of_a_turn if step["kind"] == "tool"]


async def test_a_task_gets_a_ready_worktree_and_what_it_leaves_is_committed(crew):
    maya = await crew.person("maya")
    _, repo = await new_project(
        crew, maya, setup="mkdir build; echo $PORT >build/port; echo made >generated", copy_in=["local.cfg"]
    )
    repo.write({"local.cfg": "KEY=1\n", "README.md": "Maya's edit\n"})
    work = "cat local.cfg build/port; echo $PORT; echo a >a; git add a; git commit -qm 'Add a'; echo b >b"
    await crew.agent(maya, "scout", [runs(work), says("Done.")])
    title = "--amend $(touch pwned) `touch pwned`"

    task = await maya.call("worklist_create", title=title, assignee="scout", project="shop")
    delivery = await collected(maya, task)

    set_up, shell = await steps_of(maya, task)
    assert (set_up["tool"], set_up["status"]) == ("setup", "ok")
    key, port_in_set_up, port, *_ = shell["output"].split()
    assert (key, port_in_set_up) == ("KEY=1", port)
    assert delivery["commit"] == repo.tip(task["branch"])
    assert repo.log(f"main..{task['branch']}", "%an: %s") == [f"scout: {title}", "scout: Add a"]
    assert repo.git("diff", "--name-only", "main", task["branch"]).split() == ["a", "b"]
    assert repo.status() == [" M README.md", "?? local.cfg"]
    assert f"[{task['branch']}]" in repo.git("worktree", "list")
    assert list(crew.folder.rglob("pwned")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
@pytest.mark.parametrize("engine", ["managed", "claude", full("codex"), full("gemini"), full("opencode")])
async def test_every_engine_has_git_unasked_and_cannot_change_the_repository(crew, engine):
    maya, home = await crew.person("maya"), crew.folder / "user"
    if engine in MODELS:
        await crew.start_computer(vendor_environment(home, crew.model.url))
        await maya.call("agent_create", handle="scout", engine=engine, model=MODELS[engine])
    elif engine in ACP_MODELS:
        await crew.start_computer(acp_environment(home, crew.model.url))
        await maya.call(
            "agent_create", handle="scout", engine="acp", command=engine, model=ACP_MODELS[engine]
        )
    else:
        await crew.agent(maya, "scout")
    _, repo = await new_project(crew, maya)
    repo.commit({"meddle.sh": f"echo port $PORT\n{meddling(repo)}"})
    model = (MODELS | ACP_MODELS).get(engine, "scout").removeprefix("scripted/")
    crew.model.script(
        model, [runs("bash meddle.sh"), runs("git commit --allow-empty -m Mine"), says("Done.")]
    )
    before = untouchable(repo)

    task = await maya.call("worklist_create", title="Work", assignee="scout", project="shop")
    await collected(maya, task)

    output = (await steps_of(maya, task))[0]["output"]
    assert "port 2" in output and "meddled" in output
    assert untouchable(repo) == before
    assert {"scout: Work", "scout: Mine"} <= set(repo.log(task["branch"], "%an: %s"))


@pytest.mark.full
async def test_a_delivery_with_unresolved_markers_goes_back(crew):
    maya, landed = await crew.person("maya"), asyncio.Event()
    _, repo = await new_project(crew, maya)
    first = [runs("echo '# Mine' >README.md"), says("Done.").pausing_until(landed)]
    await crew.agent(
        maya, "scout", [*first, says("As it is."), runs("echo '# Both' >README.md"), says("Fixed.")]
    )
    task = await maya.call("worklist_create", title="Rename", assignee="scout", project="shop")
    await crew.model.until_asked(2)
    repo.commit({"README.md": "# Theirs\n"})
    landed.set()
    await collected(maya, task)

    await maya.call("dispatch_return", task=task["id"], reason="Catch up")
    fixed = await collected(maya, task, 3)

    returned = (await record_of(maya, task))["deliveries"][1]["returned"]
    assert (returned["cause"], returned["output"]) == ("conflict", "README.md")
    assert "- README.md" in crew.model.requests[2].last
    assert repo.read("README.md", fixed["commit"]) == "# Both\n"


@pytest.mark.parametrize("away", ["scout", full("critic")])
@pytest.mark.full
async def test_an_author_or_a_reviewer_works_on_a_paired_computer(crew, away):
    maya = await crew.person("maya")
    project, repo = await new_project(crew, maya, accept="reviewer")
    await maya.call("project_update", project=project["id"], remote=str(repo.add_remote().path))
    repo.commit({"unpushed": "only here\n"})
    laptop = await pair(crew, maya)
    scripts = {
        "scout": [runs("cp unpushed copy"), says("Done.")],
        "critic": [
            runs("cat copy"),
            calls("dispatch_review", task="T-1", verdict="approve", summary="Good."),
            says("[pass]"),
        ],
    }
    for handle, script in scripts.items():
        await crew.agent(maya, handle, script, **({"computer": laptop.id} if handle == away else {}))

    task = await maya.call("worklist_create", title="Copy", assignee="scout", project="shop")
    await until_task(maya, task, state="closed")

    assert repo.read("copy") == "only here\n"
    assert "only here" in (await steps_of(maya, task))[1]["output"]
    assert list(laptop.home.rglob("worktrees/*/copy"))
