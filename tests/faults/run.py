"""One seed: a crew is set up and kept busy through a storm, all settles, and the clients take stock."""

import asyncio
import traceback
from contextlib import AsyncExitStack
from random import Random
from typing import get_args

import httpx2

from crewroom.cli.computer.folder import PairedFolder, Pairing
from crewroom.kernel.secrets import Keys
from crewroom.work.shapes import TaskState
from tests.faults import claims, talk
from tests.faults.checker import ENDED
from tests.faults.cluster import Program
from tests.faults.history import History
from tests.faults.members import LAST_EVENT, Follower, Member
from tests.faults.model import Minds
from tests.faults.office import Office
from tests.faults.patches import PATIENCE, SWEEP_SECONDS
from tests.faults.project import Project
from tests.faults.storm import Storm
from tests.support.crew import SECRET_KEY
from tests.support.model_server import ScriptedModel
from tests.support.up import PLAIN_HTTP

TURNS_TO_A_REQUEST = 3
USUAL_STORM_SECONDS = 16
MANAGED = {"scout": "laptop", "critic": "vps", "ping": "laptop", "pong": "vps", "coder": "laptop"}


async def run_seed(cluster, seed):
    """Returns the history, and the file in which it is saved."""
    run = Run(cluster, seed)
    try:
        async with run.stack:
            await run.through()
    except Exception:
        run.history.add("stuck", why=traceback.format_exc())
    run.history.save(path := run.folder / "history.jsonl")
    return run.history, path


