"""Verbs that sign a browser in and out."""

from typing import Literal

from crewroom import __version__
from crewroom.kernel import events
from crewroom.kernel.calls import Call, Change, Guest
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import PASSWORD_TRIES, PASSWORD_TRIES_FROM_ANYWHERE
from crewroom.kernel.refusals import BadInput, Unauthenticated
from crewroom.kernel.shapes import Done, Id, Input, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import doors, links, members, passwords, tokens, workspaces
from crewroom.people.handles import Handle, NewHandle, folded
from crewroom.people.passwords import NewPassword, Password
from crewroom.people.shapes import TOKENS_REVOKED, WORKSPACE_SET_UP, Member, SessionChange, Workspace
from crewroom.people.workspaces import Slug


class Session(Output):
    me: Member
    workspace: Workspace
    has_password: bool
    cursor: int
    """The newest event's cursor. Open the socket from it, then fetch."""
    demo: bool
    version: str
    upload_limit_mb: int
    url: str
    """Where people reach the server."""


class WhichLink(Input):
    code: Id
    """What follows the `#` in the link."""


class LinkPreview(Output):
    kind: Literal["setup", "sign_in", "invitation", "phone"]
    workspace: str | None = None
    """Its name."""
    member: str | None = None
    """The name of whoever it signs in, or of who invites."""


class Opening(Input):
    device: Name = "Browser"
    """What to call this browser in the list of tokens."""


class Redeem(WhichLink, Opening):
    pass


class SetUp(Redeem):
    workspace: Name
    handle: NewHandle
    name: Name | None = None
    password: NewPassword | None = None


class Join(Redeem):
    handle: NewHandle
    name: Name | None = None
    password: NewPassword


class SignIn(Opening):
    handle: Handle
    password: Password
    workspace: Slug | None = None
    """Its short name. Needed only when the server has several."""


@verb("session_get", risk="safe", audience="members")
async def get_session(call: Call, args: Nothing) -> Session:
    """Say who you are, and in which workspace."""
    me = call.caller.handle
    return Session(
        cursor=await events.last_cursor(call.db),
        me=await members.named(call, me),
        workspace=await workspaces.current(call),
        has_password=await _password_hash(call, me) is not None,
        demo=call.node.settings.demo,
        version=__version__,
        upload_limit_mb=call.node.settings.upload_limit_mb,
        url=call.node.settings.url,
    )


@verb("session_preview", risk="safe")
async def preview_link(guest: Guest, args: WhichLink) -> LinkPreview:
    """Say what a link is for, without using it up."""
    if links.is_setup_code(guest.node, args.code) and not await workspaces.ids_by_slug(guest.node):
        return LinkPreview(kind="setup")
    async with links.opened(guest.node, args.code) as (change, link):
        workspace, member = await workspaces.current(change), await members.named(change, link.member)
        return LinkPreview(kind=link.kind, workspace=workspace.name, member=member.name)


@verb("session_setup", risk="normal")
async def set_up(guest: Guest, args: SetUp) -> SessionChange:
    """Use a set-up link: create the first workspace and its owner, and sign in."""
    if not links.is_setup_code(guest.node, args.code):
        raise links.dead_link()
    password_hash = await passwords.hashed(args.password) if args.password else None
    async with guest.node.change(new_id("workspace")) as change:
        await workspaces.lock_founding(change)
        if await change.db.fetchval("SELECT true FROM every_workspace()"):
            raise links.dead_link()
        await workspaces.create(change, workspaces.slug_for(args.workspace), args.workspace)
        owner = await members.add(
            change, args.handle, "person", name=args.name, role="owner", password_hash=password_hash
        )
        await change.emit(WORKSPACE_SET_UP, owner)
        return await open_for(change, guest, owner.handle, args)


@verb("session_redeem", risk="normal")
async def redeem(guest: Guest, args: Redeem) -> SessionChange:
    """Use a one-time sign-in link."""
    async with links.opened(guest.node, args.code) as (change, link):
        await links.spend(change, link, "sign_in")
        return await open_for(change, guest, link.member, args, may_reset=True)


@verb("session_join", risk="normal")
async def join(guest: Guest, args: Join) -> SessionChange:
    """Use an invitation: become a member, and sign in."""
    await preview_link(guest, args)
    password_hash = await passwords.hashed(args.password)
    async with links.opened(guest.node, args.code) as (change, link):
        await links.spend(change, link, "invitation")
        person = await members.add(
            change, args.handle, "person", name=args.name, role=link.role, password_hash=password_hash
        )
        return await open_for(change, guest, person.handle, args)


@verb("session_create", risk="normal")
async def sign_in(guest: Guest, args: SignIn) -> SessionChange:
    """Sign in with a handle and a password."""
    known = await workspaces.ids_by_slug(guest.node)
    if args.workspace is None and len(known) > 1:
        raise BadInput(
            "workspace_needed", "This server has several workspaces. Give yours by its short name."
        )
    workspace = known.get(args.workspace or next(iter(known), ""), "")
    account = f"{workspace}/{folded(args.handle)}"
    guest.node.rate_limits.spend(PASSWORD_TRIES, f"{guest.address}/{account}")
    guest.node.rate_limits.spend(PASSWORD_TRIES_FROM_ANYWHERE, account)
    async with guest.node.change(workspace) as change:
        password_hash = await _password_hash(change, args.handle)
    if not await passwords.matches(password_hash, args.password):
        if workspace:
            async with guest.node.change(workspace) as change:
                meant = await members.find(change, args.handle)
                await doors.note(change, guest, meant.handle if meant else None, "wrong_sign_in")
        raise Unauthenticated(
            "wrong_sign_in", "That handle and password do not match. Try again, or ask for a sign-in link."
        )
    async with guest.node.change(workspace) as change:
        return await open_for(change, guest, (await members.named(change, args.handle)).handle, args)


@verb("session_end", risk="normal")
async def sign_out(call: Call, args: Nothing) -> SessionChange:
    """Sign this browser out."""
    await call.db.execute("DELETE FROM tokens WHERE id = $1 AND kind = 'session'", call.caller.token)
    await call.emit(TOKENS_REVOKED, Done())
    return SessionChange()


async def _password_hash(change: Change, handle: str) -> str | None:
    found: str | None = await change.db.fetchval(
        "SELECT password_hash FROM members WHERE handle_key = $1 AND active", folded(handle)
    )
    return found


async def open_for(
    change: Change, guest: Guest, handle: str, args: Opening, *, may_reset: bool = False
) -> SessionChange:
    await doors.note(change, guest, handle)
    issued = await tokens.issue(change, handle, "session", args.device, may_reset=may_reset)
    return SessionChange(cookie=issued.token)
