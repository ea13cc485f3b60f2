"""The faults. The seed decides which, on what, in what order, for how long and at which kind of moment."""

import asyncio
import signal
from contextlib import AsyncExitStack
from dataclasses import dataclass

from tests.faults.patches import LEASE_SECONDS, PATIENCE
from tests.support.crew import eventually

PROCESS_FAULTS = ("kill", "terminate", "freeze")
LINK_FAULTS = ("cut", "silence", "lose answers")
EXTRA_FAULTS = 2


@dataclass
class Fault:
    what: str
    target: str
    seconds: float


def plan(random):
    """Rounds of one or two faults at once. Each part is killed, links break, and one outlasts a lease."""
    nodes, daemons = ["node 0", "node 1", "node 2"], ["daemon laptop", "daemon vps"]
    links = ["link clients", "link laptop", "link vps"]
    links += [f"link {node} to {far}" for node in nodes for far in ("postgres", "postgres", "valkey")]

    def fault(kinds, targets):
        return Fault(random.choice(kinds), random.choice(targets), round(random.uniform(0.2, 1.5), 1))

    faults = [fault(["kill"], targets) for targets in (nodes, daemons, ["postgres"], ["valkey"])]
    faults += [fault(["cut"], ["link clients"]), fault(LINK_FAULTS, links)]
    for _ in range(EXTRA_FAULTS):
        faults.append(fault(*random.choice([(PROCESS_FAULTS, nodes + daemons), (LINK_FAULTS, links)])))
    longest = random.choice([each for each in faults if "valkey" not in each.target])
    longest.seconds = LEASE_SECONDS + 0.5
    random.shuffle(faults)
    rounds = []
    for each in faults:
        if rounds and len(rounds[-1]) == 1 and rounds[-1][0].target != each.target and random.random() < 0.8:
            rounds[-1].append(each)
        else:
            rounds.append([each])
    return rounds


class Storm:
    def __init__(self, run):
        self._run, self._history, self._random = run, run.history, run.random_for("storm")
        self._targets = {"link clients": run.proxy}
        for name, (daemon, link) in run.computers.items():
            self._targets |= {f"daemon {name}": daemon, f"link {name}": link}
        for number, node in enumerate(run.cluster.nodes):
            self._targets[f"node {number}"] = node
            self._targets[f"link node {number} to postgres"] = node.to_postgres
            self._targets[f"link node {number} to valkey"] = node.to_valkey

    async def blow(self):
        for faults in plan(self._random):
            await self._until_a_bad_moment()
            async with asyncio.TaskGroup() as strikes:
                for fault in faults:
                    strikes.create_task(self._strike(fault))
            await asyncio.gather(*(node.until_serving() for node in self._run.cluster.nodes))

    async def _until_a_bad_moment(self):
        """In or just after a model call or a check. Waiting for one keeps the storm in step with the work."""
        kinds = self._random.choice([["check"], ["check", "model"]])

        def so_far():
            return sum(map(self._history.count, kinds))

        before = so_far()
        await eventually(lambda: so_far() > before or self._run.project.is_done, PATIENCE)
        await asyncio.sleep(self._random.uniform(0, 0.4))

    async def _strike(self, fault):
        self._history.add("fault", what=fault.what, target=fault.target)
        async with AsyncExitStack() as healing:
            await self._break(fault, healing)
            await asyncio.sleep(fault.seconds)
        self._history.add("healed", what=fault.what, target=fault.target)

    async def _break(self, fault, healing):
        cluster, target = self._run.cluster, self._targets.get(fault.target)
        if fault.what in LINK_FAULTS:
            healing.callback(target.mend)
        match fault.what:
            case "kill" if fault.target == "postgres":
                healing.push_async_callback(asyncio.to_thread, cluster.postgres.start)
                cluster.kill_postgres()
            case "kill" if fault.target == "valkey":
                healing.push_async_callback(asyncio.to_thread, cluster.valkey.start)
                cluster.valkey.kill()
            case "kill" | "terminate":
                healing.push_async_callback(target.start)
                await target.stop(signal.SIGKILL if fault.what == "kill" else signal.SIGTERM)
            case "freeze":
                healing.callback(target.process.resume)
                target.process.suspend()
            case "cut":
                target.cut()
            case "silence":
                target.go_silent()
            case "lose answers":
                target.lose_answers(to=b"COMMIT" if fault.target.endswith("postgres") else b"")
