"""`crewroom admin copy-files`: from a home to the S3 bucket. It deletes nothing, and can be run again."""

import asyncio

from crewroom.cli.home import Home
from crewroom.cli.launch import checked
from crewroom.cli.shared_parts import usable_store
from crewroom.cli.terminal import Problem
from crewroom.kernel.file_stores import FileStore, FolderStore
from crewroom.kernel.refusals import Refusal
from crewroom.kernel.settings import Settings

_AT_ONCE = 4


def copy_files(home: str | None) -> None:
    folder = Home(home).path
    # Only the settings of S3 are used.
    bucket = usable_store(checked(Settings, home=folder, database_url="", secret_key="-" * 32))
    if not (folder / "files").is_dir():
        raise Problem(f"{folder} holds no files. Name the --home that does.")
    try:
        copied, there = asyncio.run(_copy(FolderStore(folder / "files"), bucket))
    except* (Refusal, OSError) as errors:
        raise Problem(f"{errors.exceptions[0]} Run this again to copy the rest.") from None
    print(f"Files copied: {copied}. Already in the bucket: {there}.")


async def _copy(source: FileStore, target: FileStore) -> tuple[int, int]:
    there = {each async for each in target.listing()}
    found = [each async for each in source.listing()]
    owed = [key for key, size in found if (key, size) not in there]
    left = iter(owed)

    async def work() -> None:
        for key in left:
            await target.put(key, await source.get(key))

    async with asyncio.TaskGroup() as workers:
        for _ in range(_AT_ONCE):
            workers.create_task(work())
    return len(owed), len(found) - len(owed)
