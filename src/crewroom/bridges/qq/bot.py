"""The bridge itself, and how it sends a message."""

import asyncio
import base64
import hashlib
import secrets
from functools import cached_property
from typing import NoReturn

from crewroom.bridges.bridge import (
    MB,
    Attached,
    BadCredentials,
    Bridge,
    Chat,
    Identity,
    Json,
    Listener,
    Outgoing,
    OutOfReach,
    TryLater,
)
from crewroom.bridges.plain_text import in_parts, plain
from crewroom.bridges.qq import downloads, progress
from crewroom.bridges.qq.api import ADDRESS_REFUSED, Api, Refused
from crewroom.bridges.qq.gateway import Gateway
from crewroom.bridges.qq.replies import (
    DUPLICATE,
    MEDIA,
    MOST_CHARACTERS,
    REPLIES_OVER,
    REPLY_WINDOW,
    TEXT,
    next_reply,
    note_refusal,
    undotted,
)

_PHOTO, _FILE = 1, 4
_UNPROMPTED_REFUSED = {40034105, 40054004, 40054013}
_DOTS_CHANGED = "(QQ 不允许发送网址 / QQ refuses web addresses: . → 。)"


class QQ(Bridge):
    title = "QQ"
    credential_names = ("app_id", "secret")
    largest_download = downloads.LARGEST
    largest_upload = 10 * MB
    edits = True
    progress_seconds = 1.0

    @cached_property
    def _api(self) -> Api:
        return Api(self.settings, self.http, self.credentials)

    async def check(self) -> Identity:
        try:
            me = await self._api.call("GET", "/users/@me")
        except Refused as refused:
            raise BadCredentials(f"{refused} Is this server on the bot's IP allowlist at q.qq.com?") from None
        return Identity(self.credentials["app_id"], str(me.get("username") or self.credentials["app_id"]))

    async def listen(self, cursor: Json, listener: Listener) -> NoReturn:
        await Gateway(self._api).listen(cursor, listener)

    def split(self, markdown: str) -> list[str]:
        return in_parts(plain(markdown), MOST_CHARACTERS)

    async def send(self, chat: Chat, outgoing: Outgoing) -> str:
        if outgoing.progress:
            await self.edit(chat, key := secrets.token_hex(8), outgoing)
            return key
        if file := outgoing.file:
            body = {"msg_type": MEDIA, "content": " ", "media": await self._upload(chat, file)}
            return await self._deliver(chat, body, file.content)
        try:
            return await self._say(chat, outgoing.text)
        except Refused as refused:
            if refused.code not in ADDRESS_REFUSED:
                raise
            return await self._say(chat, f"{undotted(outgoing.text)}\n\n{_DOTS_CHANGED}")

    async def _say(self, chat: Chat, text: str) -> str:
        return await self._deliver(chat, {"msg_type": TEXT, "content": text}, text.encode())

    async def _upload(self, chat: Chat, file: Attached) -> Json:
        kind = _PHOTO if file.media_type in ("image/png", "image/jpeg") else _FILE
        data = (await asyncio.to_thread(base64.b64encode, file.content)).decode()
        body = {"file_type": kind, "file_name": file.name, "file_data": data, "srv_send_msg": False}
        return {"file_info": (await self._api.post(chat, "files", body)).get("file_info")}

    async def _deliver(self, chat: Chat, body: Json, content: bytes) -> str:
        """As a reply while QQ allows one, and otherwise on its own."""
        digest = hashlib.sha256(content).hexdigest()
        # With the numbers of a try whose answer was lost, QQ can tell whether it has this message already.
        repeated = chat.state.pop("unanswered", {}).get(digest)
        while reply := repeated or next_reply(chat, REPLY_WINDOW):
            try:
                return str((await self._api.post(chat, "messages", body | reply)).get("id", digest))
            except TryLater:
                chat.state["unanswered"] = {digest: reply}
                raise
            except Refused as refused:
                if refused.code == DUPLICATE and repeated:
                    return digest
                note_refusal(chat, reply, refused)
                if refused.code not in {DUPLICATE, *REPLIES_OVER}:
                    raise
            repeated = None
        try:
            return str((await self._api.post(chat, "messages", body)).get("id", digest))
        except Refused as refused:
            if refused.code in _UNPROMPTED_REFUSED:
                raise OutOfReach("QQ lets the bot send nothing more until you write to it.") from None
            raise

    async def edit(self, chat: Chat, sent: str, outgoing: Outgoing) -> None:
        await progress.show(self._api, chat, sent, outgoing)
