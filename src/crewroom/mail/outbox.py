"""The outbox: each queued mail is a duty, which tries until the mail has left or has failed."""

from datetime import UTC, datetime, timedelta

from crewroom.chat import rooms
from crewroom.kernel import duties, files
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.duties import Duty
from crewroom.kernel.file_stores import Missing
from crewroom.mail import addresses, mailboxes, mails, resend
from crewroom.mail.composing import Handover, Parcel
from crewroom.mail.incoming import accounts
from crewroom.mail.incoming.hosts import Server
from crewroom.mail.shapes import Mail, Mailbox, MailProblem

SENDING = "mail_sending"
# In seconds, after each failed try. They add up to less than the day for which Resend remembers a try.
WAITS = (2, 5, 15, 60, 300, 900, 1_800, *[3_600] * 4, *[10_800] * 6)

_NO_WAY_OUT = MailProblem(
    code="no_way_out",
    message="No way to send mail is set. Connect a mail account to this mailbox, or ask the operator to set "
    "CREWROOM_SMTP_URL or CREWROOM_RESEND_API_KEY. Then try again.",
)
_OFF = MailProblem(code="mailbox_off", message="The mailbox is turned off. Turn it on, and try again.")
_MISSING = MailProblem(code="file_missing", message="An attached file is gone. Take it off, and send again.")


def sender_of(mailbox: Mailbox) -> str:
    """The operator's server never sends as an address that a member has typed."""
    return (mailbox.way_out == "account" and mailbox.account_address) or mailbox.address


async def _locked(change: Change, mail_id: str) -> Mail | None:
    if thread := await change.db.fetchval("SELECT thread FROM mails WHERE id = $1", mail_id):
        await rooms.locked(change, thread)
    return await mails.first(change, "id = $1 AND state IN ('queued', 'sending')", mail_id)


def _owed(mail: Mail) -> list[str]:
    settled = {*map(addresses.key, [*mail.delivered, *mail.refused])}
    everyone = {addresses.key(each): each for each in [*mail.to, *mail.cc]}
    return [each for key, each in everyone.items() if key not in settled]


@duties.handler(SENDING)
async def send(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        if (mail := await _locked(change, duty.subject)) is None:
            return None
        mailbox = await mailboxes.of(change, mail.agent)
        account = await accounts.sending_for(change, mail.agent)
        mail = await mails.update(change, mail, state="sending", sender=sender_of(mailbox), next_try_at=None)
    handover = await _try(duty.node, duty.workspace, mailbox, account.server if account else None, mail)
    async with duty.change() as change:
        mail = await _locked(change, duty.subject)
        return (await _record(change, mail, handover)).next_try_at if mail else None


async def _try(node: Node, workspace: str, mailbox: Mailbox, account: Server | None, mail: Mail) -> Handover:
    from crewroom.mail import smtp

    if not mailbox.enabled or not mailbox.way_out:
        return Handover([], {}, _NO_WAY_OUT if mailbox.enabled else _OFF, is_final=True)
    try:
        contents = [(file, await files.read_bytes(node, workspace, file.id)) for file in mail.attachments]
    except Missing:
        return Handover([], {}, _MISSING, is_final=True)
    parcel = Parcel(mail, mail.sender, None if account else mailbox.account_address, _owed(mail), contents)
    if account:
        return await smtp.through_account(node, account, parcel)
    if url := node.settings.smtp_url:
        return await smtp.through_url(url, node.settings.mail_domain, parcel)
    return await resend.hand_over(node.settings, parcel)


async def _record(change: Change, mail: Mail, handover: Handover) -> Mail:
    now, problem = datetime.now(UTC), handover.problem
    mail = await mails.update(
        change,
        mail,
        attempts=mail.attempts + 1,
        delivered=mail.delivered + handover.delivered,
        refused=mail.refused | handover.refused,
        sent_at=mail.sent_at or (now if handover.delivered else None),
    )
    if problem and _owed(mail) and not handover.is_final and mail.attempts <= len(WAITS):
        due = now + timedelta(seconds=WAITS[mail.attempts - 1])
        return await mails.update(change, mail, state="queued", problem=problem.model_dump(), next_try_at=due)
    if mail.refused and not problem:
        problem = _refusal(mail.refused)
    return await mails.update(
        change, mail, state="failed" if problem else "sent", problem=problem and problem.model_dump()
    )


def _refusal(refused: dict[str, str]) -> MailProblem:
    refusals = "; ".join(f"{address} ({words})" for address, words in refused.items())
    return MailProblem(code="refused", message=f"The mail server refused {refusals}.")


async def note_bounce(change: Change, thread: str, message_id: str, undelivered: dict[str, str]) -> None:
    """A server further on has refused a mail that had left. The caller holds the room's lock."""
    mail = await mails.first(
        change, "(thread, message_id) = ($1, $2) AND delivered <> '{}'", thread, message_id
    )
    why = {addresses.key(each): addresses.one_line(words) for each, words in undelivered.items()}
    reached = mail.delivered if mail else []
    bounced = {each: why[addresses.key(each)] for each in reached if addresses.key(each) in why}
    if not mail or not bounced:
        return
    mail = await mails.update(
        change,
        mail,
        delivered=[each for each in reached if each not in bounced],
        refused=mail.refused | bounced,
    )
    # One that is still owed to others fails when the outbox is done with it.
    if mail.state in ("sent", "failed"):
        problem = _refusal(mail.refused).model_dump()
        # Under the old version, Resend would take a retry for a repeat and send nothing.
        await mails.update(change, mail, state="failed", problem=problem, version=mail.version + 1)
