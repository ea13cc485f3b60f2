"""What the bot verbs return, and their events."""

from datetime import datetime
from typing import Literal

from crewroom.bridges.bridge import Kind
from crewroom.bridges.platforms import Platform
from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Done, Output

Language = Literal["en", "zh"]
Forwarding = Literal["asked", "away", "always"]
BotState = Literal["connecting", "connected", "retrying", "refused"]


class Undelivered(Output):
    kind: Kind
    room: str | None
    message: str | None
    """The agent's message that it is, or that it is a file of."""
    text: str
    """Its beginning, or the file's name."""
    reason: str
    waits: bool
    """It is tried again, at the latest when you next write to the bot."""
    created_at: datetime


class BotLink(Output):
    """Your account on the bot's platform."""

    account: str
    name: str
    """Empty if the platform tells none."""
    agent: str | None
    """Whom your messages go to."""
    language: Language
    forward: Forwarding
    """When a DM reaches you there: if your last word in it came from there (`asked`), also while you have
    no app open (`away`), or `always`."""
    undelivered: list[Undelivered]
    """The newest 50."""
    created_at: datetime


class Bot(Output):
    id: str
    platform: Platform
    name: str
    owner: str
    shared: bool
    """Everyone in the workspace may link to it. If not, only its owner may."""
    may_manage: bool
    may_link: bool
    state: BotState
    """`refused` lasts until it is given new credentials."""
    error: str | None
    """The last one, even if it is connected again."""
    error_at: datetime | None
    linked: list[str]
    """The people who are linked, for those who may manage it."""
    link: BotLink | None
    created_at: datetime


class LinkCode(Output):
    code: str
    """Send it to the bot. It works once."""
    url: str | None
    """Opens the bot's chat with the code filled in."""
    expires_at: datetime


class BotStirred(Output):
    bot: str


BOTS_CHANGED = EventType("bots.changed", Done, passing=True)
BOT_STIRRED = EventType("bot.stirred", BotStirred, passing=True, internal=True)
"""It has something to send, or new credentials."""
