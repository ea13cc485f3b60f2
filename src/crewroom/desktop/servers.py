"""What the window needs of the Crewroom that it shows. `cli/desktop/servers.py` has both kinds."""

from typing import Protocol

from crewroom.desktop.preferences import Local, Target


class NoAnswerError(Exception):
    """Its text names the cause."""


class Server(Protocol):
    """Its methods may block, except `has_stopped`."""

    @property
    def was_started_here(self) -> bool: ...

    def reach(self, *, start: bool) -> str:
        """Its origin, once it answers. With `start`, a local one that is not running is started."""

    def sign_in_page(self) -> str | None:
        """A page that signs its owner in, if this user may have one."""

    def has_stopped(self) -> bool: ...

    def leave(self) -> None:
        """Stops it, if it was started here."""


class Servers(Protocol):
    def at(self, target: Target) -> Server: ...

    def usual_home(self) -> Local: ...
