"""Taking a letter into a mailbox: once, in its thread, and within the budgets."""

import hashlib
from dataclasses import replace
from typing import Literal

from crewroom.chat import rooms
from crewroom.kernel import files
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.files import File
from crewroom.kernel.refusals import Conflict, TooFast
from crewroom.mail import addresses, mailboxes, mails, outbox, threads, waking
from crewroom.mail.addresses import is_address, is_message_id, one_line
from crewroom.mail.letters import Letter
from crewroom.mail.mailboxes import TODAY, Recipient
from crewroom.mail.shapes import Mailbox, SetAside
from crewroom.wire.text import shortened, storable

Outcome = Literal["woke", "set_aside", "duplicate", "own"]

MOST_ADDRESSES = 100
MOST_ANCESTORS = 50
LONGEST_TEXT = 1_000_000
LONGEST_HTML = 2_000_000
# Of mail that is not trusted, in one mailbox.
MOST_KEPT = 20_000
MOST_KEPT_MB = 1_000
MOST_KEPT_A_DAY = 2_000
MOST_KEPT_A_DAY_OF_ONE = 300


async def take_in(node: Node, recipient: Recipient, letter: Letter) -> Outcome:
    """Once this returns, the mail is safe. It refuses with `mailbox_off` or, for now, `mailbox_full`."""
    workspace, agent, letter = recipient.workspace, recipient.agent, _tidied(letter)
    async with node.change(workspace) as change:
        owner = await mailboxes.owner_of(change, agent)
        if known := await _screen(change, await mailboxes.of(change, agent), letter):
            return known
    stored: list[File] = []
    try:
        # As the owner's uploads, which only they can open until the agent is given the mail.
        for each in letter.attachments:
            stored += [await files.store_bytes(node, workspace, owner, each.name, each.content)]
        async with node.change(workspace) as change:
            mailbox = await mailboxes.locked(change, agent)
            if known := await _screen(change, mailbox, letter):
                return known
            outcome = await _keep(change, mailbox, letter, stored)
            stored = []
        return outcome
    finally:
        if stored:
            await files.remove(node, workspace, [file.id for file in stored])


def _tidied(letter: Letter) -> Letter:
    def usable(some: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(is_address, some[:MOST_ADDRESSES]))

    def file_name(name: str) -> str:
        return one_line(name.replace("\\", "/").rpartition("/")[2], 255).lstrip(".") or "attachment"

    earlier = [*dict.fromkeys(each for each in letter.references if each != letter.in_reply_to)]
    ancestors = [*filter(is_message_id, [*earlier, letter.in_reply_to or ""])]
    del ancestors[1 : 1 - MOST_ANCESTORS]
    return replace(
        letter,
        sender=letter.sender if is_address(letter.sender) else addresses.UNKNOWN,
        sender_name=one_line(letter.sender_name, 100),
        to=usable(letter.to),
        cc=usable(letter.cc),
        reply_to=letter.reply_to if is_address(letter.reply_to or "") else None,
        subject=one_line(letter.subject),
        text=storable(shortened(letter.text, LONGEST_TEXT)),
        html=storable(letter.html) if letter.html and len(letter.html) <= LONGEST_HTML else None,
        attachments=tuple(replace(each, name=file_name(each.name)) for each in letter.attachments),
        message_id=letter.message_id if is_message_id(letter.message_id or "") else None,
        references=tuple(ancestors),
        robot=letter.robot and one_line(letter.robot),
    )


def _fingerprint(letter: Letter) -> bytes:
    # With the sender, or anyone could keep a mail out by sending its Message-ID first.
    name = f"{addresses.key(letter.sender)} {letter.message_id or letter.digest}"
    return hashlib.sha256(name.encode()).digest()


def _is_trusted(mailbox: Mailbox, letter: Letter) -> bool:
    return letter.authenticated and addresses.is_listed(letter.sender, mailbox.listed_senders)


def _size(letter: Letter) -> int:
    return len(f"{letter.text}{letter.html}".encode()) + sum(len(each.content) for each in letter.attachments)


