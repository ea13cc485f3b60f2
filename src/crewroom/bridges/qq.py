"""QQ's official bots (API v2): a WebSocket brings private messages in, and HTTP takes replies out."""

import asyncio
import base64
import hashlib
import json
import re
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NoReturn
from urllib.parse import quote

import httpx2
from pydantic import AwareDatetime, BaseModel, ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from crewroom.bridges.bridge import (
    MB,
    Attached,
    BadCredentials,
    Bridge,
    Chat,
    Identity,
    Incoming,
    Json,
    Listener,
    Offered,
    Outgoing,
    OutOfReach,
    TryLater,
    Undeliverable,
)
from crewroom.bridges.plain_text import in_parts, plain

# A person's message may be answered 4 times in an hour, and by a stream for 5 minutes.
_REPLIES = 4
_REPLIES_KEPT_FROM_PROGRESS = 2
_REPLY_WINDOW = timedelta(minutes=59)
_STREAM_WINDOW = timedelta(minutes=4, seconds=30)
_SECONDS_TO_END_A_STREAM = 20
_UNSTREAMED_PROGRESS_SECONDS = 180
_PROGRESS_REMEMBERED = 8
# QQ refuses what is too long, and does not say how long that is.
_MOST_CHARACTERS = 1800
# Until a token's last minute, asking again gives the same one.
_RENEW_SECONDS_EARLY = 45

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _INVALID_SESSION = 0, 1, 2, 6, 7, 9
_PRIVATE_MESSAGES = 1 << 25
_TEXT, _MEDIA = 0, 7
_PHOTO, _FILE = 1, 4
_STREAMING, _STREAMED = 1, 10

_WRONG_CREDENTIALS = {10004, 100007, 100016}
_WRONG_TOKEN = {11241, 11242, 11243, 11244}
_REPLIES_OVER = {304103, 40034005, 40034024, 40034128}
_DUPLICATE = 40054005
_ADDRESS_REFUSED = {304003, 40034028, 40054010}
_TOO_FAST = {22009, 50002, 100001, 40034100}
_PASSING = {50001, 304082, 304083, 40034004, 40054006, 40054016, 50055002}
_UNPROMPTED_REFUSED = {40034105, 40054004, 40054013}
_IN_WORDS = {
    40034006: "QQ's content filter refused it.",
    40054007: "QQ finds it too long.",
    850019: "QQ does not take this kind of file.",
    850031: "QQ finds the file too large.",
    **dict.fromkeys(_ADDRESS_REFUSED, "QQ refused an address in it. Allow the address at q.qq.com."),
}
_NO_CLOSE_CODE, _TOKEN_REFUSED, _TOO_MANY_FRAMES, _CONNECTION_EXPIRED = 1006, 4004, 4008, 4009
_SESSION_OVER = {4006, 4007, *range(4900, 4914)}
_BARRED = {
    4014: "This bot may not receive private messages. Allow that at q.qq.com.",
    4914: "QQ lets this bot into its sandbox only. Publish it at q.qq.com.",
    4915: "QQ has banned this bot. Appeal at q.qq.com.",
}

_FILE_HOSTS = (".qq.com", ".qq.com.cn", ".qpic.cn", ".ugcimg.cn", ".weiyun.com")
_MOST_REDIRECTS = 3
_DOT_IN_ADDRESS = re.compile(r"(?<=\w)\.(?=[A-Za-z]{2})|(?<=\d)\.(?=\d{1,3}\.\d)")
_DOTS_CHANGED = "(QQ 不允许发送网址 / QQ refuses web addresses: . → 。)"


class _Refused(Undeliverable):
    def __init__(self, code: int, message: object) -> None:
        super().__init__(_IN_WORDS.get(code) or f"QQ refused, with code {code}: {str(message)[:200]}")
        self.code = code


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


