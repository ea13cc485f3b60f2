"""Takes what arrives at a bot: once, and only from those who are linked."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from crewroom.bridges import approving, bots, commands, links, outbox, words
from crewroom.bridges.bots import StoredBot
from crewroom.bridges.bridge import (
    MB,
    Bridge,
    Chat,
    Incoming,
    Json,
    Offered,
    Outgoing,
    Trouble,
    TryLater,
)
from crewroom.bridges.commands import Reply
from crewroom.bridges.links import Link
from crewroom.chat import posting
from crewroom.chat.attachments import Named
from crewroom.chat.posting import Post
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.dispatch import checked
from crewroom.kernel.duties import Duty, LeaseLost
from crewroom.kernel.outages import PASSING
from crewroom.kernel.rate_limits import CALLS, Rate
from crewroom.kernel.refusals import Refusal, TooFast
from crewroom.wire.text import storable

_TRIES = Rate("codes", burst=5, per_second=1 / 60)
_REPLIES_TO_STRANGERS = Rate("replies", burst=30, per_second=1 / 2)
_log = logging.getLogger(__name__)


class _NotFetched(Exception):
    """Its text is the reply."""


class Receiver:
    def __init__(self, duty: Duty, bot: StoredBot, bridge: Bridge) -> None:
        self._duty, self._bot, self._bridge = duty, bot, bridge
        self.cursor = bot.cursor
        self.failures = 0

    async def connected(self) -> None:
        self.failures = 0
        async with self._duty.change() as change:
            await bots.set_state(change, self._bot, "connected")

    async def take(self, incoming: Incoming | None, cursor: Json) -> str | None:
        flash = None
        if incoming:
            text, name = storable(incoming.text).strip(), storable(incoming.name)[:200]
            try:
                flash = await self._take(replace(incoming, text=text, name=name))
            except (LeaseLost, *PASSING):
                raise
            except Exception:
                # The platform would hand it over again for ever, ahead of everyone else's.
                _log.exception("A message to a bot could not be taken.")
                await self._tell(incoming, "broke")
        if cursor != self.cursor:
            async with self._duty.change() as change:
                await change.db.execute("UPDATE bots SET cursor = $2 WHERE id = $1", self._bot.id, cursor)
            self.cursor = cursor
        return flash

    async def _take(self, incoming: Incoming) -> str | None:
        async with self._duty.change() as change:
            if await change.db.fetchval(
                "SELECT true FROM bot_taken WHERE (bot, id) = ($1, $2)", self._bot.id, incoming.id
            ):
                return None
            link = await self._link_of(change, incoming)
        name, rest = commands.parsed(incoming.text)
        code = links.code_in(rest) if name in ("", "start", "link") else None
        if name == "link" or (code and (name or not link)):
            await self._redeem(incoming, code or "")
        elif link is None:
            if name == "id" and self._allows(_TRIES, incoming.account):
                await self._say_at_once(incoming, "id")
        elif name == "unlink":
            async with self._duty.change() as change:
                await links.remove(change, link.bot, link.member)
            await self._say_at_once(replace(incoming, language=link.language), "unlinked")
        else:
            return await self._take_from(link, incoming)
        return None

    async def _link_of(self, change: Change, incoming: Incoming) -> Link | None:
        return await links.held(change, "(bot, link.account) = ($1, $2)", self._bot.id, incoming.account)

    def _allows(self, rate: Rate, account: str = "") -> bool:
        try:
            self._duty.node.rate_limits.spend(rate, f"{self._bot.id} {account}")
        except TooFast:
            return False
        return True

    async def _redeem(self, incoming: Incoming, code: str) -> None:
        if not self._allows(_TRIES, incoming.account):
            return
        async with self._duty.change() as change:
            if link := await links.redeem(change, self._bot, code, incoming):
                await self._note(change, link, incoming)
                welcome = words.say(link.language, "linked", member=link.member)
                hint = words.say(link.language, "hint")
                await outbox.add(change, link, "notice", f"{welcome} {commands.whom(link)}\n\n{hint}")
                return
        if not await self._tell(incoming, "wrong_code"):
            await self._say_at_once(incoming, "wrong_code")

    async def _say_at_once(self, incoming: Incoming, key: str) -> None:
        """To someone with no link, and so no outbox."""
        if self._allows(_REPLIES_TO_STRANGERS):
            (text,) = self._bridge.split(
                words.say(links.language_of(incoming), key, account=incoming.account)
            )
            with suppress(Trouble, TimeoutError):
                async with asyncio.timeout(5):
                    chat = Chat(incoming.account, incoming.id, incoming.sent_at)
                    await self._bridge.send(chat, Outgoing("notice", text))

    async def _tell(self, incoming: Incoming, key: str, preface: str = "") -> bool:
        """Take it with no more than a reply. False if its sender is not linked."""
        async with self._duty.change() as change:
            if link := await self._link_of(change, incoming):
                await self._note(change, link, incoming)
                await outbox.add(change, link, "notice", preface + words.say(link.language, key))
        return link is not None

    async def _note(self, change: Change, link: Link, incoming: Incoming) -> None:
        await change.db.execute(
            "INSERT INTO bot_taken (bot, id) VALUES ($1, $2) ON CONFLICT DO NOTHING", link.bot, incoming.id
        )
        await change.db.execute(
            "DELETE FROM bot_taken WHERE bot = $1 AND created_at < now() - interval '30 days'", link.bot
        )
        await links.update(change, link, heard=incoming.id, heard_at=incoming.sent_at)
        await outbox.try_again(change, link, "waits")
        await outbox.tidy(change, link)

    async def _take_from(self, sender: Link, incoming: Incoming) -> str | None:
        try:
            fetched = [await self._fetch(sender, each) for each in incoming.files[: posting.MOST_ATTACHMENTS]]
        except _NotFetched as problem:
            await self._tell(incoming, "not_posted", f"{problem} ")
            return None
        async with self._duty.change() as change:
            if (link := await links.held(change, "link.id = $1", sender.id)) is None:
                return None
            await self._note(change, link, incoming)
            before = len(change.emitted)
            await change.db.execute("SAVEPOINT taken")
            try:
                change.node.rate_limits.spend(CALLS, link.id)
                if incoming.pressed is not None:
                    return await commands.press(link.acting(change), link, storable(incoming.pressed))
                reply = await self._act(link.acting(change), link, incoming, fetched)
            except Refusal as refusal:
                await change.db.execute("ROLLBACK TO taken")
                del change.emitted[before:]
                if incoming.pressed is not None:
                    return words.of_refusal(link.language, refusal)
                reply = Reply(words.literal(words.of_refusal(link.language, refusal)))
            if reply:
                await outbox.add(change, link, "notice", reply.text, buttons=reply.buttons)
        return None

    async def _fetch(self, link: Link, offered: Offered) -> str:
        node = self._duty.node
        limit = min(self._bridge.largest_download, node.settings.upload_limit_mb * MB)
        try:
            name = Named(name=storable(offered.name)[-255:]).name
        except ValueError:
            name = "file"
        if (offered.size or 0) > limit:
            raise _NotFetched(words.say(link.language, "too_large_in", name=name, limit=limit // MB))
        try:
            try:
                content = await offered.download()
            except TryLater as trouble:
                await asyncio.sleep(min(trouble.seconds or 1, 10))
                content = await offered.download()
            return (await files.store_bytes(node, self._duty.workspace, link.member, name, content)).id
        except (Trouble, Refusal) as problem:
            raise _NotFetched(words.say(link.language, "not_fetched", name=name, reason=problem)) from None

    async def _act(self, call: Call, link: Link, incoming: Incoming, fetched: list[str]) -> Reply | None:
        if not fetched:
            name, rest = commands.parsed(incoming.text)
            if name in commands.COMMANDS:
                return await commands.COMMANDS[name](call, link, rest)
            if not rest:
                return Reply(words.say(link.language, "unknown_command" if name else "unreadable", name=name))
            if not self._bridge.buttons and (
                outcome := await approving.take_typed(call, link, incoming.text, incoming.sent_at)
            ):
                return Reply(outcome)
        quoted = incoming.quoting and await call.db.fetchval(
            "SELECT agent FROM bot_outbox WHERE link = $1 AND $2 = ANY (sent)", link.id, incoming.quoting
        )
        if not (agent := quoted or link.agent):
            return Reply(commands.whom(link))
        room = await commands.direct_room(call, agent)
        posted = await posting.post_message(
            call, checked(Post, room=room, text=incoming.text, attachments=fetched)
        )
        await call.db.execute(
            "UPDATE bot_taken SET message = $3 WHERE (bot, id) = ($1, $2)", link.bot, incoming.id, posted.id
        )
        return None
