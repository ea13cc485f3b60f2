"""PostgreSQL, Valkey and three nodes behind a proxy. They outlive a seed, which brings its own workspaces."""

import asyncio
import json
import random
import signal
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import asyncpg
import httpx2
import psutil

from crewroom.cli.places import cache_folder
from crewroom.cli.postgres import running_cluster
from tests.faults.network import Wire, socket_of
from tests.support.crew import SECRET_KEY, eventually
from tests.support.up import PLAIN_HTTP, free_port, is_alive, path_without_engines
from tests.support.valkey import Valkey

NODES = 3


class Launcher:
    def __init__(self, process, log):
        self._process, self._log, self._asking = process, log, asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def running(cls, folder, sabotage):
        environment = {
            "HOME": str(folder),
            "PATH": path_without_engines(),
            "LANG": "C.UTF-8",
            "CREWROOM_CACHE_DIR": str(cache_folder()),
        }
        with (log := folder / "launcher.log").open("w") as stderr:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "tests.faults.launcher", *filter(None, [sabotage])),
                cwd=Path(__file__).parents[2],
                env=environment,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
        try:
            yield cls(process, log)
        finally:
            process.stdin.close()
            await process.wait()

    async def fork(self, **command):
        async with self._asking:
            self._process.stdin.write(json.dumps(command).encode() + b"\n")
            pid = await self._process.stdout.readline()
        assert pid, f"The launcher failed:\n{self._log.read_text()}"
        return psutil.Process(int(pid))


class Program:
    """A `crewroom` command with a home of its own, which can be signalled and started again."""

    def __init__(self, launcher, folder, words, **settings):
        self._launcher, self._words, self.process = launcher, words, None
        self.home, self.log = folder / "home", folder / "log"
        (folder / "user").mkdir(parents=True)
        self._environment = {"HOME": str(folder / "user"), "CREWROOM_HOME": str(self.home)} | {
            f"CREWROOM_{name.upper()}": str(value) for name, value in settings.items()
        }

    async def start(self):
        self.process = await self._launcher.fork(
            words=self._words, environment=self._environment, log=str(self.log)
        )

    async def stop(self, how=signal.SIGKILL):
        with suppress(psutil.NoSuchProcess):
            self.process.send_signal(how)
        await eventually(lambda: not is_alive(self.process))

    def require_alive(self):
        assert is_alive(self.process), f"{self.log} ended by itself:\n{self.log.read_text()[-2_000:]}"


class Node(Program):
    def __init__(self, launcher, folder, to_postgres, to_valkey):
        self.port, self.to_postgres, self.to_valkey = free_port(), to_postgres, to_valkey
        super().__init__(
            *(launcher, folder, ["server"]),
            port=self.port,
            secret_key=SECRET_KEY,
            database_url=f"postgresql://crew:dummy@127.0.0.1:{to_postgres.port}/crew",
            valkey_url=f"valkey://127.0.0.1:{to_valkey.port}",
            computer_start_gap_ms=0,
            drain_notice_seconds=0,
            drain_seconds=2,
        )

    async def until_serving(self):
        """One that starts while its database is away gives up, so it is started again."""

        async def serves():
            if not is_alive(self.process):
                await self.start()
            with suppress(httpx2.TransportError):
                return (await http.get(f"http://127.0.0.1:{self.port}/healthz")).is_success

        async with httpx2.AsyncClient(**PLAIN_HTTP) as http:
            try:
                await eventually(serves)
            except TimeoutError:
                raise AssertionError(f"A node does not serve:\n{self.log.read_text()[-2_000:]}") from None


class Cluster:
    @classmethod
    @asynccontextmanager
    async def running(cls, folder, sabotage=None):
        cluster = cls()
        cluster.folder = folder
        async with AsyncExitStack() as stack:
            cluster.launcher = await stack.enter_async_context(Launcher.running(folder, sabotage))
            await cluster._start(stack)
            try:
                yield cluster
            finally:
                await asyncio.gather(*(node.stop() for node in cluster.nodes))

    async def _start(self, stack):
        self.postgres = stack.enter_context(running_cluster(self.folder / "postgres"))
        self.valkey = stack.enter_context(Valkey().start())
        superuser = await asyncpg.connect(self.postgres.url)
        # Only processes are killed, so what they wrote survives without it, and recovery takes seconds less.
        await superuser.execute("ALTER SYSTEM SET fsync = off")
        await superuser.execute("SELECT pg_reload_conf()")
        await superuser.execute("CREATE ROLE crew LOGIN CREATEROLE PASSWORD 'dummy'")
        await superuser.execute("CREATE DATABASE crew OWNER crew")
        await superuser.close()
        self.nodes = []
        for number in range(NODES):
            wires = [
                await stack.enter_async_context(Wire([end], random.Random(number)))
                for end in (socket_of(self.postgres.url), self.valkey.port)
            ]
            self.nodes.append(node := Node(self.launcher, self.folder / f"node-{number}", *wires))
            await node.start()
        await asyncio.gather(*(node.until_serving() for node in self.nodes))

    def proxy(self, random):
        return Wire([node.port for node in self.nodes], random)

    def kill_postgres(self):
        """All its processes at once, so that none gets to write anything more."""
        postmaster = psutil.Process(
            int((self.folder / "postgres/data/postmaster.pid").read_text().split()[0])
        )
        postmaster.suspend()
        for process in [*postmaster.children(), postmaster]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
