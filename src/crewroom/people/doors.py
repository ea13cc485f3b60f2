"""Tells higher packages who came to a door that needs no sign-in, and how it went."""

from crewroom.kernel.calls import Change, Guest
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output


class Knock(Output):
    verb: str
    address: str
    member: str | None
    """None unless it is a member's handle, since people type passwords into the wrong field."""
    refusal: str | None


KNOCKED = EventType("door.knocked", Knock, local=True)


async def note(change: Change, guest: Guest, member: str | None, refusal: str | None = None) -> None:
    await change.emit(KNOCKED, Knock(verb=guest.verb, address=guest.address, member=member, refusal=refusal))
