"""Importing, listing, renaming and deleting models and motions."""

import asyncio
from itertools import chain, count
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from crewroom.chat import attachments, rooms
from crewroom.figures import library
from crewroom.figures.abilities import GESTURES
from crewroom.figures.shapes import FIGURES_CHANGED, Figure
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Node, Visit
from crewroom.kernel.files import File
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Conflict, TooLarge
from crewroom.kernel.shapes import Done, Id, Input, Name, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people.handles import folded

if TYPE_CHECKING:
    from crewroom.figures.vrm import Found

MOST_MB = 100
MOST_OF_A_KIND = 100

FigureRef = Annotated[Id, Field(description="An id or a name.")]
# A file with no uploader is out of reach of every verb but these.
_NOBODY = ""


class ImportFigure(Input):
    file: Id
    """An uploaded .vrm or .vrma file."""
    name: Name | None = None
    """By default a model's own title, or else the file's name. An agent calls a motion by it."""


class WhichFigure(Input):
    figure: FigureRef


class RenameFigure(WhichFigure):
    name: Name


class Figures(Output):
    figures: list[Figure]


def _one_at_a_time(_node: Node) -> asyncio.Lock:
    """A file is checked whole, in memory."""
    return asyncio.Lock()


def _inspect(content: bytes) -> "Found":
    # It brings Pillow, which an idle server has no use for.
    from crewroom.figures import vrm

    return vrm.inspect(content)


@verb("figure_import", risk="normal")
async def import_figure(visit: Visit, args: ImportFigure) -> Figure:
    """Add a 3D avatar's model (.vrm, version 0 or 1) or motion (.vrma), for the whole workspace."""
    node, workspace = visit.node, visit.caller.workspace
    async with visit.call() as call:
        upload = await attachments.for_member(call, args.file)
    if upload.size > MOST_MB * 1024 * 1024:
        raise TooLarge("figure_too_large", f"This file is over {MOST_MB} MB. Export a lighter version.")
    async with node.part(_one_at_a_time):
        content = await files.read_bytes(node, workspace, upload.id)
        found = await asyncio.to_thread(_inspect, content)
        # A copy of its own, since the upload may be a message's or a mail's, and go with that.
        name = "model.vrm" if found.kind == "model" else "motion.vrma"
        copy = await files.store_bytes(node, workspace, _NOBODY, name, content)
    try:
        async with visit.call() as call:
            return await _add(call, found, copy, args.name, _suggested_name(found, upload))
    except Conflict:
        await files.remove(node, workspace, [copy.id])
        raise


def _suggested_name(found: "Found", upload: File) -> str:
    for text in (found.terms.title if found.terms else "", PurePosixPath(upload.name).stem):
        if name := "".join(filter(str.isprintable, " ".join(text.split())))[:60].strip():
            return name
    return found.kind


async def _add(call: Call, found: "Found", file: File, wanted: str | None, suggested: str) -> Figure:
    taken = await _names_taken(call)
    if await call.db.fetchval("SELECT count(*) FROM figures WHERE kind = $1", found.kind) >= MOST_OF_A_KIND:
        raise Conflict(
            "too_many_figures", f"A workspace may have {MOST_OF_A_KIND} {found.kind}s. Delete one."
        )
    if wanted and folded(wanted) in taken:
        raise _name_taken()
    numbered = chain([wanted or suggested], (f"{suggested} {number}" for number in count(2)))
    name, figure_id = next(each for each in numbered if folded(each) not in taken), new_id("figure")
    await call.db.execute(
        """
        INSERT INTO figures (
            id, kind, name, name_key, file, size, version, terms, bones, expressions, importer
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
        """,
        *(figure_id, found.kind, name, folded(name), file.id, file.size, found.version),
        *(found.terms and found.terms.model_dump(), found.bones, found.expressions, call.caller.handle),
    )
    await call.emit(FIGURES_CHANGED, Done())
    return await library.by_id(call, figure_id)


async def _names_taken(call: Call) -> set[str]:
    """They stay as they are until the commit."""
    await call.db.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended('figures ' || $1, 0))", call.workspace
    )
    return {*GESTURES, *(key for (key,) in await call.db.fetch("SELECT name_key FROM figures"))}


def _name_taken() -> Conflict:
    return Conflict(
        "figure_name_taken", "A model, a motion or a built-in gesture has that name. Pick another."
    )


@verb("figure_list", risk="safe", audience="members")
async def list_figures(call: Call, args: Nothing) -> Figures:
    """List the 3D avatars' models and motions, with each model's licence and what it can play."""
    return Figures(figures=await library.everything(call))


@verb("figure_rename", risk="normal")
async def rename_figure(call: Call, args: RenameFigure) -> Figure:
    """Rename a 3D avatar's model or motion."""
    taken = await _names_taken(call)
    row = await library.to_change(call, args.figure)
    if folded(args.name) in taken - {row["name_key"]}:
        raise _name_taken()
    await call.db.execute(
        "UPDATE figures SET name = $2, name_key = $3 WHERE id = $1", row["id"], args.name, folded(args.name)
    )
    await call.emit(FIGURES_CHANGED, Done())
    return await library.by_id(call, row["id"])


@verb("figure_delete", risk="dangerous")
async def delete_figure(visit: Visit, args: WhichFigure) -> Done:
    """Delete a 3D avatar's model or motion, and its file. Rooms that had the model then have none."""
    async with visit.call() as call:
        row = await library.to_change(call, args.figure)
        for (room,) in await call.db.fetch("SELECT id FROM rooms WHERE figure = $1 ORDER BY id", row["id"]):
            if (locked := await rooms.locked(call, room)).figure == row["id"]:
                await rooms.update(call, locked, figure=None)
        await call.db.execute("DELETE FROM figures WHERE id = $1", row["id"])
        await files.keep_or_delete(call, keep=set(), delete={row["file"]})
        await call.emit(FIGURES_CHANGED, Done())
    await files.forget(visit.node, visit.caller.workspace, [row["file"]])
    return Done()
