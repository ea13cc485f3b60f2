"""Brings the files of a turn's messages to where its engine can read them."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from crewroom.computer.engines.base import Setup
from crewroom.computer.site import file_name
from crewroom.wire.addresses import is_loopback
from crewroom.wire.link import Attachment

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 60


async def fetch_attachments(attachments: list[Attachment], setup: Setup) -> str:
    """Download them, and return a paragraph for the prompt that says where they are."""
    if not attachments:
        return ""
    lines = await asyncio.to_thread(_fetch_all, attachments, setup)
    return "\n".join(["The attached files are on this computer:", *lines])


def server_client(setup: Setup) -> "httpx2.Client":
    import httpx2

    return httpx2.Client(
        base_url=setup.server,
        headers={"Authorization": f"Bearer {setup.token}"},
        timeout=TIMEOUT_SECONDS,
        trust_env=not is_loopback(setup.server),
    )


def _fetch_all(attachments: list[Attachment], setup: Setup) -> list[str]:
    import httpx2

    lines = []
    with server_client(setup) as client:
        for attachment in attachments:
            path = _vacant_path(attachment, setup.attachments)
            try:
                with client.stream("GET", f"/api/v1/files/{quote(attachment.id, safe='')}") as response:
                    response.raise_for_status()
                    with path.open("xb") as file:
                        file.writelines(response.iter_bytes())
                lines.append(f"- {path}")
            except (httpx2.HTTPError, OSError):
                path.unlink(missing_ok=True)
                lines.append(
                    f"- {file_name(attachment.name)} could not be downloaded. Say so if you need it."
                )
    return lines


def _vacant_path(attachment: Attachment, folder: Path) -> Path:
    # The id keeps two files of one name apart, and keeps `CLAUDE.md` from being taken as instructions.
    path = folder / f"{file_name(attachment.id)[-40:]}-{file_name(attachment.name)}"
    path.unlink(missing_ok=True)
    return path
