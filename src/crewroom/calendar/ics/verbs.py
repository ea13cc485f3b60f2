"""Importing and exporting. icalendar is loaded on first use."""

import asyncio
from typing import Self

from pydantic import model_validator

from crewroom.calendar import whole
from crewroom.calendar.fields import Zone
from crewroom.calendar.ics.shapes import Exported, Imported, Skipped
from crewroom.calendar.shapes import Entry, EventDetails
from crewroom.chat import attachments
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.refusals import Refusal, TooLarge
from crewroom.kernel.shapes import Id, Input
from crewroom.kernel.verbs import verb
from crewroom.people import members, workspaces
from crewroom.people.handles import Handle

LARGEST_MB = 20
_MOST_NAMED = 100
_IN_ONE_TRANSACTION = 100


class Import(Input):
    file: Id | None = None
    """An uploaded .ics file."""
    text: str | None = None
    """Or its text."""
    timezone: Zone = "UTC"
    """For times that name no zone, if the file names none either."""
    private: bool = True
    """When false, the workspace sees the events that the file does not mark as private."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.text is None):
            raise ValueError("give either file or text")
        return self


class Export(Input):
    member: Handle | None = None
    """Only the events that this member organizes or attends."""


@verb("calendar_import", risk="normal", audience="members")
async def import_file(visit: Visit, args: Import) -> Imported:
    """Add an .ics file's events as your own. Importing it again updates them. Nobody is invited."""
    found = await asyncio.to_thread(_read, await _content(visit, args), args.timezone)
    outcome = Imported(skipped=[each for each in found if isinstance(each, Skipped)])
    # A file of several calendars may have one event in more than one.
    entries = [*{each.uid: each for each in found if isinstance(each, Entry)}.values()]
    for entry in entries:
        entry.private |= args.private
    for start in range(0, len(entries), _IN_ONE_TRANSACTION):
        async with visit.call() as call:
            await _put(call, entries[start : start + _IN_ONE_TRANSACTION], outcome)
    outcome.skipped_count = len(outcome.skipped)
    del outcome.skipped[_MOST_NAMED:]
    return outcome


async def _content(visit: Visit, args: Import) -> bytes:
    if args.file is None:
        return (args.text or "").encode()
    async with visit.call() as call:
        file = await attachments.for_member(call, args.file)
    if file.size > LARGEST_MB * 1024 * 1024:
        raise TooLarge("too_large", f"A calendar file may be at most {LARGEST_MB} MB. Export fewer years.")
    return await files.read_bytes(visit.node, visit.caller.workspace, file.id)


def _read(content: bytes, timezone: str) -> list[Entry | Skipped]:
    from crewroom.calendar.ics.reading import entries_in

    return entries_in(content, timezone)


async def _put(call: Call, entries: list[Entry], outcome: Imported) -> None:
    for entry, how in zip(entries, await whole.put(call, entries), strict=True):
        if isinstance(how, Refusal):
            outcome.skipped.append(Skipped(title=entry.title, code=how.reason, reason=how.message))
        else:
            setattr(outcome, how, getattr(outcome, how) + 1)


@verb("calendar_export", risk="safe", audience="members")
async def export(visit: Visit, args: Export) -> Exported:
    """Get the events that you may see as an .ics file, without their attendees and instructions."""
    async with visit.call() as call:
        member = args.member and (await members.named(call, args.member, removed_too=True)).handle
        name, events = (await workspaces.current(call)).name, await whole.visible(call, member)
    return Exported(text=await asyncio.to_thread(_write, name, events))


def _write(name: str, events: list[EventDetails]) -> str:
    from crewroom.calendar.ics.writing import as_text

    return as_text(name, events)
