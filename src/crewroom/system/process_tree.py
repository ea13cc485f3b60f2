"""A command and all its descendants, which end together: with it, on request, or with the daemon."""

import sys

if sys.platform == "win32":
    from crewroom.system.windows.process_tree import ProcessGroup, ProcessTree
else:
    from crewroom.system.unix.process_tree import ProcessGroup, ProcessTree

__all__ = ["ProcessGroup", "ProcessTree"]
