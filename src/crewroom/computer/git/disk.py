"""What worktrees need of the file system."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from crewroom.system.files import changed_at, remove_tree


def written_at(path: Path) -> int:
    """In nanoseconds. 0 if there is no such file."""
    with suppress(OSError):
        return changed_at(path.lstat())
    return 0


def delete(folder: Path) -> None:
    # Some tools, such as Go, leave folders that are read-only.
    for parent, names, _ in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                if not path.is_symlink() and not os.access(path, os.R_OK | os.W_OK | os.X_OK):
                    path.chmod(stat.S_IRWXU)
    remove_tree(folder, ignore_errors=True)
