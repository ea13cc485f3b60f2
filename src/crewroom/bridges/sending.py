"""Empties one linked person's outbox."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from crewroom.bridges import approving, links, outbox, progress, words
from crewroom.bridges.bridge import (
    MB,
    Attached,
    BadCredentials,
    Bridge,
    Button,
    Outgoing,
    OutOfReach,
    Trouble,
    TryLater,
    Undeliverable,
)
from crewroom.bridges.links import Link
from crewroom.bridges.outbox import Item
from crewroom.chat import messages
from crewroom.kernel import files
from crewroom.kernel.calls import Change
from crewroom.kernel.duties import Duty
from crewroom.kernel.file_stores import Missing
from crewroom.kernel.refusals import Unavailable

# With the pauses between them, about an hour.
_MOST_FAILURES = 20
_SLOWEST_PROGRESS_SECONDS = 15


async def send_all(duty: Duty, bridge: Bridge, link_id: str) -> None:
    while True:
        async with duty.change() as change:
            link = await links.held(change, "link.id = $1", link_id)
            if link is None or (item := await outbox.next_for(change, link)) is None:
                return
        await _Delivery(duty, bridge, link, item).attempt()


class _Delivery:
    def __init__(self, duty: Duty, bridge: Bridge, link: Link, item: Item) -> None:
        self._duty, self._bridge, self._link, self._item = duty, bridge, link, item

    async def attempt(self) -> None:
        try:
            await (self._show_progress() if self._item.kind == "progress" else self._deliver())
        except Trouble as trouble:
            async with self._saving() as change:
                await self._fail(change, trouble)
            if isinstance(trouble, TryLater) and trouble.seconds:
                # The platform means the whole chat, progress included.
                await asyncio.sleep(trouble.seconds)

    @asynccontextmanager
    async def _saving(self) -> AsyncIterator[Change]:
        async with self._duty.change() as change:
            await links.update(change, self._link, state=self._link.state)
            yield change

    async def _fail(self, change: Change, trouble: Trouble) -> None:
        link, item = self._link, self._item
        if isinstance(trouble, TryLater) and item.failures < _MOST_FAILURES:
            await outbox.put_off(
                change, link, item, trouble.seconds or min(2**item.failures, 300), str(trouble)
            )
        elif item.kind == "progress" or (item.kind == "approval" and item.sent):
            await outbox.finish(change, link, item)
        elif isinstance(trouble, OutOfReach | BadCredentials | TryLater):
            await outbox.give_up(change, link, item, "waits", str(trouble))
        else:
            await outbox.give_up(change, link, item, "undelivered", str(trouble))
            if item.kind != "notice":
                url = f"{change.node.settings.url}/rooms/{item.room}"
                told = words.say(link.language, "not_delivered", agent=item.agent, reason=trouble, url=url)
                await outbox.add(change, link, "notice", told)

    async def _deliver(self) -> None:
        item, parts = self._item, await self._parts()
        if item.kind == "approval" and item.sent and self._bridge.buttons:
            await self._bridge.edit(self._link.chat, item.sent[-1], parts[-1])
        else:
            for part in parts[len(item.sent) :]:
                await self._send(part)
        async with self._saving() as change:
            await outbox.finish(change, self._link, item)

    async def _send(self, part: Outgoing) -> None:
        began = datetime.now(UTC)
        if (sent := await self._bridge.send(self._link.chat, part)) or part.kind != "progress":
            # A server that is being stopped would otherwise send this part again.
            await asyncio.shield(self._note(sent, began))

    async def _note(self, sent: str, began: datetime) -> None:
        async with self._saving() as change:
            await outbox.note_part(change, self._item, sent, began)

    async def _parts(self) -> list[Outgoing]:
        item = self._item
        text, buttons, file = item.text, tuple(Button(**each) for each in item.buttons), None
        async with self._duty.change() as change:
            if item.kind == "approval":
                text, buttons = await approving.shown(change, self._link, item) or ("", ())
            elif item.kind == "answer":
                found = await messages.select(change, "id = $1 AND NOT deleted", item.subject)
                if not found:
                    return []
                text += found[0].text
                file = next((each for each in found[0].attachments if each.id == item.file), None)
        if item.file:
            return [Outgoing(item.kind, file=await self._attached(file))] if file else []
        texts = await asyncio.to_thread(self._bridge.split, text) if text.strip() else []
        return [
            Outgoing(item.kind, each, buttons=buttons if place == len(texts) else ())
            for place, each in enumerate(texts, 1)
        ]

    async def _attached(self, file: files.File) -> Attached:
        language, bridge = self._link.language, self._bridge
        if file.size > bridge.largest_upload:
            limit = bridge.largest_upload // MB
            why = words.plain(language, "too_large_out", limit=limit, platform=bridge.title)
            raise Undeliverable(f"{file.name}: {why}")
        try:
            content = await files.read_bytes(self._duty.node, self._duty.workspace, file.id)
        except Missing:
            raise Undeliverable(f"{file.name}: {words.plain(language, 'file_missing')}") from None
        except Unavailable as trouble:
            raise TryLater(trouble.message) from None
        return Attached(file.name, file.media_type, content)

    async def _show_progress(self) -> None:
        item, bridge = self._item, self._bridge
        async with self._duty.change() as change:
            text, so_far = await progress.of_turn(change, item.subject, self._link.language) or ("", None)
        live = so_far is not None and not so_far.done
        if so_far and text != item.text:
            part = Outgoing("progress", bridge.split(text)[0], progress=so_far)
            if item.sent and bridge.edits:
                await bridge.edit(self._link.chat, item.sent[-1], part)
            elif live:
                await self._send(part)
        # A long turn is looked at less often.
        slowed = min((datetime.now(UTC) - item.created_at) / timedelta(minutes=1), _SLOWEST_PROGRESS_SECONDS)
        async with self._saving() as change:
            await outbox.finish(
                change,
                self._link,
                item,
                again_in=max(bridge.progress_seconds, slowed) if live else None,
                text=text,
            )
