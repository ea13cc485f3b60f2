"""Connecting an agent to a mailbox that exists already."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import asyncpg

from crewroom.agents import roster
from crewroom.agents.roster import WhichAgent
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Node, Visit
from crewroom.kernel.events import Event
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden, NotFound
from crewroom.kernel.shapes import Done
from crewroom.kernel.verbs import verb
from crewroom.mail import mailboxes
from crewroom.mail.incoming import accounts, headers, smtp_account, vouching
from crewroom.mail.incoming.hosts import Security, Server, Trouble
from crewroom.mail.incoming.imap_polling import INTERVAL
from crewroom.mail.incoming.imap_shapes import IMAP_CHANGED, ImapAccount, ImapStatus, SetImapAccount

LOGINS = Rate("logins to mailboxes", burst=30, per_second=1 / 10)
_WAIT_SECONDS = 45
# The mailbox's clock may be behind ours.
_NOW_OR_SO = "now() - interval '1 hour'"


@dataclass(frozen=True)
class _Found:
    uid_validity: int
    last_uid: int
    suggested_authserv_id: str | None


async def _own(call: Call, handle: str) -> str:
    agent = await roster.named(call, handle)
    if agent.owner != call.caller.handle:
        raise Forbidden(
            "not_yours", f"Only its owner, @{agent.owner}, can reach the mailbox of @{agent.handle}."
        )
    return agent.handle


async def _connected(call: Call, agent: str) -> ImapAccount:
    if account := await accounts.view(call, agent):
        return account
    raise NotFound("no_mailbox", f"@{agent} reads no mailbox over IMAP. Connect one first.")


def _servers(node: Node, args: SetImapAccount, old: asyncpg.Record | None) -> tuple[Server, Server | None]:
    username, password = args.username or args.address, args.password
    if password is None:
        same = old and (old["host"], old["username"]) == (args.host, username)
        if not (old and same and args.smtp_host in (None, old["smtp_host"])):
            raise BadInput("password_needed", "Type the password. A stored one is not sent to a new server.")
        password = accounts.password_in(node, old)
    security: Security = args.security or ("starttls" if args.port == 143 else "tls")
    imap = Server(args.host, args.port or (993 if security == "tls" else 143), security, username, password)
    if args.smtp_host is None:
        return imap, None
    security = args.smtp_security or ("starttls" if args.smtp_port in (587, 25) else "tls")
    port = args.smtp_port or (465 if security == "tls" else 587)
    return imap, Server(args.smtp_host, port, security, username, password)


@contextmanager
def _refusing(server: str) -> Iterator[None]:
    try:
        yield
    except Trouble as trouble:
        raise BadInput(trouble.code, trouble.message, server=server) from None


async def _tried(node: Node, imap: Server, smtp: Server | None, folder: str) -> _Found:
    from crewroom.mail.incoming import imap_session

    with _refusing("imap"):
        async with imap_session.opened(node, imap, folder) as session:
            newest = await session.head(session.highest_uid) if session.highest_uid else b""
    if smtp:
        with _refusing("smtp"):
            async with smtp_account.connected(node, smtp):
                pass
    return _Found(
        session.validity, session.highest_uid, vouching.authserv_id(headers.split(newest)[0]) or None
    )


async def _require_unshared(call: Call, agent: str, imap: Server, folder: str) -> None:
    if other := await call.db.fetchval(
        "SELECT agent FROM imap_accounts"
        " WHERE agent <> $1 AND (host, lower(username), lower(folder)) = ($2, lower($3), lower($4))",
        *(agent, imap.host, imap.username, folder),
    ):
        raise Conflict(
            "mailbox_in_use", f"@{other} reads that folder, and both would answer. Pick another folder."
        )


@verb("imap_get", risk="safe")
async def get_account(call: Call, args: WhichAgent) -> ImapStatus:
    """Show which existing mailbox your agent reads, and how the last look went."""
    return ImapStatus(account=await accounts.view(call, await _own(call, args.agent)))


@verb("imap_set", risk="dangerous")
async def set_account(visit: Visit, args: SetImapAccount) -> ImapAccount:
    """Have your agent answer new mail in an existing mailbox. Nothing is saved unless the login works."""
    node, me = visit.node, visit.caller.handle
    async with visit.call() as call:
        imap, smtp = _servers(node, args, await accounts.row_of(call, await _own(call, args.agent)))
    node.rate_limits.spend(LOGINS, f"{visit.caller.workspace}/{me}")
    found = await _tried(node, imap, smtp, args.folder)
    async with visit.call() as call:
        agent = await _own(call, args.agent)
        await _require_unshared(call, agent, imap, args.folder)
        await duties.schedule(call, accounts.DUTY, agent)
        # The same folder keeps its place, so that what came while the password was wrong is still answered.
        await call.db.execute(
            "DELETE FROM imap_accounts WHERE agent = $1 AND (host, username, folder) <> ($2, $3, $4)",
            *(agent, imap.host, imap.username, args.folder),
        )
        values: dict[str, Any] = {
            **{"agent": agent, "owner": me, "revision": new_id("revision"), "address": args.address},
            **{"host": imap.host, "port": imap.port, "security": imap.security, "username": imap.username},
            **{"folder": args.folder, "sealed_password": node.keys.seal(imap.password.encode())},
            **{"authserv_id": args.authserv_id, "suggested_authserv_id": found.suggested_authserv_id},
            **{f"smtp_{name}": getattr(smtp, name, None) for name in ("host", "port", "security")},
        }
        columns, places = ", ".join(values), ", ".join(f"${n}" for n in range(4, 4 + len(values)))
        await call.db.execute(
            f"""
            INSERT INTO imap_accounts (uid_validity, last_uid, next_check_at, takes_from, {columns})
            VALUES ($1, $2, now() + $3, {_NOW_OR_SO}, {places}) ON CONFLICT (workspace_id, agent) DO UPDATE
            SET ({columns}, failures, failing_since, code, problem) = ({places}, 0, NULL, NULL, NULL)
            """,
            *(found.uid_validity, found.last_uid, INTERVAL, *values.values()),
        )
        await mailboxes.announce(call, agent)
        await accounts.announce(call, agent, me)
        return await _connected(call, agent)


@verb("imap_check", risk="normal")
async def check_now(visit: Visit, args: WhichAgent) -> ImapAccount:
    """Look for new mail in your agent's existing mailbox now, and say how that went."""
    changed = asyncio.Event()

    def hear(workspace: str, signal: Event | None) -> None:
        if workspace == visit.caller.workspace and signal and signal.type == IMAP_CHANGED.name:
            changed.set()

    with visit.node.doorbell.listening(hear):
        async with visit.call() as call:
            account = await _connected(call, await _own(call, args.agent))
            call.node.rate_limits.spend(LOGINS, f"{call.workspace}/{call.caller.handle}")
            asked_at = await call.db.fetchval("SELECT now()")
            await duties.schedule(call, accounts.DUTY, account.agent)
        deadline = asyncio.get_running_loop().time() + _WAIT_SECONDS
        while account.checked_at < asked_at:
            try:
                async with asyncio.timeout_at(deadline):
                    await changed.wait()
            except TimeoutError:
                raise Conflict("still_checking", "The mailbox is slow, and is still being read.") from None
            changed.clear()
            async with visit.call() as call:
                account = await _connected(call, account.agent)
    return account


@verb("imap_remove", risk="dangerous")
async def remove_account(call: Call, args: WhichAgent) -> Done:
    """Stop your agent reading its existing mailbox, and forget the password. Mail taken in so far stays."""
    agent = (await _connected(call, await _own(call, args.agent))).agent
    await accounts.forget(call, agent)
    await mailboxes.announce(call, agent)
    return Done()
