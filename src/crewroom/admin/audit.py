"""The audit log's rows."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from crewroom.kernel.calls import Change
from crewroom.kernel.events import EventType
from crewroom.kernel.ids import new_id
from crewroom.kernel.shapes import Done, Output

Area = Literal[
    "sign_in",
    "tokens",
    "members",
    "providers",
    "budgets",
    "computers",
    "agents",
    "approvals",
    "workspace",
    "operator",
]
Credential = Literal[
    "browser", "token", "connection", "bot", "password", "link", "invitation", "provider", "operator", "none"
]


class Act(Output):
    action: str
    """The verb."""
    area: Area
    actor: str | None
    """A handle. Null for the operator, and for a stranger."""
    subject: str = ""
    """What it was done to, by the name that it had then."""
    details: dict[str, Any] = Field(default={})
    """The settings that were given. One whose value may be secret or private is only named, in `also`."""
    credential: Credential
    address: str
    refusal: str | None = None
    """Why a sign-in failed."""


class AuditEntry(Act):
    id: str
    at: datetime


ADMIN_CHANGED = EventType("admin.changed", Done, passing=True)


async def record(change: Change, act: Act) -> None:
    values = {"id": new_id("audit"), **act.model_dump(mode="json")}
    places = ", ".join(f"${place}" for place in range(1, len(values) + 1))
    await change.db.execute(
        f"INSERT INTO audit_log ({', '.join(values)}) VALUES ({places})", *values.values()
    )
    for admin in await admins(change):
        await change.emit(ADMIN_CHANGED, Done(), only_for=admin)


async def admins(change: Change) -> list[str]:
    return [
        row[0]
        for row in await change.db.fetch("SELECT handle FROM members WHERE role <> 'member' AND active")
    ]
