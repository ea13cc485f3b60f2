"""Who may set an agent to work is for the owner of its computer to say."""

from crewroom.agents import computers
from crewroom.attention import requests
from crewroom.chat.shapes import is_outsider
from crewroom.kernel.calls import Call, Change

REFUSED = "The owner of its computer has not allowed you to command agents there. Ask them to."


async def asker_behind(call: Call) -> str:
    """Whoever asked an agent counts too, or it could be used to reach a computer that is closed to them."""
    request = call.caller.turn and call.caller.turn.request
    asker = request and await call.db.fetchval("SELECT asker FROM requests WHERE id = $1", request)
    return asker or call.caller.handle


async def allows(change: Change, agent: str, request: str, author: str) -> bool:
    """Both the request's person and the author count, or one agent could be used to reach another."""
    (row,) = await change.db.fetch(
        "SELECT computer, asker FROM agents, requests WHERE handle = $1 AND id = $2", agent, request
    )
    members = {row["asker"]} if is_outsider(author) else {row["asker"], author}
    return all([await computers.may_command(change, row["computer"], who) for who in members])


async def turn_away(change: Change, computer: str, agent: str, room: str) -> bool:
    """Fail the waiting asks that a move or a change of access has overtaken. True if there were any."""
    if await computers.is_open_to_all(change, computer):
        return False
    waiting = await change.db.fetch(
        "SELECT place, request, author FROM asks JOIN messages ON messages.id = asks.message"
        " WHERE asks.turn IS NULL AND agent = $1 AND asks.room = $2",
        *(agent, room),
    )
    places = [
        row["place"] for row in waiting if not await allows(change, agent, row["request"], row["author"])
    ]
    if places:
        await requests.conclude(
            change, "place = ANY ($1)", places, state="failed", code="not_allowed", reason=REFUSED
        )
    return bool(places)
