"""The WebSocket that brings private messages in."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import NoReturn

from pydantic import AwareDatetime, BaseModel, ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from crewroom.bridges.bridge import BadCredentials, Incoming, Json, Listener, Offered, TryLater
from crewroom.bridges.qq import downloads
from crewroom.bridges.qq.api import Api, Refused

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _INVALID_SESSION = 0, 1, 2, 6, 7, 9
_PRIVATE_MESSAGES = 1 << 25
_NO_CLOSE_CODE, _TOKEN_REFUSED, _TOO_MANY_FRAMES, _CONNECTION_EXPIRED = 1006, 4004, 4008, 4009
_SESSION_OVER = {4006, 4007, *range(4900, 4914)}
_BARRED = {
    4014: "This bot may not receive private messages. Allow that at q.qq.com.",
    4914: "QQ lets this bot into its sandbox only. Publish it at q.qq.com.",
    4915: "QQ has banned this bot. Appeal at q.qq.com.",
}


class _Attachment(BaseModel):
    url: str
    filename: str = ""
    size: int | None = None


class _Author(BaseModel):
    user_openid: str
    username: str = ""


class _Message(BaseModel):
    id: str
    author: _Author
    timestamp: AwareDatetime
    content: str = ""
    attachments: list[_Attachment] | None = None


class Gateway:
    def __init__(self, api: Api) -> None:
        self._api = api

    async def listen(self, cursor: Json, listener: Listener) -> NoReturn:
        session = dict(cursor)
        while True:
            try:
                address = (await self._api.call("GET", "/gateway"))["url"]
                async with connect(address, ping_interval=None, close_timeout=1) as socket:
                    await self._follow(socket, session, listener)
            except ConnectionClosed as closed:
                await self._after_close(
                    closed.rcvd.code if closed.rcvd else _NO_CLOSE_CODE, session, listener
                )
            except (OSError, WebSocketException):
                raise TryLater("QQ's gateway does not answer.") from None
            except (KeyError, TypeError, ValueError):
                raise TryLater("QQ's gateway sent something unexpected.") from None
            except Refused as refused:
                raise TryLater(str(refused)) from None
            # QQ moves every connection now and then, which is no error to show.
            await asyncio.sleep(0.5)

    async def _follow(self, socket: ClientConnection, session: Json, listener: Listener) -> None:
        """Returns when QQ asks for a new connection."""
        async with asyncio.timeout(30):
            beat_seconds = json.loads(await socket.recv())["d"]["heartbeat_interval"] / 1000
        greeting = session or {"intents": _PRIVATE_MESSAGES, "shard": [0, 1]}
        signed = greeting | {"token": await self._api.authorization()}
        await socket.send(json.dumps({"op": _RESUME if session else _IDENTIFY, "d": signed}))
        beating = asyncio.create_task(_beat(socket, session, beat_seconds))
        try:
            while True:
                # Each heartbeat is acknowledged, so this much silence means a dead connection.
                async with asyncio.timeout(2 * beat_seconds + 1):
                    frame = json.loads(await socket.recv())
                if frame["op"] == _DISPATCH:
                    await self._take(frame, session, listener)
                elif frame["op"] == _INVALID_SESSION and not session:
                    self._api.forget_token()
                    raise TryLater("QQ's gateway refused to start a session.")
                elif frame["op"] == _INVALID_SESSION:
                    return session.clear()
                elif frame["op"] == _RECONNECT:
                    return None
        finally:
            beating.cancel()

    async def _take(self, frame: Json, session: Json, listener: Listener) -> None:
        incoming = None
        if frame["t"] == "READY":
            session["session_id"] = frame["d"]["session_id"]
        elif frame["t"] == "C2C_MESSAGE_CREATE":
            # One that cannot be read is passed over, or resuming would bring it back for ever.
            with suppress(ValidationError):
                incoming = self._incoming(_Message.model_validate(frame["d"]))
        session["seq"] = frame["s"]
        await listener.take(incoming, dict(session))
        if frame["t"] in ("READY", "RESUMED"):
            await listener.connected()

    async def _after_close(self, code: int, session: Json, listener: Listener) -> None:
        if code in _BARRED:
            raise BadCredentials(f"{_BARRED[code]} Then enter its credentials again.")
        if code == _TOO_MANY_FRAMES:
            raise TryLater("QQ asks the bot to slow down.", 60)
        if code == _TOKEN_REFUSED:
            self._api.forget_token()
        if code in _SESSION_OVER:
            session.clear()
            await listener.take(None, {})
        if not (code == _CONNECTION_EXPIRED and session):
            raise TryLater(f"QQ closed the connection, with code {code}.")

    def _incoming(self, message: _Message) -> Incoming:
        return Incoming(
            id=message.id,
            account=message.author.user_openid,
            name=message.author.username,
            sent_at=message.timestamp,
            text=message.content.strip(),
            language="zh",
            files=tuple(
                Offered(each.filename or "file", each.size, partial(downloads.fetch, self._api, each.url))
                for each in message.attachments or ()
            ),
        )


async def _beat(socket: ClientConnection, session: Json, seconds: float) -> None:
    with suppress(ConnectionClosed):
        while True:
            await asyncio.sleep(seconds)
            await socket.send(json.dumps({"op": _HEARTBEAT, "d": session.get("seq")}))
