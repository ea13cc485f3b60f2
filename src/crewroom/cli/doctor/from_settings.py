"""With no `up` to ask, the flags and variables are tried as a start would use them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from crewroom.admin.checkup import running
from crewroom.admin.checkup.findings import Diagnosis, found
from crewroom.cli.client import Client
from crewroom.cli.doctor import database
from crewroom.cli.home import Home
from crewroom.cli.launch import Launch, checked, sign_in_providers
from crewroom.cli.listener import listen, listen_for_mail
from crewroom.cli.shared_parts import require_usable
from crewroom.cli.terminal import Problem
from crewroom.kernel.settings import Settings

_NO_KEY_YET = "-" * 32


def findings(home: Home, listening: dict[str, str | None]) -> Iterator[Diagnosis]:
    try:
        settings = _settings(home, listening)
    except Problem as problem:
        yield found("settings", "failed", str(problem))
        return
    yield found("settings", "ok", "The flags and CREWROOM_* variables are usable.")
    serving = False
    try:
        with listen(settings.host, settings.port), listen_for_mail(settings):
            mail = f", and so is {settings.smtp_port} for mail" if settings.smtp_port else ""
            yield found("port", "ok", f"{settings.port} is free{mail}.")
    except Problem as problem:
        if not _is_a_node(settings):
            yield found("port", "failed", str(problem))
        # With a database to share, it may be a `crewroom server` with these very settings.
        elif not (serving := bool(settings.database_url)):
            why = (
                f"A Crewroom with another home has port {settings.port}. "
                "To check that one, give its --home. To run both, choose another --port."
            )
            yield found("port", "failed", why)
    if serving:
        url = settings.local_url
        yield found("server", "ok", f"A node answers at {url}. For its agents too, add --url {url}.")
    else:
        yield found("server", "skipped", "It is not running. Start it, and this checks the agents too.")
    with database.reached(home, settings) as reach:
        yield from asyncio.run(running.together(running.of_settings(settings, serving=serving) | reach))


def _settings(home: Home, listening: dict[str, str | None]) -> Settings:
    launch = checked(Launch)
    home.require_whole()
    settings = checked(
        Settings,
        **listening | {"host": (listening["host"] or "").strip("[] ") or None},
        home=home.path,
        database_url=launch.database_url.strip(),
        secret_key=launch.secret_key or (home.secret_key() if home.key_file.exists() else _NO_KEY_YET),
        sign_in_providers=sign_in_providers(),
    )
    asyncio.run(require_usable(settings))
    return settings


def _is_a_node(settings: Settings) -> bool:
    with suppress(Problem):
        return bool(Client(settings.local_url, local=True, seconds=3).get("/livez") == {"ok": True})
    return False
