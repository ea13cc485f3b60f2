"""What the push verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Done, Output
from crewroom.notifications.quiet_hours import QuietHours

PushLevel = Literal["all", "mentions", "nothing"]
Language = Literal["en", "zh"]
AppCarrier = Literal["apns", "fcm"]
CarrierName = Literal["web_push", "socket", AppCarrier]


class PushNotification(Output):
    title: str
    body: str
    url: str
    """The path in the web app that it opens."""
    tag: str
    """It takes the place of an earlier one with the same tag."""


class PushDevice(Output):
    id: str
    name: str
    """That of its sign-in."""
    carrier: CarrierName
    """With `socket`, it gets `push.delivered` events while it is connected."""
    language: Language
    current: bool
    """It belongs to the sign-in that is calling."""
    created_at: datetime
    sent_at: datetime | None
    problem: str | None
    """Why the last try failed."""


class PushPreferences(Output):
    level: PushLevel = "mentions"
    """For rooms with none of their own. `mentions` includes DMs, and replies in your threads."""
    hide_text: bool = False
    quiet_hours: QuietHours | None = None


class PushSettings(PushPreferences):
    rooms: dict[str, PushLevel]
    """The rooms that have a level of their own, by id."""
    devices: list[PushDevice]
    public_key: str
    """The `applicationServerKey` to subscribe with."""
    app_carriers: list[AppCarrier]
    """Those through which this server can push to the phone apps."""


class PushDelivered(Output):
    device: str
    notification: PushNotification


PUSH_CHANGED = EventType("push.changed", Done, passing=True)
PUSH_DELIVERED = EventType("push.delivered", PushDelivered, passing=True)
