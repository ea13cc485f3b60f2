"""A real `crewroom up`, on a cluster of its own, whose workspace is a year old."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench import year
from bench.plain_http import PlainHttp
from bench.year import AGENTS, PEOPLE, Place
from crewroom.cli.postgres import private_cluster
from tests.support.up import Up, free_port


@dataclass(frozen=True)
class OldWorkspace:
    up: Up
    token: str
    """Maya's."""
    database_url: str

    def client(self) -> closing[PlainHttp]:
        return closing(PlainHttp(self.up.port, self.token))

    def age(self, places: list[Place], messages: int, *, tasks: bool = True) -> None:
        """The server is stopped meanwhile. The tables end up as autovacuum would leave them."""
        with self.client() as maya:
            workspace = maya.call("session_get")["workspace"]["id"]

        async def fill() -> None:
            await year.fill(self.database_url, workspace, places, messages, tasks=tasks)
            async with year.as_owner(self.database_url) as db:
                await db.execute("VACUUM ANALYZE")
                await db.execute("CHECKPOINT")

        self.up.stop()
        asyncio.run(fill())
        self.up.start()


@contextmanager
def with_a_crew() -> Iterator[OldWorkspace]:
    """It has its people and agents, and no rooms yet."""
    with (
        tempfile.TemporaryDirectory(prefix="crewroom-bench-") as folder,
        private_cluster(Path(folder, "postgres")) as url,
        Up(folder, env={"CREWROOM_DATABASE_URL": url, "CREWROOM_RATE_LIMITS": "off"}) as up,
    ):
        workspace = OldWorkspace(up, up.start().token(), url)
        for handle in PEOPLE[1:]:
            up.token(member=handle)
        with workspace.client() as maya:
            _add_agents(maya)
        yield workspace


def _add_agents(maya: PlainHttp) -> None:
    # No agent ever takes a turn, so nothing need listen there.
    nowhere = f"http://127.0.0.1:{free_port()}"
    maya.call("provider_create", name="scripted", api="openai-chat", base_url=nowhere)
    for handle in AGENTS:
        maya.call("agent_create", handle=handle, engine="managed", model=f"scripted/{handle}")


def usual_rooms(maya: PlainHttp) -> list[Place]:
    """One very busy room, 23 others of which six go unread and four are private, and a DM with each agent."""
    places = []
    for number in range(24):
        name, private = f"room-{number}", number >= 20
        room = maya.call("room_create", name=name, members=PEOPLE[1:] + AGENTS, private=private)["id"]
        places.append(Place(room, 3 if number else 22, PEOPLE, AGENTS, unread=number % 4 == 1))
    directs = {agent: maya.call("room_direct", member=agent)["id"] for agent in AGENTS}
    return places + [Place(room, 1, ["maya"], [agent]) for agent, room in directs.items()]
