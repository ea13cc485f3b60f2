"""Fills the outbox, in a workspace that has a device: from the event log, and from each Needs me."""

import asyncio
import json
from contextlib import suppress

from crewroom.agents.computer_shapes import COMPUTER_UPDATED
from crewroom.attention.inbox import INBOX_CHANGED
from crewroom.attention.shapes import REQUEST_UPDATED, Request
from crewroom.chat.shapes import MESSAGE_POSTED, MESSAGE_UPDATED
from crewroom.kernel import duties
from crewroom.kernel.calls import Change
from crewroom.kernel.duties import Duty
from crewroom.kernel.events import EVERY_WORKSPACE, Event
from crewroom.notifications import devices, inbox_news, message_news
from crewroom.people.handles import EVERYONE

WATCH = "push.watch"

# A busy crew sends these all the time, and they put nothing in Needs me. Any other event may.
_ROUTINE = {
    "conversation.updated",
    "ledger.booked",
    "room.read",
    "step.recorded",
    "turn.updated",
    "utterance.booked",
}
_GATHER_SECONDS = 0.2
# Time alone makes some items.
_LOOK_ANYWAY_SECONDS = 120
# However many people there are, listing their items takes at most a tenth of one connection's time.
_REST_PER_SECOND_OF_WORK = 9


@duties.handler(WATCH, follows_log=True)
async def watch(duty: Duty) -> None:
    watcher = _Watcher(duty)
    with duty.node.doorbell.listening(watcher.hear):
        halves = [asyncio.create_task(each) for each in (duty.follow_log(watcher.take), watcher.look())]
        try:
            done, _ = await asyncio.wait(halves, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for half in halves:
                half.cancel()
            await asyncio.gather(*halves, return_exceptions=True)
    done.pop().result()


def _concerned(event: Event) -> list[str]:
    """Whose Needs me it may have added to."""
    if event.type in (MESSAGE_POSTED.name, MESSAGE_UPDATED.name):
        return [mention["member"] for mention in json.loads(event.data)["mentions"]]
    if event.type == REQUEST_UPDATED.name:
        request = Request.model_validate_json(event.data)
        states = {each.state for each in request.receipts} | {request.triage and request.triage.state}
        return [EVERYONE] if request.paused or states & {"waiting", "failed"} else []
    return [] if event.type in _ROUTINE else [event.only_for or EVERYONE]


class _Watcher:
    """It may forget whom to look at, since it starts with everyone and items are read from the real state."""

    def __init__(self, duty: Duty) -> None:
        self._duty = duty
        self._people = {EVERYONE}
        self._stirred = asyncio.Event()

    def _stir(self, people: list[str]) -> None:
        if people:
            self._people.update(people)
            self._stirred.set()

    def hear(self, workspace: str, signal: Event | None) -> None:
        ours = workspace in (self._duty.workspace, EVERY_WORKSPACE)
        if ours and signal and signal.type in (INBOX_CHANGED.name, COMPUTER_UPDATED.name):
            self._stir(_concerned(signal))

    async def take(self, change: Change, batch: list[Event]) -> None:
        for event in batch:
            self._stir(_concerned(event))
        if posted := [each.subject for each in batch if each.type == MESSAGE_POSTED.name and each.subject]:
            await message_news.queue(change, posted)

    async def look(self) -> None:
        """Ends when the workspace has no device left."""
        clock, sweep_at = asyncio.get_running_loop().time, 0.0
        while True:
            self._stirred.clear()
            people, self._people, began = self._people, set(), clock()
            if everyone := EVERYONE in people or began >= sweep_at:
                sweep_at = began + _LOOK_ANYWAY_SECONDS
            async with self._duty.change() as change:
                owners = await devices.owners(change)
            if not owners:
                return
            for owner in owners:
                if everyone or owner.handle in people:
                    async with self._duty.change() as change:
                        await inbox_news.queue(change.by(owner))
            await asyncio.sleep((clock() - began) * _REST_PER_SECOND_OF_WORK)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(sweep_at):
                    await self._stirred.wait()
            await asyncio.sleep(_GATHER_SECONDS)
