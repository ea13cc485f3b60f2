"""Moving and deleting. A link is taken as itself, and never as what it points at."""

import asyncio
import os
import stat
from contextlib import suppress

from crewroom.computer.engines.base import Setup
from crewroom.computer.tools import shell
from crewroom.computer.tools.fs.listing import entries_of
from crewroom.computer.tools.kit import Arguments, Result, ToolError, Use, tool
from crewroom.computer.tools.paths import Place, covered, locate, permit_change
from crewroom.system.folders import kind_of

NAMED = 30
GIT_SECONDS = 30

# It runs unasked, and ordinary files can make the folder itself a repository whose settings name a program.
_GIT = "git --literal-pathspecs --no-optional-locks -c core.fsmonitor=false -c safe.bareRepository=explicit"


class MovePath(Arguments):
    path: str
    to: str
    """Its new path, which must be free."""


class DeletePath(Arguments):
    path: str
    recursive: bool = False


@tool("fs_move")
async def move(use: Use, args: MovePath) -> Result:
    """Move or rename a file or a folder."""
    use.begin(f"{args.path} → {args.to}")
    source, _ = await asyncio.to_thread(_removable, use.setup, args.path)
    target = await asyncio.to_thread(locate, use.setup, args.to, to_change=True, follow=False)
    if source.path in target.path.parents:
        raise ToolError(f"{source.shown} cannot be moved into itself.")
    await asyncio.to_thread(_require_free, source, target)
    await permit_change(use, [source, target], f"Move {source.shown} to {target.shown}")
    await asyncio.to_thread(_rename, source, target)
    return Result(f"Moved {source.shown} to {target.shown}.")


@tool("fs_delete")
async def delete(use: Use, args: DeletePath) -> Result:
    """Delete a file, a link or a folder."""
    use.begin(args.path)
    place, is_folder = await asyncio.to_thread(_removable, use.setup, args.path)
    inside, more = await asyncio.to_thread(entries_of, place, NAMED) if is_folder else ([], False)
    if inside and not args.recursive:
        raise ToolError(f"{place.shown} is not empty. Pass recursive=true to delete all that is in it.")
    for_good = bool(inside) and not await _git_has_all_of(place, use.setup)
    detail = [
        f"Delete {place.shown}" + " and all that is in it" * bool(inside),
        *(f"  {entry.name}{'/' * (entry.kind == 'folder')}" for entry in inside),
        *["  …"] * more,
        *["Git cannot restore all of it."] * for_good,
    ]
    await permit_change(use, [place], "\n".join(detail), always_confirm=for_good)
    await asyncio.to_thread(_remove, place, is_folder=is_folder, is_full=bool(inside))
    return Result(f"Deleted {place.shown}.")


def _removable(setup: Setup, typed: str) -> tuple[Place, bool]:
    """The place, and whether it is a folder."""
    place = locate(setup, typed, to_change=True, follow=False)
    if place.path == place.root:
        raise ToolError("That is your working folder itself. Name something in it.")
    if any(place.path in each.parents for each in covered(setup.folder, setup.hidden)):
        raise ToolError(f"{place.shown} holds a folder that is hidden from agents, so it stays.")
    return place, kind_of(place.stat()) == stat.S_IFDIR


def _require_free(source: Place, target: Place) -> None:
    with suppress(FileNotFoundError):
        same_file = os.path.samestat(target.stat(), source.stat())
        # On a disk that ignores case, a file's new spelling already names it.
        if not (same_file and source.shown.casefold() == target.shown.casefold()):
            raise ToolError(f"{target.shown} exists. Give the whole new path, or delete that first.")


def _rename(source: Place, target: Place) -> None:
    _require_free(source, target)
    with target.parent(create=True) as there, source.parent() as here:
        here.move(source.name, there, target.name)


def _remove(place: Place, *, is_folder: bool, is_full: bool) -> None:
    with place.parent() as folder:
        if is_full:
            folder.remove_tree(place.name)
        else:
            (folder.remove_empty if is_folder else folder.remove_file)(place.name)


async def _git_has_all_of(place: Place, setup: Setup) -> bool:
    if ".git" in place.shown.casefold().split("/"):
        return False
    outcome = await shell.run(
        [*f"{_GIT} status --porcelain --ignored --untracked-files=normal --".split(), place.shown],
        folder=setup.folder,
        sandbox=setup.sandbox(read_only=True) if setup.bubblewrap else None,
        seconds=GIT_SECONDS,
        most_bytes=0,
    )
    return outcome.exit_code == 0 and not outcome.output
