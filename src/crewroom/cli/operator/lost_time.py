"""The world went on after the backup, and a restored database must not repeat what happened then."""

from crewroom.cli.operator import catalog
from crewroom.kernel.migrate import Connection

_WHY = "Crewroom was restored from a backup, and this may have been sent already."


async def skip_cursors(db: Connection) -> None:
    for (workspace,) in await db.fetch("SELECT id FROM workspaces"):
        await db.execute("SELECT set_config('crewroom.workspace', $1, true)", workspace)
        await db.execute("SELECT skip_lost_cursors()")


async def hold_outboxes(db: Connection) -> int:
    """What was about to leave has probably left. Returns how many of those now wait for a person."""
    async with catalog.all_rows_open(db):
        mails = await db.fetch(
            """
            UPDATE mails SET state = 'failed', next_try_at = NULL,
                problem = jsonb_build_object('code', 'restored', 'message', $1::text)
            WHERE state IN ('queued', 'sending') RETURNING true
            """,
            f"{_WHY} Try again only if it was not.",
        )
        messages = await db.fetch(
            "UPDATE bot_outbox SET state = 'undelivered', reason = $1"
            " WHERE state IN ('due', 'waits') AND kind <> 'progress' RETURNING true",
            _WHY,
        )
        await db.execute(
            """
            DELETE FROM bot_outbox WHERE state IN ('due', 'waits');
            DELETE FROM push_outbox WHERE sent_at IS NULL;
            """
        )
    return len(mails) + len(messages)
