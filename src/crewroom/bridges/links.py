"""Which account on a platform is which person, and the one-time codes that prove it."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from crewroom.agents import roster
from crewroom.bridges import bots, platforms
from crewroom.bridges.bots import StoredBot
from crewroom.bridges.bridge import Chat, Incoming, Json
from crewroom.bridges.platforms import Platform
from crewroom.bridges.shapes import Forwarding, Language
from crewroom.kernel.calls import Call, Caller, Change, Role, reacts_to
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import new_id
from crewroom.people.shapes import MEMBER_UPDATED, Member

# Nothing that is easily misread. Ten of them are 49 bits.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE = re.compile(rf"([{_LETTERS}]{{5}})-([{_LETTERS}]{{5}})", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Link:
    id: str
    bot: str
    platform: Platform
    member: str
    role: Role
    account: str
    agent: str | None
    language: Language
    forward: Forwarding
    heard: str
    heard_at: datetime
    state: Json

    @property
    def chat(self) -> Chat:
        return Chat(self.account, self.heard, self.heard_at, self.state)

    def acting(self, change: Change) -> Call:
        via = platforms.bridge_of(self.platform).title
        return change.by(Caller(change.workspace, self.member, "person", self.role, via=via))


async def select(change: Change, condition: str, *values: Any) -> list[Link]:
    rows = await change.db.fetch(
        f"""
        SELECT link.id, bot, platform, member, role, link.account, agent, language, forward, heard, heard_at,
            link.state
        FROM bot_links link JOIN bots ON bots.id = bot JOIN members ON handle = member AND active
        WHERE {condition}
        """,
        *values,
    )
    return [Link(**row) for row in rows]


async def held(change: Change, condition: str, *values: Any) -> Link | None:
    """An unlinking waits for this transaction, so nothing is done in the person's name after it."""
    found = await select(change, f"{condition} FOR KEY SHARE OF link", *values)
    return found[0] if found else None


async def update(change: Change, link: Link, **columns: Any) -> None:
    await change.db.execute(
        f"UPDATE bot_links SET {assignments(columns)} WHERE id = $1", link.id, *columns.values()
    )


async def remove(change: Change, bot: str, member: str) -> None:
    await change.db.execute("DELETE FROM bot_codes WHERE (bot, member) = ($1, $2)", bot, member)
    await change.db.execute("DELETE FROM bot_links WHERE (bot, member) = ($1, $2)", bot, member)
    await bots.announce(change)


async def new_code(call: Call, bot: StoredBot, language: Language | None) -> tuple[str, datetime]:
    code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(5)) for _ in range(2))
    expires_at: datetime = await call.db.fetchval(
        """
        INSERT INTO bot_codes (bot, member, signature, language, expires_at)
        VALUES ($1, $2, $3, $4, now() + interval '10 minutes')
        ON CONFLICT (workspace_id, bot, member)
        DO UPDATE SET (signature, language, expires_at) = ($3, $4, excluded.expires_at) RETURNING expires_at
        """,
        *(bot.id, call.caller.handle, call.node.keys.sign("bot code", code), language),
    )
    return code, expires_at


def code_in(text: str) -> str | None:
    return text.upper() if _CODE.fullmatch(text) else None


def language_of(incoming: Incoming) -> Language:
    return "zh" if incoming.language.startswith("zh") else "en"


async def redeem(change: Change, bot: StoredBot, code: str, incoming: Incoming) -> Link | None:
    """It replaces the person's earlier link to this bot, and the account's."""
    asked = await change.db.fetchrow(
        "DELETE FROM bot_codes WHERE (bot, signature) = ($1, $2) AND expires_at > now()"
        " RETURNING member, language",
        *(bot.id, change.node.keys.sign("bot code", code)),
    )
    if asked is None:
        return None
    member, link_id = asked["member"], new_id("link")
    await change.db.execute(
        "DELETE FROM bot_links WHERE bot = $1 AND (member = $2 OR account = $3)",
        *(bot.id, member, incoming.account),
    )
    await change.db.execute(
        "INSERT INTO bot_links (id, bot, member, account, name, agent, language, heard, heard_at)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        *(link_id, bot.id, member, incoming.account, incoming.name, await _first_agent(change, member)),
        *(asked["language"] or language_of(incoming), incoming.id, incoming.sent_at),
    )
    await bots.announce(change)
    return await held(change, "link.id = $1", link_id)


async def _first_agent(change: Change, member: str) -> str | None:
    agents = sorted(await roster.everyone(change), key=lambda agent: agent.owner != member)
    return agents[0].handle if agents else None


@reacts_to(MEMBER_UPDATED)
async def follow_the_roster(change: Change, member: Member) -> None:
    if member.active:
        return
    # Whoever set a bot up still has its credentials, and could read what others write to it.
    for row in await change.db.fetch("SELECT id, owner FROM bots"):
        if row["owner"] == member.handle:
            await bots.remove(change, row["id"])
        else:
            await remove(change, row["id"], member.handle)
    await change.db.execute("UPDATE bot_links SET agent = NULL WHERE agent = $1", member.handle)
