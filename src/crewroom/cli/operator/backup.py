"""`crewroom admin backup`."""

import os
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from crewroom.cli.home import Home
from crewroom.cli.operator import encryption, installation
from crewroom.cli.operator.contents import Summary
from crewroom.cli.operator.dumping import dump
from crewroom.cli.operator.output import new_file
from crewroom.cli.terminal import say


def backup(file: str, home: str | None, without_key: bool, encrypt: bool, allow_missing_files: bool) -> None:
    async def work() -> Summary:
        async with installation.connected(url) as db:
            return await dump(
                db, key, store, write, with_key=not without_key, allow_missing=allow_missing_files
            )

    folder = Home(home)
    with installation.command(), ExitStack() as stack:
        phrase = encryption.new_passphrase() if encrypt or os.environ.get(encryption.VARIABLE) else None
        if file != "-" and Path(file).is_dir():
            name = f"crewroom-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.tar{'.encrypted' if phrase else ''}"
            file = str(Path(file) / name)
        write = stack.enter_context(new_file(file))
        url = stack.enter_context(installation.database_of(folder))
        key, store = installation.key_of(folder), installation.file_store(folder)
        if phrase:
            write = stack.enter_context(encryption.encrypting(write, phrase))
        summary = installation.run(work())
    say(f"Backed up. {summary}")
    if without_key:
        say("It holds no secret key, and cannot be restored without it. Keep the key somewhere else.")
    elif not phrase:
        say("It holds the secret key and every private message, unencrypted. Keep it private.")
    if file != "-":
        print(file)
