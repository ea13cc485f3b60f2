"""Verbs that set bots up, and link people to them."""

import json
from typing import Annotated

from pydantic import Field, StringConstraints

from crewroom.agents import roster
from crewroom.bridges import bots, links, outbox, platforms
from crewroom.bridges.bots import StoredBot
from crewroom.bridges.bridge import BadCredentials, Identity, Trouble
from crewroom.bridges.links import Link
from crewroom.bridges.platforms import Platform
from crewroom.bridges.shapes import BOT_STIRRED, Bot, BotLink, BotStirred, Forwarding, Language, LinkCode
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.kernel.shapes import Done, Id, Input, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle
from crewroom.wire.text import storable

MOST_BOTS_EACH = 10
_CHECKS = Rate("checks of a bot's credentials", burst=20, per_second=1 / 10)

Credential = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[!-~]+$")]
Credentials = Annotated[dict[str, Credential], Field(max_length=10)]


class CreateBot(Input):
    platform: Platform
    credentials: Credentials
    """For Telegram, `token`. For QQ, `app_id` and `secret`. They are never shown again."""
    shared: bool = False
    """Lets everyone in the workspace link to it. Only an admin may set this."""


class WhichBot(Input):
    bot: Id


class UpdateBot(WhichBot):
    credentials: Credentials
    """New ones for the same bot."""


class AskForCode(WhichBot):
    language: Language | None = None
    """In which the bot writes to you. By default, that of your account there."""


class Configure(WhichBot):
    agent: Handle | None = None
    language: Language | None = None
    forward: Forwarding | None = None


class Unlink(WhichBot):
    member: Handle | None = None
    """By default, you. Whoever manages the bot may name another."""


class Bots(Output):
    bots: list[Bot]


@verb("bot_list", risk="safe")
async def list_bots(call: Call, args: Nothing) -> Bots:
    """List the Telegram and QQ bots that you may use or manage, with your link to each."""
    rows = await call.db.fetch(
        "SELECT id FROM bots WHERE shared OR owner = $1 OR $2 ORDER BY created_at FOR KEY SHARE",
        *(call.caller.handle, call.caller.is_admin),
    )
    return Bots(bots=[await _shown(call, row["id"]) for row in rows])


@verb("bot_create", risk="always_confirm")
async def create_bot(visit: Visit, args: CreateBot) -> Bot:
    """Connect a Telegram or QQ bot, once its platform has accepted the credentials."""
    me, bot_id = visit.caller.handle, new_id("bot")
    if args.shared and not visit.caller.is_admin:
        raise Forbidden("admins_only", "Only an admin can share a bot. Set one up for yourself, or ask them.")
    identity, sealed = await _checked(visit, args.platform, args.credentials)
    async with visit.call() as call:
        if await call.db.fetchval("SELECT count(*) FROM bots WHERE owner = $1", me) >= MOST_BOTS_EACH:
            raise Conflict("too_many_bots", f"A person may set up {MOST_BOTS_EACH} bots. Remove one first.")
        if not await call.db.fetchval(
            "INSERT INTO bots (id, platform, account, name, owner, shared, sealed)"
            " VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING true",
            *(bot_id, args.platform, identity.account, storable(identity.name), me, args.shared, sealed),
        ):
            raise Conflict(
                "bot_in_use", "This bot is already set up on this server. Remove it there, or make another."
            )
        await duties.schedule(call, bots.DUTY, bot_id)
        await bots.announce(call)
        return await _shown(call, bot_id)


@verb("bot_update", risk="always_confirm")
async def update_bot(visit: Visit, args: UpdateBot) -> Bot:
    """Give a bot new credentials. Its links stay."""
    async with visit.call() as call:
        bot = await bots.for_member(call, args.bot, to_manage=True)
    identity, sealed = await _checked(visit, bot.platform, args.credentials)
    if identity.account != bot.account:
        raise Conflict("another_bot", f"These belong to another bot than {bot.name}. Add that as a new one.")
    async with visit.call() as call:
        await call.db.execute(
            "UPDATE bots SET sealed = $2, name = $3, state = 'connecting', error = NULL, error_at = NULL,"
            " owner = CASE WHEN shared THEN $4 ELSE owner END WHERE id = $1",
            *(bot.id, sealed, storable(identity.name), call.caller.handle),
        )
        for link in await links.select(call, "bot = $1", bot.id):
            await outbox.try_again(call, link, "waits")
        await call.emit(BOT_STIRRED, BotStirred(bot=bot.id))
        await bots.announce(call)
        return await _shown(call, bot.id)


