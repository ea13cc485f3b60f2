"""What a mailbox puts in its owner's Needs me: drafts, mail that did not leave, and mail over a budget."""

from typing import Any

from crewroom.attention import inbox
from crewroom.attention.inbox import LIMIT, RECENT, InboxItem, action
from crewroom.attention.inbox_rooms import LONGEST_TEXT
from crewroom.kernel.calls import Call
from crewroom.mail import mails
from crewroom.mail.shapes import Mail
from crewroom.wire.text import shortened

# A short outage is nothing to tell a person about.
DELAYED_AFTER_TRIES = 5

_MINE = "agent IN (SELECT handle FROM members WHERE owner = $1 AND active)"


def _about(mail: Mail) -> dict[str, Any]:
    values = {
        "mail": mail.id,
        "thread": mail.thread,
        "version": str(mail.version),
        "to": ", ".join([*mail.to, *mail.cc]),
        "subject": mail.subject,
    }
    return {
        "values": values,
        "member": mail.agent,
        "room": mail.thread,
        "text": shortened(mail.text, LONGEST_TEXT),
        "since": mail.created_at,
    }


@inbox.source(rank=15, dismissible=False)
async def drafts(call: Call) -> list[InboxItem]:
    found = await mails.select(
        call, f"state = 'draft' AND {_MINE} ORDER BY created_at {LIMIT}", call.caller.handle
    )
    return [
        InboxItem(
            id=f"mail_draft:{mail.id}",
            kind="mail_draft",
            title=f"A mail from @{mail.agent} to {', '.join(mail.to) or 'nobody yet'} waits for you",
            code=mail.waits_because,
            actions=[
                action("send", "mail_approve", mail=mail.id, version=mail.version),
                action("discard", "mail_discard", mail=mail.id),
            ],
            **_about(mail),
        )
        for mail in found
    ]


@inbox.source(rank=65, dismissible=False)
async def failures(call: Call) -> list[InboxItem]:
    found = await mails.select(
        call,
        f"(state = 'failed' OR state IN ('queued', 'sending') AND attempts >= {DELAYED_AFTER_TRIES})"
        f" AND {_MINE} ORDER BY created_at {LIMIT}",
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"mail_failed:{mail.id}",
            kind="mail_failed",
            title=f"A mail from @{mail.agent} "
            + ("was not sent" if mail.state == "failed" else "is delayed"),
            code=mail.problem and mail.problem.code,
            reason=mail.problem and mail.problem.message,
            actions=[
                action("retry", "mail_retry", mail=mail.id),
                action("discard", "mail_discard", mail=mail.id),
            ],
            **_about(mail),
        )
        for mail in found
    ]


@inbox.source(rank=75, dismissible=True)
async def over_budget(call: Call) -> list[InboxItem]:
    """One item for a mailbox, which comes back on each day with more."""
    rows = await call.db.fetch(
        f"""
        SELECT agent, count(*), max(created_at) AS latest FROM mails
        WHERE unread AND set_aside IN ('sender_budget', 'day_budget') AND created_at > {RECENT} AND {_MINE}
        GROUP BY agent ORDER BY agent
        """,
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"mail_over_budget:{row['agent']}:{row['latest']:%Y-%m-%d}",
            kind="mail_over_budget",
            title=f"@{row['agent']} has mail over its budget",
            reason="It was kept, and woke nobody. Read it in the mailbox, or raise the budget.",
            values={"count": str(row["count"])},
            member=row["agent"],
            since=row["latest"],
        )
        for row in rows
    ]
