"""The verbs of an event's instruction: confirming it, running it now, and its past runs."""

from typing import Any

from crewroom.attention import requests
from crewroom.calendar import instructions, running, saving, store
from crewroom.calendar.inputs import Confirm, ListRuns, WhichEvent
from crewroom.calendar.running import Occasion
from crewroom.calendar.shapes import CalendarEvent, Run, Runs
from crewroom.chat import rooms
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.kernel.verbs import verb

# Follow-ups share a request, so each is charged with what was spent until the next began.
_COST = """(
    SELECT coalesce(sum(cost), 0) FROM ledger
    WHERE request_id = runs.request AND created_at >= runs.created_at AND created_at < coalesce((
        SELECT min(created_at) FROM calendar_runs next
        WHERE next.request = runs.request AND next.created_at > runs.created_at
    ), 'infinity')
)"""


@verb("calendar_runs", risk="safe", audience="members")
async def list_runs(call: Call, args: ListRuns) -> Runs:
    """List an event's past runs, newest first, with their receipts and cost."""
    event = await store.for_member(call, args.event)
    found = await _select(
        call,
        "event = $3 AND created_at < ALL (SELECT created_at FROM calendar_runs WHERE id = $4)"
        " ORDER BY created_at DESC LIMIT $5",
        *(event.id, args.before, args.limit + 1),
    )
    return Runs(runs=found[: args.limit], more=len(found) > args.limit)


async def _select(call: Call, condition: str, *values: Any) -> list[Run]:
    """A run is seen by whoever may read its room, and one that never got there by all who see the event."""
    rows = await call.db.fetch(
        f"SELECT *, {_COST} AS cost FROM calendar_runs runs WHERE (message IS NULL OR {_readable('runs')})"
        f" AND {condition}",
        *(*rooms.reader_of(call), *values),
    )
    opened = await requests.select(
        call,
        f"id = ANY ($3) AND {_readable('requests')}",
        *(*rooms.reader_of(call), [row["request"] for row in rows]),
    )
    receipts = {request.id: request.receipts for request in opened}
    return [Run(**row, receipts=receipts.get(row["request"], [])) for row in rows]


def _readable(table: str) -> str:
    return f"(SELECT may_read(rooms, $1, $2) FROM rooms WHERE rooms.id = {table}.room)"


@verb("calendar_run", risk="normal")
async def run_now(call: Call, args: WhichEvent) -> Run:
    """Run an event's instruction now, in your own name. Its next run still takes place."""
    event, me = await store.for_editor(call, args.event), call.caller.handle
    if not event.instruction:
        raise _no_instruction()
    run_id = await running.start(call, event, Occasion(title=event.title, asker=me, author=me))
    (run,) = await _select(call, "id = $3", run_id)
    if run.code:
        raise Conflict(run.code, run.reason or "")
    await store.announce(call, event)
    return run


@verb("calendar_confirm", risk="always_confirm")
async def confirm(call: Call, args: Confirm) -> CalendarEvent:
    """Let an instruction that an agent wrote for you run, each time with a budget of its own."""
    before = await store.for_member(call, args.event, lock=True)
    if not before.instruction:
        raise _no_instruction()
    if before.asker != call.caller.handle:
        raise Forbidden("not_yours", f"It would run for @{before.asker}, so only they can confirm it.")
    if not before.unconfirmed:
        return await store.view(call, before)
    store.require_version(before, args.version)
    event = before.model_copy(update={"unconfirmed": False}, deep=True)
    await instructions.sign(call, event, event.room)
    return await store.view(call, await saving.save(call, before, event, await store.now(call)))


def _no_instruction() -> Conflict:
    return Conflict("no_instruction", "This event has no instruction. Give it one, and invite an agent.")
