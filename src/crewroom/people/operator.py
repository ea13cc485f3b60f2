"""The operator's door, open to whoever can read the secret key. `crewroom admin` uses it."""

import hmac
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from crewroom.kernel.calls import Change, Guest, Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Conflict, Forbidden, NotFound, Unauthenticated
from crewroom.kernel.shapes import Input, Output
from crewroom.kernel.verbs import verb
from crewroom.people import doors, links, members, tokens, workspaces
from crewroom.people.handles import NewHandle
from crewroom.people.tokens import NewToken
from crewroom.people.workspaces import Slug

_log = logging.getLogger(__name__)


class WhichPerson(Input):
    workspace: Slug
    member: NewHandle


class MakeLink(Input):
    workspace: Slug | None = None
    """By default, the oldest."""
    member: NewHandle | None = None
    """By default, its first owner."""


class SignInLink(Output):
    url: str


class Admitted(Output):
    created: list[Literal["workspace", "person"]]
    """Those that were absent."""
    workspaces: list[str]
    """The short name of every workspace, oldest first."""


class OperatorToken(NewToken, Admitted):
    pass


class OperatorLink(SignInLink, Admitted):
    pass


@verb("operator_token", risk="always_confirm")
async def operator_token(guest: Guest, args: WhichPerson) -> OperatorToken:
    """With the operator's credential: a person's token. Creates the workspace and the person if absent."""
    admit(guest)
    async with _as_person(guest, args.workspace, args.member) as (change, handle, admitted):
        token = await tokens.issue(change, handle, "api", "Made by the operator", may_reset=True)
        return OperatorToken(**dict(token), **dict(admitted))


@verb("operator_link", risk="always_confirm")
async def operator_link(guest: Guest, args: MakeLink) -> OperatorLink:
    """With the operator's credential: a one-time sign-in link, or a set-up link on an empty server."""
    admit(guest)
    slug = args.workspace or next(iter(await workspaces.ids_by_slug(guest.node)), None)
    if slug is None:
        return OperatorLink(url=links.setup_url(guest.node), created=[], workspaces=[])
    member = args.member or await _first_owner(guest.node, slug)
    async with _as_person(guest, slug, member) as (change, handle, admitted):
        _, url = await links.create(change, "sign_in", handle, life=links.SIGN_IN_LIFE)
        return OperatorLink(url=url, **dict(admitted))


def require_network(guest: Guest) -> None:
    if not guest.on_operators_network:
        _log.warning(
            "Refused %s from %s, which is outside the operator's networks.", guest.verb, guest.address
        )
        raise Forbidden(
            "operator_network",
            "The operator's doors are closed to this address. Call the node from its own machine "
            "with no proxy, or list your address in CREWROOM_OPERATOR_NETWORKS "
            "and any proxy in CREWROOM_TRUSTED_PROXIES.",
        )


def admit(guest: Guest) -> None:
    """The address comes first, so that nobody outside can try a credential."""
    require_network(guest)
    if not hmac.compare_digest(guest.credential.encode(), guest.node.keys.operator_credential.encode()):
        _log.warning("Refused %s from %s, which has the wrong credential.", guest.verb, guest.address)
        raise Unauthenticated(
            "operator_only", "Only `crewroom admin`, with this server's secret key, can do this."
        )


async def _first_owner(node: Node, slug: str) -> str:
    async with node.change((await workspaces.ids_by_slug(node)).get(slug, "")) as change:
        for member in await members.everyone(change):
            if member.role == "owner" and member.active:
                return member.handle
    raise NotFound("no_such_workspace", f"There is no workspace {slug}. Name a member too, to create it.")


@asynccontextmanager
async def _as_person(guest: Guest, slug: str, handle: str) -> AsyncIterator[tuple[Change, str, Admitted]]:
    node, fresh = guest.node, new_id("workspace")
    async with node.change(fresh) as change:
        await workspaces.lock_founding(change)
        await workspaces.create(change, slug, slug)
    ids = await workspaces.ids_by_slug(node)
    admitted = Admitted(created=["workspace"] if ids[slug] == fresh else [], workspaces=list(ids))
    async with node.change(ids[slug]) as change:
        await workspaces.lock_founding(change)
        person = await members.find(change, handle)
        if person is None:
            first = not await change.db.fetchval("SELECT true FROM members LIMIT 1")
            person = await members.add(change, handle, "person", role="owner" if first else "member")
            admitted.created.append("person")
        if person.kind != "person" or not person.active:
            raise Conflict("not_a_person", f"@{person.handle} is an agent or was removed. Name someone else.")
        await doors.note(change, guest, person.handle)
        yield change, person.handle, admitted
