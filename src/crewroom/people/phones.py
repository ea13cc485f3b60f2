"""Signs a phone in with a code that a signed-in browser shows."""

from datetime import datetime, timedelta

from crewroom.kernel.calls import Call, Guest
from crewroom.kernel.events import EventType
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.shapes import Done, Id, Input, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import doors, links, tokens
from crewroom.people.sessions import Redeem
from crewroom.people.shapes import SessionChange

CODE_LIFE = timedelta(minutes=2)

_CODES = Rate("codes for a phone", burst=30, per_second=1 / 10)


class PhoneCode(Output):
    id: str
    url: str
    """To show as a QR code. Whoever opens it can sign in as you, once."""
    expires_at: datetime


class WhichCode(Input):
    id: Id


class PhoneSignedIn(Output):
    code: str
    """The id of the code that it used."""
    token: str
    """The id of its sign-in, which `token_revoke` ends."""
    name: str
    address: str
    """The network address that it came from."""


PHONE_SIGNED_IN = EventType("phone.signed_in", PhoneSignedIn)


@verb("phone_code", risk="always_confirm")
async def make_code(call: Call, args: Nothing) -> PhoneCode:
    """Make a link that signs one phone in as you within two minutes. It replaces this browser's last one."""
    me, session = call.caller, await tokens.require_browser(call, "sign a phone in")
    call.node.rate_limits.spend(_CODES, f"{me.workspace}/{me.handle}")
    # Two at once take turns, and a sign-out that came first is seen.
    if not await call.db.fetchval("SELECT true FROM tokens WHERE id = $1 FOR UPDATE", session):
        raise tokens.signed_out()
    await call.db.execute("DELETE FROM links WHERE shown_by = $1", session)
    code, url = await links.create(call, "phone", me.handle, life=CODE_LIFE)
    expires_at = await call.db.fetchval(
        "UPDATE links SET shown_by = $2 WHERE id = $1 RETURNING expires_at", code, session
    )
    return PhoneCode(id=code, url=url, expires_at=expires_at)


@verb("phone_cancel", risk="normal")
async def cancel_code(call: Call, args: WhichCode) -> Done:
    """Make your code for a phone useless, if it still works. A phone that has used it stays signed in."""
    await call.db.execute(
        "DELETE FROM links WHERE (id, kind, member) = ($1, 'phone', $2)", args.id, call.caller.handle
    )
    return Done()


@verb("session_scan", risk="normal")
async def scan(guest: Guest, args: Redeem) -> SessionChange:
    """Sign in with a code for a phone."""
    async with links.opened(guest.node, args.code) as (change, link):
        await links.spend(change, link, "phone")
        await doors.note(change, guest, link.member)
        # Unlike the operator's link, it gives no right to replace a password.
        issued = await tokens.issue(change, link.member, "session", args.device)
        arrival = PhoneSignedIn(code=link.id, token=issued.id, name=args.device, address=guest.address)
        await change.emit(PHONE_SIGNED_IN, arrival, only_for=link.member)
        return SessionChange(cookie=issued.token)
