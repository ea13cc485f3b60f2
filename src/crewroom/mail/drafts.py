"""Verbs that write, change, approve and drop outgoing mail."""

from typing import Annotated

from pydantic import Field

from crewroom.attention import requests
from crewroom.chat import attachments, gate, messages, rooms
from crewroom.chat.gate import Lane
from crewroom.chat.messages import Text
from crewroom.chat.posting import MOST_ATTACHMENTS
from crewroom.kernel.calls import Call
from crewroom.kernel.files import File
from crewroom.kernel.refusals import BadInput, Conflict, TooLarge
from crewroom.kernel.shapes import Id, Input, Output, Position
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes, mails, outgoing, reading, threads, waking
from crewroom.mail.addresses import Address, Subject
from crewroom.mail.outgoing import MOST_ATTACHED_MB, MOST_RECIPIENTS, Words
from crewroom.mail.shapes import Mail, MailState, WaitsBecause
from crewroom.mail.threads import WhichMail
from crewroom.people.handles import Handle
from crewroom.wire.text import shortened

Addresses = Annotated[list[Address], Field(max_length=MOST_RECIPIENTS)]
FileIds = Annotated[list[Id], Field(max_length=MOST_ATTACHMENTS)]


class SendMail(Input):
    text: Text
    to: Addresses = Field(default=[])
    cc: Addresses = Field(default=[])
    subject: Subject = ""
    thread: Id | None = None
    """To reply there. Recipients and subject then have defaults."""
    attachments: FileIds = Field(default=[])
    """File ids."""


class WriteMail(SendMail):
    agent: Handle
    send: bool = True
    """False keeps it as a draft."""


class Written(Output):
    mail: str
    thread: str
    state: MailState
    """A `draft` waits for the mailbox's owner."""
    waits_because: WaitsBecause | None


class WhichVersion(WhichMail):
    version: Position
    """The one that you have seen."""


class EditMail(WhichVersion):
    to: Addresses | None = None
    cc: Addresses | None = None
    subject: Subject | None = None
    text: Text | None = None
    attachments: FileIds | None = None
    """The ids of all the files that it should have."""


@verb("mail_send", risk="normal", audience="everyone")
async def send(call: Call, args: SendMail) -> Written:
    """As an agent, send an email. Unless your autonomy is full, it waits for your owner."""
    me, turn = call.caller.handle, call.caller.turn
    if call.caller.kind != "agent":
        raise Conflict(
            "no_mailbox", "Only an agent has a mailbox. To write from your agent's, use mail_write."
        )
    if args.thread:
        await _require_all_seen(call, args.thread)
    mail = await _write(call, me, args)
    if turn and turn.guarded:
        await rooms.guard(call, await rooms.locked(call, mail.thread))
    await _tell_the_room(call, mail, mail.text, mail.attachments)
    if not turn:
        await requests.conclude(call, "room = $1 AND turn IS NULL", mail.thread, state="answered")
    mail = await outgoing.send_if_allowed(call, mail)
    return Written(mail=mail.id, thread=mail.thread, state=mail.state, waits_because=mail.waits_because)


async def _require_all_seen(call: Call, thread: str) -> None:
    if call.caller.turn and call.caller.turn.room == thread:
        raise Conflict("this_thread", "Not sent: in this thread, your final text is mailed as the reply.")
    await reading.require_privacy(call)
    await threads.for_member(call, thread, lock=True)
    if await gate.first_unseen(call, Lane.of(call.caller, thread)) is not None:
        raise Conflict("unread_mail", "Not sent: you have not seen all of that thread. Use mail_read first.")


@verb("mail_write", risk="dangerous")
async def write(call: Call, args: WriteMail) -> Mail:
    """Write a mail or a reply yourself, from the mailbox of an agent that you own."""
    mail = await _write(call, (await mailboxes.for_member(call, args.agent)).handle, args)
    return await _approve(call, mail) if args.send else await mails.update(call, mail, waits_because="saved")


async def _write(call: Call, agent: str, args: SendMail) -> Mail:
    mailboxes.require_on(await mailboxes.of(call, agent))
    words = Words(args.text, await _files(call, args.attachments, []), call.caller.handle)
    if not words.text.strip() and not words.attachments:
        raise _empty()
    if not args.thread:
        if not args.to:
            raise _no_recipient()
        room = await threads.begin(call, agent, args.subject)
        await threads.admit(call, room.id, args.to[:1])
        return await outgoing.draft(call, room.id, agent, words, to=args.to, cc=args.cc, subject=args.subject)
    thread = await threads.for_member(call, args.thread, lock=True)
    if thread.agent != agent:
        raise BadInput("other_mailbox", f"That thread is in @{thread.agent}'s mailbox. Write from that one.")
    mail = await outgoing.reply(call, thread.id, agent, words)
    return await mails.update(
        call,
        mail,
        to=args.to or mail.to,
        cc=args.cc if args.to or args.given("cc") else mail.cc,
        subject=args.subject or mail.subject,
    )


