"""What is new in a person's Needs me. Items are told apart by their ids, so any kind is pushed."""

from datetime import timedelta
from urllib.parse import urlencode

from crewroom.attention import inbox
from crewroom.attention.inbox import InboxItem
from crewroom.kernel.calls import Call
from crewroom.kernel.shapes import Nothing
from crewroom.notifications import outbox, preferences, words
from crewroom.notifications.carrier import Device
from crewroom.notifications.message_news import FRESH, MOST_AT_ONCE
from crewroom.notifications.outbox import News
from crewroom.notifications.views import NEEDS_ME

_LIFE = timedelta(days=1)
# One that is back sooner, as when a computer dozes on and off, has waited all along.
_FORGOTTEN_AFTER = timedelta(minutes=10)


async def take_note(call: Call) -> list[InboxItem]:
    """Returns the items that were not there before."""
    me = call.caller.handle
    listed = {item.id: item for item in (await inbox.list_inbox(call, Nothing())).items}
    await call.db.execute(
        "DELETE FROM push_known_items WHERE member = $1 AND gone_at < now() - $2::interval",
        *(me, _FORGOTTEN_AFTER),
    )
    rows = await call.db.fetch(
        """
        WITH came_or_went AS (
            UPDATE push_known_items SET gone_at = CASE WHEN gone_at IS NULL THEN now() END
            WHERE member = $1 AND (gone_at IS NULL) <> (item = ANY ($2))
        )
        INSERT INTO push_known_items (member, item) SELECT $1, unnest($2::text[])
        ON CONFLICT DO NOTHING RETURNING item
        """,
        *(me, [*listed]),
    )
    return [listed[item] for (item,) in rows]


async def queue(call: Call) -> None:
    if new := [item.id for item in await take_note(call) if not await _pushed_as_a_mention(call, item)]:
        rows = await call.db.fetch(
            """
            INSERT INTO push_outbox (device, kind, thing)
            SELECT id, 'item', item FROM push_devices, unnest($2::text[]) item WHERE member = $1
            FOR KEY SHARE OF push_devices ON CONFLICT DO NOTHING RETURNING device
            """,
            *(call.caller.handle, new),
        )
        await outbox.wake(call, [device for (device,) in rows])


async def _pushed_as_a_mention(call: Call, item: InboxItem) -> bool:
    """An agent's question is one, unless that was too old, or kept back by quiet hours or the level."""
    if item.kind != "question" or item.since is None:
        return False
    quiet = (await preferences.mine(call)).quiet_hours
    return not (quiet and quiet.cover(item.since)) and bool(
        await call.db.fetchval(
            f"SELECT $3 > now() - $4::interval AND {preferences.level_of('$1', '$2')} <> 'nothing'",
            *(call.caller.handle, item.room, item.since, FRESH),
        )
    )


async def waiting(call: Call, device: Device, in_sight: set[str]) -> list[InboxItem]:
    """The queued items that are still news. The rest leaves the outbox."""
    rows = await call.db.fetch("SELECT thing FROM push_outbox WHERE (device, kind) = ($1, 'item')", device.id)
    queued = {thing for (thing,) in rows}
    listed = (await inbox.list_inbox(call, Nothing())).items if queued and NEEDS_ME not in in_sight else []
    items = [
        item
        for item in listed
        if item.id in queued and (item.thread or item.room) not in in_sight and not await _read(call, item)
    ]
    await outbox.drop(call, device.id, "item", queued - {item.id for item in items})
    return items


async def _read(call: Call, item: InboxItem) -> bool:
    return item.kind == "question" and bool(
        await call.db.fetchval(
            "SELECT seq >= $3 FROM read_marks WHERE (member, room) = ($1, $2)",
            *(call.caller.handle, item.room, item.seq),
        )
    )


async def next_of(call: Call, device: Device, items: list[InboxItem]) -> News:
    rows = await call.db.fetch(
        "SELECT handle, name FROM members WHERE handle = ANY ($1)", [item.member for item in items]
    )
    names = {row["handle"]: row["name"] for row in rows}
    titles = [words.title_of(item, names, device.language) for item in items]
    say = words.speaker(device.language)
    if len(items) > MOST_AT_ONCE:
        title = say("items", count=len(items))
        things = [item.id for item in items]
        return News("item", things, NEEDS_ME, title, "\n".join(titles), title, "/needs-me", True, _LIFE)
    item = items[0]
    url = f"/needs-me?{urlencode({'item': item.id})}"
    body = words.body_of(item, titles[0], device.language)
    return News("item", [item.id], item.id, titles[0], body, say("an_item"), url, True, _LIFE)