class QQ(Bridge):
    title = "QQ"
    credential_names = ("app_id", "secret")
    largest_download = 20 * MB
    largest_upload = 10 * MB
    edits = True
    progress_seconds = 1.0

    _token = ""
    _renew_at = 0.0

    async def check(self) -> Identity:
        try:
            me = await self._call("GET", "/users/@me")
        except _Refused as refused:
            raise BadCredentials(f"{refused} Is this server on the bot's IP allowlist at q.qq.com?") from None
        return Identity(self.credentials["app_id"], str(me.get("username") or self.credentials["app_id"]))

    async def listen(self, cursor: Json, listener: Listener) -> NoReturn:
        session = dict(cursor)
        while True:
            try:
                address = (await self._call("GET", "/gateway"))["url"]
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
            except _Refused as refused:
                raise TryLater(str(refused)) from None
            # QQ moves every connection now and then, which is no error to show.
            await asyncio.sleep(0.5)

    async def _follow(self, socket: ClientConnection, session: Json, listener: Listener) -> None:
        """Returns when QQ asks for a new connection."""
        async with asyncio.timeout(30):
            beat_seconds = json.loads(await socket.recv())["d"]["heartbeat_interval"] / 1000
        greeting = session or {"intents": _PRIVATE_MESSAGES, "shard": [0, 1]}
        signed = greeting | {"token": await self._authorization()}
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
                    self._renew_at = 0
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
            self._renew_at = 0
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
                Offered(each.filename or "file", each.size, partial(self._download, each.url))
                for each in message.attachments or ()
            ),
        )

    async def _download(self, address: str) -> bytes:
        try:
            # QQ leaves the scheme out of some.
            url = httpx2.URL(address if re.match("https?://", address) else f"https://{address.lstrip('/')}")
            for _ in range(_MOST_REDIRECTS + 1):
                async with self.http.stream("GET", self._at_qq(url)) as response:
                    if not response.has_redirect_location:
                        return await self._content(response.raise_for_status())
                    url = url.join(response.headers["location"])
        except (httpx2.HTTPError, httpx2.InvalidURL):
            pass
        raise Undeliverable("QQ did not hand the file over.")

    def _at_qq(self, url: httpx2.URL) -> httpx2.URL:
        api = httpx2.URL(str(self.settings.qq_api_url))
        if (url.scheme, url.netloc) == (api.scheme, api.netloc):
            return url
        if url.host.endswith(_FILE_HOSTS) and url.port is None:
            return url.copy_with(scheme="https")
        raise Undeliverable("The file is not on one of QQ's own hosts.")

    async def _content(self, response: httpx2.Response) -> bytes:
        content = bytearray()
        async for piece in response.aiter_bytes():
            content += piece
            if len(content) > self.largest_download:
                raise Undeliverable(f"The file is larger than {self.largest_download // MB} MB.")
        return bytes(content)

    def split(self, markdown: str) -> list[str]:
        return in_parts(plain(markdown), _MOST_CHARACTERS)

    async def send(self, chat: Chat, outgoing: Outgoing) -> str:
        if outgoing.progress:
            await self.edit(chat, key := secrets.token_hex(8), outgoing)
            return key
        if file := outgoing.file:
            body = {"msg_type": _MEDIA, "content": " ", "media": await self._upload(chat, file)}
            return await self._deliver(chat, body, file.content)
        try:
            return await self._say(chat, outgoing.text)
        except _Refused as refused:
            if refused.code not in _ADDRESS_REFUSED:
                raise
            return await self._say(chat, f"{_undotted(outgoing.text)}\n\n{_DOTS_CHANGED}")

    async def _say(self, chat: Chat, text: str) -> str:
        return await self._deliver(chat, {"msg_type": _TEXT, "content": text}, text.encode())

    async def _upload(self, chat: Chat, file: Attached) -> Json:
        kind = _PHOTO if file.media_type in ("image/png", "image/jpeg") else _FILE
        data = (await asyncio.to_thread(base64.b64encode, file.content)).decode()
        body = {"file_type": kind, "file_name": file.name, "file_data": data, "srv_send_msg": False}
        return {"file_info": (await self._post(chat, "files", body)).get("file_info")}

    async def _deliver(self, chat: Chat, body: Json, content: bytes) -> str:
        """As a reply while QQ allows one, and otherwise on its own."""
        digest = hashlib.sha256(content).hexdigest()
        # With the numbers of a try whose answer was lost, QQ can tell whether it has this message already.
        repeated = chat.state.pop("unanswered", {}).get(digest)
        while reply := repeated or _next_reply(chat, _REPLY_WINDOW):
            try:
                return str((await self._post(chat, "messages", body | reply)).get("id", digest))
            except TryLater:
                chat.state["unanswered"] = {digest: reply}
                raise
            except _Refused as refused:
                if refused.code == _DUPLICATE and repeated:
                    return digest
                _note_refusal(chat, reply, refused)
                if refused.code not in {_DUPLICATE, *_REPLIES_OVER}:
                    raise
            repeated = None
        try:
            return str((await self._post(chat, "messages", body)).get("id", digest))
        except _Refused as refused:
            if refused.code in _UNPROMPTED_REFUSED:
                raise OutOfReach("QQ lets the bot send nothing more until you write to it.") from None
            raise

    async def edit(self, chat: Chat, sent: str, outgoing: Outgoing) -> None:
        """Show what the progress has gained. Nothing else can be changed once it is sent."""
        assert outgoing.progress
        remembered = chat.state.get("progress", [])
        progress = next((each for each in remembered if each["key"] == sent), None)
        if progress is None:
            progress = {"key": sent, "shown": 0, "stream": None, "streams": True, "said_at": 0}
            chat.state["progress"] = [*remembered[1 - _PROGRESS_REMEMBERED :], progress]
        text, done = "\n".join(outgoing.progress.lines), outgoing.progress.done
        # QQ takes some files' names for addresses. Without its dots, a text is as long as it was.
        for wording in (text, _undotted(text)):
            with suppress(_Refused):
                if not await self._stream(chat, progress, wording, done) and not done:
                    await self._summarise(chat, progress, wording)
                return

    async def _stream(self, chat: Chat, progress: Json, text: str, final: bool) -> bool:
        """One message that grows, for the price of one reply. False if there can be none just now."""
        if progress["stream"] and time.time() > progress["stream"]["ends"] + _SECONDS_TO_END_A_STREAM:
            progress["stream"] = None
        if not progress["stream"]:
            may_start = progress["streams"] and not final and text[progress["shown"] :].strip()
            if not (may_start and (reply := _next_reply(chat, _STREAM_WINDOW, _REPLIES_KEPT_FROM_PROGRESS))):
                return False
            ends = (chat.heard_at + _STREAM_WINDOW).timestamp()
            progress["stream"] = {"text": "", "ends": ends, "numbers": reply | {"index": 0}}
        stream = progress["stream"]
        gained = text[progress["shown"] :][: _MOST_CHARACTERS - len(stream["text"])]
        grown = (stream["text"] + gained).lstrip()
        final = final or progress["shown"] + len(gained) < len(text) or time.time() > stream["ends"]
        if not gained and not final:
            return True
        body = {"input_mode": "replace", "content_type": "text", "content_raw": grown, **stream["numbers"]}
        stream["numbers"]["index"] += 1
        try:
            sent = await self._post(
                chat, "stream_messages", body | {"input_state": _STREAMED if final else _STREAMING}
            )
        except _Refused as refused:
            if not stream["text"] or refused.code in _REPLIES_OVER:
                _note_refusal(chat, body, refused)
            if _is_for_its_dots(refused, gained):
                stream["numbers"]["index"] -= 1
                progress["stream"] = stream if stream["text"] else None
                raise
            if not stream["text"]:
                progress["streams"] = False
            progress["stream"] = None
            return False
        stream["numbers"].setdefault("stream_msg_id", sent.get("id"))
        stream["text"] = grown
        progress |= {"shown": progress["shown"] + len(gained), "said_at": time.time()}
        progress["stream"] = None if final else stream
        return True

    async def _summarise(self, chat: Chat, progress: Json, text: str) -> None:
        """The newest steps as an ordinary message, rarely, since each one rings the person's phone."""
        news = text[progress["shown"] :].strip()[-_MOST_CHARACTERS:]
        if not news or time.time() < progress["said_at"] + _UNSTREAMED_PROGRESS_SECONDS:
            return
        reply = _next_reply(chat, _REPLY_WINDOW, _REPLIES_KEPT_FROM_PROGRESS) or {}
        try:
            await self._post(chat, "messages", {"msg_type": _TEXT, "content": news} | reply)
        except _Refused as refused:
            _note_refusal(chat, reply, refused)
            if _is_for_its_dots(refused, news):
                raise
        progress |= {"shown": len(text), "said_at": time.time()}

    async def _post(self, chat: Chat, what: str, body: Json) -> Json:
        return await self._call("POST", f"/v2/users/{quote(chat.account, safe='')}/{what}", body)

    async def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        url = str(self.settings.qq_api_url).rstrip("/") + path
        for _ in range(2):
            headers = {"authorization": await self._authorization()}
            try:
                return await self._request(method, url, json=body, headers=headers)
            except _Refused as refused:
                if refused.code not in _WRONG_TOKEN:
                    raise
                self._renew_at = 0
        raise TryLater("QQ refuses the access token that it gave.")

    async def _authorization(self) -> str:
        if time.monotonic() >= self._renew_at:
            asking = {"appId": self.credentials["app_id"], "clientSecret": self.credentials["secret"]}
            try:
                given = await self._request("POST", str(self.settings.qq_token_url), json=asking)
                self._token, seconds = given["access_token"], float(given["expires_in"])
            except (_Refused, KeyError, TypeError, ValueError) as error:
                if isinstance(error, _Refused) and error.code in _WRONG_CREDENTIALS:
                    raise BadCredentials(
                        "QQ does not accept this AppID and AppSecret. Copy them again from q.qq.com."
                    ) from None
                raise TryLater("QQ gave no access token.") from None
            self._renew_at = time.monotonic() + seconds - _RENEW_SECONDS_EARLY
        return f"QQBot {self._token}"

    async def _request(self, method: str, url: str, **options: Any) -> Json:
        try:
            response = await self.http.request(method, url, **options)
        except httpx2.HTTPError:
            raise TryLater("QQ cannot be reached.") from None
        try:
            answer = dict(response.json())
            # A refusal may come with status 200.
            code = int(answer.get("code") or answer.get("err_code") or 0)
        except (TypeError, ValueError):
            raise TryLater(f"QQ's answer, with status {response.status_code}, could not be read.") from None
        if code in _TOO_FAST or response.status_code == 429:
            raise TryLater("QQ asks the bot to slow down.", 30)
        if code in _PASSING or (response.is_server_error and code not in _WRONG_TOKEN):
            raise TryLater(f"QQ is in trouble, with code {code or response.status_code}.")
        if code or not response.is_success:
            raise _Refused(code or response.status_code, answer.get("message", ""))
        return answer


