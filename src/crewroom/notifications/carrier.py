"""What takes a notification to a device. Nothing else in this package knows how it gets there."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Protocol

from crewroom.kernel.calls import Caller, Node
from crewroom.notifications.shapes import CarrierName, Language, PushNotification

_LONGEST_WAIT = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    owner: Caller
    carrier: CarrierName
    sealed_address: bytes
    language: Language


@dataclass(frozen=True, slots=True)
class Parcel:
    notification: PushNotification
    urgent: bool
    life: timedelta
    """How long it may wait for a device that is off."""


class NotDelivered(Exception):
    """Its text is a sentence that says why. The same notification would fail again."""


class Gone(NotDelivered):
    """The device will never be reached at this address."""


class TryLater(NotDelivered):
    def __init__(self, why: str, wait: timedelta = timedelta()) -> None:
        super().__init__(why)
        self.wait = wait


class Carrier(Protocol):
    async def __call__(self, node: Node, device: Device, parcel: Parcel) -> None:
        """Returns once it has been taken, or raises a `NotDelivered`."""


def asked_wait(header: str) -> timedelta:
    """From `Retry-After`."""
    try:
        if header.isdecimal():
            return timedelta(seconds=min(int(header), _LONGEST_WAIT.total_seconds()))
        return min(parsedate_to_datetime(header) - datetime.now(UTC), _LONGEST_WAIT)
    except (ValueError, TypeError, OverflowError):
        return timedelta()
