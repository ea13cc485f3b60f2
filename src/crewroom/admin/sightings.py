"""When each person last called. A node gathers this in memory, so that no call waits for a write."""

import time
from collections import defaultdict
from datetime import datetime

from crewroom.kernel.calls import Call, Caller, Change, Node
from crewroom.kernel.shapes import Nothing, Output
from crewroom.kernel.verbs import verb


class MemberStanding(Output):
    member: str
    last_seen: datetime | None
    """Their last call, give or take a minute."""
    browsers: int
    tokens: int
    connections: int
    computers: int
    agents: int


class MemberStandings(Output):
    members: list[MemberStanding]


class Sightings:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._seen: defaultdict[str, dict[str, float]] = defaultdict(dict)

    def note(self, caller: Caller) -> None:
        if caller.kind == "person" and not caller.connection:
            self._seen[caller.workspace][caller.handle] = time.time()

    async def save_all(self) -> None:
        for workspace in list(self._seen):
            async with self._node.change(workspace) as change:
                await self.save(change)

    async def save(self, change: Change) -> None:
        seen = self._seen.pop(change.workspace, {})
        await change.db.execute(
            """
            INSERT INTO sightings AS old (member, seen_at)
            SELECT member, to_timestamp(at) FROM unnest($1::text[], $2::float8[]) new (member, at)
            ORDER BY member
            ON CONFLICT (workspace_id, member) DO UPDATE SET seen_at = greatest(old.seen_at, excluded.seen_at)
            """,
            *(list(seen), list(seen.values())),
        )


@verb("admin_members", risk="safe", audience="admins")
async def list_members(call: Call, args: Nothing) -> MemberStandings:
    """Say when each person was last seen, and how many ways in they hold."""
    await call.node.part(Sightings).save(call)
    live = "member = person.handle AND coalesce(expires_at > now(), true)"
    rows = await call.db.fetch(
        f"""
        SELECT handle AS member, (SELECT seen_at FROM sightings WHERE member = person.handle) AS last_seen,
            (SELECT count(*) FROM tokens WHERE {live} AND kind = 'session') AS browsers,
            (SELECT count(*) FROM tokens WHERE {live} AND kind = 'api') AS tokens,
            (SELECT count(*) FROM connections WHERE member = person.handle) AS connections,
            (SELECT count(*) FROM computers WHERE owner = person.handle AND NOT revoked) AS computers,
            coalesce(agents, 0) AS agents
        FROM members person LEFT JOIN (
            SELECT owner AS handle, count(*) AS agents FROM members WHERE active GROUP BY owner
        ) owned USING (handle)
        WHERE kind = 'person' ORDER BY created_at
        """
    )
    return MemberStandings(members=[MemberStanding(**row) for row in rows])
