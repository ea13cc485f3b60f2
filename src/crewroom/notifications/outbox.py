"""What each device has yet to be told of. Every device has a duty of its own, so none waits for another."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from crewroom.kernel import duties
from crewroom.kernel.calls import Change

SEND = "push.send"

Kind = Literal["message", "item"]


@dataclass(frozen=True, slots=True)
class News:
    """One notification's worth of the outbox."""

    kind: Kind
    things: list[str]
    topic: str
    title: str
    body: str
    discreetly: str
    """The body, for a person who hides the text."""
    url: str
    urgent: bool
    life: timedelta


async def wake(change: Change, devices: Iterable[str]) -> None:
    # In one order, so that two of these cannot deadlock.
    for device in sorted(set(devices)):
        await duties.schedule(change, SEND, device)


async def drop(change: Change, device: str, kind: Kind, things: Iterable[str]) -> None:
    if things := [*things]:
        await change.db.execute(
            "DELETE FROM push_outbox WHERE (device, kind) = ($1, $2) AND thing = ANY ($3)",
            *(device, kind, things),
        )


async def settle(change: Change, device: str, news: News) -> None:
    """A message stays for a while, to pace and to count those that follow it."""
    if news.kind == "item":
        await drop(change, device, news.kind, news.things)
    else:
        await change.db.execute(
            "UPDATE push_outbox SET sent_at = now() WHERE (device, kind) = ($1, $2) AND thing = ANY ($3)",
            *(device, news.kind, news.things),
        )