async def _beat(socket: ClientConnection, session: Json, seconds: float) -> None:
    with suppress(ConnectionClosed):
        while True:
            await asyncio.sleep(seconds)
            await socket.send(json.dumps({"op": _HEARTBEAT, "d": session.get("seq")}))


def _next_reply(chat: Chat, window: timedelta, keeping: int = 0) -> Json | None:
    """Takes one of the replies that the person's newest message allows."""
    if chat.state.get("replies", {}).get("to") != chat.heard:
        chat.state["replies"] = {"to": chat.heard, "left": _REPLIES, "number": 0}
    replies = chat.state["replies"]
    if replies["left"] <= keeping or datetime.now(UTC) - chat.heard_at > window:
        return None
    replies["left"] -= 1
    replies["number"] += 1
    return {"msg_id": chat.heard, "msg_seq": replies["number"]}


def _note_refusal(chat: Chat, reply: Json, refused: _Refused) -> None:
    """An id that has run out is never used again. What was refused for its content has cost no reply."""
    replies = chat.state["replies"]
    if replies["to"] == reply.get("msg_id") and refused.code != _DUPLICATE:
        replies["left"] = 0 if refused.code in _REPLIES_OVER else replies["left"] + 1
    if refused.code in _REPLIES_OVER:
        for progress in chat.state.get("progress", ()):
            if progress["stream"] and progress["stream"]["numbers"]["msg_id"] == reply.get("msg_id"):
                progress["stream"] = None


def _is_for_its_dots(refused: _Refused, text: str) -> bool:
    return refused.code in _ADDRESS_REFUSED and _undotted(text) != text


def _undotted(text: str) -> str:
    return _DOT_IN_ADDRESS.sub("。", text)
