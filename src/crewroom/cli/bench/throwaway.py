"""A Crewroom that lives in a temporary folder for one scripted game."""

import asyncio
import secrets
import socket
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from crewroom.cli.admin import token_for
from crewroom.cli.client import Client
from crewroom.cli.home import Running
from crewroom.cli.listener import listen
from crewroom.cli.postgres import private_cluster
from crewroom.cli.supervision import keep_computer
from crewroom.cli.terminal import Problem
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.server.serve import serving
from crewroom.system import event_loop

_START_SECONDS = 90


@contextmanager
def throwaway_crewroom() -> Iterator[Client]:
    """Yields its owner, once the built-in computer is online."""
    with (
        tempfile.TemporaryDirectory(prefix="crewroom-bench-") as folder,
        private_cluster(Path(folder, "postgres")) as database_url,
        listen("127.0.0.1", 0) as listener,
        ThreadPoolExecutor(1) as thread,
    ):
        # Variables that are meant for a real Crewroom, such as its database, must not reach this one.
        settings = Settings.model_construct(
            home=Path(folder),
            database_url=database_url,
            secret_key=secrets.token_urlsafe(32),
            port=listener.getsockname()[1],
        )
        started, over = Future[None](), Future[None]()
        node = thread.submit(event_loop.run, _serve(settings, listener, started, over))
        try:
            wait([started, node], return_when="FIRST_COMPLETED")
            if node.done():
                node.result()
            running = Running(settings.local_url, 0, Keys(settings.secret_key).operator_credential)
            owner = Client(running.url, token_for(running, "bench", "host"), local=True)
            _until_online(owner)
            yield owner
        finally:
            over.set_result(None)


async def _serve(
    settings: Settings, listener: socket.socket, started: Future[None], over: Future[None]
) -> None:
    async with serving(settings, listener), asyncio.TaskGroup() as parts:
        # Scripted players run no command, so there is no sandbox to fetch.
        computer = parts.create_task(keep_computer(settings, None))
        started.set_result(None)
        await asyncio.wrap_future(over)
        computer.cancel()


def _until_online(owner: Client) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not any(computer["online"] for computer in owner.call("computer_list")["computers"]):
        if time.monotonic() > deadline:
            raise Problem(
                f"The built-in computer did not start within {_START_SECONDS} seconds. "
                "Look for the cause above, and try again."
            )
        time.sleep(0.1)
