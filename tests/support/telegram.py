"""Telegram's Bot API on loopback, built from its published reference, with the limits that it states."""

import asyncio
import html
import itertools
import json
import math
import re
import socket
import time
from collections import defaultdict
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tests.support.crew import eventually

TOKEN = "7000001:dummy-token_of_a_test"
MB = 1024 * 1024
STYLES = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "tg-spoiler"}
_PIECE = re.compile(
    r'<(/?)([a-z-]+)((?: [a-z-]+="[^"<>]*")*)>|(&(?:lt|gt|amp|quot|#[0-9]+|#x[0-9a-f]+);|[^<>&]+)|(.)', re.S
)


class Fault(Exception):
    def __init__(self, code, description, **parameters):
        super().__init__(description)
        self.body = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad(why):
    return Fault(400, f"Bad Request: {why}")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def _may_hold(outer, inner):
    if "blockquote" in (outer, inner):
        return inner != "blockquote"
    if {outer, inner} & {"pre", "code"}:
        return (outer, inner) == ("pre", "code")
    return outer in STYLES or inner in STYLES


def parse_html(markup):
    """The text that a message shows. Where Telegram would silently drop formatting, this refuses."""
    text, opened, entities = [], [], 0
    if len(markup.encode()) > 2**15:
        raise bad("text is too long")
    for closing, tag, attributes, characters, stray in _PIECE.findall(markup):
        if stray or (tag and tag not in {*STYLES, "a", "code", "pre", "blockquote"}):
            raise bad(f"can't parse entities: unsupported start tag or character {tag or stray!r}")
        if characters:
            text.append(html.unescape(characters) if characters[0] == "&" else characters)
        elif closing:
            if not opened or opened.pop() != tag:
                raise bad(f"can't parse entities: unmatched end tag {tag!r}")
        elif not all(_may_hold(outer, tag) for outer in opened) or (tag == "a") != ("href=" in attributes):
            raise bad(f"can't parse entities: {tag!r} cannot be within {opened}")
        else:
            opened.append(tag)
            entities += 1
    if opened or entities > 100:
        raise bad("can't parse entities: a tag is not closed, or there are too many")
    return "".join(text)


def shown_text(fields, name="text", limit=4096):
    text = str(fields.get(name, ""))
    text = (parse_html(text) if fields.get("parse_mode") == "HTML" else text).strip()
    if units(text) > limit:
        raise bad("message is too long" if name == "text" else "message caption is too long")
    if name == "text" and not text:
        raise bad("message text is empty")
    return text


def _buttons(fields):
    rows = fields.get("reply_markup", {}).get("inline_keyboard", [])
    buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
    if not all(1 <= len(data.encode()) <= 64 for data in buttons.values()):
        raise bad("BUTTON_DATA_INVALID")
    return buttons


@dataclass
class Sent:
    id: int
    text: str
    html: str = ""
    buttons: dict = field(default_factory=dict)
    silent: bool = False
    file: tuple | None = None
    """Its kind, name and content."""


class Phone:
    """One account's private chat with the bot."""

    def __init__(self, server, account, **profile):
        self.server, self.account = server, account
        self.user = {"id": account, "is_bot": False, "first_name": f"User {account}"} | profile
        self.chat = {"id": account, "type": "private"}
        self.messages = []
        self.started = self.blocked = False
        self._read = set()

    def writes(self, text=None, **fields):
        self.started = True
        message = {"message_id": next(self.server.ids), "date": int(time.time())}
        message |= {"from": self.user, "chat": self.chat} | ({"text": text} if text else {}) | fields
        self.server.push(message=message)
        return message

    def file(self, content, **fields):
        file_id = f"file{next(self.server.ids)}"
        self.server.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)} | fields

    async def presses(self, message, data):
        """Returns what the bot flashes."""
        press = str(next(self.server.ids))
        self.server.flashes[press] = None
        on = {"message_id": message.id, "date": int(time.time()), "chat": self.chat}
        self.server.push(
            callback_query={"id": press, "from": self.user, "message": on, "chat_instance": "1", "data": data}
        )
        await eventually(lambda: self.server.flashes[press] is not None)
        return self.server.flashes[press]

    async def reads(self, part):
        """The first message not yet read that has this in its text, or as its file's name."""

        def found():
            unread = (each for each in self.messages if each.id not in self._read)
            return next((m for m in unread if part in m.text or (m.file and m.file[1] == part)), None)

        try:
            message = await eventually(found)
        except TimeoutError:
            raise AssertionError(f"No {part!r} in {[each.text[:200] for each in self.messages]}") from None
        self._read.add(message.id)
        return message

    async def links(self, person, bot, **args):
        self.writes(f"/start {(await person.call('bot_code', bot=bot['id'], **args))['code']}")
        return await self.reads(f"@{person.handle}")


