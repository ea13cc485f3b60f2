"""`crewroom bench kanban`: how near the board comes to the ideal schedule."""

import os
import random
import re
import statistics
import time
from dataclasses import asdict, dataclass

import psutil

from crewroom.cli.bench import seating, workload
from crewroom.cli.bench.workload import Job, Stint
from crewroom.cli.client import Client, Json
from crewroom.cli.event_socket import Events, events_from_now
from crewroom.cli.scripted_model import Say, serve_script
from crewroom.cli.stopping import interrupt_on_stop
from crewroom.cli.tables import as_json, table
from crewroom.cli.task.results import is_ready
from crewroom.cli.terminal import Problem, say

TASKS = 40
AGENTS = 6
SECONDS = (2, 6)
BOUND = 1.3

_PATIENCE_SECONDS = 120
_ORDER = re.compile(r"<commission [^>]*>\nJob (\d+)\n\nWork for ([\d.]+) s")


@dataclass(frozen=True)
class Report:
    game: str
    seed: int
    passed: bool
    problems: list[str]
    tasks: int
    dependencies: int
    agents: int
    work_seconds: float
    critical_path_seconds: float
    ideal_seconds: float
    seconds: float
    ratio: float
    bound: float
    handover_seconds: float | None
    done: int
    done_twice: int
    begun_early: int
    load: float
    cores: int | None

    def as_table(self) -> str:
        shared = f"{self.work_seconds:.1f} s of work / {self.agents}"
        chain = f"a critical path of {self.critical_path_seconds:.1f} s"
        handover = (
            "none" if self.handover_seconds is None else f"{self.handover_seconds * 1000:.0f} ms, the median"
        )
        return table(
            [
                ("Game", f"{self.game}, seed {self.seed}"),
                ("Tasks", f"{self.tasks}, with {self.dependencies} dependencies"),
                ("Agents", f"{self.agents}, scripted: this measures Crewroom, and no real model"),
                ("Ideal", f"{self.ideal_seconds:.1f} s, the longer of {shared} and {chain}"),
                ("Time", f"{self.seconds:.1f} s"),
                ("Ratio", f"{self.ratio:.3f} (at most {self.bound} passes)"),
                ("Handover", handover),
                ("Done", f"{self.done}/{self.tasks}"),
                ("Done twice", self.done_twice),
                ("Begun early", self.begun_early),
                ("Load", f"{self.load:.1f} on {self.cores} cores"),
                *(("Problem", problem) for problem in self.problems),
                ("Result", "passed" if self.passed else "FAILED"),
            ]
        )


def bench(seed: int | None, json: bool, scripted: bool) -> None:
    from crewroom.cli.bench.throwaway import throwaway_crewroom

    seed = random.randrange(10_000) if seed is None else seed
    interrupt_on_stop()
    say(f"Giving {TASKS} tasks to {AGENTS} scripted agents, in a throwaway Crewroom. It costs nothing.")
    with throwaway_crewroom() as client:
        report = run(client, seed, workload.draw(seed, TASKS, *SECONDS), AGENTS, BOUND)
    print(as_json(asdict(report)) if json else report.as_table())
    if not report.passed:
        raise Problem(f"The run failed. {report.problems[0]}")


