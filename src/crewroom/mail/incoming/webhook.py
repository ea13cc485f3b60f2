"""The signed webhook, through which a service that receives mail hands it over as raw MIME."""

import asyncio
import hmac
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from urllib.parse import unquote

from crewroom.kernel.calls import Call, Change, Node
from crewroom.kernel.events import EventType
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import BadInput, NotFound, TooLarge, Unauthenticated
from crewroom.kernel.secrets import new_token
from crewroom.kernel.shapes import Done, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes
from crewroom.mail.incoming import delivery
from crewroom.people import workspaces

PATH = "/api/v1/mailhook/deliver/{workspace}"
WINDOW_SECONDS = 300
POSTS = Rate("mails", burst=1_000, per_second=5)
MAILHOOK_CHANGED = EventType("mailhook.changed", Done, passing=True)

_SIGNED = ("crewroom-timestamp", "crewroom-recipient", "crewroom-sender")


class MailHook(Output):
    url: str
    active: bool
    created_at: datetime | None = None
    last_mail_at: datetime | None = None


class NewMailHook(MailHook):
    secret: str
    """Shown this once."""


@verb("mailhook_get", risk="safe", audience="admins")
async def get_hook(call: Call, args: Nothing) -> MailHook:
    """Show the address of the webhook for incoming mail, and whether it is on."""
    row = await call.db.fetchrow("SELECT created_at, last_mail_at FROM mail_webhooks")
    url = call.node.settings.url + PATH.format(workspace=call.workspace)
    return MailHook(url=url, active=row is not None, **dict(row or {}))


@verb("mailhook_rotate", risk="dangerous", audience="admins")
async def rotate_secret(call: Call, args: Nothing) -> NewMailHook:
    """Switch the webhook for incoming mail on, with a new secret. An older secret stops working at once."""
    secret = new_token("mailhook")
    await call.db.execute(
        "INSERT INTO mail_webhooks (sealed_secret) VALUES ($1)"
        " ON CONFLICT (workspace_id) DO UPDATE SET sealed_secret = $1, created_at = now()",
        call.node.keys.seal(secret.encode()),
    )
    await call.emit(MAILHOOK_CHANGED, Done())
    return NewMailHook(**dict(await get_hook(call, args)), secret=secret)


@verb("mailhook_remove", risk="dangerous", audience="admins")
async def remove_hook(call: Call, args: Nothing) -> Done:
    """Switch the webhook for incoming mail off."""
    await call.db.execute("DELETE FROM mail_webhooks")
    await call.emit(MAILHOOK_CHANGED, Done())
    return Done()


def _bad_signature() -> Unauthenticated:
    return Unauthenticated(
        "bad_signature", "The signature is wrong, or the webhook is off. Check its address and its secret."
    )


async def _secret(change: Change) -> bytes:
    if sealed := await change.db.fetchval("SELECT sealed_secret FROM mail_webhooks"):
        return change.node.keys.unseal(sealed)
    raise _bad_signature()


def _as_served(node: Node, slug: str, address: str) -> str:
    """The service may use any domain. Under this server's own, the address names its workspace."""
    local, _, domain = address.rpartition("@")
    ours = node.settings.mail_domain
    return address if domain.lower().endswith(f".{ours.lower()}") else f"{local}@{slug}.{ours}"


async def receive(
    node: Node, workspace: str, peer: str, headers: Mapping[str, str], read: Callable[[int], Awaitable[bytes]]
) -> None:
    """`read` gives the body, up to a limit. It returns once the mail is stored."""
    node.rate_limits.spend(POSTS, peer)
    timestamp, recipient, sender = signed = [headers.get(name, "") for name in _SIGNED]
    if not re.fullmatch(r"[0-9]{1,12}", timestamp) or abs(time.time() - int(timestamp)) > WINDOW_SECONDS:
        raise Unauthenticated(
            "bad_timestamp", f"Crewroom-Timestamp must be Unix seconds, within {WINDOW_SECONDS} of now."
        )
    async with node.change(workspace) as change:
        secret, slug = await _secret(change), (await workspaces.current(change)).slug
    try:
        raw = await read(delivery.size_limit(node))
    except TooLarge:
        raise TooLarge("too_large", f"A mail may be at most {node.settings.mail_limit_mb} MB.") from None
    expected = hmac.new(secret, "".join(f"{each}\n" for each in signed).encode("latin-1"), "sha256")
    await asyncio.to_thread(expected.update, raw)
    if not hmac.compare_digest(expected.hexdigest().encode(), headers.get("crewroom-signature", "").encode()):
        raise _bad_signature()
    if not raw.strip():
        raise BadInput("empty_mail", "The body is empty. Send the whole mail as raw MIME.")
    found = await mailboxes.resolve(node, _as_served(node, slug, unquote(recipient)))
    if found is None or found.workspace != workspace:
        raise NotFound("no_such_agent", "No agent here has that address. Check Crewroom-Recipient.")
    envelope_sender = unquote(sender).strip("<>") if sender else None
    await delivery.deliver(node, raw, {unquote(recipient): found}, envelope_sender=envelope_sender)
    async with node.change(workspace) as change:
        await change.db.execute("UPDATE mail_webhooks SET last_mail_at = now()")
        await change.emit(MAILHOOK_CHANGED, Done())
