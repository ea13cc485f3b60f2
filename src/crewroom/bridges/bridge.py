"""What a chat platform must do to carry a person's talk with their agents. Each platform is one subclass."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Literal, NoReturn, Protocol

import httpx2

from crewroom.kernel.settings import Settings

Json = dict[str, Any]
Kind = Literal["answer", "approval", "notice", "progress"]
MB = 1024 * 1024


class Trouble(Exception):
    """Its text is shown to people, so it is a sentence and holds no secret."""


class BadCredentials(Trouble):
    """The platform does not accept them, and trying again will not help."""


class TryLater(Trouble):
    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds
        """Set when the platform says how long to wait."""


class Undeliverable(Trouble):
    """The platform refuses this very message or file."""


class OutOfReach(Undeliverable):
    """The person can be sent nothing until they write again, and then it is sent."""


@dataclass(frozen=True)
class Identity:
    account: str
    """The bot's own id on the platform, which new credentials do not change."""
    name: str


@dataclass(frozen=True)
class Offered:
    """A file that was sent to the bot. It is fetched only if its sender is linked."""

    name: str
    size: int | None
    download: Callable[[], Awaitable[bytes]]
    """It must stop at `largest_download`, with `Undeliverable`."""


@dataclass(frozen=True)
class Incoming:
    """A person's message in their private chat with the bot, or their press of a button there."""

    id: str
    """The same if the platform delivers it again."""
    account: str
    sent_at: datetime
    text: str = ""
    name: str = ""
    language: str = ""
    """An IETF tag, if the platform tells it."""
    files: tuple[Offered, ...] = ()
    quoting: str | None = None
    """What `send` returned for the message that this replies to."""
    pressed: str | None = None
    """A button's `value`."""


@dataclass(frozen=True)
class Button:
    label: str
    value: str
    """At most 64 bytes."""


@dataclass(frozen=True)
class Attached:
    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Progress:
    """For a platform on which a message can only grow."""

    lines: tuple[str, ...]
    """Plain text: the agent, each tool as it begins and ends, and the outcome. Later ones only add."""
    done: bool


@dataclass(frozen=True)
class Outgoing:
    """One message: a part from `split`, or a file."""

    kind: Kind
    text: str = ""
    file: Attached | None = None
    buttons: tuple[Button, ...] = ()
    progress: Progress | None = None


@dataclass(frozen=True)
class Chat:
    account: str
    heard: str
    """The id of the person's newest message, for a platform that allows only replies."""
    heard_at: datetime
    state: Json = field(default_factory=dict)
    """The bridge's own. Change it in `send` or `edit`: it is saved whether that succeeds or not."""


class Listener(Protocol):
    async def connected(self) -> None: ...

    async def take(self, incoming: Incoming | None, cursor: Json) -> str | None:
        """Act on it and save the cursor. For a press, returns a line to flash."""


class Bridge(ABC):
    """One lives for as long as a node holds the bot. A method fails only with a `Trouble`."""

    title: ClassVar[str]
    credential_names: ClassVar[tuple[str, ...]]
    largest_download: ClassVar[int]
    largest_upload: ClassVar[int]
    edits: ClassVar[bool] = False
    """If not, progress is sent anew, whole, and only while the turn runs."""
    buttons: ClassVar[bool] = False
    """If not, approvals are answered with `y` and `n`."""
    progress_seconds: ClassVar[float]
    """The time from a turn's start to its first progress, and between one and the next."""

    def __init__(self, settings: Settings, http: httpx2.AsyncClient, credentials: dict[str, str]) -> None:
        self.settings = settings
        self.http = http
        self.credentials = credentials

    @abstractmethod
    async def check(self) -> Identity:
        """Ask the platform whose credentials these are."""

    @abstractmethod
    async def listen(self, cursor: Json, listener: Listener) -> NoReturn:
        """Receive, from the saved cursor on. After `TryLater` it is called again."""

    @abstractmethod
    def split(self, markdown: str) -> list[str]:
        """The platform's own markup, in parts that each fit one message. It runs in a thread."""

    @abstractmethod
    async def send(self, chat: Chat, outgoing: Outgoing) -> str:
        """Returns the platform's id for it. Progress may be left out, by returning an empty id."""

    async def edit(self, chat: Chat, sent: str, outgoing: Outgoing) -> None:
        """For progress, on a platform that `edits`, and for approvals too if it has `buttons`."""
        raise NotImplementedError

    @staticmethod
    def link_url(name: str, code: str) -> str | None:
        """An address that opens the bot's chat and sends the code."""
        return None