@verb("bot_delete", risk="dangerous")
async def delete_bot(call: Call, args: WhichBot) -> Done:
    """Disconnect a bot, and forget its credentials and links. What was said stays in the DMs."""
    await bots.remove(call, (await bots.for_member(call, args.bot, to_manage=True)).id)
    return Done()


@verb("bot_code", risk="always_confirm")
async def make_code(call: Call, args: AskForCode) -> LinkCode:
    """Get a code, good for 10 minutes. The account that sends it to the bot then acts as you."""
    bot = await bots.for_member(call, args.bot)
    if not bot.is_open_to(call.caller):
        raise Forbidden("not_your_bot", f"This bot is @{bot.owner}'s own. Use a shared one, or add yours.")
    code, expires_at = await links.new_code(call, bot, args.language)
    url = platforms.bridge_of(bot.platform).link_url(bot.name, code)
    return LinkCode(code=code, url=url, expires_at=expires_at)


@verb("bot_configure", risk="normal")
async def configure_link(call: Call, args: Configure) -> Bot:
    """Choose whom you talk to through a bot, its language, and when your DMs reach you there."""
    link = await _my_link(call, args)
    chosen = args.model_dump(include={"language", "forward"}, exclude_none=True)
    if args.agent:
        chosen["agent"] = (await roster.named(call, args.agent)).handle
    if chosen:
        await links.update(call, link, **chosen)
        await bots.announce(call, link.member)
    return await _shown(call, link.bot)


@verb("bot_unlink", risk="normal")
async def unlink(call: Call, args: Unlink) -> Done:
    """End an account's access through a bot, at once."""
    me = call.caller.handle
    member = (await members.named(call, args.member)).handle if args.member else me
    await links.remove(call, (await bots.for_member(call, args.bot, to_manage=member != me)).id, member)
    return Done()


@verb("bot_resend", risk="normal")
async def resend(call: Call, args: WhichBot) -> Bot:
    """Try again to send what a bot could not deliver to you."""
    link = await _my_link(call, args)
    await outbox.try_again(call, link, "waits", "undelivered")
    return await _shown(call, link.bot)


@verb("bot_discard", risk="normal")
async def discard(call: Call, args: WhichBot) -> Bot:
    """Give up on what a bot could not deliver to you. It stays in your DMs."""
    link = await _my_link(call, args)
    await outbox.discard(call, link)
    return await _shown(call, link.bot)


async def _checked(visit: Visit, platform: Platform, credentials: dict[str, str]) -> tuple[Identity, bytes]:
    kind = platforms.bridge_of(platform)
    if credentials.keys() != set(kind.credential_names):
        wanted = " and ".join(kind.credential_names)
        raise BadInput("bad_input", f"credentials: a {kind.title} bot takes {wanted}, and nothing else.")
    visit.node.rate_limits.spend(_CHECKS, f"{visit.caller.workspace} {visit.caller.handle}")
    try:
        async with platforms.opened(visit.node.settings, platform, credentials) as bridge:
            identity = await bridge.check()
    except BadCredentials as trouble:
        raise BadInput("bad_credentials", str(trouble)) from None
    except Trouble as trouble:
        raise Conflict("platform_unreachable", f"{trouble} Nothing was saved. Try again.") from None
    return identity, visit.node.keys.seal(json.dumps(credentials).encode())


async def _my_link(call: Call, args: WhichBot) -> Link:
    bot = await bots.for_member(call, args.bot)
    if link := await links.held(call, "(bot, member) = ($1, $2)", bot.id, call.caller.handle):
        return link
    raise Conflict("bot_not_linked", "You are not linked to this bot. Get a code, and send it to the bot.")


async def _shown(call: Call, bot_id: str) -> Bot:
    bot = await bots.for_member(call, bot_id)
    (row,) = await call.db.fetch(
        "SELECT *, array(SELECT member FROM bot_links WHERE bot = $1 AND $2 ORDER BY member) AS linked"
        " FROM bots WHERE id = $1",
        *(bot.id, bot.is_managed_by(call.caller)),
    )
    return Bot(
        **row,
        may_manage=bot.is_managed_by(call.caller),
        may_link=bot.is_open_to(call.caller),
        link=await _link_shown(call, bot),
    )


async def _link_shown(call: Call, bot: StoredBot) -> BotLink | None:
    row = await call.db.fetchrow(
        "SELECT * FROM bot_links WHERE (bot, member) = ($1, $2)", bot.id, call.caller.handle
    )
    return BotLink(**row, undelivered=await outbox.undelivered(call, row["id"])) if row else None
