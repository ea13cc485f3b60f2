"""Uploaded files: a row in the database, and the bytes in a store."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from crewroom.kernel import duties
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.duties import Duty
from crewroom.kernel.file_stores import FileStore, store_of
from crewroom.kernel.file_types import IMAGE_TYPES, media_type_of
from crewroom.kernel.ids import new_id
from crewroom.kernel.migrate import Connection
from crewroom.kernel.refusals import TooLarge, Unavailable
from crewroom.kernel.shapes import Output

REMOVAL = "file_removal"
_BACKUP_LOCK = int.from_bytes(b"back", "big")


class File(Output):
    id: str
    name: str
    media_type: str
    size: int
    image: bool
    """Whether it is a picture that is safe to show in a page."""


def store_at(node: Node) -> FileStore:
    """For `node.part`."""
    return store_of(node.settings)


def key_of(workspace: str, file_id: str) -> str:
    return f"{workspace}/{file_id}"


def check_size(node: Node, size: int) -> None:
    limit = node.settings.upload_limit_mb
    if size > limit * 1024 * 1024:
        raise TooLarge("too_large", f"A file may be at most {limit} MB. Share a link to it instead.")


async def store(node: Node, workspace: str, uploader: str, name: str, content: AsyncIterable[bytes]) -> File:
    file_id, media_type, size = new_id("file"), media_type_of(name), 0

    async def within_the_limit() -> AsyncIterator[bytes]:
        nonlocal size
        async for chunk in content:
            size += len(chunk)
            check_size(node, size)
            yield chunk

    # The row promises these bytes, so they are stored first.
    await node.part(store_at).put(key_of(workspace, file_id), within_the_limit(), name)
    committing = False
    try:
        async with node.change(workspace) as change:
            await change.db.execute(
                "INSERT INTO files (id, name, media_type, size, uploader) VALUES ($1, $2, $3, $4, $5)",
                *(file_id, name, media_type, size, uploader),
            )
            committing = True
    except BaseException:
        # A commit whose answer was lost may have happened, and a row with no bytes fails every backup.
        if not committing:
            await _delete(node, workspace, [file_id])
        raise
    return File(id=file_id, name=name, media_type=media_type, size=size, image=media_type in IMAGE_TYPES)


async def store_bytes(node: Node, workspace: str, uploader: str, name: str, content: bytes) -> File:
    async def whole() -> AsyncIterator[bytes]:
        yield content

    return await store(node, workspace, uploader, name, whole())


async def read_bytes(
    node: Node, workspace: str, file_id: str, start: int = 0, end: int | None = None
) -> bytes:
    chunks = await node.part(store_at).get(key_of(workspace, file_id), start, end)
    return b"".join([chunk async for chunk in chunks])


async def remove(node: Node, workspace: str, file_ids: list[str]) -> None:
    """For files that nothing refers to."""
    async with node.change(workspace) as change:
        await change.db.execute("DELETE FROM files WHERE id = ANY ($1)", file_ids)
    await forget(node, workspace, file_ids)


async def due_for_a_look(change: Change, age: timedelta, most: int, among: str = "true") -> list[str]:
    """Old files not yet found in use. They are locked, so that nothing attaches one meanwhile."""
    rows = await change.db.fetch(
        f"SELECT id FROM files WHERE NOT kept AND created_at < now() - $1::interval AND {among}"
        " ORDER BY created_at LIMIT $2 FOR UPDATE SKIP LOCKED",
        *(age, most),
    )
    return [row["id"] for row in rows]


async def keep_or_delete(change: Change, *, keep: set[str], delete: set[str]) -> None:
    """After the commit, `forget` the deleted ones."""
    await change.db.execute("UPDATE files SET kept = true WHERE id = ANY ($1)", keep)
    await change.db.execute("DELETE FROM files WHERE id = ANY ($1)", delete)


async def forget(node: Node, workspace: str, file_ids: list[str]) -> None:
    """After their rows' deletion has committed, so that a backup which begins later does not see them."""
    if not file_ids:
        return
    async with node.change(workspace) as change:
        if await _is_backing_up(change):
            for file_id in file_ids:
                await duties.schedule(change, REMOVAL, file_id)
            return
    await _delete(node, workspace, file_ids)


async def keep_for_backup(db: Connection) -> None:
    """Until this connection ends, no bytes are deleted that a row promised at any time from now on."""
    await db.execute("SELECT pg_advisory_lock_shared($1, 0)", _BACKUP_LOCK)


async def _is_backing_up(change: Change) -> bool:
    return bool(
        await change.db.fetchval(
            "SELECT true FROM pg_locks WHERE (locktype, classid, objid, objsubid) = ('advisory', $1, 0, 2)"
            " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
            _BACKUP_LOCK,
        )
    )


@duties.handler(REMOVAL)
async def remove_after_backup(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        if await _is_backing_up(change):
            return datetime.now(UTC) + timedelta(minutes=1)
    await duty.node.part(store_at).delete(key_of(duty.workspace, duty.subject))
    return None


async def _delete(node: Node, workspace: str, file_ids: list[str]) -> None:
    # Bytes with no row are out of everyone's reach, so a store that is away fails no call.
    with suppress(Unavailable):
        for file_id in file_ids:
            await node.part(store_at).delete(key_of(workspace, file_id))


async def find(change: Change, file_id: str) -> tuple[File, str] | None:
    """The file and its uploader. Access is for the caller to check."""
    row = await change.db.fetchrow("SELECT * FROM files WHERE id = $1", file_id)
    return (File(**row, image=row["media_type"] in IMAGE_TYPES), row["uploader"]) if row else None
