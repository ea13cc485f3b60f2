"""Where a daemon runs: its server, and the layout of its own folder."""

import re
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from crewroom.system.paths import usable_name

NAME_BYTES = 200


@dataclass(frozen=True)
class Site:
    server: str
    credential: str = field(repr=False)
    home: Path
    hidden: Path | None = None
    bubblewrap: Path | None = None

    def identity(self) -> str:
        """A name that this home keeps across restarts."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        record = self.home / "identity"
        if not record.exists():
            record.write_text(uuid.uuid4().hex)
        return record.read_text()

    def agent_folder(self, agent: str) -> Path:
        return self._folder("agents", agent)

    def state_folder(self, conversation: str) -> Path:
        return self._folder("conversations", conversation)

    def attachments_folder(self, conversation: str) -> Path:
        return self._folder("attachments", conversation)

    def skills_folder(self, conversation: str) -> Path:
        return self._folder("skills", conversation)

    def project_folder(self, project: str) -> Path:
        return self._folder("projects", project)

    def _folder(self, kind: str, name: str) -> Path:
        folder = self.home / kind / file_name(name)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder.resolve()


def file_name(untrusted: str) -> str:
    """One path component that is not hidden, needs no quoting, and keeps its extension."""
    plain = re.sub(r"[^\w.-]", "_", untrusted)
    return usable_name(plain.encode()[-NAME_BYTES:].decode(errors="ignore").lstrip(".-") or "file")
