"""What a folder holds."""

import stat
from contextlib import suppress
from itertools import islice

from crewroom.computer.tools.paths import Place
from crewroom.system.folders import kind_of
from crewroom.wire.folders import FolderItem, ItemKind

EXAMINED = 100_000

_KINDS: dict[int, ItemKind] = {stat.S_IFDIR: "folder", stat.S_IFREG: "file", stat.S_IFLNK: "link"}


def entries_of(place: Place, most: int) -> tuple[list[FolderItem], bool]:
    """Folders first, and whether there are more."""
    items = []
    with place.folder() as folder, folder.entries() as entries:
        found = sorted(
            islice(entries, EXAMINED),
            key=lambda entry: (not entry.is_dir(follow_symlinks=False), entry.name.casefold()),
        )
        for entry in found[:most]:
            with suppress(FileNotFoundError):
                facts = entry.stat(follow_symlinks=False)
                kind = _KINDS.get(kind_of(facts), "special")
                items.append(FolderItem(name=entry.name, kind=kind, size=facts.st_size * (kind == "file")))
    return items, len(found) > most
