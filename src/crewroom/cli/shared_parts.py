"""Checks Valkey and the file store at start, so that a wrong setting is found before a member finds it."""

import logging
from collections.abc import AsyncIterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from crewroom.cli.terminal import Problem
from crewroom.kernel.file_stores import FileStore, store_of
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Unavailable
from crewroom.kernel.settings import Settings
from crewroom.system.processes import how_to_add

_log = logging.getLogger(__name__)


async def check_shared_parts(settings: Settings) -> None:
    """One that is only away stops nothing, since chat works without it."""
    if store := await require_usable(settings):
        await _check_bucket(store)


async def require_usable(settings: Settings) -> FileStore | None:
    """It asks neither of them. Returns the bucket, if there is one."""
    if settings.valkey_url:
        await _check_valkey(settings.valkey_url)
    in_s3 = settings.s3_bucket or settings.s3_endpoint or settings.s3_access_key_id
    return usable_store(settings) if in_s3 else None


def check_files_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Problem(
            f"Cannot keep files in {folder} ({error.strerror}). "
            "Set CREWROOM_S3_BUCKET, or give --home a folder that you can write to."
        ) from None
    _log.warning("Files are kept in %s. Several nodes must all share that folder, or use S3.", folder)


def usable_store(settings: Settings) -> FileStore:
    if not settings.s3_bucket:
        raise Problem("Set CREWROOM_S3_BUCKET to the bucket that is to hold the files.")
    _require("obstore", extra="s3", setting="CREWROOM_S3_BUCKET")
    if settings.s3_credentials == "keys" and not (
        settings.s3_access_key_id and settings.s3_secret_access_key
    ):
        raise Problem(
            "Set CREWROOM_S3_ACCESS_KEY_ID and CREWROOM_S3_SECRET_ACCESS_KEY. To use the role of this "
            "machine or pod instead, set CREWROOM_S3_CREDENTIALS=discover."
        )
    return store_of(settings)


def _require(module: str, *, extra: str, setting: str) -> None:
    if find_spec(module) is None:
        raise Problem(f"{setting} needs a package that is not installed. Run: {how_to_add(extra)}")


async def _check_valkey(url: str) -> None:
    _require("valkey", extra="valkey", setting="CREWROOM_VALKEY_URL")
    from crewroom.kernel.valkey_line import client_for

    try:
        client = client_for(url)
        client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError):
        raise Problem(
            "CREWROOM_VALKEY_URL is not usable. Write it as valkey://:PASSWORD@HOST:PORT, "
            "with any special character of the password in % form."
        ) from None
    await client.aclose()


async def _check_bucket(store: FileStore) -> None:
    async def sample() -> AsyncIterator[bytes]:
        yield b"crewroom"

    key = new_id("check")
    try:
        await store.put(key, sample())
        async for _ in await store.get(key):
            pass
        await store.delete(key)
    except Unavailable as trouble:
        if trouble.reason == "storage_refused":
            raise Problem(trouble.message) from None
        _log.warning("S3 is not answering, and files will not work until it does. See CREWROOM_S3_ENDPOINT.")
