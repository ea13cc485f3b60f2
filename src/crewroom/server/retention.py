"""Removes what is past its time, in batches small enough that nobody waits for one."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from crewroom.agents import steps
from crewroom.attention import steering
from crewroom.kernel import duties, events, files
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.duties import Duty
from crewroom.kernel.settings import Settings
from crewroom.people import links, tokens, workspaces

_DUTY = "retention"
_BATCH = 500
_UNUSED_UPLOADS_STAY = timedelta(days=30)
_BETWEEN_WORKSPACES = timedelta(milliseconds=100)
_REST_PER_SECOND_OF_WORK = 3

# Every column that can name a file must be here, or its files are removed.
_IN_USE = """
    SELECT file FROM attachments WHERE file = ANY ($1)
    UNION SELECT avatar FROM members WHERE avatar = ANY ($1)
    UNION SELECT file FROM bot_outbox WHERE file = ANY ($1)
    UNION SELECT file FROM figures WHERE file = ANY ($1)
"""
_IN_USE_WITH_NO_INDEX = """
    SELECT DISTINCT file FROM (
        SELECT jsonb_array_elements(attachments) ->> 'id' FROM (
            SELECT attachments FROM tasks UNION ALL SELECT attachments FROM commissions
            UNION ALL SELECT attachments FROM deliveries UNION ALL SELECT attachments FROM mails
        ) lists
        UNION ALL SELECT value FROM mails, jsonb_each_text(inline)
        UNION ALL SELECT jsonb_array_elements(attached) #>> '{1,id}' FROM turns WHERE live
    ) named (file) WHERE file = ANY ($1)
"""


async def schedule(node: Node) -> None:
    now = datetime.now(UTC)
    for place, workspace in enumerate((await workspaces.ids_by_slug(node)).values()):
        async with node.change(workspace) as change:
            await duties.schedule(change, _DUTY, at=now + place * _BETWEEN_WORKSPACES)


@duties.handler(_DUTY)
async def prune(duty: Duty) -> None:
    for prune_some in (_events, _step_bodies, steering.prune, tokens.prune, links.prune):
        await _in_batches(duty, prune_some)
    await _unused_files(duty, _UNUSED_UPLOADS_STAY)
    # A screenshot is a part of its step's body.
    if days := duty.node.settings.keep_step_bodies_days:
        await _unused_files(duty, timedelta(days=days), among="id IN (SELECT file FROM screenshots)")


async def _in_batches(duty: Duty, prune_some: Callable[[Change, int], Awaitable[int]]) -> None:
    clock = asyncio.get_running_loop().time
    while True:
        began = clock()
        async with duty.change() as change:
            if await prune_some(change, _BATCH) < _BATCH:
                return
        await asyncio.sleep((clock() - began) * _REST_PER_SECOND_OF_WORK)


def _days_of_events(settings: Settings) -> int:
    """Events carry steps whole, so they cannot outlast the steps' bodies."""
    return min(filter(None, (settings.keep_events_days, settings.keep_step_bodies_days)), default=0)


async def _events(change: Change, most: int) -> int:
    if not (days := _days_of_events(change.node.settings)):
        return 0
    # The newest stays, which keeps the cursors of a quiet workspace good.
    needed = min([await events.last_cursor(change.db), *await duties.followers_cursors(change)])
    return await events.prune(change.db, timedelta(days=days), needed, most)


async def _step_bodies(change: Change, most: int) -> int:
    days = change.node.settings.keep_step_bodies_days
    return await steps.prune(change, timedelta(days=days), most) if days else 0


async def _unused_files(duty: Duty, age: timedelta, among: str = "true") -> None:
    while True:
        async with duty.change() as change:
            if not (old := await files.due_for_a_look(change, age, _BATCH, among)):
                return
            unused = set(old)
            for in_use in (_IN_USE, _IN_USE_WITH_NO_INDEX):
                if unused:
                    unused -= {file for (file,) in await change.db.fetch(in_use, unused)}
            await files.keep_or_delete(change, keep=set(old) - unused, delete=unused)
        await files.forget(duty.node, duty.workspace, list(unused))
