"""Uploaded files: a row in the database, and the bytes in the home folder."""

import asyncio
import mimetypes
import os
from collections.abc import AsyncIterable, AsyncIterator
from pathlib import Path

from crewroom.kernel.calls import Change, Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import TooLarge
from crewroom.kernel.shapes import Output

# Only these are ever shown in a page. SVG is left out because it can hold a script.
IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"})

_MEDIA_TYPES = mimetypes.MimeTypes()
_MEDIA_TYPES.add_type("image/webp", ".webp")


class File(Output):
    id: str
    name: str
    media_type: str
    size: int
    image: bool
    """Whether it is a picture that is safe to show in a page."""


def path_of(node: Node, workspace: str, file_id: str) -> Path:
    return node.settings.home / "files" / workspace / file_id


def check_size(node: Node, size: int) -> None:
    limit = node.settings.upload_limit_mb
    if size > limit * 1024 * 1024:
        raise TooLarge("too_large", f"A file may be at most {limit} MB. Share a link to it instead.")


async def store(node: Node, workspace: str, uploader: str, name: str, content: AsyncIterable[bytes]) -> File:
    file_id = new_id("file")
    path = path_of(node, workspace, file_id)
    media_type = _MEDIA_TYPES.types_map[True].get(Path(name).suffix.lower(), "application/octet-stream")
    try:
        size = await _write(node, path, content)
        async with node.change(workspace) as change:
            await change.db.execute(
                "INSERT INTO files (id, name, media_type, size, uploader) VALUES ($1, $2, $3, $4, $5)",
                *(file_id, name, media_type, size, uploader),
            )
    except BaseException:
        await asyncio.to_thread(path.unlink, missing_ok=True)
        raise
    return File(id=file_id, name=name, media_type=media_type, size=size, image=media_type in IMAGE_TYPES)


async def store_bytes(node: Node, workspace: str, uploader: str, name: str, content: bytes) -> File:
    async def whole() -> AsyncIterator[bytes]:
        yield content

    return await store(node, workspace, uploader, name, whole())


async def read_bytes(node: Node, workspace: str, file_id: str) -> bytes:
    return await asyncio.to_thread(path_of(node, workspace, file_id).read_bytes)


async def remove(node: Node, workspace: str, file_ids: list[str]) -> None:
    """For files that nothing refers to."""
    async with node.change(workspace) as change:
        await change.db.execute("DELETE FROM files WHERE id = ANY ($1)", file_ids)
    for file_id in file_ids:
        await asyncio.to_thread(path_of(node, workspace, file_id).unlink, missing_ok=True)


async def _write(node: Node, path: Path, content: AsyncIterable[bytes]) -> int:
    await asyncio.to_thread(path.parent.mkdir, mode=0o700, parents=True, exist_ok=True)
    size = 0
    target = await asyncio.to_thread(path.open, "wb")
    try:
        async for chunk in content:
            size += len(chunk)
            check_size(node, size)
            await asyncio.to_thread(target.write, chunk)
        # The row promises these bytes, so they reach the disk first.
        await asyncio.to_thread(target.flush)
        await asyncio.to_thread(os.fsync, target.fileno())
    finally:
        await asyncio.to_thread(target.close)
    return size


async def find(change: Change, file_id: str) -> tuple[File, str] | None:
    """The file and its uploader. Access is for the caller to check."""
    row = await change.db.fetchrow("SELECT * FROM files WHERE id = $1", file_id)
    return (File(**row, image=row["media_type"] in IMAGE_TYPES), row["uploader"]) if row else None
