"""Who may join a workspace besides those who are invited."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from crewroom.kernel.calls import Call, Change, Node
from crewroom.kernel.refusals import BadInput, Conflict
from crewroom.kernel.shapes import Input, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import workspaces
from crewroom.people.handles import folded

Mode = Literal["invitation", "waitlist", "domains"]


def _domain(typed: str) -> str:
    domain = typed.removeprefix("@")
    if not re.fullmatch(r"[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", domain):
        raise ValueError("a domain is what follows the @ in an email, such as example.com")
    return domain.lower()


Domain = Annotated[str, StringConstraints(strip_whitespace=True, max_length=253), AfterValidator(_domain)]


class SetSignUp(Input):
    mode: Mode
    """`waitlist` lets strangers ask. `domains` lets in whoever has a verified email at one of `domains`."""
    domains: list[Domain] = Field(default=[], max_length=50)


class SignUpPolicy(Output):
    mode: Mode
    domains: list[str]
    waitlist_url: str
    open_providers: list[str]
    """Sign-in providers through which the operator lets people join, whatever the mode."""


@verb("signup_get", risk="safe", audience="admins")
async def get_policy(call: Call, args: Nothing) -> SignUpPolicy:
    """Say who may join this workspace without an invitation."""
    settings, workspace = call.node.settings, await workspaces.current(call)
    return SignUpPolicy(
        mode=await mode_of(call),
        domains=await call.db.fetchval("SELECT domains FROM signup_policies") or [],
        waitlist_url=f"{settings.url}/waitlist?workspace={workspace.slug}",
        open_providers=[
            each.label for each in settings.sign_in_providers if folded(each.join or "") == workspace.slug
        ],
    )


@verb("signup_set", risk="dangerous", audience="admins")
async def set_policy(call: Call, args: SetSignUp) -> SignUpPolicy:
    """Choose who may join without an invitation: nobody, a waitlist, or verified emails at listed domains."""
    if args.mode == "domains" and not args.domains:
        raise BadInput("domains_needed", "List at least one domain, such as example.com.")
    if args.mode == "domains" and not call.node.settings.sign_in_providers:
        raise Conflict(
            "nobody_verifies",
            "Only a sign-in provider can verify an email, and this server has none. "
            "Ask whoever runs it to add one, or use the waitlist.",
        )
    await call.db.execute(
        "INSERT INTO signup_policies (mode, domains) VALUES ($1, $2)"
        " ON CONFLICT (workspace_id) DO UPDATE SET mode = $1, domains = $2",
        *(args.mode, sorted(set(args.domains))),
    )
    return await get_policy(call, Nothing())


async def mode_of(change: Change) -> Mode:
    return await change.db.fetchval("SELECT mode FROM signup_policies") or "invitation"


async def workspaces_open_to(node: Node, domains: set[str]) -> set[str]:
    return {row[0] for row in await node.pool.fetch("SELECT workspaces_open_to($1)", list(domains))}


async def is_open_to(change: Change, domains: set[str]) -> bool:
    return bool(
        await change.db.fetchval(
            "SELECT true FROM signup_policies WHERE mode = 'domains' AND domains && $1", list(domains)
        )
    )