class _Server(uvicorn.Server):
    def capture_signals(self):
        return nullcontext()


class Telegram:
    def __init__(self):
        self.token = TOKEN
        self.ids = itertools.count(1)
        self.phones, self.files, self.flashes, self.menus = {}, {}, {}, {}
        self.updates = []
        self.faults = []
        """Every refusal that the bot has earned."""
        self.down = False
        self._update_ids = itertools.count(500)
        self._poll = None
        self._booked_until, self._banned_until = defaultdict(float), defaultdict(float)
        self._floods = {}

    @classmethod
    @asynccontextmanager
    async def running(cls):
        self = cls()
        app = Starlette(
            routes=[
                Route("/bot{token}/{method}", self._serve, methods=["GET", "POST"]),
                Route("/file/bot{token}/files/{file}", self._download),
            ]
        )
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = _Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none"))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield self
        finally:
            self.down = server.should_exit = True
            self._end_poll()
            await serving

    def phone(self, account, **profile):
        return self.phones.setdefault(account, Phone(self, account, **profile))

    def push(self, **update):
        self.updates.append({"update_id": next(self._update_ids)} | update)
        self._end_poll()

    def revoke(self, new_token):
        self.token = new_token
        self._end_poll()

    def flood(self, phone, after, seconds):
        """After this many more messages, the chat is closed to the bot for a while."""
        self._floods[phone.account] = (after, seconds)

    async def until_taken(self):
        await eventually(lambda: not self.updates)

    def _end_poll(self, fault=None):
        if self._poll and not self._poll.done():
            self._poll.set_result(fault)

    async def _serve(self, request):
        if self.down:
            return Response("Bad Gateway", 502)
        try:
            if request.path_params["token"] != self.token:
                raise Fault(401, "Unauthorized")
            if not (method := getattr(self, f"_api_{request.path_params['method'].lower()}", None)):
                raise Fault(404, "Not Found")
            if request.headers.get("content-type", "").startswith("multipart/"):
                async with request.form() as form:
                    fields = {
                        name: value if isinstance(value, str) else (value.filename, await value.read())
                        for name, value in form.items()
                    }
            else:
                fields = json.loads(await request.body() or "{}")
            return JSONResponse({"ok": True, "result": await method(fields)})
        except ClientDisconnect:
            return Response()
        except Fault as fault:
            self.faults.append(str(fault))
            return JSONResponse(fault.body, fault.body["error_code"])

    async def _download(self, request):
        content = self.files.get(request.path_params["file"])
        return Response(content, 200 if content and request.path_params["token"] == self.token else 404)

    async def _api_getme(self, _fields):
        account = int(self.token.partition(":")[0])
        return {"id": account, "is_bot": True, "first_name": "Crew", "username": "crew_bot"}

    async def _api_setmycommands(self, fields):
        for each in fields["commands"]:
            if (
                not re.fullmatch("[a-z0-9_]{1,32}", each["command"])
                or not 1 <= len(each["description"]) <= 256
            ):
                raise bad("BOT_COMMAND_INVALID")
        self.menus[fields.get("language_code", "")] = [each["command"] for each in fields["commands"]]
        return True

    async def _api_getupdates(self, fields):
        self._end_poll(Fault(409, "Conflict: terminated by other getUpdates request"))
        self.updates = [each for each in self.updates if each["update_id"] >= fields.get("offset", 0)]
        if not self.updates and fields.get("timeout"):
            self._poll = poll = asyncio.get_running_loop().create_future()
            await asyncio.wait([poll], timeout=fields["timeout"])
            if poll.done() and poll.result():
                raise poll.result()
        return self.updates[: fields.get("limit", 100)]

    async def _api_getfile(self, fields):
        if len(self.files[fields["file_id"]]) > 20 * MB:
            raise bad("file is too big")
        return {"file_id": fields["file_id"], "file_path": f"files/{fields['file_id']}"}

    async def _api_answercallbackquery(self, fields):
        if self.flashes.get(fields["callback_query_id"], "") is not None:
            raise bad("query is too old and response timeout expired or query ID is invalid")
        if len(fields.get("text", "")) > 200:
            raise bad("MESSAGE_TOO_LONG")
        self.flashes[fields["callback_query_id"]] = fields.get("text", "")
        return True

    def _reach(self, fields):
        """One message a second in a chat. Telegram does not say how long a burst may be: here, ten."""
        account, now = int(fields["chat_id"]), time.monotonic()
        phone = self.phones.get(account)
        if phone is None or not phone.started:
            raise bad("chat not found")
        if phone.blocked:
            raise Fault(403, "Forbidden: bot was blocked by the user")
        if account in self._floods:
            after, seconds = self._floods.pop(account)
            if after:
                self._floods[account] = (after - 1, seconds)
            else:
                self._banned_until[account] = now + seconds
        booked = max(self._booked_until[account], now) + 1
        if (wait := max(self._banned_until[account] - now, booked - now - 10)) > 0:
            wait = math.ceil(round(wait, 6))
            raise Fault(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        self._booked_until[account] = booked
        return phone

    def _deliver(self, phone, sent):
        phone.messages.append(sent)
        return {"message_id": sent.id, "date": int(time.time()), "chat": phone.chat}

    async def _api_sendmessage(self, fields):
        phone, silent = self._reach(fields), fields.get("disable_notification", False)
        return self._deliver(
            phone, Sent(next(self.ids), shown_text(fields), fields["text"], _buttons(fields), silent)
        )

    async def _api_editmessagetext(self, fields):
        phone, text, buttons = self._reach(fields), shown_text(fields), _buttons(fields)
        sent = next((each for each in phone.messages if each.id == fields["message_id"]), None)
        if sent is None:
            raise bad("message to edit not found")
        if (sent.html, sent.buttons) == (fields["text"], buttons):
            raise bad("message is not modified")
        sent.text, sent.html, sent.buttons = text, fields["text"], buttons
        return {"message_id": sent.id, "date": int(time.time()), "chat": phone.chat}

    def _take_file(self, fields, kind, limit):
        phone, (name, content) = self._reach(fields), fields[kind]
        if len(content) > limit:
            raise Fault(413, "Request Entity Too Large")
        if not content:
            raise bad("file must be non-empty")
        if kind == "photo" and not content.startswith((b"\x89PNG", b"\xff\xd8")):
            raise bad("IMAGE_PROCESS_FAILED")
        caption = shown_text(fields, "caption", 1024)
        return self._deliver(phone, Sent(next(self.ids), caption, file=(kind, name, content)))

    async def _api_sendphoto(self, fields):
        return self._take_file(fields, "photo", 10 * MB)

    async def _api_senddocument(self, fields):
        return self._take_file(fields, "document", 50 * MB)


@asynccontextmanager
async def crew_with_telegram(crew, **settings):
    """Restarts the crew's server with its API address on a new loopback Telegram."""
    async with Telegram.running() as telegram:
        await crew.restart_server(telegram_api_url=telegram.url, **settings)
        yield telegram
