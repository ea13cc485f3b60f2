"""A private file that gets its name only when it is whole."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from crewroom.cli.operator.archive import Write
from crewroom.cli.private_files import sync_folder
from crewroom.cli.terminal import Problem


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
            yield draft.write
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).rename(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    sync_folder(path.parent)
