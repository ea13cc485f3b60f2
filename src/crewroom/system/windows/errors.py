"""pywin32's errors are not `OSError`, which is what callers catch."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

assert sys.platform == "win32"

import pywintypes


@contextmanager
def as_os_errors(path: Path | None = None) -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(0, error.strerror, path and str(path), error.winerror) from None
