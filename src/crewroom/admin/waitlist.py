"""Strangers who ask to join. Each keeps a link that becomes their invitation, so no mail is needed."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import StringConstraints

from crewroom.admin import audit
from crewroom.attention import inbox
from crewroom.attention.inbox import InboxItem, action
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Change, Guest
from crewroom.kernel.duties import Duty
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import BadInput, Conflict, NotFound
from crewroom.kernel.secrets import new_token, token_hash
from crewroom.kernel.shapes import Done, Id, Input, Line, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import doors, links, sign_up, workspaces
from crewroom.people.workspaces import Slug

MOST_WAITING = 500
INVITATION_LIFE = timedelta(days=30)
FROM_ONE_ADDRESS = Rate("requests to join", burst=5, per_second=1 / 600)
FROM_ANYWHERE = Rate("requests to join", burst=100, per_second=1 / 60)

_DUTY = "waitlist"
_CURRENT = "created_at > now() - interval '90 days'"
WAITING = f"FROM waitlist WHERE state = 'waiting' AND {_CURRENT}"


class WhichWaitlist(Input):
    workspace: Slug | None = None
    """Its short name. Needed only when the server has several."""


class WaitlistOffer(Output):
    workspace: str | None
    """Its name, or null if it has no waitlist."""


class JoinWaitlist(WhichWaitlist):
    name: Name
    email: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=254, pattern=r"^[^@\s]+@[^@\s]+$")
    ]
    """Shown to admins. It is not verified, and nothing is sent to it."""
    note: Line = ""


class Place(Output):
    url: str
    """Shown only this once. It tells the answer, and then lets you in."""


class WhichPlace(Input):
    code: Id
    """What follows the `#` in the link."""


class PlaceStatus(Output):
    workspace: str
    state: Literal["waiting", "admitted", "declined"]
    """Once `admitted`, the code works in `session_join`."""


class Applicant(Output):
    id: str
    name: str
    email: str
    """As they typed it. Nobody has verified it."""
    note: str
    created_at: datetime


class Applicants(Output):
    applicants: list[Applicant]


class WhichApplicant(Input):
    applicant: Id


@verb("waitlist_offer", risk="safe")
async def offer(guest: Guest, args: WhichWaitlist) -> WaitlistOffer:
    """Say whether a stranger may ask to join."""
    async with guest.node.change(await _workspace(guest, args)) as change:
        is_open = await sign_up.mode_of(change) == "waitlist"
        return WaitlistOffer(workspace=(await workspaces.current(change)).name if is_open else None)


@verb("waitlist_join", risk="normal")
async def join(guest: Guest, args: JoinWaitlist) -> Place:
    """Ask to join a workspace that has a waitlist."""
    guest.node.rate_limits.spend(FROM_ONE_ADDRESS, guest.address)
    code = new_token("link")
    async with guest.node.change(await _workspace(guest, args)) as change:
        # Locked, so that those who ask at once cannot pass the bound together.
        if await change.db.fetchval("SELECT mode FROM signup_policies FOR UPDATE") != "waitlist":
            raise BadInput("no_waitlist", "There is no waitlist here. Ask a member for an invitation.")
        guest.node.rate_limits.spend(FROM_ANYWHERE, change.workspace)
        if await change.db.fetchval(f"SELECT count(*) {WAITING}") >= MOST_WAITING:
            raise Conflict("waitlist_full", "The waitlist is full. Try again in a few days.")
        await change.db.execute(
            "INSERT INTO waitlist (id, hash, name, email, note) VALUES ($1, $2, $3, $4, $5)",
            *(new_id("applicant"), token_hash(code), args.name, args.email, args.note),
        )
        await duties.schedule(change, _DUTY, at=_tomorrow())
        await doors.note(change, guest, None)
        await _tell_admins(change)
    return Place(url=f"{guest.node.settings.url}/waitlist#{code}")


@verb("waitlist_status", risk="safe")
async def status(guest: Guest, args: WhichPlace) -> PlaceStatus:
    """Say how your request to join stands."""
    hashed = token_hash(args.code)
    workspace = await guest.node.pool.fetchval("SELECT workspace_of_applicant($1)", hashed)
    async with guest.node.change(workspace or "") as change:
        state = await change.db.fetchval(
            "SELECT state FROM waitlist WHERE hash = $1"
            f" AND CASE state WHEN 'admitted' THEN hash IN ({links.LIVE}) ELSE {_CURRENT} END",
            hashed,
        )
        if state is None:
            raise NotFound("no_such_place", "This link has been used or has expired. Sign in, or ask again.")
        return PlaceStatus(workspace=(await workspaces.current(change)).name, state=state)


@verb("waitlist_list", risk="safe", audience="admins")
async def list_applicants(call: Call, args: Nothing) -> Applicants:
    """List the strangers who ask to join, oldest first."""
    rows = await call.db.fetch(f"SELECT {', '.join(Applicant.model_fields)} {WAITING} ORDER BY created_at")
    return Applicants(applicants=[Applicant(**row) for row in rows])


@verb("waitlist_admit", risk="dangerous", audience="admins")
async def admit(call: Call, args: WhichApplicant) -> Done:
    """Let a stranger join as a member. The link that they hold becomes an invitation for 30 days."""
    hashed = await _settle(call, args.applicant, "admitted")
    await links.store(call, "invitation", hashed, call.caller.handle, life=INVITATION_LIFE)
    return Done()


@verb("waitlist_decline", risk="normal", audience="admins")
async def decline(call: Call, args: WhichApplicant) -> Done:
    """Turn a stranger down."""
    await _settle(call, args.applicant, "declined")
    return Done()


@inbox.source(rank=80, dismissible=True)
async def applicants(call: Call) -> list[InboxItem]:
    if not call.caller.is_admin:
        return []
    rows = await call.db.fetch(
        f"SELECT * {WAITING} AND id NOT IN {inbox.DISMISSED} ORDER BY created_at {inbox.LIMIT}",
        call.caller.handle,
    )
    return [
        InboxItem(
            id=row["id"],
            kind="applicant",
            title=f"{row['name']} asks to join",
            reason=f"They gave the email {row['email']}, which nobody has verified.",
            values={name: row[name] for name in ("name", "email")},
            text=row["note"],
            since=row["created_at"],
            actions=[
                action("admit", "waitlist_admit", applicant=row["id"]),
                action("decline", "waitlist_decline", applicant=row["id"]),
            ],
        )
        for row in rows
    ]


@duties.handler(_DUTY)
async def erase_the_expired(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        await change.db.execute(f"DELETE FROM waitlist WHERE NOT {_CURRENT} AND hash NOT IN ({links.LIVE})")
        return _tomorrow() if await change.db.fetchval("SELECT true FROM waitlist LIMIT 1") else None


def _tomorrow() -> datetime:
    return datetime.now(UTC) + timedelta(days=1)


async def _workspace(guest: Guest, args: WhichWaitlist) -> str:
    """One that is absent reads like one with no waitlist."""
    known = await workspaces.ids_by_slug(guest.node)
    return known.get(args.workspace or (next(iter(known)) if len(known) == 1 else ""), "")


async def _settle(call: Call, applicant: str, state: str) -> bytes:
    hashed: bytes | None = await call.db.fetchval(
        "UPDATE waitlist SET state = $2, email = '', note = ''"
        f" WHERE id = $1 AND state = 'waiting' AND {_CURRENT} RETURNING hash",
        *(applicant, state),
    )
    if hashed is None:
        raise NotFound("no_such_applicant", "Nobody like that is waiting. Another admin may have answered.")
    await _tell_admins(call)
    return hashed


async def _tell_admins(change: Change) -> None:
    for admin in await audit.admins(change):
        await inbox.announce(change, admin)
