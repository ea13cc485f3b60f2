"""Picks from the event log what should reach each linked person's phone."""

from crewroom.agents.shapes import APPROVAL_UPDATED, TURN_UPDATED, Approval, Turn
from crewroom.attention import requests
from crewroom.attention.shapes import REQUEST_UPDATED, Receipt, Request
from crewroom.bridges import links, outbox, platforms, words
from crewroom.bridges.bridge import Button
from crewroom.bridges.links import Link
from crewroom.chat import rooms
from crewroom.chat.shapes import MESSAGE_POSTED, Message
from crewroom.kernel.calls import Change
from crewroom.kernel.events import Event
from crewroom.people import members

_FOLLOWED = {each.name for each in (MESSAGE_POSTED, TURN_UPDATED, APPROVAL_UPDATED, REQUEST_UPDATED)}
# An approval has a message of its own, whoever stopped it knows, and a busy provider soon passes.
_UNSAID = ("approval", "stopped", "provider_busy")


async def take(bot: str, change: Change, batch: list[Event]) -> None:
    batch = [event for event in batch if event.type in _FOLLOWED]
    if not batch:
        return
    linked = {link.member: link for link in await links.select(change, "bot = $1 FOR KEY SHARE OF link", bot)}
    rows = await change.db.fetch(
        """
        SELECT rooms.id, person, agents.handle
        FROM rooms JOIN agents ON handle = ANY (members), unnest(members) person
        WHERE rooms.id = ANY ($1) AND kind = 'direct' AND person = ANY ($2)
        """,
        *([event.room for event in batch], list(linked)),
    )
    dms = {room: (linked[person], agent) for room, person, agent in rows}
    for event in batch:
        link, agent = dms.get(event.room, (None, ""))
        if event.type == APPROVAL_UPDATED.name:
            await _approval(change, linked, link, Approval.model_validate_json(event.data))
        elif link is None:
            continue
        elif event.type == MESSAGE_POSTED.name:
            await _message(change, link, agent, Message.model_validate_json(event.data))
        elif event.type == TURN_UPDATED.name:
            await _turn(change, link, Turn.model_validate_json(event.data))
        else:
            await _request(change, link, Request.model_validate_json(event.data))


async def _came_from_here(change: Change, link: Link, request: str | None) -> bool:
    return bool(
        await change.db.fetchval(
            "SELECT true FROM requests JOIN bot_taken USING (message)"
            " WHERE requests.id = $1 AND bot = $2 AND asker = $3",
            *(request, link.bot, link.member),
        )
    )


async def _request_of(change: Change, turn: str | None) -> str | None:
    request: str | None = await change.db.fetchval("SELECT request FROM turns WHERE id = $1", turn)
    return request


async def _is_talking_here(change: Change, link: Link, room: str, request: str | None) -> bool:
    """They asked for this here, or their last word in the DM came from here."""
    return await _came_from_here(change, link, request) or bool(
        await change.db.fetchval(
            """
            SELECT true FROM bot_taken WHERE bot = $1 AND message = (
                SELECT id FROM messages WHERE room = $2 AND author = $3 AND notice IS NULL
                ORDER BY seq DESC LIMIT 1
            )
            """,
            *(link.bot, room, link.member),
        )
    )


async def _reaches(change: Change, link: Link, room: str, request: str | None) -> bool:
    if link.forward == "always" or await _is_talking_here(change, link, room, request):
        return True
    return link.forward == "away" and not (await members.named(change, link.member, removed_too=True)).online


async def _message(change: Change, link: Link, agent: str, message: Message) -> None:
    room = message.room
    # The receipt tells of a pause, with a way to go on.
    if message.notice and message.notice.code.startswith("paused_"):
        return
    if message.author != agent or not await _reaches(
        change, link, room, await _request_of(change, message.turn)
    ):
        return
    heading = "" if agent == link.agent else f"**@{words.literal(agent)}**\n\n"
    for file in [None] * bool(message.text.strip() or heading) + [each.id for each in message.attachments]:
        await outbox.add(
            change, link, "answer", heading, subject=message.id, agent=agent, room=room, file=file
        )


async def _turn(change: Change, link: Link, turn: Turn) -> None:
    if not turn.live:
        await outbox.refresh(change, link, turn.id)
    elif not await outbox.has(change, link, turn.id) and await _is_talking_here(
        change, link, turn.room, turn.request
    ):
        wait = platforms.bridge_of(link.platform).progress_seconds
        await outbox.add(change, link, "progress", subject=turn.id, agent=turn.agent, in_seconds=wait)


async def _approval(change: Change, linked: dict[str, Link], in_dm: Link | None, approval: Approval) -> None:
    """One in a task or another room follows a request that came from the phone."""
    request = await _request_of(change, approval.turn)
    link = in_dm or linked.get(await change.db.fetchval("SELECT asker FROM requests WHERE id = $1", request))
    if link is None:
        return
    if approval.state != "pending":
        await outbox.refresh(change, link, approval.id)
    elif (
        await _reaches(change, link, approval.room, request)
        if in_dm
        else await _came_from_here(change, link, request)
        and await rooms.find(link.acting(change), approval.room)
    ):
        await outbox.add(
            change, link, "approval", subject=approval.id, agent=approval.agent, room=approval.room
        )


def _is_news(receipt: Receipt) -> bool:
    return (
        receipt.state in ("waiting", "paused", "failed", "cancelled", "passed")
        and receipt.code not in _UNSAID
    )


async def _request(change: Change, link: Link, then: Request) -> None:
    if not any(map(_is_news, then.receipts)) or not await _reaches(change, link, then.room, then.id):
        return
    asked_here = await _came_from_here(change, link, then.id)
    # As it stands now: a computer that slept while the bot was down may be back.
    for request in await requests.select(change, "id = $1", then.id):
        for receipt in filter(_is_news, request.receipts):
            subject = f"{receipt.turn or request.id} {receipt.agent} {receipt.state} {receipt.code}"
            if (asked_here or receipt.state in ("failed", "paused")) and not await outbox.has(
                change, link, subject
            ):
                await _tell_of(change, link, request, receipt, subject)


async def _tell_of(change: Change, link: Link, request: Request, receipt: Receipt, subject: str) -> None:
    if receipt.state == "passed" and await change.db.fetchval(
        "SELECT true FROM messages WHERE room = $1 AND seq > $2 AND turn = $3",
        *(request.room, request.seq, receipt.turn),
    ):
        return
    text, buttons = words.of_receipt(link.language, receipt), list[Button]()
    if remedy := {"paused": "continue", "failed": "retry"}.get(receipt.state):
        text += f"\n{words.say(link.language, f'to_{remedy}')}"
        buttons.append(Button(words.plain(link.language, remedy), f"{remedy} {request.id}"))
    await outbox.add(change, link, "notice", text, subject=subject, room=request.room, buttons=tuple(buttons))
