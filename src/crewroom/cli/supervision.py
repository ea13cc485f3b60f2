"""Keeps the database and the built-in computer running beside the server."""

import asyncio
import os
import shutil
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from crewroom.cli.postgres import Cluster
from crewroom.cli.terminal import Problem, say
from crewroom.kernel import sign_in_settings
from crewroom.kernel.pool import Pool
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.system.processes import APART, python

_STEADY_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 30
_STOP_SECONDS = 10
_DATABASE_RESTARTS = 5
# Two segments of its write-ahead log.
_ROOM_TO_WORK = 32 * 2**20
_SERVER_ONLY = {
    *("CREWROOM_BACKUP_PASSPHRASE", "CREWROOM_NEW_SECRET_KEY"),
    *("CREWROOM_SECRET_KEY", "CREWROOM_DATABASE_URL", "CREWROOM_TOKEN", "PGPASSWORD"),
    *("CREWROOM_SMTP_URL", "CREWROOM_RESEND_API_KEY", "CREWROOM_METRICS_TOKEN"),
    *("CREWROOM_VALKEY_URL", "CREWROOM_S3_ACCESS_KEY_ID", "CREWROOM_S3_SECRET_ACCESS_KEY"),
}


async def keep_database(cluster: Cluster, pool: Pool) -> None:
    restarts, started = 0, time.monotonic()
    while True:
        await asyncio.sleep(0.25)
        pool.out_of_space = _is_full(cluster)
        if cluster.is_running:
            continue
        if not pool.out_of_space:
            restarts = 1 if time.monotonic() - started > _STEADY_SECONDS else restarts + 1
        if restarts > _DATABASE_RESTARTS:
            raise Problem(f"PostgreSQL keeps stopping, so Crewroom has stopped too. See {cluster.log}.")
        say("PostgreSQL stopped. Starting it again…")
        await _start_when_there_is_room(cluster)
        say("PostgreSQL is back.")
        started = time.monotonic()


async def _start_when_there_is_room(cluster: Cluster) -> None:
    for tries in count():
        was_full = _is_full(cluster)
        try:
            return await asyncio.to_thread(cluster.start)
        except (Problem, OSError):
            if not (was_full or _is_full(cluster)):
                raise
        if not tries:
            say(f"The disk of {cluster.log.parent} is full. Free some space, and Crewroom carries on.")
        await asyncio.sleep(2)
    return None


def _is_full(cluster: Cluster) -> bool:
    return shutil.disk_usage(cluster.log.parent).free < _ROOM_TO_WORK


async def keep_computer(settings: Settings, bubblewrap: Path | None) -> None:
    pause = 0.5
    while True:
        started = time.monotonic()
        status = await _run_computer(settings, bubblewrap)
        steady = time.monotonic() - started > _STEADY_SECONDS
        pause = 1 if steady else min(pause * 2, _LONGEST_PAUSE_SECONDS)
        say(f"The built-in computer stopped (status {status}). Starting it again in {pause:g} s.")
        await asyncio.sleep(pause)


def _is_for_the_server(variable: str) -> bool:
    return variable in _SERVER_ONLY or variable.startswith(sign_in_settings.PREFIXES)


async def _run_computer(settings: Settings, bubblewrap: Path | None) -> int:
    # With -P, a file in the folder that `up` was typed in cannot stand in for a module.
    command = python("-P", "-m", "crewroom.computer", "--server", settings.local_url)
    command += ["--home", str(settings.home / "computer"), "--hide", str(settings.home)]
    if bubblewrap:
        command += ["--bubblewrap", str(bubblewrap)]
    daemon = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.PIPE,
        stdout=sys.stderr,
        env={name: value for name, value in os.environ.items() if not _is_for_the_server(name.upper())},
        # Ctrl-C is for this process, which stops the parts in order.
        **APART,
    )
    assert daemon.stdin
    try:
        daemon.stdin.write(Keys(settings.secret_key).computer_credential.encode() + b"\n")
        return await daemon.wait()
    finally:
        daemon.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOP_SECONDS):
                await daemon.wait()
        if daemon.returncode is None:
            daemon.kill()
            await daemon.wait()