class Run:
    def __init__(self, cluster, seed):
        self.cluster, self.seed, self.history = cluster, seed, History(seed)
        self.folder = cluster.folder / f"seed-{seed}"
        self.folder.mkdir()
        self.stack, self.computers, self._storm_is_over = AsyncExitStack(), {}, False

    def random_for(self, *part):
        """Each part draws from its own stream, so that what it does is the same whatever the timing."""
        return Random(f"{self.seed} {part}")

    async def rounds(self, random, *, at_least, pause):
        """Until the storm is over. On a slow machine it lasts longer, which must not make more work."""
        for number in range(round(USUAL_STORM_SECONDS / (pause / 2))):
            if number >= at_least and self._storm_is_over:
                return
            yield number
            await asyncio.sleep(random.uniform(0, pause) * (not self._storm_is_over))

    async def until(self, look, what):
        clock = asyncio.get_running_loop().time
        deadline = clock() + PATIENCE
        while not await look():
            assert clock() < deadline, f"Gave up waiting for {what}."
            await asyncio.sleep(0.3)

    async def until_task(self, member, task, state):
        async def reached():
            return (await member.call("worklist_get", task=task))["state"] == state

        await self.until(reached, f"{task} to be {state}")

    async def through(self):
        await self._set_up()
        followers = [self._follow(member, live=True) for member in self._members()]
        tending = self._in_the_background(talk.tend_requests(self, self.acme))
        self.history.add("phase", name="storm")
        await asyncio.gather(*map(self._recording_failure, [self._storm(), *self._stories()]))
        self.history.add("phase", name="settling")
        await self._recording_failure(self.until(self._has_settled, "every request to end"))
        tending.cancel()
        await self._stay_idle()
        await self._audit(followers)
        for program in [*self.cluster.nodes, *(daemon for daemon, _ in self.computers.values())]:
            program.require_alive()
        self.history.add("phase", name="end")

    async def _set_up(self):
        self.proxy = await self.stack.enter_async_context(self.cluster.proxy(self.random_for("proxy")))
        # With no connection kept, each call may reach another node.
        limits = httpx2.Limits(max_keepalive_connections=0)
        http = httpx2.AsyncClient(base_url=self.proxy.url, limits=limits, **PLAIN_HTTP)
        await self.stack.enter_async_context(http)
        operator = Member(self.history, http, "/operator", Keys(SECRET_KEY).operator_credential)
        self.acme, self.zenith = (
            Office(self.history, http, operator, name, f"{name}-{self.seed}") for name in ("acme", "zenith")
        )
        await asyncio.gather(
            self._set_up_acme(Member(self.history, http, "/", "none")), self._set_up_zenith()
        )

    async def _set_up_acme(self, stranger):
        acme = self.acme
        await acme.add_people("maya", "noor")
        computers = {name: await self._pair(stranger, name) for name in ("laptop", "vps")}
        model = await self.stack.enter_async_context(ScriptedModel())
        minds = Minds(self.history, self.random_for("model"), acme)
        api = {"api": "openai-chat", "base_url": f"{model.url}/v1", "max_concurrency": 100}
        await acme.owner.call("provider_create", name="api", **api)
        await acme.owner.call("budget_default", turns=TURNS_TO_A_REQUEST)
        await acme.owner.call(
            "routing_set", timeout_seconds=claims.LONG_ENOUGH, retries=10, backoff_seconds=0
        )
        for handle, computer in MANAGED.items():
            minds.give_one_to(model, handle)
            await acme.add_managed(handle, computers[computer])
        for handle in ("bolt", "dash"):
            await acme.add_external(handle)
        await acme.add_room("plaza", "maya", "noor", "scout", "critic", "bolt", "dash")
        await acme.add_room("rally", "maya", "ping", "pong")
        await acme.add_room("vault", "noor", "scout", private=True)

        async def are_online():
            listed = (await acme.owner.call("computer_list"))["computers"]
            return all(each["online"] for each in listed if each["id"] in computers.values())

        await self.until(are_online, "the computers")
        self.project = Project(self, acme)
        await self.project.open(computers["laptop"])

    async def _set_up_zenith(self):
        """Its handles are the same as the other's."""
        await self.zenith.add_people("maya")
        await self.zenith.owner.call("routing_set", retries=10, backoff_seconds=0)
        for handle in ("bolt", "dash"):
            await self.zenith.add_external(handle)
        await self.zenith.add_room("plaza", "maya", "bolt", "dash")

    async def _pair(self, stranger, name):
        started = await stranger.call("pairing_start", name=name, platform="Linux")
        computer = await self.acme.owner.call("pairing_confirm", code=started["code"], may_command=["all"])
        link = await self.stack.enter_async_context(self.cluster.proxy(self.random_for("link", name)))
        daemon = Program(self.cluster.launcher, self.folder / name, ["computer", "run"])
        with (folder := PairedFolder(str(daemon.home))).claimed():
            folder.keep(Pairing(link.url, started["credential"]))
        await daemon.start()
        self.stack.push_async_callback(daemon.stop)
        self.computers[name] = daemon, link
        return computer["id"]

    def _members(self):
        return [*self.acme.members.values(), *self.zenith.members.values()]

    def _stories(self):
        acme, zenith = self.acme, self.zenith
        to_ask = ["@scout", "@critic", "@scout @critic", "@scout @critic", "@bolt", "@noor"]
        return [
            talk.chatter(self, acme["maya"], acme, "plaza", to_ask),
            talk.chatter(self, acme["noor"], acme, "plaza", to_ask),
            talk.chatter(self, acme["noor"], acme, "vault", ["@scout", "@noor", "@noor"]),
            talk.chatter(self, zenith["maya"], zenith, "plaza", ["@bolt", "@dash", "@maya"]),
            *(
                talk.chime_in(self, office[each], office)
                for office in (acme, zenith)
                for each in ("bolt", "dash")
            ),
            talk.ping_pong(self, acme),
            *(talk.remember(self, member) for member in (acme["noor"], zenith["maya"])),
            talk.look_around(self, acme["maya"], [acme.rooms["vault"], zenith.rooms["plaza"]]),
            talk.look_around(self, zenith["maya"], [acme.rooms["plaza"], acme.rooms["vault"]]),
            claims.race(self, zenith),
            self.project.develop(),
        ]

    async def _storm(self):
        try:
            await Storm(self).blow()
        finally:
            self._storm_is_over = True

    async def _recording_failure(self, part):
        """The rest goes on, so that the checker can tell which promise it was."""
        try:
            await part
        except Exception:
            self.history.add("stuck", why=traceback.format_exc(limit=-2))

    def _in_the_background(self, part):
        task = asyncio.create_task(self._recording_failure(part))
        self.stack.push_async_callback(asyncio.wait, [task])
        self.stack.callback(task.cancel)
        return task

    def _follow(self, member, *, live):
        follower = Follower(member, self.proxy.url, live=live)
        self._in_the_background(follower.follow())
        return follower

    async def _has_settled(self):
        """External agents pass on what they have left unanswered. Nothing else is helped along."""
        settled = True
        for office, person in ((self.acme, "noor"), (self.zenith, "maya")):
            for request in (await office[person].call("request_list", open=True))["requests"]:
                settled = False
                for receipt in request["receipts"]:
                    if receipt["state"] not in ENDED and (agent := office.members.get(receipt["agent"])):
                        await agent.call("request_pass", message=request["message"])
        return settled

    async def _stay_idle(self):
        """Through new links and several sweeps, which is when a turn would start for no reason."""
        self.history.add("phase", name="idle")
        for _, link in self.computers.values():
            link.cut()
            link.mend()
        await asyncio.sleep(2 * SWEEP_SECONDS)

    async def _audit(self, followers):
        self.history.add("phase", name="audit")
        await self.project.look()
        await asyncio.gather(*map(_take_stock, (self.acme["noor"], self.acme.owner, self.zenith.owner)))
        followers += [self._follow(member, live=False) for member in self._members()]

        async def all_have_caught_up():
            if all(follower.has_caught_up for follower in followers):
                return True
            for office in (self.acme, self.zenith):
                await office.owner.call("workspace_update", name=LAST_EVENT)
            return False

        await self.until(all_have_caught_up, "the sockets to catch up")


async def _take_stock(person):
    rooms = [room["id"] for room in (await person.call("room_list"))["rooms"]]
    board = await person.call("worklist_list", states=get_args(TaskState))
    tasks = [task["id"] for task in board["tasks"]]
    await person.call("request_list", limit=1_000)
    await person.call("memory_query", scope="private")
    for room in dict.fromkeys(rooms + tasks):
        await person.read(room)
        await person.call("turn_list", room=room, limit=200)
    if person.handle == "maya":
        await person.call("ledger_summary")
        for task in tasks:
            await person.call("dispatch_record", task=task)
