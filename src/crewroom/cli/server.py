"""`crewroom server`: one node of many, with no database or computer of its own."""

import logging
import os

from crewroom.cli.home import Home
from crewroom.cli.launch import Launch, checked, sign_in_providers
from crewroom.cli.listener import listen, listen_for_mail
from crewroom.cli.node import run_server
from crewroom.cli.stopping import until_stopped
from crewroom.cli.terminal import Problem
from crewroom.kernel.settings import Settings

_DEFAULTS = {"log_format": "json", "log_level": "info", "drain_notice_seconds": 5, "drain_seconds": 30}
_log = logging.getLogger(__name__)


def server(
    home: str | None, port: str | None, smtp_port: str | None, host: str | None, public_url: str | None
) -> None:
    launch = checked(Launch)
    if not launch.database_url.strip():
        raise Problem(
            "Set CREWROOM_DATABASE_URL to the PostgreSQL that the nodes share. "
            "For a Crewroom with a database of its own, run `crewroom up`."
        )
    if not launch.secret_key:
        raise Problem(
            "Set CREWROOM_SECRET_KEY to the key that the nodes share: 32 or more characters, "
            "such as from `openssl rand -hex 32`."
        )
    Home(home).require_whole()
    settings = checked(
        Settings,
        home=Home(home).path,
        database_url=launch.database_url.strip(),
        port=port,
        smtp_port=smtp_port,
        # To a socket, an empty address means every address.
        host=(host or "").strip("[] ") or None,
        public_url=public_url,
        sign_in_providers=sign_in_providers(),
        # It starts none, but may serve that of an `up` on the same database.
        built_in_computer=os.environ.get("CREWROOM_BUILT_IN_COMPUTER") or "off",
    )
    unset = {name: value for name, value in _DEFAULTS.items() if getattr(settings, name) is None}
    settings = settings.model_copy(update=unset)
    with (
        until_stopped(_log.info),
        listen(settings.host, settings.port) as listener,
        listen_for_mail(settings) as smtp,
    ):
        run_server(settings, listener, smtp)
