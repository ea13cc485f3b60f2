"""QQ's bot platform (API v2) on loopback, with the limits and error codes that its documents give.

The documents are named in docs/extending.md. Where they give a rule but no number, ours is marked so.
"""

import asyncio
import base64
import itertools
import re
import socket
import time
from collections import Counter
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

from tests.support.crew import eventually

APP_ID, SECRET, BOT_NAME = "102000001", "dummysecretdummysecretdummysecre", "Acme助手"
REPLIES, WINDOW_SECONDS, STREAM_WINDOW_SECONDS, UNPROMPTED_A_MINUTE = 4, 3600, 300, 20
MOST_CHARACTERS = 2000  # Ours.
MOST_BYTES = {1: 30 << 20, 4: 100 << 20}
PRIVATE_MESSAGES = 1 << 25


class _Refusal(Exception):
    def __init__(self, code, message, status=400):
        self.code, self.message, self.status = code, message, status


class _Server(uvicorn.Server):
    def capture_signals(self):
        return nullcontext()


@dataclass
class Shown:
    """A message of the bot's, as the person sees it."""

    text: str
    reply_to: str | None
    file: tuple | None = None
    """Its type, name and bytes."""
    streaming: bool = False
    pieces: int = 0


@dataclass
class _Prompt:
    user: str
    at: float
    numbers: set = field(default_factory=set)


class User:
    def __init__(self, qq, openid):
        self.qq, self.openid = qq, openid
        self.chat = []
        self.takes_unprompted = True
        """QQ has a switch for this in each chat with a bot."""
        self.unprompted_at = []
        self._read = 0

    async def says(self, text="", *attachments, at=None):
        """Returns the event's data, which `QQ.dispatch` can send again."""
        id = f"ROBOT1.0_{next(self.qq.counter)}.x!"
        self.qq.prompts[id] = _Prompt(self.openid, self.qq.now())
        event = {
            "id": id,
            "author": {"user_openid": self.openid},
            "content": text,
            "timestamp": (at or datetime.now(UTC)).isoformat(timespec="seconds"),
        } | ({"attachments": attachments} if attachments else {})
        await self.qq.dispatch("C2C_MESSAGE_CREATE", event)
        return event

    async def answers(self, text):
        """After the two seconds that it takes to read a question."""
        return await self.says(text, at=datetime.now(UTC) + timedelta(seconds=2))

    async def sees(self, text):
        """The next message with this in it, after the last one that was seen. Streams are left out."""

        def found():
            for place, shown in enumerate(self.chat):
                if place >= self._read and not shown.pieces and text in shown.text:
                    self._read = place + 1
                    return shown
            return None

        try:
            return await eventually(found, 60)
        except TimeoutError:
            raise AssertionError(f"No {text!r} in {self.chat}. Refused: {self.qq.refused}") from None


