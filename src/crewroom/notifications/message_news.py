"""Which messages a person is told of. The same rule queues them, and is asked again when they are sent."""

from collections import defaultdict
from collections.abc import Container
from datetime import datetime, timedelta
from urllib.parse import urlencode

import asyncpg

from crewroom.kernel.calls import Call, Change
from crewroom.notifications import outbox, words
from crewroom.notifications.carrier import Device
from crewroom.notifications.outbox import News
from crewroom.notifications.preferences import level_of
from crewroom.people.handles import EVERYONE

FRESH = timedelta(minutes=15)
MOST_AT_ONCE = 3

_PAUSE = timedelta(seconds=30)
_LIFE = timedelta(hours=4)

# These are about `message`, its `rooms` row and `device`.
_NAMED = f"""(
    message.mentions @> jsonb_build_array(jsonb_build_object('member', device.member))
    OR message.mentions @> '[{{"member": "{EVERYONE}"}}]'
)"""
_IN_MY_THREAD = """EXISTS (
    SELECT FROM messages root
    WHERE root.id = message.thread AND (root.author = device.member OR device.member = ANY (root.repliers))
)"""
_FOR_ME = f"(rooms.kind = 'direct' OR {_NAMED} OR {_IN_MY_THREAD})"
# A mention on a task, and all that a mail thread asks of a person, are items of Needs me.
_WANTED = f"""
    device.member = ANY (rooms.members) AND message.author <> device.member
    AND message.notice IS NULL AND NOT message.deleted
    AND (rooms.kind IN ('group', 'direct') OR rooms.kind = 'task' AND {_IN_MY_THREAD} AND NOT {_NAMED})
    AND message.seq > (SELECT seq FROM read_marks WHERE (member, room) = (device.member, rooms.id))
    AND CASE {level_of("device.member", "rooms.id")}
        WHEN 'all' THEN true WHEN 'mentions' THEN {_FOR_ME} ELSE false
    END
"""


async def queue(change: Change, messages: list[str]) -> None:
    rows = await change.db.fetch(
        f"""
        INSERT INTO push_outbox (device, kind, thing)
        SELECT device.id, 'message', message.id
        FROM messages message JOIN rooms ON rooms.id = message.room, push_devices device
        WHERE message.id = ANY ($1) AND message.created_at > greatest(device.created_at, now() - $2::interval)
            AND {_WANTED}
        FOR KEY SHARE OF device ON CONFLICT DO NOTHING RETURNING device
        """,
        *(messages, FRESH),
    )
    await outbox.wake(change, [device for (device,) in rows])


async def drop_all(change: Change, device: Device) -> None:
    await change.db.execute("DELETE FROM push_outbox WHERE (device, kind) = ($1, 'message')", device.id)


async def next_for(
    call: Call, device: Device, in_sight: set[str], held: Container[str], now: datetime
) -> News | datetime | None:
    """What to send now, or else when there will be something."""
    lanes = defaultdict(list)
    for row in await _still_news(call, device, in_sight):
        if row["id"] not in held:
            lanes[row["lane"]].append(row)
    due_at = {
        lane: max((row["sent_at"] + _PAUSE for row in rows if row["sent_at"]), default=now)
        for lane, rows in lanes.items()
        if _unsent(rows)
    }
    due = [lanes[lane] for lane, at in due_at.items() if at <= now]
    if len(due) > MOST_AT_ONCE:
        return _summary(device, due)
    return _of_one_lane(device, due[0]) if due else min(due_at.values(), default=None)


async def _still_news(call: Call, device: Device, in_sight: set[str]) -> list[asyncpg.Record]:
    """Oldest first. The rest leaves the outbox."""
    return await call.db.fetch(
        f"""
        WITH news AS (
            SELECT message.id, message.room, message.thread, message.seq, queued.sent_at,
                coalesce(message.thread, message.room) AS lane, left(message.text, $4) AS text,
                message.attachments, rooms.kind, rooms.name, {_FOR_ME} AS for_me, message.created_at,
                coalesce((SELECT name FROM members WHERE handle = message.author), message.author) AS author
            FROM push_outbox queued JOIN push_devices device ON device.id = queued.device
                JOIN messages message ON message.id = queued.thing JOIN rooms ON rooms.id = message.room
            WHERE (queued.device, queued.kind) = ($1, 'message') AND message.created_at > now() - $2::interval
                AND coalesce(message.thread, message.room) <> ALL ($3) AND {_WANTED}
        ), dropped AS (
            DELETE FROM push_outbox
            WHERE (device, kind) = ($1, 'message') AND thing NOT IN (SELECT id FROM news)
        ) SELECT * FROM news ORDER BY created_at
        """,
        *(device.id, FRESH, [*in_sight], words.MOST_READ),
    )


def _unsent(rows: list[asyncpg.Record]) -> list[asyncpg.Record]:
    return [row for row in rows if row["sent_at"] is None]


def _place(row: asyncpg.Record) -> str:
    return str({"direct": row["author"], "group": f"#{row['name']}"}.get(row["kind"], row["name"]))


def _url(row: asyncpg.Record) -> str:
    thread = {"thread": row["thread"]} if row["thread"] else {}
    return f"/rooms/{row['room']}?{urlencode(thread | {'at': row['seq']})}"


def _of_one_lane(device: Device, rows: list[asyncpg.Record]) -> News:
    say, unsent = words.speaker(device.language), _unsent(rows)
    # Chatter must not bury a mention.
    shown = ([row for row in unsent if row["for_me"]] or unsent)[-1]
    title = shown["author"]
    if shown["kind"] != "direct":
        title = say("in_thread" if shown["thread"] else "in_room", who=title, room=_place(shown))
    if len(rows) > 1:
        title = say("with_count", title=title, count=len(rows))
    files = ", ".join(file["name"] for file in shown["attachments"])
    return News(
        kind="message",
        things=[row["id"] for row in unsent],
        topic=shown["lane"],
        title=title,
        body=words.plain(shown["text"]) or say("files", names=files),
        discreetly=say("a_message"),
        url=_url(shown),
        urgent=shown["for_me"],
        life=_LIFE,
    )


def _summary(device: Device, lanes: list[list[asyncpg.Record]]) -> News:
    title = words.speaker(device.language)("conversations", count=len(lanes))
    unsent = [row for rows in lanes for row in _unsent(rows)]
    return News(
        kind="message",
        things=[row["id"] for row in unsent],
        topic="messages",
        title=title,
        body=", ".join(dict.fromkeys(map(_place, unsent))),
        discreetly=title,
        url=_url(unsent[0]),
        urgent=any(row["for_me"] for row in unsent),
        life=_LIFE,
    )
