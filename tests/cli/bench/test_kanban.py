"""`crewroom bench kanban`, and what it would catch."""

import asyncio
import json

import pytest

from crewroom.cli.bench import kanban, workload
from crewroom.cli.bench.workload import Job, Stint
from crewroom.cli.client import Client

UNTIMED = 1_000_000


async def run(crew, jobs, agents, bound=UNTIMED):
    maya = await crew.person("maya")
    await crew.start_computer(sandbox=False)
    # No managed agent may wait for this.
    await maya.call("computer_update", computer="built-in", start_gap_ms=60_000)
    return await asyncio.to_thread(kanban.run, Client(crew.url, maya.token), 1, jobs, agents, bound), maya


async def test_every_task_is_done_once_and_after_its_dependencies(crew):
    report, maya = await run(crew, workload.draw(1, 10, 0.02, 0.06), 3)

    assert (report.passed, report.done, report.done_twice, report.begun_early) == (True, 10, 0, 0)
    assert report.dependencies > 5 and report.ratio > 1
    assert (await maya.call("worklist_list"))["tasks"] == []


@pytest.mark.full
async def test_the_head_of_the_longest_chain_starts_first_and_a_slow_run_fails(crew):
    needs = [[], [], [], [1], [1], [2], [5]]
    report, maya = await run(crew, [Job(0.001, each) for each in needs], 1, bound=1.3)

    turns = sorted((await maya.call("turn_list"))["turns"], key=lambda turn: turn["started_at"])
    titles = [(await maya.call("worklist_get", task=turn["room"]))["title"] for turn in turns]
    assert titles[:2] == ["Warm up", "Job 2"] and titles.index("Job 1") < titles.index("Job 0")
    assert (report.passed, len(report.problems)) == (False, 1) and "times the ideal" in report.as_table()


def test_the_ideal_is_the_longer_of_the_critical_path_and_the_shared_work():
    jobs = [Job(2, []), Job(6, []), Job(3, [0, 1]), Job(5, [0])]
    assert [workload.ideal_seconds(jobs, agents) for agents in (1, 2)] == [16, 9]


def test_a_repeat_an_early_start_and_two_at_once_are_each_found():
    jobs = [Job(1, []), Job(1, [0]), Job(1, [1]), Job(1, [0])]
    stints = [Stint(0, "ann", 0, 1), Stint(1, "bo", 1.1, 2), Stint(3, "bo", 1.5, 3), Stint(0, "cy", 2, 3)]
    stints.append(Stint(2, "ann", 5, 6))

    assert workload.done_twice(stints) == [0]
    assert workload.begun_early(jobs, stints, {0: 1.2}) == [1, 2]
    assert workload.overlapping(stints) == [3]


@pytest.mark.full
def test_the_command_needs_nothing_and_its_status_follows_its_ratio(up):
    done = up.run("bench", "kanban", "--json", "--seed", 1)

    report = json.loads(done.stdout)
    assert [report[key] for key in ("tasks", "agents", "done", "done_twice", "begun_early")] == [
        40,
        6,
        40,
        0,
        0,
    ]
    assert done.returncode == (report["ratio"] > 1.3)