class QQ:
    def __init__(self):
        self.secret, self.token_seconds, self.heartbeat_ms = SECRET, 7200, 45_000
        self.acknowledges, self.streams = True, True
        self.closes_with = None
        """The close code that answers each sign-in at the gateway."""
        self.failures = []
        """Each `(code, status)` answers one message. With no code, it is taken but the answer is lost."""
        self.refused = []
        """Each refusal's code, with the `msg_id` of its request."""
        self.greetings, self.heartbeats, self.downloads = [], [], []
        self.counter = itertools.count(1)
        self.prompts, self.tokens = {}, {}
        self._users, self._files, self._uploads, self._streams = {}, {}, {}, {}
        self._session, self._events, self._socket = None, [], None
        self._skipped = 0

    async def __aenter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.settings = {"qq_api_url": self.url, "qq_token_url": f"{self.url}/app/getAppAccessToken"}
        routes = [
            Route("/app/getAppAccessToken", self._give_token, methods=["POST"]),
            Route("/users/@me", self._api(self._me)),
            Route("/gateway", self._api(self._gateway)),
            Route("/v2/users/{openid}/messages", self._api(self._message), methods=["POST"]),
            Route("/v2/users/{openid}/stream_messages", self._api(self._piece), methods=["POST"]),
            Route("/v2/users/{openid}/files", self._api(self._upload), methods=["POST"]),
            Route("/download/{key}", self._download),
            WebSocketRoute("/websocket/", self._connect),
        ]
        options = {"lifespan": "off", "log_config": None, "access_log": False, "ws": "websockets-sansio"}
        self._server = _Server(uvicorn.Config(Starlette(routes=routes), **options))
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return self

    async def __aexit__(self, *_):
        self._server.should_exit = True
        await self._serving

    def user(self, name):
        openid = name.encode().hex().upper().ljust(32, "0")
        return self._users.setdefault(openid, User(self, openid))

    def attachment(self, name, content, content_type="file"):
        """`content` is bytes, or the address that the download is redirected to."""
        self._files[key := str(next(self.counter))] = content
        url = f"{self.url}/download/{key}"
        return {"content_type": content_type, "filename": name, "size": len(content), "url": url}

    def now(self):
        return time.monotonic() + self._skipped

    def let_pass(self, minutes):
        self._skipped += minutes * 60

    def refusals(self):
        return Counter(code for code, _ in self.refused)

    async def until_online(self, greetings=1):
        await eventually(lambda: self._socket and len(self.greetings) >= greetings)

    async def until_offline(self):
        await eventually(lambda: not self._socket)

    async def dispatch(self, kind, data):
        """With no connection, the event waits for the session to be resumed."""
        self._events.append({"op": 0, "s": len(self._events) + 1, "t": kind, "d": data})
        if self._socket:
            await self._socket.send_json(self._events[-1])

    async def send(self, frame):
        await self._socket.send_json(frame)

    async def cut(self, code=4009, forget=False):
        connection, self._socket = self._socket, None
        if forget:
            self._session = None
        await connection.close(code)

    async def _connect(self, connection):
        await connection.accept()
        with suppress(WebSocketDisconnect, RuntimeError):
            await connection.send_json({"op": 10, "d": {"heartbeat_interval": self.heartbeat_ms}})
            while True:
                await self._hear(connection, await connection.receive_json())
        if self._socket is connection:
            self._socket = None

    async def _hear(self, connection, frame):
        op, data = frame["op"], frame.get("d")
        if op == 1:
            self.heartbeats.append(data)
            return self.acknowledges and await connection.send_json({"op": 11})
        if op not in (2, 6):
            return await connection.close(4001)
        self.greetings.append("identify" if op == 2 else "resume")
        if self.closes_with or not self._is_valid(data["token"]):
            return await connection.close(self.closes_with or 4004)
        if op == 6:
            if data["session_id"] != self._session:
                return await connection.send_json({"op": 9, "d": False})
            sent = data["seq"]
            while sent < len(self._events):
                await connection.send_json(self._events[sent])
                sent += 1
            self._socket = connection
            return await self.dispatch("RESUMED", "")
        if data["intents"] != PRIVATE_MESSAGES or data["shard"] != [0, 1]:
            return await connection.close(4014)
        self._session, self._events, self._socket = f"session-{next(self.counter)}", [], connection
        return await self.dispatch("READY", {"version": 1, "session_id": self._session, "user": self._me()})

    def _is_valid(self, authorization):
        scheme, _, token = authorization.partition(" ")
        return scheme == "QQBot" and self.tokens.get(token, 0) > self.now()

    async def _give_token(self, request):
        if await request.json() != {"appId": APP_ID, "clientSecret": self.secret}:
            return JSONResponse({"code": 100016, "message": "invalid appid or secret"})
        # The same token is given until its last minute.
        token = next((each for each, ends in self.tokens.items() if ends - self.now() > 60), None)
        if token is None:
            self.tokens[token := f"token-{next(self.counter)}"] = self.now() + self.token_seconds
        return JSONResponse(
            {"access_token": token, "expires_in": str(round(self.tokens[token] - self.now()))}
        )

    def _api(self, answer):
        async def endpoint(request):
            body = await request.json() if request.method == "POST" else {}
            try:
                if not self._is_valid(request.headers.get("authorization", "")):
                    raise _Refusal(11244, "token not exist or expire", 401)
                if openid := request.path_params.get("openid"):
                    return JSONResponse(answer(self._users[openid], body))
                return JSONResponse(answer())
            except _Refusal as refusal:
                self.refused.append((refusal.code, body.get("msg_id")))
                return JSONResponse({"code": refusal.code, "message": refusal.message}, refusal.status)

        return endpoint

    def _me(self):
        return {"id": "6158788878435714165", "username": BOT_NAME, "bot": True}

    def _gateway(self):
        return {"url": f"ws{self.url[4:]}/websocket/"}

    def _message(self, user, body):
        code, status = self.failures.pop(0) if self.failures else (None, None)
        if code:
            raise _Refusal(code, "消息发送异常", status)
        text, file = body.get("content", ""), None
        if body["msg_type"] == 7:
            if not (file := self._uploads.get(body["media"]["file_info"])):
                raise _Refusal(304080, "文件信息无效")
        elif body["msg_type"] != 0 or not text.strip():
            raise _Refusal(22006, "消息类型与内容不匹配")
        _check_content(text)
        self._count(user, body, WINDOW_SECONDS)
        user.chat.append(Shown(text, body.get("msg_id"), file))
        if status:
            raise _Refusal(None, "The answer was lost.", status)
        return {"id": f"sent-{next(self.counter)}", "timestamp": datetime.now(UTC).isoformat()}

    def _piece(self, user, body):
        if not self.streams:
            raise _Refusal(11253, "无接口权限", 403)
        id = body.get("stream_msg_id")
        shown = self._streams[id] if id else Shown("", body["msg_id"], streaming=True)
        text = body["content_raw"] if body["input_mode"] == "replace" else shown.text + body["content_raw"]
        if not shown.streaming or not text.startswith(shown.text) or body["index"] < shown.pieces:
            raise _Refusal(40007, "已下发内容前缀不可修改")
        _check_content(text)
        if not id:
            self._count(user, body, STREAM_WINDOW_SECONDS)
            self._streams[id := f"stream-{next(self.counter)}"] = shown
            user.chat.append(shown)
        elif self.now() - self.prompts[body["msg_id"]].at > STREAM_WINDOW_SECONDS:
            raise _Refusal(40034005, "回复消息msg_id已过期")
        shown.text, shown.pieces, shown.streaming = text, body["index"] + 1, body["input_state"] == 1
        return {"id": id, "timestamp": datetime.now(UTC).isoformat()}

    def _count(self, user, body, window):
        if "msg_id" not in body:
            if not user.takes_unprompted:
                raise _Refusal(40054013, "用户拒收消息")
            if sum(self.now() - at < 60 for at in user.unprompted_at) >= UNPROMPTED_A_MINUTE:
                raise _Refusal(40034100, "主动消息发送超过频控限制")
            user.unprompted_at.append(self.now())
            return
        prompt, number = self.prompts.get(body["msg_id"]), body.get("msg_seq", 1)
        if not prompt or prompt.user != user.openid:
            raise _Refusal(40034024, "请求参数msg_id无效或越权")
        if self.now() - prompt.at > window:
            raise _Refusal(40034005, "回复消息msg_id已过期")
        if number in prompt.numbers:
            raise _Refusal(40054005, "消息被去重")
        if len(prompt.numbers) >= REPLIES:
            raise _Refusal(40034128, "被动回复时间或次数超限")
        prompt.numbers.add(number)

    def _upload(self, user, body):
        kind, content = body["file_type"], base64.b64decode(body["file_data"])
        if not content or (kind == 1 and not content.startswith((b"\x89PNG", b"\xff\xd8"))):
            raise _Refusal(850019, "富媒体文件格式不支持")
        if len(content) > MOST_BYTES[kind]:
            raise _Refusal(850031, "上传文件超过大小限制")
        self._uploads[info := f"file-{next(self.counter)}"] = (kind, body.get("file_name"), content)
        return {"file_uuid": info, "file_info": info, "ttl": 3600}

    async def _download(self, request):
        self.downloads.append(dict(request.headers))
        content = self._files[request.path_params["key"]]
        return RedirectResponse(content) if isinstance(content, str) else Response(content)


def _check_content(text):
    if len(text) > MOST_CHARACTERS:
        raise _Refusal(40054007, "消息长度超限")
    if re.search(r"[a-z0-9]\.(com|org|net|cn|md)\b", text):
        raise _Refusal(304003, "url not allowed")
    if "违禁词" in text:
        raise _Refusal(40034006, "消息内容违规")


async def serve_qq(crew, **settings):
    """Starts it, and points the server at it."""
    qq = await crew.extras.enter_async_context(QQ())
    await crew.restart_server(**qq.settings, **settings)
    return qq
