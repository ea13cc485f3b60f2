"""Pairing: a machine shows a short code, and the person who confirms it owns that computer.

The machine holds its credential from the start. Confirming the code is what makes it good for anything.
"""

import asyncio
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated

import asyncpg
from pydantic import StringConstraints

from crewroom.agents import computer_links, computer_verbs, computers
from crewroom.agents.computer_shapes import COMPUTER_UPDATED, ComputerView
from crewroom.agents.computer_verbs import Access
from crewroom.kernel.calls import Call, Guest, Node
from crewroom.kernel.events import Event
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.secrets import new_token, token_hash
from crewroom.kernel.shapes import Input, Name, Output
from crewroom.kernel.verbs import verb
from crewroom.people import workspaces
from crewroom.people.handles import folded

LIFE = timedelta(minutes=10)
STARTS = Rate("pairings", burst=20, per_second=1 / 10)
TRIES = Rate("pairing codes", burst=20, per_second=1 / 15)

# No vowels and no digits: a code spells no word, and has no two characters that look alike.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_WAIT_SECONDS = 20


class Machine(Input):
    name: Name
    platform: Name


class Started(Output):
    code: str
    """For a person to confirm, on the Computers page or with `pairing_confirm`."""
    credential: str
    expires_at: datetime


class Wait(Input):
    credential: Annotated[str, StringConstraints(max_length=200)]


class Paired(Output):
    computer: str
    name: str
    owner: str
    workspace: str


class Outcome(Output):
    paired: Paired | None
    """Null while nobody has confirmed the code. Call again."""


class WhichPairing(Input):
    code: Annotated[str, StringConstraints(max_length=200)]
    """As `crewroom computer pair` shows it. Case, spaces and dashes are ignored."""


class Pairing(Output):
    name: str
    """The machine's own, with a number if a computer already has that name."""
    platform: str
    address: str
    """Where the machine's request came from."""


class Confirm(WhichPairing, Access):
    name: Name | None = None


def _code_hash(node: Node, typed: str) -> str:
    # Keyed, because a code is short enough to find from a plain hash.
    return node.keys.sign("pairing", "".join(filter(str.isalnum, folded(typed))))


def _no_such_code() -> NotFound:
    return NotFound(
        "no_such_code",
        "This code is wrong, used or expired. Check it, or run `crewroom computer pair` again.",
    )


@verb("pairing_start", risk="safe")
async def start(guest: Guest, args: Machine) -> Started:
    """Ask to become a computer. This is the first call of `crewroom computer pair`."""
    node, credential = guest.node, new_token("computer")
    node.rate_limits.spend(STARTS, guest.address)
    await node.pool.execute("DELETE FROM pairings WHERE expires_at < now()")
    while True:
        code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))
        if expires_at := await node.pool.fetchval(
            "INSERT INTO pairings VALUES ($1, $2, $3, $4, $5, now() + $6)"
            " ON CONFLICT DO NOTHING RETURNING expires_at",
            *(_code_hash(node, code), token_hash(credential), args.name, args.platform, guest.address, LIFE),
        ):
            return Started(code=code, credential=credential, expires_at=expires_at)


@verb("pairing_wait", risk="safe")
async def wait(guest: Guest, args: Wait) -> Outcome:
    """Wait up to 20 seconds for a person to confirm the code that came with this credential."""
    rung = asyncio.Event()

    def hear(_workspace: str, signal: Event | None) -> None:
        if signal and signal.type == COMPUTER_UPDATED.name:
            rung.set()

    with guest.node.doorbell.listening(hear):
        if paired := await _paired(guest.node, args.credential):
            return Outcome(paired=paired)
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                await rung.wait()
    return Outcome(paired=await _paired(guest.node, args.credential))


async def _paired(node: Node, credential: str) -> Paired | None:
    if await node.pool.fetchval(
        "SELECT true FROM pairings WHERE credential_hash = $1 AND expires_at > now()", token_hash(credential)
    ):
        return None
    known = await computer_links.authenticate(node, credential)
    if known is None or not known.paired:
        raise NotFound("code_expired", "Nobody confirmed the code in time. Pair again for a new one.")
    async with node.change(known.workspace) as change:
        computer, workspace = await computers.by_id(change, known.id), await workspaces.current(change)
    computers.require_paired(computer)
    return Paired(
        computer=computer.id, name=computer.name, owner=computer.owner or "", workspace=workspace.name
    )


async def _for_code(call: Call, code: str) -> asyncpg.Record:
    call.node.rate_limits.spend(TRIES, f"{call.workspace}/{call.caller.handle}")
    row = await call.db.fetchrow(
        "SELECT * FROM pairings WHERE code_hash = $1 AND expires_at > now() FOR UPDATE",
        _code_hash(call.node, code),
    )
    if row is None:
        raise _no_such_code()
    return row


@verb("pairing_get", risk="safe")
async def get_pairing(call: Call, args: WhichPairing) -> Pairing:
    """See which machine shows this code, before you confirm it."""
    row = await _for_code(call, args.code)
    return Pairing(
        name=await computers.free_name(call, row["name"]), platform=row["platform"], address=row["address"]
    )


@verb("pairing_confirm", risk="always_confirm")
async def confirm(call: Call, args: Confirm) -> ComputerView:
    """Make the machine that shows this code a computer of yours. By default only you may use it."""
    row = await _for_code(call, args.code)
    name = (
        computer_verbs.checked_name(args.name) if args.name else await computers.free_name(call, row["name"])
    )
    access, computer = await computer_verbs.access_columns(call, args), new_id("computer")
    if not await call.db.fetchval(
        "INSERT INTO computers (id, name, owner, credential_hash, may_place, may_command)"
        " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING true",
        *(computer, name, call.caller.handle, row["credential_hash"]),
        *(access.get("may_place", []), access.get("may_command", [])),
    ):
        raise computer_verbs.name_taken(name)
    await call.db.execute("DELETE FROM pairings WHERE code_hash = $1", row["code_hash"])
    await computers.announce(call, computer)
    return await computers.view(call, computer)
