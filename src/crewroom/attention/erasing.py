"""Erasing what was said in the turns of rooms that are deleted. What they cost stays in the ledger."""

from crewroom.agents import approvals, turns
from crewroom.kernel import events
from crewroom.kernel.calls import Change


async def erase(change: Change, rooms: list[str]) -> list[str]:
    """The caller holds their locks, and has ended their turns. It must remove the screenshots returned."""
    await turns.erase(change, rooms)
    await approvals.erase(change, rooms)
    await change.db.execute(
        "DELETE FROM steers WHERE turn IN (SELECT id FROM turns WHERE room = ANY ($1))", rooms
    )
    await events.blank(change.db, rooms, ["name", "title", "input", "output", "detail"])
    rows = await change.db.fetch("SELECT file FROM screenshots WHERE room = ANY ($1)", rooms)
    return [row["file"] for row in rows]
