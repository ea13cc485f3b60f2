"""Where files' bytes are kept: in the home folder, or in S3. A key is `WORKSPACE/FILE`, both as ids."""

import asyncio
import os
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Protocol

from crewroom.kernel.refusals import NotFound
from crewroom.kernel.settings import Settings
from crewroom.system.files import sync_folder

LINK_SECONDS = 300
_CHUNK = 256 * 1024


class Missing(NotFound):
    def __init__(self, advice: str) -> None:
        super().__init__("file_missing", advice)


class FileStore(Protocol):
    async def put(self, key: str, content: AsyncIterable[bytes], name: str = "") -> None:
        """Durable once it returns. Without the file's `name`, S3 can give no link to it."""

    async def get(self, key: str, start: int = 0, end: int | None = None) -> AsyncIterator[bytes]:
        """Raises `Missing` at once, before any byte is asked for."""

    async def delete(self, key: str) -> None:
        """One that is absent is no error."""

    def listing(self) -> AsyncIterator[tuple[str, int]]:
        """Every key, with its size."""

    async def link(self, key: str, name: str) -> str | None:
        """A short-lived address at which anyone gets the file, if this store gives one."""


def store_of(settings: Settings) -> FileStore:
    if not settings.s3_bucket:
        return FolderStore(settings.home / "files")
    from crewroom.kernel.s3_store import S3Store

    return S3Store(settings)


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    async def put(self, key: str, content: AsyncIterable[bytes], name: str = "") -> None:
        path = self.folder / key
        await asyncio.to_thread(path.parent.mkdir, mode=0o700, parents=True, exist_ok=True)
        target = await asyncio.to_thread(path.open, "wb")
        try:
            try:
                async for chunk in content:
                    await asyncio.to_thread(target.write, chunk)
                await asyncio.to_thread(_make_durable, target, path.parent)
            finally:
                await asyncio.to_thread(target.close)
        except BaseException:
            await self.delete(key)
            raise

    async def path(self, key: str) -> Path:
        if not await asyncio.to_thread((self.folder / key).is_file):
            raise Missing(
                "This file is not in this node's home folder. Several nodes need S3, or one folder that "
                "they all share. With one node, restore the file or upload it again."
            )
        return self.folder / key

    async def get(self, key: str, start: int = 0, end: int | None = None) -> AsyncIterator[bytes]:
        return _chunks(await self.path(key), start, end)

    async def delete(self, key: str) -> None:
        await asyncio.to_thread((self.folder / key).unlink, missing_ok=True)

    async def listing(self) -> AsyncIterator[tuple[str, int]]:
        for workspace in await asyncio.to_thread(lambda: sorted(self.folder.glob("*/"))):
            for name, size in await asyncio.to_thread(_sizes, workspace):
                yield f"{workspace.name}/{name}", size

    async def link(self, key: str, name: str) -> None:
        return None


def _make_durable(file: BinaryIO, folder: Path) -> None:
    file.flush()
    os.fsync(file.fileno())
    sync_folder(folder)


def _sizes(folder: Path) -> list[tuple[str, int]]:
    found = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            found.append((path.name, path.stat().st_size))
    return sorted(found)


async def _chunks(path: Path, start: int, end: int | None) -> AsyncIterator[bytes]:
    with await asyncio.to_thread(path.open, "rb") as source:
        source.seek(start)
        while chunk := await asyncio.to_thread(
            source.read, _CHUNK if end is None else min(_CHUNK, end - source.tell())
        ):
            yield chunk
