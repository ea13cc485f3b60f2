"""A guarded turn acts on a stranger's words, so all that it does waits for a person."""

from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.system.paths import resolved


def is_attached(path: object, setup: Setup) -> bool:
    """What came with the mail is no secret from its sender. Reads the disk, so use a thread."""
    return (
        isinstance(path, str)
        and "\0" not in path
        and Path(path).is_absolute()
        and resolved(Path(path), setup.attachments).is_relative_to(setup.attachments)
    )