async def _files(call: Call, ids: list[str], attached: list[File]) -> list[File]:
    known = {file.id: file for file in attached}
    files = [known.get(each) or await attachments.for_member(call, each) for each in dict.fromkeys(ids)]
    if outgoing.is_too_large(files):
        raise _too_large()
    return files


async def _tell_the_room(call: Call, mail: Mail, text: str, files: list[File]) -> None:
    """So that the agent knows what was sent when the answer comes."""
    message = await messages.store(
        call, mail.thread, call.caller.handle, text, attachments=tuple(files), nonce=mail.id
    )
    await mails.update(call, mail, messages=[*mail.messages, message.id])


async def _unsent(call: Call, args: WhichVersion) -> Mail:
    mail = await threads.mail_for_member(call, args.mail)
    if mail.state == "replaced":
        raise Conflict("replaced", "The agent has revised this draft. Read the new one.", thread=mail.thread)
    if mail.state not in ("draft", "failed") or mail.delivered:
        raise Conflict("not_a_draft", "This mail is no longer a draft. Write a new one.", state=mail.state)
    if mail.version != args.version:
        raise Conflict(
            "stale_version", "The draft has changed since you read it. Read it again.", version=mail.version
        )
    return mail


@verb("mail_edit", risk="normal")
async def edit(call: Call, args: EditMail) -> Mail:
    """Change a draft, or a mail that reached nobody, which becomes a draft. What is left out stays."""
    mail = await _unsent(call, args)
    columns = args.model_dump(include={"to", "cc", "subject", "text"}, exclude_none=True)
    if args.attachments is not None:
        files = await _files(call, args.attachments, mail.attachments)
        columns["attachments"] = [file.model_dump() for file in files]
    if mail.state == "failed":
        columns |= {"state": "draft", "waits_because": "saved", "problem": None, "refused": {}}
    if mail.model_dump(include={*columns}) == columns:
        return mail
    mail = await mails.update(call, mail, **columns, edited=True, version=mail.version + 1)
    await mails.index(call, mail)
    return mail


@verb("mail_approve", risk="always_confirm")
async def approve(call: Call, args: WhichVersion) -> Mail:
    """Send a draft, as it was in the version that you read."""
    return await _approve(call, await _unsent(call, args))


async def _approve(call: Call, mail: Mail) -> Mail:
    mailboxes.require_on(await mailboxes.of(call, mail.agent))
    if not mail.to:
        raise _no_recipient()
    if len(mail.to) + len(mail.cc) > MOST_RECIPIENTS:
        raise BadInput("too_many", f"A mail goes to at most {MOST_RECIPIENTS} addresses. Take some off.")
    if not mail.text.strip() and not mail.attachments:
        raise _empty()
    if outgoing.is_too_large(mail.attachments):
        raise _too_large()
    if mail.edited or mail.author != mail.agent:
        told = f"I sent this mail from your address:\n\n{waking.as_shown(mail)}"
        await _tell_the_room(call, mail, shortened(told, messages.LONGEST), mail.attachments)
    return await outgoing.queue(call, mail, call.caller.handle)


@verb("mail_retry", risk="dangerous")
async def retry(call: Call, args: WhichMail) -> Mail:
    """Try now to send a mail that failed or is delayed, to those whom it has not reached."""
    mail = await threads.mail_for_member(call, args.mail)
    if mail.state == "sending":
        return mail
    if mail.state not in ("failed", "queued"):
        raise Conflict("nothing_to_retry", "This mail has not failed, and is not delayed.", state=mail.state)
    return await outgoing.queue(call, mail, mail.approved_by)


@verb("mail_discard", risk="normal")
async def discard(call: Call, args: WhichMail) -> Mail:
    """Drop a draft, or stop trying to send a mail."""
    mail = await threads.mail_for_member(call, args.mail)
    if mail.state not in ("draft", "queued", "failed", "discarded"):
        raise Conflict("not_a_draft", "This mail does not wait, so it cannot be discarded.", state=mail.state)
    if mail.messages and not mail.delivered and mail.state != "discarded":
        await _tell_the_room(call, mail, f"I discarded this, and it was not sent:\n\n{mail.text[:300]}", [])
    return await mails.update(call, mail, state="sent" if mail.delivered else "discarded", next_try_at=None)


def _no_recipient() -> BadInput:
    return BadInput("no_recipient", "A mail needs a recipient. Give an address in To.")


def _empty() -> BadInput:
    return BadInput("empty_mail", "A mail needs some text or an attachment.")


def _too_large() -> TooLarge:
    return TooLarge("too_large", f"A mail's files may be {MOST_ATTACHED_MB} MB in all. Send a link instead.")
