"""A private file that gets its name only when it is whole."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from crewroom.cli.operator.archive import Write
from crewroom.cli.terminal import Problem
from crewroom.system.files import make_private, sync_folder


@contextmanager
def new_file(name: str) -> Iterator[Write]:
    if name == "-":
        if sys.stdout.isatty():
            raise Problem("This would fill the terminal. Name a file, or send stdout to one.")
        yield sys.stdout.buffer.write
        sys.stdout.buffer.flush()
        return
    path = Path(name)
    if os.path.lexists(path):
        raise Problem(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise Problem(f"There is no folder {path.parent}. Make it, or name another.")
    with NamedTemporaryFile(dir=path.parent, prefix="crewroom-", suffix=".partial", delete=False) as draft:
        try:
            make_private(Path(draft.name))
            yield draft.write
            draft.flush()
            os.fsync(draft.fileno())
            # Windows neither renames nor deletes a file that is open.
            draft.close()
            Path(draft.name).rename(path)
        finally:
            with suppress(OSError):
                draft.close()
            Path(draft.name).unlink(missing_ok=True)
    sync_folder(path.parent)
