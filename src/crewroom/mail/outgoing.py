"""Writing an outgoing mail, and deciding whether it waits for a person. The caller holds the room's lock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crewroom.agents import roster
from crewroom.kernel import duties
from crewroom.kernel.calls import Change
from crewroom.kernel.files import File
from crewroom.kernel.ids import new_id
from crewroom.mail import addresses, mailboxes, mails, outbox, threads
from crewroom.mail.mailboxes import TODAY
from crewroom.mail.shapes import Mail, WaitsBecause

MOST_RECIPIENTS = 50
# Encoding adds a third, and most mail servers take 25 MB.
MOST_ATTACHED_MB = 18
MOST_UNAPPROVED_IN_A_THREAD_AN_HOUR = 10

_IS_A_REPLY = re.compile(r"(re|aw|sv|回复|答复|回覆)\s*[:：]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    attachments: list[File]
    author: str


async def waiting_in(change: Change, thread: str) -> Mail | None:
    return await mails.first(change, "thread = $1 AND state = 'draft' ORDER BY created_at DESC", thread)


async def draft(change: Change, thread: str, agent: str, words: Words, **headers: Any) -> Mail:
    mailbox = await mailboxes.of(change, agent)
    sender = outbox.sender_of(mailbox)
    return await mails.insert(
        change,
        thread=thread,
        agent=agent,
        state="draft",
        sender=sender,
        sender_name=(await roster.named(change, agent, removed_too=True)).name,
        text=words.text,
        attachments=words.attachments,
        author=words.author,
        message_id=f"<{new_id('crewroom')}@{addresses.ascii_domain(sender.rpartition('@')[2])}>",
        **{"ancestors": []} | headers,
    )


async def reply(change: Change, thread: str, agent: str, words: Words, answered: Sequence[Mail] = ()) -> Mail:
    """To the last of `answered` or, by default, of the thread. Only trusted mail is answered to all."""
    parent = answered[-1] if answered else await threads.to_answer(change, thread)
    mailbox = await mailboxes.of(change, agent)
    if parent.state == "received":
        to = [parent.reply_to or parent.sender]
        cc = [each.reply_to or each.sender for each in answered] + (parent.to + parent.cc) * parent.trusted
    else:
        to, cc = parent.to, parent.cc
    others = {
        addresses.key(each): each
        for each in reversed([*to, *cc])
        if each != addresses.UNKNOWN and not mailboxes.is_own(mailbox, each)
    }
    to = [others.pop(key) for key in map(addresses.key, to) if key in others]
    has_left = parent.state in ("received", "sent")
    as_it_is = _IS_A_REPLY.match(parent.subject) or not has_left
    return await draft(
        change,
        thread,
        agent,
        words,
        to=to,
        cc=[*reversed(others.values())][: MOST_RECIPIENTS - len(to)],
        subject=addresses.one_line(parent.subject if as_it_is else f"Re: {parent.subject}"),
        ancestors=[*parent.ancestors, *filter(None, [parent.message_id] * has_left)],
        answers=parent.id if has_left else None,
    )


async def revise(change: Change, earlier: Mail, words: Words) -> Mail:
    """Its recipients and its files stay, unless a new file has the same name."""
    await mails.update(change, earlier, state="replaced")
    files = {file.name: file for file in [*earlier.attachments, *words.attachments]}
    kept = earlier.model_dump(include={"to", "cc", "subject", "ancestors", "answers"})
    return await draft(
        change, earlier.thread, earlier.agent, Words(words.text, [*files.values()], words.author), **kept
    )


def is_too_large(attachments: Sequence[File]) -> bool:
    return sum(file.size for file in attachments) > MOST_ATTACHED_MB * 2**20


async def send_if_allowed(change: Change, mail: Mail) -> Mail:
    if why := await _why_it_waits(change, mail):
        return await mails.update(change, mail, waits_because=why)
    return await queue(change, mail, None)


async def _why_it_waits(change: Change, mail: Mail) -> WaitsBecause | None:
    if not mail.to:
        return "no_recipient"
    if is_too_large(mail.attachments):
        return "too_large"
    if (await roster.named(change, mail.agent, removed_too=True)).autonomy != "full":
        return "autonomy"
    parent = await mails.first(change, "id = $1", mail.answers)
    # One that was given by hand may be from anybody, and its words now steer the agent.
    if await mails.first(
        change,
        "thread = $1 AND robot IS NOT NULL AND (id = $2 OR set_aside IS NULL)",
        mail.thread,
        mail.answers,
    ):
        return "robot"
    (sent,) = await change.db.fetch(
        f"""
        SELECT count(*) AS day,
            count(*) FILTER (WHERE thread = $2 AND created_at > now() - interval '1 hour') AS here
        FROM mails WHERE agent = $1 AND {TODAY} AND approved_by IS NULL
            AND state IN ('queued', 'sending', 'sent', 'failed')
        """,
        *(mail.agent, mail.thread),
    )
    circling = sent["here"] >= MOST_UNAPPROVED_IN_A_THREAD_AN_HOUR and not (parent and parent.trusted)
    return "too_many" if circling or sent["day"] >= (await mailboxes.of(change, mail.agent)).per_day else None


async def queue(change: Change, mail: Mail, approved_by: str | None) -> Mail:
    await threads.admit(change, mail.thread, [*mail.to, *mail.cc])
    await duties.schedule(change, outbox.SENDING, mail.id)
    return await mails.update(
        change,
        mail,
        state="queued",
        approved_by=approved_by,
        waits_because=None,
        attempts=0,
        refused={},
        problem=None,
        next_try_at=None,
    )
