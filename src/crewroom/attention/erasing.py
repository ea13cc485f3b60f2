"""Erasing what was said in the turns of rooms that are deleted. What they cost stays in the ledger."""

from crewroom.agents import approvals, turns
from crewroom.kernel import events
from crewroom.kernel.calls import Change


async def erase(change: Change, rooms: list[str]) -> None:
    """The caller holds their locks, and has ended their turns."""
    await turns.erase(change, rooms)
    await approvals.erase(change, rooms)
    await change.db.execute(
        "DELETE FROM steers WHERE turn IN (SELECT id FROM turns WHERE room = ANY ($1))", rooms
    )
    await events.blank(change.db, rooms, ["name", "title", "input", "output", "detail"])
