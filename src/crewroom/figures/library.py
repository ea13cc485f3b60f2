"""A workspace's models and motions, which all its members may see."""

from collections.abc import Sequence

from asyncpg import Record

from crewroom.agents import computers
from crewroom.figures import abilities
from crewroom.figures.shapes import Figure
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.files import File
from crewroom.kernel.refusals import Forbidden, NotFound
from crewroom.people.handles import folded

PATH = "/api/v1/figures"


def shaped(row: Record, others: Sequence[Record]) -> Figure:
    if row["kind"] == "motion":
        return Figure(**{**row, "motions": [], "expressions": []})
    motions = abilities.motions_of(row, [each for each in others if each["kind"] == "motion"])
    return Figure(**{**row, "motions": motions, "expressions": abilities.expressions_of(row)})


async def everything(change: Change) -> list[Figure]:
    rows = await change.db.fetch("SELECT * FROM figures ORDER BY name_key")
    return [shaped(row, rows) for row in rows]


async def by_id(change: Change, figure_id: str, *, told_on: str | None = None) -> Figure:
    """A motion's name reaches prompts, so a computer is told only those of people who may command there."""
    rows = await change.db.fetch(
        "SELECT * FROM figures WHERE id = $1 OR kind = 'motion' ORDER BY name_key", figure_id
    )
    importers = {row["importer"] for row in rows}
    trusted = {each for each in importers if await computers.may_command(change, told_on, each)}
    for row in rows:
        if row["id"] == figure_id:
            return shaped(row, [each for each in rows if each["importer"] in trusted])
    raise _no_such_figure()


async def named(call: Call, ref: str, lock: str = "") -> Record:
    row = await call.db.fetchrow(
        f"SELECT * FROM figures WHERE id = $1 OR name_key = $2 ORDER BY id <> $1 LIMIT 1 {lock}",
        *(ref, folded(ref)),
    )
    if row is None:
        raise _no_such_figure()
    return row


async def to_change(call: Call, ref: str) -> Record:
    row = await named(call, ref, "FOR UPDATE")
    if row["importer"] != call.caller.handle and not call.caller.is_admin:
        raise Forbidden("not_your_figure", "Only whoever imported it, or an admin, can change it. Ask them.")
    return row


async def file_of(call: Call, ref: str) -> File:
    if found := await files.find(call, (await named(call, ref))["file"]):
        return found[0]
    raise _no_such_figure()


def _no_such_figure() -> NotFound:
    return NotFound("no_such_figure", "There is no such model or motion. It may have been deleted.")
