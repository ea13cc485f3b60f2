"""The existing mailboxes that agents read, and the servers through which they answer."""

from dataclasses import dataclass

import asyncpg

from crewroom.attention import inbox
from crewroom.kernel import duties
from crewroom.kernel.calls import Change, Node, reacts_to
from crewroom.mail.incoming.hosts import Server
from crewroom.mail.incoming.imap_shapes import IMAP_CHANGED, ImapAccount, ImapChanged, SkippedMail
from crewroom.people.shapes import MEMBER_UPDATED, Member

DUTY = "imap"


@dataclass(frozen=True)
class Sending:
    address: str
    server: Server | None


async def row_of(change: Change, agent: str) -> asyncpg.Record | None:
    return await change.db.fetchrow("SELECT * FROM imap_accounts WHERE agent = $1", agent)


def password_in(node: Node, row: asyncpg.Record) -> str:
    return node.keys.unseal(row["sealed_password"]).decode()


def imap_server(node: Node, row: asyncpg.Record) -> Server:
    return Server(row["host"], row["port"], row["security"], row["username"], password_in(node, row))


async def sending_for(change: Change, agent: str) -> Sending | None:
    if (row := await row_of(change, agent)) is None:
        return None
    if row["smtp_host"] is None:
        return Sending(row["address"], None)
    login = row["username"], password_in(change.node, row)
    return Sending(row["address"], Server(row["smtp_host"], row["smtp_port"], row["smtp_security"], *login))


async def view(change: Change, agent: str) -> ImapAccount | None:
    if (row := await row_of(change, agent)) is None:
        return None
    skipped = await change.db.fetch("SELECT * FROM imap_skipped WHERE agent = $1 ORDER BY at DESC", agent)
    return ImapAccount(
        **row, state="failing" if row["code"] else "ok", skipped=[SkippedMail(**each) for each in skipped]
    )


async def announce(change: Change, agent: str, owner: str, *, to_inbox: bool = True) -> None:
    await change.emit(IMAP_CHANGED, ImapChanged(agent=agent), only_for=owner)
    if to_inbox:
        await inbox.announce(change, owner)


async def forget(change: Change, agent: str) -> None:
    # The duty's row comes first, as it does in the duty's own transactions.
    await duties.call_off(change, DUTY, agent)
    if owner := await change.db.fetchval("DELETE FROM imap_accounts WHERE agent = $1 RETURNING owner", agent):
        await announce(change, agent, owner)


@reacts_to(MEMBER_UPDATED)
async def forget_those_of_the_removed(change: Change, member: Member) -> None:
    if not member.active:
        for (agent,) in await change.db.fetch(
            "SELECT agent FROM imap_accounts WHERE $1 IN (agent, owner)", member.handle
        ):
            await forget(change, agent)