async def _screen(change: Change, mailbox: Mailbox, letter: Letter) -> Outcome | None:
    (found,) = await change.db.fetch(
        """
        SELECT EXISTS (SELECT FROM mail_arrivals WHERE (agent, fingerprint) = ($1, $2)) AS duplicate,
            EXISTS (SELECT FROM mails WHERE (agent, message_id) = ($1, $3) AND state <> 'received') AS own,
            (SELECT bool_and(active) FROM members WHERE handle IN (
                $1, (SELECT owner FROM members WHERE handle = $1)
            )) AS active
        """,
        *(mailbox.agent, _fingerprint(letter), letter.message_id),
    )
    if not found["active"]:
        raise Conflict("mailbox_off", f"@{mailbox.agent} or its owner has been removed.")
    mailboxes.require_on(mailbox)
    if found["own"] or found["duplicate"]:
        return "own" if found["own"] else "duplicate"
    if not _is_trusted(mailbox, letter):
        await _require_space(change, mailbox, letter)
    return None


async def _require_space(change: Change, mailbox: Mailbox, letter: Letter) -> None:
    if await change.db.fetchval(
        f"""
        SELECT count(*) >= {MOST_KEPT} OR coalesce(sum(size), 0) + $3 > {MOST_KEPT_MB * 2**20}
            OR count(*) FILTER (WHERE {TODAY}) >= {MOST_KEPT_A_DAY}
            OR count(*) FILTER (WHERE {TODAY} AND lower(sender) = lower($2)) >= {MOST_KEPT_A_DAY_OF_ONE}
        FROM mails WHERE agent = $1 AND state = 'received' AND NOT trusted
        """,
        *(mailbox.agent, letter.sender, _size(letter)),
    ):
        raise TooFast(
            "mailbox_full", f"@{mailbox.agent}'s mailbox can take no more mail now. Try again later."
        )


async def _over_budget(
    change: Change, mailbox: Mailbox, writers: list[str], trusted: bool
) -> SetAside | None:
    """Forged or not, strangers' mail cannot use up the budget of a listed sender."""
    (spent,) = await change.db.fetch(
        f"""
        SELECT count(*) AS day, count(*) FILTER (WHERE ARRAY[sender, answer_to] && $2) AS sender
        FROM mail_arrivals WHERE agent = $1 AND woke AND {TODAY} AND (trusted OR NOT $3)
        """,
        *(mailbox.agent, writers, trusted),
    )
    if spent["sender"] >= mailbox.per_sender:
        return "sender_budget"
    return "day_budget" if spent["day"] >= mailbox.per_day else None


async def _keep(change: Change, mailbox: Mailbox, letter: Letter, stored: list[File]) -> Outcome:
    agent, trusted = mailbox.agent, _is_trusted(mailbox, letter)
    writers = [addresses.key(each) for each in (letter.sender, letter.reply_to or letter.sender)]
    to_itself = any(mailboxes.is_own(mailbox, each) for each in writers)
    robot = letter.robot or ("From: this mailbox" if to_itself else None)
    set_aside = "robot" if robot else await _over_budget(change, mailbox, writers, trusted)
    await change.db.execute(
        "INSERT INTO mail_arrivals (agent, fingerprint, sender, answer_to, trusted, woke)"
        " VALUES ($1, $2, $3, $4, $5, $6)",
        *(agent, _fingerprint(letter), *writers, trusted, set_aside is None),
    )
    # A bounce comes from nobody in the thread. It belongs there all the same, and is not answered unasked.
    joined = await threads.continued_by(change, agent, [*letter.references], [] if robot else writers)
    room = joined or await threads.begin(change, agent, letter.subject)
    if joined and robot and letter.undelivered:
        await outbox.note_bounce(change, room.id, letter.references[-1], letter.undelivered)
    # The room is named after the subject, so it holds a stranger's words even if the mail is set aside.
    if not joined and not trusted:
        room = await rooms.guard(change, room)
    if not joined or (letter.authenticated and not robot):
        copied = [each for each in (*letter.to, *letter.cc) if not mailboxes.is_own(mailbox, each)]
        await threads.admit(change, room.id, [*writers, *copied])
    mail = await mails.insert(
        change,
        thread=room.id,
        agent=agent,
        state="received",
        sender=letter.sender,
        sender_name=letter.sender_name,
        to=letter.to,
        cc=letter.cc,
        reply_to=letter.reply_to,
        subject=letter.subject,
        text=letter.text,
        html=letter.html,
        attachments=stored,
        inline={
            one_line(each.content_id): file.id
            for each, file in zip(letter.attachments, stored, strict=True)
            if each.content_id
        },
        message_id=letter.message_id,
        ancestors=letter.references,
        written_at=letter.date,
        size=_size(letter),
        authenticated=letter.authenticated,
        trusted=trusted,
        robot=robot,
        set_aside=set_aside,
        unread=True,
    )
    if set_aside:
        return "set_aside"
    await waking.give(change, room, mail)
    return "woke"
