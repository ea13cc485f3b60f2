"""Keeping files private, making them durable, and deleting them."""

import os
import shlex
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    HOW_TO_MAKE_PRIVATE = "Remove them under Security in its properties"
else:
    HOW_TO_MAKE_PRIVATE = "Run `chmod 700` on it"


def how_to_take_back(folder: Path) -> str:
    if sys.platform == "win32":
        return f"Give yourself full control of {folder} under Security in its properties"
    where = shlex.quote(str(folder))
    return f"Run `sudo chown -R {os.getuid()} {where} && chmod -R u+rwX {where}`"


def make_private(path: Path) -> None:
    """For its owner alone. In a folder, so is whatever is made from now on."""
    if sys.platform == "win32":
        from crewroom.system.windows import access

        access.keep_to_this_user(path)
    else:
        path.chmod(0o700 if path.is_dir() else 0o600)


def is_private(path: Path) -> bool:
    if sys.platform == "win32":
        from crewroom.system.windows import access

        return not access.is_open_to_all(path)
    return not path.stat().st_mode & 0o077


def sync_folder(folder: Path) -> None:
    """Makes its names durable. Windows has no call for that, and keeps a journal of them."""
    if sys.platform != "win32":
        entry = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(entry)
        finally:
            os.close(entry)


def changed_at(facts: os.stat_result) -> int:
    """In nanoseconds. No command can set it back, except on Windows, whose ctime is when it was made."""
    if sys.platform == "win32":
        return max(facts.st_ctime_ns, facts.st_mtime_ns)
    return facts.st_ctime_ns


def remove_file(path: str | Path) -> None:
    """Also a read-only one, as git leaves them, which Windows would keep."""
    if sys.platform == "win32" and stat.S_ISREG(os.lstat(path).st_mode):
        Path(path).chmod(stat.S_IWRITE)
    Path(path).unlink()


def remove_tree(folder: str | Path, *, ignore_errors: bool = False) -> None:
    if sys.platform == "win32":

        def try_harder(
            failed: Callable[..., object], path: str, why: tuple[object, BaseException, object]
        ) -> None:
            with suppress(*[OSError] * ignore_errors):
                if failed is not os.unlink:
                    raise why[1]
                remove_file(path)

        shutil.rmtree(folder, onerror=try_harder)
    else:
        shutil.rmtree(folder, ignore_errors=ignore_errors)
