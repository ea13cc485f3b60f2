"""The daemon's one outbound WebSocket, which it opens again until the server dismisses it for good."""

import asyncio
import contextlib
import logging
import random
from collections.abc import Callable

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from crewroom import __version__
from crewroom.computer.outbox import Outbox
from crewroom.computer.site import Site
from crewroom.wire.addresses import is_loopback
from crewroom.wire.link import (
    FRAME_LIMIT,
    FROM_SERVER,
    LEAVING,
    LINK_PATH,
    MISSED_PINGS,
    Dismissed,
    Envelope,
    FromComputer,
    FromServer,
    Greeting,
    Hello,
    Ping,
    Welcome,
)

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 5.0
UPGRADE_PAUSE_SECONDS = 60.0
_TRIAL_SECONDS = 15

_REFUSALS = {
    401: "It does not know this computer. Pair it again.",
    403: "It does not answer to that name. Pair with its public address, or set its --public-url.",
    **dict.fromkeys((502, 503, 504), "It, or its database, is away. Trying again."),
}

log = logging.getLogger(__name__)


class Link:
    def __init__(
        self,
        site: Site,
        outbox: Outbox,
        opening: Callable[[], tuple[Hello, list[FromComputer]]],
        obey: Callable[[FromServer | Envelope], None],
        on_lost: Callable[[], None],
    ) -> None:
        """`opening` gives what a link starts with: the hello, and what follows the waiting reports."""
        self._site, self._outbox, self._opening, self._obey = site, outbox, opening, obey
        self._on_lost = on_lost
        self._said = ""

    async def keep(self) -> Dismissed:
        clock, server = asyncio.get_running_loop().time, self._site.server
        pause = FIRST_PAUSE_SECONDS
        while True:
            began = clock()
            try:
                async with _connect(self._site) as socket:
                    dismissal = await self._exchange(socket)
            except InvalidStatus as refusal:
                self._say(logging.WARNING, _refused(server, refusal))
            except (OSError, WebSocketException) as error:
                cause = "no answer" if isinstance(error, TimeoutError | ConnectionClosed) else error
                self._say(logging.INFO, f"No link to {server} ({cause}). Trying again.", topic="no link")
            else:
                if dismissal.reason != "upgrade_server":
                    return dismissal
                self._say(logging.WARNING, f"{dismissal.message} Waiting for that.")
                await asyncio.sleep(UPGRADE_PAUSE_SECONDS)
            lasted = clock() - began > LONGEST_PAUSE_SECONDS
            pause = FIRST_PAUSE_SECONDS if lasted else min(pause * 2, LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause * random.uniform(0.5, 1))

    def _say(self, level: int, text: str, topic: str = "") -> None:
        """Once, however often it is tried again."""
        if self._said != (topic or text):
            self._said = topic or text
            log.log(level, "%s", text)

    async def _exchange(self, socket: ClientConnection) -> Dismissed:
        hello, after_reports = self._opening()
        await socket.send(hello.model_dump_json())
        with self._outbox.connected() as frames:
            for frame in after_reports:
                frames.put_nowait(frame)
            sending = asyncio.create_task(_send_all(socket, frames))
            code: int = CloseCode.GOING_AWAY
            try:
                dismissal = await self._listen(socket)
                code = LEAVING
                return dismissal
            finally:
                self._on_lost()
                sending.cancel()
                await _hang_up(socket, code)

    async def _listen(self, socket: ClientConnection) -> Dismissed:
        patience = None
        while True:
            async with asyncio.timeout(patience):
                frame = await socket.recv()
            match order := _read(frame):
                case Dismissed():
                    return order
                case Welcome():
                    patience = MISSED_PINGS * order.ping_seconds
                    self._say(logging.INFO, f"Linked to {self._site.server}.")
                case Ping():
                    self._outbox.send(order)
                case _:
                    self._obey(order)


async def objection(site: Site) -> str:
    """Why a link would not open, or nothing. One that is open already is left alone."""
    try:
        async with asyncio.timeout(_TRIAL_SECONDS), _connect(site) as socket:
            await socket.send(Greeting(version=__version__, trial=True).model_dump_json())
            answer = _read(await socket.recv())
    except ConnectionClosedOK:
        return ""
    except InvalidStatus as refusal:
        return _refused(site.server, refusal).removesuffix(" Trying again.")
    except (OSError, WebSocketException) as error:
        cause = "no answer" if isinstance(error, TimeoutError | ConnectionClosed) else error
        return f"No link to {site.server} ({cause}). Check the network, and that Crewroom runs there."
    return answer.message if isinstance(answer, Dismissed) else ""


def _connect(site: Site) -> connect:
    return connect(
        site.server.replace("http", "ws", 1) + LINK_PATH,
        additional_headers={"Authorization": f"Bearer {site.credential}"},
        proxy=None if is_loopback(site.server) else True,
        max_size=FRAME_LIMIT,
        close_timeout=1,
    )


def _refused(server: str, refusal: InvalidStatus) -> str:
    status = refusal.response.status_code
    fix = _REFUSALS.get(status, "A proxy in front of it must pass WebSockets on. Trying again.")
    return f"{server} refused the link (HTTP {status}). {fix}"


def _read(frame: str | bytes) -> FromServer | Envelope:
    with contextlib.suppress(ValidationError):
        return FROM_SERVER.validate_json(frame)
    with contextlib.suppress(ValidationError):
        return Envelope.model_validate_json(frame)
    return Envelope()


async def _send_all(socket: ClientConnection, frames: asyncio.Queue[FromComputer]) -> None:
    with contextlib.suppress(ConnectionClosed):
        while True:
            await socket.send((await frames.get()).model_dump_json())


async def _hang_up(socket: ClientConnection, code: int) -> None:
    try:
        async with asyncio.timeout(2):
            await socket.close(code)
    except TimeoutError:
        # On a dead link with a full buffer, even the close frame never leaves.
        socket.transport.abort()
