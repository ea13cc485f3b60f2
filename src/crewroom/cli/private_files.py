"""Files that only their owner may read, and that a crash never leaves half written."""

import os
import secrets
import tempfile
from pathlib import Path

from crewroom.system.files import sync_folder

DRAFT_PREFIX = ".draft-"


def write_private(path: Path, text: str) -> None:
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", newline="", dir=path.parent, prefix=DRAFT_PREFIX, delete=False
    ) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
    sync_folder(path.parent)


def new_secret() -> str:
    return secrets.token_urlsafe(36)


def kept_secret(path: Path) -> str:
    """Made on first use. The caller holds the folder's lock."""
    if not path.exists():
        write_private(path, new_secret() + "\n")
    return path.read_text("utf-8").strip()
