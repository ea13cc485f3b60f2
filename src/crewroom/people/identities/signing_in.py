"""Verbs that sign a browser in through a provider: start, finish, and enter a workspace."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from pydantic import BaseModel

from crewroom.kernel.calls import Change, Guest, Node
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.kernel.secrets import new_token, token_hash
from crewroom.kernel.shapes import Id, Name, Nothing, Output
from crewroom.kernel.sign_in_settings import ProviderKind, SignInProvider
from crewroom.kernel.verbs import verb
from crewroom.people import doors, links, members, sessions, sign_up, workspaces
from crewroom.people.handles import NewHandle, folded
from crewroom.people.identities import admission, records, round_trip
from crewroom.people.identities.accounts import Account
from crewroom.people.identities.round_trip import Departure, ProviderAnswer, WhichSignInProvider
from crewroom.people.shapes import SessionChange, Workspace

TICKET_LIFE = timedelta(minutes=15)


class WayIn(Output):
    id: str
    kind: ProviderKind
    label: str


class WaysIn(Output):
    providers: list[WayIn]


class FinishSignIn(ProviderAnswer):
    invitation: Id | None = None
    """What follows the `#` in an invitation's link, to accept it with this account."""


class Entrance(Output):
    workspace: Workspace
    joins: bool
    """You are not a member yet."""
    handle: str
    """Yours, or a free one to suggest. It may be empty."""


class Arrival(Output):
    ticket: str
    """For `session_enter`. It works once, within 15 minutes."""
    account: str
    """What you know the account by."""
    name: str
    entrances: list[Entrance]


class EnterWorkspace(sessions.Opening):
    ticket: Id
    workspace: Id
    """The `id` of an entrance's workspace."""
    handle: NewHandle | None = None
    """Needed to join."""
    name: Name | None = None


class _Ticket(BaseModel):
    provider: str
    account: Account
    invitation: str | None


@verb("session_providers", risk="safe")
async def list_ways_in(guest: Guest, args: Nothing) -> WaysIn:
    """List the providers that people may sign in through."""
    providers = guest.node.settings.sign_in_providers
    return WaysIn(providers=[WayIn(id=each.id, kind=each.kind, label=each.label) for each in providers])


@verb("session_start", risk="safe")
async def start(guest: Guest, args: WhichSignInProvider) -> Departure:
    """Start to sign in through a provider."""
    return await round_trip.depart(guest.node, round_trip.provider_named(guest.node, args.provider))


@verb("session_finish", risk="normal")
async def finish(guest: Guest, args: FinishSignIn) -> Arrival:
    """Hand in a provider's answer, and learn which workspaces you may enter."""
    node, provider = guest.node, round_trip.provider_named(guest.node, args.provider)
    account = await round_trip.come_back(node, provider, args)
    if args.invitation:
        async with _invited(node, args.invitation) as (change, _):
            entrances = [await _entrance(change, provider, account, invited=True)]
    else:
        entrances = await _entrances(guest, provider, account)
    ticket = new_token("ticket")
    held = _Ticket(provider=provider.id, account=account, invitation=args.invitation)
    await node.pool.execute(
        "WITH swept AS (DELETE FROM sign_in_tickets WHERE expires_at < now())"
        " INSERT INTO sign_in_tickets VALUES ($1, $2, now() + $3)",
        *(token_hash(ticket), node.keys.seal(held.model_dump_json().encode()), TICKET_LIFE),
    )
    name = "" if "@" in account.name else account.name
    return Arrival(ticket=ticket, account=account.known_as, name=name, entrances=entrances)


@verb("session_enter", risk="normal")
async def enter(guest: Guest, args: EnterWorkspace) -> SessionChange:
    """Use the ticket from `session_finish`: sign in to a workspace, or join it."""
    sealed = await guest.node.pool.fetchval(
        "SELECT sealed FROM sign_in_tickets WHERE hash = $1 AND expires_at > now()", token_hash(args.ticket)
    )
    if sealed is None:
        raise round_trip.stale()
    ticket = _Ticket.model_validate_json(guest.node.keys.unseal(sealed))
    if ticket.invitation:
        async with _invited(guest.node, ticket.invitation) as (change, invitation):
            return await _enter(change, guest, ticket, args, invitation)
    if args.workspace not in (await workspaces.ids_by_slug(guest.node)).values():
        raise admission.stranger(round_trip.provider_named(guest.node, ticket.provider), ticket.account)
    async with guest.node.change(args.workspace) as change:
        return await _enter(change, guest, ticket, args, None)


async def _enter(
    change: Change, guest: Guest, ticket: _Ticket, args: EnterWorkspace, invitation: links.Link | None
) -> SessionChange:
    provider = round_trip.provider_named(change.node, ticket.provider)
    await records.lock(change)
    if not await change.db.fetchval(
        "DELETE FROM sign_in_tickets WHERE hash = $1 RETURNING true", token_hash(args.ticket)
    ):
        raise round_trip.stale()
    handle = await admission.member_for(change, provider, ticket.account, invited=invitation is not None)
    if handle is None:
        if args.handle is None:
            raise BadInput("handle_needed", "You are new to this workspace. Pick a handle.")
        if invitation:
            await links.spend(change, invitation, "invitation")
        role = invitation.role if invitation else "member"
        handle = (await members.add(change, args.handle, "person", name=args.name, role=role)).handle
    await records.save(change, handle, ticket.account)
    return await sessions.open_for(change, guest, handle, args)


@asynccontextmanager
async def _invited(node: Node, code: str) -> AsyncIterator[tuple[Change, links.Link]]:
    async with links.opened(node, code) as (change, link):
        if link.kind != "invitation":
            raise links.dead_link()
        yield change, link


async def _entrances(guest: Guest, provider: SignInProvider, account: Account) -> list[Entrance]:
    node = guest.node
    every, knowing = await workspaces.ids_by_slug(node), await records.workspaces_knowing(node, account)
    welcoming = await sign_up.workspaces_open_to(node, account.verified_domains)
    open_one = folded(provider.join or "")
    entrances: list[Entrance] = []
    refusals: dict[str, Forbidden] = {}
    for slug, workspace in every.items():
        if workspace in knowing or workspace in welcoming or slug == open_one:
            try:
                async with node.change(workspace) as change:
                    entrances.append(await _entrance(change, provider, account, invited=False))
            except Forbidden as refusal:
                refusals[workspace] = refusal
    if entrances:
        return sorted(entrances, key=lambda entrance: entrance.joins)
    for workspace, refused in refusals.items():
        async with node.change(workspace) as change:
            meant = await records.matches(change, account)
            await doors.note(change, guest, meant[0].member if meant else None, refused.reason)
    if refusals:
        raise min(refusals.values(), key=lambda refusal: refusal.reason != "member_removed")
    if open_one:
        raise Conflict(
            "nothing_to_join",
            f"People from {provider.label} are to join the workspace {open_one}, which does not exist. "
            "Tell whoever runs this server.",
            provider=provider.label,
            workspace=open_one,
        )
    raise admission.stranger(provider, account)


async def _entrance(change: Change, provider: SignInProvider, account: Account, *, invited: bool) -> Entrance:
    handle = await admission.member_for(change, provider, account, invited=invited)
    return Entrance(
        workspace=await workspaces.current(change),
        joins=handle is None,
        handle=handle or await admission.free_handle(change, account),
    )
