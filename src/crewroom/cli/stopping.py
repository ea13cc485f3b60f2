"""How a command ends when it is told to stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from crewroom.cli.terminal import say
from crewroom.system.stopping import on_stop


class _Stop(KeyboardInterrupt):
    pass


def interrupt_on_stop() -> None:
    """Every signal to stop is then a Ctrl-C, until something calls `on_stop`."""

    def unwind() -> None:
        raise _Stop

    on_stop(unwind)


@contextmanager
def until_stopped(tell: Callable[[str], None] = say) -> Iterator[None]:
    interrupt_on_stop()
    with suppress(_Stop):
        yield
    tell("Crewroom has stopped.")
