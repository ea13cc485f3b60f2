"""The duty that holds one bot: it listens, follows the log and sends, on one node at a time."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from crewroom.bridges import bots, following, outbox, platforms, sending
from crewroom.bridges.bots import StoredBot
from crewroom.bridges.bridge import BadCredentials, Bridge, Trouble, TryLater
from crewroom.bridges.receiving import Receiver
from crewroom.bridges.shapes import BOT_STIRRED
from crewroom.kernel import duties
from crewroom.kernel.duties import Duty
from crewroom.kernel.events import Event

_LOOK_ANYWAY_SECONDS = 30.0


class _Superseded(Exception):
    """The bot has new credentials, or is gone."""


@duties.handler(bots.DUTY, follows_log=True)
async def hold(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        bot = await bots.find(change, duty.subject)
    if bot is None:
        return None
    try:
        async with (
            platforms.opened(duty.node.settings, bot.platform, bot.credentials(duty.node)) as bridge,
            asyncio.TaskGroup() as tasks,
        ):
            tasks.create_task(_listen(duty, bot, bridge))
            tasks.create_task(duty.follow_log(partial(following.take, bot.id)))
            await _send(duty, bot, bridge, tasks)
    except ExceptionGroup as group:
        # The runner tells a lost lease or database from a fault by its type.
        if not isinstance(first := group.exceptions[0], _Superseded):
            async with duty.change() as change:
                await bots.set_state(change, bot, "retrying", "The server had a fault. Its log says more.")
            raise first from None
    return datetime.now(UTC)


async def _listen(duty: Duty, bot: StoredBot, bridge: Bridge) -> None:
    receiver = Receiver(duty, bot, bridge)
    while True:
        try:
            await bridge.listen(receiver.cursor, receiver)
        except Trouble as trouble:
            final = isinstance(trouble, BadCredentials)
            async with duty.change() as change:
                await bots.set_state(change, bot, "refused" if final else "retrying", str(trouble))
            if final:
                return
            asked = trouble.seconds if isinstance(trouble, TryLater) else None
            pause = min(2 ** min(receiver.failures, 6), 60) if asked is None else asked
            receiver.failures += 1
            await asyncio.sleep(pause)


async def _send(duty: Duty, bot: StoredBot, bridge: Bridge, tasks: asyncio.TaskGroup) -> None:
    """Each person has a task of their own, so that one's slow upload or flood limit holds up no other."""
    rung, busy = asyncio.Event(), set[str]()

    def hear(_workspace: str, signal: Event | None) -> None:
        if signal and signal.type == BOT_STIRRED.name and bot.id in signal.data:
            rung.set()

    async def serve(link: str) -> None:
        await sending.send_all(duty, bridge, link)
        busy.remove(link)
        rung.set()

    with duty.node.doorbell.listening(hear):
        while True:
            rung.clear()
            async with duty.change() as change:
                now = await bots.find(change, bot.id)
                waits = await outbox.seconds_to_wait(change, bot.id)
            if now is None or now.sealed != bot.sealed:
                raise _Superseded
            for link, seconds in waits.items():
                if seconds <= 0 and link not in busy:
                    busy.add(link)
                    tasks.create_task(serve(link))
            pause = min([_LOOK_ANYWAY_SECONDS, *(waits[link] for link in waits.keys() - busy)])
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await rung.wait()
