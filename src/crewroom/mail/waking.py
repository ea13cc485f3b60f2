"""Who wakes in a mail thread, and what becomes of the answer. The caller holds the room's lock."""

from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import asking, commanding, prompts, requests
from crewroom.attention.shapes import MAIL_ANSWERED, FinalText
from crewroom.chat import messages, rooms
from crewroom.chat.posting import MOST_ATTACHMENTS
from crewroom.chat.shapes import MESSAGE_POSTED, Message, Room, is_outsider
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.ids import is_mail
from crewroom.kernel.refusals import Conflict
from crewroom.kernel.shapes import Done
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes, mails, outgoing, threads
from crewroom.mail.shapes import Mail
from crewroom.mail.threads import WhichMail
from crewroom.wire.text import shortened

_EDITED = "Your owner has edited your draft, which now reads as follows. Revise this one."


def as_shown(mail: Mail) -> str:
    """Each header is one line and the first is ours, so no sender can write it."""
    standing = "verified, listed by your owner" if mail.trusted else "verified" if mail.authenticated else ""
    headers = {
        "Sender": (standing or "not verified") if mail.state == "received" else "",
        "From": f"{mail.sender_name} <{mail.sender}>".strip(),
        "To": ", ".join(mail.to),
        "Cc": ", ".join(mail.cc),
        "Reply-To": mail.reply_to,
        "Subject": mail.subject,
    }
    head = "\n".join(f"{name}: {value[:2_000]}" for name, value in headers.items() if value)
    return f"{head}\n\n{shortened(mail.text, messages.LONGEST - len(head) - 2)}"


async def give(change: Change, room: Room, mail: Mail) -> Mail:
    """Show an incoming mail to the agent, in a request of its owner's."""
    if not mail.trusted:
        await rooms.guard(change, room)
    files = tuple(mail.attachments[:MOST_ATTACHMENTS])
    message = await messages.store(
        change, room.id, mail.sender, as_shown(mail), attachments=files, nonce=mail.id
    )
    request = await requests.create(change, room.id, await mailboxes.owner_of(change, mail.agent), message)
    await asking.together(change, request, message, [mail.agent], "direct")
    return await mails.update(change, mail, messages=[message.id], set_aside=None)


@verb("mail_wake", risk="normal")
async def wake_by_hand(call: Call, args: WhichMail) -> Mail:
    """Give the agent a mail that was set aside, as a robot's or as over a budget."""
    mail = await threads.mail_for_member(call, args.mail)
    if not mail.set_aside:
        raise Conflict("not_set_aside", "The agent has this mail already. Write to it in the thread instead.")
    return await give(call, await rooms.locked(call, mail.thread), mail)


@reacts_to(MESSAGE_POSTED)
async def follow_the_talk(change: Change, message: Message) -> None:
    if message.notice or not is_mail(message.room):
        return
    await change.emit(WORK_MOVED, Done())
    if is_outsider(message.author) or mails.is_id(message.nonce):
        return
    agent = await change.db.fetchval("SELECT agent FROM mail_threads WHERE id = $1", message.room)
    if message.author != agent:
        await _ask_for_the_owner(change, agent, message)
    # An external agent has no turns, so its answer is its next message.
    elif not message.turn and (asked := await _asked(change, "room = $1 AND turn IS NULL", message.room)):
        await _draft(change, agent, [message], asked, owner_spoke=False)
        await requests.conclude(change, "room = $1 AND turn IS NULL", message.room, state="answered")
    await mailboxes.announce(change, agent, message.room)


async def _ask_for_the_owner(change: Change, agent: str, message: Message) -> None:
    request = await requests.create(change, message.room, message.author, message)
    draft = await outgoing.waiting_in(change, message.room)
    is_unseen = draft is not None and (draft.edited or draft.author != agent)
    if draft and is_unseen and await commanding.allows(change, agent, request, message.author):
        note = f"{_EDITED}\n<message>\n{prompts.defused(draft.text)}\n</message>"
        await requests.ask(change, request, agent, "direct", message.room, message, note=note)
        await requests.publish(change, request)
    else:
        await asking.together(change, request, message, [agent], "direct")


async def _asked(change: Change, condition: str, value: str) -> list[Message]:
    return await messages.select(
        change, f"id IN (SELECT message FROM asks WHERE {condition}) ORDER BY seq", value
    )


@reacts_to(MAIL_ANSWERED)
async def draft_the_reply(change: Change, final: FinalText) -> None:
    agent, room = final.parts[0].author, final.parts[0].room
    # Words whose own request was stopped have been read all the same.
    new = await messages.select(
        change,
        "room = $1 AND notice IS NULL AND author <> $2"
        " AND seq > (SELECT mark_before FROM turns WHERE id = $3)",
        *(room, agent, final.turn),
    )
    owner_spoke = any(not mails.is_id(each.nonce) for each in new)
    await _draft(change, agent, final.parts, await _asked(change, "turn = $1", final.turn), owner_spoke)


async def _draft(
    change: Change, agent: str, parts: list[Message], asked: list[Message], owner_spoke: bool
) -> None:
    room = await rooms.locked(change, parts[0].room)
    answered = await mails.select(
        change, "thread = $1 AND messages && $2 ORDER BY created_at", room.id, [each.id for each in asked]
    )
    words = outgoing.Words("".join(part.text for part in parts), parts[-1].attachments, agent)
    earlier = None if answered else await outgoing.waiting_in(change, room.id)
    if earlier:
        mail = await outgoing.revise(change, earlier, words)
    else:
        mail = await outgoing.reply(change, room.id, agent, words, answered)
    mail = await mails.update(change, mail, messages=[part.id for part in parts])
    if owner_spoke or not answered or len(answered) < len(asked):
        await mails.update(change, mail, waits_because="owner_spoke")
    else:
        await outgoing.send_if_allowed(change, mail)
