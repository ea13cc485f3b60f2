"""Makes a program's first imports a fifth cheaper."""

import gc
import linecache
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Modules live as long as the process, so the collector need not walk them: now, later or at exit."""
    gc.disable()
    try:
        yield
    finally:
        # pydantic has read the source of every shape, for its fields' docstrings.
        linecache.clearcache()
        gc.freeze()
        gc.enable()
