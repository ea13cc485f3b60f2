"""Which workspace gets the next free place on a computer that several share."""

from collections.abc import Callable


class Line:
    """The one with the fewest turns there, and among those the one that has waited longest."""

    def __init__(self, turns_of: Callable[[str], int], wake: Callable[[str], None]) -> None:
        self._turns_of, self._wake = turns_of, wake
        self._waiting: dict[str, None] = {}
        self._called: set[str] = set()

    def may_start(self, workspace: str, *, has_room: bool) -> bool:
        self._waiting.setdefault(workspace)
        if not has_room:
            return False
        first = workspace if workspace in self._called else min(self._waiting, key=self._turns_of)
        # It leaves the line either way, so that one which is stuck holds up the others only once.
        self.leave(first)
        if first != workspace:
            self._called.add(first)
            self._wake(first)
        return first == workspace

    def leave(self, workspace: str) -> None:
        self._waiting.pop(workspace, None)
        self._called.discard(workspace)
