"""The bots table."""

import json
from dataclasses import dataclass, fields

from crewroom.bridges.bridge import Json
from crewroom.bridges.platforms import Platform
from crewroom.bridges.shapes import BOTS_CHANGED, BotState
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Caller, Change, Node
from crewroom.kernel.refusals import Forbidden, NotFound
from crewroom.kernel.shapes import Done
from crewroom.wire.text import shortened, storable

DUTY = "bot"


@dataclass(frozen=True)
class StoredBot:
    id: str
    platform: Platform
    account: str
    name: str
    owner: str
    shared: bool
    sealed: bytes
    cursor: Json

    def credentials(self, node: Node) -> dict[str, str]:
        return dict(json.loads(node.keys.unseal(self.sealed)))

    def is_open_to(self, caller: Caller) -> bool:
        return self.shared or self.owner == caller.handle

    def is_managed_by(self, caller: Caller) -> bool:
        return caller.is_admin or (self.owner == caller.handle and not self.shared)


_COLUMNS = ", ".join(each.name for each in fields(StoredBot))


async def find(change: Change, bot: str) -> StoredBot | None:
    row = await change.db.fetchrow(f"SELECT {_COLUMNS} FROM bots WHERE id = $1", bot)
    return StoredBot(**row) if row else None


async def for_member(call: Call, bot_id: str, *, to_manage: bool = False) -> StoredBot:
    bot = await find(call, bot_id)
    if bot is None or not (bot.is_open_to(call.caller) or call.caller.is_admin):
        raise NotFound("no_such_bot", "There is no such bot, or it is someone else's own.")
    if to_manage and not bot.is_managed_by(call.caller):
        raise Forbidden("admins_only", "Only an admin can change a bot that everyone shares. Ask one.")
    return bot


async def announce(change: Change, only_for: str | None = None) -> None:
    await change.emit(BOTS_CHANGED, Done(), only_for=only_for)


async def set_state(change: Change, bot: StoredBot, state: BotState, error: str | None = None) -> None:
    """Ignored once the bot has other credentials."""
    if await change.db.fetchval(
        """
        UPDATE bots SET state = $3, error = coalesce($4::text, error),
            error_at = CASE WHEN $4::text IS NULL THEN error_at ELSE now() END
        WHERE (id, sealed) = ($1, $2) AND (state <> $3 OR $4::text IS NOT NULL) RETURNING true
        """,
        *(bot.id, bot.sealed, state, error and storable(shortened(error, 500))),
    ):
        await announce(change)


async def remove(change: Change, bot: str) -> None:
    # First, since the duty's own transactions lock its row before any other.
    await duties.call_off(change, DUTY, bot)
    await change.db.execute("DELETE FROM bots WHERE id = $1", bot)
    await announce(change)
