"""Telegram, through its Bot API, by long polling."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from itertools import groupby
from typing import Any, NoReturn

import httpx2

from crewroom.bridges import telegram_html, words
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
    Trouble,
    TryLater,
    Undeliverable,
)

_TOKEN = re.compile(r"[0-9]{1,20}(?::|%3A)[\w-]{10,}", re.ASCII)
_POLL_SECONDS = 25
# Telegram keeps an update for a day, and after a quiet week may number the next one lower.
_OFFSET_SECONDS = 2 * 24 * 3600
# It asks for at most one message a second in a chat, and allows a short burst.
_BURST = 8
_LARGEST_PHOTO = 10 * MB
_UNNAMED = {"voice": "voice.ogg", "video": "video.mp4", "video_note": "video.mp4", "audio": "audio.mp3"}


def _without_tokens(record: logging.LogRecord) -> bool:
    record.msg, record.args = _TOKEN.sub("TOKEN", record.getMessage()), None
    return True


# The token is part of every address, and the client logs those.
logging.getLogger("httpx2").addFilter(_without_tokens)


class Telegram(Bridge):
    title = "Telegram"
    credential_names = ("token",)
    largest_download = 20 * MB
    largest_upload = 50 * MB
    edits = True
    buttons = True
    progress_seconds = 2

    @staticmethod
    def link_url(name: str, code: str) -> str:
        return f"https://t.me/{name}?start={code}"

    async def check(self) -> Identity:
        if not _TOKEN.fullmatch(self.credentials["token"]):
            raise BadCredentials("That is not a bot's token. Copy all of it from @BotFather: 123456:ABC…")
        me = await self._call("getMe")
        return Identity(str(me["id"]), me["username"])

    async def listen(self, cursor: Json, listener: Listener) -> NoReturn:
        await self._set_menu()
        wait = 0
        while True:
            offset = cursor["offset"] if time.time() - cursor.get("at", 0) < _OFFSET_SECONDS else 0
            updates = await self._call(
                "getUpdates", offset=offset, timeout=wait, allowed_updates=["message", "callback_query"]
            )
            if not wait:
                await listener.connected()
                wait = _POLL_SECONDS
            for _, group in groupby(updates, _album):
                album = list(group)
                cursor = {"offset": album[-1]["update_id"] + 1, "at": time.time()}
                if press := album[0].get("callback_query"):
                    flash = await listener.take(_pressed(press), cursor)
                    with suppress(Trouble):
                        await self._call(
                            "answerCallbackQuery", callback_query_id=press["id"], text=(flash or "")[:200]
                        )
                else:
                    await listener.take(self._written([each.get("message", {}) for each in album]), cursor)

    async def _set_menu(self) -> None:
        for code, language in (("", 0), ("zh", 1)):
            menu = [{"command": name, "description": both[language]} for name, both in words.MENU.items()]
            with suppress(Undeliverable, TryLater):
                await self._call("setMyCommands", commands=menu, language_code=code)

    def _written(self, album: list[Json]) -> Incoming | None:
        first = album[0]
        if not (sender := _person(first, first)):
            return None
        return Incoming(
            id=f"{sender['id']}/{first['message_id']}",
            account=str(sender["id"]),
            sent_at=datetime.fromtimestamp(first["date"], UTC),
            text="\n".join(filter(None, map(_text, album))),
            name=f"@{sender['username']}" if "username" in sender else sender.get("first_name", ""),
            language=sender.get("language_code", ""),
            files=tuple(filter(None, map(self._offered, album))),
            quoting=str(first["reply_to_message"]["message_id"]) if "reply_to_message" in first else None,
        )

    def _offered(self, message: Json) -> Offered | None:
        if "photo" in message:
            file = max(message["photo"], key=lambda size: size["width"])
            name = f"photo-{message['message_id']}.jpg"
        elif kind := next((each for each in ("document", *_UNNAMED) if each in message), None):
            file = message[kind]
            name = file.get("file_name") or _UNNAMED.get(kind, "file")
        else:
            return None
        return Offered(name, file.get("file_size"), partial(self._download, file["file_id"]))

    async def _download(self, file_id: str) -> bytes:
        path = (await self._call("getFile", file_id=file_id)).get("file_path", "")
        content = bytearray()
        with _reaching():
            async with asyncio.timeout(120), self.http.stream("GET", self._url("file/", path)) as response:
                if response.status_code != 200:
                    raise TryLater(f"Telegram answered with status {response.status_code}.")
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > self.largest_download:
                        raise Undeliverable("A bot may fetch at most 20 MB from Telegram.")
        return bytes(content)

    def split(self, markdown: str) -> list[str]:
        return telegram_html.split(markdown)

    async def send(self, chat: Chat, outgoing: Outgoing) -> str:
        if outgoing.file:
            sent = await self._send_file(chat, outgoing.file)
        else:
            quiet = outgoing.kind == "progress"
            sent = await self._to(chat, "sendMessage", disable_notification=quiet, **_content(outgoing))
        return str(sent["message_id"])

    async def _send_file(self, chat: Chat, file: Attached) -> Any:
        upload = (file.name, file.content, file.media_type)
        if file.media_type in ("image/png", "image/jpeg") and len(file.content) <= _LARGEST_PHOTO:
            # A picture that is too long or thin for a photo is still a good file.
            with suppress(Undeliverable):
                return await self._to(chat, "sendPhoto", {"photo": upload})
        return await self._to(chat, "sendDocument", {"document": upload})

    async def edit(self, chat: Chat, sent: str, outgoing: Outgoing) -> None:
        try:
            await self._to(chat, "editMessageText", message_id=int(sent), **_content(outgoing))
        except Undeliverable as trouble:
            if "message is not modified" not in str(trouble):
                raise

    @cached_property
    def _booked_until(self) -> defaultdict[str, float]:
        return defaultdict(float)

    async def _to(self, chat: Chat, method: str, uploads: Json | None = None, **fields: Any) -> Any:
        now = time.monotonic()
        self._booked_until[chat.account] = booked = max(self._booked_until[chat.account], now) + 1
        await asyncio.sleep(max(booked - now - _BURST, 0))
        return await self._call(method, uploads, chat_id=int(chat.account), **fields)

    def _url(self, prefix: str, last: str) -> str:
        base = str(self.settings.telegram_api_url).rstrip("/")
        return f"{base}/{prefix}bot{self.credentials['token']}/{last}"

    async def _call(self, method: str, uploads: Json | None = None, **fields: Any) -> Any:
        body: Json = {"data": fields, "files": uploads} if uploads else {"json": fields}
        patience = 300 if uploads else 15 + fields.get("timeout", 0)
        with _reaching():
            response = await self.http.post(self._url("", method), timeout=patience, **body)
        try:
            answer = response.json()
            if answer["ok"]:
                return answer["result"]
            said = _TOKEN.sub("TOKEN", answer["description"])
        except (ValueError, TypeError, KeyError):
            if response.status_code == 413:
                raise Undeliverable("Telegram refused it as too large.") from None
            raise TryLater(f"Telegram answered with status {response.status_code}, and no result.") from None
        raise _trouble(response.status_code, said, answer.get("parameters", {}).get("retry_after"))


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, TimeoutError) as error:
        # Only its type, since its text may hold the address.
        raise TryLater(f"Telegram could not be reached ({type(error).__name__}).") from None


def _trouble(status: int, said: str, retry_after: float | None) -> Trouble:
    match status:
        case 401 | 404:
            return BadCredentials("Telegram does not accept this token. Get the current one from @BotFather.")
        case 403:
            return OutOfReach(f"Telegram refused it ({said}). Unblock the bot, and write to it.")
        case 409 if "webhook" in said:
            return TryLater(
                "This bot has a webhook, which takes its messages. Delete that, or use a new bot."
            )
        case 409:
            return TryLater("Another program is reading this bot's messages. Stop it, or use a new bot.")
        case 429:
            return TryLater("Telegram asks the bot to slow down.", retry_after)
        case 400 | 413:
            return Undeliverable(f"Telegram refused it ({said}).")
    return TryLater(f"Telegram is in trouble ({said}).")


def _content(outgoing: Outgoing) -> Json:
    keys = [{"text": each.label, "callback_data": each.value} for each in outgoing.buttons]
    return {
        "text": outgoing.text,
        "parse_mode": "HTML",
        # A preview would fetch any address that an agent was tricked into writing.
        "link_preview_options": {"is_disabled": True},
        "reply_markup": {"inline_keyboard": [keys[start : start + 3] for start in range(0, len(keys), 3)]},
    }


def _album(update: Json) -> object:
    message = update.get("message", {})
    return (message["chat"]["id"], message["media_group_id"]) if "media_group_id" in message else update


def _person(act: Json, message: Json) -> Json | None:
    """Whoever did this, if they are a person in their own chat with the bot."""
    sender, chat = act.get("from", {}), message.get("chat", {})
    private = chat.get("type") == "private" and chat["id"] == sender.get("id")
    return sender if private and not sender.get("is_bot") else None


def _pressed(press: Json) -> Incoming | None:
    sender = _person(press, press.get("message", {}))
    if sender is None or "data" not in press:
        return None
    return Incoming(f"press/{press['id']}", str(sender["id"]), datetime.now(UTC), pressed=press["data"])


def _text(message: Json) -> str:
    """With the code and links that Telegram took out of the text put back, as Markdown."""
    if place := message.get("location"):
        return f"📍 {place['latitude']}, {place['longitude']}"
    if "sticker" in message:
        return str(message["sticker"].get("emoji", ""))
    units = (message.get("text") or message.get("caption", "")).encode("utf-16-le", "replace")
    pieces, done = list[bytes](), 0
    for entity in message.get("entities") or message.get("caption_entities", []):
        start, end = entity["offset"] * 2, (entity["offset"] + entity["length"]) * 2
        around = {
            "code": ("`", "`"),
            "pre": (f"\n```{entity.get('language', '')}\n", "\n```\n"),
            "text_link": ("[", f"]({entity.get('url')})"),
        }.get(entity["type"])
        if around and start >= done:
            before, after = (each.encode("utf-16-le", "replace") for each in around)
            pieces += units[done:start], before, units[start:end], after
            done = end
    text = b"".join([*pieces, units[done:]]).decode("utf-16-le", "replace")
    # Another's words are quoted, so that they are no command, and the agent can tell.
    return re.sub(r"(?m)^", "> ", text) if text and "forward_origin" in message else text
