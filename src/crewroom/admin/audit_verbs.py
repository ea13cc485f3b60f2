"""Verbs that read the audit log."""

import asyncio
import csv
import io
import json
import re

from pydantic import AwareDatetime, Field

from crewroom.admin.audit import Area, AuditEntry
from crewroom.kernel.calls import Call
from crewroom.kernel.shapes import Id, Input, Output
from crewroom.kernel.verbs import verb
from crewroom.people import members
from crewroom.people.handles import Handle

EXPORTED_AT_ONCE = 5_000

_COLUMNS = ("at", "actor", "action", "subject", "details", "refusal", "credential", "address", "area", "id")
# Some locales split cells at a semicolon, and Chinese Excel takes the full-width signs too.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


class AuditFilter(Input):
    area: Area | None = None
    member: Handle | None = None
    """What they did, and what was done to them."""
    failed: bool = False
    """Only failed sign-ins."""
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    before: Id | None = None
    """The `next` of the previous page."""


class ListAudit(AuditFilter):
    limit: int = Field(default=50, ge=1, le=200)


class AuditPage(Output):
    entries: list[AuditEntry]
    next: str | None


class AuditExport(Output):
    csv: str
    """Up to 5,000 entries. Only the first page has the heading."""
    next: str | None


@verb("audit_list", risk="safe", audience="admins")
async def list_entries(call: Call, args: ListAudit) -> AuditPage:
    """List who changed the workspace's people, access and settings, newest first."""
    return await _page(call, args, args.limit)


@verb("audit_export", risk="safe", audience="admins")
async def export_entries(call: Call, args: AuditFilter) -> AuditExport:
    """Get the audit log as CSV, newest first."""
    page = await _page(call, args, EXPORTED_AT_ONCE)
    return AuditExport(
        csv=await asyncio.to_thread(_as_csv, page.entries, args.before is None), next=page.next
    )


async def _page(call: Call, args: AuditFilter, limit: int) -> AuditPage:
    asked = {
        "area = {}": args.area,
        "{} IN (actor, subject)": args.member
        and (await members.named(call, args.member, removed_too=True)).handle,
        "(refusal IS NOT NULL) = {}": args.failed,
        # As seconds, since a time at either end of the calendar may not exist in UTC.
        "at >= to_timestamp({})": args.since and args.since.timestamp(),
        "at < to_timestamp({})": args.until and args.until.timestamp(),
        "(at, id) < (SELECT at, id FROM audit_log WHERE id = {})": args.before,
    }
    given = {
        condition: value for condition, value in asked.items() if value is not None and value is not False
    }
    where = "".join(f" AND {condition.format(f'${place}')}" for place, condition in enumerate(given, 2))
    rows = await call.db.fetch(
        f"SELECT {', '.join(_COLUMNS)} FROM audit_log WHERE true{where} ORDER BY at DESC, id DESC LIMIT $1",
        *(limit + 1, *given.values()),
    )
    entries = [AuditEntry(**row) for row in rows[:limit]]
    return AuditPage(entries=entries, next=entries[-1].id if len(rows) > limit else None)


def _as_csv(entries: list[AuditEntry], heading: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([_COLUMNS] * heading)
    for entry in entries:
        cells = entry.model_dump(mode="json")
        cells["details"] = json.dumps(entry.details, ensure_ascii=False) if entry.details else ""
        writer.writerow(_FORMULA.sub(r"\1'", cells[column] or "") for column in _COLUMNS)
    return text.getvalue()
