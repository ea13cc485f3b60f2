"""Lets time pass for a workspace, by moving the times that it waits on into the past."""

from datetime import timedelta

from crewroom.kernel.duties import DUTIES_MOVED
from crewroom.kernel.shapes import Done

_WAITED_ON = {
    "agents": ["limited_until", "stand_in_limited_until"],
    "asks": ["created_at"],
    "claims": ["started_at", "expires_at"],
    "rounds": ["held_since"],
    "tasks": ["not_before", "offered_at"],
    "triage_settings": ["rests_until"],
    "turns": ["started_at", "moved_at", "heard_at", "waits_until"],
}


async def let_pass(person, **span):
    """Live turns keep their leases, as they do while their computer is linked."""
    workspace = (await person.call("session_get"))["workspace"]["id"]
    for table, columns in _WAITED_ON.items():
        earlier = ", ".join(f"{column} = {column} - $1::interval" for column in columns)
        # Row by row, since the server takes these locks in another order.
        async with person.crew.node.change(workspace) as change:
            key = {"agents": "handle", "asks": "place", "triage_settings": "engine"}.get(table, "id")
            keys = [row[0] for row in await change.db.fetch(f"SELECT {key} FROM {table}")]
        for each in keys:
            async with person.crew.node.change(workspace) as change:
                await change.db.execute(
                    f"UPDATE {table} SET {earlier} WHERE {key} = $2", timedelta(**span), each
                )
    async with person.crew.node.change(workspace) as change:
        await change.db.execute("UPDATE duties SET due_at = due_at - $1::interval", timedelta(**span))
        await change.emit(DUTIES_MOVED, Done())
    # Anything that is announced makes the server look again, which it would do in 2 s by itself.
    await person.call("budget_default")


async def let_the_month_end(person):
    async with person.crew.node.change((await person.call("session_get"))["workspace"]["id"]) as change:
        await change.db.execute(
            "UPDATE monthly_spend SET month = now() - interval '40 days'"
            " WHERE month = date_trunc('month', now())"
        )
    await person.call("budget_default")
