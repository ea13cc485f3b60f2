"""The browsers and phones that people have turned notifications on in."""

from datetime import datetime

from crewroom.kernel.calls import Call, Caller, Change
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Done
from crewroom.notifications.carrier import Device
from crewroom.notifications.shapes import PUSH_CHANGED, PushDevice

_SIGNED_IN = """
    push_devices device JOIN members ON members.handle = device.member AND members.active
        JOIN tokens ON tokens.id = device.token AND coalesce(tokens.expires_at > now(), true)
"""


async def by_id(change: Change, device: str) -> Device | None:
    row = await change.db.fetchrow(
        f"SELECT handle, role, carrier, sealed_address, language FROM {_SIGNED_IN} WHERE device.id = $1",
        device,
    )
    if row is None:
        return None
    owner = Caller(change.workspace, row["handle"], "person", row["role"])
    return Device(device, owner, row["carrier"], row["sealed_address"], row["language"])


async def for_member(call: Call, device: str | None) -> Device:
    """With none named, that of the sign-in that is calling."""
    for each in await mine(call):
        if (each.id == device if device else each.current) and (found := await by_id(call, each.id)):
            return found
    raise NotFound("no_such_device", "Notifications are not on for that device. Turn them on there first.")


async def mine(call: Call) -> list[PushDevice]:
    rows = await call.db.fetch(
        f"""
        SELECT device.id, tokens.name, carrier, language, device.token = $2 AS current, device.created_at,
            sent_at, problem
        FROM {_SIGNED_IN} WHERE device.member = $1 ORDER BY device.created_at
        """,
        *(call.caller.handle, call.caller.token),
    )
    return [PushDevice(**row) for row in rows]


async def owners(change: Change) -> list[Caller]:
    rows = await change.db.fetch(f"SELECT DISTINCT handle, role FROM {_SIGNED_IN}")
    return [Caller(change.workspace, handle, "person", role) for handle, role in rows]


async def resting_until(change: Change, device: Device) -> datetime | None:
    until: datetime | None = await change.db.fetchval(
        "SELECT rests_until FROM push_devices WHERE id = $1 AND rests_until > now()", device.id
    )
    return until


async def remove(change: Change, device: Device) -> None:
    await change.db.execute("DELETE FROM push_devices WHERE id = $1", device.id)
    await announce(change, device.owner.handle)


async def announce(change: Change, person: str) -> None:
    await change.emit(PUSH_CHANGED, Done(), only_for=person)