def run(client: Client, seed: int, jobs: list[Job], agents: int, bound: float) -> Report:
    crew = _Crew()
    with serve_script([], crew.work) as model, events_from_now(client) as events:
        handles = [agent["handle"] for agent in seating.scripted_agents(client, model.base_url, agents)]
        _warm_up(client, events)
        for handle in handles:
            client.call("agent_update", agent=handle, max_concurrent_tasks=1, paused=True)
        board = _Board(client, events, jobs)
        began = time.monotonic()
        for handle in handles:
            client.call("agent_update", agent=handle, paused=False)
        stuck = board.accept_all()
        seconds = time.monotonic() - began
    ideal, gaps = workload.ideal_seconds(jobs, agents), workload.handovers(jobs, crew.stints)
    twice, early = (
        workload.done_twice(crew.stints),
        workload.begun_early(jobs, crew.stints, board.accepted_at),
    )
    faults = {
        "Not done": sorted(set(range(len(jobs))) - (board.done & {stint.job for stint in crew.stints})),
        "Done twice": twice,
        "Begun before a dependency was accepted": early,
        "Begun while its agent had another": workload.overlapping(crew.stints),
    }
    problems = [stuck] if stuck else []
    problems += [f"{fault}: job {', '.join(map(str, which))}." for fault, which in faults.items() if which]
    if seconds > bound * ideal:
        problems.append(f"It took {seconds / ideal:.3f} times the ideal, and at most {bound} passes.")
    return Report(
        game="kanban",
        seed=seed,
        passed=not problems,
        problems=problems,
        tasks=len(jobs),
        dependencies=sum(len(job.needs) for job in jobs),
        agents=agents,
        work_seconds=round(sum(job.seconds for job in jobs), 2),
        critical_path_seconds=round(workload.critical_path(jobs), 2),
        ideal_seconds=round(ideal, 2),
        seconds=round(seconds, 2),
        ratio=round(seconds / ideal, 3),
        bound=bound,
        handover_seconds=round(statistics.median(gaps), 3) if gaps else None,
        done=len(jobs) - len(faults["Not done"]),
        done_twice=len(twice),
        begun_early=len(early),
        load=round(psutil.getloadavg()[0], 2),
        cores=os.cpu_count(),
    )


class _Crew:
    """The model of every agent. It knows a job only from the commission that Crewroom sends it."""

    def __init__(self) -> None:
        self.stints: list[Stint] = []

    def work(self, request: Json) -> Say:
        if order := _ORDER.search("\n".join(str(message["content"]) for message in request["messages"])):
            began = time.monotonic()
            time.sleep(float(order[2]))
            self.stints.append(Stint(int(order[1]), request["model"], began, time.monotonic()))
        return Say("", "Done.")


def _warm_up(client: Client, events: Events) -> None:
    """The first model call after a start loads libraries, once in the life of a Crewroom."""
    task = client.call("worklist_create", title="Warm up", for_crew=True)
    while (moved := _next_move(events)) and not moved["halted"]:
        if is_ready(moved):
            client.call("dispatch_accept", task=task["id"])
            return
    raise Problem(f"No agent could do a first task. {moved['waits']['reason'] if moved else ''}")


def _next_move(events: Events) -> Json | None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while event := events.next(max(0, deadline - time.monotonic())):
        if event["type"] == "task.updated":
            task: Json = event["data"]
            return task
    return None


class _Board:
    def __init__(self, client: Client, events: Events, jobs: list[Job]) -> None:
        self._client, self._events = client, events
        self._ids: list[str] = []
        self.accepted_at: dict[int, float] = {}
        self.done: set[int] = set()
        for place, job in enumerate(jobs):
            task = client.call(
                "worklist_create",
                title=f"Job {place}",
                description=f"Work for {job.seconds} s.",
                depends_on=[self._ids[each] for each in job.needs],
                for_crew=True,
            )
            self._ids.append(task["id"])

    def accept_all(self) -> str | None:
        """Returns what kept it from the end, if anything did."""
        while len(self.done) < len(self._ids):
            task = _next_move(self._events)
            if task is None:
                return f"No task moved for {_PATIENCE_SECONDS} seconds."
            if task["halted"]:
                return f"{task['title']} has halted. {task['waits']['reason']}"
            if is_ready(task) and task["id"] in self._ids:
                self._accept(task)
        return None

    def _accept(self, task: Json) -> None:
        if (place := self._ids.index(task["id"])) not in self.accepted_at:
            self.accepted_at[place] = time.monotonic()
            self._client.call("dispatch_accept", task=task["id"])
            self.done.add(place)
            say(f"  {len(self.done):2}/{len(self._ids)}  {task['title']}, by @{task['assignee']}")
