"""The calendar in Needs me: reminders, invitations, instructions to confirm and runs that failed."""

import asyncio
from datetime import datetime

from crewroom.attention import inbox
from crewroom.attention.inbox import DISMISSED, LIMIT, RECENT, InboxItem, action
from crewroom.calendar import store
from crewroom.calendar.running import NO_FAULT
from crewroom.calendar.store import Stored
from crewroom.chat import rooms
from crewroom.kernel.calls import Call


def _has_answered(response: str) -> str:
    """Of an event, with a handle as $1."""
    return f"attendees @> jsonb_build_array(jsonb_build_object('member', $1::text, 'response', '{response}'))"


def _about(event: Stored, key: datetime) -> dict[str, str]:
    series = event.series()
    slot = series.slot(key)
    return {
        "event": event.id,
        "occurrence": key.isoformat(),
        "title": (slot.override and slot.override.title) or event.title,
        "start": slot.start.astimezone(series.zone).isoformat(),
        **({"all_day": "true"} if event.all_day else {}),
        **({"rrule": event.rrule, "timezone": event.timezone} if event.rrule else {}),
    }


def _when(event: Stored, values: dict[str, str]) -> str:
    start = datetime.fromisoformat(values["start"])
    return f"{start:%a %d %b}" if event.all_day else f"{start:%a %d %b, %H:%M} {event.timezone}"


@inbox.source(rank=21, dismissible=True)
async def reminders(call: Call) -> list[InboxItem]:
    rows = await call.db.fetch(
        f"""
        SELECT event, occurrence, due_at FROM calendar_reminders JOIN calendar_events ON id = event
        WHERE over_at > now() AND $1 = ANY (circle) AND NOT {_has_answered("declined")}
        ORDER BY due_at DESC {LIMIT}
        """,
        call.caller.handle,
    )
    found = await store.select(call, "id = ANY ($1)", [row["event"] for row in rows]) if rows else []
    events = {event.id: event for event in found}
    return [
        InboxItem(
            id=f"reminder:{event.id}:{row['due_at'].timestamp():.0f}",
            kind="reminder",
            values=(values := _about(event, row["occurrence"])),
            title=f"{values['title']}: {_when(event, values)}",
            text=event.location,
            since=row["due_at"],
        )
        for row in rows
        if (event := events.get(row["event"]))
    ]


@inbox.source(rank=75, dismissible=True)
async def invitations(call: Call) -> list[InboxItem]:
    events = await store.select(
        call,
        f"{_has_answered('invited')} AND NOT span << tstzrange(now(), NULL) AND updated_at > {RECENT}"
        f" AND 'invitation:' || id NOT IN {DISMISSED} ORDER BY created_at DESC {LIMIT}",
        call.caller.handle,
    )
    return await asyncio.to_thread(_invitations, events, await store.now(call)) if events else []


def _invitations(events: list[Stored], now: datetime) -> list[InboxItem]:
    answers = {"attend": "accepted", "maybe": "tentative", "decline": "declined"}
    return [
        InboxItem(
            id=f"invitation:{event.id}",
            kind="invitation",
            values=(values := _about(event, slot.key)),
            title=f"@{event.organizer} invites you to “{event.title}”: {_when(event, values)}",
            member=event.organizer,
            text=event.location,
            since=event.created_at,
            actions=[
                action(name, "calendar_respond", event=event.id, response=response)
                for name, response in answers.items()
            ],
        )
        for event in events
        if (slot := event.series().first_from(now))
    ]


@inbox.source(rank=36, dismissible=False)
async def instructions_to_confirm(call: Call) -> list[InboxItem]:
    events = await store.select(
        call, f"unconfirmed AND asker = $1 ORDER BY updated_at {LIMIT}", call.caller.handle
    )
    return [
        InboxItem(
            id=f"agenda_confirm:{event.id}:{event.version}",
            kind="agenda_confirm",
            title=f"@{event.author} would like “{event.title}” to run in your name",
            values=_about(event, event.start),
            member=event.author,
            room=event.room,
            text=event.instruction,
            since=event.updated_at,
            actions=[
                action("confirm", "calendar_confirm", event=event.id, version=event.version),
                action("delete_event", "calendar_delete", event=event.id, version=event.version),
            ],
        )
        for event in events
    ]


@inbox.source(rank=55, dismissible=True)
async def runs_that_failed(call: Call) -> list[InboxItem]:
    """Until the event is saved again or runs. With its own people gone, the admins are told."""
    rows = await call.db.fetch(
        f"""
        SELECT runs.id, event, title, code, reason, runs.created_at FROM calendar_runs runs JOIN (
            SELECT id AS event, title, version, organizer FROM calendar_events WHERE {store.VISIBLE}
        ) seen USING (event)
        WHERE code IS NOT NULL AND code <> ALL ($3) AND created_at > {RECENT} AND runs.version = seen.version
            AND (ARRAY[asker, organizer] && $1 OR code = 'asker_removed' AND $4)
            AND created_at = (SELECT max(created_at) FROM calendar_runs WHERE event = runs.event)
        ORDER BY created_at DESC {LIMIT}
        """,
        *(*rooms.reader_of(call), NO_FAULT, call.caller.is_admin),
    )
    return [
        InboxItem(
            id=f"agenda_failed:{row['id']}",
            kind="agenda_failed",
            title=f"“{row['title']}” did not run",
            code=row["code"],
            reason=row["reason"],
            values={"event": row["event"], "title": row["title"]},
            since=row["created_at"],
        )
        for row in rows
    ]
