"""What Needs me shows of a mailbox: that it cannot be read, or that a mail in it was left out."""

from crewroom.attention import inbox
from crewroom.attention.inbox import InboxItem, action
from crewroom.kernel.calls import Call

# A server or a name that is away for a moment is nothing that its owner can mend.
_WORTH_TELLING = "code NOT IN ('unreachable', 'private_host') OR failures >= 3"


@inbox.source(rank=45, dismissible=True)
async def failing(call: Call) -> list[InboxItem]:
    rows = await call.db.fetch(
        f"SELECT * FROM imap_accounts WHERE owner = $1 AND ({_WORTH_TELLING}) ORDER BY agent {inbox.LIMIT}",
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"imap_failing:{row['revision']}:{row['failing_since'].timestamp()}",
            kind="imap_failing",
            title=f"@{row['agent']} cannot read the mailbox {row['address']}",
            code=row["code"],
            reason=row["problem"],
            values={"address": row["address"], "host": row["host"]},
            member=row["agent"],
            since=row["failing_since"],
            actions=[action("retry", "imap_check", agent=row["agent"])],
        )
        for row in rows
    ]


@inbox.source(rank=85, dismissible=True)
async def skipped(call: Call) -> list[InboxItem]:
    rows = await call.db.fetch(
        f"""
        SELECT imap_skipped.*, address FROM imap_skipped JOIN imap_accounts USING (agent)
        WHERE owner = $1 AND at > {inbox.RECENT} AND id NOT IN {inbox.DISMISSED}
        ORDER BY at DESC {inbox.LIMIT}
        """,
        call.caller.handle,
    )
    limit = call.node.settings.mail_limit_mb
    causes = {"too_large": f"It is larger than {limit} MB.", "mailbox_full": "The agent's mailbox was full."}
    return [
        InboxItem(
            id=row["id"],
            kind="mail_skipped",
            title=f"@{row['agent']} could not take in a mail",
            code=row["code"],
            reason=f"{causes[row['code']]} It is still in {row['address']}, so read it there.",
            values={"limit": str(limit), **{name: row[name] for name in ("sender", "subject", "address")}},
            member=row["agent"],
            since=row["at"],
        )
        for row in rows
    ]
