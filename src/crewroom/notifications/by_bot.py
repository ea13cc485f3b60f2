"""What a person's Telegram or QQ bot brings them is not pushed as well."""

from datetime import datetime, timedelta

from crewroom.kernel.calls import Call
from crewroom.notifications.carrier import Device

_HEAD_START = timedelta(seconds=5)


async def give_way(call: Call, device: Device) -> dict[str, datetime]:
    """Drops what a bot has delivered. Returns what one may be about to, and until when that waits."""
    rows = await call.db.fetch(
        """
        WITH links AS (SELECT id FROM bot_links WHERE member = $2), delivered AS (
            DELETE FROM push_outbox queued WHERE device = $1 AND EXISTS (
                SELECT FROM bot_outbox WHERE link IN (SELECT id FROM links) AND sent <> '{}'
                    AND subject = regexp_replace(queued.thing, '^(approval|question):', '')
            ) RETURNING thing
        )
        SELECT thing, queued_at + $3 AS until FROM push_outbox
        WHERE device = $1 AND queued_at + $3 > now() AND EXISTS (SELECT FROM links)
            AND thing NOT IN (SELECT thing FROM delivered)
            AND (thing ~ '^(approval|question):' OR EXISTS (
                SELECT FROM messages JOIN rooms ON rooms.id = room JOIN agents ON handle = author
                WHERE messages.id = thing AND rooms.kind = 'direct'
            ))
        """,
        *(device.id, call.caller.handle, _HEAD_START),
    )
    return {row["thing"]: row["until"] for row in rows}
