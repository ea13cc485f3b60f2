"""Bounds on what this process may use."""

import os
import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource


def allow_many_sockets() -> None:
    """Each is an open file, of which a shell usually allows 1,024, or on macOS 256. Windows has no limit."""
    if sys.platform != "win32":
        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if sys.platform == "darwin" else 65_536
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, min(wanted, most)), most))


def bound_memory(size: int, *, with_mappings: bool = False) -> None:
    """Beyond it, `MemoryError`. macOS takes no such limit."""
    if sys.platform == "win32":
        from crewroom.system.windows.jobs import Job

        Job(ends_with_us=False, memory=size).take(os.getpid())
    else:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS if with_mappings else resource.RLIMIT_DATA, (size, size))


def bound_processor_time(seconds: int) -> None:
    """Beyond it, the process is killed."""
    if sys.platform == "win32":
        from crewroom.system.windows.jobs import Job

        Job(ends_with_us=False, processor_seconds=seconds).take(os.getpid())
    else:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
