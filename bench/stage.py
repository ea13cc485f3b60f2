"""A real `crewroom up` with its default settings, and the floor, on one new PostgreSQL cluster."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from bench.floor import Floor, bare_route
from bench.plain_http import PlainHttp
from crewroom.cli.home import Home
from crewroom.cli.postgres import private_cluster
from tests.support.up import PATIENCE, Up


@dataclass(frozen=True)
class Stage:
    floor: Floor
    person: PlainHttp
    events: ClientConnection
    """The person's event socket."""
    up: Up
    database_url: str

    def tokens_of(self, handles: list[str]) -> list[str]:
        """Of new people. The command would take a second for each."""
        running = Home(self.up.home).running()
        assert running
        with closing(PlainHttp(self.up.port, running.operator_credential)) as operator:
            return [operator.call("operator_token", workspace="acme", member=h)["token"] for h in handles]

    def next_event(self, kind: str, wanted: Callable[[Any], object]) -> Any:
        while True:
            event = json.loads(self.events.recv(PATIENCE))
            if event["type"] == kind and wanted(event["data"]):
                return event["data"]


@contextmanager
def staged(**variables: str) -> Iterator[Stage]:
    with (
        tempfile.TemporaryDirectory(prefix="crewroom-bench-") as folder,
        private_cluster(Path(folder, "postgres")) as database_url,
        Up(folder, env={"CREWROOM_DATABASE_URL": database_url, **variables}) as up,
    ):
        token = up.start().token()
        headers = {"Authorization": f"Bearer {token}"}
        address = f"ws://127.0.0.1:{up.port}/api/v1/events"
        with (
            bare_route(database_url) as floor,
            closing(PlainHttp(up.port, token)) as person,
            connect(address, additional_headers=headers, proxy=None, max_queue=None) as events,
        ):
            yield Stage(floor, person, events, up, database_url)
