"""Makes what a workspace holds old, and has retention go over it."""

from crewroom.server import retention
from tests.support.crew import eventually

_AGED = [("events", "created_at"), ("steps", "started_at"), ("steps", "updated_at")]
_AGED += [("turns", "started_at"), ("turns", "ended_at"), ("files", "created_at")]


async def rows(member, query, *values):
    async with member.crew.node.change((await member.call("session_get"))["workspace"]["id"]) as change:
        return [tuple(row) for row in await change.db.fetch(query, *values)]


async def grow_old(member, days):
    for table, column in _AGED:
        await member.crew.turn_back_clock(member, table, column, days * 24)


async def prune(member):
    async def done():
        return not await rows(member, "SELECT FROM duties WHERE kind = 'retention'")

    await retention.schedule(member.crew.node)
    await eventually(done)
