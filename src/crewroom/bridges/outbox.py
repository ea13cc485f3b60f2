"""What a bot has to say to each linked person, kept until it has been said, in order."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Literal

from crewroom.bridges import bots
from crewroom.bridges.bridge import Button, Kind
from crewroom.bridges.links import Link
from crewroom.bridges.shapes import BOT_STIRRED, BotStirred, Undelivered
from crewroom.kernel.calls import Change
from crewroom.wire.text import shortened, storable

Stuck = Literal["waits", "undelivered"]
_KEPT = "interval '7 days'"
# One that is still being tried is shown too, once it is more than a hiccup.
_SHOWN_AFTER = 3
_STUCK = (
    f"(item.state IN ('waits', 'undelivered') OR (failures >= {_SHOWN_AFTER} AND item.kind <> 'progress'))"
)


@dataclass(frozen=True)
class Item:
    place: int
    kind: Kind
    subject: str | None
    agent: str | None
    room: str | None
    text: str
    file: str | None
    buttons: list[dict[str, str]]
    number: int | None
    version: int
    sent: list[str]
    failures: int
    reason: str | None
    created_at: datetime


_COLUMNS = ", ".join(each.name for each in fields(Item))


async def add(
    change: Change,
    link: Link,
    kind: Kind,
    text: str = "",
    *,
    subject: str | None = None,
    agent: str | None = None,
    room: str | None = None,
    file: str | None = None,
    buttons: tuple[Button, ...] = (),
    in_seconds: float = 0,
) -> None:
    await change.db.execute(
        """
        INSERT INTO bot_outbox (link, kind, text, subject, agent, room, file, buttons, due_at, number)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, now() + make_interval(secs => $9),
            CASE WHEN $2 = 'approval' THEN
                (SELECT coalesce(max(number), 0) + 1 FROM bot_outbox WHERE link = $1)
            END)
        """,
        *(link.id, kind, text, subject, agent, room, file, [asdict(each) for each in buttons], in_seconds),
    )
    await change.emit(BOT_STIRRED, BotStirred(bot=link.bot))


async def has(change: Change, link: Link, subject: str) -> bool:
    found = "SELECT true FROM bot_outbox WHERE (link, subject) = ($1, $2)"
    return bool(await change.db.fetchval(found, link.id, subject))


async def refresh(change: Change, link: Link, subject: str) -> None:
    """What it shows has changed."""
    if await change.db.fetchval(
        """
        UPDATE bot_outbox SET version = version + 1, state = 'due',
            due_at = CASE WHEN failures = 0 THEN now() ELSE due_at END
        WHERE (link, subject) = ($1, $2) RETURNING true
        """,
        *(link.id, subject),
    ):
        await change.emit(BOT_STIRRED, BotStirred(bot=link.bot))


async def seconds_to_wait(change: Change, bot: str) -> dict[str, float]:
    """For each link that has something to send. Progress holds nothing up; all else goes in order."""
    rows = await change.db.fetch(
        """
        SELECT link, extract(epoch FROM min(due_at) - clock_timestamp()) FROM (
            SELECT link, kind, due_at,
                row_number() OVER (PARTITION BY link, kind = 'progress' ORDER BY place) AS turn
            FROM bot_outbox WHERE state = 'due' AND link IN (SELECT id FROM bot_links WHERE bot = $1)
        ) due WHERE kind = 'progress' OR turn = 1 GROUP BY link
        """,
        bot,
    )
    return {link: float(seconds) for link, seconds in rows}


async def next_for(change: Change, link: Link) -> Item | None:
    row = await change.db.fetchrow(
        f"""
        SELECT {_COLUMNS} FROM bot_outbox WHERE link = $1 AND state = 'due' AND due_at <= clock_timestamp()
            AND (kind = 'progress' OR place = (
                SELECT min(place) FROM bot_outbox WHERE link = $1 AND state = 'due' AND kind <> 'progress'
            ))
        ORDER BY kind = 'progress' AND sent <> '{{}}', place LIMIT 1
        """,
        link.id,
    )
    return Item(**row) if row else None


async def note_part(change: Change, item: Item, sent: str, began: datetime) -> None:
    await change.db.execute(
        "UPDATE bot_outbox SET sent = sent || $2::text, sent_at = $3 WHERE place = $1",
        *(item.place, sent, began),
    )


async def finish(
    change: Change, link: Link, item: Item, *, again_in: float | None = None, text: str | None = None
) -> None:
    await change.db.execute(
        """
        UPDATE bot_outbox SET failures = 0, reason = NULL, text = coalesce($4, text),
            due_at = now() + interval '1 s' * CASE WHEN version = $2 THEN coalesce($3::float, 0) ELSE 0 END,
            state = CASE WHEN version = $2 AND $3::float IS NULL THEN 'sent' ELSE 'due' END
        WHERE place = $1
        """,
        *(item.place, item.version, again_in, text),
    )
    if item.reason:
        await bots.announce(change, link.member)


async def put_off(change: Change, link: Link, item: Item, seconds: float, reason: str) -> None:
    await change.db.execute(
        "UPDATE bot_outbox SET failures = failures + 1, due_at = now() + make_interval(secs => $2),"
        " reason = $3 WHERE place = $1",
        *(item.place, seconds, storable(shortened(reason, 500))),
    )
    if item.failures + 1 == _SHOWN_AFTER:
        await bots.announce(change, link.member)


async def give_up(change: Change, link: Link, item: Item, state: Stuck, reason: str) -> None:
    """What `waits` is due again at once if the person wrote while it was being refused."""
    await change.db.execute(
        """
        UPDATE bot_outbox SET reason = $3, failures = 0, state = CASE
            WHEN $2 = 'waits' AND (SELECT heard <> $4 FROM bot_links WHERE id = link) THEN 'due' ELSE $2
        END WHERE place = $1
        """,
        *(item.place, state, storable(shortened(reason, 500)), link.heard),
    )
    await bots.announce(change, link.member)


async def try_again(change: Change, link: Link, *states: Stuck) -> None:
    if await change.db.fetchval(
        "UPDATE bot_outbox SET state = 'due', due_at = now()"
        f" WHERE link = $1 AND (state = ANY ($2) OR failures >= {_SHOWN_AFTER}) RETURNING true",
        *(link.id, states),
    ):
        await change.emit(BOT_STIRRED, BotStirred(bot=link.bot))
        await bots.announce(change, link.member)


async def discard(change: Change, link: Link) -> None:
    await change.db.execute(f"DELETE FROM bot_outbox item WHERE link = $1 AND {_STUCK}", link.id)
    await change.emit(BOT_STIRRED, BotStirred(bot=link.bot))
    await bots.announce(change, link.member)


async def tidy(change: Change, link: Link) -> None:
    await change.db.execute(
        f"DELETE FROM bot_outbox WHERE link = $1 AND state = 'sent' AND due_at < now() - {_KEPT}"
        " AND NOT EXISTS (SELECT FROM approvals WHERE id = subject AND state = 'pending')",
        link.id,
    )


async def undelivered(change: Change, link: str) -> list[Undelivered]:
    rows = await change.db.fetch(
        f"""
        SELECT item.kind, item.room, messages.id AS message, reason, item.state <> 'undelivered' AS waits,
            left(coalesce(files.name, messages.text, approvals.title, item.text), 200) AS text,
            item.created_at
        FROM bot_outbox item LEFT JOIN messages ON messages.id = subject LEFT JOIN files ON files.id = file
            LEFT JOIN approvals ON approvals.id = subject
        WHERE link = $1 AND {_STUCK} ORDER BY place DESC LIMIT 50
        """,
        link,
    )
    return [Undelivered(**row) for row in rows]
