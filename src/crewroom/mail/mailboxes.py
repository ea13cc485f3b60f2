"""Finding an agent's mailbox. Fetching one for a member is the permission check."""

from dataclasses import dataclass

from crewroom.agents import roster
from crewroom.agents.shapes import Agent
from crewroom.attention import inbox
from crewroom.kernel.calls import Call, Change, Node
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.mail import addresses
from crewroom.mail.incoming import accounts
from crewroom.mail.shapes import MAIL_CHANGED, Mailbox, MailChanged, WayOut
from crewroom.people import workspaces

PER_SENDER = 20
PER_DAY = 100
TODAY = "created_at > now() - interval '24 hours'"


@dataclass(frozen=True, slots=True)
class Recipient:
    workspace: str
    agent: str


async def resolve(node: Node, address: str) -> Recipient | None:
    """Whose `HANDLE@WORKSPACE.DOMAIN` is, if that mailbox is on. A `+tag` after the handle is ignored."""
    local, _, domain = addresses.one_line(address, addresses.LONGEST).removesuffix(".").rpartition("@")
    label, _, rest = domain.partition(".")
    if addresses.key(f"@{rest}") != addresses.key(f"@{node.settings.mail_domain}"):
        return None
    workspace = await node.pool.fetchval(
        "SELECT id FROM every_workspace() WHERE slug = ANY ($1) ORDER BY array_position($1, slug)",
        addresses.readings(label),
    )
    if workspace is None:
        return None
    async with node.change(workspace) as change:
        agent = await change.db.fetchval(
            """
            SELECT member.handle FROM members member JOIN members owner ON owner.handle = member.owner
                LEFT JOIN mailboxes ON agent = member.handle
            WHERE member.handle_key = ANY ($1) AND member.active AND owner.active AND enabled IS NOT false
            ORDER BY array_position($1, member.handle_key)
            """,
            addresses.readings(local.strip('"').partition("+")[0]),
        )
    return Recipient(workspace, agent) if agent else None


async def of(change: Change, agent: str) -> Mailbox:
    """`agent` is a handle as it is stored."""
    (row,) = await change.db.fetch(
        """
        SELECT coalesce(enabled, true) AS enabled, coalesce(listed_senders, '{}') AS listed_senders,
            coalesce(per_sender, $2) AS per_sender, coalesce(per_day, $3) AS per_day
        FROM workspaces LEFT JOIN mailboxes ON agent = $1
        """,
        *(agent, PER_SENDER, PER_DAY),
    )
    settings, slug = change.node.settings, (await workspaces.current(change)).slug
    shared: WayOut | None = "smtp" if settings.smtp_url else "resend" if settings.resend_api_key else None
    account = await accounts.sending_for(change, agent)
    return Mailbox(
        **row,
        agent=agent,
        address=f"{agent}@{slug}.{settings.mail_domain}",
        account_address=account.address if account else None,
        way_out="account" if account and account.server else shared,
    )


async def locked(change: Change, agent: str) -> Mailbox:
    """Held by whoever takes mail in, before any thread's lock, so that budgets and duplicates are exact."""
    await change.db.execute(
        "INSERT INTO mailboxes (agent, per_sender, per_day) VALUES ($1, $2, $3)"
        " ON CONFLICT (workspace_id, agent) DO UPDATE SET agent = $1",
        *(agent, PER_SENDER, PER_DAY),
    )
    return await of(change, agent)


async def for_member(call: Call, handle: str) -> Agent:
    """The agent, if the caller is it or its owner. An admin is neither."""
    agent = await roster.named(call, handle, removed_too=True)
    if call.caller.handle not in (agent.handle, agent.owner):
        raise Forbidden("not_yours", f"Only its owner, @{agent.owner}, can open @{agent.handle}'s mailbox.")
    return agent


async def open_to(call: Call) -> list[str]:
    """A removed agent's mailbox is listed for as long as it holds mail."""
    rows = await call.db.fetch(
        "SELECT handle FROM members WHERE kind = 'agent' AND $1 IN (handle, owner)"
        " AND (active OR EXISTS (SELECT FROM mail_threads WHERE agent = handle)) ORDER BY created_at",
        call.caller.handle,
    )
    return [row["handle"] for row in rows]


def is_own(mailbox: Mailbox, address: str) -> bool:
    own = (mailbox.address, addresses.in_ascii(mailbox.address), mailbox.account_address)
    return addresses.key(address) in [addresses.key(each) for each in own if each]


def require_on(mailbox: Mailbox) -> None:
    if not mailbox.enabled:
        raise Conflict("mailbox_off", f"@{mailbox.agent}'s mailbox is turned off. Its owner can turn it on.")


async def owner_of(change: Change, agent: str) -> str:
    owner: str = await change.db.fetchval("SELECT owner FROM members WHERE handle = $1", agent)
    return owner


async def announce(change: Change, agent: str, thread: str | None = None) -> None:
    owner = await owner_of(change, agent)
    await change.emit(MAIL_CHANGED, MailChanged(agent=agent, thread=thread), only_for=owner)
    await inbox.announce(change, owner)
