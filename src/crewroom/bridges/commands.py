"""What a linked person can tell the bot itself. Each goes through the verb that the app would call."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from crewroom.agents import conversations, roster
from crewroom.agents.conversations import WhichConversation
from crewroom.attention import requests
from crewroom.attention import verbs as request_verbs
from crewroom.attention.shapes import Request
from crewroom.attention.verbs import WhichReceipts, WhichRequest
from crewroom.bridges import approving, bots, links, words
from crewroom.bridges.bridge import Button
from crewroom.bridges.links import Link
from crewroom.bridges.shapes import Language
from crewroom.chat import room_verbs
from crewroom.chat.room_verbs import OpenDirect
from crewroom.kernel.calls import Call
from crewroom.kernel.dispatch import checked

_COMMAND = re.compile(r"/([a-z]{1,32})(?:@\w+)?(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_MOST_LISTED = 50
_IN_MY_DMS = "asker = $1 AND room IN (SELECT id FROM rooms WHERE kind = 'direct' AND $1 = ANY (members))"


@dataclass(frozen=True)
class Reply:
    text: str
    buttons: tuple[Button, ...] = ()


def parsed(text: str) -> tuple[str, str]:
    """A command's name and what follows it. The name is empty for any other text."""
    found = _COMMAND.fullmatch(text)
    return (found[1].lower(), found[2] or "") if found else ("", text)


async def direct_room(call: Call, agent: str) -> str:
    return (await room_verbs.open_direct(call, OpenDirect(member=agent))).id


def whom(link: Link) -> str:
    return words.say(link.language, "talking_to" if link.agent else "no_agent", agent=link.agent)


async def _help(call: Call, link: Link, _rest: str) -> Reply:
    listed = [f"/{name} · {words.pick(link.language, both)}" for name, both in words.MENU.items()]
    return Reply("\n".join([whom(link), "", *listed]))


async def _id(call: Call, link: Link, _rest: str) -> Reply:
    own = words.say(link.language, "id", account=link.account)
    return Reply(f"{own} {words.say(link.language, 'linked_to', member=link.member)}")


async def _agents(call: Call, link: Link, _rest: str) -> Reply:
    agents = sorted(await roster.everyone(call), key=lambda each: each.owner != link.member)[:_MOST_LISTED]
    if not agents:
        return Reply(words.say(link.language, "no_agents"))
    lines = []
    for each in agents:
        about = [each.handle, each.title[:60], "" if each.online else words.plain(link.language, "offline")]
        mark = "●" if each.handle == link.agent else "○"
        lines.append(f"{mark} {words.literal(' · '.join(filter(None, about)))}")
    buttons = tuple(Button(each.handle, f"agent {each.id}") for each in agents)
    return Reply("\n".join([*lines, "", words.say(link.language, "pick")]), buttons)


async def _agent(call: Call, link: Link, name: str) -> Reply:
    if not name:
        return await _agents(call, link, "")
    agent = await roster.named(call, name.removeprefix("@")[:80])
    await links.update(call, link, agent=agent.handle)
    await bots.announce(call, link.member)
    return Reply(words.say(link.language, "talking_to", agent=agent.handle))


async def _open_requests(call: Call, link: Link) -> list[Request]:
    return await requests.select(call, f"{requests.OPEN} AND {_IN_MY_DMS} ORDER BY room, seq", link.member)


async def _stop(call: Call, link: Link, _rest: str) -> Reply:
    running = await _open_requests(call, link)
    for request in running:
        await request_verbs.stop_request(call, WhichReceipts(request=request.id))
    return Reply(words.say(link.language, "stopped" if running else "idle"))


async def _status(call: Call, link: Link, _rest: str) -> Reply:
    standing = dict.fromkeys(
        words.of_receipt(link.language, receipt)
        for request in await _open_requests(call, link)
        for receipt in request.receipts
        if receipt.state in ("queued", "working", "waiting", "paused")
    )
    return Reply("\n".join([whom(link), *(standing or [words.say(link.language, "idle")])]))


async def _continue(call: Call, link: Link, _rest: str) -> Reply:
    paused = [request for request in await _open_requests(call, link) if request.paused]
    for request in paused:
        await request_verbs.continue_request(call, WhichRequest(request=request.id))
    return Reply(words.say(link.language, "going_on" if paused else "not_paused"))


async def _retry(call: Call, link: Link, _rest: str) -> Reply:
    for newest in await requests.select(call, f"{_IN_MY_DMS} ORDER BY created_at DESC LIMIT 1", link.member):
        await request_verbs.retry_request(call, WhichReceipts(request=newest.id))
        return Reply(words.say(link.language, "going_on"))
    return Reply(words.say(link.language, "nothing_to_retry"))


async def _new(call: Call, link: Link, _rest: str) -> Reply:
    if link.agent is None:
        return Reply(whom(link))
    room = await direct_room(call, link.agent)
    await conversations.restart(call, WhichConversation(agent=link.agent, room=room))
    return Reply(words.say(link.language, "fresh", agent=link.agent))


async def _lang(call: Call, link: Link, wanted: str) -> Reply:
    language: Language = "zh" if wanted == "zh" or (wanted != "en" and link.language == "en") else "en"
    await links.update(call, link, language=language)
    await bots.announce(call, link.member)
    return Reply(words.say(language, "language"))


COMMANDS: dict[str, Callable[[Call, Link, str], Awaitable[Reply]]] = {
    "start": _help,
    "help": _help,
    "id": _id,
    "agents": _agents,
    "agent": _agent,
    "stop": _stop,
    "status": _status,
    "continue": _continue,
    "retry": _retry,
    "new": _new,
    "lang": _lang,
}


async def press(call: Call, link: Link, value: str) -> str:
    """Returns what happened, in plain text. A value is no proof of anything: the verb decides."""
    action, _, subject = value.partition(" ")
    if action == "agent":
        handle = await call.db.fetchval("SELECT handle FROM members WHERE id = $1", subject)
        await _agent(call, link, handle or value)
        return words.plain(link.language, "talking_to", agent=handle)
    if action == "continue":
        await request_verbs.continue_request(call, checked(WhichRequest, request=subject))
    elif action == "retry":
        await request_verbs.retry_request(call, checked(WhichReceipts, request=subject))
    else:
        return await approving.decide(call, link, subject, action)
    return words.plain(link.language, "going_on")
