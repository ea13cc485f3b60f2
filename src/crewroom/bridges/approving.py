"""Approvals on a phone: how one is shown, and which one a typed `y` or `n` answers."""

import re
from datetime import datetime
from typing import Literal

from crewroom.agents import approval_verbs, approvals
from crewroom.agents.approval_verbs import Decide
from crewroom.agents.shapes import Approval
from crewroom.bridges import platforms, words
from crewroom.bridges.bridge import Button
from crewroom.bridges.links import Link
from crewroom.bridges.outbox import Item
from crewroom.bridges.shapes import Language
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.dispatch import checked
from crewroom.wire.text import shortened

# With the title it fits one message, even if each character takes two UTF-16 units.
_MOST_DETAIL = 1_200
_TYPED = re.compile(r"(?:(?P<yes>y|yes|允许)|n|no|拒绝) ?(?P<number>[0-9]{1,6})?[.。]?", re.IGNORECASE)


async def shown(change: Change, link: Link, item: Item) -> tuple[str, tuple[Button, ...]] | None:
    """None if there is nothing more to show."""
    language, has_buttons = link.language, platforms.bridge_of(link.platform).buttons
    found = await approvals.select(change, "id = $1", item.subject)
    if not found or (found[0].state != "pending" and not (item.sent and has_buttons)):
        return None
    asked = found[0]
    what = asked.detail if asked.title in (asked.tool, "") or asked.title in asked.detail else None
    what = what or f"{asked.title}\n\n{asked.detail}".strip()
    parts = [
        words.say(language, "asks", agent=asked.agent, tool=asked.tool[:80]),
        words.fenced(shortened(what, _MOST_DETAIL)),
    ]
    if asked.state != "pending":
        return "\n\n".join([*parts, words.literal(_outcome(language, asked))]), ()
    if len(what) > _MOST_DETAIL:
        parts.append(words.say(language, "shortened", url=f"{change.node.settings.url}/needs-me"))
    if not has_buttons:
        return "\n\n".join([*parts, words.say(language, "type_it", number=item.number)]), ()
    if asked.kind:
        parts.append(words.say(language, "always_means", kind=asked.kind))
    choices = ["allow", "always", "deny"] if asked.kind else ["allow", "deny"]
    buttons = tuple(Button(words.plain(language, each), f"{each} {asked.id}") for each in choices)
    return "\n\n".join(parts), buttons


def _outcome(language: Language, approval: Approval) -> str:
    state = approval.state if approval.decided_by else "withdrawn"
    return words.plain(language, state, member=approval.decided_by)


async def decide(call: Call, link: Link, approval: str, decision: str) -> str:
    """Returns the outcome in plain text."""
    decided = await approval_verbs.decide(call, checked(Decide, approval=approval, decision=decision))
    return _outcome(link.language, decided)


async def take_typed(call: Call, link: Link, text: str, written_at: datetime) -> str | None:
    """The reply, or None if the text answers no approval and so is for the agent."""
    if not (typed := _TYPED.fullmatch(text)):
        return None
    decision: Literal["allow", "deny"] = "allow" if typed["yes"] else "deny"
    # Nobody can answer what they had not been sent. Platforms tell the time in whole seconds, so
    # a reply from the very second of the question may have been meant for the one before.
    rows = await call.db.fetch(
        """
        SELECT number, subject, title, approvals.state = 'pending' AS open,
            coalesce(sent_at < $2, false) AS seen,
            NOT EXISTS (
                SELECT FROM bot_outbox later
                WHERE later.link = $1 AND later.kind = 'answer' AND later.place > item.place
                    AND date_trunc('second', later.sent_at) <= $2
            ) AS fresh,
            decided_by IS NOT DISTINCT FROM $3 AND item.text <> '' AS answered_here
        FROM bot_outbox item JOIN approvals ON approvals.id = subject
        WHERE link = $1 AND item.kind = 'approval' ORDER BY place
        """,
        *(link.id, written_at, link.member),
    )
    seen = [row for row in rows if row["seen"]]
    waiting = [row for row in seen if row["open"]]
    if typed["number"]:
        meant = [row for row in seen if row["number"] == int(typed["number"])]
    else:
        # One that was settled elsewhere may be the one that they are looking at.
        meant = [row for row in seen if row["open"] or (row["fresh"] and not row["answered_here"])]
    if len(meant) == 1 or (meant and not waiting):
        return await _answer(call, link, meant[-1]["subject"], decision)
    if waiting:
        listed = [f"{row['number']} · {words.literal(row['title'][:80])}" for row in waiting]
        return "\n".join([words.say(link.language, "which", number=waiting[0]["number"]), *listed])
    if any(row["open"] for row in rows):
        return words.say(link.language, "not_seen")
    return words.say(link.language, "already_decided") if any(row["fresh"] for row in seen) else None


async def _answer(call: Call, link: Link, approval: str, decision: str) -> str:
    outcome = await decide(call, link, approval, decision)
    await call.db.execute(
        "UPDATE bot_outbox SET text = $3 WHERE (link, subject) = ($1, $2)", link.id, approval, outcome
    )
    return words.literal(outcome)
